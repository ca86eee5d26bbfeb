//! Checks incomplete rows, and sorts them by what they say. No result depends on their order.

use crate::runner::Runner;
use crate::sample::data::total_weight;
use crate::sample::reduce::Reducer;
use crate::sample::rows::{BETWEEN_CHECKS, Rows};
use crate::sample::{Block, Input, Keep, blocks_of};
use crate::{Error, Result};
use foldhash::fast::FixedState;
use std::collections::HashMap;

#[derive(Debug, Clone, Copy)]
pub struct Incomplete<'a> {
    /// The upper end of each row's set, which is its lower end if the value is exact.
    pub uppers: &'a [f64],
    /// What each row had to outlive to be seen.
    pub entries: Option<&'a [f64]>,
}

/// Weights are summed as whole numbers of this step, which add exactly.
const STEP: f64 = 1.0 / (1u64 << 60) as f64;

/// A row's weight, relative to the heaviest, and its count.
#[derive(Clone, Copy)]
struct Load(Option<f64>, Option<f64>);

impl Load {
    fn steps(self, power: i32) -> u128 {
        u128::from(self.0.map_or(1 << 60, |weight| ((weight.powi(power) / STEP) as u64).max(1)))
            * u128::from(self.1.map_or(1, |count| count as u64))
    }
}

/// One number from each of some rows.
#[derive(Default)]
pub struct Part {
    values: Vec<f64>,
    weights: Vec<f64>,
    counts: Vec<f64>,
    steps: u128,
}

impl Part {
    #[inline]
    fn push(&mut self, value: f64, load: Load) {
        self.values.push(value);
        self.weights.extend(load.0);
        self.counts.extend(load.1);
        self.steps += load.steps(1);
    }

    pub fn weight(&self) -> f64 {
        self.steps as f64 * STEP
    }

    pub fn input(&self) -> Input<'_, '_> {
        let [weights, counts] =
            [&self.weights, &self.counts].map(|all| (!all.is_empty()).then_some(&all[..]));
        Input { weights, counts, ..Input::plain(&self.values) }
    }

    /// The values as they stand, with weights as shares of a `total`.
    pub fn blocks(&self, total: f64, runner: &Runner) -> Result<Vec<Block>> {
        if self.values.is_empty() {
            return Ok(Vec::new());
        }
        let Input { values, weights, counts, .. } = self.input();
        let (rows, reducer) =
            (Rows::new(values, weights), Reducer::new(values.len(), Keep::Fine, false, &[], runner));
        let blocks = blocks_of(
            rows,
            counts,
            reducer.as_ref(),
            rows.finite_range(runner)?.ok_or(Error::Infinite)?,
            runner,
        )?
        .0;
        let scaling = self.weight() / total / total_weight(&blocks);
        Ok(blocks.into_iter().map(|block| block.heavier(scaling)).collect())
    }
}

#[derive(Default)]
pub struct Parts {
    pub exact: Part,
    pub censored: Part,
    pub entries: Part,
    /// The finite ends of the intervals.
    pub ends: Part,
    pub is_open_below: bool,
    pub total: f64,
    pub row_weight: f64,
    pub range: (f64, f64),
    pub size: usize,
    heaviest: f64,
}

