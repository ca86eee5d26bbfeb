//! The user's rows, and the passes over them whose results ignore their order.

use super::data::{Block, effective_count};
use crate::Result;
use crate::numeric::{in_order, vectorized};
use crate::runner::Runner;
use std::cmp::Ordering;
use std::ops::Range;

/// Rows handled at a time: few enough to stay in the fastest cache.
pub const CHUNK: usize = 1024;

/// Long loops look for an interrupt after this many rows.
pub const BETWEEN_CHECKS: usize = 256 * CHUNK;

/// Relative weights are raised to this, so that their squares do not underflow.
const LIGHTEST: f64 = 1e-100;

/// Values, and their weights unless those are all equal.
#[derive(Debug, Clone, Copy)]
pub struct Rows<'a> {
    pub values: &'a [f64],
    weights: Option<&'a [f64]>,
    heaviest: f64,
}

impl<'a> Rows<'a> {
    pub fn new(values: &'a [f64], weights: Option<&'a [f64]>) -> Self {
        let heaviest = weights.map_or(1.0, |weights| weights.iter().copied().fold(0.0, f64::max));
        let weights = weights.filter(|weights| weights.iter().any(|&weight| weight != heaviest));
        Self { values, weights, heaviest }
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn is_weighted(&self) -> bool {
        self.weights.is_some()
    }

    /// Relative to the heaviest row of the sample.
    pub fn weight(&self, row: usize) -> f64 {
        self.weights.map_or(1.0, |weights| (weights[row] / self.heaviest).max(LIGHTEST))
    }

    fn part(&self, range: Range<usize>) -> Self {
        let weights = self.weights.map(|weights| &weights[range.clone()]);
        Self { values: &self.values[range], weights, ..*self }
    }

    /// Runs `visit` over every chunk of rows, with one accumulator for each thread.
    pub fn scan<T: Send>(
        &self,
        runner: &Runner,
        start: impl Fn() -> T + Sync,
        visit: impl Fn(&mut T, Rows) + Sync,
    ) -> Result<Vec<T>> {
        let nanoseconds = 2 * self.len();
        let each = self.len().div_ceil(runner.threads_for(nanoseconds));
        runner.map(self.len().div_ceil(each), nanoseconds, |thread| {
            let (first, end) = (thread * each, self.len().min((thread + 1) * each));
            let mut state = start();
            for row in (first..end).step_by(CHUNK) {
                if (row - first) % BETWEEN_CHECKS == 0 {
                    runner.check()?;
                }
                visit(&mut state, self.part(row..end.min(row + CHUNK)));
            }
            Ok(state)
        })
    }

    /// The least and greatest values, or `None` if any is not finite.
    pub fn finite_range(&self, runner: &Runner) -> Result<Option<(f64, f64)>> {
        const LANES: usize = 16;
        let start = || ([f64::MAX; LANES], [f64::MIN; LANES], [0.0; LANES]);
        let parts = self.scan(runner, start, |state, chunk| {
            let (mut lo, mut hi, mut zero) = *state;
            let mut last = [chunk.values[0]; LANES];
            let (groups, rest) = chunk.values.as_chunks::<LANES>();
            last[..rest.len()].copy_from_slice(rest);
            vectorized(
                #[inline(always)]
                || {
                    for group in groups.iter().chain([&last]) {
                        for lane in 0..LANES {
                            lo[lane] = if lo[lane] < group[lane] { lo[lane] } else { group[lane] };
                            hi[lane] = if hi[lane] > group[lane] { hi[lane] } else { group[lane] };
                            // Stays zero until it meets a value that is not finite.
                            zero[lane] += 0.0 * group[lane];
                        }
                    }
                    *state = (lo, hi, zero);
                },
            );
        })?;
        let lo = parts.iter().flat_map(|part| part.0).fold(f64::MAX, f64::min);
        let hi = parts.iter().flat_map(|part| part.1).fold(f64::MIN, f64::max);
        Ok(parts.iter().flat_map(|part| part.2).all(|zero| zero == 0.0).then_some((lo + 0.0, hi + 0.0)))
    }

    /// One block for each distinct value, from a sorted copy of the rows.
    pub fn distinct_values(&self, runner: &Runner) -> Result<Vec<Block>> {
        // Adding zero makes the two zeros one value.
        let values = self.values.iter().map(|value| value + 0.0);
        if !self.is_weighted() {
            // Integers sort faster.
            let keys = values.map(|value| in_order(value.to_bits() as i64)).collect();
            let block = |run: &[i64]| {
                let rows = run.len() as u32;
                Block::point(f64::from_bits(in_order(run[0]) as u64), rows.into(), rows)
            };
            return sorted_runs(keys, i64::cmp, i64::eq, block, runner);
        }
        let pairs = values.enumerate().map(|(row, value)| (value, self.weight(row))).collect();
        let order = |a: &(f64, f64), b: &(f64, f64)| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1));
        let block = |run: &[(f64, f64)]| {
            let weight: f64 = run.iter().map(|row| row.1).sum();
            let units = effective_count(weight, run.iter().map(|row| row.1 * row.1).sum());
            Block { units, ..Block::point(run[0].0, weight, run.len() as u32) }
        };
        sorted_runs(pairs, order, |a, b| a.0 == b.0, block, runner)
    }
}

