//! Bins that widen with their distance from the median, as floating-point numbers do, so that
//! wild values and heavy tails cost little.

use super::middle::Middle;
use crate::Result;
use crate::numeric::{OFF_GRID, midpoint, vectorized};
use crate::runner::Runner;
use crate::sample::data::Block;
use crate::sample::rows::{CHUNK, Rows, Subset, Sums};

/// Distances beyond this many doublings share one bin, which is then refined.
const MOST_OCTAVES: u64 = 48;

const MANTISSA_BITS: u32 = f64::MANTISSA_DIGITS - 1;

/// The fullest bins of an ordinary sample hold about this many times their due.
const FULL: f64 = 2.5;

/// A bin is crowded if it has this many times its due, or clearly more than this many times the
/// rows of its fuller neighbour.
const CROWDED_OUTRIGHT: f64 = 12.0;
const CROWDED_BESIDE: f64 = 1.15;

pub struct Layout {
    centre: f64,
    /// The first octave reaches to the inverse of this.
    per_scale: f64,
    /// Bits of a distance's mantissa that do not count towards its bin.
    dropped_bits: u32,
    /// Bins below and above the centre.
    sides: (i64, i64),
}

impl Layout {
    /// Bins that hold about one part in `parts` of the sample near its middle. `None` if the
    /// middle has no width.
    pub fn new(middle: &Middle, range: (f64, f64), parts: f64) -> Option<Self> {
        let width = middle.hi - middle.lo;
        // At the middle's density, the first octave would hold half the sample.
        let per_scale = 2.0 * middle.share / width;
        if !per_scale.is_normal() {
            return None;
        }
        let bits_per_octave = (parts / 4.0).log2().round().max(2.0) as u32;
        let centre = middle.lo + OFF_GRID * width;
        let mut layout =
            Self { centre, per_scale, dropped_bits: MANTISSA_BITS - bits_per_octave, sides: (0, 0) };
        layout.sides = (layout.steps(range.0) + 1, layout.steps(range.1) + 1);
        Some(layout)
    }

    /// Bins about `factor` times narrower, if that is worth a pass and leaves them few beside the
    /// `rows`.
    pub fn finer(&self, factor: f64, rows: usize) -> Option<Self> {
        let room = (rows / 32).max(1 << 13) / self.len();
        let bits = (factor as usize).min(room).checked_ilog2().filter(|&bits| bits > 0)?;
        let sides = (self.sides.0 << bits, self.sides.1 << bits);
        Some(Self { dropped_bits: self.dropped_bits - bits, sides, ..*self })
    }

    pub fn len(&self) -> usize {
        (self.sides.0 + self.sides.1) as usize
    }

    /// How many bins lie between the centre and `value`.
    #[inline(always)]
    fn steps(&self, value: f64) -> i64 {
        const FARTHEST: f64 = (1u64 << MOST_OCTAVES) as f64;
        let distance = (value - self.centre).abs() * self.per_scale + 1.0;
        let capped = if distance < FARTHEST { distance } else { FARTHEST };
        ((capped.to_bits() - 1f64.to_bits()) >> self.dropped_bits) as i64
    }

    /// The bin of each value.
    fn locate(&self, chunk: &[f64]) -> [u32; CHUNK] {
        let mut indices = [0; CHUNK];
        vectorized(
            #[inline(always)]
            || {
                for (index, &value) in indices.iter_mut().zip(chunk) {
                    let steps = self.steps(value);
                    *index = (self.sides.0 + if value < self.centre { -1 - steps } else { steps }) as u32;
                }
            },
        );
        indices
    }

    pub fn tally(&self, rows: Rows, runner: &Runner) -> Result<Bins> {
        let empty = || Bins {
            bins: vec![Bin::EMPTY; self.len()],
            sums: vec![Sums::default(); if rows.is_weighted() { self.len() } else { 0 }],
        };
        let mut parts = rows.scan(runner, empty, |Bins { bins, sums }, chunk| {
            let indices = &self.locate(chunk.values)[..chunk.len()];
            for (&index, &value) in indices.iter().zip(chunk.values) {
                bins[index as usize].join(&Bin { lo: value, hi: value, rows: 1 });
            }
            if chunk.is_weighted() {
                indices
                    .iter()
                    .enumerate()
                    .for_each(|(row, &index)| sums[index as usize].add(chunk.weight(row)));
            }
        })?;
        let mut all = parts.swap_remove(0);
        for part in parts {
            all.bins.iter_mut().zip(&part.bins).for_each(|(bin, other)| bin.join(other));
            all.sums.iter_mut().zip(&part.sums).for_each(|(sums, other)| sums.join(other));
        }
        Ok(all)
    }

