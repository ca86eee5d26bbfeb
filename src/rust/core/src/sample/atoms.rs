//! Finds the values that are repeated far more often than their neighbours.

use super::data::Block;
use super::duplicates::common_divisor;
use super::lattice::{alike, misfit};
use super::noise::RELATIVE_NOISE;
use super::rounding::{Rounding, SUCCESSIVE};
use crate::numeric::order_statistic;
use special::Gamma;

/// An atom has at least this many rows, and this many times what its neighbours predict.
const LEAST_ROWS: u32 = 5;
const EXCESS: f64 = 3.0;

/// About the chance of finding any atom in a sample that has none.
const LEVEL: f64 = 1e-3;

/// Values on each side that predict a count, and that tell how common ties are.
const NEAR: usize = 4;
const AROUND: usize = 32;

/// A scale with so few steps has no shape from which a value could stand out.
const SHORT_SCALE: f64 = 4.5;

/// A value is off the lattice by at least this share of a step.
const OFF_LATTICE: f64 = 0.051;

/// More values than this off the lattice are a finer rounding, not codes or imputed values.
const MOST_OFF_LATTICE: usize = 2;

/// Takes out the well-filled values that lie between those of an otherwise even lattice.
pub fn take_off_lattice(blocks: &mut Vec<Block>, rounding: Rounding) -> Vec<Block> {
    let Rounding::Even(unit) = rounding else { return Vec::new() };
    let fits = |i: usize, j: usize| {
        blocks.get(j).is_some_and(|other| misfit((blocks[i].at - other.at).abs(), unit) < OFF_LATTICE)
    };
    // Two values on, so that an end of the lattice is not blamed for a stray beside it.
    let is_off =
        |&i: &usize| ![i.wrapping_sub(2), i.wrapping_sub(1), i + 1, i + 2].iter().any(|&j| fits(i, j));
    let strays: Vec<usize> = (0..blocks.len()).filter(is_off).take(MOST_OFF_LATTICE + 1).collect();
    if strays.len() > MOST_OFF_LATTICE || 2 * strays.len() >= blocks.len() {
        return Vec::new();
    }
    // An odd first or last value is often part of a design, such as a final visit.
    let inner = 1..blocks.len() - 1;
    let is_atom = |i: &usize| inner.contains(i) && could_be_atom(&blocks[*i]);
    let atoms: Vec<usize> = strays.into_iter().filter(is_atom).collect();
    atoms.into_iter().rev().map(|i| blocks.remove(i)).collect()
}

/// Whether the sample lies on a few uneven values. Draws from a density would seldom tie, and
/// rounded ones would fill the steps between. Copies of a sample's rows look the same, so the values
/// must be few beside their rows, and not all copied alike.
pub fn is_discrete(blocks: &[Block], rounding: Rounding) -> bool {
    let (values, rows) = (blocks.len() as f64, blocks.iter().map(|block| f64::from(block.rows)).sum::<f64>());
    if rows < values * (0.5 * values).max(4.0) || matches!(rounding, Rounding::Varying(_)) {
        return false;
    }
    let is_common = |block: &Block| block.is_tie() && block.rows >= 3;
    let pairs = || blocks.windows(2).filter(|pair| pair.iter().all(is_common));
    // The steps between would stay empty with chance exp(-the rows that they were due).
    let is_apart = |pair: &&[Block]| {
        let due =
            f64::from(pair[0].rows.min(pair[1].rows)) * ((pair[1].at - pair[0].at) / rounding.unit() - 1.0);
        pair.iter().all(could_be_atom) && due > 9.5
    };
    let apart = pairs().filter(is_apart).count();
    let all_alike = blocks.iter().all(|block| block.rows == blocks[0].rows);
    let is_stacked =
        common_divisor(blocks).is_some() || all_alike && (values >= 10.0 || rounding == Rounding::Exact);
    let mostly_common = 3 * blocks.iter().filter(|block| is_common(block)).count() >= 2 * blocks.len();
    mostly_common && apart > 0 && 3 * apart >= pairs().count() && !is_stacked
}

/// Takes out the values that stand out. The data reach over `end_cover` of the first and last cells.
pub fn take_outstanding(blocks: &mut Vec<Block>, rounding: Rounding, end_cover: f64) -> Vec<Block> {
    if blocks.len() < 2 || !blocks.iter().any(could_be_atom) {
        return Vec::new();
    }
    let values = Values::new(blocks, rounding);
    let atoms: Vec<usize> =
        (0..blocks.len()).filter(|&i| could_be_atom(&blocks[i]) && values.stands_out(i, end_cover)).collect();
    take(blocks, &atoms, rounding)
}

