//! Adapters stand between a training set and an estimator. Each learns from that set alone what
//! the estimator is to see, and how its laws come back.

mod ends;
mod poles;
mod positive;
#[cfg(test)]
mod tests;
mod transform;
mod wild;

pub use ends::{AbruptEnds, Ends, Ramps};
pub use poles::BluntPoles;
pub use positive::{Positive, leaks_below_zero};
pub use transform::Transform;
pub use wild::Wild;

use crate::Result;
use crate::families::{BoxedFamily, Family, Grid, LawSink, Needs, Purpose, Schedule};
use crate::law::{BoxedLaw, Shape};
use crate::numeric::{OFF_GRID, sorted_distinct};
use crate::sample::Data;
use std::borrow::Cow;

pub trait Adapter: Send + Sync {
    /// Changes the `view`, or leaves it. `None` if the estimator cannot be used on these data.
    fn adapt(&self, view: &mut View) -> Option<()>;
}

/// A training set as an estimator sees it, and the way back.
pub struct View<'a> {
    pub data: Cow<'a, Data>,
    purpose: Purpose,
    returns: Vec<Box<dyn Fn(BoxedLaw) -> BoxedLaw + Send + Sync>>,
    /// What the adapters did, for a label.
    pub words: String,
    keeps_scale: bool,
}

impl<'a> View<'a> {
    pub fn new(data: Cow<'a, Data>, adapters: &[&dyn Adapter], purpose: Purpose) -> Option<Self> {
        let mut view = Self { data, purpose, returns: Vec::new(), words: String::new(), keeps_scale: true };
        adapters.iter().try_for_each(|adapter| adapter.adapt(&mut view))?;
        Some(view)
    }

    fn on_return(&mut self, change: impl Fn(BoxedLaw) -> BoxedLaw + Send + Sync + 'static) {
        self.returns.push(Box::new(change));
    }

    /// A law for the data of this view, as one for the training set.
    pub fn restored(&self, law: BoxedLaw) -> BoxedLaw {
        self.returns.iter().rev().fold(law, |law, change| change(law))
    }
}

/// A family behind some adapters.
pub struct Adapted<'a> {
    inner: BoxedFamily<'a>,
    adapters: Vec<Box<dyn Adapter>>,
    words: String,
    keeps_scale: bool,
}

impl<'a> Adapted<'a> {
    /// `make` builds the family from its view of the whole sample.
    pub fn new(
        data: &Data,
        adapters: Vec<Box<dyn Adapter>>,
        make: impl FnOnce(&Data) -> BoxedFamily<'a>,
    ) -> Option<Self> {
        let view = view_through(data, &adapters, Purpose::Scoring)?;
        Some(Self { inner: make(&view.data), words: view.words, adapters, keeps_scale: view.keeps_scale })
    }
}

fn view_through<'a>(data: &'a Data, adapters: &[Box<dyn Adapter>], purpose: Purpose) -> Option<View<'a>> {
    View::new(Cow::Borrowed(data), &adapters.iter().map(Box::as_ref).collect::<Vec<_>>(), purpose)
}

impl Family for Adapted<'_> {
    fn grid(&self) -> Grid {
        let grid = self.inner.grid();
        Grid { are_bandwidths: grid.are_bandwidths && self.keeps_scale, ..grid }
    }

    fn label(&self, candidate: usize) -> String {
        self.inner.label(candidate) + &self.words
    }

    fn needs(&self, data: &Data) -> Needs {
        let view =
            view_through(data, &self.adapters, Purpose::Scoring).expect("the family was built on this view");
        let Needs { edges, light_cells, nanoseconds, schedule: _ } = self.inner.needs(&view.data);
        // Edges come back as the knots of a law do, and with those of whatever the adapters add.
        let margin = OFF_GRID * view.data.spread();
        let edges =
            sorted_distinct([edges, vec![view.data.min() - margin, view.data.max() + margin]].concat());
        let edges =
            view.restored(Box::new(Shape::histogram(edges.clone(), vec![1.0; edges.len() - 1]))).knots();
        Needs {
            edges,
            light_cells,
            nanoseconds: nanoseconds + 50 * data.blocks.len(),
            schedule: Schedule::FoldByFold,
        }
    }

    fn fit(&self, data: &Data, wanted: &[usize], purpose: Purpose, sink: LawSink) -> Result<()> {
        let Some(view) = view_through(data, &self.adapters, purpose) else { return Ok(()) };
        self.inner.fit(&view.data, wanted, purpose, &mut |candidate, law| sink(candidate, view.restored(law)))
    }
}