fn sorted_runs<T>(
    mut items: Vec<T>,
    order: impl Fn(&T, &T) -> Ordering + Copy,
    same: impl Fn(&T, &T) -> bool,
    block: impl Fn(&[T]) -> Block,
    runner: &Runner,
) -> Result<Vec<Block>> {
    sort(&mut items, order, runner)?;
    let mut blocks = Vec::with_capacity(items.len().min(4 * CHUNK));
    for run in items.chunk_by(same) {
        blocks.push(block(run));
        if blocks.len() % BETWEEN_CHECKS == 0 {
            runner.check()?;
        }
    }
    Ok(blocks)
}

/// Sorts in pieces short enough to be interrupted between them.
fn sort<T>(items: &mut [T], order: impl Fn(&T, &T) -> Ordering + Copy, runner: &Runner) -> Result<()> {
    runner.check()?;
    if items.len() <= 8 * BETWEEN_CHECKS {
        items.sort_unstable_by(order);
        return Ok(());
    }
    let (lower, _, upper) = items.select_nth_unstable_by(items.len() / 2, order);
    sort(lower, order, runner)?;
    sort(upper, order, runner)
}

/// A copy of some rows.
#[derive(Debug, Clone, Default)]
pub struct Subset {
    values: Vec<f64>,
    /// Relative, and empty if the rows have none.
    weights: Vec<f64>,
}

impl Subset {
    pub fn push(&mut self, from: &Rows, row: usize) {
        self.values.push(from.values[row]);
        if from.is_weighted() {
            self.weights.push(from.weight(row));
        }
    }

    pub fn rows(&self) -> Rows<'_> {
        let weights = (!self.weights.is_empty()).then_some(&self.weights[..]);
        Rows { values: &self.values, weights, heaviest: 1.0 }
    }
}

/// Sums of relative weights and of their squares, kept as integers, which add exactly in any order.
#[derive(Debug, Clone, Copy, Default)]
pub struct Sums {
    weight: u128,
    squares: u128,
}

impl Sums {
    const STEPS: f64 = (1u64 << 62) as f64;

    pub fn add(&mut self, weight: f64) {
        let steps = |share: f64| ((share * Self::STEPS) as i64).max(1) as u128;
        self.join(&Self { weight: steps(weight), squares: steps(weight * weight) });
    }

    pub fn join(&mut self, other: &Self) {
        self.weight += other.weight;
        self.squares += other.squares;
    }

    pub fn weight(&self) -> f64 {
        self.weight as f64 / Self::STEPS
    }

    /// Gives `block` these weights, if any were added.
    pub fn weigh(&self, block: Block) -> Block {
        if self.weight == 0 {
            return block;
        }
        let units = effective_count(self.weight(), self.squares as f64 / Self::STEPS).min(block.rows);
        Block { weight: self.weight(), units, ..block }
    }
}
