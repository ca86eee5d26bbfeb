//! The five criteria. They see a candidate only as its mass in each cell of a mesh.

pub mod contrasts;
mod robust;
pub mod tournament;

pub use robust::{Game, Test, padded};

use crate::error::named_options;
use crate::numeric::vectorized;

named_options! {
    Criterion {
        Baraud = "baraud",
        Birge = "birge",
        Pooled = "pooled",
        LeastSquares = "ls",
        KullbackLeibler = "kl",
    }
}

impl Criterion {
    pub fn is_robust(self) -> bool {
        !matches!(self, Self::LeastSquares | Self::KullbackLeibler)
    }

    /// A score after the data are multiplied by `scale`.
    pub fn rescaled(self, score: f64, scale: f64) -> f64 {
        match self {
            Self::LeastSquares => score / scale,
            Self::KullbackLeibler => score + scale.ln(),
            _ => score,
        }
    }

    /// The test that the criterion is built on, if it is a robust one.
    pub fn test(self, theta: f64) -> Option<Test> {
        match self {
            Self::Baraud | Self::Pooled => Some(Test::Baraud),
            Self::Birge => Some(Test::Birge { theta }),
            Self::LeastSquares | Self::KullbackLeibler => None,
        }
    }
}

/// A score without its last digits, so that rounding never settles what is really a tie.
pub fn comparable(score: f64) -> f64 {
    const NOISY_BITS: u64 = (1 << 20) - 1;
    f64::from_bits((score + 1e-9).to_bits() & !NOISY_BITS)
}

/// A smaller mass is rounding noise in a distribution function, and counts as none.
const LEAST_MASS: f64 = 1e-14;

/// The mass of each cell, from the distribution function at the edges between them.
pub fn cell_masses(cdf: &[f64], masses: &mut [f64]) {
    let above_noise = |mass: f64| if mass > LEAST_MASS { mass } else { 0.0 };
    masses[0] = cdf.first().map_or(1.0, |&level| above_noise(level));
    vectorized(
        #[inline(always)]
        || {
            for (mass, (below, above)) in masses[1..].iter_mut().zip(cdf.iter().zip(cdf.iter().skip(1))) {
                *mass = above_noise(above - below);
            }
        },
    );
    if let Some(level) = cdf.last() {
        masses[cdf.len()] = above_noise(1.0 - level);
    }
}
