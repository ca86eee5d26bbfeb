//! The interval on which histograms and series estimators work, and the wide bins outside it.

use crate::cells::graded_edges;
use crate::numeric::{evenly, growing_counts, whole_units};
use crate::sample::{Block, Data, Support};

/// The fences stand this many widths of the bulk away from it.
const FENCE: f64 = 3.0;

/// The bulk leaves out the first of these shares, on each side, that keeps it within
/// `WIDEST_BULK` spreads. Equal bins cannot resolve a wider one.
const TAIL_SHARES: [f64; 3] = [0.05, 0.15, 0.25];
const WIDEST_BULK: f64 = 500.0;

/// The padding at an end is a little under the mean spacing of this many outermost blocks.
const PADDING_BLOCKS: usize = 5;

/// Each outer bin reaches this many times as far as the first value in it.
const OUTER_GROWTH: f64 = 2.9;

/// Data on less than this share of their bounds would leave nearly all equal bins empty.
const LEAST_FILLED: f64 = 0.2;

/// The fineness of the mesh.
const CELLS_PER_DETAIL: f64 = 3.0;
const LEAST_CELLS: f64 = 40.0;
const EDGES_IN_GAPS: usize = 100;

/// A core interval that holds the bulk, and wide outer bins for the values far from it.
#[derive(Debug, Clone)]
pub struct Span {
    pub lo: f64,
    pub hi: f64,
    /// The ascending breaks of the outer bins on each side, without `lo` and `hi`.
    pub below: Vec<f64>,
    pub above: Vec<f64>,
}

impl Span {
    /// The bounds if both are finite and the data fill a fair part of them, and otherwise the data within wide
    /// fences. `None` if the data are a single point.
    pub fn of(data: &Data) -> Option<Self> {
        match (Self::of_bounds(data), Self::fenced(data)) {
            (Some(bounds), Some(own)) if own.length() < LEAST_FILLED * bounds.length() => Some(own),
            (bounds, own) => bounds.or(own),
        }
    }

    pub fn of_bounds(data: &Data) -> Option<Self> {
        let (floor, ceiling) = data.support;
        (ceiling - floor).is_finite().then(|| Self::between(floor, ceiling))
    }

    fn fenced(data: &Data) -> Option<Self> {
        let (floor, ceiling) = data.support;
        let (first, last) = fenced_blocks(data);
        let core = &data.blocks[first..=last];
        let length = core[core.len() - 1].hi - core[0].lo;
        if length <= 0.0 {
            return None;
        }
        let padding = |outermost: &[Block]| {
            let units: f64 = outermost.iter().map(|block| f64::from(block.units)).sum();
            let spacing = (outermost[outermost.len() - 1].hi - outermost[0].lo) / units;
            whole_units(0.93 * spacing.min(0.1 * length), data.unit)
        };
        let few = PADDING_BLOCKS.min(core.len());
        let lo = core[0].lo - padding(&core[..few]);
        let hi = core[core.len() - 1].hi + padding(&core[core.len() - few..]);
        let (lo, hi) = (lo.max(floor), hi.min(ceiling));
        let reaches_below = data.blocks[..first].iter().rev().map(|block| lo - block.lo);
        let reaches_above = data.blocks[last + 1..].iter().map(|block| block.hi - hi);
        let outer = |reach: f64| whole_units(reach, data.unit) + data.unit;
        let below = outer_reaches(reaches_below).into_iter().rev().map(|reach| lo - outer(reach));
        let above = outer_reaches(reaches_above).into_iter().map(|reach| hi + outer(reach));
        let inside = |point: f64| point.clamp(floor, ceiling);
        let mut span =
            Self { lo, hi, below: below.map(inside).collect(), above: above.map(inside).collect() };
        span.below.dedup();
        span.above.dedup();
        span.below.retain(|&point| point < lo);
        span.above.retain(|&point| point > hi);
        Some(span)
    }

    /// The span of a whole sample. One that doubles cannot tell from a point gets a unit interval.
    pub fn of_sample(data: &Data) -> Self {
        let around = || {
            let reach = data.min().abs().max(1.0);
            Self::between((data.min() - reach).max(data.support.0), (data.max() + reach).min(data.support.1))
        };
        Self::of(data).unwrap_or_else(around)
    }

    fn between(lo: f64, hi: f64) -> Self {
        Self { lo, hi, below: Vec::new(), above: Vec::new() }
    }

