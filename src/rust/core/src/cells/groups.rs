//! Reduces a sample to a few dozen groups of blocks, on which the iterative families work.
//!
//! Groups hold about equal weights, less towards both ends. None spans a gap in the data, and a
//! step in the density falls between two of them. The constants are not round, so that tidy data
//! never sit exactly on a threshold, where rounding would decide.

use crate::numeric::{beats, midpoint};
use crate::sample::{Block, Data};
use std::ops::Range;

/// The squared z-score at which the densities around a group suggest a step in it.
const STEP_EVIDENCE: f64 = 9.1;

/// Its place is uncertain, so there are also cuts this many blocks to either side.
const BESIDE_STEP: usize = 2;

/// Observations from which the spacing beside a cut is judged.
const NEIGHBOURS: u32 = 8;

/// A stretch without data is a gap once it is this many spacings long.
const GAP: f64 = 12.87;

/// Consecutive blocks, with the moments of their recorded values.
#[derive(Debug, Clone)]
pub struct Group {
    pub blocks: Range<usize>,
    pub lo: f64,
    pub hi: f64,
    pub weight: f64,
    pub mean: f64,
    pub variance: f64,
    pub third_moment: f64,
}

impl Group {
    pub fn new(data: &Data, range: Range<usize>) -> Self {
        let blocks = &data.blocks[range.clone()];
        let (lo, hi, origin) = (blocks[0].lo, blocks[blocks.len() - 1].hi, blocks[0].at);
        let weight: f64 = blocks.iter().map(|block| block.weight).sum();
        let offset: f64 = blocks.iter().map(|block| block.weight * (block.at - origin)).sum();
        let mean = origin + offset / weight;
        let (mut second, mut third) = (0.0, 0.0);
        for block in blocks {
            second += block.weight * (block.at - mean).powi(2);
            third += block.weight * (block.at - mean).powi(3);
        }
        Self { blocks: range, lo, hi, weight, mean, variance: second / weight, third_moment: third / weight }
    }
}

/// How many groups resolve what a sample of this size can show.
pub fn resolving_pieces(data: &Data) -> usize {
    (5.51 * data.size.cbrt()).clamp(16.0, 200.0) as usize
}

pub fn groups(data: &Data, pieces: usize) -> Vec<Group> {
    cuts(data, pieces).windows(2).map(|pair| Group::new(data, pair[0]..pair[1])).collect()
}

/// The first block of each group, then the number of blocks.
pub(super) fn cuts(data: &Data, pieces: usize) -> Vec<usize> {
    let even: Vec<usize> = [vec![0], even_cuts(data, pieces), vec![data.blocks.len()]].concat();
    let mut cuts = even.clone();
    for pair in even.windows(2) {
        cut_at_gaps(data, pair[0]..pair[1], 3, &mut cuts);
        cut_at_bumps(data, pair[0]..pair[1], 4, &mut cuts);
    }
    for step in even.windows(4).filter_map(|near| step_within(data, [near[0], near[1], near[2], near[3]])) {
        cuts.extend([step.saturating_sub(BESIDE_STEP), step, data.blocks.len().min(step + BESIDE_STEP)]);
    }
    cuts.sort_unstable();
    cuts.dedup();
    cuts
}

pub(super) fn room_before(data: &Data, index: usize) -> f64 {
    data.blocks[index].lo - data.blocks[index - 1].hi
}

fn cut_at_gaps(data: &Data, range: Range<usize>, depth: usize, cuts: &mut Vec<usize>) {
    let wider =
        |best, next| if beats(room_before(data, next), room_before(data, best)) { next } else { best };
    let Some(widest) = (range.start + 1..range.end).reduce(wider) else { return };
    if depth > 0 && is_gap(room_before(data, widest), spacings(data, widest)) {
        cuts.push(widest);
        cut_at_gaps(data, range.start..widest, depth - 1, cuts);
        cut_at_gaps(data, widest..range.end, depth - 1, cuts);
    }
}

