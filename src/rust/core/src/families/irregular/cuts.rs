//! The points at which an irregular histogram may break.
//!
//! Cuts at quantiles serve smooth stretches, and cuts at the corners of the empirical distribution
//! function serve jumps, gaps and poles. No bin can be a needle round a close pair: a corner needs
//! evidence from several observations, and a quantile keeps several from its neighbours.

use crate::cells::even_cuts;
use crate::cells::span::Span;
use crate::numeric::{sorted_distinct, whole_units};
use crate::sample::Data;
use std::collections::VecDeque;
use std::ops::Range;

/// A stretch has a corner if Kolmogorov's statistic against a flat density exceeds this.
const CORNER_EVIDENCE: f64 = 1.53;

/// The fewest observations between a quantile cut and the next cut.
const LEAST_BETWEEN: f64 = 3.9;

/// A little over twice the number of bins that suits a smooth density.
pub fn default_pieces(data: &Data) -> usize {
    ((3.1 * data.size.cbrt()) as usize).clamp(2, 150)
}

/// The ascending cuts, from one end of `span` to the other: at most about twice `pieces`.
pub fn allowed(data: &Data, span: &Span, pieces: usize) -> Vec<f64> {
    let landmarks = span.landmarks();
    let ends = (landmarks[0], landmarks[landmarks.len() - 1]);
    let mut cuts = corners(data, ends, pieces);
    cuts.extend(landmarks);
    let mut cuts = sorted_distinct(cuts);
    let taken = data.cdf(&cuts);
    let least = (LEAST_BETWEEN / data.size).min(0.51 / pieces as f64).max(1.01 / data.size);
    let mut previous = 0.0;
    for index in even_cuts(data, pieces) {
        let level = data.before[index];
        let next = taken.partition_point(|&other| other < level).clamp(1, taken.len() - 1);
        if level - taken[next - 1].max(previous) >= least && taken[next] - level >= least {
            cuts.push(data.blocks[index - 1].hi + into_gap(data, index, f64::INFINITY));
            previous = level;
        }
    }
    cuts.retain(|cut| (ends.0..=ends.1).contains(cut));
    sorted_distinct(cuts)
}

/// A step of `wanted` into the gap before block `index`, but at most half of it, in whole units.
fn into_gap(data: &Data, index: usize, wanted: f64) -> f64 {
    let is_inner = (1..data.blocks.len()).contains(&index);
    let gap = if is_inner { data.blocks[index].lo - data.blocks[index - 1].hi } else { f64::INFINITY };
    whole_units(wanted.min(gap / 2.0), data.unit)
}

/// Blocks, and the cuts on each side of them.
struct Stretch {
    blocks: Range<usize>,
    lo: f64,
    hi: f64,
}

/// Up to `most` corners, found by splitting stretches until each could be flat.
fn corners(data: &Data, (lo, hi): (f64, f64), most: usize) -> Vec<f64> {
    let mut found = Vec::new();
    let mut waiting = VecDeque::from([Stretch { blocks: 0..data.blocks.len(), lo, hi }]);
    while let Some(stretch) = waiting.pop_front().filter(|_| found.len() < most) {
        if let Some((index, cut)) = corner(data, &stretch) {
            found.push(cut);
            waiting.push_back(Stretch { blocks: stretch.blocks.start..index, lo: stretch.lo, hi: cut });
            waiting.push_back(Stretch { blocks: index..stretch.blocks.end, lo: cut, hi: stretch.hi });
        }
    }
    found
}

/// Where the distribution function strays furthest from a straight line, if that is beyond
/// chance: the block after the cut, and the cut.
fn corner(data: &Data, stretch: &Stretch) -> Option<(usize, f64)> {
    let Range { start, end } = stretch.blocks;
    let mass = data.before[end] - data.before[start];
    let slope = mass / (stretch.hi - stretch.lo);
    // The cut hugs the denser side: it follows a block if the data run ahead of the line, and
    // precedes one if they lag behind. A later block must do clearly better, so that rounding
    // never decides between equals.
    let (mut to_beat, mut best) = (CORNER_EVIDENCE * (mass / data.size).sqrt(), None);
    for index in start..end {
        let block = &data.blocks[index];
        let lag = slope * (block.lo - stretch.lo) - (data.before[index] - data.before[start]);
        let lead = (data.before[index + 1] - data.before[start]) - slope * (block.hi - stretch.lo);
        if lag.max(lead) > to_beat {
            to_beat = 1.000_000_1 * lag.max(lead);
            best = Some((index, lead > 1.000_000_1 * lag));
        }
    }
    let (index, follows) = best?;
    let block = &data.blocks[index];
    let spacing = |length: f64, weight: f64| length / (weight * data.size).max(1.0);
    let (after, cut) = if follows {
        let step = spacing(block.hi - stretch.lo, data.before[index + 1] - data.before[start]);
        (index + 1, block.hi + into_gap(data, index + 1, step))
    } else {
        let step = spacing(stretch.hi - block.lo, data.before[end] - data.before[index]);
        (index, block.lo - into_gap(data, index, step))
    };
    let margin = 1e-15 * cut.abs() + 0.01 * data.unit;
    (stretch.lo + margin < cut && cut < stretch.hi - margin).then_some((after, cut))
}
