//! Reduces a large sample to a few times sqrt(n) blocks, without sorting or copying it.
//!
//! Bins widen with their distance from the median, as floating-point numbers do, so wild values
//! cost little. They are placed by exact order statistics, so they follow a change of units and
//! ignore the order of the rows.

use super::data::{effective_count, Block};
use super::rows::{distinct_values, Row};
use crate::numeric::{midpoint, vectorized, OFF_GRID};
use crate::runner::Runner;
use crate::Result;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// Samples up to this size keep every value.
pub const EXACT_UP_TO: usize = 2000;

/// Rows handled at a time: few enough to stay in the fastest cache.
const CHUNK: usize = 1024;

/// Distances beyond this many doublings share one bin, which is then refined.
const MOST_OCTAVES: u64 = 48;

/// Sorted blocks of about `rows_per_bin` rows. Where values repeat, every value gets its own.
pub fn blocks<R: Row>(
    rows: &[R],
    range: (f64, f64),
    rows_per_bin: f64,
    runner: &Runner,
) -> Result<Vec<Block>> {
    let layout = if rows.len() > 256 { Layout::new(rows, range, rows_per_bin, runner)? } else { None };
    let Some(layout) = layout else {
        return distinct_values(rows.to_vec(), runner);
    };
    let bins = tally(rows, &layout, runner)?;
    let crowded = crowded_bins(&bins, rows_per_bin);
    let mut crowds = gather(rows, &layout, &crowded, runner)?.into_iter().zip(&crowded).peekable();
    let mut result = Vec::with_capacity(bins.len());
    for (index, bin) in bins.iter().enumerate().filter(|(_, bin)| bin.rows > 0) {
        if let Some((crowd, _)) = crowds.next_if(|&(_, &crowded)| crowded == index) {
            result.extend(blocks(&crowd, (bin.lo, bin.hi), rows_per_bin, runner)?);
        } else if bin.rows == 2 && bin.lo < bin.hi && !R::WEIGHTED {
            result.extend([bin.lo, bin.hi].map(|value| Block::point(value, 1.0, 1)));
        } else {
            result.push(bin.block::<R>());
        }
    }
    Ok(result)
}

/// Runs `visit` over every chunk of rows, with one accumulator for each thread.
fn scan<R: Row, T: Send>(
    rows: &[R],
    runner: &Runner,
    start: impl Fn() -> T + Sync,
    visit: impl Fn(&mut T, &[R]) + Sync,
) -> Result<Vec<T>> {
    let cost = 2 * rows.len();
    let parts: Vec<&[R]> = rows.chunks(rows.len().div_ceil(runner.threads_for(cost))).collect();
    runner.map(parts.len(), cost, |part| {
        let mut state = start();
        for stretch in parts[part].chunks(256 * CHUNK) {
            runner.check()?;
            stretch.chunks(CHUNK).for_each(|chunk| visit(&mut state, chunk));
        }
        Ok(state)
    })
}

/// The values ranked from `first` to `last`, in any order.
fn ranked<R: Row>(rows: &[R], first: usize, last: usize, runner: &Runner) -> Result<Vec<f64>> {
    // A random pilot brackets them. It only saves time: the result does not depend on it.
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let size = 4 * rows.len().isqrt();
    let mut pilot: Vec<f64> = (0..size).map(|_| rows[rng.random_range(0..rows.len())].value()).collect();
    let mut margin = 1.5 * (size as f64).sqrt();
    loop {
        let mut pilot_at = |rank: usize, shift: f64| match (rank * size / rows.len()) as f64 + shift {
            place if (0.0..size as f64).contains(&place) => {
                *pilot.select_nth_unstable_by(place as usize, f64::total_cmp).1
            }
            _ => shift * f64::INFINITY,
        };
        let (lo, hi) = (pilot_at(first, -margin), pilot_at(last, margin));
        let parts = scan(
            rows,
            runner,
            || (0, Vec::new()),
            |(below, inside): &mut (usize, Vec<f64>), chunk| {
                *below += vectorized(
                    #[inline(always)]
                    || chunk.iter().filter(|row| row.value() < lo).count(),
                );
                let (mut kept, mut count) = ([0.0; CHUNK], 0);
                for value in chunk.iter().map(|row| row.value()) {
                    kept[count % CHUNK] = value;
                    count += usize::from((value >= lo) & (value <= hi));
                }
                inside.extend_from_slice(&kept[..count]);
            },
        )?;
        let below: usize = parts.iter().map(|part| part.0).sum();
        let mut inside: Vec<f64> = parts.into_iter().flat_map(|part| part.1).collect();
        if below <= first && last < below + inside.len() {
            inside.select_nth_unstable_by(last - below, f64::total_cmp);
            inside.truncate(last - below + 1);
            inside.select_nth_unstable_by(first - below, f64::total_cmp);
            return Ok(inside.split_off(first - below));
        }
        margin *= 4.0;
    }
}

