//! A named law with its parameters.

use super::NamedLaw;
use crate::law::{BoxedLaw, Law, Truncated};
use crate::law::{Description, Standard, Term, Warp};

use crate::sample::{Frame, Support};

/// The mass in each tail that the knots need not span.
const NEGLIGIBLE: f64 = 1e-13;

/// How a law of positive values sees a point: by the log of its ratio to a typical value.
#[derive(Debug, Clone, Copy)]
pub struct LogAxis {
    /// Where the user's zero lies.
    pub zero: f64,
    pub typical: f64,
}

impl LogAxis {
    pub fn inward(self, point: f64) -> f64 {
        let (size, typical) = (point - self.zero, self.typical - self.zero);
        if size < 0.5 * typical {
            (size.max(0.0) / typical).ln()
        } else {
            ((point - self.typical) / typical).ln_1p()
        }
    }

    fn outward(self, log: f64) -> f64 {
        let typical = self.typical - self.zero;
        if log < -1.0 { self.zero + typical * log.exp() } else { self.typical + typical * log.exp_m1() }
    }
}

/// The law of `location + scale Z`, on the line or on a log `axis`.
#[derive(Debug, Clone, Copy)]
pub struct Placed {
    pub standard: Standard,
    pub location: f64,
    pub scale: f64,
}

impl Placed {
    pub fn is_valid(&self) -> bool {
        let (a, b) = self.standard.shapes();
        a > 0.0 && b > 0.0 && self.location.is_finite() && self.scale > 0.0 && self.scale.is_normal()
    }

    /// The mass between two points.
    pub fn mass(&self, lo: f64, hi: f64, log_constant: f64) -> f64 {
        match self.standard {
            // The search for an upper end goes where one minus the level would be mostly noise.
            Standard::Beta { shapes: (a, b) } if hi == f64::INFINITY && lo.is_finite() => {
                let mirrored = Standard::Beta { shapes: (b, a) };
                mirrored.cdf((self.location + self.scale - lo) / self.scale, log_constant)
            }
            _ => self.level(hi, log_constant) - self.level(lo, log_constant),
        }
    }

    pub fn level(&self, point: f64, log_constant: f64) -> f64 {
        self.standard.cdf((point - self.location) / self.scale, log_constant)
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Estimate {
    pub name: NamedLaw,
    pub placed: Placed,
    pub axis: Option<LogAxis>,
    pub frame: Frame,
}

/// How a law's density leaves an end of its support.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Start {
    /// Or not at all, if the law has no such end.
    Gently,
    /// From zero, but at an angle or in a plunge.
    Steeply,
    WithStep,
    WithPole,
}

impl Start {
    /// For a density that goes as the distance to the power `shape` - 1.
    fn of_power(shape: f64) -> Self {
        match shape {
            ..1.0 => Self::WithPole,
            1.0 => Self::WithStep,
            ..2.5 => Self::Steeply,
            // From here on the second derivative, if not bounded, is too weak to see.
            _ => Self::Gently,
        }
    }
}

impl Estimate {
    /// At the lower and the upper end.
    pub fn starts(&self) -> [Start; 2] {
        let Placed { standard, scale, .. } = self.placed;
        let [lower, upper] = match (self.name, standard) {
            (NamedLaw::Weibull | NamedLaw::Loglogistic, _) => [scale.recip(), f64::INFINITY],
            // These two never have a pole, but rise as steeply as a gamma law of about this shape.
            (NamedLaw::Lognormal, _) => [1.0 + 1.8 / (scale * scale), f64::INFINITY],
            (NamedLaw::Frechet, _) => [1.0 + 0.8 / (scale * scale), f64::INFINITY],
            (_, Standard::Gamma { shape }) => [shape, f64::INFINITY],
            (_, Standard::Exponential) => [1.0, f64::INFINITY],
            (_, Standard::Uniform) => [1.0; 2],
            (_, Standard::Beta { shapes }) => shapes.into(),
            _ => [f64::INFINITY; 2],
        };
        [lower, upper].map(Start::of_power)
    }

    pub fn vanishes_at_zero(&self) -> bool {
        let is_from_zero = self.axis.is_some() || self.name == NamedLaw::Gamma;
        is_from_zero && matches!(self.starts()[0], Start::Gently | Start::Steeply)
    }

