//! Where each law starts, and which of its parameters are free.

use super::NamedLaw;
use super::law::{Estimate, LogAxis, Placed};
use super::likelihood::{self, Likelihood, Outermost};
use super::newton::maximise;
use crate::cells::Group;
use crate::law::Standard;
use crate::sample::Data;
use crate::sample::Side;
use std::f64::consts::EULER_GAMMA;
use std::f64::consts::PI;

/// The incomplete gamma and beta functions grow slow beyond this.
const LARGEST_SHAPE: f64 = 1e4;

/// Below this, doubles cannot hold the mass near a pole.
const SMALLEST_SHAPE: f64 = 0.02;

/// The range of Student's degrees of freedom.
const FREEDOM: (f64, f64) = (0.2, 200.0);

/// Fits any law to one sample.
pub struct Fitter<'a> {
    data: &'a Data,
    groups: Vec<Group>,
    plain: Likelihood,
    /// `None` unless the data are positive.
    logs: Option<(LogAxis, Likelihood)>,
}

impl<'a> Fitter<'a> {
    pub fn new(data: &'a Data) -> Self {
        let groups = likelihood::groups(data);
        let plain = Likelihood::new(data, &groups, (false, false));
        let axis = LogAxis { zero: data.frame.inward(0.0), typical: data.quantile(0.5) };
        // A zero that is rounded stands for small positive values.
        let is_positive =
            data.blocks[0].at >= axis.zero && data.blocks[0].hi > axis.zero && axis.typical > axis.zero;
        let logs = is_positive.then(|| (axis, plain.mapped(|point| axis.inward(point))));
        Self { data, groups, plain, logs }
    }

    pub fn fit(&self, name: NamedLaw) -> Option<Estimate> {
        let on_line = |placed: Option<Placed>| Some((placed?, None));
        let on_logs = |standard: Standard| {
            let (axis, logs) = self.logs.as_ref()?;
            Some((from_moments(logs, standard)?, Some(*axis)))
        };
        let (placed, axis) = match name {
            NamedLaw::Normal => on_line(from_moments(&self.plain, Standard::Normal)),
            NamedLaw::Gumbel => on_line(from_moments(&self.plain, Standard::Gumbel)),
            NamedLaw::Logistic => on_line(from_moments(&self.plain, Standard::Logistic)),
            NamedLaw::Cauchy => on_line(relocated(&self.plain, self.robust_start(Standard::Cauchy))),
            NamedLaw::Laplace => on_line(self.laplace()),
            NamedLaw::Student => on_line(self.student()),
            NamedLaw::Lognormal => on_logs(Standard::Normal),
            NamedLaw::Weibull => on_logs(Standard::MirroredGumbel),
            NamedLaw::Loglogistic => on_logs(Standard::Logistic),
            NamedLaw::Frechet => on_logs(Standard::Gumbel),
            NamedLaw::Gamma => on_line(self.gamma()),
            NamedLaw::Exponential => on_line(self.exponential()),
            NamedLaw::ShiftedExponential => on_line(self.shifted_exponential(&self.plain, |point| point)),
            NamedLaw::Pareto => self.logs.as_ref().and_then(|(axis, logs)| {
                Some((self.shifted_exponential(logs, |point| axis.inward(point))?, Some(*axis)))
            }),
            NamedLaw::Uniform => on_line(Some(self.uniform())),
            NamedLaw::Triangular => on_line(self.triangular()),
            NamedLaw::Beta => on_line(self.beta()),
        }?;
        placed.is_valid().then_some(Estimate { name, placed, axis, frame: self.data.frame })
    }

    fn robust_start(&self, standard: Standard) -> Placed {
        Placed { standard, location: self.data.quantile(0.5), scale: 0.7 * self.data.spread() }
    }

