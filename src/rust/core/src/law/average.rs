//! A weighted average of laws.

use super::{Description, Law, Term};
use crate::dense::add_scaled;
use std::sync::Arc;

pub struct Average {
    /// The weights sum to 1.
    pub parts: Vec<(f64, Arc<dyn Law>)>,
    pub description: Option<Description>,
}

impl Average {
    /// The weights may be on any scale. See [`weighty`].
    pub fn of_the_weighty(parts: Vec<(f64, Arc<dyn Law>)>, description: Option<String>) -> Self {
        Self { parts: weighty(parts), description: description.map(Into::into) }
    }
}

/// Takes a little off each weight, so that the lightest parts drop out with no jump, and scales
/// the rest to sum to 1.
pub fn weighty<T>(mut parts: Vec<(f64, T)>) -> Vec<(f64, T)> {
    let least = 0.03 * parts.iter().map(|part| part.0).fold(0.0, f64::max);
    parts.retain(|part| part.0 > least);
    let total: f64 = parts.iter().map(|part| part.0 - least).sum();
    parts.into_iter().map(|(weight, part)| ((weight - least) / total, part)).collect()
}

impl Law for Average {
    fn cdf(&self, points: &[f64]) -> Vec<f64> {
        let mut mean = vec![0.0; points.len()];
        self.parts.iter().for_each(|(weight, law)| add_scaled(&mut mean, *weight, &law.cdf(points)));
        mean
    }

    fn knots(&self) -> Vec<f64> {
        self.parts.iter().flat_map(|(_, law)| law.knots()).collect()
    }

    /// So far out, one part dwarfs the others.
    fn terms(&self) -> Option<Vec<Term>> {
        let mut terms = Vec::new();
        for (weight, law) in &self.parts {
            terms.extend(law.terms()?.into_iter().map(|term| term.weighted(weight.ln())));
        }
        Some(terms)
    }

    fn far_log_density(&self, point: f64) -> Option<f64> {
        self.parts
            .iter()
            .filter_map(|(weight, law)| Some(weight.ln() + law.far_log_density(point)?))
            .reduce(f64::max)
    }

    fn describe(&self) -> Option<Description> {
        self.description.clone()
    }
}