    pub fn has_corner(&self) -> bool {
        matches!(self.name, NamedLaw::Laplace | NamedLaw::Triangular)
    }

    pub fn boxed(self, support: Support) -> BoxedLaw {
        Truncated::boxed(Box::new(self), support)
    }

    fn point_at(&self, z: f64) -> f64 {
        let point = self.placed.location + self.placed.scale * z;
        self.axis.map_or(point, |axis| axis.outward(point))
    }

    /// In the user's units, under the names that R's own functions give them.
    pub fn parameters(&self) -> Vec<(&'static str, f64)> {
        let at = |z: f64| self.frame.outward(self.point_at(z));
        let (scale, length) = (self.placed.scale, self.placed.scale * self.frame.scale);
        match (self.name, self.placed.standard) {
            (NamedLaw::Normal, _) => vec![("mean", at(0.0)), ("sd", length)],
            (NamedLaw::Lognormal, _) => vec![("meanlog", at(0.0).ln()), ("sdlog", scale)],
            (NamedLaw::Exponential, _) => vec![("rate", length.recip())],
            (NamedLaw::ShiftedExponential, _) => vec![("min", at(0.0)), ("rate", length.recip())],
            (NamedLaw::Pareto, _) => vec![("min", at(0.0)), ("shape", scale.recip())],
            (NamedLaw::Weibull | NamedLaw::Loglogistic | NamedLaw::Frechet, _) => {
                vec![("shape", scale.recip()), ("scale", at(0.0))]
            }
            (_, Standard::Gamma { shape }) => vec![("shape", shape), ("rate", length.recip())],
            (_, Standard::Student { freedom }) => {
                vec![("location", at(0.0)), ("scale", length), ("df", freedom)]
            }
            (_, Standard::Uniform) => vec![("min", at(0.0)), ("max", at(1.0))],
            (_, Standard::Triangular { mode }) => {
                vec![("min", at(0.0)), ("mode", at(mode)), ("max", at(1.0))]
            }
            (_, Standard::Beta { shapes }) => {
                vec![("shape1", shapes.0), ("shape2", shapes.1), ("min", at(0.0)), ("max", at(1.0))]
            }
            _ => vec![("location", at(0.0)), ("scale", length)],
        }
    }
}

impl Law for Estimate {
    fn cdf(&self, points: &[f64]) -> Vec<f64> {
        let log_constant = self.placed.standard.log_constant();
        let on_axis = |point: f64| self.axis.map_or(point, |axis| axis.inward(point));
        points.iter().map(|&point| self.placed.level(on_axis(point), log_constant)).collect()
    }

    /// Ever further from each landmark, until a tail holds nothing.
    fn knots(&self) -> Vec<f64> {
        let standard = self.placed.standard;
        let ((landmarks, step), (lo, hi)) = (standard.landmarks(), standard.support());
        let log_constant = standard.log_constant();
        let mut knots: Vec<f64> = landmarks.iter().map(|&z| self.point_at(z)).collect();
        for (&landmark, sign) in landmarks.iter().flat_map(|landmark| [(landmark, -1.0), (landmark, 1.0)]) {
            let distances = std::iter::successors(Some(0.25 * step), |distance| Some(1.5 * distance));
            for z in distances.map(|distance| landmark + sign * distance).take_while(|&z| lo < z && z < hi) {
                knots.push(self.point_at(z));
                let level = standard.cdf(z, log_constant);
                if (if sign < 0.0 { level } else { 1.0 - level }) < NEGLIGIBLE {
                    break;
                }
            }
        }
        // A heavy tail may outrun the doubles, here or in the user's units.
        let farthest = 1e300 / self.frame.scale.max(1.0);
        knots.iter().map(|knot| knot.clamp(-farthest.max(1e8), farthest.max(1e8))).collect()
    }

    fn terms(&self) -> Option<Vec<Term>> {
        let term = Term::new(self.placed.standard, self.placed.location, self.placed.scale);
        Some(vec![match self.axis {
            Some(LogAxis { zero, typical }) => {
                term.on_axis(Warp::Log { origin: zero, offset: -(typical - zero).ln() })?
            }
            None => term,
        }])
    }

    fn far_log_density(&self, _point: f64) -> Option<f64> {
        None
    }

    fn describe(&self) -> Option<Description> {
        Some(Description::of_parameters(self.parameters()))
    }
}
