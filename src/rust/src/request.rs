//! The list from R's `check_request()`, in a form that any thread can read.

use crate::session::Fields;
use vfold_core::Result;
use vfold_core::criteria::Criterion;
use vfold_core::runner::Runner;
use vfold_core::sample::folds::Split;
use vfold_core::sample::{Incomplete, Input};
use vfold_core::select::{Job, Reading, Settings, Spec, prepare};

pub struct Request<'a> {
    input: Input<'a, 'a>,
    reading: Reading<'a>,
    /// The labels of given folds take the place of this one's split.
    settings: Settings<'a>,
    labels: Option<Vec<usize>>,
    criteria: Vec<Criterion>,
    pub threads: usize,
}

impl<'a> Request<'a> {
    pub fn read(fields: &'a Fields) -> Result<Self> {
        let required = |name| fields.number(name).expect("R passes this number");
        let pair = |name| fields.numbers(name).map(|ends| (ends[0], ends[1]));
        Ok(Self {
            input: Input {
                values: fields.numbers("x").unwrap_or_default(),
                weights: fields.numbers("weights"),
                counts: fields.numbers("counts"),
                atoms: fields.numbers("atoms"),
                bounds: pair("bounds").expect("R passes bounds"),
                resolution: fields.number("resolution"),
            },
            reading: Reading {
                sets: fields
                    .numbers("uppers")
                    .map(|uppers| Incomplete { uppers, entries: fields.numbers("entries") }),
                period: pair("period"),
                is_chain: fields.get("draws").is_some(),
                common_unit: fields.number("common_unit"),
            },
            settings: Settings {
                split: fields.number("holdout").map_or(Split::Folds(required("V") as usize), Split::Holdout),
                repeats: fields.number("repeats").map(|repeats| repeats as usize),
                seed: required("seed") as i64 as u64,
                theta: required("theta"),
            },
            labels: fields.counts("folds"),
            criteria: fields
                .words("criterion")
                .unwrap_or_default()
                .iter()
                .map(|name| name.parse())
                .collect::<Result<_>>()?,
            threads: required("threads") as usize,
        })
    }

    /// Prepares the sample, and hands `work` all that the core's entry points take.
    pub fn run<T>(&self, specs: &[Spec], runner: &Runner, work: impl FnOnce(Job) -> Result<T>) -> Result<T> {
        let settings = &Settings {
            split: self.labels.as_deref().map_or(self.settings.split, Split::Given),
            ..self.settings
        };
        let sample = &prepare(self.input, self.reading, specs, runner)?;
        work(Job { sample, specs, criteria: &self.criteria, settings, runner })
    }
}