struct Layout {
    centre: f64,
    per_scale: f64,
    /// Bits of a distance's mantissa that do not count towards its bin.
    dropped_bits: u32,
    /// Bins below and above the centre.
    sides: (i64, i64),
}

impl Layout {
    /// `None` if values repeat in the middle of the sample: bins would hide the rounding, the
    /// atom or the duplicates.
    fn new<R: Row>(
        rows: &[R],
        range: (f64, f64),
        rows_per_bin: f64,
        runner: &Runner,
    ) -> Result<Option<Self>> {
        let (n, reach) = (rows.len(), (rows.len() / 128).max(48));
        let mut middle = ranked(rows, n / 2 - reach, n / 2 + reach, runner)?;
        let top = middle.iter().copied().fold(f64::MIN, f64::max);
        middle.select_nth_unstable_by(96, f64::total_cmp);
        let lowest = &mut middle[..97];
        lowest.sort_unstable_by(f64::total_cmp);
        let ties = lowest.windows(2).filter(|pair| pair[0] == pair[1]).count();
        let width = top - lowest[0];
        let per_scale = 4.0 * reach as f64 / n as f64 / width;
        if ties > 2 || !per_scale.is_normal() {
            return Ok(None);
        }
        let per_octave = (n as f64 / rows_per_bin / 4.0).log2().round().max(2.0) as u32;
        let centre = lowest[0] + OFF_GRID * width;
        let mut layout = Self { centre, per_scale, dropped_bits: 52 - per_octave, sides: (0, 0) };
        layout.sides = (layout.steps(range.0) + 1, layout.steps(range.1) + 1);
        Ok(Some(layout))
    }

    #[inline(always)]
    fn steps(&self, value: f64) -> i64 {
        let (distance, most) =
            ((value - self.centre).abs() * self.per_scale + 1.0, (1u64 << MOST_OCTAVES) as f64);
        let capped = if distance < most { distance } else { most };
        ((capped.to_bits() - 1f64.to_bits()) >> self.dropped_bits) as i64
    }

    fn len(&self) -> usize {
        (self.sides.0 + self.sides.1) as usize
    }

    fn locate<R: Row>(&self, chunk: &[R]) -> [u32; CHUNK] {
        let mut indices = [0; CHUNK];
        vectorized(
            #[inline(always)]
            || {
                for (index, row) in indices.iter_mut().zip(chunk) {
                    let steps = self.steps(row.value());
                    *index =
                        (self.sides.0 + if row.value() < self.centre { -1 - steps } else { steps }) as u32;
                }
            },
        );
        indices
    }
}

/// Weights are summed as integers, which is exact in any order. They are at most 1.
const WEIGHT_STEPS: f64 = (1u64 << 62) as f64;

#[derive(Clone, Copy)]
struct Bin {
    lo: f64,
    hi: f64,
    rows: u32,
    weight: u128,
    squares: u128,
}

impl Bin {
    const EMPTY: Self = Self { lo: f64::INFINITY, hi: f64::NEG_INFINITY, rows: 0, weight: 0, squares: 0 };

    #[inline(always)]
    fn join<R: Row>(&mut self, other: &Bin) {
        self.lo = if self.lo < other.lo { self.lo } else { other.lo };
        self.hi = if self.hi > other.hi { self.hi } else { other.hi };
        self.rows += other.rows;
        if R::WEIGHTED {
            self.weight += other.weight;
            self.squares += other.squares;
        }
    }

    fn block<R: Row>(&self) -> Block {
        let at = if self.lo < self.hi { midpoint(self.lo, self.hi) } else { self.lo };
        let mut block = Block { lo: self.lo, hi: self.hi, ..Block::point(at, self.rows.into(), self.rows) };
        if R::WEIGHTED {
            block.weight = self.weight.max(1) as f64 / WEIGHT_STEPS;
            block.units = effective_count(block.weight, self.squares as f64 / WEIGHT_STEPS).min(self.rows);
        }
        block
    }
}

fn tally<R: Row>(rows: &[R], layout: &Layout, runner: &Runner) -> Result<Vec<Bin>> {
    let mut parts = scan(
        rows,
        runner,
        || vec![Bin::EMPTY; layout.len()],
        |bins, chunk| {
            let fixed = |share: f64| (share * WEIGHT_STEPS) as i64 as u128;
            for (&index, row) in layout.locate(chunk).iter().zip(chunk) {
                let (value, weight) = (row.value(), row.weight());
                let single = Bin {
                    lo: value,
                    hi: value,
                    rows: 1,
                    weight: fixed(weight),
                    squares: fixed(weight * weight),
                };
                bins[index as usize].join::<R>(&single);
            }
        },
    )?;
    let mut bins = parts.swap_remove(0);
    for part in parts {
        bins.iter_mut().zip(&part).for_each(|(bin, other)| bin.join::<R>(other));
    }
    Ok(bins)
}

