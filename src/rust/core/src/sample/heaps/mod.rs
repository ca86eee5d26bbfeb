//! Heaping: each row was rounded to one of a few nested units.
//!
//! The rows that a heap holds beyond its neighbours' were rounded to the wider unit. They form a
//! sample on a coarser lattice, which may have heaps and atoms of its own. They are then spread back
//! over their wide cells. No candidate has a say in that, so none is flattered.

mod evidence;
mod spreading;

use super::atoms::take_outstanding;
use super::data::{Block, total_weight};
use super::lattice::misfit;
use super::rounding::{Rounding, SUCCESSIVE};
use evidence::{Pattern, Tally};

/// Some rows were rounded to `origin` plus a multiple of `unit`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Heap {
    pub unit: f64,
    pub origin: f64,
    /// Of those rows.
    pub weight: f64,
}

/// What was found among the heaps.
#[derive(Default)]
pub struct Heaping {
    pub heaps: Vec<Heap>,
    pub atoms: Vec<Block>,
    pub finds_atoms: bool,
}

impl Heaping {
    /// Rewrites the distinct `values` as they would have been with no heaps.
    pub fn undo(&mut self, values: &mut Vec<Block>, rounding: Rounding) {
        match rounding {
            Rounding::Even(unit) => self.undo_on_lattice(values, unit),
            Rounding::Exact => self.undo_among_exact(values),
            Rounding::Varying(_) => {}
        }
    }

    fn undo_on_lattice(&mut self, values: &mut Vec<Block>, unit: f64) {
        let mut skimmed: Vec<(Pattern, Vec<Block>)> = Vec::new();
        // Twice, since people favour both even digits and fives.
        while skimmed.len() < 2 && values.len() > 4 {
            let tally = Tally::new(values, unit);
            let Some(pattern) = tally.heaps(skimmed.first().map(|first| first.0.ratio)) else { break };
            let mut heaped = Vec::new();
            for (value, excess) in values.iter_mut().zip(tally.excesses(pattern)).filter(|pair| pair.1 > 0) {
                heaped.push(value.part(excess));
                *value = value.part(value.rows - excess);
            }
            values.retain(|value| value.rows > 0);
            self.explain(&mut heaped, pattern.ratio as f64 * unit);
            skimmed.push((pattern, heaped));
        }
        for (pattern, heaped) in skimmed.into_iter().rev() {
            spreading::onto_lattice(values, &heaped, unit, pattern.ratio);
        }
    }

    /// Where only some values are rounded, the ties stand on a lattice of their own.
    fn undo_among_exact(&mut self, values: &mut Vec<Block>) {
        let ties: Vec<Block> = values.iter().copied().filter(Block::is_tie).collect();
        let Rounding::Even(unit) = Rounding::detect(&ties) else { return };
        let successive = ties.windows(2).filter(|pair| pair[1].at - pair[0].at < SUCCESSIVE * unit).count();
        if successive < 3.max(ties.len() / 2) {
            return;
        }
        let origin = ties[ties.len() / 2].at;
        let is_heap = |value: &Block| value.at == origin || misfit((value.at - origin).abs(), unit) < 1e-6;
        let mut heaped: Vec<Block> =
            values.iter().copied().filter(|value| value.lo == value.hi && is_heap(value)).collect();
        values.retain(|value| value.lo < value.hi || !is_heap(value));
        self.explain(&mut heaped, unit);
        spreading::onto_exact_values(values, &heaped, unit);
    }

    /// Records the `heaped` rows, once their own heaps and atoms are dealt with.
    fn explain(&mut self, heaped: &mut Vec<Block>, unit: f64) {
        let Some(origin) = heaped.get(heaped.len() / 2).map(|value| value.at) else { return };
        let known = self.heaps.len();
        self.undo_on_lattice(heaped, unit);
        if self.finds_atoms {
            // Data that stop at a heap fill only half of its wide cell.
            self.atoms.extend(take_outstanding(heaped, Rounding::Even(unit), 0.5));
        }
        let coarser: f64 = self.heaps[known..].iter().map(|heap| heap.weight).sum();
        self.heaps.push(Heap { unit, origin, weight: (total_weight(heaped) - coarser).max(0.0) });
    }
}
