//! The standard laws in logarithms, accurate where their densities and tails underflow.

use super::Standard;
use super::incomplete_beta::fraction;
use crate::sample::Side;
use std::f64::consts::{FRAC_1_SQRT_2, LN_2};

/// Over this level, the logarithm of a distribution function or of its complement keeps ten digits.
const THIN: f64 = 1e-4;

/// Enough for a gamma law of any shape that is fitted.
const MOST_TERMS: u32 = 2000;

impl Standard {
    /// As with `cdf`, the caller keeps the `log_constant`.
    pub(super) fn log_density(self, z: f64, log_constant: f64) -> f64 {
        /// The square of a larger number would overflow.
        const HUGE: f64 = 1e150;
        let (lo, hi) = self.support();
        let has_steps = matches!(self, Self::Exponential | Self::Lomax { .. } | Self::Uniform);
        if z < lo || z > hi || !has_steps && (z == lo || z == hi) {
            return f64::NEG_INFINITY;
        }
        // The quick exponential does not overflow as it should.
        if matches!((self, z), (Self::Gumbel, ..-700.0) | (Self::MirroredGumbel, 700.0..)) {
            return f64::NEG_INFINITY;
        }
        let power = self.power(Side::Upper);
        if power.is_finite() && z.abs() > HUGE {
            return self.log_density(HUGE, log_constant) - (power + 1.0) * (z.abs() / HUGE).ln();
        }
        let mut kernel = [z];
        self.log_kernels(&mut kernel);
        kernel[0] + log_constant
    }

    /// The order from which moments diverge on one side.
    pub(super) fn power(self, side: Side) -> f64 {
        match (self, side) {
            (Self::Student { freedom: power }, _) | (Self::Lomax { power }, Side::Upper) => power,
            (Self::Cauchy, _) => 1.0,
            _ => f64::INFINITY,
        }
    }

    /// The logarithm of the mass on one `side` of `z`.
    pub(super) fn log_tail(self, side: Side, z: f64, log_constant: f64) -> f64 {
        let (lo, hi) = self.support();
        if !(lo < z && z < hi) {
            return if (z >= hi) == (side == Side::Lower) { 0.0 } else { f64::NEG_INFINITY };
        }
        let (law, z) = match (self, side) {
            (_, Side::Lower) => (self, z),
            (Self::Exponential, _) => return -z,
            (Self::Lomax { power }, _) => return self.log_density(z, 0.0) * power / (power + 1.0),
            (Self::Gamma { shape }, _) => {
                return match 1.0 - self.cdf(z, log_constant) {
                    tail if tail > THIN => tail.ln(),
                    _ => self.log_density(z, log_constant) + upper_gamma_ratio(z, shape).ln(),
                };
            }
            (Self::Gumbel, _) => (Self::MirroredGumbel, -z),
            (Self::MirroredGumbel, _) => (Self::Gumbel, -z),
            (Self::Uniform, _) => (self, 1.0 - z),
            (Self::Triangular { mode }, _) => (Self::Triangular { mode: 1.0 - mode }, 1.0 - z),
            (Self::Beta { shapes: (a, b) }, _) => (Self::Beta { shapes: (b, a) }, 1.0 - z),
            _ => (self, -z),
        };
        law.log_cdf(z, log_constant)
    }

    fn log_cdf(self, z: f64, log_constant: f64) -> f64 {
        let level = match self {
            Self::Normal => 0.5 * libm::erfc(-z * FRAC_1_SQRT_2),
            _ => self.cdf(z, log_constant),
        };
        let least_accurate = if matches!(self, Self::Gamma { .. }) { THIN } else { 1e-200 };
        if level > least_accurate {
            return level.ln();
        }
        // The ratio of the tail to the density stays in range where neither does.
        let ratio = match self {
            Self::Logistic | Self::MirroredGumbel => return z,
            Self::Laplace => return z - LN_2,
            Self::Gumbel => return -(-z).exp(),
            Self::Normal => (1..=8).rev().fold(-z, |deeper, k| f64::from(k) / deeper - z).recip(),
            Self::Cauchy => -z,
            Self::Student { freedom } => {
                -z * fraction(freedom / (freedom + z * z), 0.5 * freedom, 0.5) / freedom
            }
            Self::Gamma { shape } => lower_gamma_ratio(z, shape),
            Self::Beta { shapes: (a, b) } => z * (1.0 - z) * fraction(z, a, b) / a,
            Self::Triangular { .. } => 0.5 * z,
            Self::Exponential | Self::Lomax { .. } | Self::Uniform => z,
        };
        self.log_density(z, log_constant) + ratio.min(f64::MAX).ln()
    }
}

/// The sum of z^(k + 1) / (a (a + 1) ... (a + k)).
fn lower_gamma_ratio(z: f64, shape: f64) -> f64 {
    let terms = (0..MOST_TERMS).scan(1.0, |term, k| {
        *term *= z / (shape + f64::from(k));
        Some(*term)
    });
    terms.take_while(|&term| term > 1e-17 * z / shape).sum()
}

/// Legendre's continued fraction, from the bottom up.
fn upper_gamma_ratio(z: f64, shape: f64) -> f64 {
    let denominator = |k: f64| z - shape + 2.0 * k + 1.0;
    let depth = if z > 1.0 { 120 } else { MOST_TERMS };
    let step = |deeper: f64, k: f64| denominator(k - 1.0) - k * (k - shape) / deeper;
    z / (1..=depth).rev().map(f64::from).fold(denominator(depth.into()), step)
}
