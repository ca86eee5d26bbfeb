//! A tuning value that holds still.
//!
//! The winner on a grid jumps with the split, since scores are nearly level around the best value. So
//! for a default grid, the answer is the mean of all the values, on a log scale, with weights that fall
//! exponentially with their loss on the folds.

use super::collection::Collection;
use super::scoring::Plan;
use super::validation::Validator;
use crate::Result;
use crate::criteria::Criterion;
use crate::families::kernel::LEAST_UNITS;
use crate::numeric::interpolate;
use crate::sample::Data;

/// Log-likelihoods are divided by this. At 1 the mean is nearly as jumpy as the winner.
const TEMPERATURE: f64 = 6.0;

/// The log bandwidth has a Cauchy prior with this scale. It settles what a small sample leaves open, which
/// would otherwise fall to where the grid happens to end, and gives way to any real structure.
const PRIOR_SCALE: f64 = 0.5;

/// The prior's centre, for one value of spread 1. With the factors below it is the normal law's best, 1.1.
const USUAL: f64 = 1.5;

/// A test or a likelihood charges more than the Hellinger distance does for a held-out value in a thin
/// spot, and so favours wider kernels. A lower factor would gain a little on real columns, but would
/// draw normal data with more ripples than `bw.nrd0` does. See `bench/bandwidth.R`.
const FOR_THIN_SPOTS: f64 = 0.8;

/// The mean of the kernels' bandwidths, for the whole sample and in the user's units.
pub fn bandwidth(collection: &Collection, validator: &Validator, plan: &Plan) -> Result<Option<f64>> {
    let data = validator.data;
    let usual = (USUAL * trimmed_spread(data) * data.size.powf(-0.2)).ln() + data.frame.scale.ln();
    let log_prior = |log: f64| -((log - usual) / PRIOR_SCALE).powi(2).ln_1p();
    // The best bandwidth goes as the size to the power -1/5, and the folds trained on part of the sample.
    let training = 1.0 - plan.held_share(data) / plan.per_split as f64;
    let charged = if validator.criteria[0] == Criterion::LeastSquares { 1.0 } else { FOR_THIN_SPOTS };
    let least = LEAST_UNITS * data.unit * data.frame.scale;
    let mean = mean_log(collection, validator, plan, log_prior)?;
    // What rounding needs is not narrowed.
    let narrowed = |mean: f64| {
        let needed = (least / mean).min(1.0).powi(2);
        mean * (needed + (1.0 - needed) * (charged * training.powf(0.2)).powi(2)).sqrt()
    };
    Ok(mean.map(|log| narrowed(log.exp()).max(f64::from_bits(1))))
}

/// The histogram whose number of bins is nearest to the mean.
pub fn histogram(collection: &Collection, validator: &Validator, plan: &Plan) -> Result<Option<usize>> {
    let Some(mean) = mean_log(collection, validator, plan, |_| 0.0)? else { return Ok(None) };
    let distance = |number: &usize| (collection.parameter(*number).ln() - mean).abs();
    Ok((0..collection.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))))
}

/// The mean log value of the candidates, which are one family's, in the order of their values. `None` if
/// too many folds would have to be held, or if no candidate fits them all.
fn mean_log(
    collection: &Collection,
    validator: &Validator,
    plan: &Plan,
    log_prior: impl Fn(f64) -> f64,
) -> Result<Option<f64>> {
    const POINTS: usize = 160;
    if !plan.fits_in_memory(collection, validator) {
        return Ok(None);
    }
    let fits = collection.fit_without(&plan.folds[plan.first..], validator)?;
    let usable: Vec<usize> =
        (0..collection.len()).filter(|&number| fits.iter().all(|fits| fits.fitted[number])).collect();
    let logs: Vec<f64> = usable.iter().map(|&number| collection.parameter(number).ln()).collect();
    let [first, .., last] = logs[..] else { return Ok(logs.first().copied()) };
    let worth = validator.log_likelihood_per_score(plan) / (fits.len() as f64 * TEMPERATURE);
    // A robust test is meant for near rivals. So only neighbours meet, and give the slope between them.
    let slope_between = |at: usize| {
        let lead: f64 = fits.iter().map(|fits| fits.lead(validator, usable[at + 1], usable[at])).sum();
        (logs[at].midpoint(logs[at + 1]), worth * lead / (logs[at + 1] - logs[at]))
    };
    let (middles, slopes): (Vec<f64>, Vec<f64>) = (0..logs.len() - 1).map(slope_between).unzip();
    let (step, mut log_likelihood) = ((last - first) / POINTS as f64, 0.0);
    let weighed: [(f64, f64); POINTS + 1] = std::array::from_fn(|point| {
        let log = first + step * point as f64;
        log_likelihood += step * interpolate(&middles, &slopes, log - 0.5 * step);
        (log, log_likelihood + log_prior(log))
    });
    let best = weighed.iter().map(|pair| pair.1).fold(f64::MIN, f64::max);
    let weights = weighed.map(|pair| (pair.1 - best).exp());
    let total: f64 = weights.iter().zip(&weighed).map(|(weight, pair)| weight * pair.0).sum();
    // To the nearest per cent. Beyond that lies rounding noise, which a change of units would stir.
    let mean = first + 0.01 * (100.0 * (total / weights.iter().sum::<f64>() - first)).round();
    Ok(mean.is_finite().then_some(mean))
}

/// A standard deviation from all but the two longest steps between deciles, which may cross a gap. It
/// moves less with one more value than [`Data::spread`], their median, does.
fn trimmed_spread(data: &Data) -> f64 {
    /// The sum of those steps for the standard normal law.
    const NORMAL: f64 = 2.07;
    let decile = |index: usize| data.quantile(0.05 + 0.1 * index as f64);
    let mut steps: [f64; 9] = std::array::from_fn(|index| decile(index + 1) - decile(index));
    steps.sort_by(f64::total_cmp);
    (steps[..7].iter().sum::<f64>() / NORMAL).max(0.1 * data.spread())
}
