//! Promises that hold for every call, checked on seeded cases.
//!
//! `VFOLD_CASES` sets how many cases each test runs, and `VFOLD_FIRST_CASE` the first seed.

mod cases;

use cases::{Case, Entry};
use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use vfold_core::Error;
use vfold_core::criteria::Criterion;
use vfold_core::law::{Fitted, Shape};
use vfold_core::runner::Runner;
use vfold_core::sample::Sample;
use vfold_core::select::{Choice, Job, Spec, Table};

#[derive(Debug, PartialEq)]
enum Answer {
    Choice(Box<Choice>),
    Bandwidth(f64),
    Breaks(Vec<f64>),
    Scores(Table),
}

/// The promise that was broken, if any.
type Verdict = Result<(), &'static str>;

fn require(holds: bool, promise: &'static str) -> Verdict {
    holds.then_some(()).ok_or(promise)
}

fn answer(case: &Case, threads: usize) -> Result<Answer, Error> {
    let (runner, settings) = (&Runner::unwatched(threads), &case.settings());
    let (sample, specs) = (&Sample::prepare(case.input(), Spec::needs(&case.specs), runner)?, &case.specs);
    let job = Job { sample, specs, criteria: &[case.criterion], settings, runner };
    Ok(match case.entry {
        Entry::Choose => Answer::Choice(Box::new(job.choose()?)),
        Entry::Bandwidth => Answer::Bandwidth(job.bandwidth()?.0),
        Entry::Breaks => Answer::Breaks(job.breaks()?),
        Entry::Scores => Answer::Scores(Job { criteria: Criterion::ALL, ..job }.scores()?),
    })
}

/// Runs every case, and reports each broken promise with its count and first seeds.
fn for_each_case(default_count: u64, make: fn(u64) -> Case, check: impl Fn(&Case) -> Verdict) {
    let setting = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let (first, count) = (setting("VFOLD_FIRST_CASE", 0), setting("VFOLD_CASES", default_count));
    let mut failures: BTreeMap<String, Vec<u64>> = BTreeMap::new();
    for seed in first..first + count {
        let case = make(seed);
        if let Err(promise) = catch_unwind(AssertUnwindSafe(|| check(&case))).unwrap_or(Err("no panic")) {
            failures.entry(format!("{promise} ({})", case.kind())).or_default().push(seed);
        }
    }
    let line = |(promise, seeds): (&String, &Vec<u64>)| {
        format!("{promise}: {} of {count}, seeds {:?}\n", seeds.len(), &seeds[..seeds.len().min(8)])
    };
    assert!(failures.is_empty(), "\n{}", failures.iter().map(line).collect::<String>());
}

fn ascends(points: &[f64]) -> bool {
    points.iter().all(|point| point.is_finite()) && points.windows(2).all(|pair| pair[0] < pair[1])
}

fn is_a_density(fit: &Fitted, case: &Case) -> Verdict {
    let (shape, inside) = (&fit.shape, |point: &f64| (case.bounds.0..=case.bounds.1).contains(point));
    require(ascends(&shape.knots), "knots ascend")?;
    require(
        shape.knots.iter().all(inside) && fit.atoms.iter().all(|atom| inside(&atom.value)),
        "within bounds",
    )?;
    require(shape.mass.iter().all(|&mass| mass >= 0.0), "no negative mass")?;
    require(
        shape.left.iter().chain(&shape.right).all(|ratio| (0.0..=3.0).contains(ratio)),
        "no negative density",
    )?;
    let atoms: f64 = fit.atoms.iter().map(|atom| atom.mass).sum();
    let tails = fit.continuous() * (fit.tails.masses.0 + fit.tails.masses.1);
    require((atoms + tails + fit.tabled() * shape.mass.iter().sum::<f64>() - 1.0).abs() < 1e-9, "mass 1")?;
    require(fit.tails.terms.iter().all(|term| term.is_valid()) && tails < 0.011, "thin tails")?;
    if matches!(case.specs[..], [Spec::Auto]) && (shape.pieces() > 0 || fit.atoms.len() > 1) {
        let between = case.values.windows(2).map(|pair| 0.5 * pair[0] + 0.5 * pair[1]);
        let points =
            between.chain([f64::MIN, 0.0, f64::MAX].map(|far| far.clamp(case.bounds.0, case.bounds.1)));
        require(points.filter(inside).all(|point| fit.log_density(point).is_finite()), "nothing impossible")?;
    }
    let quartiles = [0.25, 0.5, 0.75].map(|p| fit.quantile(p));
    require(quartiles.iter().all(|q| q.is_finite()) && quartiles.is_sorted(), "quantiles ascend")?;
    let (x, y) = fit.curve();
    require(ascends(&x) && y.iter().all(|&height| height.is_finite() && height >= 0.0), "a finite curve")?;
    let half_step = |i: usize| x[i] / 2.0 - x[i - 1] / 2.0;
    let area: f64 = (1..x.len()).map(|i| half_step(i) * y[i] + half_step(i) * y[i - 1]).sum();
    require((atoms + area - 1.0).abs() < 0.02 || undrawable_mass(shape) > 0.01, "mass 1 by trapezoids")
}

