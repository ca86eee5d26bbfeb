//! The user's own estimator, which sees and returns everything in the user's units.

use super::{CdfSink, Family, Grid, LawSink, Needs, Purpose, Schedule};
use crate::Result;
use crate::cells::graded_edges;
use crate::law::{BoxedLaw, Law, Shape, Term, Truncated};
use crate::sample::folds::Batch;
use crate::sample::{Block, Data, Frame};
use std::iter::repeat_n;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Fits candidate number `.0` to the values `.1`, with weights `.2` unless they are equal, in
/// fold `.3` (from 1; 0 is the whole sample). All is in the user's units. Only the thread that
/// started the call ever runs it.
pub type CustomFit<'a> = &'a (dyn Fn(usize, &[f64], Option<&[f64]>, usize) -> Result<Shape> + Sync);

pub struct Custom<'a> {
    count: usize,
    fit: CustomFit<'a>,
    /// Folds come in order, on one thread. Their numbers go into the user's error messages.
    folds_seen: AtomicUsize,
}

impl<'a> Custom<'a> {
    pub fn new(count: usize, fit: CustomFit<'a>) -> Self {
        Self { count, fit, folds_seen: AtomicUsize::new(0) }
    }

    fn fit_fold(&self, data: &Data, fold: usize, wanted: &[usize], sink: LawSink) -> Result<()> {
        let per_row = |value: &dyn Fn(&Block) -> f64| -> Vec<f64> {
            data.blocks.iter().flat_map(|block| repeat_n(value(block), block.rows as usize)).collect()
        };
        let values = per_row(&|block| data.frame.outward(block.at));
        let weights = per_row(&|block| block.weight / f64::from(block.rows));
        let unequal = weights.iter().any(|weight| (weight / weights[0] - 1.0).abs() > 1e-9);
        wanted.iter().try_for_each(|&candidate| {
            let shape = (self.fit)(candidate, &values, unequal.then_some(&weights), fold)?;
            let law: BoxedLaw = Box::new(InUsersUnits { shape, frame: data.frame });
            sink(candidate, Truncated::boxed(law, data.support))
        })
    }
}

impl Family for Custom<'_> {
    fn grid(&self) -> Grid {
        Grid::of_counts("custom", 1..=self.count)
    }

    /// The caller holds the labels.
    fn label(&self, _candidate: usize) -> String {
        String::new()
    }

    /// Nothing is known of its features, so the cells are much finer than any good estimate's.
    fn needs(&self, data: &Data) -> Needs {
        let width = (data.detail() / 32.0).max(data.grain());
        let edges = graded_edges(data, width, 4.0 * (data.max() - data.min()), 2000);
        Needs { schedule: Schedule::OnCallingThread, ..Needs::new(edges, 0) }
    }

    fn fit(&self, data: &Data, wanted: &[usize], _purpose: Purpose, sink: LawSink) -> Result<()> {
        self.fit_fold(data, 0, wanted, sink)
    }

    fn fit_folds(&self, batch: &Batch, wanted: &[usize], edges: &[f64], sink: CdfSink) -> Result<()> {
        batch.folds.iter().enumerate().try_for_each(|(lane, fold)| {
            let number = if fold.0.is_empty() { 0 } else { 1 + self.folds_seen.fetch_add(1, Relaxed) };
            self.fit_fold(batch.training(lane), number, wanted, &mut |candidate, law| {
                sink(candidate, lane, &law.cdf(edges), &|_| None)
            })
        })
    }
}

struct InUsersUnits {
    shape: Shape,
    frame: Frame,
}

impl Law for InUsersUnits {
    fn cdf(&self, points: &[f64]) -> Vec<f64> {
        self.shape.cdf(&points.iter().map(|&point| self.frame.outward(point)).collect::<Vec<f64>>())
    }

    fn knots(&self) -> Vec<f64> {
        self.shape.knots.iter().map(|&knot| self.frame.inward(knot)).collect()
    }

    fn terms(&self) -> Option<Vec<Term>> {
        None
    }

    fn far_log_density(&self, _point: f64) -> Option<f64> {
        None
    }
}
