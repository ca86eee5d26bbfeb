//! From rows in any order to one block for each distinct value.

use super::data::{effective_count, Block};
use crate::runner::Runner;
use crate::Result;
use std::cmp::Ordering;

/// A bare value, or a value and its weight.
pub trait Row: Copy + Send + Sync {
    const WEIGHTED: bool;
    fn value(self) -> f64;
    fn weight(self) -> f64;
    fn order(&self, other: &Self) -> Ordering;
}

impl Row for f64 {
    const WEIGHTED: bool = false;
    #[inline(always)]
    fn value(self) -> f64 {
        self
    }
    #[inline(always)]
    fn weight(self) -> f64 {
        1.0
    }
    fn order(&self, other: &Self) -> Ordering {
        self.total_cmp(other)
    }
}

impl Row for (f64, f64) {
    const WEIGHTED: bool = true;
    #[inline(always)]
    fn value(self) -> f64 {
        self.0
    }
    #[inline(always)]
    fn weight(self) -> f64 {
        self.1
    }
    fn order(&self, other: &Self) -> Ordering {
        self.0.total_cmp(&other.0).then(self.1.total_cmp(&other.1))
    }
}

/// Sorts in pieces short enough to be interrupted between them.
fn sort<R: Row>(rows: &mut [R], runner: &Runner) -> Result<()> {
    runner.check()?;
    if rows.len() <= 1 << 22 {
        rows.sort_unstable_by(R::order);
        return Ok(());
    }
    let (lower, _, upper) = rows.select_nth_unstable_by(rows.len() / 2, R::order);
    sort(lower, runner)?;
    sort(upper, runner)
}

pub fn distinct_values<R: Row>(mut rows: Vec<R>, runner: &Runner) -> Result<Vec<Block>> {
    sort(&mut rows, runner)?;
    let mut blocks = Vec::with_capacity(rows.len().min(1 << 12));
    for piece in rows.chunk_by(|a, b| a.value() == b.value()) {
        let mut block = Block::point(piece[0].value() + 0.0, piece.len() as f64, piece.len() as u32);
        if R::WEIGHTED {
            block.weight = piece.iter().map(|row| row.weight()).sum();
            block.units =
                effective_count(1.0, piece.iter().map(|row| (row.weight() / block.weight).powi(2)).sum());
        }
        blocks.push(block);
        if blocks.len() % (1 << 20) == 0 {
            runner.check()?;
        }
    }
    Ok(blocks)
}

/// Joins values that differ only by the noise of arithmetic, such as 0.3 and 0.1 * 3: a few
/// values that agree to 13 digits, with nothing else near them.
pub fn merge_float_noise(blocks: &mut Vec<Block>) {
    let typical = blocks[blocks.len() / 2].at.abs();
    let close = |a: &Block, b: &Block| b.hi - a.lo <= 2e-13 * a.at.abs().max(typical);
    if !blocks.windows(2).any(|pair| close(&pair[0], &pair[1])) {
        return;
    }
    let mut merged: Vec<Block> = Vec::with_capacity(blocks.len());
    let mut end = 0;
    for run in blocks.chunk_by(close) {
        end += run.len();
        let (lo, hi) = (run[0].lo, run[run.len() - 1].hi);
        let gaps = [merged.last().map(|block| lo - block.hi), blocks.get(end).map(|block| block.lo - hi)];
        let apart = gaps.into_iter().flatten().reduce(f64::min).is_some_and(|gap| gap > 1e4 * (hi - lo));
        let repeated = run.len() == 2 || run.iter().any(|block| block.rows > 1);
        match run.iter().max_by_key(|block| block.rows) {
            Some(commonest) if apart && repeated && (2..=64).contains(&run.len()) => {
                let mut block = run[0];
                run[1..].iter().for_each(|next| block.absorb(next));
                merged.push(Block { lo: commonest.at, hi: commonest.at, at: commonest.at, ..block });
            }
            _ => merged.extend(run),
        }
    }
    *blocks = merged;
}
