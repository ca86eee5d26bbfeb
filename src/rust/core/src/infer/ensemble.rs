//! Laws that the data could have come from, whose spread gives a band for a density.
//!
//! The default estimator is run anew on random halves of the sample. A half differs from the whole
//! as much as the whole does from the truth, and makes its own choices. That misses what every half
//! smooths away, which tilts of the fit by its [`Misfit`] stand for.

use super::misfit::Misfit;
use super::{Evaluator, Function, Tally};
use crate::Result;
use crate::law::{Fitted, Law};
use crate::numeric::{evenly, order_statistic};
use crate::runner::Runner;
use crate::sample::folds::split_again;
use crate::sample::{Atom, Support};
use crate::select::refit;
use ndarray::{Array1, Array2, Axis};
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;

/// Each takes nearly as long as the fit did.
const HALVES: usize = 16;

/// Tilts are made this share of a standard deviation, where every function of the law is linear in them.
const NUDGE: f64 = 0.01;

/// The masses of the atoms are redrawn this many times.
const REDRAWS: usize = 200;

/// The share of a shift that is itself in doubt, and that of the halves' bias which the whole sample has
/// too. Both were set for the coverage and width on the densities of `bench/coverage.R`.
const SHIFT_DOUBT: f64 = 0.4;
const BIAS_SHARE: f64 = 0.5;

/// Errors in single places have heavier tails than Gaussian ones. Set on the same densities.
const EXCESS_OF_GREATEST: f64 = 1.25;

/// On each side of a point.
const NEIGHBOURS: i32 = 7;

/// A tilt is linear between this many quantiles.
const TILT_KNOTS: usize = 256;

/// Gaussian draws from which the greatest error along the curve is judged.
const DRAWS: usize = 1000;

pub struct Ensemble {
    /// The default fit.
    pub base: Fitted,
    halves: Vec<Fitted>,
    /// The base with its likely misfit mended, and nudges of that in independent directions.
    mended: Fitted,
    tilts: Vec<Fitted>,
    /// The mass between neighbours, in standard deviations of a row's rank.
    stride: f64,
}

/// How the fit was made.
#[derive(Clone, Copy)]
pub struct Setting {
    pub bounds: Support,
    pub unit: f64,
    pub is_default: bool,
}

impl Ensemble {
    pub fn new(fitted: &Fitted, tally: &Tally, setting: Setting, runner: &Runner) -> Result<Self> {
        let (mut base, mut halves) = (fitted.clone(), Vec::new());
        if fitted.shape.pieces() > 0 && !tally.shares.is_empty() {
            let data = tally.stand_in(fitted, setting.bounds, setting.unit);
            let fit = |data: &_, seed| refit(data, fitted, setting.bounds, seed);
            if !setting.is_default && data.blocks.len() > 1 {
                base = fit(&data, 0)?.filter(|refit| refit.shape.pieces() > 0).unwrap_or(base);
            }
            runner.expect_steps(HALVES);
            let half = |seed: usize| {
                runner.advance(1)?;
                let half = split_again(&data, 2, seed as u64)[0].training(&data);
                if half.blocks.len() > 1 { fit(&half, seed as u64) } else { Ok(None) }
            };
            halves = runner.map(HALVES, HALVES * 2_000_000, half)?.into_iter().flatten().collect();
        }
        let (mended, tilts) = tilts(&base, tally);
        Ok(Self { mended, tilts, base, halves, stride: 0.09 / tally.size.cbrt() })
    }

    /// The root of a function's best guess at each point, and rows whose squares sum to its variance.
    pub fn roots(&self, function: Function, points: &[f64]) -> (Array1<f64>, Array2<f64>) {
        let base = roots_of(&self.base, function, points);
        let mut shift =
            departures(std::slice::from_ref(&self.mended), &self.base, function, points).remove_axis(Axis(0));
        let mut rows = departures(&self.tilts, &self.mended, function, points) / NUDGE;
        rows.push_row((&shift * SHIFT_DOUBT).view()).expect("the lengths agree");
        // A half may have a needle of its own, so a curve's variance is pooled with its neighbours'.
        let steps = if matches!(function, Function::Recorded(_)) { 0..=0 } else { -NEIGHBOURS..=NEIGHBOURS };
        let weight = |step: i32| f64::from((NEIGHBOURS + 1).pow(2) - step * step).powi(2);
        let total: f64 = steps.clone().map(weight).sum();
        for step in steps.filter(|_| !self.halves.is_empty()) {
            let scaling = (weight(step) / total).sqrt();
            let near: Vec<f64> = points.iter().map(|&point| self.neighbour(point, step)).collect();
            let (bias, errors) = self.spread_of_halves(function, &near);
            // Nothing is lent across an edge.
            let scaling =
                (2.0 * &base / roots_of(&self.base, function, &near)).mapv(|ratio| scaling * ratio.min(1.0));
            // The whole sample has part of the bias that halving it adds.
            shift -= &(BIAS_SHARE * &bias * scaling.pow2());
            rows.append(Axis(0), (errors * &scaling).view()).expect("the lengths agree");
            rows.push_row((bias * scaling * SHIFT_DOUBT).view()).expect("the lengths agree");
        }
        (base + shift, rows)
    }

