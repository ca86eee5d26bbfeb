//! One closed-form part of a law.

use super::{Standard, Warp};
use crate::numeric::midpoint;
use crate::sample::{Frame, Side, Support};

/// So many standard deviations out, a normal density is 0 in doubles.
const UNDERFLOW: f64 = 39.0;

/// A weight times the law of `location + scale Z`, on the line or on an `axis`. A negative scale
/// mirrors it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Term {
    pub standard: Standard,
    pub location: f64,
    pub scale: f64,
    pub log_weight: f64,
    pub axis: Option<Warp>,
    log_constant: f64,
    log_scale: f64,
    weight: f64,
}

impl Term {
    pub fn new(standard: Standard, location: f64, scale: f64) -> Self {
        let (log_constant, log_scale) = (standard.log_constant(), scale.abs().ln());
        Self { standard, location, scale, log_weight: 0.0, axis: None, log_constant, log_scale, weight: 1.0 }
    }

    pub fn weighted(self, log_factor: f64) -> Self {
        let log_weight = self.log_weight + log_factor;
        Self { log_weight, weight: log_weight.exp(), ..self }
    }

    /// Weighted so that it has this `mass` in the `support`.
    pub fn within(self, support: Support, mass: f64) -> Self {
        self.weighted(mass.ln() - self.log_mass(support.0, support.1))
    }

    /// `None` if it is on an axis already.
    pub fn on_axis(self, axis: Warp) -> Option<Self> {
        self.axis.is_none().then_some(Self { axis: Some(axis), ..self })
    }

    pub(super) fn outward(self, frame: Frame) -> Self {
        match self.axis {
            Some(axis) => Self { axis: Some(axis.outward(frame)), ..self },
            None => {
                let scale = (self.scale.abs() * frame.scale).clamp(5e-324, f64::MAX).copysign(self.scale);
                Self::new(self.standard, frame.outward(self.location), scale).weighted(self.log_weight)
            }
        }
    }

    pub fn is_valid(&self) -> bool {
        let has_axis = self.axis.is_none_or(|axis| axis.backward(0.0).is_finite());
        has_axis
            && [self.location, self.log_weight, self.log_constant, self.log_scale]
                .iter()
                .all(|x| x.is_finite())
    }

    fn standardised(&self, point: f64) -> f64 {
        let point = self.axis.map_or(point, |axis| axis.forward(point));
        match (point - self.location) / self.scale {
            // Overflow must not make a point impossible.
            z if point.is_finite() && z.is_infinite() => {
                (point / self.scale - self.location / self.scale).abs().min(f64::MAX).copysign(z)
            }
            z => z,
        }
    }

    pub fn log_density(&self, point: f64) -> f64 {
        let z = self.standardised(point);
        if !z.is_finite() {
            return f64::NEG_INFINITY;
        }
        let log_slope = self.axis.map_or(0.0, |axis| axis.slope(point).min(f64::MAX).ln());
        self.log_weight + self.standard.log_density(z, self.log_constant) - self.log_scale + log_slope
    }

    /// Quicker than `log_density` for the terms that fits mostly have.
    pub(super) fn density(&self, point: f64) -> f64 {
        let z = self.standardised(point);
        let height = match (self.standard, self.axis) {
            (Standard::Student { freedom: 4.0 }, None) => {
                let square = 4.0 + z * z;
                12.0 / (square * square * square.sqrt())
            }
            (Standard::Normal, None) if z.abs() > UNDERFLOW => return 0.0,
            (Standard::Lomax { .. }, None) if z < 0.0 => return 0.0,
            _ => return self.log_density(point).exp(),
        };
        self.weight * height / self.scale.abs()
    }

    /// All its mass on one side of `point`, which is quicker than `log_mass` in the same way.
    pub fn beyond(&self, side: Side, point: f64) -> f64 {
        let (side, z) = (self.facing(side), self.standardised(point));
        self.weight
            * match self.standard {
                Standard::Normal if side.outwards() * z > UNDERFLOW => 0.0,
                Standard::Student { freedom: 4.0 } => {
                    self.standard.cdf(-side.outwards() * z, self.log_constant)
                }
                Standard::Lomax { .. } if z <= 0.0 => side.pick((0.0, 1.0)),
                _ => self.standard.log_tail(side, z, self.log_constant).exp(),
            }
    }

    /// The distribution function of a term with a positive scale, before its weight.
    pub fn level(&self, point: f64) -> f64 {
        self.standard.cdf(self.standardised(point), self.log_constant)
    }

    pub fn log_mass(&self, lo: f64, hi: f64) -> f64 {
        let (a, b) = (self.standardised(lo), self.standardised(hi));
        let (a, b) = (a.min(b), a.max(b));
        let tail = |side: Side, z: f64| self.standard.log_tail(side, z, self.log_constant);
        // From the nearer end, where a difference keeps its digits.
        let (whole, beyond) = match (tail(Side::Lower, b), tail(Side::Upper, a)) {
            (below, above) if below < above => (below, tail(Side::Lower, a)),
            (_, above) => (above, tail(Side::Upper, b)),
        };
        if whole == f64::NEG_INFINITY || lo >= hi {
            f64::NEG_INFINITY
        } else if whole - beyond < 1e-6 {
            self.log_density(midpoint(lo, hi)) + (hi - lo).ln()
        } else {
            self.log_weight + whole + (-(beyond - whole).exp_m1()).ln()
        }
    }

    /// The side of the standard law that shows on this `side` of the line.
    fn facing(&self, side: Side) -> Side {
        if self.scale > 0.0 { side } else { side.opposite() }
    }

    pub(super) fn end(&self, side: Side) -> f64 {
        let end = self.location + self.scale * self.facing(side).pick(self.standard.support());
        self.axis.map_or(end, |axis| axis.backward(end))
    }

    /// The order from which moments diverge on a side that has no end.
    pub(super) fn power(&self, side: Side) -> f64 {
        use Standard::{Exponential, Gumbel, Logistic};
        match (self.axis, self.standard) {
            _ if self.end(side).is_finite() => f64::INFINITY,
            // An exponential tail on a logarithmic axis.
            (Some(_), Exponential | Gumbel | Logistic) => self.scale.recip(),
            _ => self.standard.power(self.facing(side)),
        }
    }
}
