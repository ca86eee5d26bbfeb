//! The entry points: folds by candidates to scores, then a winner or weights, and a fit.

mod average;
mod build;
mod collection;
mod covering;
mod finishing;
mod scoring;
mod settings;
mod spec;
mod steady;
mod validation;

pub use collection::Entry;
pub(crate) use finishing::refit;
pub use finishing::{Reading, prepare};
pub use settings::Settings;
pub use spec::{Scale, Spec};

use crate::criteria::{Criterion, comparable};
use crate::families::kernel::{Kernels, fallback_bandwidth};
use crate::law::{Description, Fitted, Law, Shape};
use crate::numeric::sorted_distinct;
use crate::runner::Runner;
use crate::sample::folds::split;
use crate::sample::{Data, Sample};
use crate::{Error, Result};
use average::Weighing;
use collection::Collection;
use scoring::{Plan, Standing, full_scores, leaders};
use std::sync::Arc;
use validation::Validator;

/// One call.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub sample: &'a Sample<'a>,
    pub specs: &'a [Spec<'a>],
    /// The first one chooses, and weighs the default's members.
    pub criteria: &'a [Criterion],
    pub settings: &'a Settings<'a>,
    pub runner: &'a Runner<'a>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Choice {
    /// `None` if the sample is all atoms.
    pub winner: Option<Entry>,
    pub score: f64,
    pub fitted: Fitted,
    pub bandwidth: Option<f64>,
    pub description: Option<Description>,
    /// Each family's best candidate, or each member of the default.
    pub leaders: Table,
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
    /// Only the members of the default have weights.
    pub weights: Option<Vec<f64>>,
}

impl<'a> Job<'a> {
    /// The winner, refitted on the whole sample. The default by itself gives its average.
    pub fn choose(self) -> Result<Choice> {
        let mut choice = self.winning_fit()?;
        if self.is_default() {
            choice.fitted = average::under_atoms(choice.fitted, self.sample.bounds(), self.sample.size);
        }
        Ok(choice)
    }

    fn winning_fit(self) -> Result<Choice> {
        let Some(data) = &self.sample.data else {
            return Ok(Choice {
                fitted: Fitted::new(Shape::default(), self.sample.atoms.clone()),
                ..Choice::default()
            });
        };
        if self.is_default() {
            let plan = self.plan(data)?;
            let Weighing { winner, score, law, table, .. } = self.weigh(data, &plan)?;
            let (fitted, description) = self.finished(&*law, data)?.ok_or(Error::NothingFits)?;
            return Ok(Choice {
                winner: Some(winner),
                score,
                fitted,
                description,
                candidates: table.entries.len(),
                leaders: table,
                folds: plan.per_split,
                repeats: plan.repeats,
                ..Choice::default()
            });
        }
        let (collection, plan) = self.prepare(data)?;
        let groups = [vec![collection.preference()], collection.by_family()].concat();
        let standings = leaders(&collection, &self.validator(data, &collection), &plan, &groups)?;
        let (number, score, (fitted, description)) = first_that_refits(&standings, |number| {
            let Some(mut law) = collection.refit(number, data)? else { return Ok(None) };
            if let Some(records) = &self.sample.records
                && collection.entry(number).family == "parametric"
            {
                law = finishing::self_consistent(law, records, |data| collection.refit(number, data))?;
            }
            self.finished(&*law, data)
        })?;
        let (entries, scores) =
            standings[1..].iter().map(|&(number, score)| (collection.entry(number), score)).unzip();
        Ok(Choice {
            winner: Some(collection.entry(number)),
            score,
            fitted,
            bandwidth: collection.bandwidth(number),
            description,
            leaders: Table { entries, scores: vec![scores], weights: None },
            candidates: collection.len(),
            folds: plan.per_split,
            repeats: plan.repeats,
            at_edge: collection.ends_a_given_grid(number, self.specs),
        })
    }

    /// The best of some kernels' bandwidths, and whether it ends a grid that the user gave. A default grid
    /// gives a mean instead, which is steadier.
    pub fn bandwidth(self) -> Result<(f64, bool)> {
        let Some(data) = &self.sample.data else { return Ok((bandwidth_for_atoms(self.sample), false)) };
        if let [Spec::Kernel { bandwidths: None, kernel, .. }] = self.specs {
            let kernels = Kernels::new(data, None, kernel.parse()?).thinned();
            let (collection, plan) = self.planned(Collection::new(vec![Box::new(kernels)], data)?, data)?;
            if let Some(mean) = steady::bandwidth(&collection, &self.validator(data, &collection), &plan)? {
                return Ok((mean, false));
            }
        }
        let (collection, plan) = self.prepare(data)?;
        let number = winner(&collection, &self.validator(data, &collection), &plan)?;
        Ok((collection.parameter(number), collection.ends_a_given_grid(number, self.specs)))
    }

