//! What the user asked for, before any data are seen.

use crate::families::custom::CustomFit;
use crate::sample::Keep;

/// The scale on which a smooth family works.
#[derive(Debug, Clone, PartialEq)]
pub struct Scale {
    /// "none", "log", "shifted_log", "asinh" or "probit".
    pub transform: String,
    /// Whether to estimate where the support stops.
    pub ends: bool,
}

/// One family with its options. `None` asks for the default grid. Options go by the names that
/// the R interface gives them.
#[derive(Clone)]
pub enum Spec<'a> {
    Kernel { bandwidths: Option<Vec<f64>>, kernel: String, scale: Scale },
    Histogram { bins: Option<Vec<usize>> },
    Irregular { bins: Option<Vec<usize>> },
    Projection { terms: Option<Vec<usize>>, basis: String, scale: Scale },
    Wavelet { thresholds: Option<Vec<f64>>, wavelet: String, rule: String, scale: Scale },
    Mixture { components: Option<Vec<usize>>, scale: Scale },
    Logspline { knots: Option<Vec<usize>>, scale: Scale },
    Parametric { laws: Option<Vec<String>> },
    Custom { count: usize, fit: CustomFit<'a> },
    Auto,
}

impl Spec<'_> {
    /// How much of a large sample the most demanding of the `specs` needs.
    pub fn needs(specs: &[Self]) -> Keep {
        let need = |spec: &Self| match spec {
            Self::Kernel { bandwidths: None, scale, .. } if scale.transform == "none" && !scale.ends => {
                Keep::Coarse
            }
            Self::Custom { .. } => Keep::Every,
            _ => Keep::Fine,
        };
        specs.iter().map(need).max().unwrap_or(Keep::Fine)
    }

    /// Whether the user gave tuning values that have an order, and so two ends.
    pub fn has_own_grid(&self) -> bool {
        match self {
            Self::Kernel { bandwidths: grid, .. } | Self::Wavelet { thresholds: grid, .. } => grid.is_some(),
            Self::Histogram { bins: grid }
            | Self::Irregular { bins: grid }
            | Self::Projection { terms: grid, .. }
            | Self::Mixture { components: grid, .. }
            | Self::Logspline { knots: grid, .. } => grid.is_some(),
            Self::Parametric { .. } | Self::Custom { .. } | Self::Auto => false,
        }
    }
}
