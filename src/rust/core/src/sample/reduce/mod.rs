//! Reduces a large sample to a few times sqrt(n) blocks, without sorting or copying it.
//!
//! Every step rests on exact order statistics and integer sums, so the blocks follow a change of
//! units, and ignore the order of the rows and the number of threads.

mod bins;
mod counts;
mod middle;

use super::data::Block;
use super::duplicates::{copies_in_bins, independent_share};
use super::rounding::{Rounding, SUCCESSIVE};
use super::rows::{BETWEEN_CHECKS, Rows, Subset};
use crate::Result;
use crate::numeric::{midpoint, sorted_distinct, whole_units};
use crate::runner::Runner;
use bins::Layout;
use middle::Middle;

/// Samples up to this size keep every value.
const EXACT_UP_TO: usize = 2000;

/// A bin's due is one part of the sample in about 4 sqrt(n), within these limits.
const LEAST_FINE_PARTS: f64 = 1200.0;
const MOST_COARSE_PARTS: f64 = 2500.0;

/// So few rows, or blocks, are not worth reducing.
const FEW: usize = 256;

/// Distinct values are counted up to the greater of this many, and one for every so many rows.
/// Counting goes further where the middle is so coarse that bins would beat against its lattice.
const ALWAYS_COUNTED: usize = 1 << 13;
const ROWS_PER_VALUE: usize = 64;
const ROWS_PER_COARSE_VALUE: usize = 4;

/// Neighbouring bins meet unless the gap between them is this many times their rows' spacing.
const REAL_GAP: f64 = 8.1;

/// How much of a large sample's detail the candidates need.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Keep {
    /// Enough to choose a bandwidth, in as few blocks as will do.
    Coarse,
    /// Enough to place jumps and narrow bumps.
    Fine,
    Every,
}

/// Sorted blocks, and the recording unit if some of them are bins that hide it.
type Reduced = (Vec<Block>, Option<f64>);

pub struct Reducer<'a> {
    keep: Keep,
    rows_per_bin: f64,
    /// Whether repeated values may be copies of one row.
    discounts: bool,
    /// Sorted values that must have blocks of their own.
    declared: &'a [f64],
    runner: &'a Runner<'a>,
}

impl<'a> Reducer<'a> {
    /// `None` for a sample that is kept whole.
    pub fn new(
        n: usize,
        keep: Keep,
        discounts: bool,
        declared: &'a [f64],
        runner: &'a Runner<'a>,
    ) -> Option<Self> {
        let (size, usual) = (n as f64, 0.25 * (n as f64).sqrt());
        let rows_per_bin = match keep {
            Keep::Coarse => usual.max(size / MOST_COARSE_PARTS),
            Keep::Fine => usual.min(size / LEAST_FINE_PARTS),
            Keep::Every => return None,
        };
        (n > EXACT_UP_TO).then_some(Self { keep, rows_per_bin, discounts, declared, runner })
    }

    /// Sorted blocks for `rows`, whose values span `range`. Bins would hide rounding, atoms and
    /// duplicates, so where values repeat each gets a block of its own, if memory allows.
    /// Fine, even rounding is binned all the same, and its unit comes with the blocks.
    pub fn blocks(&self, rows: Rows, range: (f64, f64)) -> Result<Reduced> {
        self.reduce(rows, range, true)
    }

