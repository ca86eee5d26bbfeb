//! Prepares the user's values, once, for every family and every entry point.

mod atoms;
mod chain;
mod circle;
mod data;
mod detail;
mod duplicates;
pub mod folds;
mod heaps;
mod lattice;
mod noise;
mod recording;
mod records;
mod reduce;
mod rounding;
mod rows;
mod side;
mod tables;

pub use circle::{Circle, Winding};
pub use data::{Block, Data, Frame, Support, WHOLE_LINE, effective_count};
pub use heaps::Heap;
pub use noise::RELATIVE_NOISE;
pub use records::{Detail, Incomplete, Records};
pub use reduce::Keep;
pub use rounding::Rounding;
pub use side::Side;

use crate::runner::Runner;
use crate::{Error, Result};
use data::total_weight;
use recording::Recording;
use reduce::Reducer;
use rows::Rows;

/// Beyond this many spreads from the median, doubles are too coarse to draw a bump.
const FARTHEST: f64 = 1e13;

/// No more rows than this are sorted to look for heaps, which bounds the time and memory.
const MOST_SORTED: usize = 4_000_000;

#[derive(Debug, Clone, Copy)]
pub struct Input<'a, 'atoms> {
    pub values: &'a [f64],
    /// Positive and finite, one for each value.
    pub weights: Option<&'a [f64]>,
    /// How many observations each row stands for: whole, positive, and under 2e9 in all.
    pub counts: Option<&'a [f64]>,
    /// Sorted. `None` finds them.
    pub atoms: Option<&'atoms [f64]>,
    pub bounds: Support,
    /// The recording unit. `None` detects it; 0 takes the values as exact, ties included.
    pub resolution: Option<f64>,
}

impl<'a> Input<'a, '_> {
    pub fn plain(values: &'a [f64]) -> Self {
        Self { values, weights: None, counts: None, atoms: None, bounds: WHOLE_LINE, resolution: None }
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
    counts: Option<&'a [f64]>,
    bounds: Support,
    /// All but the atoms; `None` if there is nothing else.
    pub data: Option<Data>,
    /// In the user's units, as are `rounding` and `range`.
    pub atoms: Vec<Atom>,
    pub rounding: Rounding,
    /// From the finest up, with weights as shares of all but the atoms.
    pub heaps: Vec<Heap>,
    pub range: (f64, f64),
    /// The number of observations.
    pub size: usize,
    /// How many independent ones of equal weight they are worth.
    pub effective_size: f64,
    /// What was recorded, if `data` had to be completed from it.
    pub records: Option<Records>,
    /// How `data` were unrolled, if they come from a circle.
    pub circle: Option<Circle>,
    /// The continuous part as intervals should see it, where that is not `data`.
    recorded: Option<Data>,
}

