//! Spreads the rows of each heap over its wide cell.

use super::evidence::indices;
use crate::numeric::cumulate;
use crate::sample::data::{Block, total_weight};

/// Moves whole rows to evenly spaced quantiles of a density whose logarithm is the parabola through
/// the heap's cell and the two beside it.
/// None leaves the range of the data, whose ends may be bounds.
pub fn onto_lattice(values: &mut Vec<Block>, heaped: &[Block], unit: f64, ratio: i64) {
    let mut all: Vec<(Block, bool)> = values.iter().map(|&value| (value, false)).collect();
    all.extend(heaped.iter().map(|&heap| (heap, true)));
    all.sort_by(|a, b| a.0.at.total_cmp(&b.0.at));
    let blocks: Vec<Block> = all.iter().map(|pair| pair.0).collect();
    let before = cumulate(blocks.iter().map(|block| f64::from(block.rows)));
    let (places, half) = (places(&blocks, unit), 0.5 * ratio as f64);
    let limits = (-0.5, places[places.len() - 1] + 0.5);
    let cell = |centre: f64| ((centre - half).max(limits.0), (centre + half).min(limits.1));
    let height = |centre: f64| {
        let (lo, hi) = cell(centre);
        // A value on a border counts half.
        let up_to =
            |end: f64| [end - 0.1, end + 0.1].map(|end| before[places.partition_point(|&place| place < end)]);
        let (from, to) = (up_to(lo), up_to(hi));
        // Two more rows keep a nearly empty cell from setting the shape.
        (hi - lo > half).then(|| ((to[0] + to[1] - from[0] - from[1]) * half / (hi - lo) + 2.0).ln())
    };
    let mut placed: Vec<(f64, Block)> = Vec::with_capacity(2 * all.len());
    for (&(block, is_heap), &place) in all.iter().zip(&places) {
        if !is_heap {
            placed.push((place, block));
            continue;
        }
        let [below, own, above] = [-2.0, 0.0, 2.0].map(|halves| height(place + halves * half));
        let (slope, bend) = match (below, own, above) {
            (Some(below), Some(own), Some(above)) => (0.5 * (above - below), 0.5 * (above + below) - own),
            (_, Some(own), _) => (above.unwrap_or(own) - below.unwrap_or(own), 0.0),
            _ => (0.0, 0.0),
        };
        for (step, rows) in allotted(block.rows, cell(place), |u| (u * (slope + u * bend.min(0.5))).exp()) {
            placed.push((step, block.part(rows).mapped(|at| at + (step - place) * unit)));
        }
    }
    placed.sort_by(|a, b| a.0.total_cmp(&b.0));
    let pooled = |run: &[(f64, Block)]| Block::pooled(&run.iter().map(|pair| pair.1).collect::<Vec<Block>>());
    *values = placed.chunk_by(|a, b| a.0 == b.0).map(pooled).collect();
}

/// As `indices`, where a value may come twice.
fn places(blocks: &[Block], unit: f64) -> Vec<f64> {
    let runs: Vec<&[Block]> = blocks.chunk_by(|a, b| b.at - a.at < 0.5 * unit).collect();
    let distinct: Vec<Block> = runs.iter().map(|run| run[0]).collect();
    let repeated = |(run, index): (&&[Block], i64)| std::iter::repeat_n(index as f64, run.len());
    runs.iter().zip(indices(&distinct, unit)).flat_map(repeated).collect()
}

/// The steps from `lo` to `hi` that get rows. The `density` sees that span as -1/2 to 1/2.
fn allotted(rows: u32, (lo, hi): (f64, f64), density: impl Fn(f64) -> f64) -> Vec<(f64, u32)> {
    const PIECES: usize = 20;
    let sums = cumulate((0..PIECES).map(|piece| density((piece as f64 + 0.5) / PIECES as f64 - 0.5)));
    let level = |u: f64| {
        let piece = ((u * PIECES as f64) as usize).min(PIECES - 1);
        (sums[piece] + (u * PIECES as f64 - piece as f64) * (sums[piece + 1] - sums[piece])) / sums[PIECES]
    };
    let inverse = |p: f64| {
        let piece = sums[1..PIECES].partition_point(|&sum| sum < p * sums[PIECES]);
        (piece as f64 + (p * sums[PIECES] - sums[piece]) / (sums[piece + 1] - sums[piece])) / PIECES as f64
    };
    let (mut parts, mut done) = (Vec::new(), 0);
    while done < rows {
        let step = (lo + (hi - lo) * inverse((f64::from(done) + 0.5) / f64::from(rows))).round();
        let through = f64::from(rows) * level(((step + 0.5 - lo) / (hi - lo)).min(1.0));
        let count = ((through + 0.5) as u32).clamp(done + 1, rows) - done;
        parts.push((step, count));
        done += count;
    }
    parts
}

/// Gives each heap's weight to the exact values in its cell. One with none there stays as it is.
pub fn onto_exact_values(values: &mut Vec<Block>, heaped: &[Block], unit: f64) {
    let mut alone = Vec::new();
    for heap in heaped {
        let [first, end] =
            [-0.5, 0.5].map(|side| values.partition_point(|value| value.at < heap.at + side * unit));
        let factor = 1.0 + heap.weight / total_weight(&values[first..end]);
        values[first..end].iter_mut().for_each(|value| *value = value.heavier(factor));
        // An outermost heap keeps a row, or the fit could stop short of it.
        let is_outermost = first < end && (heap.at < values[0].at || heap.at > values[values.len() - 1].at);
        alone.extend((first == end).then_some(*heap).or(is_outermost.then(|| heap.part(1))));
    }
    values.extend(alone);
    values.sort_by(|a, b| a.at.total_cmp(&b.at));
}