    /// The breaks of the best of some histograms, extended until they cover every value.
    pub fn breaks(self) -> Result<Vec<f64>> {
        let Some(data) = &self.sample.data else { return Ok(covering::extended(Vec::new(), self.sample)) };
        let (collection, plan) = self.prepare(data)?;
        let validator = self.validator(data, &collection);
        let number = if matches!(self.specs, [Spec::Histogram { bins: None }])
            && let Some(number) = steady::histogram(&collection, &validator, &plan)?
        {
            number
        } else {
            winner(&collection, &validator, &plan)?
        };
        let knots = collection.refit(number, data)?.ok_or(Error::NothingFits)?.knots();
        let own = sorted_distinct(knots.into_iter().map(|knot| data.frame.outward(knot)).collect());
        Ok(covering::extended(own, self.sample))
    }

    /// Every candidate's score under each criterion.
    pub fn scores(self) -> Result<Table> {
        let Some(data) = &self.sample.data else { return Ok(Table::default()) };
        if self.is_default() {
            return Ok(self.weigh(data, &self.plan(data)?)?.table);
        }
        let (collection, plan) = self.prepare(data)?;
        let scores = full_scores(&collection, &self.validator(data, &collection), &plan)?.columns;
        Ok(Table {
            entries: (0..collection.len()).map(|number| collection.entry(number)).collect(),
            scores,
            weights: None,
        })
    }

    /// Every candidate, or member of the default, that can be fitted to the whole sample, with its fit.
    pub fn fit_all(self) -> Result<Vec<(Entry, Fitted)>> {
        let Some(data) = &self.sample.data else { return Ok(Vec::new()) };
        if self.is_default() {
            let members = average::fit_members(
                data,
                &self.plan(data)?,
                self.criteria,
                self.settings.theta,
                self.runner,
            )?;
            let finished = |(entry, law): (Entry, Arc<dyn Law>)| {
                Ok(self.finished(&*law, data)?.map(|fit| (entry, fit.0)))
            };
            return members.into_iter().map(finished).filter_map(Result::transpose).collect();
        }
        let (collection, mut fits) = (self.collection(data)?, Vec::new());
        for number in 0..collection.len() {
            self.runner.check()?;
            if let Some(law) = collection.refit(number, data)? {
                fits.extend(self.finished(&*law, data)?.map(|fitted| (collection.entry(number), fitted.0)));
            }
        }
        Ok(fits)
    }

    fn is_default(self) -> bool {
        matches!(self.specs, [Spec::Auto])
    }

    fn weigh(self, data: &Data, plan: &Plan) -> Result<Weighing> {
        average::weigh(data, plan, self.criteria, self.settings.theta, self.runner)
    }

    fn collection(self, data: &Data) -> Result<Collection<'a>> {
        Collection::new(build::build(self.specs, data, self.criteria[0], self.settings)?, data)
    }

    fn plan(self, data: &Data) -> Result<Plan> {
        let Settings { split: how, seed, .. } = *self.settings;
        let repeats = self.settings.splits(data, self.is_default());
        let folds = split(self.sample, data, how, repeats, seed, self.runner)?;
        Ok(Plan::new(folds, repeats, self.is_default() || self.criteria.contains(&Criterion::Pooled)))
    }

    fn prepare(self, data: &Data) -> Result<(Collection<'a>, Plan)> {
        self.planned(self.collection(data)?, data)
    }

    fn planned(self, collection: Collection<'a>, data: &Data) -> Result<(Collection<'a>, Plan)> {
        let plan = self.plan(data)?;
        self.runner.expect_steps(plan.folds.len() * collection.len());
        Ok((collection, plan))
    }

    fn validator<'v>(self, data: &'v Data, collection: &'v Collection) -> Validator<'v>
    where
        'a: 'v,
    {
        let Self { criteria, runner, .. } = self;
        let keeps_roots = criteria.iter().any(|criterion| criterion.is_robust());
        Validator { data, mesh: &collection.mesh, criteria, theta: self.settings.theta, runner, keeps_roots }
    }

    fn finished(self, law: &dyn Law, data: &Data) -> Result<Option<(Fitted, Option<Description>)>> {
        finishing::finished(law, data, self.sample.circle, self.sample.bounds(), &self.sample.atoms)
    }
}

fn winner(collection: &Collection, validator: &Validator, plan: &Plan) -> Result<usize> {
    Ok(leaders(collection, validator, plan, &[collection.preference()])?[0].0)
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

fn bandwidth_for_atoms(sample: &Sample) -> f64 {
    fallback_bandwidth(
        &sample.atoms.iter().map(|atom| atom.value).collect::<Vec<f64>>(),
        sample.rounding.unit(),
    )
}
