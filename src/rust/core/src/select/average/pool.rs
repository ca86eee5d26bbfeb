//! The members that have been fitted so far, and what the folds say of them.

use super::member::{Member, Training};
use crate::Result;
use crate::criteria::cell_masses;
use crate::dense::ln;
use crate::law::{Law, Shape, weighty};
use crate::sample::Data;
use crate::sample::folds::Fold;
use crate::select::scoring::{Plan, Scores, scores_among};
use crate::select::validation::{FoldFits, Validator};
use std::sync::{Arc, OnceLock};

/// Rows of the pool, with weights that sum to 1.
pub type Weights = Vec<(f64, usize)>;

/// Weights are exp(log-likelihood / this). At 1 the luckiest member would take nearly all.
const TEMPERATURE: f64 = 3.5;

const NANOSECONDS_EACH: usize = 200_000;

/// A cell counts as holding at least this share of one observation, so that none can sink a fit.
const LEAST_EXPECTED: f64 = 1e-6;

/// The first rows of each fold's fits are kept for two averages that are being compared.
const SPARE_ROWS: usize = 2;

/// The training sets and laws of this many folds are kept, which bounds the memory.
const KEPT_FOLDS: usize = 32;

pub struct Pool<'a> {
    validator: &'a Validator<'a>,
    plan: &'a Plan,
    members: Vec<Member>,
    /// The whole sample, then each fold.
    fits: Vec<FoldFits>,
    trainings: [OnceLock<Training>; KEPT_FOLDS],
    /// The laws that a softened or a sharp twin can use again.
    laws: [Vec<(Member, Arc<dyn Law>)>; KEPT_FOLDS],
}

impl<'a> Pool<'a> {
    pub fn new(validator: &'a Validator<'a>, plan: &'a Plan) -> Self {
        let everything = Fold::everything(validator.data);
        let folds = [&everything].into_iter().chain(&plan.folds[1..]);
        let fits = folds.map(|fold| FoldFits::new(validator, fold, SPARE_ROWS)).collect();
        Self {
            validator,
            plan,
            members: Vec::new(),
            fits,
            trainings: Default::default(),
            laws: Default::default(),
        }
    }

    fn training(&self, fold: usize) -> Training {
        Training::new(self.plan.folds[fold].training(self.validator.data))
    }

    pub fn whole(&self) -> &Training {
        self.trainings[0].get_or_init(|| self.training(0))
    }

    /// The whole sample, less its wild values.
    pub fn bulk(&self) -> &Data {
        &self.whole().bulk.data
    }

    pub fn member(&self, row: usize) -> Member {
        self.members[row - SPARE_ROWS]
    }

    /// Fits `members` to the whole sample, and gives the rows of those that apply.
    pub fn fit_whole(&mut self, members: &[Member]) -> Result<Vec<usize>> {
        let first = self.rows().end;
        self.members.extend(members);
        self.fits.iter_mut().for_each(|fits| members.iter().for_each(|_| fits.grow()));
        let rows: Vec<usize> = (first..first + members.len()).collect();
        self.fit(&rows, 0..1)?;
        Ok(rows.into_iter().filter(|&row| self.fits[0].fitted[row]).collect())
    }

    pub fn fit_folds(&mut self, rows: &[usize]) -> Result<()> {
        self.fit(rows, 1..self.fits.len())
    }

    fn fit(&mut self, rows: &[usize], folds: std::ops::Range<usize>) -> Result<()> {
        let runner = self.validator.runner;
        let task_at = |task: usize| (rows[task / folds.len()], folds.start + task % folds.len());
        let count = rows.len() * folds.len();
        let fitted = runner.map(count, count * NANOSECONDS_EACH, |task| {
            runner.advance(1)?;
            let (row, fold) = task_at(task);
            let fit = |training: &Training| self.fit_one(self.member(row), fold, training);
            Ok(match self.trainings.get(fold) {
                Some(kept) => fit(kept.get_or_init(|| self.training(fold))),
                None => fit(&self.training(fold)),
            })
        })?;
        for (task, fit) in fitted.into_iter().enumerate() {
            let ((row, fold), Some((masses, law))) = (task_at(task), fit) else { continue };
            self.record(fold, row, &masses);
            let known = (self.member(row), law);
            self.laws.get_mut(fold).into_iter().for_each(|laws| laws.push(known.clone()));
        }
        Ok(())
    }

    /// A member's cell masses, and its law for the bulk. One that finds no break in the whole sample
    /// adds nothing.
    fn fit_one(&self, member: Member, fold: usize, training: &Training) -> Option<(Vec<f64>, Arc<dyn Law>)> {
        // One exact value has no scale, so every member makes the same guess: a flat law on the cells.
        let (data, edges) = (&training.bulk.data, &self.validator.mesh.edges);
        if fold > 0 && data.min() == data.max() {
            let flat = Shape::histogram(edges.clone(), vec![1.0; edges.len().checked_sub(1)?]);
            return Some((self.masses(&flat), Arc::new(flat)));
        }
        let law = match self.laws.get(fold).into_iter().flatten().find(|known| known.0.fits_as(member)) {
            Some(known) => known.1.clone(),
            None => member.fit(training, None).filter(|&(_, shows)| shows || fold > 0)?.0.into(),
        };
        Some((self.masses(&*member.finished(Box::new(law.clone()), training)), law))
    }

