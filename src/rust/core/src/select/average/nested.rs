//! The default as one candidate among others.

use super::weigh;
use crate::cells::group_edges;
use crate::criteria::Criterion;
use crate::families::{Family, Grid, LawSink, Needs, Purpose};
use crate::runner::Runner;
use crate::sample::Data;
use crate::sample::folds::split_again;
use crate::select::scoring::Plan;
use crate::{Error, Result};

/// Each training set is split into this many folds of its own, which set the weights.
const FOLDS: usize = 5;

pub struct Nested {
    pub criterion: Criterion,
    pub seed: u64,
    pub theta: f64,
}

impl Family for Nested {
    fn grid(&self) -> Grid {
        Grid { values: vec![f64::NAN], ..Grid::of_counts("auto", []) }
    }

    fn label(&self, _candidate: usize) -> String {
        "default average".into()
    }

    fn needs(&self, data: &Data) -> Needs {
        Needs::new(group_edges(data), 5_000_000)
    }

    fn fit(&self, data: &Data, _wanted: &[usize], _purpose: Purpose, sink: LawSink) -> Result<()> {
        let plan = Plan::new(split_again(data, FOLDS, self.seed), 1, true);
        match weigh(data, &plan, &[self.criterion], self.theta, &Runner::unwatched(1)) {
            Err(Error::NothingFits) => Ok(()),
            weighing => sink(0, weighing?.law),
        }
    }
}
