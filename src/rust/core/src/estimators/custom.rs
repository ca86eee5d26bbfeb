//! The user's own estimator, which sees and returns everything in the user's units.

use super::{CdfSink, CustomFit, Family, LawSink};
use crate::law::{BoxedLaw, Law, Shape, Truncated};
use crate::mesh::graded_edges;
use crate::sample::folds::Batch;
use crate::sample::{Block, Data, Frame};
use crate::Result;
use std::iter::repeat_n;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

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
    fn name(&self) -> &'static str {
        "custom"
    }

    fn parameters(&self) -> Vec<f64> {
        (1..=self.count).map(|position| position as f64).collect()
    }

    /// The caller holds the labels.
    fn label(&self, _candidate: usize) -> String {
        String::new()
    }

    /// Nothing is known of its features, so the cells are much finer than any good estimate's.
    fn edges(&self, data: &Data) -> Vec<f64> {
        let width = (data.detail() / 32.0).max(data.grain());
        graded_edges(data, width, 4.0 * (data.max() - data.min()), 2000)
    }

    fn fit(&self, data: &Data, wanted: &[usize], sink: LawSink) -> Result<()> {
        self.fit_fold(data, 0, wanted, sink)
    }

    fn cost(&self, _data: &Data) -> usize {
        0
    }

    fn stays_on_calling_thread(&self) -> bool {
        true
    }

    fn fit_batch(&self, batch: &Batch, wanted: &[usize], edges: &[f64], sink: CdfSink) -> Result<()> {
        batch.folds.iter().enumerate().try_for_each(|(lane, fold)| {
            let number = if fold.0.is_empty() { 0 } else { 1 + self.folds_seen.fetch_add(1, Relaxed) };
            self.fit_fold(batch.training(lane), number, wanted, &mut |candidate, law| {
                sink(candidate, lane, &law.cdf(edges))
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
}
