//! The entry points that choose among candidates. Each takes the list from R's `check_request()`.

use crate::candidates::with_specs;
use crate::request::Request;
use crate::saved::{fitted_to_r, tally_to_r};
use crate::session::{Fields, caught, failure_to_r, to_r, watched};
use extendr_api::prelude::*;
use vfold_core::Result;
use vfold_core::infer::{Tally, log_likelihood};
use vfold_core::sample::{Heap, Records, Rounding, WHOLE_LINE};
use vfold_core::select::{Choice, Entry, Job, Table};

fn run<T: Into<Robj>>(request: &Robj, candidates: &Robj, work: impl FnOnce(Job) -> Result<T>) -> Robj {
    to_r(|| {
        let fields = Fields::of(request);
        let request = Request::read(&fields)?;
        with_specs(candidates, |specs| watched(request.threads, |runner| request.run(specs, runner, work)))
    })
}

/// A choice, and all that a fit keeps of its sample.
struct Report {
    choice: Choice,
    curve: (Vec<f64>, Vec<f64>),
    tally: Tally,
    log_likelihood: f64,
    heaps: Vec<Heap>,
    rounding: Rounding,
    /// The range, the bounds, and the limits of what was seen.
    spans: [[f64; 2]; 3],
}

impl Report {
    fn of(job: Job) -> Result<Self> {
        let (choice, sample) = (job.choose()?, job.sample);
        let seen = sample.records.as_ref().map_or(WHOLE_LINE, Records::seen);
        Ok(Self {
            curve: choice.fitted.curve(),
            tally: Tally::of(sample, &choice.fitted),
            log_likelihood: log_likelihood(&choice.fitted, sample),
            heaps: sample.heaps.clone(),
            rounding: sample.rounding,
            spans: [sample.range, sample.bounds(), seen].map(Into::into),
            choice,
        })
    }
}

impl From<Report> for Robj {
    fn from(Report { choice, curve, tally, log_likelihood, heaps, rounding, spans }: Report) -> Self {
        let parameters = choice.description.iter().flat_map(|description| &description.parameters);
        let parameters: Vec<(&str, Robj)> = parameters.map(|&(name, value)| (name, value.into())).collect();
        list!(
            x = curve.0,
            y = curve.1,
            law = fitted_to_r(&choice.fitted),
            tally = tally_to_r(tally),
            winner = entries_to_r(choice.winner.iter()),
            score = choice.score,
            bw = choice.bandwidth,
            description = choice.description.as_ref().map(|description| description.text.as_str()),
            parameters = List::from_pairs(parameters),
            log_likelihood = log_likelihood,
            leaders = table_to_r(choice.leaders),
            candidates = choice.candidates as i32,
            folds = choice.folds as i32,
            repeats = choice.repeats as i32,
            at_edge = choice.at_edge,
            range = spans[0],
            bounds = spans[1],
            seen = spans[2],
            heaps = heaps_to_r(&heaps),
            resolution = rounding.unit(),
            resolution_varies = matches!(rounding, Rounding::Varying(_))
        )
        .into()
    }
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
fn rust_recording(request: Robj) -> Robj {
    run(&request, &List::new(0).into(), |job| {
        let unit = if let Rounding::Even(unit) = job.sample.rounding { unit } else { 0.0 };
        Ok(list!(atoms = job.sample.atoms.iter().map(|atom| atom.value).collect_robj(), unit = unit))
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
    run(&request, &candidates, Report::of)
}

/// A report or a failure for each of the `requests`. None of the `candidates` may call R.
#[extendr]
fn rust_choose_each(requests: List, candidates: Robj) -> Robj {
    to_r(|| {
        let fields: Vec<Fields> = requests.values().map(|request| Fields::of(&request)).collect();
        let requests = fields.iter().map(Request::read).collect::<Result<Vec<Request>>>()?;
        let reports = with_specs(&candidates, |specs| {
            watched(requests[0].threads, |runner| {
                runner.jobs(requests.len(), |index, runner| {
                    caught(|| requests[index].run(specs, runner, Report::of))
                })
            })
        })?;
        Ok(List::from_values(reports.into_iter().map(|report| report.map_or_else(failure_to_r, Robj::from))))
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
    fn rust_recording;
    fn rust_choose_each;
    fn rust_bandwidth;
    fn rust_breaks;
    fn rust_choose;
    fn rust_scores;
    fn rust_fit_all;
}