    /// How far the roots of the halves lie from the fit's on average, and their scaled deviations from that.
    fn spread_of_halves(&self, function: Function, points: &[f64]) -> (Array1<f64>, Array2<f64>) {
        let mut rows = departures(&self.halves, &self.base, function, points);
        // One law's needle must not show in the band.
        for mut column in rows.columns_mut() {
            let most = 3.0
                * order_statistic(
                    &mut column.iter().map(|error: &f64| error.abs()).collect::<Vec<f64>>(),
                    0.8,
                );
            column.mapv_inplace(|error| error.clamp(-most, most));
        }
        let mean = rows.mean_axis(Axis(0)).expect("there are laws");
        rows -= &mean;
        (mean, rows / (self.halves.len() as f64).sqrt())
    }

    /// A point some `steps` of mass away. An atom has no neighbours.
    fn neighbour(&self, point: f64, steps: i32) -> f64 {
        let level = self.base.shape.cdf_at(point);
        let room = level * (1.0 - level);
        if steps == 0 || room < 1e-6 || self.base.mass_at(point) > 0.0 {
            return point;
        }
        self.base.shape.quantile(
            level + f64::from(steps) * room.sqrt() * self.stride.min(room.sqrt() / f64::from(NEIGHBOURS + 1)),
        )
    }

    /// The multiple of the standard error that holds the density on the central 98% with this chance.
    pub fn greatest_error(&self, function: Function, level: f64) -> f64 {
        let points: Vec<f64> = evenly(0.01, 0.99, 200).map(|level| self.base.shape.quantile(level)).collect();
        let (_, mut rows) = self.roots(function, &points);
        rows /= &standard_errors(&rows).mapv(|error| error.max(f64::MIN_POSITIVE));
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
        let normals =
            Array2::from_shape_simple_fn((DRAWS, rows.nrows()), || rng.sample::<f64, _>(StandardNormal));
        let greatest = normals.dot(&rows).fold_axis(Axis(1), 0.0, |most: &f64, error| most.max(error.abs()));
        EXCESS_OF_GREATEST * order_statistic(&mut greatest.to_vec(), level)
    }
}

/// A row for each of the `laws`: its roots, less those of another.
fn departures(laws: &[Fitted], from: &Fitted, function: Function, points: &[f64]) -> Array2<f64> {
    let (from, mut rows) = (roots_of(from, function, points), Array2::zeros((laws.len(), points.len())));
    for (mut row, law) in rows.rows_mut().into_iter().zip(laws) {
        // A hazard has no value past the end of a law.
        row.assign(
            &(roots_of(law, function, points) - &from)
                .mapv(|error| if error.is_finite() { error } else { 0.0 }),
        );
    }
    rows
}

fn roots_of(law: &Fitted, function: Function, points: &[f64]) -> Array1<f64> {
    Array1::from(Evaluator::new(law, points.len()).values(function, false, points)).sqrt()
}

pub fn standard_errors(rows: &Array2<f64>) -> Array1<f64> {
    rows.fold_axis(Axis(0), 0.0, |sum, error| sum + error * error).sqrt()
}

/// The fit times its likely misfit, and nudges of that: by each cosine, then of the masses of the atoms.
fn tilts(base: &Fitted, tally: &Tally) -> (Fitted, Vec<Fitted>) {
    let (mut mended, mut tilts) = (base.clone(), Vec::new());
    if base.shape.pieces() > 0 && !tally.shares.is_empty() {
        let quantiles: Vec<f64> =
            evenly(0.0, 1.0, TILT_KNOTS).map(|level| base.shape.quantile(level)).collect();
        let shape = base.shape.split_at(&quantiles);
        let Misfit { mean, errors } = Misfit::new(tally, &tally.levels(base), &shape.cdf(&shape.knots));
        let tilted = |changes: Array1<f64>| {
            let factors: Vec<f64> =
                changes.iter().map(|change| (1.0 + 0.5 * change).max(0.01).powi(2)).collect();
            base.with_parts(shape.tilted(&factors), base.atoms.clone())
        };
        tilts.extend(errors.rows().into_iter().map(|error| tilted(&mean + NUDGE * &error)));
        mended = tilted(mean);
    }
    // The root of a count has a standard deviation of one half. Few counts are nudged in turn, many at random.
    let (count, mut rng) = (base.atoms.len() + 1, Xoshiro256PlusPlus::seed_from_u64(0));
    let masses = || base.atoms.iter().map(|atom| atom.mass).chain([base.continuous()]);
    for row in 0..if count > 1 { count.min(REDRAWS) } else { 0 } {
        let mut step = |index: usize| {
            if count <= REDRAWS {
                f64::from(index == row)
            } else {
                rng.sample::<f64, _>(StandardNormal) / (REDRAWS as f64).sqrt()
            }
        };
        let counts: Vec<f64> = masses()
            .enumerate()
            .map(|(index, mass)| ((mass * tally.size).sqrt() + 0.5 * NUDGE * step(index)).powi(2))
            .collect();
        let total: f64 = counts.iter().sum();
        let atoms = base.atoms.iter().zip(counts).map(|(atom, count)| Atom { mass: count / total, ..*atom });
        tilts.push(mended.with_parts(mended.shape.clone(), atoms.collect()));
    }
    (mended, tilts)
}