    /// The likelihood has a kink at every value, and its maximum at the median.
    fn laplace(&self) -> Option<Placed> {
        let block = self.data.before[1..].partition_point(|&weight| weight < 0.5);
        let (holder, below) = (&self.data.blocks[block], self.data.before[block]);
        let within = holder.lo + holder.width() * (0.5 - below) / holder.weight;
        let is_spread = holder.width() > 0.0 && (0.5 - below).min(below + holder.weight - 0.5) > 1e-9;
        let location = if is_spread { within } else { self.data.quantile(0.5) };
        let scale = self.plain.mean(|point| (point - location).abs());
        rescaled(&self.plain, Placed { standard: Standard::Laplace, location, scale })
    }

    fn student(&self) -> Option<Placed> {
        let start = self.robust_start(Standard::Cauchy);
        let law = |free: &[f64]| {
            let share = 1.0 / (1.0 + free[2].exp());
            let freedom = (share / FREEDOM.0 + (1.0 - share) / FREEDOM.1).recip();
            Placed { standard: Standard::Student { freedom }, ..moved(start, free) }
        };
        best(&self.plain, law, vec![0.0, 0.3, 3.3])
    }

    fn exponential(&self) -> Option<Placed> {
        let location = self.data.frame.inward(0.0);
        let scale = self.plain.mean(|point| point - location);
        let start = Placed { standard: Standard::Exponential, location, scale };
        (self.data.blocks[0].at >= location).then(|| rescaled(&self.plain, start))?
    }

    fn gamma(&self) -> Option<Placed> {
        let (axis, logs) = self.logs.as_ref()?;
        let mean = self.plain.mean(|point| point - axis.zero);
        let gap = (axis.inward(axis.zero + mean) - logs.mean(|log| log)).max(1e-3 / LARGEST_SHAPE);
        // Thom's approximation to the root of ln(shape) − digamma(shape) = gap.
        let start = (1.0 + (1.0 + 4.0 * gap / 3.0).sqrt()) / (4.0 * gap);
        let law = |free: &[f64]| {
            let shape = (start * free[0].exp()).clamp(SMALLEST_SHAPE, LARGEST_SHAPE);
            let mean = mean * (free[1] / start.sqrt()).exp();
            Placed { standard: Standard::Gamma { shape }, location: axis.zero, scale: mean / shape }
        };
        (start < LARGEST_SHAPE).then(|| best(&self.plain, law, vec![0.0; 2]))?
    }

    /// An end, pushed past the outermost observation by the gap that a density of `height` leaves.
    fn end(&self, side: Side, height: f64, map: impl Fn(f64) -> f64) -> f64 {
        if side.reaches(self.data, side.pick(self.data.support)) {
            return map(side.pick(self.data.support));
        }
        let outermost = Outermost::new(self.data, side);
        let weight = if self.data.unit > 0.0 { outermost.weight } else { self.data.size.recip() };
        let (at, gap) = (map(outermost.at), weight / (1.0 - weight).max(0.5) / height);
        if side == Side::Upper {
            (at + gap).max(map(self.data.max())).min(map(self.data.support.1))
        } else {
            (at - gap).min(map(self.data.min())).max(map(self.data.support.0))
        }
    }

    fn shifted_exponential(&self, sample: &Likelihood, map: impl Fn(f64) -> f64) -> Option<Placed> {
        let least = map(self.data.min());
        let scale = sample.mean(|point| point - least);
        let location = if self.data.unit > 0.0 { least } else { self.end(Side::Lower, scale.recip(), map) };
        rescaled(sample, Placed { standard: Standard::Exponential, location, scale })
    }

    fn uniform(&self) -> Placed {
        let height = (self.data.max() - self.data.min()).recip();
        let [lo, hi] = Side::BOTH.map(|side| self.end(side, height, |point| point));
        Placed { standard: Standard::Uniform, location: lo, scale: hi - lo }
    }

