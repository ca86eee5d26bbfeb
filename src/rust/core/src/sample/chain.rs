//! Draws from a Markov chain are worth fewer independent ones.

use super::rows::Rows;
use super::{Block, Data};
use crate::numeric::midpoint;

/// The rows are summed in at most this many runs before their autocorrelation is measured.
const MOST_RUNS: usize = 2000;

/// The number of independent draws that would place the quartiles as well as the `rows` do.
pub fn effective_size(rows: Rows, data: &Data) -> f64 {
    let length = rows.len().div_ceil(MOST_RUNS);
    let total: f64 = (0..rows.len()).map(|row| rows.weight(row)).sum();
    let size_at = |level: f64| {
        let cut = data.frame.outward(data.quantile(level));
        let below = |row: usize| f64::from(rows.values[row] <= cut);
        let share = (0..rows.len()).map(|row| rows.weight(row) * below(row)).sum::<f64>() / total;
        let run = |first: usize| {
            (first..rows.len().min(first + length))
                .map(|row| rows.weight(row) * (below(row) - share))
                .sum::<f64>()
                / total
        };
        let errors: Vec<f64> = (0..rows.len()).step_by(length).map(run).collect();
        (share * (1.0 - share), variance_of_sum(&errors))
    };
    let [lower, middle, upper] = [0.25, 0.5, 0.75].map(size_at);
    (lower.0 + middle.0 + upper.0) / (lower.1 + middle.1 + upper.1)
}

/// By Geyer's initial positive sequence: pairs of autocovariances, while their sum is positive.
fn variance_of_sum(errors: &[f64]) -> f64 {
    let product =
        |lag: usize| errors.iter().zip(&errors[lag.min(errors.len())..]).map(|(a, b)| a * b).sum::<f64>();
    let pairs = (0..errors.len() / 4 + 1).map(|pair| product(2 * pair) + product(2 * pair + 1));
    (2.0 * pairs.take_while(|&sum| sum > 0.0).sum::<f64>() - product(0)).max(0.0)
}

/// The `data` as a sample of this `size`: neighbours join until each block is worth a draw.
pub fn thinned(data: &Data, size: f64) -> Data {
    let (mut blocks, gap): (Vec<Block>, f64) = (Vec::new(), data.spread());
    for (block, &before) in data.blocks.iter().zip(&data.before) {
        let draw = |level: f64| (level * size).floor();
        match blocks.last_mut() {
            Some(last)
                if draw(before - 0.5 * last.weight) == draw(before + 0.5 * block.weight)
                    && block.lo - last.hi < gap =>
            {
                let at = (last.at * last.weight + block.at * block.weight) / (last.weight + block.weight);
                last.absorb(block);
                last.at = at.clamp(last.lo, last.hi);
            }
            _ => blocks.push(*block),
        }
    }
    for index in 1..blocks.len() {
        let (below, above) = (blocks[index - 1], blocks[index]);
        if above.lo - below.hi < below.width().min(above.width()) {
            (blocks[index - 1].hi, blocks[index].lo) =
                (midpoint(below.hi, above.lo), midpoint(below.hi, above.lo));
        }
    }
    blocks
        .iter_mut()
        .for_each(|block| block.units = ((block.weight * size + 0.5) as u32).clamp(1, block.units));
    data.with_blocks(blocks)
}