    fn reduce(&self, rows: Rows, range: (f64, f64), may_copy: bool) -> Result<Reduced> {
        if rows.len() <= FEW {
            return Ok((rows.distinct_values(self.runner)?, None));
        }
        let middle = Middle::of(rows, self.runner)?;
        let (mut independent, mut unit) = (1.0, None);
        if middle.has_ties {
            let mut values = Rows::new(&middle.values, None).distinct_values(self.runner)?;
            let dominant = values.iter().copied().find(|value| 4 * value.rows as usize > middle.values.len());
            let is_coarse = dominant.is_none() && 4 * values.len() < middle.values.len();
            let most = rows.len() / if is_coarse { ROWS_PER_COARSE_VALUE } else { ROWS_PER_VALUE };
            let distinct = values.len();
            // So many show a lattice, or copies, as well as millions would.
            values.truncate(1 << 16);
            unit = unit_if_even(&values).filter(|_| self.discounts && middle.values.len() > FEW);
            let most = if unit.is_some() { 4 * FEW } else { most.max(ALWAYS_COUNTED) };
            // If the middle alone has half as many, counting would only fill a large table and fail.
            if 2 * distinct <= most
                && let Some(blocks) = counts::distinct_values(rows, most, self.runner)?
            {
                return Ok((blocks, None));
            }
            match dominant {
                Some(value) if may_copy => return self.around(value.at, rows, range),
                None if self.discounts => independent = independent_share(values),
                _ => {}
            }
        }
        let Some(layout) = Layout::new(&middle, range, rows.len() as f64 / self.rows_per_bin) else {
            return Ok((rows.distinct_values(self.runner)?, None));
        };
        let mut blocks = self.binned(rows, layout, independent, unit.unwrap_or(0.0))?;
        // The middle may be rounded unlike the rest. Wild values and a code or two do not count.
        let holds = |&unit: &f64| {
            let steps = blocks.iter().map(|block| (block.lo - middle.lo) / unit);
            steps.filter(|steps| steps.abs() < 1e9 && (steps - steps.round()).abs() > 0.05).count() <= 2
        };
        let unit = unit.filter(holds);
        if unit.is_some() && independent == 1.0 {
            let share = copies_in_bins(&blocks).recip();
            blocks.iter_mut().for_each(|block| *block = block.discounted(share));
        }
        Ok((blocks, unit))
    }

    /// Gives one very common `value` its own block, and reduces the other rows.
    fn around(&self, value: f64, rows: Rows, range: (f64, f64)) -> Result<Reduced> {
        let (mut others, mut own) = (Subset::default(), counts::Count::default());
        for row in 0..rows.len() {
            if row % BETWEEN_CHECKS == 0 {
                self.runner.check()?;
            }
            if rows.values[row] == value {
                own.add(&rows, row);
            } else {
                others.push(&rows, row);
            }
        }
        let (mut blocks, unit) = self.reduce(others.rows(), range, false)?;
        let place = blocks.partition_point(|block| block.at < value);
        blocks.insert(place, own.block(value));
        // A bin that straddles the value stops short of it instead, so that none overlap.
        if let Some(below) = blocks[..place].last_mut().filter(|below| below.hi > value) {
            below.hi = midpoint(below.at, value);
        }
        if let Some(above) = blocks.get_mut(place + 1).filter(|above| above.lo < value) {
            above.lo = midpoint(value, above.at);
        }
        Ok((blocks, unit))
    }

    /// Only a share of each bin's rows is `independent` of the others.
    fn binned(&self, rows: Rows, mut layout: Layout, independent: f64, unit: f64) -> Result<Vec<Block>> {
        let mut bins = layout.tally(rows, self.runner)?;
        if let Some(finer) = layout.finer(bins.overfilling(self.rows_per_bin), rows.len()) {
            layout = finer;
            bins = layout.tally(rows, self.runner)?;
        }
        // On a lattice every value is repeated.
        let repeated = if unit > 0.0 { Vec::new() } else { counts::often_repeated(rows, self.runner)? };
        let crowded =
            bins.crowded(self.rows_per_bin, unit, &sorted_distinct([&repeated, self.declared].concat()));
        let crowds = layout.gather(rows, &crowded, self.runner)?;
        let mut crowds = crowded.into_iter().zip(crowds).peekable();
        let mut blocks = Vec::with_capacity(layout.len());
        for (index, bin) in bins.occupied() {
            if let Some((_, crowd)) = crowds.next_if(|(crowded, _)| *crowded == index) {
                blocks.extend(self.blocks(crowd.rows(), (bin.lo, bin.hi))?.0);
            } else if bin.rows == 2 && bin.lo < bin.hi && !rows.is_weighted() {
                blocks.extend([bin.lo, bin.hi].map(|value| Block::point(value, 1.0, 1)));
            } else {
                blocks.push(bin.discounted(independent));
            }
        }
        Ok(blocks)
    }

