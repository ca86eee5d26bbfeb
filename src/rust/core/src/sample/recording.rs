//! Explains the ties of a sample by how its values were recorded: rounding, heaps and atoms.

use super::data::Block;
use super::heaps::{Heap, Heaping};
use super::rounding::Rounding;
use super::{atoms, noise};
use crate::Result;
use crate::runner::Runner;

pub struct Recording {
    pub rounding: Rounding,
    pub heaps: Vec<Heap>,
    pub atoms: Vec<Block>,
}

impl Recording {
    /// Takes the atoms out of the sorted `blocks`, and undoes any heaping. The `unit` is found
    /// unless it is known, and so are the atoms unless they are `declared`.
    pub fn explain(
        blocks: &mut Vec<Block>,
        unit: Option<f64>,
        declared: Option<&[f64]>,
        runner: &Runner,
    ) -> Result<Self> {
        let rounding_of = |blocks: &[Block]| unit.map_or_else(|| Rounding::detect(blocks), Rounding::Even);
        if unit == Some(0.0) {
            let atoms = atoms::take_declared(blocks, declared.unwrap_or_default(), Rounding::Exact);
            return Ok(Self { rounding: Rounding::Exact, heaps: Vec::new(), atoms });
        }
        noise::merge_float_noise(blocks);
        runner.check()?;
        let mut rounding = rounding_of(blocks);
        runner.check()?;
        let mut atoms = atoms::take_declared(blocks, declared.unwrap_or_default(), rounding);
        let mut heaping = Heaping { finds_atoms: declared.is_none(), ..Heaping::default() };
        if blocks.iter().any(Block::is_tie) {
            if declared.is_none() && atoms::is_discrete(blocks, rounding) {
                return Ok(Self { rounding, heaps: Vec::new(), atoms: std::mem::take(blocks) });
            }
            if unit.is_none() {
                atoms.extend(if declared.is_none() {
                    atoms::take_off_lattice(blocks, rounding)
                } else {
                    Vec::new()
                });
                rounding.absorb_strays(blocks);
            }
            if blocks.iter().all(|block| block.lo == block.hi) {
                heaping.undo(blocks, rounding);
            }
            if declared.is_none() {
                atoms.extend(atoms::take_outstanding(blocks, rounding, 1.0));
            }
        }
        // An atom, such as half a detection limit, may have hidden the lattice or suggested one.
        // A handful of values lie on a coarser lattice by chance.
        if !atoms.is_empty() && heaping.heaps.is_empty() && (blocks.len() > 4 || rounding == Rounding::Exact)
        {
            rounding = rounding_of(blocks);
        }
        runner.check()?;
        atoms.extend(heaping.atoms);
        Ok(Self { rounding, heaps: heaping.heaps, atoms })
    }
}
