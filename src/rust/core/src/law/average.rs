//! A weighted average of laws.

use super::Law;
use std::sync::Arc;

pub struct Average {
    /// The weights sum to 1.
    pub parts: Vec<(f64, Arc<dyn Law>)>,
    pub description: Option<String>,
}

impl Average {
    /// A shared law by itself.
    pub fn of(law: Arc<dyn Law>) -> Self {
        Self { parts: vec![(1.0, law)], description: None }
    }
}

/// The weighted sum of distribution functions at the same `points` points.
pub fn mean_cdf(parts: impl Iterator<Item = (f64, impl AsRef<[f64]>)>, points: usize) -> Vec<f64> {
    let mut mean = vec![0.0; points];
    for (weight, cdf) in parts {
        mean.iter_mut().zip(cdf.as_ref()).for_each(|(level, part)| *level += weight * part);
    }
    mean
}

impl Law for Average {
    fn cdf(&self, points: &[f64]) -> Vec<f64> {
        mean_cdf(self.parts.iter().map(|(weight, law)| (*weight, law.cdf(points))), points.len())
    }

    fn knots(&self) -> Vec<f64> {
        self.parts.iter().flat_map(|(_, law)| law.knots()).collect()
    }

    fn describe(&self) -> Option<String> {
        self.description.clone()
    }
}