    /// Bounds the number of blocks, whatever the tails. Neighbours join while they hold no more than
    /// a bin's due, and span a bin's width or, if coarse, a hundredth of their distance from `centre`.
    /// Far out, where values lie more than `spread` apart, they join over a twentieth of it.
    pub fn coalesce(&self, blocks: &mut Vec<Block>, centre: f64, spread: f64) {
        if blocks.len() <= FEW {
            return;
        }
        let bin_width = 0.3 * spread / self.rows_per_bin;
        // Not round numbers, which spans on a lattice could equal exactly.
        let relative_width = if self.keep == Keep::Coarse { 0.010_007 } else { 0.0 };
        let mut previous_lo = f64::NEG_INFINITY;
        blocks.dedup_by(|next, kept| {
            let (span, rows) = (next.hi - kept.lo, f64::from(kept.rows + next.rows));
            let step = next.hi - std::mem::replace(&mut previous_lo, next.lo);
            let distance = (next.at - centre).abs();
            let dense = span <= bin_width.max(relative_width * distance) && rows <= self.rows_per_bin;
            let far_out = step > 1.000_1 * spread && span < 0.050_03 * distance;
            let no_cluster = f64::from(next.rows) < self.rows_per_bin
                && kept.width() >= f64::from(kept.rows - 1) * 0.01 * spread;
            let joins = dense || far_out && no_cluster;
            if joins {
                kept.absorb(next);
            }
            joins
        });
    }
}

/// The unit of some successive `values`, if their counts show no copies, heaps or atoms.
fn unit_if_even(values: &[Block]) -> Option<f64> {
    // The first and the last were cut short.
    let values = values.get(1..values.len() - 1).filter(|values| values.len() >= 4)?;
    let Rounding::Even(unit) = Rounding::detect(values) else {
        return None;
    };
    let steps = (values[values.len() - 1].at - values[0].at) / unit + 1.0;
    let mean = values.iter().map(|value| f64::from(value.rows)).sum::<f64>() / steps;
    let is_usual = |value: &Block| f64::from(value.rows) < 1.2 * mean + 5.0 * mean.sqrt() + 5.0;
    (values.iter().all(is_usual) && independent_share(values.to_vec()) > 0.99).then_some(unit)
}

/// Widens bins until they meet. A bin runs from its least to its greatest row, and the sliver
/// beside it would be empty in every fold, which rewards too little smoothing.
pub fn close_slivers(blocks: &mut [Block], unit: f64) {
    // A single value or rounding cell has no spacing, and stays as it is.
    let spacing = |block: &Block| {
        (block.width() > SUCCESSIVE * unit && block.units > 1)
            .then(|| block.width() / f64::from(block.units - 1))
    };
    let in_whole_units = |step: f64| whole_units(step, unit);
    let mut next_spacing = blocks.first().and_then(spacing);
    for i in 1..blocks.len() {
        let spacings = [std::mem::replace(&mut next_spacing, spacing(&blocks[i])), next_spacing];
        let gap = blocks[i].lo - blocks[i - 1].hi;
        match spacings {
            [Some(below), Some(above)] if gap < REAL_GAP * below.max(above) => {
                // The denser side ends nearer to its last row.
                let border =
                    (blocks[i - 1].hi + in_whole_units(gap * below / (below + above))).min(blocks[i].lo);
                (blocks[i - 1].hi, blocks[i].lo) = (border, border);
            }
            _ => {
                let [up, down] =
                    spacings.map(|spacing| in_whole_units(spacing.unwrap_or(0.0).min(0.49 * gap)));
                blocks[i - 1].hi += up;
                blocks[i].lo -= down;
            }
        }
    }
}
