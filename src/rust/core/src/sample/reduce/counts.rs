//! Counts the rows at each value of a large sample, or at its commonest ones.

use crate::Result;
use crate::runner::Runner;
use crate::sample::data::Block;
use crate::sample::rows::{Rows, Sums};
use foldhash::fast::FixedState;
use std::collections::HashMap;
use std::hash::BuildHasher;

/// In a larger sample, an atom of any weight shows by crowding its bin.
const SKETCHED_UP_TO: usize = 50_000;
const OFTEN: u8 = 10;

#[derive(Clone, Copy, Default)]
pub struct Count {
    rows: u32,
    sums: Sums,
}

impl Count {
    #[inline(always)]
    pub fn add(&mut self, from: &Rows, row: usize) {
        self.rows += 1;
        if from.is_weighted() {
            self.sums.add(from.weight(row));
        }
    }

    pub fn block(&self, value: f64) -> Block {
        self.sums.weigh(Block::point(value, self.rows.into(), self.rows))
    }
}

/// By the bits of the value.
type Table = HashMap<u64, Count, FixedState>;

/// A sorted block for each distinct value, or `None` if there are more than `most`.
pub fn distinct_values(rows: Rows, most: usize, runner: &Runner) -> Result<Option<Vec<Block>>> {
    let mut parts = rows.scan(runner, Table::default, |table, chunk| {
        if table.len() <= most {
            for (row, value) in chunk.values.iter().enumerate() {
                // Adding zero makes the two zeros one value.
                table.entry((value + 0.0).to_bits()).or_default().add(&chunk, row);
            }
        }
    })?;
    let mut table = parts.swap_remove(0);
    for (bits, count) in parts.into_iter().flatten() {
        if table.len() > most {
            break;
        }
        let total = table.entry(bits).or_default();
        total.rows += count.rows;
        total.sums.join(&count.sums);
    }
    if table.len() > most {
        return Ok(None);
    }
    let mut blocks: Vec<Block> =
        table.into_iter().map(|(bits, count)| count.block(f64::from_bits(bits))).collect();
    blocks.sort_unstable_by(|a, b| a.at.total_cmp(&b.at));
    Ok(Some(blocks))
}

/// The values that at least `OFTEN` rows share, in a sample of up to `SKETCHED_UP_TO` rows.
pub fn often_repeated(rows: Rows, runner: &Runner) -> Result<Vec<f64>> {
    if rows.len() > SKETCHED_UP_TO {
        return Ok(Vec::new());
    }
    // Counting by hash alone is fast, and seldom lets a rare value through to be counted exactly.
    let mut sketch = vec![0_u8; rows.len().next_power_of_two()];
    let (hasher, mask) = (FixedState::default(), sketch.len() - 1);
    let slot = |value: f64| hasher.hash_one((value + 0.0).to_bits()) as usize & mask;
    for &value in rows.values {
        let count = &mut sketch[slot(value)];
        *count = count.saturating_add(1);
    }
    if sketch.iter().copied().max() < Some(OFTEN) {
        return Ok(Vec::new());
    }
    let suspects: Vec<f64> =
        rows.values.iter().copied().filter(|&value| sketch[slot(value)] >= OFTEN).collect();
    let values = Rows::new(&suspects, None).distinct_values(runner)?;
    Ok(values.iter().filter(|value| value.rows >= OFTEN.into()).map(|value| value.at).collect())
}