    fn triangular(&self) -> Option<Placed> {
        let mean = self.plain.mean(|point| point);
        let standard = |location: f64, scale: f64, _: &[f64]| Standard::Triangular {
            mode: (3.0 * (mean - location) / scale - 1.0).clamp(1e-9, 1.0 - 1e-9),
        };
        self.between_ends(standard, 0)
    }

    fn beta(&self) -> Option<Placed> {
        let mean = self.plain.mean(|point| point);
        let variance = self.plain.mean(|point| (point - mean).powi(2));
        // The free parameters adjust the shapes that match the moments, so they hardly depend on the ends.
        let standard = |location: f64, scale: f64, free: &[f64]| {
            let share = (mean - location) / scale;
            let total = (share * (1.0 - share) * scale * scale / variance - 1.0).max(0.1) * free[0].exp();
            let tilt = (free[1] / (1.0 + total).sqrt()).exp();
            let shape = |shape: f64| shape.clamp(SMALLEST_SHAPE, LARGEST_SHAPE);
            Standard::Beta { shapes: (shape(total * share * tilt), shape(total * (1.0 - share) / tilt)) }
        };
        let is_capped = |placed: &Placed| matches!(placed.standard, Standard::Beta { shapes } if shapes.0.max(shapes.1) >= LARGEST_SHAPE);
        self.between_ends(standard, 2).filter(|placed| !is_capped(placed))
    }

    /// Fits a law on an interval, with `shapes` free parameters besides the ends that no bound fixes.
    fn between_ends(&self, standard: impl Fn(f64, f64, &[f64]) -> Standard, shapes: usize) -> Option<Placed> {
        let support = self.data.support;
        let open = (support.0.is_infinite(), support.1.is_infinite());
        let [lowest, highest] = Side::BOTH.map(|side| Outermost::new(self.data, side).at);
        let margin = |at: f64, inner: f64| ((self.data.quantile(inner) - at).abs() / 2.0).max(self.data.unit);
        let few = (2.5 / self.data.size).min(0.5);
        let margins = (margin(lowest, few), margin(highest, 1.0 - few));
        let law = |free: &[f64]| {
            let lo = if open.0 { lowest - margins.0 * free[shapes].exp() } else { support.0 };
            let hi = if open.1 { highest + margins.1 * free[free.len() - 1].exp() } else { support.1 };
            Placed { standard: standard(lo, hi - lo, free), location: lo, scale: hi - lo }
        };
        let start = vec![0.0; shapes + usize::from(open.0) + usize::from(open.1)];
        best(&Likelihood::new(self.data, &self.groups, open), law, start)
    }
}

fn best(sample: &Likelihood, law: impl Fn(&[f64]) -> Placed, start: Vec<f64>) -> Option<Placed> {
    maximise(|free| sample.of(&law(free)), start).map(|free| law(&free))
}

fn moved(start: Placed, free: &[f64]) -> Placed {
    Placed { location: start.location + start.scale * free[0], scale: start.scale * free[1].exp(), ..start }
}

fn relocated(sample: &Likelihood, start: Placed) -> Option<Placed> {
    best(sample, |free| moved(start, free), vec![0.0; 2])
}

fn rescaled(sample: &Likelihood, start: Placed) -> Option<Placed> {
    best(sample, |free| moved(start, &[0.0, free[0]]), vec![0.0])
}

/// Fits location and scale, starting from the sample's mean and variance.
fn from_moments(sample: &Likelihood, standard: Standard) -> Option<Placed> {
    let (standard_mean, standard_sd) = match standard {
        Standard::Logistic => (0.0, PI / 3f64.sqrt()),
        Standard::Gumbel => (EULER_GAMMA, PI / 6f64.sqrt()),
        Standard::MirroredGumbel => (-EULER_GAMMA, PI / 6f64.sqrt()),
        _ => (0.0, 1.0),
    };
    let mean = sample.mean(|point| point);
    let scale = sample.mean(|point| (point - mean).powi(2)).sqrt() / standard_sd;
    relocated(sample, Placed { standard, location: mean - scale * standard_mean, scale })
}
