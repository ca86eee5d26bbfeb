//! Mixtures of normal laws, fitted by the EM algorithm.
//!
//! The estimate is f(x) = Σ wⱼ φ((x − mⱼ) / sⱼ) / sⱼ, truncated to the support. EM runs on about
//! 5 n^(1/3) groups of neighbouring values, each of which enters by its weight, mean and variance,
//! and is accelerated by squared extrapolation.
//!
//! No start is random. A mixture of k + 1 components starts from that of k, either by splitting
//! the component that looks least normal or by adding one where the data most exceed the fit.
//!
//! No component can collapse: each value is blurred by 1.7 times the spacing of its neighbours, and
//! on rounded data no standard deviation is below 0.6 units.
//!
//! A count of components above the number of groups, or above [`MOST_COMPONENTS`], is left out.

mod em;
mod law;
mod starts;
#[cfg(test)]
mod tests;

use super::path::{self, Growing};
use super::{Family, Grid, LawSink, Needs, Purpose};
use crate::Result;
use crate::cells::group_edges;
use crate::law::BoxedLaw;
use crate::numeric::counted;
use crate::sample::Data;
use em::{Em, Fit};

/// Cycles of accelerated EM that each start gets, and that the best of them then gets.
const TRIAL_CYCLES: usize = 1;
const MOST_CYCLES: usize = 20;

pub const MOST_COMPONENTS: usize = 40;

/// Components that may fail to pay before the search gives up.
const PATIENCE: usize = 2;

pub struct Mixture {
    components: Vec<usize>,
}

impl Mixture {
    /// The default grid stops where components stop paying on the whole sample.
    pub fn new(data: &Data, components: Option<Vec<usize>>) -> Self {
        let price = 0.05 * data.size.ln();
        let paying = |mut path| path::walk(&mut path, most_components(data), price, PATIENCE, |_, _| ()).0;
        Self {
            components: components
                .unwrap_or_else(|| (1..=MixturePath::new(data).map_or(1, paying)).collect()),
        }
    }
}

fn most_components(data: &Data) -> usize {
    (1.31 * data.size.cbrt()).min(20.0) as usize
}

/// Mixtures of every size, weighted by how well their components pay.
pub fn self_tuned(data: &Data) -> Option<BoxedLaw> {
    let price = 0.15 * (data.size.ln() - 1.0);
    Some(path::average(MixturePath::new(data)?, most_components(data), price, PATIENCE))
}

impl Family for Mixture {
    fn grid(&self) -> Grid {
        Grid::of_counts("mixture", self.components.iter().copied())
    }

    fn label(&self, candidate: usize) -> String {
        format!("mixture of {}", counted(self.components[candidate], "normal law"))
    }

    fn needs(&self, data: &Data) -> Needs {
        let most = self.components.iter().fold(1, |most, &count| count.clamp(most, MOST_COMPONENTS));
        Needs::new(group_edges(data), 80_000 * most)
    }

    fn fit(&self, data: &Data, wanted: &[usize], _purpose: Purpose, sink: LawSink) -> Result<()> {
        path::fit(MixturePath::new(data), &self.components, wanted, Growing::law, sink)
    }
}

/// The best mixture found so far.
struct MixturePath<'a> {
    data: &'a Data,
    em: Em,
    fit: Fit,
}

impl<'a> MixturePath<'a> {
    fn new(data: &'a Data) -> Option<Self> {
        let mut em = Em::new(data);
        let fit = em.run(vec![em.overall()], MOST_CYCLES)?;
        Some(Self { data, em, fit })
    }
}

impl Growing for MixturePath<'_> {
    fn terms(&self) -> usize {
        self.fit.components.len()
    }

    fn free_parameters(&self) -> f64 {
        3.0 * self.terms() as f64 - 1.0
    }

    /// Less an Occam factor: a narrow component had many more places to choose from.
    fn log_likelihood(&self) -> f64 {
        let widest = self.fit.components.iter().map(|component| component.sd).fold(0.0, f64::max);
        self.fit.log_likelihood
            - 2.6 * self.fit.components.iter().map(|component| (widest / component.sd).ln()).sum::<f64>()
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