impl Parts {
    pub fn new(input: Input, sets: Incomplete, runner: &Runner) -> Result<Self> {
        let heaviest = input.weights.map_or(1.0, |weights| weights.iter().copied().fold(0.0, f64::max));
        let mut parts = Self { heaviest, range: (f64::MAX, f64::MIN), ..Self::default() };
        let (mut total, mut squares, mut has_lower_end) = (0, 0, false);
        for (row, (&lo, &hi)) in input.values.iter().zip(sets.uppers).enumerate() {
            if row.is_multiple_of(BETWEEN_CHECKS) {
                runner.check()?;
            }
            let (load, entry) = (parts.load(input, row), sets.entries.map(|entries| entries[row]));
            let (least, most) = checked(lo, hi, entry, input.bounds)?;
            match (lo.is_finite(), hi.is_finite()) {
                (false, false) => continue,
                _ if lo == hi => parts.exact.push(lo, load),
                (true, false) => parts.censored.push(lo, load),
                (has_start, true) => {
                    [lo, hi]
                        .into_iter()
                        .skip(usize::from(!has_start))
                        .for_each(|end| parts.ends.push(end, load));
                    parts.is_open_below |= !has_start;
                }
            }
            entry
                .into_iter()
                .filter(|entry| entry.is_finite())
                .for_each(|entry| parts.entries.push(entry, load));
            has_lower_end |= lo.is_finite();
            parts.range = (parts.range.0.min(least + 0.0), parts.range.1.max(most + 0.0));
            (total, squares, parts.size) =
                (total + load.steps(1), squares + load.steps(2), parts.size + load.1.unwrap_or(1.0) as usize);
        }
        (parts.total, parts.row_weight) =
            (total as f64 * STEP, squares as f64 / total as f64 / (total as f64 * STEP));
        match parts.size {
            ..2 => Err(Error::TooFew(parts.size)),
            _ if !has_lower_end || parts.exact.steps + parts.ends.steps == 0 => Err(Error::AllCensored),
            _ => Ok(parts),
        }
    }

    #[inline]
    fn load(&self, input: Input, row: usize) -> Load {
        Load(
            input.weights.map(|weights| (weights[row] / self.heaviest).max(STEP)),
            input.counts.map(|counts| counts[row]),
        )
    }

    /// The rows with an upper end that are not exact, in order, between the nearest of the sorted `cuts`.
    pub fn intervals(
        &self,
        input: Input,
        sets: Incomplete,
        cuts: &[f64],
        runner: &Runner,
    ) -> Result<Vec<(Option<usize>, usize, f64)>> {
        let borders: Vec<f64> = cuts.windows(2).map(|pair| 0.5 * pair[0] + 0.5 * pair[1]).collect();
        let nearest = |point: f64| borders.partition_point(|&border| border < point);
        let mut found: HashMap<(Option<usize>, usize), u128, FixedState> = HashMap::default();
        let rows = input.values.iter().zip(sets.uppers).enumerate().take(if self.ends.steps > 0 {
            usize::MAX
        } else {
            0
        });
        for (row, (&lo, &hi)) in rows.filter(|(_, (lo, hi))| lo < hi && hi.is_finite()) {
            if row.is_multiple_of(BETWEEN_CHECKS) {
                runner.check()?;
            }
            let ends = match (lo.is_finite().then(|| nearest(lo)), nearest(hi)) {
                // Narrower than the cell that it lies in.
                (Some(first), end) if first == end && cuts.len() > 1 => {
                    let end = (end + usize::from(0.5 * lo + 0.5 * hi > cuts[end])).clamp(1, cuts.len() - 1);
                    (Some(end - 1), end)
                }
                ends => ends,
            };
            *found.entry(ends).or_default() += self.load(input, row).steps(1);
        }
        let mut found: Vec<_> = found.into_iter().collect();
        found.sort_unstable();
        Ok(found
            .into_iter()
            .map(|((first, end), steps)| (first, end, steps as f64 * STEP / self.total))
            .collect())
    }
}

/// The least and the greatest finite end of a row's set.
#[inline]
fn checked(lo: f64, hi: f64, entry: Option<f64>, bounds: (f64, f64)) -> Result<(f64, f64)> {
    if lo.is_nan() || hi.is_nan() || entry.is_some_and(f64::is_nan) {
        return Err(Error::Missing);
    }
    if lo == f64::INFINITY || hi == f64::NEG_INFINITY {
        return Err(Error::Infinite);
    }
    if lo > hi || entry.is_some_and(|entry| entry > lo) {
        return Err(Error::Reversed);
    }
    // A set may reach past a bound, but must have something inside.
    match (hi < bounds.0 || hi == bounds.0 && lo < hi, lo > bounds.1 || lo == bounds.1 && lo < hi) {
        (true, _) => Err(Error::OutOfBounds(hi)),
        (_, true) => Err(Error::OutOfBounds(lo)),
        _ => Ok((if lo.is_finite() { lo } else { hi }, if hi.is_finite() { hi } else { lo })),
    }
}
