//! Runs any family on another scale, between estimated ends, or clear of wild values. Each
//! training set learns these for itself.

mod ends;
mod needles;
mod stage;
#[cfg(test)]
mod tests;
mod warp;
mod wild;

pub use ends::Side;
pub use warp::Transform;

use super::{BoxedFamily, CdfSink, Family, LawSink, Shortlist};
use crate::law::BoxedLaw;
use crate::sample::folds::Batch;
use crate::sample::Data;
use crate::{Error, Result};
use stage::{Stage, View};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Recipe {
    pub transform: Transform,
    /// Whether to look for ends of the support.
    pub ends: bool,
    /// Whether wild values get bumps of their own, out of the family's sight.
    pub tames: bool,
}

impl Recipe {
    pub fn changes_nothing(self) -> bool {
        self.transform == Transform::None && !self.ends && !self.tames
    }
}

pub struct Rescaled<'a> {
    inner: BoxedFamily<'a>,
    recipe: Recipe,
    whole: Stage,
}

impl<'a> Rescaled<'a> {
    /// `make` builds the family from the whole sample on the new scale.
    pub fn new(data: &Data, recipe: Recipe, make: impl FnOnce(&Data) -> BoxedFamily<'a>) -> Result<Self> {
        let failure = if recipe.transform == Transform::Log && data.min() < data.frame.inward(0.0) {
            Error::NegativeLog
        } else {
            Error::NothingFits
        };
        let whole = Stage::learn(data, recipe)?.ok_or(failure)?;
        Ok(Self { inner: make(&whole.data), recipe, whole })
    }

    /// Whether the whole sample showed an end of the support.
    pub fn has_ends(&self) -> bool {
        self.whole.has_ends
    }

    /// The family's shortlist for the whole sample, still on its own scale.
    pub fn shortlist_on_scale(&self) -> Result<Shortlist> {
        self.inner.shortlist(&self.whole.data)
    }

    /// Turns laws on that scale into distribution functions at the `edges`.
    pub fn view(&self, edges: &[f64]) -> View {
        self.whole.surround.view(edges)
    }

    pub fn refit_on_scale(&self, candidate: usize) -> Result<Option<BoxedLaw>> {
        self.inner.refit(&self.whole.data, candidate)
    }

    /// Brings a law back from that scale. A pole at an end stays only if it `keeps_poles`.
    pub fn finished(&self, law: BoxedLaw, keeps_poles: bool) -> BoxedLaw {
        let Stage { surround, unresolved, .. } = &self.whole;
        surround.with_extras(needles::blunted(surround.unwarped(law), *unresolved, keeps_poles))
    }

    /// Like `fit`, for distribution functions at the `edges`, which are then warped only once.
    pub fn fit_on_edges(
        &self,
        data: &Data,
        wanted: &[usize],
        edges: &[f64],
        sink: &mut dyn FnMut(usize, Vec<f64>) -> Result<()>,
    ) -> Result<()> {
        let Some(stage) = Stage::learn(data, self.recipe)? else { return Ok(()) };
        let view = stage.surround.view(edges);
        self.inner.fit(&stage.data, wanted, &mut |candidate, law| sink(candidate, view.cdf(&*law)))
    }
}

impl Family for Rescaled<'_> {
    fn name(&self) -> &'static str {
        self.inner.name()
    }

    fn parameters(&self) -> Vec<f64> {
        self.inner.parameters()
    }

    fn label(&self, candidate: usize) -> String {
        let ends = if self.whole.has_ends { ", with estimated ends" } else { "" };
        let pause = if self.recipe.transform == Transform::None { "" } else { "," };
        format!("{}{pause}{}{ends}", self.inner.label(candidate), self.recipe.transform.in_words())
    }

    fn smooths_upwards(&self) -> bool {
        self.inner.smooths_upwards()
    }

    fn bandwidth(&self, candidate: usize) -> Option<f64> {
        self.inner.bandwidth(candidate).filter(|_| self.recipe.transform == Transform::None)
    }

    fn edges(&self, _data: &Data) -> Vec<f64> {
        self.whole.surround.landmarks(self.inner.edges(&self.whole.data))
    }

    fn fit(&self, data: &Data, wanted: &[usize], sink: LawSink) -> Result<()> {
        let Some(stage) = Stage::learn(data, self.recipe)? else { return Ok(()) };
        let Stage { data, surround, .. } = stage;
        self.inner.fit(&data, wanted, &mut |candidate, law| {
            sink(candidate, surround.with_extras(surround.unwarped(law)))
        })
    }

    fn cost(&self, data: &Data) -> usize {
        self.inner.cost(&self.whole.data) + 50 * data.blocks.len()
    }

    fn refit(&self, data: &Data, candidate: usize) -> Result<Option<BoxedLaw>> {
        Ok(self.refit_on_scale(candidate)?.map(|law| self.finished(law, data.unit == 0.0)))
    }

    fn folds_at_once(&self) -> usize {
        1
    }

    fn fit_batch(&self, batch: &Batch, wanted: &[usize], edges: &[f64], sink: CdfSink) -> Result<()> {
        (0..batch.folds.len()).try_for_each(|lane| {
            self.fit_on_edges(batch.training(lane), wanted, edges, &mut |candidate, cdf| {
                sink(candidate, lane, &cdf)
            })
        })
    }
}
