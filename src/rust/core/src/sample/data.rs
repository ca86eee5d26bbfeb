//! The form in which every estimator sees a sample: sorted blocks of weight.

use crate::numeric::{cumulate, midpoint, order_statistic};
use std::sync::OnceLock;

/// Weight spread evenly from `lo` to `hi`: one exact value, a rounding cell, or a narrow bin of
/// a large sample.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Block {
    pub lo: f64,
    pub hi: f64,
    /// The recorded value, or the middle of a bin.
    pub at: f64,
    pub weight: f64,
    pub rows: u32,
    /// How many independent observations of equal weight the rows are worth.
    pub units: u32,
}

impl Block {
    pub fn point(at: f64, weight: f64, rows: u32) -> Self {
        Self { lo: at, hi: at, at, weight, rows, units: rows }
    }

    pub fn width(&self) -> f64 {
        self.hi - self.lo
    }

    /// Whether the two meet, in either order.
    pub fn touches(&self, other: &Block) -> bool {
        self.hi == other.lo || other.hi == self.lo
    }

    /// Whether this is one value that several rows share.
    pub(super) fn is_tie(&self) -> bool {
        self.rows > 1 && self.lo == self.hi
    }

    /// `point`, or the nearer end of the block if it lies inside.
    pub fn clear_of(&self, point: f64) -> f64 {
        if point <= self.lo || point >= self.hi {
            return point;
        }
        // Not quite the middle, where rounding would decide.
        if point - self.lo < 0.499 * self.width() { self.lo } else { self.hi }
    }

    /// The variance of the block's weight from sample to sample.
    pub fn noise(&self) -> f64 {
        self.weight * self.weight / f64::from(self.units)
    }

    /// Takes in the block that follows this one.
    pub fn absorb(&mut self, next: &Block) {
        let noise = self.noise() + next.noise();
        self.hi = next.hi;
        self.at = midpoint(self.lo, self.hi);
        self.weight += next.weight;
        self.rows += next.rows;
        self.units = effective_count(self.weight, noise).min(self.units + next.units);
    }

    /// All the rows of a `run` of blocks, at its commonest value.
    pub(super) fn pooled(run: &[Block]) -> Self {
        let mut all = run[0];
        run[1..].iter().for_each(|next| all.absorb(next));
        let at = run.iter().max_by_key(|block| block.rows).map_or(all.at, |commonest| commonest.at);
        Self { lo: at, hi: at, at, ..all }
    }

    /// Some of its `rows`.
    pub(super) fn part(self, rows: u32) -> Self {
        let share = f64::from(rows) / f64::from(self.rows);
        Self { rows, ..self.heavier(share).discounted(share) }
    }

    pub(super) fn heavier(self, factor: f64) -> Self {
        Self { weight: self.weight * factor, ..self }
    }

    /// The block when only a `share` of its units are independent.
    pub(super) fn discounted(self, share: f64) -> Self {
        Self { units: ((f64::from(self.units) * share + 0.501) as u32).max(1), ..self }
    }

    /// The block under an increasing map.
    pub fn mapped(&self, map: impl Fn(f64) -> f64) -> Self {
        let at = map(self.at);
        let (lo, hi) = if self.lo < self.hi { (map(self.lo), map(self.hi)) } else { (at, at) };
        Self { lo, hi, at, ..*self }
    }
}

pub fn total_weight(blocks: &[Block]) -> f64 {
    blocks.iter().map(|block| block.weight).sum()
}

/// Kish's effective count of weights with this sum and sum of squares.
pub fn effective_count(sum: f64, squares: f64) -> u32 {
    // A hair over one half, so that the scale of the weights never decides a tie.
    ((sum * sum / squares + 0.500_001) as u32).max(1)
}

/// The change of units between the user's values and the working ones. The scale is a power of
/// two and the centre is 0 unless the data lie far from it, so the change loses no digit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Frame {
    pub centre: f64,
    pub scale: f64,
}

impl Frame {
    pub const IDENTITY: Self = Self { centre: 0.0, scale: 1.0 };

    pub(super) fn around(median: f64, spread: f64) -> Self {
        /// Values are centred only when the median is more than this many spreads from zero.
        const LARGE_OFFSET: f64 = 1024.0;

        Self {
            centre: if median.abs() / LARGE_OFFSET > spread { median } else { 0.0 },
            scale: libm::scalbn(1.0, libm::ilogb(spread)),
        }
    }