    /// The span that `training` gives, or this one if it gives none.
    pub fn relearned(&self, training: &Data) -> Self {
        Self::of(training).unwrap_or_else(|| self.clone())
    }

    pub fn length(&self) -> f64 {
        self.hi - self.lo
    }

    pub fn outer_bins(&self) -> usize {
        self.below.len() + self.above.len()
    }

    /// How far bins of the core may overhang it: to the bounds, and not into an outer bin.
    pub fn room(&self, data: &Data) -> Support {
        let floor = if self.below.is_empty() { data.support.0 } else { self.lo };
        let ceiling = if self.above.is_empty() { data.support.1 } else { self.hi };
        (floor, ceiling)
    }

    /// The ends of the core and of every outer bin, in order.
    pub fn landmarks(&self) -> Vec<f64> {
        self.around(&[self.lo, self.hi])
    }

    /// The breaks of `count` equal cells of the core.
    pub fn cells(&self, count: usize) -> Vec<f64> {
        evenly(self.lo, self.hi, count).collect()
    }

    /// Edges that resolve the data's detail all over the core. Families with default grids share
    /// them, so that the mesh does not grow with each. One whose user asked for `features` equal
    /// parts of the core gets cells finer than those too.
    pub fn mesh(&self, data: &Data, features: Option<usize>) -> Vec<f64> {
        let shared =
            (data.detail() / CELLS_PER_DETAIL).min(self.length() / LEAST_CELLS).max(f64::MIN_POSITIVE);
        // The span of a fold may reach a little further than this one.
        let margin = 0.1 * self.length();
        let mut edges = graded_edges(data, shared, 2.0 * margin, EDGES_IN_GAPS);
        edges.retain(|edge| (self.lo - margin..self.hi + margin).contains(edge));
        edges.extend(features.into_iter().flat_map(|count| self.cells(2 * count.max(1))));
        self.around(&[&[self.lo, self.hi], &edges[..]].concat())
    }

    /// Breaks of the core with those of the outer bins on each side.
    pub fn around(&self, core: &[f64]) -> Vec<f64> {
        [&self.below, core, &self.above].concat()
    }
}

/// The first and the last block within the fences.
fn fenced_blocks(data: &Data) -> (usize, usize) {
    // Even a small sample must leave two values out of its bulk, or one of them could set it.
    let least_share = (2.5 / data.size).min(0.25);
    let bulks =
        TAIL_SHARES.map(|share| share.max(least_share)).map(|p| (data.quantile(p), data.quantile(1.0 - p)));
    let widest = WIDEST_BULK * data.spread();
    let (lo, hi) = bulks.into_iter().find(|(lo, hi)| hi - lo < widest).unwrap_or(bulks[0]);
    // A hair further, so that no simple sample has a value on a fence.
    let reach = 1.001 * FENCE * (hi - lo).max(data.unit);
    let first = data.blocks.partition_point(|block| block.hi < lo - reach);
    let end = data.blocks.partition_point(|block| block.lo <= hi + reach);
    if end < first + 2 { (0, data.blocks.len() - 1) } else { (first, end - 1) }
}

/// How far from the core each outer bin ends, given the ascending distances of the values outside.
fn outer_reaches(distances: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut reaches: Vec<f64> = Vec::new();
    let mut farthest = 0.0;
    for distance in distances.filter(|&distance| distance > 0.0) {
        if reaches.last().is_none_or(|&reach| distance > reach) {
            reaches.push(OUTER_GROWTH * distance);
        }
        farthest = distance;
    }
    if let Some(last) = reaches.last_mut() {
        *last = 1.01 * farthest;
    }
    reaches
}

/// Default numbers of bins or terms, in steps of about `ratio` up to `most`. Those far under it
/// cannot win, and are left out.
pub fn counts_up_to(most: usize, ratio: f64) -> Vec<usize> {
    const WIDEST_GRID: usize = 40;
    growing_counts(most, ratio).into_iter().filter(|count| count * WIDEST_GRID >= most).collect()
}

/// Moves each inner break out of any rounding cell that it would split.
pub fn keep_cells_whole(breaks: &mut Vec<f64>, data: &Data) {
    let last = breaks.len() - 1;
    let (lo, hi) = (breaks[0], breaks[last]);
    for point in &mut breaks[1..last] {
        // A longer move means a block of many cells, which may be split.
        let border = data.between_blocks(*point);
        if (border - *point).abs() < 0.9 * data.unit {
            *point = border.clamp(lo, hi);
        }
    }
    breaks.dedup_by(|next, kept| *next <= *kept);
}
