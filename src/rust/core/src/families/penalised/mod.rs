//! A log-density with a value on each of many equal cells, kept smooth by a penalty.
//!
//! The counts are Poisson, and differences of the log-density are normal a priori. Their variance is
//! learned by marginal likelihood, with the update of Fellner and Schall: the sum of their squares
//! over the degrees of freedom that they use. There is no tuning value.

mod banded;
mod curve;
#[cfg(test)]
mod tests;

use crate::dense::exp;
use crate::law::BoxedLaw;
use crate::numeric::vectorized;
use crate::sample::Data;
use banded::Banded;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Penalty {
    /// On second differences, alike everywhere.
    Even,
    /// On third differences, so that the smoothest fit is a normal law. Both sums of the update are
    /// taken over a moving window, so the fit is stiff in some places and supple in others.
    Adaptive,
}

/// Updates of the penalty. One Newton step goes with each, and two more follow.
const ROUNDS: usize = 9;

pub fn self_tuned(data: &Data, penalty: Penalty) -> Option<BoxedLaw> {
    let cells = Cells::new(data)?;
    let log_counts = vectorized(
        #[inline(always)]
        || fit(&cells, penalty),
    )?;
    Some(curve::law(&log_counts, cells.span, data.support))
}

/// Equal cells that cover the data with a margin.
struct Cells {
    span: (f64, f64),
    /// Of the blocks that are narrower than a cell.
    counts: Vec<f64>,
    /// The ends, in cells, and the count of each other block.
    wide: Vec<(f64, f64, f64)>,
}

impl Cells {
    fn new(data: &Data) -> Option<Self> {
        // Not a round share, or the extremes would lie on borders.
        let margin = 0.3013 * (data.max() - data.min());
        let span = ((data.min() - margin).max(data.support.0), (data.max() + margin).min(data.support.1));
        let count = (11.1 * data.size.cbrt()).clamp(32.0, 256.0) as usize;
        let per_width = count as f64 / (span.1 - span.0);
        let place = |point: f64| ((point - span.0) * per_width).min(count as f64 - 1e-9);
        let (mut counts, mut wide) = (vec![0.0; count], Vec::new());
        for block in &data.blocks {
            let (lo, hi, observations) = (place(block.lo), place(block.hi), block.weight * data.size);
            if hi - lo > 0.51 {
                wide.push((lo, hi, observations));
            } else if lo as usize == hi as usize {
                counts[lo as usize] += observations;
            } else {
                let upper = hi.fract() / (hi - lo);
                counts[lo as usize] += observations * (1.0 - upper);
                counts[hi as usize] += observations * upper;
            }
        }
        // Doubles must tell the cells apart.
        let is_resolved = per_width.is_normal() && per_width * span.0.abs().max(span.1.abs()) < 1e13;
        is_resolved.then_some(Self { span, counts, wide })
    }

    /// The counts, with each wide block shared among its cells as the `expected` counts are.
    #[inline(always)]
    fn filled(&self, expected: &[f64]) -> Vec<f64> {
        let mut counts = self.counts.clone();
        for &(lo, hi, observations) in &self.wide {
            let due = |cell: usize| expected[cell] * (hi.min(cell as f64 + 1.0) - lo.max(cell as f64));
            let cells = lo as usize..hi as usize + 1;
            let scaling = observations / cells.clone().map(due).sum::<f64>();
            cells.for_each(|cell| counts[cell] += scaling * due(cell));
        }
        counts
    }
}

/// The logarithm of each cell's expected count.
#[inline(always)]
fn fit(cells: &Cells, penalty: Penalty) -> Option<Vec<f64>> {
    let size = cells.counts.len();
    // The prior guess is of the square of the derivative, with the span as the unit of length.
    let (stencil, order, guess) = match penalty {
        Penalty::Even => ([1.0, -2.0, 1.0, 0.0], 2, 1e2),
        Penalty::Adaptive => ([-1.0, 3.0, -3.0, 1.0], 3, 1e4),
    };
    let prior = guess * (size as f64).powi(1 - 2 * order as i32);
    let mut start = cells.filled(&vec![1.0; size]);
    let total: f64 = start.iter().sum();
    blur(&mut start, 0.03 * size as f64);
    let mut logs: Vec<f64> = start.iter().map(|count| (count + 0.01 * total / size as f64).ln()).collect();
    // From a supple start, since the update is slow to free a stiff fit.
    let mut precisions = vec![(100.0 * prior).recip(); size - order];
    for round in 0..ROUNDS + 2 {
        let mut expected = logs.clone();
        for count in &mut expected {
            *count = exp(*count);
        }
        let mut step = cells.filled(&expected);
        step.iter_mut().zip(&expected).for_each(|(seen, due)| *seen -= due);
        let mut matrix = Banded::diagonal(expected.iter().map(|count| count + 1e-9));
        let difference =
            |logs: &[f64], at: usize| (0..=order).map(|i| stencil[i] * logs[at + i]).sum::<f64>();
        for (at, &precision) in precisions.iter().enumerate() {
            let pull = precision * difference(&logs, at);
            (0..=order).for_each(|i| step[at + i] -= pull * stencil[i]);
            matrix.add_outer(at, precision, stencil);
        }
        let factor = matrix.factored()?;
        factor.solve(&mut step);
        // Newton's method overshoots where the fit is far too low.
        logs.iter_mut().zip(&step).for_each(|(log, step)| *log = (*log + step).min(log.max(-2.0) + 2.0));
        if (1..ROUNDS).contains(&round) {
            let leverages: Vec<f64> =
                factor.inverse_diagonal().iter().zip(&expected).map(|(a, b)| a * b).collect();
            let squares = (0..size - order).map(|at| difference(&logs, at).powi(2)).collect();
            precisions = updated_precisions(penalty, squares, &leverages, prior);
        }
    }
    logs.iter().all(|log| log.is_finite()).then_some(logs)
}

/// Each variance is shrunk to a wider one by a fraction of a degree of freedom: the overall one to
/// the `prior`, and a local one to a blend of those two.
#[inline(always)]
fn updated_precisions(penalty: Penalty, mut squares: Vec<f64>, leverages: &[f64], prior: f64) -> Vec<f64> {
    let all: f64 = leverages.iter().sum();
    let freedom = (all - (leverages.len() - squares.len()) as f64).max(0.0);
    let overall = (squares.iter().sum::<f64>() + 0.3 * prior) / (freedom + 0.3);
    if penalty == Penalty::Even {
        return vec![overall.recip(); squares.len()];
    }
    let mut used: Vec<f64> =
        leverages.windows(4).map(|near| 0.5 * (near[1] + near[2]) * freedom / all).collect();
    let window = 0.06 * leverages.len() as f64;
    blur(&mut squares, window);
    blur(&mut used, window);
    let (strength, centre) = (0.1 / window, overall.powf(0.8) * prior.powf(0.2));
    squares.iter().zip(used).map(|(square, used)| (used + strength) / (square + strength * centre)).collect()
}

/// A two-sided exponential moving average that falls by a factor e over `reach` places.
#[inline(always)]
fn blur(values: &mut [f64], reach: f64) {
    let keep = (-reach.recip()).exp();
    let mut mean = values[0];
    let mut pass = |value: &mut f64| {
        mean = keep * mean + (1.0 - keep) * *value;
        *value = mean;
    };
    values.iter_mut().for_each(&mut pass);
    values.iter_mut().rev().for_each(&mut pass);
}