/// Takes out those of the sorted `values` that the sample has.
pub fn take_declared(blocks: &mut Vec<Block>, values: &[f64], rounding: Rounding) -> Vec<Block> {
    let place = |&value: &f64| {
        let noise = RELATIVE_NOISE * value.abs();
        let next = blocks.partition_point(|block| block.at < value - noise);
        blocks
            .get(next)
            .is_some_and(|block| block.lo == block.hi && block.at <= value + noise)
            .then_some(next)
    };
    let mut atoms: Vec<usize> = values.iter().filter_map(place).collect();
    atoms.dedup();
    take(blocks, &atoms, rounding)
}

/// An atom between two successive values would leave a notch, so its cell keeps as many rows as
/// theirs hold, and the atom has the rest.
fn take(blocks: &mut Vec<Block>, atoms: &[usize], rounding: Rounding) -> Vec<Block> {
    if atoms.is_empty() {
        return Vec::new();
    }
    let values = Values::new(blocks, rounding);
    let is_bridge = |i: usize, j: usize| values.are_successive(i, j) && atoms.binary_search(&j).is_err();
    let kept = |&i: &usize| {
        let usual = || (0.5 * values.copies * (values.rows(i - 1) + values.rows(i + 1))) as u32;
        let rows = if is_bridge(i, i.wrapping_sub(1)) && is_bridge(i, i + 1) { usual() } else { 0 };
        rows.min(blocks[i].rows - 1)
    };
    let kept: Vec<u32> = atoms.iter().map(kept).collect();
    let split = |(&i, kept): (&usize, u32)| {
        let whole = blocks[i];
        blocks[i] = whole.part(kept);
        whole.part(whole.rows - kept)
    };
    let taken = atoms.iter().zip(kept).map(split).collect();
    blocks.retain(|block| block.rows > 0);
    taken
}

/// A stray code far away does not lengthen a scale.
fn is_short_scale(blocks: &[Block], unit: f64) -> bool {
    let clusters = blocks.chunk_by(|a, b| b.at - a.at < SHORT_SCALE * unit);
    let main = clusters
        .max_by_key(|cluster| cluster.len())
        .filter(|cluster| cluster.len() > 1.max(blocks.len().saturating_sub(3)));
    main.is_some_and(|main| main[main.len() - 1].at - main[0].at < SHORT_SCALE * unit)
}

fn could_be_atom(block: &Block) -> bool {
    block.is_tie() && block.rows >= LEAST_ROWS
}

struct Values<'a> {
    blocks: &'a [Block],
    rounding: Rounding,
    /// Whether most values stand next to each other on a lattice, so that ties are expected.
    is_dense: bool,
    is_short_scale: bool,
    /// How many times the whole sample was stacked on itself.
    copies: f64,
}

impl<'a> Values<'a> {
    fn new(blocks: &'a [Block], rounding: Rounding) -> Self {
        let copies = common_divisor(blocks).map_or(1.0, f64::from);
        let mut values = Self {
            blocks,
            rounding,
            is_dense: false,
            is_short_scale: is_short_scale(blocks, rounding.unit()),
            copies,
        };
        let successive = (1..blocks.len()).filter(|&i| values.are_successive(i - 1, i)).count();
        values.is_dense = 2 * successive >= blocks.len() - 1;
        values
    }

    /// The rows at one value. For a bin, those at a typical value in it.
    fn rows(&self, i: usize) -> f64 {
        let block = &self.blocks[i];
        let values = match self.rounding.unit() {
            _ if block.lo == block.hi => self.copies,
            0.0 => f64::from(block.units),
            unit => (block.width() / unit + 1.0).min(f64::from(block.units)),
        };
        f64::from(block.rows) / values
    }

    /// False if `j` is past an end.
    fn are_successive(&self, i: usize, j: usize) -> bool {
        let gap = |i: usize, j: usize| Some((self.blocks.get(i)?.at - self.blocks.get(j)?.at).abs());
        let Some(own) = gap(i, j) else { return false };
        let (first, second) = (i.min(j), i.max(j));
        let beside = [gap(first.wrapping_sub(1), first), gap(second, second + 1)];
        let is_varying_step = || {
            matches!(self.rounding, Rounding::Varying(_))
                && beside.iter().flatten().any(|&other| alike(own, other))
        };
        own < SUCCESSIVE * self.rounding.unit() || is_varying_step()
    }