    /// A bound far beyond any value, such as the largest double, stands for none.
    pub(super) fn support(&self, bounds: Support) -> Support {
        let working = |bound: f64| match self.inward(bound) {
            far if far.abs() > 1e3 * super::FARTHEST => far * f64::INFINITY,
            near => near,
        };
        (working(bounds.0), working(bounds.1))
    }

    pub fn inward(&self, value: f64) -> f64 {
        // Dividing first, since the difference could overflow.
        value / self.scale - self.centre / self.scale
    }

    pub fn outward(&self, value: f64) -> f64 {
        (value * self.scale + self.centre).clamp(f64::MIN, f64::MAX)
    }
}

/// The closed interval that holds a density; either end may be infinite.
pub type Support = (f64, f64);

pub const WHOLE_LINE: Support = (f64::NEG_INFINITY, f64::INFINITY);

/// A sample, or the training part of one, in working units.
#[derive(Debug, Clone)]
pub struct Data {
    /// Sorted, disjoint and not empty, with weights that sum to 1.
    pub blocks: Vec<Block>,
    /// The weight before each block, then 1.
    pub before: Vec<f64>,
    /// The effective number of observations.
    pub size: f64,
    pub support: Support,
    /// The recording unit, or 0 for exact values.
    pub unit: f64,
    pub frame: Frame,
    /// Sorted cells inside which the blocks were filled in. No criterion may look into them.
    pub sealed: Vec<(f64, f64)>,
    /// How the data were unrolled, if they come from a circle.
    pub winding: Option<super::Winding>,
    pub(super) detail: OnceLock<f64>,
}

impl Data {
    pub fn new(mut blocks: Vec<Block>, support: Support, unit: f64, frame: Frame) -> Self {
        // Summing before scaling keeps equal weights exact.
        let mut before = cumulate(blocks.iter().map(|block| block.weight));
        let scaling = before[blocks.len()].recip();
        before.iter_mut().for_each(|weight| *weight *= scaling);
        blocks.iter_mut().for_each(|block| block.weight *= scaling);
        let size = blocks.iter().map(Block::noise).sum::<f64>().recip();
        Self {
            blocks,
            before,
            size,
            support,
            unit,
            frame,
            sealed: Vec::new(),
            winding: None,
            detail: OnceLock::new(),
        }
    }

    /// From blocks, bounds and a recording unit that are in the user's units.
    pub fn in_own_frame(blocks: Vec<Block>, bounds: Support, unit: f64) -> Self {
        let plain = Self::new(blocks, WHOLE_LINE, 0.0, Frame::IDENTITY);
        let frame = Frame::around(plain.quantile(0.5), plain.spread_on_any_scale());
        let blocks = plain.blocks.iter().map(|block| block.mapped(|value| frame.inward(value))).collect();
        Self::new(blocks, frame.support(bounds), unit / frame.scale, frame)
    }

    /// A point between block `index` and the one before: the end of a sealed cell if one is there.
    pub fn clear_border(&self, index: usize) -> f64 {
        let (lo, hi) = (self.blocks[index - 1].hi, self.blocks[index].lo);
        let next = self.sealed.get(self.sealed.partition_point(|cell| cell.1 < lo));
        next.and_then(|cell| [cell.0, cell.1].into_iter().find(|end| (lo..=hi).contains(end)))
            .unwrap_or(midpoint(lo, hi))
    }

    /// The sealed cell that a point lies strictly inside.
    pub fn sealed_cell(&self, point: f64) -> Option<(f64, f64)> {
        self.sealed
            .get(self.sealed.partition_point(|cell| cell.1 <= point))
            .copied()
            .filter(|cell| cell.0 < point)
    }

    pub fn is_sealed_at(&self, point: f64) -> bool {
        self.sealed_cell(point).is_some()
    }

    /// Other blocks, in the same setting.
    pub fn with_blocks(&self, blocks: Vec<Block>) -> Self {
        Self { winding: self.winding, ..Self::new(blocks, self.support, self.unit, self.frame) }
    }

    pub fn min(&self) -> f64 {
        self.blocks[0].lo
    }

    pub fn max(&self) -> f64 {
        self.blocks[self.blocks.len() - 1].hi
    }

