//! Finds the values that are repeated far more often than their neighbours.

use super::data::Block;
use super::duplicates::common_divisor;
use super::lattice::{alike, misfit};
use super::rounding::{Rounding, SUCCESSIVE};
use crate::numeric::{midpoint, order_statistic};
use special::Gamma;

/// An atom has at least this many rows, and this many times what its neighbours predict.
const LEAST_ROWS: u32 = 5;
const EXCESS: f64 = 3.0;

/// The chance of finding any atom in a sample that has none.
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

/// Takes out the values that stand out. One between two successive values would leave a notch,
/// so its cell stays, filled like theirs.
pub fn take_outstanding(blocks: &mut Vec<Block>, rounding: Rounding) -> Vec<Block> {
    if blocks.len() < 2 || !blocks.iter().any(could_be_atom) {
        return Vec::new();
    }
    let values = Values::new(blocks, rounding);
    let atoms: Vec<usize> =
        (0..blocks.len()).filter(|&i| could_be_atom(&blocks[i]) && values.stands_out(i)).collect();
    let taken = atoms.iter().map(|&i| blocks[i]).collect();
    if !atoms.is_empty() {
        let is_ordinary = |i: usize| atoms.binary_search(&i).is_err();
        let between_ordinary = |i: usize| {
            [i.wrapping_sub(1), i + 1].iter().all(|&j| values.are_successive(i, j) && is_ordinary(j))
        };
        let remainder = |i: usize| match is_ordinary(i) {
            true => Some(blocks[i]),
            false => between_ordinary(i).then(|| filling(blocks[i].at, &blocks[i - 1], &blocks[i + 1])),
        };
        *blocks = (0..blocks.len()).filter_map(remainder).collect();
    }
    taken
}

fn could_be_atom(block: &Block) -> bool {
    block.is_tie() && block.rows >= LEAST_ROWS
}

fn filling(at: f64, below: &Block, above: &Block) -> Block {
    let block = Block::point(at, midpoint(below.weight, above.weight), (below.rows + above.rows) / 2);
    Block { units: (below.units + above.units) / 2, ..block }
}

struct Values<'a> {
    blocks: &'a [Block],
    rounding: Rounding,
    /// Whether most values stand next to each other on a lattice, so that ties are expected.
    is_dense: bool,
    /// How many times the whole sample was stacked on itself.
    copies: f64,
}

impl<'a> Values<'a> {
    fn new(blocks: &'a [Block], rounding: Rounding) -> Self {
        let copies = common_divisor(blocks).map_or(1.0, f64::from);
        let mut values = Self { blocks, rounding, is_dense: false, copies };
        let successive = (1..blocks.len()).filter(|&i| values.are_successive(i - 1, i)).count();
        values.is_dense = 2 * successive >= blocks.len() - 1;
        values
    }

    /// The rows at one value. For a bin, those at a typical value in it.
    fn rows(&self, i: usize) -> f64 {
        let block = &self.blocks[i];
        f64::from(block.rows) / if block.lo < block.hi { f64::from(block.units) } else { self.copies }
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

    fn stands_out(&self, i: usize) -> bool {
        let range = self.blocks[self.blocks.len() - 1].at - self.blocks[0].at;
        let (rows, by_trend) = (self.rows(i), self.trend(i));
        if range < SHORT_SCALE * self.rounding.unit() || rows < EXCESS * by_trend {
            return false;
        }
        let expected = self.typical_count(i).max(by_trend).max(1.0);
        if rows < EXCESS * expected {
            return false;
        }
        let level = LEVEL / self.blocks.len() as f64;
        // The prediction is itself a count, so it is raised by its standard error.
        let as_a_count = (expected + expected.sqrt()).inc_gamma(rows) < level;
        let as_copies = || self.chance_as_copies(i) < level;
        // Ties are counts on a dense lattice, and copies elsewhere, unless next to another value.
        match (self.is_dense, by_trend > 0.0) {
            (true, true) => as_a_count,
            (true, false) => as_a_count || as_copies(),
            (false, true) => as_a_count && as_copies(),
            (false, false) => as_copies(),
        }
    }

    /// The median count near a value. On a dense lattice, values many cells away stand in for
    /// the empty cells between.
    fn typical_count(&self, i: usize) -> f64 {
        let reach = match self.rounding {
            Rounding::Even(unit) if self.is_dense => (NEAR as f64 + 0.5) * unit,
            _ => f64::INFINITY,
        };
        let count = |j: usize| {
            if (self.blocks[j].at - self.blocks[i].at).abs() <= reach {
                self.rows(j)
            } else {
                0.0
            }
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
