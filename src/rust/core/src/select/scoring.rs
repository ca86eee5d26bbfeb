//! From fits to scores: lazily when only winners are wanted, and in full otherwise.

use super::collection::Collection;
use super::validation::{FoldFits, Validator};
use crate::Result;
use crate::criteria::tournament::{LazyTournament, full_round, pairs};
use crate::criteria::{Criterion, Game, Test, comparable};
use crate::sample::Data;
use crate::sample::folds::{Fold, LANES};

/// The lazy search holds every fold's root masses at once, up to this many.
const MOST_HELD: usize = 1 << 24;

/// Full scoring holds this many folds at a time, or just one batch if they are large.
const STREAMED_FOLDS: usize = 8 * LANES;

/// A candidate's number and its score.
pub type Standing = (usize, f64);

/// The folds of one call.
pub struct Plan {
    /// One split after another. An empty fold may stand in front, whose training set is the whole
    /// sample; the pooled criterion needs it.
    pub folds: Vec<Fold>,
    /// Where the real folds start.
    pub first: usize,
    pub per_split: usize,
    pub repeats: usize,
}

impl Plan {
    pub fn new(mut folds: Vec<Fold>, repeats: usize, with_whole_sample: bool) -> Self {
        let (per_split, first) = (folds.len() / repeats, usize::from(with_whole_sample));
        folds.splice(..0, vec![Fold::default(); first]);
        Self { folds, first, per_split, repeats }
    }

    /// How much of the sample is held out in the course of one split.
    pub fn held_share(&self, data: &Data) -> f64 {
        let held = self.folds.iter().flat_map(|fold| &fold.0);
        held.map(|&(block, share)| share * data.blocks[block].weight).sum::<f64>() / self.repeats as f64
    }

    pub fn fits_in_memory(&self, collection: &Collection, validator: &Validator) -> bool {
        self.folds.len() * collection.len() * validator.kept_cells().max(1) <= MOST_HELD
    }
}

/// The best candidate of each group under the only criterion. A group lists its candidates in the
/// order that settles ties.
pub fn leaders(
    collection: &Collection,
    validator: &Validator,
    plan: &Plan,
    groups: &[Vec<usize>],
) -> Result<Vec<Standing>> {
    let (criterion, count) = (validator.criteria[0], collection.len());

    let Some(test) = criterion.test(validator.theta).filter(|_| plan.fits_in_memory(collection, validator))
    else {
        let scores = full_scores(collection, validator, plan)?;
        return Ok(groups.iter().map(|group| scores.best_among(0, group)).collect());
    };
    let fits = collection.fit_without(&plan.folds, validator)?;
    let folds = &fits[plan.first..];
    let pooled = criterion == Criterion::Pooled;
    let play = |round: usize, t: usize, u: usize| {
        if !pooled {
            return folds[round].play(test, t, u);
        }
        let split = &folds[round * plan.per_split..][..plan.per_split];
        let statistic =
            split.iter().map(|fold| Some(fold.play(test, t, u)?.statistic)).sum::<Option<f64>>()?;
        Some(Game { statistic, ..fits[0].play(test, t, u)? })
    };
    let mut search = LazyTournament::new(count, if pooled { plan.repeats } else { folds.len() }, play);
    let leader = |group: &Vec<usize>| {
        let always_fitted = |&candidate: &usize| fits.iter().all(|fits| fits.fitted[candidate]);
        let contenders: Vec<usize> = group.iter().copied().filter(always_fitted).collect();
        Ok(search.best_among(&contenders, validator.runner)?.unwrap_or((group[0], f64::INFINITY)))
    };
    groups.iter().map(leader).collect()
}

pub struct Scores {
    /// For each criterion, in the user's units. Infinite for a candidate that failed in a fold.
    pub columns: Vec<Vec<f64>>,
    /// The same in working units, where no score overflows.
    pub working: Vec<Vec<f64>>,
    fitted: Vec<bool>,
}

impl Scores {
    pub fn best_among(&self, column: usize, group: &[usize]) -> Standing {
        let scores = &self.working[column];
        let contenders = group.iter().copied().filter(|&candidate| self.fitted[candidate]);
        let best = contenders
            .min_by(|&a, &b| comparable(scores[a]).total_cmp(&comparable(scores[b])))
            .unwrap_or(group[0]);
        (best, self.columns[column][best])
    }
}

/// Every candidate's score under each criterion.
pub fn full_scores(collection: &Collection, validator: &Validator, plan: &Plan) -> Result<Scores> {
    let count = collection.len();
    let per_fold = count * validator.kept_cells().max(count);
    let at_a_time = if per_fold * STREAMED_FOLDS <= MOST_HELD { STREAMED_FOLDS } else { LANES };
    let fits = plan.folds.chunks(at_a_time).map(|folds| collection.fit_without(folds, validator));
    scores_among(&(0..count).collect::<Vec<usize>>(), fits, validator, plan)
}

