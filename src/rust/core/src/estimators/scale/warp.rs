//! Increasing maps to a scale on which a density may be simpler.

use crate::error::named_options;
use crate::numeric::normal_cdf;
use crate::sample::Support;
use special::Error as _;
use std::f64::consts::SQRT_2;

named_options! {
    Transform {
        None = "none",
        /// From zero, or from a lower bound.
        Log = "log",
        /// From just below the least value.
        ShiftedLog = "shifted_log",
        /// Linear around the median, and logarithmic in both tails.
        Asinh = "asinh",
        /// Between two bounds, or from just outside the data.
        Probit = "probit",
    }
}

impl Transform {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::None => "",
            Self::Log => " on a log scale",
            Self::ShiftedLog => " on a shifted log scale",
            Self::Asinh => " on an asinh scale",
            Self::Probit => " on a probit scale",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Warp {
    Identity,
    /// log(x - origin) + offset. The offset takes working units back to the user's.
    Log {
        origin: f64,
        offset: f64,
    },
    Asinh {
        centre: f64,
        scale: f64,
    },
    Probit {
        lo: f64,
        hi: f64,
    },
}

impl Warp {
    /// The open interval on which the map is finite.
    pub fn domain(self) -> Support {
        match self {
            Self::Log { origin, .. } => (origin, f64::INFINITY),
            Self::Probit { lo, hi } => (lo, hi),
            _ => crate::sample::WHOLE_LINE,
        }
    }

    pub fn forward(self, x: f64) -> f64 {
        match self {
            Self::Identity => x,
            Self::Log { origin, offset } => (x - origin).max(0.0).ln() + offset,
            Self::Asinh { centre, scale } => asinh((x - centre) / scale),
            Self::Probit { lo, hi } if x - lo < hi - x => lower_probit((x - lo) / (hi - lo)),
            Self::Probit { lo, hi } => -lower_probit((hi - x) / (hi - lo)),
        }
    }

    pub fn backward(self, y: f64) -> f64 {
        match self {
            Self::Identity => y,
            Self::Log { origin, offset } => origin + (y - offset).exp(),
            Self::Asinh { centre, scale } => centre + scale * y.sinh(),
            Self::Probit { lo, hi } if y < 0.0 => lo + (hi - lo) * normal_cdf(y),
            Self::Probit { lo, hi } => hi - (hi - lo) * normal_cdf(-y),
        }
    }
}

/// One logarithm, where the standard library's takes several calls.
fn asinh(z: f64) -> f64 {
    (z.abs() + (z * z + 1.0).sqrt()).ln().copysign(z)
}

fn lower_probit(p: f64) -> f64 {
    if p <= 0.0 {
        f64::NEG_INFINITY
    } else {
        SQRT_2 * (2.0 * p.max(1e-16) - 1.0).inv_error()
    }
}
