//! Prepares the user's values, once, for every family and every entry point.

mod atoms;
mod data;
mod detail;
mod duplicates;
pub mod folds;
mod lattice;
mod noise;
mod reduce;
mod rounding;
mod rows;
mod side;

pub use data::{Block, Data, Frame, Support, WHOLE_LINE};
pub use reduce::Keep;
pub use rounding::Rounding;
pub use side::Side;

use crate::runner::Runner;
use crate::{Error, Result};
use reduce::Reducer;
use rows::Rows;

/// Beyond this many spreads from the median, doubles are too coarse to draw a bump.
const FARTHEST: f64 = 1e13;

/// Values are centred only when the median is more than this many spreads from zero.
const LARGE_OFFSET: f64 = 1024.0;

#[derive(Debug, Clone, Copy)]
pub struct Input<'a> {
    pub values: &'a [f64],
    /// Positive and finite, one for each value.
    pub weights: Option<&'a [f64]>,
    pub bounds: Support,
    /// The recording unit. `None` detects it; 0 takes the values as exact, ties included.
    pub resolution: Option<f64>,
}

impl<'a> Input<'a> {
    pub fn plain(values: &'a [f64]) -> Self {
        Self { values, weights: None, bounds: WHOLE_LINE, resolution: None }
    }
}

/// A value that holds a share of the probability by itself.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Atom {
    pub value: f64,
    pub mass: f64,
}

pub struct Sample<'a> {
    rows: Rows<'a>,
    bounds: Support,
    /// All but the atoms; `None` if there is nothing else.
    pub data: Option<Data>,
    /// In the user's units, as are `rounding` and `range`.
    pub atoms: Vec<Atom>,
    pub rounding: Rounding,
    pub range: (f64, f64),
}

impl<'a> Sample<'a> {
    pub fn prepare(input: Input<'a>, keep: Keep, runner: &Runner) -> Result<Self> {
        let rows = Rows::new(input.values, input.weights);
        let range = checked_range(rows, input.bounds, runner)?;
        let as_given = input.resolution == Some(0.0);
        let reducer = Reducer::new(rows.len(), keep, !as_given, runner);
        let mut blocks = match &reducer {
            Some(reducer) => reducer.blocks(rows, range)?,
            None => rows.distinct_values(runner)?,
        };
        let total = total_weight(&blocks);
        let (rounding, mut apart) = match as_given {
            true => (Rounding::Exact, Vec::new()),
            false => explain_ties(&mut blocks, input.resolution, runner)?,
        };
        let data = bulk(blocks, &mut apart).map(|(mut blocks, median, spread)| {
            let frame = frame_for(median, spread);
            let support = (working_bound(input.bounds.0, frame), working_bound(input.bounds.1, frame));
            let rounding = rounding.in_units_of(frame.scale);
            to_cells(&mut blocks, frame, rounding, support);
            if !as_given {
                duplicates::discount_duplicates(&mut blocks, rounding);
            }
            if let Some(reducer) = &reducer {
                reducer.coalesce(&mut blocks, frame.inward(median), spread / frame.scale);
                reduce::close_slivers(&mut blocks, rounding.unit());
            }
            Data::new(blocks, support, rounding.unit(), frame)
        });
        apart.sort_by(|a, b| a.at.total_cmp(&b.at));
        let total = if data.is_some() { total } else { total_weight(&apart) };
        let atoms = apart.iter().map(|block| Atom { value: block.at, mass: block.weight / total }).collect();
        Ok(Self { rows, bounds: input.bounds, data, atoms, rounding, range })
    }

    pub fn bounds(&self) -> Support {
        self.bounds
    }

    /// The block of `data` that holds a row. `None` for an atom.
    fn locate(&self, data: &Data, row: usize) -> Option<usize> {
        let value = self.rows.values[row];
        let point = data.frame.inward(value);
        let distance = |i: usize| (data.blocks[i].lo - point).max(point - data.blocks[i].hi).max(0.0);
        let above = data.blocks.partition_point(|block| block.hi < point).min(data.blocks.len() - 1);
        let block = if above > 0 && distance(above - 1) < distance(above) { above - 1 } else { above };
        let next_atom = self.atoms.partition_point(|atom| atom.value < value);
        let nearest_atoms = &self.atoms[next_atom.saturating_sub(1)..self.atoms.len().min(next_atom + 1)];
        let is_nearer = |atom: &Atom| (atom.value - value).abs() / data.frame.scale <= distance(block);
        (!nearest_atoms.iter().any(is_nearer)).then_some(block)
    }
}

