//! The families of estimators. Each turns a training set into laws, and knows no criterion.

mod auto;
mod build;
mod coarse;
mod custom;
mod histogram;
mod irregular;
pub mod kernel;
mod logspline;
mod mixture;
pub mod parametric;
mod path;
mod projection;
mod scale;
#[cfg(test)]
mod smooth_tests;
mod span;
mod spec;
#[cfg(test)]
pub(crate) mod testing;
mod wavelet;

pub use build::build;
pub use spec::{CustomFit, Scale, Spec};

use crate::law::{BoxedLaw, Law};
use crate::sample::folds::{Batch, LANES};
use crate::sample::Data;
use crate::Result;

/// Takes a candidate's index and its law. An error from it, such as an interrupt, ends the fit.
pub type LawSink<'a> = &'a mut dyn FnMut(usize, BoxedLaw) -> Result<()>;

/// Takes a candidate's index, a lane of the batch, and the distribution function at the edges.
pub type CdfSink<'a> = &'a mut dyn FnMut(usize, usize, &[f64]) -> Result<()>;

/// Candidates fitted to one sample: the index, the number of free parameters and the law of each.
pub type Shortlist = Vec<(usize, f64, BoxedLaw)>;

/// Candidates that differ by one tuning value. A family is built from the whole sample, which
/// sets its grid; all else it learns from the `data` passed to `fit`, in working units.
pub trait Family: Send + Sync {
    /// The name after `est_`.
    fn name(&self) -> &'static str;

    /// The same for one candidate, in a family that is drawn from others.
    fn name_of(&self, _candidate: usize) -> &'static str {
        self.name()
    }

    /// The tuning value of each candidate, in the user's units.
    fn parameters(&self) -> Vec<f64>;

    /// A candidate in plain words, such as "12 equal bins".
    fn label(&self, candidate: usize) -> String;

    /// Whether a larger tuning value gives a smoother fit. The smoother candidate wins a tie.
    fn smooths_upwards(&self) -> bool {
        false
    }

    /// The bandwidth with which R's `density()` would draw the same curve, if there is one.
    fn bandwidth(&self, _candidate: usize) -> Option<f64> {
        None
    }

    /// Edges, in any order, of cells fine enough to tell the candidates apart.
    fn edges(&self, data: &Data) -> Vec<f64>;

    /// How many of the nearly empty cells of heavy tails are enough to stand for them all.
    fn light_cells(&self, _data: &Data) -> usize {
        4000
    }

    /// Fits the `wanted` candidates, whose indices ascend, and hands them over in any order. A
    /// candidate that cannot be fitted to these data is left out, and then cannot win.
    fn fit(&self, data: &Data, wanted: &[usize], sink: LawSink) -> Result<()>;

    /// Fits the candidates in turn, until more parameters clearly no longer pay.
    fn shortlist(&self, _data: &Data) -> Result<Shortlist> {
        Ok(Vec::new())
    }

    /// Rough nanoseconds to fit every candidate once, which decide whether threads pay.
    fn cost(&self, data: &Data) -> usize;

    fn stays_on_calling_thread(&self) -> bool {
        false
    }

    /// The winner on the whole sample. A family may take more care here than in the folds.
    fn refit(&self, data: &Data, candidate: usize) -> Result<Option<BoxedLaw>> {
        only_law(|sink| self.fit(data, &[candidate], sink))
    }

    /// The most folds that a batch should hold. Smaller batches spread better over threads.
    fn folds_at_once(&self) -> usize {
        LANES
    }

    /// Fits every fold of a batch. A linear estimator does better by taking them together.
    fn fit_batch(&self, batch: &Batch, wanted: &[usize], edges: &[f64], sink: CdfSink) -> Result<()> {
        (0..batch.folds.len()).try_for_each(|lane| {
            self.fit(batch.training(lane), wanted, &mut |candidate, law| {
                sink(candidate, lane, &law.cdf(edges))
            })
        })
    }

    /// The log-density at a point so far out that a distribution function cannot resolve it.
    fn far_log_density(&self, _training: &Data, _candidate: usize, _point: f64) -> Option<f64> {
        None
    }
}

pub type BoxedFamily<'a> = Box<dyn Family + 'a>;

/// The shortlist of a family that fits all its candidates at about the cost of the largest.
fn every_fit(
    family: &impl Family,
    data: &Data,
    free_parameters: impl Fn(usize, &dyn Law) -> f64,
) -> Result<Shortlist> {
    let mut fitted = Vec::new();
    family.fit(data, &every_candidate(family), &mut |candidate, law| {
        fitted.push((candidate, free_parameters(candidate, &*law), law));
        Ok(())
    })?;
    Ok(fitted)
}

pub fn every_candidate(family: &dyn Family) -> Vec<usize> {
    (0..family.parameters().len()).collect()
}

/// The law that a fit of one candidate hands over.
fn only_law(fit: impl FnOnce(LawSink) -> Result<()>) -> Result<Option<BoxedLaw>> {
    let mut fitted = None;
    fit(&mut |_, law| {
        fitted = Some(law);
        Ok(())
    })?;
    Ok(fitted)
}
