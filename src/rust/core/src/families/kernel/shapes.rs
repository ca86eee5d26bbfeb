//! The seven kernels of R's `density()`, each scaled to variance 1.

use crate::error::named_options;
use crate::numeric::{normal_cdf, normal_pdf};
use std::f64::consts::{FRAC_PI_2, PI};

named_options! {
    Kernel {
        Gaussian = "gaussian",
        Epanechnikov = "epanechnikov",
        Rectangular = "rectangular",
        Triangular = "triangular",
        Biweight = "biweight",
        Cosine = "cosine",
        Optcosine = "optcosine",
    }
}

impl Kernel {
    /// Half the width of the support. The Gaussian has only rounding noise left beyond its own.
    pub fn reach(self) -> f64 {
        match self {
            Self::Gaussian => 8.0,
            Self::Epanechnikov => 5f64.sqrt(),
            Self::Rectangular => 3f64.sqrt(),
            Self::Triangular => 6f64.sqrt(),
            Self::Biweight => 7f64.sqrt(),
            Self::Cosine => (1.0 / 3.0 - 2.0 / (PI * PI)).sqrt().recip(),
            Self::Optcosine => (1.0 - 8.0 / (PI * PI)).sqrt().recip(),
        }
    }

    /// The mass beyond `z`, for `z` of at least 0.
    pub fn tail(self, z: f64) -> f64 {
        let u = (z / self.reach()).min(1.0);
        match self {
            Self::Gaussian => normal_cdf(-z),
            _ if u == 1.0 => 0.0,
            Self::Epanechnikov => 0.25 * (1.0 - u).powi(2) * (2.0 + u),
            Self::Rectangular => 0.5 * (1.0 - u),
            Self::Triangular => 0.5 * (1.0 - u).powi(2),
            Self::Biweight => (1.0 - u).powi(3) * (8.0 + u * (9.0 + 3.0 * u)) / 16.0,
            Self::Cosine => 0.5 * (1.0 - u - (PI * u).sin() / PI),
            Self::Optcosine => 0.5 * (1.0 - (FRAC_PI_2 * u).sin()),
        }
    }

    /// The density at `z`, which is 0 or at least `step`. A kernel with corners is averaged over
    /// one step, since a lattice cannot tell on which side of a corner a value lay.
    pub fn height(self, z: f64, step: f64) -> f64 {
        match self {
            Self::Gaussian => normal_pdf(z),
            _ if z == 0.0 => (1.0 - 2.0 * self.tail(0.5 * step)) / step,
            _ => (self.tail(z - 0.5 * step) - self.tail(z + 0.5 * step)) / step,
        }
    }
}