fn checked_range(rows: Rows, bounds: Support, runner: &Runner) -> Result<(f64, f64)> {
    if rows.len() < 2 {
        return Err(Error::TooFew(rows.len()));
    }
    match rows.finite_range(runner)? {
        None if rows.values.iter().any(|value| value.is_nan()) => Err(Error::Missing),
        None => Err(Error::Infinite),
        Some((lo, _)) if lo < bounds.0 => Err(Error::OutOfBounds(lo)),
        Some((_, hi)) if hi > bounds.1 => Err(Error::OutOfBounds(hi)),
        Some(range) => Ok(range),
    }
}

fn total_weight(blocks: &[Block]) -> f64 {
    blocks.iter().map(|block| block.weight).sum()
}

/// Finds the rounding, unless its `unit` is known, and takes out the atoms.
fn explain_ties(
    blocks: &mut Vec<Block>,
    unit: Option<f64>,
    runner: &Runner,
) -> Result<(Rounding, Vec<Block>)> {
    let rounding_of = |blocks: &[Block]| unit.map_or_else(|| Rounding::detect(blocks), Rounding::Even);
    noise::merge_float_noise(blocks);
    runner.check()?;
    let mut rounding = rounding_of(blocks);
    runner.check()?;
    let mut atoms = Vec::new();
    if unit.is_none() && blocks.iter().any(Block::is_tie) {
        atoms = atoms::take_off_lattice(blocks, rounding);
        rounding.absorb_strays(blocks);
    }
    atoms.extend(atoms::take_outstanding(blocks, rounding));
    if !atoms.is_empty() {
        // An atom, such as half a detection limit, may have hidden the lattice or suggested one.
        rounding = rounding_of(blocks);
    }
    runner.check()?;
    Ok((rounding, atoms))
}

/// The blocks that can carry a density, with their median and spread. The others are set `apart`.
fn bulk(mut blocks: Vec<Block>, apart: &mut Vec<Block>) -> Option<(Vec<Block>, f64, f64)> {
    let mut total = 1.0;
    // Setting values apart may shrink the spread, and leave others too far in their turn.
    while blocks.len() > 1 {
        total *= total_weight(&blocks);
        let data = Data::new(blocks, WHOLE_LINE, 0.0, Frame::IDENTITY);
        let (median, spread) = (data.quantile(0.5), data.spread_on_any_scale());
        blocks = data.blocks;
        let distance = |block: &Block| block.at / spread - median / spread;
        let first = blocks.partition_point(|block| distance(block) < -FARTHEST);
        let end = blocks.partition_point(|block| distance(block) <= FARTHEST).max(first);
        if end - first == blocks.len() {
            return Some((blocks, median, spread));
        }
        apart.extend(blocks.drain(end..).map(|block| block.heavier(total)));
        apart.extend(blocks.drain(..first).map(|block| block.heavier(total)));
    }
    apart.extend(blocks.into_iter().map(|block| block.heavier(total)));
    None
}

fn frame_for(median: f64, spread: f64) -> Frame {
    Frame {
        centre: if median.abs() / LARGE_OFFSET > spread { median } else { 0.0 },
        scale: libm::scalbn(1.0, libm::ilogb(spread)),
    }
}

/// A bound far beyond any value, such as the largest double, stands for none.
fn working_bound(bound: f64, frame: Frame) -> f64 {
    match frame.inward(bound) {
        far if far.abs() > 1e3 * FARTHEST => far * f64::INFINITY,
        near => near,
    }
}

/// Brings the blocks to working units, and spreads them over their rounding cells.
fn to_cells(blocks: &mut [Block], frame: Frame, rounding: Rounding, support: Support) {
    blocks.iter_mut().for_each(|block| *block = block.mapped(|value| frame.inward(value)));
    if rounding != Rounding::Exact {
        rounding.spread(blocks);
        blocks.iter_mut().for_each(|block| *block = block.mapped(|value| value.clamp(support.0, support.1)));
    }
}
