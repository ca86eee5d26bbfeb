//! Mixtures of normal laws, fitted by the EM algorithm.
//!
//! The estimate is f(x) = Σ wⱼ φ((x − mⱼ) / sⱼ) / sⱼ, truncated to the support. EM runs on about
//! 6 n^(1/3) groups of neighbouring values, each of which enters by its weight, mean and variance,
//! and is accelerated by squared extrapolation.
//!
//! No start is random. A mixture of k + 1 components starts from that of k, either by splitting
//! the component that looks least normal or by adding one where the data most exceed the fit.
//!
//! No component can collapse: each value is blurred by 1.5 times the spacing of its neighbours, and
//! on rounded data no standard deviation is below 0.6 units.
//!
//! A count of components above the number of groups, or above [`MOST_COMPONENTS`], is left out.

mod em;
mod law;
mod starts;
#[cfg(test)]
mod tests;

use super::path::{self, Growing};
use super::{coarse, Family, LawSink, Shortlist};
use crate::law::BoxedLaw;
use crate::numeric::counted;
use crate::sample::Data;
use crate::Result;
use em::{Em, Fit};

/// Cycles of accelerated EM that each start gets, and that the best of them then gets.
const TRIAL_CYCLES: usize = 1;
const MOST_CYCLES: usize = 20;

pub const MOST_COMPONENTS: usize = 40;

/// Components that may fail to pay before screening gives up.
const PATIENCE: usize = 2;

pub struct Mixture {
    components: Vec<usize>,
}

impl Mixture {
    pub fn new(data: &Data, components: Option<Vec<usize>>) -> Self {
        let most = (1.31 * data.size.cbrt()).min(20.0) as usize;
        Self { components: components.unwrap_or_else(|| (1..=most.max(1)).collect()) }
    }

    /// The default grid, without counts far past those that pay on the whole sample.
    pub fn piloted(data: &Data) -> Self {
        let mut family = Self::new(data, None);
        path::keep_plausible(Search::new(data), &mut family.components, data.size, PATIENCE);
        family
    }
}

impl Family for Mixture {
    fn name(&self) -> &'static str {
        "mixture"
    }

    fn parameters(&self) -> Vec<f64> {
        self.components.iter().map(|&count| count as f64).collect()
    }

    fn label(&self, candidate: usize) -> String {
        format!("mixture of {}", counted(self.components[candidate], "normal law"))
    }

    fn edges(&self, data: &Data) -> Vec<f64> {
        coarse::mesh_edges(data)
    }

    fn fit(&self, data: &Data, wanted: &[usize], sink: LawSink) -> Result<()> {
        path::fit(Search::new(data), &self.components, wanted, sink)
    }

    fn shortlist(&self, data: &Data) -> Result<Shortlist> {
        Ok(path::shortlist(Search::new(data), &self.components, data.size, PATIENCE))
    }

    fn cost(&self, _data: &Data) -> usize {
        80_000 * self.components.iter().fold(1, |most, &count| count.clamp(most, MOST_COMPONENTS))
    }
}

/// The best mixture found so far.
struct Search<'a> {
    data: &'a Data,
    em: Em,
    fit: Fit,
}

impl<'a> Search<'a> {
    fn new(data: &'a Data) -> Option<Self> {
        let mut em = Em::new(data);
        let fit = em.run(vec![em.overall()], MOST_CYCLES)?;
        Some(Self { data, em, fit })
    }
}

impl Growing for Search<'_> {
    fn terms(&self) -> usize {
        self.fit.components.len()
    }

    fn free_parameters(&self) -> f64 {
        3.0 * self.terms() as f64 - 1.0
    }

    fn log_likelihood(&self) -> f64 {
        self.fit.log_likelihood
    }

    fn law(&self) -> BoxedLaw {
        Box::new(law::Normals::new(&self.fit.components, self.data.support, self.data.frame))
    }

    fn grow(&mut self) -> bool {
        if self.terms() >= MOST_COMPONENTS.min(self.em.groups.len()) {
            return false;
        }
        let starts = starts::larger(&mut self.em, &self.fit.components);
        let trials = starts.into_iter().filter_map(|start| self.em.run(start, TRIAL_CYCLES));
        let better =
            |best: Fit, next: Fit| if next.log_likelihood > best.log_likelihood + 1e-3 { next } else { best };
        let Some(grown) = trials.reduce(better).and_then(|best| self.em.run(best.components, MOST_CYCLES))
        else {
            return false;
        };
        // Every start may end below the smaller mixture, which a split in equal halves matches.
        self.fit = if grown.log_likelihood > self.fit.log_likelihood - 1e-3 {
            grown
        } else {
            Fit { components: starts::duplicated(&self.fit.components), ..self.fit }
        };
        true
    }
}
