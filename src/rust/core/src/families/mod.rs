//! The families of estimators. Each turns a training set into laws, and knows no criterion.

pub mod custom;
pub mod harmonics;
pub mod histogram;
pub mod irregular;
pub mod kernel;
pub mod logspline;
pub mod mixture;
pub mod parametric;
mod path;
pub mod penalised;
pub mod projection;
#[cfg(test)]
mod smooth_tests;
pub mod wavelet;

use crate::Result;
use crate::law::BoxedLaw;
use crate::sample::Data;
use crate::sample::folds::Batch;

/// Takes a candidate's index and its law. An error from it, such as an interrupt, ends the fit.
pub type LawSink<'a> = &'a mut dyn FnMut(usize, BoxedLaw) -> Result<()>;

/// As [`Law::far_log_density`](crate::law::Law::far_log_density).
pub type FarLogDensity<'a> = &'a dyn Fn(f64) -> Option<f64>;

/// Takes a candidate's index, a lane of the batch, and the distribution function at the edges.
pub type CdfSink<'a> = &'a mut dyn FnMut(usize, usize, &[f64], FarLogDensity) -> Result<()>;

/// Candidates that differ by one tuning value. A family is built from the whole sample, which
/// sets its grid; all else it learns from the `data` passed to `fit`, in working units.
pub trait Family: Send + Sync {
    fn grid(&self) -> Grid;

    /// A candidate in plain words, such as "12 equal bins".
    fn label(&self, candidate: usize) -> String;

    fn needs(&self, data: &Data) -> Needs;

    /// Fits the `wanted` candidates, whose indices ascend, and hands them over in any order. A
    /// candidate that cannot be fitted to these data is left out, and then cannot win.
    fn fit(&self, data: &Data, wanted: &[usize], purpose: Purpose, sink: LawSink) -> Result<()>;

    /// `fit` for every fold of a batch. A linear estimator is quicker if it takes them together.
    fn fit_folds(&self, batch: &Batch, wanted: &[usize], edges: &[f64], sink: CdfSink) -> Result<()> {
        (0..batch.folds.len()).try_for_each(|lane| {
            self.fit(batch.training(lane), wanted, Purpose::Scoring, &mut |candidate, law| {
                sink(candidate, lane, &law.cdf(edges), &|point| law.far_log_density(point))
            })
        })
    }
}

pub type BoxedFamily<'a> = Box<dyn Family + 'a>;

/// A family may take more care over the fit that the user gets.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Purpose {
    Scoring,
    Final,
}

#[derive(Debug, Clone)]
pub struct Grid {
    /// The name after `est_`.
    pub family: &'static str,
    /// The tuning value of each candidate, in the user's units.
    pub values: Vec<f64>,
    /// Whether a larger value gives a smoother fit. The smoother candidate wins a tie.
    pub smooths_upwards: bool,
    /// Whether R's `density()` would draw the same curves with these bandwidths.
    pub are_bandwidths: bool,
}

impl Grid {
    pub fn of_counts(family: &'static str, counts: impl IntoIterator<Item = usize>) -> Self {
        let values = counts.into_iter().map(|count| count as f64).collect();
        Self { family, values, smooths_upwards: false, are_bandwidths: false }
    }
}

/// What it takes to score a family.
pub struct Needs {
    /// Edges, in any order, of cells fine enough to tell the candidates apart.
    pub edges: Vec<f64>,
    /// How many of the nearly empty cells of heavy tails are enough to stand for them all.
    pub light_cells: usize,
    /// Rough time to fit every candidate once, which decides whether threads pay.
    pub nanoseconds: usize,
    pub schedule: Schedule,
}

impl Needs {
    pub fn new(edges: Vec<f64>, nanoseconds: usize) -> Self {
        Self { edges, light_cells: 4000, nanoseconds, schedule: Schedule::FoldByFold }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Schedule {
    /// Spreads best over threads.
    FoldByFold,
    InBatches,
    OnCallingThread,
}

/// One candidate's law.
pub fn fit_one(
    family: &dyn Family,
    data: &Data,
    candidate: usize,
    purpose: Purpose,
) -> Result<Option<BoxedLaw>> {
    let mut fitted = None;
    family.fit(data, &[candidate], purpose, &mut |_, law| {
        fitted = Some(law);
        Ok(())
    })?;
    Ok(fitted)
}
