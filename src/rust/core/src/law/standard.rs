//! Laws without location or scale.

use super::incomplete_beta::incomplete_beta;
use crate::dense::{exp, ln};
use crate::numeric::normal_cdf;
use special::{Beta, Gamma};
use std::f64::consts::{LN_2, PI, TAU};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Standard {
    Normal,
    Logistic,
    Laplace,
    Cauchy,
    /// The law of a maximum.
    Gumbel,
    /// The law of a minimum.
    MirroredGumbel,
    Student {
        freedom: f64,
    },
    Exponential,
    /// A generalised Pareto law with density 1 at zero, whose tail falls as this power.
    Lomax {
        power: f64,
    },
    Gamma {
        shape: f64,
    },
    Uniform,
    Triangular {
        mode: f64,
    },
    Beta {
        shapes: (f64, f64),
    },
}

impl Standard {
    pub fn support(self) -> (f64, f64) {
        match self {
            Self::Exponential | Self::Lomax { .. } | Self::Gamma { .. } => (0.0, f64::INFINITY),
            Self::Uniform | Self::Triangular { .. } | Self::Beta { .. } => (0.0, 1.0),
            _ => (f64::NEG_INFINITY, f64::INFINITY),
        }
    }

    /// 1 stands for a shape that the law does not have.
    pub fn shapes(self) -> (f64, f64) {
        match self {
            Self::Student { freedom: shape }
            | Self::Lomax { power: shape }
            | Self::Gamma { shape }
            | Self::Triangular { mode: shape } => (shape, 1.0),
            Self::Beta { shapes } => shapes,
            _ => (1.0, 1.0),
        }
    }

    /// The log of the factor that `log_kernels` leaves out.
    pub fn log_constant(self) -> f64 {
        match self {
            Self::Normal => -0.5 * TAU.ln(),
            Self::Laplace => -LN_2,
            Self::Cauchy => -PI.ln(),
            Self::Student { freedom } => -0.5 * freedom.ln() - (0.5 * freedom).ln_beta(0.5),
            Self::Gamma { shape } => -libm::lgamma(shape),
            Self::Triangular { .. } => LN_2,
            Self::Beta { shapes } => -shapes.0.ln_beta(shapes.1),
            _ => 0.0,
        }
    }

    /// Replaces points inside the support by their log-densities, up to `log_constant`.
    #[inline(always)]
    pub fn log_kernels(self, points: &mut [f64]) {
        #[inline(always)]
        fn apply(points: &mut [f64], function: impl Fn(f64) -> f64) {
            for point in points {
                *point = function(*point);
            }
        }
        match self {
            Self::Normal => apply(points, |z| -0.5 * z * z),
            Self::Logistic => apply(
                points,
                #[inline(always)]
                |z| -z.abs() - 2.0 * ln(1.0 + exp(-z.abs())),
            ),
            Self::Laplace | Self::Exponential => apply(points, |z| -z.abs()),
            Self::Cauchy => apply(
                points,
                #[inline(always)]
                |z| -ln(1.0 + z * z),
            ),
            Self::Gumbel => apply(
                points,
                #[inline(always)]
                |z| -z - exp(-z),
            ),
            Self::MirroredGumbel => apply(
                points,
                #[inline(always)]
                |z| z - exp(z),
            ),
            Self::Student { freedom } => apply(
                points,
                #[inline(always)]
                |z| -0.5 * (freedom + 1.0) * ln(1.0 + z * z / freedom),
            ),
            Self::Gamma { shape } => apply(
                points,
                #[inline(always)]
                |z| (shape - 1.0) * ln(z) - z,
            ),
            Self::Lomax { power } => apply(points, |z| -(power + 1.0) * (z / power).ln_1p()),
            Self::Uniform => points.fill(0.0),
            Self::Triangular { mode } => apply(
                points,
                #[inline(always)]
                |z| ln((z / mode).min((1.0 - z) / (1.0 - mode))),
            ),
            Self::Beta { shapes: (a, b) } => apply(
                points,
                #[inline(always)]
                |z| (a - 1.0) * ln(z) + (b - 1.0) * ln(1.0 - z),
            ),
        }
    }

    /// The distribution function, given the law's `log_constant`.
    pub fn cdf(self, z: f64, log_constant: f64) -> f64 {
        let (lo, hi) = self.support();
        if !(lo < z && z < hi) {
            return f64::from(z >= hi);
        }
        let symmetric = |tail: f64| if z < 0.0 { tail } else { 1.0 - tail };
        match self {
            Self::Normal => normal_cdf(z),
            Self::Logistic => 1.0 / (1.0 + (-z).exp()),
            Self::Laplace => symmetric(0.5 * (-z.abs()).exp()),
            Self::Cauchy => symmetric(z.abs().recip().atan() / PI),
            Self::Gumbel => (-(-z).exp()).exp(),
            Self::MirroredGumbel => -(-z.exp()).exp_m1(),
            Self::Student { freedom: 4.0 } => {
                let root = (4.0 + z * z).sqrt();
                let gap = 4.0 / (root * (root + z.abs()));
                symmetric(0.25 * gap * gap * (3.0 - gap))
            }
            Self::Student { freedom } => {
                let (ln_beta, total) = (-log_constant - 0.5 * freedom.ln(), freedom + z * z);
                // Each form keeps its digits where the other's argument is nearly 1.
                symmetric(if z.abs() < 1.0 {
                    0.5 - 0.5 * incomplete_beta(z * z / total, (0.5, 0.5 * freedom), ln_beta)
                } else {
                    0.5 * incomplete_beta(freedom / total, (0.5 * freedom, 0.5), ln_beta)
                })
            }
            Self::Exponential => -(-z).exp_m1(),
            Self::Lomax { power } => -(-power * (z / power).ln_1p()).exp_m1(),
            Self::Gamma { shape } => z.inc_gamma(shape),
            Self::Uniform => z,
            Self::Triangular { mode } if z < mode => z * z / mode,
            Self::Triangular { mode } => 1.0 - (1.0 - z).powi(2) / (1.0 - mode),
            Self::Beta { shapes } => incomplete_beta(z, shapes, -log_constant),
        }
    }

    /// Points near which the density changes its course, and the scale on which it does.
    pub fn landmarks(self) -> (Vec<f64>, f64) {
        match self {
            Self::Gamma { shape } => (vec![0.0, shape], shape.sqrt()),
            Self::Uniform => (vec![0.0, 1.0], f64::INFINITY),
            Self::Triangular { mode } => (vec![0.0, mode, 1.0], f64::INFINITY),
            Self::Beta { shapes: (a, b) } => {
                (vec![0.0, a / (a + b), 1.0], (a * b / (a + b + 1.0)).sqrt() / (a + b))
            }
            _ => (vec![0.0], 1.0),
        }
    }
}
