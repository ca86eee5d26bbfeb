//! Rows that each stand for several observations.

use super::data::{Block, effective_count};
use super::lattice;
use super::rounding::SUCCESSIVE;
use super::rows::Rows;
use crate::numeric::order_statistic;

/// Weights with no noise at all are taken for this many observations.
const MOST_OBSERVATIONS: f64 = 1e7;

/// One block for each distinct value, with the sum of its `counts`.
pub fn counted_values(rows: Rows, counts: &[f64]) -> Vec<Block> {
    let mut all: Vec<[f64; 3]> =
        (0..rows.len()).map(|row| [rows.values[row] + 0.0, rows.weight(row), counts[row]]).collect();
    all.sort_unstable_by(|a, b| a.partial_cmp(b).expect("all are finite"));
    let block = |run: &[[f64; 3]]| {
        let sum = |power: i32| run.iter().map(|[_, weight, count]| count * weight.powi(power)).sum::<f64>();
        Block { units: effective_count(sum(1), sum(2)), ..Block::point(run[0][0], sum(1), sum(0) as u32) }
    };
    all.chunk_by(|a, b| a[0] == b[0]).map(block).collect()
}

/// Takes weighted rows for a table if each holds a different value of a well-filled lattice.
pub fn read_weights_as_counts(values: &mut [Block]) {
    if values.len() < 5 || values.iter().any(|value| value.rows > 1) {
        return;
    }
    let gaps = lattice::gaps(values);
    let Some(unit) = lattice::exact(&gaps, false) else { return };
    let is_step = |gap: &f64| *gap < SUCCESSIVE * unit;
    let total: f64 = values.iter().map(|value| value.weight).sum();
    let in_steps: f64 =
        values.iter().zip(&gaps).filter(|pair| is_step(pair.1)).map(|pair| pair.0.weight).sum();
    if in_steps + values[gaps.len()].weight < 0.801 * total {
        return;
    }
    let runs = values.windows(5).zip(gaps.windows(4)).filter(|run| run.1.iter().all(is_step));
    let by_noise = count_per_weight(runs.map(|run| run.0));
    let Some(scale) = whole_multiples(values).or(by_noise) else { return };
    for value in values {
        value.rows = ((value.weight * scale.min(MOST_OBSERVATIONS / total) + 0.501) as u32).max(1);
        value.units = value.rows;
    }
}

/// The scale on which the weights are whole numbers, if the least of those is small.
fn whole_multiples(values: &[Block]) -> Option<f64> {
    let least = values.iter().map(|value| value.weight).fold(f64::MAX, f64::min);
    let is_whole = |count: f64| count < MOST_OBSERVATIONS && (count - count.round()).abs() < 1e-6;
    (1..=100)
        .map(|count| f64::from(count) / least)
        .find(|scale| values.iter().all(|value| is_whole(value.weight * scale)))
}

/// The root of a Poisson count has variance 1/4, and fourth differences ignore any smooth shape.
fn count_per_weight<'a>(runs: impl Iterator<Item = &'a [Block]>) -> Option<f64> {
    let mut squares: Vec<f64> =
        runs.map(|run| lattice::fourth_difference(run, |value| value.weight).powi(2)).collect();
    (!squares.is_empty()).then(|| lattice::CHI_SQUARE_MEDIAN / order_statistic(&mut squares, 0.5))
}
