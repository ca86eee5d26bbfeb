//! The values round the median of a large sample, found in one pass.

use crate::Result;
use crate::numeric::vectorized;
use crate::runner::Runner;
use crate::sample::rows::{CHUNK, Rows};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use std::ops::Range;

/// Ties are looked for among this many successive values, of which a few may tie by chance.
const INSPECTED: usize = 96;
const CHANCE_TIES: usize = 2;

pub struct Middle {
    /// In no particular order.
    pub values: Vec<f64>,
    pub lo: f64,
    pub hi: f64,
    /// The share of the sample that they are.
    pub share: f64,
    pub has_ties: bool,
}

impl Middle {
    /// Needs a good many more than `INSPECTED` rows.
    pub fn of(rows: Rows, runner: &Runner) -> Result<Self> {
        let (n, reach) = (rows.len(), (rows.len() / 128).max(INSPECTED / 2));
        let mut values = ranked(rows, n / 2 - reach..n / 2 + reach, runner)?;
        let hi = values.iter().copied().fold(f64::MIN, f64::max);
        values.select_nth_unstable_by(INSPECTED - 1, f64::total_cmp);
        let lowest = &mut values[..INSPECTED];
        lowest.sort_unstable_by(f64::total_cmp);
        let has_ties = lowest.windows(2).filter(|pair| pair[0] == pair[1]).count() > CHANCE_TIES;
        Ok(Self { lo: values[0], hi, share: values.len() as f64 / n as f64, has_ties, values })
    }
}

/// The values with these `ranks`, in any order.
fn ranked(rows: Rows, ranks: Range<usize>, runner: &Runner) -> Result<Vec<f64>> {
    // A random pilot brackets them. It only saves time: the result does not depend on it.
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let size = 4 * rows.len().isqrt();
    let mut pilot: Vec<f64> = (0..size).map(|_| rows.values[rng.random_range(0..rows.len())]).collect();
    let three_standard_errors = 1.5 * (size as f64).sqrt();
    let mut margin = three_standard_errors;
    loop {
        let mut pilot_at = |rank: usize, shift: f64| {
            let place = rank as f64 / rows.len() as f64 * size as f64 + shift;
            if (0.0..size as f64).contains(&place) {
                *pilot.select_nth_unstable_by(place as usize, f64::total_cmp).1
            } else {
                shift * f64::INFINITY
            }
        };
        let (lo, hi) = (pilot_at(ranks.start, -margin), pilot_at(ranks.end, margin));
        if let Some(values) = Bracket::of(rows, lo, hi, runner)?.ranked(&ranks) {
            return Ok(values);
        }
        margin *= 4.0;
    }
}

/// The values between two ends. Those on an end are only counted, since they may be most of all.
#[derive(Default)]
struct Bracket {
    lo: f64,
    hi: f64,
    below_lo: usize,
    up_to_lo: usize,
    up_to_hi: usize,
    inside: Vec<f64>,
}

impl Bracket {
    fn of(rows: Rows, lo: f64, hi: f64, runner: &Runner) -> Result<Self> {
        let empty = || Self { lo, hi, ..Self::default() };
        let parts = rows.scan(runner, empty, |bracket, chunk| bracket.add(chunk.values))?;
        let joined = parts.into_iter().reduce(|mut all, part| {
            all.below_lo += part.below_lo;
            all.up_to_lo += part.up_to_lo;
            all.up_to_hi += part.up_to_hi;
            all.inside.extend(part.inside);
            all
        });
        Ok(joined.unwrap_or_else(empty))
    }

    fn add(&mut self, chunk: &[f64]) {
        let (lo, hi) = (self.lo, self.hi);
        vectorized(
            #[inline(always)]
            || {
                let (mut below_lo, mut up_to_lo, mut up_to_hi) = (0, 0, 0);
                for &value in chunk {
                    below_lo += usize::from(value < lo);
                    up_to_lo += usize::from(value <= lo);
                    up_to_hi += usize::from(value <= hi);
                }
                self.below_lo += below_lo;
                self.up_to_lo += up_to_lo;
                self.up_to_hi += up_to_hi;
            },
        );
        // Without a branch, which would be mispredicted.
        let (mut kept, mut count) = ([0.0; CHUNK], 0);
        for &value in chunk {
            kept[count % CHUNK] = value;
            count += usize::from((value > lo) & (value < hi));
        }
        self.inside.extend_from_slice(&kept[..count]);
    }

    /// `None` if some of the `ranks` lie outside the bracket.
    fn ranked(self, ranks: &Range<usize>) -> Option<Vec<f64>> {
        if ranks.start < self.below_lo || ranks.end > self.up_to_hi {
            return None;
        }
        let mut values = self.inside;
        let inside = self.up_to_lo..self.up_to_lo + values.len();
        let [first, end] =
            [ranks.start, ranks.end].map(|rank| rank.clamp(inside.start, inside.end) - inside.start);
        if end < values.len() {
            values.select_nth_unstable_by(end, f64::total_cmp);
            values.truncate(end);
        }
        if first < values.len() {
            values.select_nth_unstable_by(first, f64::total_cmp);
        }
        values.drain(..first);
        let on_lo = ranks.end.min(inside.start).saturating_sub(ranks.start);
        values.resize(values.len() + on_lo, self.lo);
        values.resize(ranks.len(), self.hi);
        Some(values)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::normal;

    #[test]
    fn ranks_are_those_of_a_full_sort() {
        for (seed, unit) in (0..200).zip([1e-12, 0.01, 0.3, 10.0].into_iter().cycle()) {
            let mut values: Vec<f64> = normal(3000, seed).iter().map(|z| (z / unit).round()).collect();
            let mut found = ranked(Rows::new(&values, None), 1400..1600, &Runner::unwatched(1)).unwrap();
            found.sort_by(f64::total_cmp);
            values.sort_by(f64::total_cmp);
            assert_eq!(found, values[1400..1600]);
        }
    }
}