/// The scores of some `candidates` when they meet only each other. The `fits` come a few folds at a time.
pub fn scores_among(
    candidates: &[usize],
    fits: impl Iterator<Item = Result<impl AsRef<[FoldFits]>>>,
    validator: &Validator,
    plan: &Plan,
) -> Result<Scores> {
    let count = candidates.len();
    let mut tallies: Vec<Tally> =
        validator.criteria.iter().map(|&criterion| Tally::new(criterion, count)).collect();
    let (mut fitted, mut seen) = (vec![true; count], 0);
    for fits in fits {
        let fits = fits?;
        let fits = fits.as_ref();
        let nanoseconds = fits.len() * count * count * validator.kept_cells() / 4;
        let rounds = validator
            .runner
            .map(fits.len(), nanoseconds, |fold| Rounds::play(validator, &fits[fold], candidates))?;
        for (fits, rounds) in fits.iter().zip(&rounds) {
            fitted
                .iter_mut()
                .zip(candidates)
                .for_each(|(always, &candidate)| *always &= fits.fitted[candidate]);
            seen += 1;
            for tally in &mut tallies {
                if seen <= plan.first {
                    tally.start(rounds);
                } else {
                    tally.add(fits, candidates, rounds, (seen - plan.first).is_multiple_of(plan.per_split));
                }
            }
        }
    }
    let working: Vec<Vec<f64>> = tallies.iter().map(|tally| tally.means(&fitted)).collect();
    let outward = |(criterion, scores): (&Criterion, &Vec<f64>)| {
        scores.iter().map(|&score| criterion.rescaled(score, validator.data.frame.scale)).collect()
    };
    Ok(Scores { columns: validator.criteria.iter().zip(&working).map(outward).collect(), working, fitted })
}

/// Every game of one fold, in the order of [`pairs`], by each test that is in use.
struct Rounds {
    baraud: Vec<Option<Game>>,
    birge: Vec<Option<Game>>,
}

impl Rounds {
    fn play(validator: &Validator, fits: &FoldFits, candidates: &[usize]) -> Result<Self> {
        let theta = validator.theta;
        let games = |test: Test| {
            let in_use = validator.criteria.iter().any(|criterion| criterion.test(theta) == Some(test));
            let game = |(t, u): (usize, usize)| {
                if u == 0 {
                    validator.runner.check()?;
                }
                Ok(fits.play(test, candidates[t], candidates[u]))
            };
            pairs(if in_use { candidates.len() } else { 0 }).map(game).collect::<Result<Vec<_>>>()
        };
        Ok(Self { baraud: games(Test::Baraud)?, birge: games(Test::Birge { theta })? })
    }
}

/// One criterion's running sums over the folds.
struct Tally {
    criterion: Criterion,
    sums: Vec<f64>,
    terms: usize,
    /// The pooled criterion's games: distances on the whole sample, and this split's statistics.
    pooled: Vec<Option<Game>>,
}

impl Tally {
    fn new(criterion: Criterion, count: usize) -> Self {
        Self { criterion, sums: vec![0.0; count], terms: 0, pooled: Vec::new() }
    }

    fn start(&mut self, whole_sample: &Rounds) {
        if self.criterion == Criterion::Pooled {
            self.pooled.clone_from(&whole_sample.baraud);
            self.reset_statistics();
        }
    }

    fn reset_statistics(&mut self) {
        self.pooled.iter_mut().flatten().for_each(|game| game.statistic = 0.0);
    }

    fn add(&mut self, fits: &FoldFits, candidates: &[usize], rounds: &Rounds, ends_split: bool) {
        let count = self.sums.len();
        let terms = match self.criterion {
            Criterion::LeastSquares => {
                candidates.iter().map(|&candidate| fits.least_squares[candidate]).collect()
            }
            Criterion::KullbackLeibler => {
                candidates.iter().map(|&candidate| fits.kullback_leibler[candidate]).collect()
            }
            Criterion::Baraud => full_round(count, &rounds.baraud),
            Criterion::Birge => full_round(count, &rounds.birge),
            Criterion::Pooled => {
                // A game that could not be played leaves a statistic that nobody wins.
                for (pooled, game) in self.pooled.iter_mut().zip(&rounds.baraud) {
                    pooled
                        .iter_mut()
                        .for_each(|pooled| pooled.statistic += game.map_or(f64::NAN, |game| game.statistic));
                }
                if !ends_split {
                    return;
                }
                let charges = full_round(count, &self.pooled);
                self.reset_statistics();
                charges
            }
        };
        self.sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
        self.terms += 1;
    }

    fn means(&self, fitted: &[bool]) -> Vec<f64> {
        let mean = |(sum, &fitted): (&f64, &bool)| {
            if fitted && !sum.is_nan() { sum / self.terms as f64 } else { f64::INFINITY }
        };
        self.sums.iter().zip(fitted).map(mean).collect()
    }
}