/// Bins that may hide an atom or a cluster.
fn crowded_bins(bins: &[Bin], rows_per_bin: f64) -> Vec<usize> {
    let rows = |index: usize| bins.get(index).map_or(0.0, |bin| f64::from(bin.rows));
    let is_crowded = |&index: &usize| {
        let (own, beside) = (rows(index), rows(index.wrapping_sub(1)).max(rows(index + 1)));
        let excess = own - 1.5 * beside;
        let outermost = index == 0 || index + 1 == bins.len();
        (own > 12.0 * rows_per_bin
            || excess > 0.0 && excess * excess > 9.0 * own
            || outermost && own > 2.0 && beside == 0.0)
            && bins[index].lo < bins[index].hi
    };
    (0..bins.len()).filter(is_crowded).collect()
}

/// The rows of each of the `wanted` bins.
fn gather<R: Row>(rows: &[R], layout: &Layout, wanted: &[usize], runner: &Runner) -> Result<Vec<Vec<R>>> {
    if wanted.is_empty() {
        return Ok(Vec::new());
    }
    let mut slots = vec![u32::MAX; layout.len()];
    wanted.iter().zip(0..).for_each(|(&index, slot)| slots[index] = slot);
    let mut parts = scan(
        rows,
        runner,
        || vec![Vec::new(); wanted.len()],
        |crowds, chunk| {
            for (&index, &row) in layout.locate(chunk).iter().zip(chunk) {
                if let Some(crowd) = crowds.get_mut(slots[index as usize] as usize) {
                    crowd.push(row);
                }
            }
        },
    )?;
    let mut crowds = parts.swap_remove(0);
    for part in parts {
        crowds.iter_mut().zip(part).for_each(|(crowd, more)| crowd.extend(more));
    }
    Ok(crowds)
}

/// The least and greatest values, or `None` if any is not finite.
pub fn finite_range(values: &[f64], runner: &Runner) -> Result<Option<(f64, f64)>> {
    const LANES: usize = 16;
    let start = || ([f64::MAX; LANES], [f64::MIN; LANES], [0.0; LANES]);
    let parts = scan(values, runner, start, |state, chunk| {
        let (mut lo, mut hi, mut zero) = *state;
        let mut last = [chunk[0]; LANES];
        let groups = chunk.chunks_exact(LANES);
        last[..groups.remainder().len()].copy_from_slice(groups.remainder());
        vectorized(
            #[inline(always)]
            || {
                for group in groups.chain([&last[..]]) {
                    for lane in 0..LANES {
                        lo[lane] = if lo[lane] < group[lane] { lo[lane] } else { group[lane] };
                        hi[lane] = if hi[lane] > group[lane] { hi[lane] } else { group[lane] };
                        zero[lane] += 0.0 * group[lane];
                    }
                }
                *state = (lo, hi, zero);
            },
        );
    })?;
    let lo = parts.iter().flat_map(|part| part.0).fold(f64::MAX, f64::min);
    let hi = parts.iter().flat_map(|part| part.1).fold(f64::MIN, f64::max);
    Ok(parts.iter().flat_map(|part| part.2).all(|zero| zero == 0.0).then_some((lo, hi)))
}

/// Bounds the number of blocks, whatever the tails. Dense neighbours join up to the size of a
/// bin. Far out, where values lie more than `spread` apart, they join over a twentieth of their
/// distance from `centre`.
pub fn coalesce(blocks: &mut Vec<Block>, centre: f64, spread: f64, rows_per_bin: f64) {
    let bin_width = 0.3 * spread / rows_per_bin;
    let mut previous_lo = f64::NEG_INFINITY;
    blocks.dedup_by(|next, kept| {
        let (span, rows) = (next.hi - kept.lo, f64::from(kept.rows + next.rows));
        let step = next.hi - std::mem::replace(&mut previous_lo, next.lo);
        let dense = span <= bin_width && rows <= rows_per_bin;
        let far_out =
            step > spread && span < 0.05 * (next.at - centre).abs() && f64::from(next.rows) < rows_per_bin;
        let joins = dense || far_out && kept.width() >= f64::from(kept.rows - 1) * 0.01 * spread;
        if joins {
            kept.absorb(next);
        }
        joins
    });
}