/// A group of a large sample can hide a narrow peak. This cuts where its distribution function strays
/// farthest from a line, if Kuiper's statistic is one that chance would hardly ever give.
fn cut_at_bumps(data: &Data, range: Range<usize>, depth: usize, cuts: &mut Vec<usize>) {
    let (start, weight) = (data.before[range.start], data.before[range.end] - data.before[range.start]);
    if depth == 0 || range.len() < 3 || weight * data.size < 60.1 {
        return;
    }
    let (lo, hi) = (data.blocks[range.start].lo, data.blocks[range.end - 1].hi);
    let excess = |cut: usize| (data.before[cut] - start) / weight - (border(data, cut) - lo) / (hi - lo);
    let (mut least, mut most) = ((0.0, range.start), (0.0, range.end));
    for (excess, cut) in (range.start + 1..range.end).map(|cut| (excess(cut), cut)) {
        least = if excess < least.0 - 1e-9 { (excess, cut) } else { least };
        most = if excess > most.0 + 1e-9 { (excess, cut) } else { most };
    }
    if (most.0 - least.0) * (weight * data.size).sqrt() > 3.01 {
        let places = [range.start, least.1.min(most.1), least.1.max(most.1), range.end];
        // The bump and its shoulders, in enough parts to show its width.
        let length = places[2] - places[1];
        let around = places[1].saturating_sub(length)..data.blocks.len().min(places[2] + length);
        cuts.extend(around.step_by(length.div_ceil(6).max(1)).chain(places));
        places.windows(2).for_each(|part| cut_at_bumps(data, part[0]..part[1], depth - 1, cuts));
    }
}

pub(super) fn is_gap(room: f64, (below, above): (f64, f64)) -> bool {
    room > GAP * below.min(above)
}

/// The likeliest place for a step in the middle one of three groups, if the outer two differ.
fn step_within(data: &Data, [first, start, end, last]: [usize; 4]) -> Option<usize> {
    let weight = |from: usize, to: usize| data.before[to] - data.before[from];
    let below = weight(first, start) / (data.blocks[start].lo - data.blocks[first].lo);
    let above = weight(end, last) / (data.blocks[last - 1].hi - data.blocks[end - 1].hi);
    let contrast = (below / above).ln();
    let noise = (weight(first, start).recip() + weight(end, last).recip()) / data.size;
    let gain = |cut: usize| {
        let place = if contrast > 0.0 { data.blocks[cut - 1].hi } else { data.blocks[cut].lo };
        contrast * weight(start, cut) - (below - above) * (place - data.blocks[start].lo)
    };
    let better = |best, next| if beats(gain(next), gain(best)) { next } else { best };
    (contrast * contrast > (STEP_EVIDENCE * noise).max(0.05)).then(|| (start..=end).reduce(better)).flatten()
}

/// The mean distance between observations just below and just above block `index`'s lower end.
/// A side with a single value, or none, has an infinite spacing.
pub fn spacings(data: &Data, index: usize) -> (f64, f64) {
    (spacing(data.blocks[..index].iter().rev()), spacing(data.blocks[index..].iter()))
}

fn spacing<'a>(blocks: impl Iterator<Item = &'a Block>) -> f64 {
    let (mut lo, mut hi, mut units) = (f64::INFINITY, f64::NEG_INFINITY, 0);
    for block in blocks {
        (lo, hi, units) = (lo.min(block.lo), hi.max(block.hi), units + block.units);
        if units >= NEIGHBOURS && hi > lo {
            break;
        }
    }
    if hi > lo { (hi - lo) / f64::from((units - 1).max(1)) } else { f64::INFINITY }
}

/// Cuts between blocks that leave about equal weights, with smaller ones towards both ends.
/// Each is the index of the block after it.
pub fn even_cuts(data: &Data, pieces: usize) -> Vec<usize> {
    let (mut cuts, mut last) = (Vec::with_capacity(pieces + 32), 0.0);
    for (index, &before) in data.before.iter().enumerate().take(data.blocks.len()).skip(1) {
        let step = (1.0 / pieces as f64).min(0.41 * before.min(1.0 - before));
        if data.before[index + 1] - last > step * 1.000_001 {
            cuts.push(index);
            last = before;
        }
    }
    cuts
}

/// The point halfway across the gap before block `index`.
pub fn border(data: &Data, index: usize) -> f64 {
    midpoint(data.blocks[index - 1].hi, data.blocks[index].lo)
}

/// The sample in a few hundred blocks, which is all that a smooth fit can use.
pub fn condensed(data: &Data) -> Option<Data> {
    let pieces = 3 * resolving_pieces(data);
    let joined = |pair: &[usize]| {
        let mut block = data.blocks[pair[0]];
        data.blocks[pair[0] + 1..pair[1]].iter().for_each(|next| block.absorb(next));
        block
    };
    (data.blocks.len() > 3 * pieces)
        .then(|| data.with_blocks(cuts(data, pieces).windows(2).map(joined).collect()))
}