    fn masses(&self, law: &dyn Law) -> Vec<f64> {
        let mut masses = vec![0.0; self.validator.mesh.widths.len()];
        cell_masses(&law.cdf(&self.validator.mesh.edges), &mut masses);
        masses
    }

    fn record(&mut self, fold: usize, row: usize, masses: &[f64]) {
        let data = self.validator.data;
        let least = (LEAST_EXPECTED / (data.size * data.spread())).ln();
        self.fits[fold].record(self.validator, row, masses, &|_| Some(least));
    }

    /// The cell masses of an average, trained without a fold.
    pub fn mixed(&self, fold: usize, weights: &[(f64, usize)]) -> Vec<f64> {
        let mut masses = vec![0.0; self.validator.mesh.widths.len()];
        for &(weight, row) in weights {
            let roots = self.fits[fold].roots.row(row);
            masses.iter_mut().zip(roots).for_each(|(mass, root)| *mass += weight * f64::from(root * root));
        }
        masses
    }

    /// On the sample that they were fitted to, so only good for telling what is hopeless.
    pub fn log_likelihood(&self, weights: &[(f64, usize)]) -> f64 {
        self.on_fold(0, &self.mixed(0, weights))
    }

    /// The greatest `log_likelihood` of some members, each by itself.
    pub fn likeliest(&self, rows: &[usize]) -> f64 {
        rows.iter().map(|&row| self.log_likelihood(&[(1.0, row)])).fold(f64::MIN, f64::max)
    }

    pub fn log_likelihood_of(&self, law: &dyn Law) -> f64 {
        self.on_fold(0, &self.masses(law))
    }

    /// The greatest log-likelihood of some members on the folds, scaled to the whole sample.
    pub fn likeliest_held_out(&self, rows: &[usize]) -> f64 {
        let folds = 1..self.fits.len();
        // Folds differ in how likely their cells are, so each is measured from the whole sample's fit.
        let held_out = |&row: &usize| {
            let whole = self.mixed(0, &[(1.0, row)]);
            let fall =
                |fold| self.on_fold(fold, &whole) - self.on_fold(fold, &self.mixed(fold, &[(1.0, row)]));
            self.on_fold(0, &whole) - folds.clone().map(fall).sum::<f64>() / folds.len() as f64
        };
        rows.iter().map(held_out).fold(f64::MIN, f64::max)
    }

    fn on_fold(&self, fold: usize, masses: &[f64]) -> f64 {
        let size = self.validator.data.size;
        let log_mass = |cell: usize| ln(masses[cell].max(LEAST_EXPECTED / size));
        size * self.fits[fold].held.iter().map(|held| held.share * log_mass(held.cell)).sum::<f64>()
    }

    pub fn rows(&self) -> std::ops::Range<usize> {
        SPARE_ROWS..SPARE_ROWS + self.members.len()
    }

    /// The rows that were fitted in every fold.
    pub fn scored(&self) -> Vec<usize> {
        self.rows().filter(|&row| self.fits.iter().all(|fits| fits.fitted[row])).collect()
    }

    pub fn scores(&self, rows: &[usize]) -> Result<Scores> {
        scores_among(rows, [Ok(&self.fits)].into_iter(), self.validator, self.plan)
    }

    pub fn weights(&self, rows: &[usize]) -> Result<Weights> {
        let scores = self.scores(rows)?.working.swap_remove(0);
        let best = scores.iter().copied().fold(f64::MAX, f64::min);
        let sharpness = self.validator.log_likelihood_per_score(self.plan) / TEMPERATURE;
        Ok(weighty(
            scores.iter().map(|score| (sharpness * (best - score)).exp()).zip(rows.iter().copied()).collect(),
        ))
    }

    /// By how much the first average beats the second on the folds, in log-likelihood or its robust kin.
    pub fn evidence(&mut self, first: &[(f64, usize)], second: &[(f64, usize)]) -> f64 {
        let scored = self.scored();
        if first.is_empty() || first.iter().any(|part| !scored.contains(&part.1)) {
            return f64::NEG_INFINITY;
        }

        let mut total = 0.0;
        for fold in 1..self.fits.len() {
            for (row, weights) in [first, second].into_iter().enumerate() {
                self.record(fold, row, &self.mixed(fold, weights));
            }
            total += self.fits[fold].lead(self.validator, 0, 1);
        }
        self.validator.log_likelihood_per_score(self.plan) * total / (self.fits.len() - 1) as f64
    }

    pub fn final_law(&self, row: usize, weight: f64) -> Option<Arc<dyn Law>> {
        let (member, whole) = (self.member(row), self.whole());
        Some(member.finished(member.fit(whole, Some(weight))?.0, whole).into())
    }

    pub fn final_laws(&self, weights: &[(f64, usize)]) -> Result<Vec<(f64, Arc<dyn Law>)>> {
        let refit = |(weight, row): (f64, usize)| Some((weight, self.final_law(row, weight)?));
        let (runner, count) = (self.validator.runner, weights.len());
        let laws = runner.map(count, count * NANOSECONDS_EACH, |part| Ok(refit(weights[part])))?;
        Ok(laws.into_iter().flatten().collect())
    }
}