    fn neighbours(&self, i: usize, reach: usize) -> impl Iterator<Item = usize> {
        (i.saturating_sub(reach)..self.blocks.len().min(i + reach + 1)).filter(move |&j| j != i)
    }

    fn stands_out(&self, i: usize, end_cover: f64) -> bool {
        let is_end = i == 0 || i + 1 == self.blocks.len();
        let cover = if is_end { end_cover } else { 1.0 };
        let (rows, by_trend) = (self.rows(i), cover * self.trend(i));
        if self.is_short_scale || rows < EXCESS * by_trend {
            return false;
        }
        let expected = (cover * self.typical_count(i)).max(by_trend).max(1.0);
        if rows < EXCESS * expected {
            return false;
        }
        // Zeros, detection limits and top codes lie at the ends, which need no allowance for the search.
        let level = LEVEL / if is_end { 1.0 } else { 2.0 * self.blocks.len() as f64 };
        // The prediction is itself a count, so it is raised by its standard error.
        let clump = self.clump(i);
        let as_a_count = ((expected + (clump * expected).sqrt()) / clump).inc_gamma(rows / clump) < level;
        let as_copies = || self.chance_as_copies(i) < level;
        // Thin counts may clump unseen, which gives a longer tail than any Poisson law.
        let as_a_count = as_a_count && (is_end || expected > 5.01 || as_copies());
        // Ties are counts on a dense lattice, and copies elsewhere, unless next to another value.
        match (self.is_dense, by_trend > 0.0) {
            (true, true) => as_a_count,
            (true, false) => as_a_count || as_copies(),
            (false, true) => as_a_count && as_copies(),
            (false, false) => as_copies(),
        }
    }

    /// How many rows move together, as copies do, by the noise in the counts around a value. A
    /// steep slope looks like noise too, hence the limit.
    fn clump(&self, i: usize) -> f64 {
        let counts: Vec<f64> = self.neighbours(i, AROUND / 2).map(|j| self.rows(j)).collect();
        let chi_square = |pair: &[f64]| ((pair[0] - pair[1]).powi(2) / (pair[0] + pair[1])).min(8.0);
        (counts.windows(2).map(chi_square).sum::<f64>() / counts.len() as f64).clamp(1.0, 3.0)
    }

    /// The median count near a value. On a dense lattice, values many cells away stand in for
    /// the empty cells between.
    fn typical_count(&self, i: usize) -> f64 {
        let reach = match self.rounding {
            Rounding::Even(unit) if self.is_dense => (NEAR as f64 + 0.5) * unit,
            _ => f64::INFINITY,
        };
        let count = |j: usize| {
            if (self.blocks[j].at - self.blocks[i].at).abs() <= reach { self.rows(j) } else { 0.0 }
        };
        order_statistic(&mut self.neighbours(i, NEAR).map(count).collect::<Vec<f64>>(), 0.49)
    }

    /// The count that the successive values on either side lead up to, or 0 if there are none.
    fn trend(&self, i: usize) -> f64 {
        let from = |direction: isize| {
            let (mut counts, mut at) = ([0.0; 6], i);
            for count in &mut counts {
                let next = at.wrapping_add_signed(direction);
                if !self.are_successive(at, next) {
                    break;
                }
                (*count, at) = (self.rows(next), next);
            }
            // The rise over one step is noisy, so that over several is heard too.
            let mean = |counts: &[f64]| (counts.iter().sum::<f64>() / counts.len() as f64).max(1.0);
            let rise = (counts[0] / mean(&counts[1..2])).max(mean(&counts[..2]) / mean(&counts[2..]));
            counts[0] * rise.max(1.0)
        };
        from(-1).max(from(1))
    }

    /// The chance of so many rows at one value, if repeats follow a geometric law with the mean
    /// seen around it. That allows for resamples, and for rows copied unevenly.
    fn chance_as_copies(&self, i: usize) -> f64 {
        let mut counts: Vec<f64> = self.neighbours(i, AROUND).map(|j| self.rows(j)).collect();
        let other_atom = f64::from(LEAST_ROWS) * order_statistic(&mut counts, 0.49);
        counts.retain(|&rows| rows < other_atom);
        // One more repeat than was seen, or a second tie could never be chance.
        let repeats = (1.0 + counts.iter().map(|rows| rows - 1.0).sum::<f64>()) / counts.len() as f64;
        (repeats / (1.0 + repeats)).powf(self.rows(i) - 1.0)
    }
}
