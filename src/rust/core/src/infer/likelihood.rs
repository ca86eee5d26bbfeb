//! The log-likelihood of a fit on its own sample.

use super::{Evaluator, Function};
use crate::law::Fitted;
use crate::sample::{Sample, Side};

/// A larger sample is read from its blocks, since a pass over its rows would outlast the fit.
const MOST_ROWS: usize = 20_000;

/// Sums of logarithms are kept in steps of this size, as integers, which add exactly in any order.
const STEP: f64 = 1.0 / (1u64 << 40) as f64;

/// The sum of the log-densities of the rows, with weights scaled to a mean of 1.
pub fn log_likelihood(fitted: &Fitted, sample: &Sample) -> f64 {
    let unit = Some(sample.rounding.unit()).filter(|&unit| unit > 0.0).unwrap_or(1.0);
    if let Some(records) = &sample.records {
        let term = |(lo, hi, weight): (f64, f64, f64)| {
            let [lo, hi] = [lo, hi].map(|end| if end.is_finite() { records.frame.outward(end) } else { end });
            weight * log_chance(fitted, (lo, hi), unit)
        };
        return sample.size as f64 * records.sets().map(term).sum::<f64>();
    }
    let (points, weights) = sample.rows_up_to(MOST_ROWS).unwrap_or_else(|| in_brief(sample));
    let logs = Evaluator::new(fitted, points.len()).values(Function::Density { unit }, true, &points);
    let heaviest = weights.iter().copied().fold(0.0, f64::max);
    let total = |terms: &mut dyn Iterator<Item = f64>| {
        let (exact, large) = terms.fold((0, 0.0), |(exact, large), term| match term.abs() < 1e6 {
            true => (exact + i128::from((term / STEP) as i64), large),
            false => (exact, large + term),
        });
        exact as f64 * STEP + large
    };
    let sum = total(&mut logs.iter().zip(&weights).map(|(log, weight)| log * (weight / heaviest)));
    sum * (sample.size as f64 / total(&mut weights.iter().map(|weight| weight / heaviest)))
}

/// Of a value above `lo` and up to `hi`, or its log-density if the two are one.
pub fn log_chance(fitted: &Fitted, (lo, hi): (f64, f64), unit: f64) -> f64 {
    if lo == hi {
        return Evaluator::new(fitted, 1).values(Function::Density { unit }, true, &[lo])[0];
    }
    let side = if fitted.cdf(lo) < 0.5 && hi.is_finite() { Side::Lower } else { Side::Upper };
    let [whole, beyond] = side.pick(([hi, lo], [lo, hi])).map(|end| fitted.log_beyond(side, end));
    if whole == f64::NEG_INFINITY { whole } else { whole + (-(beyond - whole).exp_m1()).ln() }
}

/// The atoms, and a point for each rounding cell or two for each bin, with their weights.
fn in_brief(sample: &Sample) -> (Vec<f64>, Vec<f64>) {
    let mut points: Vec<(f64, f64)> = sample.atoms.iter().map(|atom| (atom.value, atom.mass)).collect();
    let continuous = 1.0 - points.iter().map(|point| point.1).sum::<f64>();
    if let Some(data) = sample.as_recorded() {
        for block in &data.blocks {
            let is_bin = block.width() > 1.5 * data.unit;
            let (middle, offset) = if is_bin {
                (0.5 * (block.lo + block.hi), block.width() / 12f64.sqrt())
            } else {
                (block.at, 0.0)
            };
            let nodes = [middle - offset, middle + offset].map(|node| data.frame.outward(node));
            points.extend(nodes.map(|node| (node, 0.5 * continuous * block.weight)));
        }
    }
    points.into_iter().unzip()
}
