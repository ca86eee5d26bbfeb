//! The entry points: folds by candidates to scores, a winner, and its fit on the whole sample.

mod covering;
mod field;
mod scoring;
mod settings;
mod trials;

pub use field::Entry;
pub use settings::Settings;

use crate::criteria::{comparable, Criterion};
use crate::estimators::kernel::fallback_bandwidth;
use crate::estimators::Spec;
use crate::law::{tabulate, Fitted, Shape};
use crate::numeric::sorted_distinct;
use crate::runner::Runner;
use crate::sample::{Data, Sample};
use crate::{Error, Result};
use field::Field;
use scoring::{full_scores, leaders, Plan, Standing};
use trials::Arena;

#[derive(Debug, Clone, PartialEq)]
pub struct Choice {
    /// `None` if the sample is all atoms.
    pub winner: Option<Entry>,
    pub score: f64,
    pub fitted: Fitted,
    pub bandwidth: Option<f64>,
    pub description: Option<String>,
    /// Each family's best candidate and its score.
    pub leaders: Vec<(Entry, f64)>,
    pub candidates: usize,
    /// In each split.
    pub folds: usize,
    pub repeats: usize,
    /// Whether the winner ends a grid that the user gave.
    pub at_edge: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Table {
    pub entries: Vec<Entry>,
    /// A column for each criterion.
    pub scores: Vec<Vec<f64>>,
}

/// The winner, refitted on the whole sample.
pub fn choose(
    sample: &Sample,
    specs: &[Spec],
    criterion: Criterion,
    settings: &Settings,
    runner: &Runner,
) -> Result<Choice> {
    let Some(data) = &sample.data else {
        let fitted = Fitted::new(Shape::default(), sample.atoms.clone());
        let (bandwidth, description, leaders) = (None, None, Vec::new());
        return Ok(Choice {
            winner: None,
            score: 0.0,
            fitted,
            bandwidth,
            description,
            leaders,
            candidates: 0,
            folds: 0,
            repeats: 0,
            at_edge: false,
        });
    };
    let field = Field::new(specs, data, settings.leave_time_to_spare(data), runner)?;
    let criteria = [criterion];
    let arena = Arena::new(&field, data, &criteria, runner);
    let plan = Plan::new(sample, &arena, settings)?;
    let mut groups = vec![field.preference()];
    groups.extend(field.by_family());
    let standings = leaders(&arena, &plan, &groups)?;
    let (number, score, (fitted, description)) =
        first_that_refits(&standings, |number| finished(&field, number, sample, data))?;
    Ok(Choice {
        winner: Some(field.entry(number)),
        score,
        fitted,
        bandwidth: field.family_of(number).bandwidth(field.candidates[number].index),
        description,
        leaders: standings[1..].iter().map(|&(number, score)| (field.entry(number), score)).collect(),
        candidates: field.candidates.len(),
        folds: plan.per_split,
        repeats: plan.repeats,
        at_edge: field.ends_a_given_grid(number, specs),
    })
}

/// A candidate that fits every training set may yet fail on the whole sample.
fn first_that_refits<T>(
    standings: &[Standing],
    refit: impl Fn(usize) -> Result<Option<T>>,
) -> Result<(usize, f64, T)> {
    let mut ranked = standings.to_vec();
    ranked.sort_by(|a, b| comparable(a.1).total_cmp(&comparable(b.1)));
    for (number, score) in ranked {
        if let Some(fit) = refit(number)? {
            return Ok((number, score, fit));
        }
    }
    Err(Error::NothingFits)
}

/// A candidate's fit to the whole sample and its description, unless doubles cannot hold it.
fn finished(
    field: &Field,
    number: usize,
    sample: &Sample,
    data: &Data,
) -> Result<Option<(Fitted, Option<String>)>> {
    let Some(law) = field.refit(number, data)? else { return Ok(None) };
    let shape = tabulate(&*law)?;
    let is_sound = shape.pieces() > 0
        && shape.mass.iter().chain(&shape.left).chain(&shape.right).all(|value| value.is_finite());
    Ok(is_sound.then(|| {
        (Fitted::from_working(&shape, data.frame, sample.bounds(), sample.atoms.clone()), law.describe())
    }))
}

fn winner(
    sample: &Sample,
    data: &Data,
    field: &Field,
    criterion: Criterion,
    settings: &Settings,
    runner: &Runner,
) -> Result<Standing> {
    let criteria = [criterion];
    let arena = Arena::new(field, data, &criteria, runner);
    Ok(leaders(&arena, &Plan::new(sample, &arena, settings)?, &[field.preference()])?[0])
}

fn bandwidth_for_atoms(sample: &Sample) -> f64 {
    fallback_bandwidth(
        &sample.atoms.iter().map(|atom| atom.value).collect::<Vec<f64>>(),
        sample.rounding.unit(),
    )
}

/// The best of some kernels' bandwidths, and whether it ends a grid that the user gave.
pub fn bandwidth(
    sample: &Sample,
    specs: &[Spec],
    criterion: Criterion,
    settings: &Settings,
    runner: &Runner,
) -> Result<(f64, bool)> {
    let Some(data) = &sample.data else { return Ok((bandwidth_for_atoms(sample), false)) };
    let field = Field::new(specs, data, settings.leave_time_to_spare(data), runner)?;
    let (number, _) = winner(sample, data, &field, criterion, settings, runner)?;
    Ok((field.candidates[number].parameter, field.ends_a_given_grid(number, specs)))
}

/// The breaks of the best of some histograms, extended until they cover every value.
pub fn breaks(
    sample: &Sample,
    specs: &[Spec],
    criterion: Criterion,
    settings: &Settings,
    runner: &Runner,
) -> Result<Vec<f64>> {
    let own = match &sample.data {
        None => Vec::new(),
        Some(data) => {
            let field = Field::new(specs, data, settings.leave_time_to_spare(data), runner)?;
            let standing = winner(sample, data, &field, criterion, settings, runner)?;
            let knots = first_that_refits(&[standing], |number| field.refit(number, data))?.2.knots();
            sorted_distinct(knots.into_iter().map(|knot| data.frame.outward(knot)).collect())
        }
    };
    Ok(covering::extended(own, sample))
}

/// Every candidate's score under each criterion.
pub fn scores(
    sample: &Sample,
    specs: &[Spec],
    criteria: &[Criterion],
    settings: &Settings,
    runner: &Runner,
) -> Result<Table> {
    let Some(data) = &sample.data else { return Ok(Table::default()) };
    let field = Field::new(specs, data, settings.leave_time_to_spare(data), runner)?;
    let arena = Arena::new(&field, data, criteria, runner);
    let scores = full_scores(&arena, &Plan::new(sample, &arena, settings)?)?;
    Ok(Table {
        entries: (0..field.candidates.len()).map(|number| field.entry(number)).collect(),
        scores: scores.columns,
    })
}

/// Every candidate that can be fitted to the whole sample, with its fit.
pub fn fit_all(sample: &Sample, specs: &[Spec], runner: &Runner) -> Result<Vec<(Entry, Fitted)>> {
    let Some(data) = &sample.data else { return Ok(Vec::new()) };
    let field = Field::new(specs, data, false, runner)?;
    let mut fits = Vec::new();
    for number in 0..field.candidates.len() {
        runner.check()?;
        if let Some((fitted, _)) = finished(&field, number, sample, data)? {
            fits.push((field.entry(number), fitted));
        }
    }
    Ok(fits)
}
