//! The entry points that choose among candidates. Each takes the list from R's `check_request()`.

use crate::candidates::with_specs;
use crate::saved::{fitted_to_r, tally_to_r};
use crate::session::{Fields, to_r, watched};
use extendr_api::prelude::*;
use vfold_core::Result;
use vfold_core::criteria::Criterion;
use vfold_core::infer::{Tally, log_likelihood};
use vfold_core::sample::folds::Split;
use vfold_core::sample::{Heap, Incomplete, Input, Records, Rounding, WHOLE_LINE};
use vfold_core::select::{Entry, Job, Reading, Settings, Table, prepare};

/// Prepares the sample, and hands `work` all that the core's entry points take.
fn run<T: Into<Robj>>(request: &Robj, candidates: &Robj, work: impl FnOnce(Job) -> Result<T>) -> Robj {
    to_r(|| {
        let request = Fields::of(request);
        let required = |name| request.number(name).expect("R passes this number");
        let bounds = request.numbers("bounds").expect("R passes bounds");
        let input = Input {
            values: request.numbers("x").unwrap_or_default(),
            weights: request.numbers("weights"),
            counts: request.numbers("counts"),
            atoms: request.numbers("atoms"),
            bounds: (bounds[0], bounds[1]),
            resolution: request.number("resolution"),
        };
        let reading = match (request.numbers("period"), request.numbers("uppers")) {
            (Some(period), _) => Reading::Periodic((period[0], period[1])),
            (None, Some(uppers)) => {
                Reading::Incomplete(Incomplete { uppers, entries: request.numbers("entries") })
            }
            (None, None) => Reading::Plain,
        };
        let labels = request.counts("folds");
        let split = match (&labels, request.number("holdout")) {
            (Some(labels), _) => Split::Given(labels),
            (None, Some(share)) => Split::Holdout(share),
            (None, None) => Split::Folds(required("V") as usize),
        };
        let settings = &Settings {
            split,
            repeats: request.number("repeats").map(|repeats| repeats as usize),
            seed: required("seed") as i64 as u64,
            theta: required("theta"),
        };
        let names = request.words("criterion").unwrap_or_default();
        let criteria = &names.iter().map(|name| name.parse()).collect::<Result<Vec<Criterion>>>()?;
        with_specs(candidates, |specs| {
            watched(required("threads") as usize, |runner| {
                let sample = &prepare(input, reading, specs, runner)?;
                work(Job { sample, specs, criteria, settings, runner })
            })
        })
    })
}

/// The columns of a table of candidates. Positions count from 1.
fn entries_to_r<'a>(entries: impl Iterator<Item = &'a Entry> + Clone) -> List {
    let positions =
        |of: fn(&Entry) -> usize| entries.clone().map(|entry| of(entry) as i32 + 1).collect_robj();
    list!(
        family = entries.clone().map(|entry| entry.family).collect::<Vec<_>>(),
        label = entries.clone().map(|entry| entry.label.as_str()).collect::<Vec<_>>(),
        parameter =
            entries.clone().map(|entry| Some(entry.parameter).filter(|value| !value.is_nan())).collect_robj(),
        spec = positions(|entry| entry.spec),
        index = positions(|entry| entry.index)
    )
}

fn table_to_r(Table { entries, scores, weights }: Table) -> List {
    let weights = weights.map_or_else(Robj::default, Robj::from);
    list!(entries = entries_to_r(entries.iter()), scores = List::from_values(scores), weights = weights)
}

fn heaps_to_r(heaps: &[Heap]) -> List {
    let column = |of: fn(&Heap) -> f64| heaps.iter().map(of).collect_robj();
    list!(
        unit = column(|heap| heap.unit),
        share = column(|heap| heap.weight),
        origin = column(|heap| heap.origin)
    )
}

#[extendr]
fn rust_atoms(request: Robj) -> Robj {
    run(&request, &List::new(0).into(), |job| {
        Ok(job.sample.atoms.iter().map(|atom| atom.value).collect_robj())
    })
}

#[extendr]
fn rust_bandwidth(request: Robj, candidates: Robj) -> Robj {
    run(&request, &candidates, |job| {
        let (bw, at_edge) = job.bandwidth()?;
        Ok(list!(bw = bw, at_edge = at_edge, is_constant = job.sample.range.0 == job.sample.range.1))
    })
}

#[extendr]
fn rust_breaks(request: Robj, candidates: Robj) -> Robj {
    run(&request, &candidates, |job| job.breaks())
}

#[extendr]
fn rust_choose(request: Robj, candidates: Robj) -> Robj {
    run(&request, &candidates, |job| {
        let choice = job.choose()?;
        let parameters = choice.description.iter().flat_map(|description| &description.parameters);
        let (x, y) = choice.fitted.curve();
        Ok(list!(
            x = x,
            y = y,
            law = fitted_to_r(&choice.fitted),
            tally = tally_to_r(Tally::of(job.sample, &choice.fitted)),
            winner = entries_to_r(choice.winner.iter()),
            score = choice.score,
            bw = choice.bandwidth,
            description = choice.description.as_ref().map(|description| description.text.as_str()),
            parameters = List::from_pairs(
                parameters.map(|&(name, value)| (name, Robj::from(value))).collect::<Vec<_>>()
            ),
            log_likelihood = log_likelihood(&choice.fitted, job.sample),
            leaders = table_to_r(choice.leaders),
            candidates = choice.candidates as i32,
            folds = choice.folds as i32,
            repeats = choice.repeats as i32,
            at_edge = choice.at_edge,
            range = [job.sample.range.0, job.sample.range.1],
            bounds = <[f64; 2]>::from(job.sample.bounds()),
            seen = <[f64; 2]>::from(job.sample.records.as_ref().map_or(WHOLE_LINE, Records::seen)),
            heaps = heaps_to_r(&job.sample.heaps),
            resolution = job.sample.rounding.unit(),
            resolution_varies = matches!(job.sample.rounding, Rounding::Varying(_))
        ))
    })
}

#[extendr]
fn rust_scores(request: Robj, candidates: Robj) -> Robj {
    run(&request, &candidates, |job| Ok(table_to_r(job.scores()?)))
}

#[extendr]
fn rust_fit_all(request: Robj, candidates: Robj) -> Robj {
    run(&request, &candidates, |job| {
        let fits = job.fit_all()?;
        Ok(list!(
            entries = entries_to_r(fits.iter().map(|(entry, _)| entry)),
            fits = List::from_values(fits.iter().map(|(_, fitted)| fitted_to_r(fitted)))
        ))
    })
}

extendr_module! {
    mod choose;
    fn rust_atoms;
    fn rust_bandwidth;
    fn rust_breaks;
    fn rust_choose;
    fn rust_scores;
    fn rust_fit_all;
}
