//! Reduces a sample to a few dozen groups of blocks, on which the iterative families work.
//!
//! Groups hold about equal weights, less towards both ends. None spans a gap in the data, and a
//! step in the density falls between two of them. The constants are not round, so that tidy data
//! never sit exactly on a threshold, where rounding would decide.

use crate::mesh::even_cuts;
use crate::numeric::midpoint;
use crate::sample::{Block, Data};
use std::ops::Range;

/// The squared z-score at which the densities around a group suggest a step in it.
const STEP_EVIDENCE: f64 = 6.1;

/// Its place is uncertain, so there are also cuts this many blocks to either side.
const BESIDE_STEP: usize = 2;

/// Each empty cell ends at least this many times further out than the one before.
const LEAST_GROWTH: f64 = 2.1;

/// Observations from which the spacing beside a cut is judged.
const NEIGHBOURS: u32 = 8;

/// A stretch without data is a gap once it is this many spacings long.
const GAP: f64 = 7.87;

/// Empty cells on one side of a gap, or beyond the data, at most.
const EMPTY_CELLS: i32 = 8;

/// Borders take up this share of an empty stretch at most, so that its last cell is no sliver.
const FILLED: f64 = 0.71;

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
    (6.1 * data.size.cbrt()).clamp(16.0, 200.0) as usize
}

pub fn groups(data: &Data, pieces: usize) -> Vec<Group> {
    cuts(data, pieces).windows(2).map(|pair| Group::new(data, pair[0]..pair[1])).collect()
}

/// The first block of each group, then the number of blocks.
fn cuts(data: &Data, pieces: usize) -> Vec<usize> {
    let even: Vec<usize> = [vec![0], even_cuts(data, pieces), vec![data.blocks.len()]].concat();
    let mut cuts = even.clone();
    for pair in even.windows(2) {
        cut_at_gaps(data, pair[0]..pair[1], 3, &mut cuts);
    }
    for step in even.windows(4).filter_map(|near| step_within(data, [near[0], near[1], near[2], near[3]])) {
        cuts.extend([step.saturating_sub(BESIDE_STEP), step, data.blocks.len().min(step + BESIDE_STEP)]);
    }
    cuts.sort_unstable();
    cuts.dedup();
    cuts
}

fn room_before(data: &Data, index: usize) -> f64 {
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

/// Whether `value` is greater than `other` by more than rounding could explain.
#[inline(always)]
pub fn beats(value: f64, other: f64) -> bool {
    value > other + 1e-6 * other.abs()
}

fn is_gap(room: f64, (below, above): (f64, f64)) -> bool {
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
    if hi > lo {
        (hi - lo) / f64::from((units - 1).max(1))
    } else {
        f64::INFINITY
    }
}

/// Adjoining cells that cover the groups, the gaps between them, and the tails within the support.
pub struct Tiling {
    /// Ascending; one more than the cells.
    pub borders: Vec<f64>,
    pub weights: Vec<f64>,
}

impl Tiling {
    pub fn new(data: &Data, pieces: usize) -> Self {
        let (first, last) = (&data.blocks[0], &data.blocks[data.blocks.len() - 1]);
        let mut borders = tail(data, first, spacings(data, 0).1, (first.lo, data.support.0));
        borders.reverse();
        let cuts = cuts(data, pieces);
        for &cut in &cuts[1..cuts.len() - 1] {
            add_borders_before(data, cut, &mut borders);
        }
        borders.extend(tail(data, last, spacings(data, data.blocks.len()).0, (last.hi, data.support.1)));
        borders.dedup_by(|next, kept| *next <= *kept);
        let mut weights = vec![0.0; borders.len() - 1];
        let mut cell = 0;
        for block in &data.blocks {
            while cell + 1 < weights.len() && borders[cell + 1] < midpoint(block.lo, block.hi) {
                cell += 1;
            }
            if let Some(weight) = weights.get_mut(cell) {
                *weight += block.weight;
            }
        }
        Self { borders, weights }
    }

    /// Every cell cut in equal halves.
    pub fn halved(&self) -> Self {
        let later = self.borders.windows(2).flat_map(|pair| [midpoint(pair[0], pair[1]), pair[1]]);
        Self {
            borders: [self.borders[0]].into_iter().chain(later).collect(),
            weights: self.weights.iter().flat_map(|weight| [weight / 2.0; 2]).collect(),
        }
    }
}

/// The distances from a `block` beside an empty stretch to the borders in that stretch. The first
/// leaves room for the next observation; the others spread out fast enough to cross `reach`.
fn outwards(data: &Data, block: &Block, spacing: f64, reach: f64) -> impl Iterator<Item = f64> {
    let spacing = if spacing.is_finite() { spacing } else { data.spread() };
    let is_full = data.unit > 0.0 && spacing < 0.99 * block.width();
    let (margin, first) = (if is_full { 0.0 } else { spacing }, (2.0 * spacing).max(block.width()));
    let growth = (reach / first).powf(f64::from(EMPTY_CELLS).recip()).max(LEAST_GROWTH);
    [margin].into_iter().chain((0..EMPTY_CELLS).map(move |cell| margin + first * growth.powi(cell)))
}

/// Borders from the `edge` of the data outwards, which stop at the `end` of the support.
fn tail(data: &Data, block: &Block, spacing: f64, (edge, end): (f64, f64)) -> Vec<f64> {
    let room = (end - edge).abs();
    let mut borders = Vec::new();
    for distance in outwards(data, block, spacing, 0.0) {
        if distance >= FILLED * room {
            borders.push(end);
            break;
        }
        borders.push(edge + distance.copysign(end - edge));
    }
    borders
}

/// One border before block `cut`, or a run of empty cells if there is a gap.
fn add_borders_before(data: &Data, cut: usize, borders: &mut Vec<f64>) {
    let (below, above) = (&data.blocks[cut - 1], &data.blocks[cut]);
    let (room, spacings) = (room_before(data, cut), spacings(data, cut));
    let known = borders.len();
    if is_gap(room, spacings) {
        let half = |block, spacing| {
            outwards(data, block, spacing, room / 2.0).take_while(|&distance| distance < FILLED * room / 2.0)
        };
        borders.extend(half(below, spacings.0).map(|distance| below.hi + distance));
        let middle = borders.len();
        borders.extend(half(above, spacings.1).map(|distance| above.lo - distance));
        borders[middle..].reverse();
    }
    if borders.len() == known {
        // Nearer to the denser side, where a step would be.
        let share = spacings.0 / (spacings.0 + spacings.1);
        borders.push(below.hi + room * if share > 0.0 { share } else { 0.5 });
    }
}

/// Edges of a mesh that tells fits on such groups apart.
pub fn mesh_edges(data: &Data) -> Vec<f64> {
    Tiling::new(data, 2 * resolving_pieces(data)).borders
}