    /// Where the user's zero lies, less half the recording unit, if no value is negative.
    pub fn floor(&self) -> Option<f64> {
        let zero = self.frame.inward(0.0);
        (self.blocks[0].at >= zero).then(|| (zero - 0.5 * self.unit).min(self.min()))
    }

    /// Whether the least value is the user's zero.
    pub fn holds_zero(&self) -> bool {
        self.floor().is_some() && self.min() <= self.frame.inward(0.0)
    }

    pub fn rows(&self) -> f64 {
        self.blocks.iter().map(|block| f64::from(block.rows)).sum()
    }

    /// Linear between the blocks, each of which stands at the middle of its weight.
    pub fn quantile(&self, p: f64) -> f64 {
        let level = |i: usize| midpoint(self.before[i], self.before[i + 1]);
        let last = self.blocks.len() - 1;
        let holder = self.before[1..].partition_point(|&weight| weight < p).min(last);
        let (i, j) = if p < level(holder) {
            (holder.saturating_sub(1), holder)
        } else {
            (holder, last.min(holder + 1))
        };
        let share = if level(j) > level(i) { (p - level(i)) / (level(j) - level(i)) } else { 0.0 };
        (1.0 - share) * self.blocks[i].at + share * self.blocks[j].at
    }

    /// A scale near the standard deviation on normal data. It comes from the spacing of the
    /// deciles, so neither wild values nor a few far-apart clusters inflate it.
    pub fn spread(&self) -> f64 {
        /// Working values are near 1, and fractions of their spread must not underflow to zero.
        const LEAST: f64 = 1e-100;
        self.spread_on_any_scale().max(LEAST)
    }

    pub fn spread_on_any_scale(&self) -> f64 {
        /// The median step between the deciles of the standard normal law, roughly.
        const NORMAL_STEP: f64 = 0.3;
        let deciles: [f64; 10] = std::array::from_fn(|i| self.quantile(0.05 + 0.1 * i as f64));
        let mut steps: Vec<f64> = deciles.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let noise = 1e-15 * deciles[5].abs();
        steps.retain(|&step| step > noise);
        if steps.is_empty() {
            let mut gaps: Vec<f64> = self.blocks.windows(2).map(|pair| pair[1].at - pair[0].at).collect();
            gaps.retain(|&gap| gap > 0.0);
            return if gaps.is_empty() { 1.0 } else { order_statistic(&mut gaps, 0.0).min(f64::MAX) };
        }
        (order_statistic(&mut steps, 0.49) / NORMAL_STEP).min(f64::MAX)
    }

    /// The typical width of a block: the data say nothing at a finer scale.
    pub fn grain(&self) -> f64 {
        let width_at = |p: f64| self.blocks[self.before[1..].partition_point(|&weight| weight < p)].width();
        order_statistic(&mut [0.11, 0.31, 0.51, 0.71, 0.91].map(width_at), 0.5)
    }

    /// `point`, or the nearer end of the block that it would split.
    pub fn between_blocks(&self, point: f64) -> f64 {
        let next = self.blocks.get(self.blocks.partition_point(|block| block.hi <= point));
        next.map_or(point, |block| block.clear_of(point))
    }

    /// The weight at or below each of the sorted `points`.
    pub fn cdf(&self, points: &[f64]) -> Vec<f64> {
        /// Where points are far fewer than blocks, most blocks are passed this many at a time.
        const STRIDE: usize = 16;
        let mut passed = 0;
        let below = |&point: &f64| {
            while self.blocks.get(passed + STRIDE).is_some_and(|block| block.hi <= point) {
                passed += STRIDE;
            }
            passed += self.blocks[passed..].iter().take_while(|block| block.hi <= point).count();
            match self.blocks.get(passed) {
                Some(block) if block.lo < point => {
                    self.before[passed] + block.weight * (point - block.lo) / block.width()
                }
                _ => self.before[passed],
            }
        };
        points.iter().map(below).collect()
    }

    /// The weight in each interval between `breaks`, closed on the right. The first is closed
    /// on the left too.
    pub fn masses(&self, breaks: &[f64]) -> Vec<f64> {
        let mut cdf = self.cdf(breaks);
        let on_break = self
            .blocks
            .iter()
            .take_while(|block| block.hi <= breaks[0])
            .filter(|block| block.lo == breaks[0]);
        cdf[0] -= on_break.map(|block| block.weight).sum::<f64>();
        cdf.windows(2).map(|pair| (pair[1] - pair[0]).max(0.0)).collect()
    }
}