impl<'a> Sample<'a> {
    pub fn prepare(input: Input<'a, '_>, keep: Keep, runner: &Runner) -> Result<Self> {
        let rows = Rows::new(input.values, input.weights);
        let size = input.counts.map_or(rows.len(), |counts| counts.iter().sum::<f64>() as usize);
        let range = checked_range(rows, size, input.bounds, runner)?;
        let as_given = input.resolution == Some(0.0);
        let reducer = Reducer::new(size, keep, !as_given, input.atoms.unwrap_or_default(), runner);
        let (mut blocks, unit_of_bins) = blocks_of(rows, input.counts, reducer.as_ref(), range, runner)?;
        if rows.is_weighted() && input.counts.is_none() && !as_given {
            tables::read_weights_as_counts(&mut blocks);
        }
        let (total, is_binned) = (total_weight(&blocks), blocks.iter().any(|block| block.lo < block.hi));
        let mut recording =
            Recording::explain(&mut blocks, input.resolution.or(unit_of_bins), input.atoms, runner)?;
        // So many atoms may be heaps, which bins hide.
        let recounts = is_binned && recording.atoms.len() > 3 && input.atoms.is_none() && size <= MOST_SORTED;
        if recounts {
            blocks = rows.distinct_values(runner)?;
            recording = Recording::explain(&mut blocks, input.resolution, None, runner)?;
        }
        let Recording { rounding, mut heaps, atoms: mut apart } = recording;
        let continuous = total_weight(&blocks);
        heaps.iter_mut().for_each(|heap| heap.weight /= continuous);
        heaps.sort_by(|a, b| a.unit.total_cmp(&b.unit));
        let data = bulk(blocks, &mut apart).map(|(mut blocks, median, spread)| {
            let frame = Frame::around(median, spread);
            let support = frame.support(input.bounds);
            let rounding = rounding.in_units_of(frame.scale);
            to_cells(&mut blocks, frame, rounding, support);
            // Bins that come with a unit are already discounted.
            if !as_given && (unit_of_bins.is_none() || recounts) {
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
        let atom = |run: &[Block]| Atom { value: run[0].at, mass: total_weight(run) / total };
        let atoms = apart.chunk_by(|a, b| a.at == b.at).map(atom).collect();
        let noise =
            data.as_ref().map_or(0.0, |data| (1.0 - total_weight(&apart) / total).powi(2) / data.size);
        let effective_size =
            (noise + apart.iter().map(|block| block.heavier(total.recip()).noise()).sum::<f64>()).recip();
        Ok(Self {
            effective_size,
            rows,
            counts: input.counts,
            bounds: input.bounds,
            data,
            atoms,
            rounding,
            heaps,
            range,
            size,
            records: None,
            circle: None,
            recorded: None,
        })
    }

    /// The same sample, on a circle whose ends are the `period`.
    pub fn on_circle(mut self, period: Support) -> Self {
        self.bounds = period;
        if let Some(data) = self.data.take() {
            let (circle, unrolled) = Circle::unroll(&data, period);
            (self.data, self.circle) = (Some(unrolled), Some(circle));
            self.recorded.get_or_insert(data);
        }
        self
    }

    /// On a circle, the two ends of a lattice are neighbours. If one was taken for an atom though the other
    /// holds nearly as much, these are the atoms without it.
    pub fn atoms_but_for_seam(&self) -> Option<Vec<f64>> {
        let data = self.data.as_ref().filter(|data| data.unit > 0.0)?;
        let continuous = 1.0 - self.atoms.iter().map(|atom| atom.mass).sum::<f64>();
        let mass_at = |side: Side| {
            let atom = self.atoms.iter().find(|atom| atom.value == side.pick(self.range));
            atom.map_or(continuous * side.block(&data.blocks, 0).weight, |atom| atom.mass)
        };
        let is_false = |atom: &Atom| {
            Side::BOTH
                .into_iter()
                .any(|side| atom.value == side.pick(self.range) && atom.mass < 3.0 * mass_at(side.opposite()))
        };
        self.atoms
            .iter()
            .any(is_false)
            .then(|| self.atoms.iter().filter(|atom| !is_false(atom)).map(|atom| atom.value).collect())
    }

    /// The same sample, when its rows are successive draws.
    pub fn into_chain(mut self) -> Self {
        /// Below this, no estimator has anything to work with.
        const LEAST_SIZE: f64 = 8.0;
        /// Fine detail forgets its past sooner than the quartiles do, so a curve is fitted as if the loss were
        /// only this power of theirs. Set in `bench/chains.R`.
        const FINE_DETAIL: f64 = 0.68;
        if let Some(data) = &self.data {
            let size = chain::effective_size(self.rows, data).max(LEAST_SIZE);
            if size < 0.8 * data.size {
                let thinned = chain::thinned(data, size);
                self.effective_size *= thinned.size / data.size;
                let rows = self.size as f64;
                (self.data, self.recorded) =
                    (Some(chain::thinned(data, rows * (size / rows).powf(FINE_DETAIL))), Some(thinned));
            }
        }
        self
    }

    /// A sample in which each set is shared out as a law with these `levels` at the records' edges would.
    pub fn completed(records: Records, levels: &[f64]) -> Self {
        let (data, atoms) = records.completed(levels, Detail::Fine);
        let continuous = 1.0 - atoms.iter().map(|atom| atom.mass).sum::<f64>();
        let all_rows = |block: &Block| block.discounted(records.excess_of_rows());
        let recorded = Data {
            sealed: data.sealed.clone(),
            ..data.with_blocks(data.blocks.iter().map(all_rows).collect())
        };
        let Records { bounds, rounding, range, size, .. } = records;
        Self {
            rows: Rows::new(&[], None),
            counts: None,
            effective_size: recorded.size / continuous,
            data: Some(data),
            heaps: records.heaps.clone(),
            records: Some(records),
            circle: None,
            recorded: Some(recorded),
            atoms,
            bounds,
            rounding,
            range,
            size,
        }
    }

    pub fn as_recorded(&self) -> Option<&Data> {
        self.recorded.as_ref().or(self.data.as_ref())
    }

    pub fn bounds(&self) -> Support {
        self.bounds
    }

    /// The values and their weights, unless there are too many rows.
    pub fn rows_up_to(&self, most: usize) -> Option<(Vec<f64>, Vec<f64>)> {
        let rows = 0..self.rows.len();
        (rows.len() <= most).then(|| (self.rows.values.to_vec(), rows.map(|row| self.weight(row)).collect()))
    }

    /// A row's weight with its count, as a share of at most 1.
    fn weight(&self, row: usize) -> f64 {
        self.rows.weight(row) * self.counts.map_or(1.0, |counts| counts[row] / f64::from(u32::MAX))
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

/// Sorted blocks, and the recording unit if they are bins that hide it.
fn blocks_of(
    rows: Rows,
    counts: Option<&[f64]>,
    reducer: Option<&Reducer>,
    range: (f64, f64),
    runner: &Runner,
) -> Result<(Vec<Block>, Option<f64>)> {
    match (counts, reducer) {
        (Some(counts), _) => Ok((tables::counted_values(rows, counts), None)),
        (None, Some(reducer)) => reducer.blocks(rows, range),
        (None, None) => Ok((rows.distinct_values(runner)?, None)),
    }
}

fn checked_range(rows: Rows, size: usize, bounds: Support, runner: &Runner) -> Result<(f64, f64)> {
    if size < 2 {
        return Err(Error::TooFew(size));
    }
    match rows.finite_range(runner)? {
        None if rows.values.iter().any(|value| value.is_nan()) => Err(Error::Missing),
        None => Err(Error::Infinite),
        Some((lo, _)) if lo < bounds.0 => Err(Error::OutOfBounds(lo)),
        Some((_, hi)) if hi > bounds.1 => Err(Error::OutOfBounds(hi)),
        Some(range) => Ok(range),
    }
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

/// Brings the blocks to working units, and spreads them over their rounding cells.
fn to_cells(blocks: &mut [Block], frame: Frame, rounding: Rounding, support: Support) {
    blocks.iter_mut().for_each(|block| *block = block.mapped(|value| frame.inward(value)));
    if rounding != Rounding::Exact {
        rounding.spread(blocks);
        blocks.iter_mut().for_each(|block| *block = block.mapped(|value| value.clamp(support.0, support.1)));
    }
}
