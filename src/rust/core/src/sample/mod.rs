//! Prepares the user's values, once, for every family and every entry point.

mod binning;
mod data;
mod detail;
pub mod folds;
mod rounding;
mod rows;
mod ties;

pub use data::{Block, Data, Frame, Support, WHOLE_LINE};
pub use rounding::Rounding;

use crate::runner::Runner;
use crate::{Error, Result};
use binning::EXACT_UP_TO;
use rows::Row;

/// Beyond this many spreads from the median, doubles are too coarse to draw a bump.
const FARTHEST: f64 = 1e13;

/// Relative weights are raised to this, so that their squares do not underflow.
const LIGHTEST: f64 = 1e-100;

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
    input: Input<'a>,
    heaviest: f64,
    /// All but the atoms; `None` if there is nothing else.
    pub data: Option<Data>,
    /// In the user's units, as are `rounding` and `range`.
    pub atoms: Vec<Atom>,
    pub rounding: Rounding,
    pub range: (f64, f64),
}

impl<'a> Sample<'a> {
    /// With `keep_values`, even a large sample is never reduced to bins.
    pub fn prepare(input: Input<'a>, keep_values: bool, runner: &Runner) -> Result<Self> {
        let range = checked_range(&input, runner)?;
        let n = input.values.len();
        let rows_per_bin = (n > EXACT_UP_TO && !keep_values).then(|| 0.25 * (n as f64).sqrt());
        let may_bin = rows_per_bin.filter(|_| input.resolution.is_none_or(|unit| unit == 0.0));
        let heaviest = input.weights.map_or(1.0, |weights| weights.iter().copied().fold(0.0, f64::max));
        let mut blocks =
            match input.weights.filter(|weights| weights.iter().any(|&weight| weight != heaviest)) {
                Some(weights) => {
                    let relative = weights.iter().map(|weight| (weight / heaviest).max(LIGHTEST));
                    let rows: Vec<(f64, f64)> = input.values.iter().copied().zip(relative).collect();
                    sorted_blocks(&rows, range, may_bin, runner)?
                }
                None => sorted_blocks(input.values, range, may_bin, runner)?,
            };
        let as_given = input.resolution == Some(0.0);
        if !as_given {
            rows::merge_float_noise(&mut blocks);
        }
        let total: f64 = blocks.iter().map(|block| block.weight).sum();
        let rounding_of = |blocks: &[Block]| match input.resolution {
            None => Rounding::detect(blocks),
            Some(unit) if unit > 0.0 => Rounding::Even(unit),
            Some(_) => Rounding::Exact,
        };
        runner.check()?;
        let mut rounding = rounding_of(&blocks);
        let mut apart = Vec::new();
        if !as_given && blocks.len() > 1 {
            let atoms = ties::find_atoms(&blocks, rounding.unit());
            apart = take_out(&mut blocks, |index, _| atoms.binary_search(&index).is_ok());
            if !apart.is_empty() {
                // An atom off the lattice, such as half a detection limit, may have hidden it.
                rounding = rounding_of(&blocks);
            }
        }
        runner.check()?;
        let data = continuous_part(blocks, &mut apart, &input, rounding, rows_per_bin);
        let mut atoms: Vec<Atom> =
            apart.iter().map(|block| Atom { value: block.at, mass: block.weight / total }).collect();
        atoms.sort_by(|a, b| a.value.total_cmp(&b.value));
        Ok(Self { input, heaviest, data, atoms, rounding, range })
    }

    pub fn bounds(&self) -> Support {
        self.input.bounds
    }

    /// The block of `data` that holds a row, and the row's weight. `None` for an atom.
    fn locate(&self, row: usize) -> Option<(usize, f64)> {
        let (data, value) = (self.data.as_ref()?, self.input.values[row]);
        let point = data.frame.inward(value);
        let distance = |i: usize| (data.blocks[i].lo - point).max(point - data.blocks[i].hi).max(0.0);
        let above = data.blocks.partition_point(|block| block.hi < point).min(data.blocks.len() - 1);
        let block = if above > 0 && distance(above - 1) < distance(above) { above - 1 } else { above };
        let next_atom = self.atoms.partition_point(|atom| atom.value < value);
        let nearest_atoms = &self.atoms[next_atom.saturating_sub(1)..self.atoms.len().min(next_atom + 1)];
        let is_atom =
            nearest_atoms.iter().any(|atom| (atom.value - value).abs() / data.frame.scale <= distance(block));
        let weight = self.input.weights.map_or(1.0, |weights| (weights[row] / self.heaviest).max(LIGHTEST));
        (!is_atom).then_some((block, weight))
    }
}