    /// The rows of each of the `wanted` bins.
    pub fn gather(&self, rows: Rows, wanted: &[usize], runner: &Runner) -> Result<Vec<Subset>> {
        let mut crowds = vec![Subset::default(); wanted.len()];
        if wanted.is_empty() {
            return Ok(crowds);
        }
        let mut slots = vec![u32::MAX; self.len()];
        wanted.iter().zip(0..).for_each(|(&index, slot)| slots[index] = slot);
        // On one thread, since joining the copies of several would double the memory.
        for (number, chunk) in rows.values.chunks(CHUNK).enumerate() {
            runner.check()?;
            for (row, &index) in self.locate(chunk)[..chunk.len()].iter().enumerate() {
                if let Some(crowd) = crowds.get_mut(slots[index as usize] as usize) {
                    crowd.push(&rows, number * CHUNK + row);
                }
            }
        }
        Ok(crowds)
    }
}

#[derive(Clone, Copy)]
struct Bin {
    lo: f64,
    hi: f64,
    rows: u32,
}

impl Bin {
    const EMPTY: Self = Self { lo: f64::INFINITY, hi: f64::NEG_INFINITY, rows: 0 };

    #[inline(always)]
    fn join(&mut self, other: &Self) {
        self.lo = if self.lo < other.lo { self.lo } else { other.lo };
        self.hi = if self.hi > other.hi { self.hi } else { other.hi };
        self.rows += other.rows;
    }
}

pub struct Bins {
    bins: Vec<Bin>,
    /// Empty unless the rows are weighted.
    sums: Vec<Sums>,
}

impl Bins {
    /// Each bin that holds rows, with its index.
    pub fn occupied(&self) -> impl Iterator<Item = (usize, Block)> + '_ {
        self.bins.iter().enumerate().filter(|(_, bin)| bin.rows > 0).map(|(index, bin)| {
            let (lo, hi) = (bin.lo + 0.0, bin.hi + 0.0);
            let at = if lo < hi { midpoint(lo, hi) } else { lo };
            let block = Block { lo, hi, ..Block::point(at, bin.rows.into(), bin.rows) };
            (index, self.sums.get(index).map_or(block, |sums| sums.weigh(block)))
        })
    }

    fn rows(&self, index: usize) -> f64 {
        self.bins.get(index).map_or(0.0, |bin| f64::from(bin.rows))
    }

    /// How many times too full the fullest stretch of bins is, as when the median lies in a valley.
    pub fn overfilling(&self, rows_per_bin: f64) -> f64 {
        let least_of = |run: &[Bin]| run.iter().map(|bin| bin.rows).min().unwrap_or(0);
        let fullest = self.bins.windows(3).map(least_of).max().unwrap_or(0);
        f64::from(fullest) / (FULL * rows_per_bin)
    }

    /// The bins that may hide an atom or a cluster, or that hold one of the `repeated` values.
    pub fn crowded(&self, rows_per_bin: f64, unit: f64, repeated: &[f64]) -> Vec<usize> {
        let is_crowded = |&index: &usize| {
            let Bin { lo, hi, .. } = self.bins[index];
            if lo >= hi {
                return false;
            }
            // On a lattice, a bin may hold one step more than the next.
            let steps =
                |bin: &Bin| if unit > 0.0 && bin.rows > 0 { (bin.hi - bin.lo) / unit + 1.0 } else { 1.0 };
            let scaled = |other: usize| {
                let ratio = self.bins.get(other).map_or(1.0, |bin| steps(&self.bins[index]) / steps(bin));
                self.rows(other) * ratio.clamp(1.0, 2.0)
            };
            let fuller = |distance: usize| scaled(index.wrapping_sub(distance)).max(scaled(index + distance));
            // A narrow peak may span a few bins, so the farther ones are compared too.
            let (own, beside) = (self.rows(index), fuller(1).min(fuller(4)));
            let excess = own - CROWDED_BESIDE * beside;
            let stands_out = excess > 0.0 && excess * excess > 9.0 * own;
            let is_far_cluster = || own > 4.0 && fuller(1) + fuller(2) == 0.0;
            let next_repeated = repeated.get(repeated.partition_point(|&value| value < lo));
            own > CROWDED_OUTRIGHT * rows_per_bin
                || stands_out
                || is_far_cluster()
                || next_repeated.is_some_and(|&value| value <= hi)
        };
        (0..self.bins.len()).filter(is_crowded).collect()
    }
}