/// The mass in pieces so few doubles wide that no polygon can follow a step at their ends.
fn undrawable_mass(shape: &Shape) -> f64 {
    let is_narrow = |ends: &[f64]| ends[1] - ends[0] < 100.0 * f64::EPSILON * ends[0].abs();
    shape.knots.windows(2).zip(&shape.mass).filter(|(ends, _)| is_narrow(ends)).map(|(_, mass)| mass).sum()
}

fn is_valid(answer: &Answer, case: &Case) -> Verdict {
    match answer {
        Answer::Choice(choice) => {
            is_a_density(&choice.fitted, case).and(require(!choice.score.is_nan(), "a score"))
        }
        Answer::Bandwidth(bandwidth) => {
            require(bandwidth.is_finite() && *bandwidth > 0.0, "a positive bandwidth")
        }
        Answer::Breaks(breaks) => {
            require(breaks.len() > 1 && ascends(breaks), "breaks ascend")?;
            require(breaks[0] <= case.range().0 && case.range().1 <= breaks[breaks.len() - 1], "breaks cover")
        }
        Answer::Scores(table) => {
            require(!table.scores.iter().flatten().any(|score| score.is_nan()), "scores")
        }
    }
}

/// Whether the case itself shows the fault that the `error` names.
fn deserves(case: &Case, error: &Error) -> bool {
    let has = |fault: fn(&f64) -> bool| case.values.iter().any(fault);
    match error {
        Error::Missing => has(|value| value.is_nan()),
        Error::Infinite => has(|value| value.is_infinite()),
        Error::NegativeLog => {
            // A bound so far off is no origin for logarithms.
            case.takes_logs() && has(|&value| value < 0.0) && case.bounds.0 < -1e100
        }
        // A value that is repeated, or too far out to smooth, may be an atom, and takes its fold with it.
        Error::TooFewFolds => case.labels.as_ref().is_some_and(|labels| {
            let is_single = |value: &f64| case.values.iter().filter(|&other| other == value).count() == 1;
            let rows = case.values.iter().zip(labels).filter(|row| is_single(row.0));
            rows.map(|row| row.1).collect::<BTreeSet<_>>().len() < 2 || has(|value| value.abs() > 1e13)
        }),
        // A user's counts may all be more than the sample can bear. A default grid may not.
        Error::NothingFits => case
            .specs
            .iter()
            .all(|spec| spec.has_own_grid() && matches!(spec, Spec::Mixture { .. } | Spec::Logspline { .. })),
        _ => false,
    }
}

#[test]
fn every_call_gives_a_valid_answer_or_a_deserved_error() {
    for_each_case(4000, Case::awkward, |case| match answer(case, 1) {
        Ok(answer) => is_valid(&answer, case),
        Err(error) => require(deserves(case, &error), error.kind()),
    });
}

#[test]
fn row_order_and_threads_change_nothing() {
    for_each_case(1000, Case::awkward, |case| {
        // As text, where a missing parameter equals itself.
        require(
            format!("{:?}", answer(case, 1)) == format!("{:?}", answer(&case.reversed(), 2)),
            "same answer",
        )
    });
}

/// Numbers in the data's units that sum up an answer. Scores have none.
fn lengths(answer: Answer) -> Vec<f64> {
    match answer {
        Answer::Choice(choice) => {
            [0.113, 0.317, 0.531, 0.719, 0.907].map(|p| choice.fitted.quantile(p)).to_vec()
        }
        Answer::Bandwidth(bandwidth) => vec![bandwidth],
        Answer::Breaks(breaks) => breaks,
        Answer::Scores(_) => Vec::new(),
    }
}

#[test]
fn answers_follow_a_change_of_scale() {
    for_each_case(1500, Case::ordinary, |case| {
        let (lo, hi) = case.range();
        // A constant has no scale to follow.
        if lo == hi || case.entry == Entry::Scores {
            return Ok(());
        }
        // Doubles must hold the result too, and a fitted tail may reach very far.
        let factor = [1e-290, 0.1, 2.54, 1e200][case.values.len() % 4];
        match [case, &case.scaled(factor)].map(|case| answer(case, 1).map(lengths)) {
            [Ok(plain), Ok(scaled)] => {
                let agree = |(a, b): (&f64, &f64)| (a - b / factor).abs() <= 1e-6 * a.abs().max(hi - lo);
                require(plain.len() == scaled.len() && plain.iter().zip(&scaled).all(agree), "same lengths")
            }
            [plain, scaled] => require(plain.err() == scaled.err(), "same error"),
        }
    });
}