fn checked_range(input: &Input, runner: &Runner) -> Result<(f64, f64)> {
    if input.values.len() < 2 {
        return Err(Error::TooFew(input.values.len()));
    }
    match binning::finite_range(input.values, runner)? {
        None if input.values.iter().any(|value| value.is_nan()) => Err(Error::Missing),
        None => Err(Error::Infinite),
        Some((lo, _)) if lo < input.bounds.0 => Err(Error::OutOfBounds(lo)),
        Some((_, hi)) if hi > input.bounds.1 => Err(Error::OutOfBounds(hi)),
        Some(range) => Ok(range),
    }
}

fn sorted_blocks<R: Row>(
    rows: &[R],
    range: (f64, f64),
    rows_per_bin: Option<f64>,
    runner: &Runner,
) -> Result<Vec<Block>> {
    match rows_per_bin {
        Some(rows_per_bin) => binning::blocks(rows, range, rows_per_bin, runner),
        None => rows::distinct_values(rows.to_vec(), runner),
    }
}

fn take_out(blocks: &mut Vec<Block>, leaves: impl Fn(usize, &Block) -> bool) -> Vec<Block> {
    let (mut taken, mut index) = (Vec::new(), 0);
    blocks.retain(|block| {
        let stays = !leaves(index, block);
        index += 1;
        if !stays {
            taken.push(*block);
        }
        stays
    });
    taken
}

/// Brings the blocks to working units. What cannot carry a density joins those set `apart`.
fn continuous_part(
    blocks: Vec<Block>,
    apart: &mut Vec<Block>,
    input: &Input,
    rounding: Rounding,
    rows_per_bin: Option<f64>,
) -> Option<Data> {
    if blocks.len() < 2 {
        apart.extend(blocks);
        return None;
    }
    let total: f64 = blocks.iter().map(|block| block.weight).sum();
    let raw = Data::new(blocks, input.bounds, 0.0, Frame::IDENTITY);
    let (median, spread) = (raw.quantile(0.5), raw.spread());
    let mut blocks = raw.blocks;
    let mut set_apart = |blocks: Vec<Block>| {
        apart.extend(blocks.iter().map(|block| Block { weight: block.weight * total, ..*block }))
    };
    let too_far = |block: &Block| (block.at / spread - median / spread).abs() > FARTHEST;
    if too_far(&blocks[0]) || too_far(&blocks[blocks.len() - 1]) {
        set_apart(take_out(&mut blocks, |_, block| too_far(block)));
    }
    if blocks.len() < 2 {
        set_apart(blocks);
        return None;
    }
    let frame = Frame {
        centre: if median.abs() / 1024.0 > spread { median } else { 0.0 },
        scale: spread.log2().floor().clamp(-1074.0, 1023.0).exp2(),
    };
    blocks.iter_mut().for_each(|block| *block = block.mapped(|value| frame.inward(value)));
    let support = (frame.inward(input.bounds.0), frame.inward(input.bounds.1));
    let rounding = rounding.in_units_of(frame.scale);
    if rounding != Rounding::Exact {
        rounding.spread(&mut blocks);
        blocks.iter_mut().for_each(|block| *block = block.mapped(|value| value.clamp(support.0, support.1)));
    }
    if input.resolution != Some(0.0) {
        ties::discount_duplicates(&mut blocks);
    }
    if let Some(rows_per_bin) = rows_per_bin.filter(|_| blocks.len() > 256) {
        binning::coalesce(&mut blocks, frame.inward(median), spread / frame.scale, rows_per_bin);
    }
    Some(Data::new(blocks, support, rounding.unit(), frame))
}
