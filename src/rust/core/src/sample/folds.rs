//! Splits a sample into folds, and hands out the training set of each.

use super::Sample;
use super::data::{Block, Data};
use super::rows::{BETWEEN_CHECKS, Sums};
use crate::runner::Runner;
use crate::{Error, Result};
use foldhash::fast::FixedState;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;
use std::collections::HashMap;
use std::sync::OnceLock;

/// Folds are fitted this many at a time, so that a linear estimator can take them together.
pub const LANES: usize = 8;

#[derive(Debug, Clone, Copy)]
pub enum Split<'a> {
    Folds(usize),
    /// The share of the data kept for validation.
    Holdout(f64),
    /// A fold for each row, numbered from 0.
    Given(&'a [usize]),
}

/// The validation part of a split: blocks in order, each with the share of its weight held out.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Fold(pub Vec<(usize, f64)>);

impl Fold {
    /// All of the `data`.
    pub fn everything(data: &Data) -> Self {
        Self((0..data.blocks.len()).map(|block| (block, 1.0)).collect())
    }

    /// The `data` without this fold.
    pub fn training(&self, data: &Data) -> Data {
        let mut blocks = data.blocks.clone();
        for &(index, share) in &self.0 {
            let (block, kept) = (blocks[index], remainder(share));
            let part = |count: u32| ((f64::from(count) * kept + 0.5) as u32).max(1);
            blocks[index] = Block {
                weight: block.weight * kept,
                rows: part(block.rows),
                units: part(block.units),
                ..block
            };
        }
        blocks.retain(|block| block.weight > 0.0);
        // A fold may hold all the weight that doubles can tell from the whole.
        data.with_blocks(if blocks.is_empty() { data.blocks.clone() } else { blocks })
    }
}

/// Shares that add up to 1 leave a residue, which must not pass for data.
fn remainder(share: f64) -> f64 {
    if share > 1.0 - 1e-13 { 0.0 } else { 1.0 - share }
}

/// The folds of `repeats` independent splits, one split after another.
pub fn split(
    sample: &Sample,
    data: &Data,
    how: Split,
    repeats: usize,
    seed: u64,
    runner: &Runner,
) -> Result<Vec<Fold>> {
    let (sizes, used) = match how {
        Split::Given(labels) => return given(sample, data, labels, runner),
        Split::Folds(count) => {
            let sizes = even_sizes(data, count);
            let used = sizes.len();
            (sizes, used)
        }
        Split::Holdout(share) => {
            let units = units(data);
            let held = ((share * f64::from(units)).round() as u32).clamp(1, units - 1);
            (vec![held, units - held], 1)
        }
    };
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut folds = Vec::with_capacity(repeats * used);
    for _ in 0..repeats {
        runner.check()?;
        folds.extend(deal(&data.blocks, &sizes, &mut rng).into_iter().take(used));
    }
    Ok(folds)
}

/// One split of a training set into `count` folds.
pub fn split_again(training: &Data, count: usize, seed: u64) -> Vec<Fold> {
    deal(&training.blocks, &even_sizes(training, count), &mut Xoshiro256PlusPlus::seed_from_u64(seed))
}

fn units(data: &Data) -> u32 {
    data.blocks.iter().map(|block| block.units).sum()
}

fn even_sizes(data: &Data, count: usize) -> Vec<u32> {
    let units = units(data);
    let count = (count as u32).min(units);
    (0..count).map(|fold| (units + fold) / count).collect()
}

/// Deals the units of all blocks at random into folds of the given sizes.
fn deal(blocks: &[Block], sizes: &[u32], rng: &mut impl RngExt) -> Vec<Fold> {
    let mut folds: Vec<Fold> =
        sizes.iter().map(|&size| Fold(Vec::with_capacity(blocks.len().min(size as usize)))).collect();
    let mut room = sizes.to_vec();
    let is_large = |block: &Block| block.units as usize >= 3 * sizes.len().max(4);
    // Large blocks draw a count for each fold, at a cost that does not grow with the block.
    let mut counts = Vec::with_capacity(sizes.len() * blocks.iter().filter(|block| is_large(block)).count());
    let mut left: u32 = room.iter().sum();
    for block in blocks.iter().filter(|block| is_large(block)) {
        let (mut draws, mut pool) = (block.units, left);
        left -= draws;
        for space in &mut room {
            let count = hypergeometric(pool, *space, draws, rng);
            (pool, draws, *space) = (pool - *space, draws - count, *space - count);
            counts.push(count);
        }
    }
    // The other units take the places that remain, shuffled.
    let mut places: Vec<u32> = Vec::with_capacity(left as usize);
    room.iter().zip(0..).for_each(|(&space, fold)| places.resize(places.len() + space as usize, fold));
    places.shuffle(rng);
    let (mut counts, mut places) = (counts.into_iter(), places.into_iter());
    let mut tally = vec![0; sizes.len()];
    for (index, block) in blocks.iter().enumerate() {
        let (units, each) = (block.units as usize, f64::from(block.units).recip());
        if units < sizes.len() {
            for fold in places.by_ref().take(units) {
                match folds[fold as usize].0.last_mut() {
                    Some((last, share)) if *last == index => *share += each,
                    _ => folds[fold as usize].0.push((index, each)),
                }
            }
            continue;
        }
        if is_large(block) {
            tally.iter_mut().zip(counts.by_ref()).for_each(|(total, count)| *total = count);
        } else {
            tally.fill(0);
            places.by_ref().take(units).for_each(|fold| tally[fold as usize] += 1);
        }
        for (fold, &count) in folds.iter_mut().zip(&tally).filter(|&(_, &count)| count > 0) {
            fold.0.push((index, f64::from(count) * each));
        }
    }
    folds
}

/// The number of `marked` among `draws` from `pool`, by the normal law with the exact mean and
/// variance. An exact sampler costs more than all the rest of a bandwidth search.
fn hypergeometric(pool: u32, marked: u32, draws: u32, rng: &mut impl RngExt) -> u32 {
    let (least, most) = (draws.saturating_sub(pool - marked), draws.min(marked));
    if least == most {
        return least;
    }
    let [pool, marked, draws] = [pool, marked, draws].map(f64::from);
    let share = marked / pool;
    let variance = draws * share * (1.0 - share) * ((pool - draws) / (pool - 1.0));
    let rounding_variance = 1.0 / 12.0;
    let noise = (variance - rounding_variance).max(0.0).sqrt() * rng.sample::<f64, _>(StandardNormal);
    ((draws * share + noise + 0.5) as u32).clamp(least, most)
}

fn given(sample: &Sample, data: &Data, labels: &[usize], runner: &Runner) -> Result<Vec<Fold>> {
    let mut held: HashMap<(usize, usize), Sums, FixedState> = HashMap::default();
    let mut totals = vec![Sums::default(); data.blocks.len()];
    for (row, &label) in labels.iter().enumerate() {
        if row % BETWEEN_CHECKS == 0 {
            runner.check()?;
        }
        if let Some(block) = sample.locate(data, row) {
            held.entry((label, block)).or_default().add(sample.weight(row));
            totals[block].add(sample.weight(row));
        }
    }
    let mut shares: Vec<(usize, usize, f64)> = held
        .into_iter()
        .map(|((label, block), sums)| (label, block, sums.weight() / totals[block].weight()))
        .collect();
    shares.sort_unstable_by_key(|&(label, block, _)| (label, block));
    let fold =
        |run: &[(usize, usize, f64)]| Fold(run.iter().map(|&(_, block, share)| (block, share)).collect());
    let folds: Vec<Fold> = shares.chunk_by(|a, b| a.0 == b.0).map(fold).collect();
    if folds.len() < 2 {
        return Err(Error::TooFewFolds);
    }
    Ok(folds)
}

/// Up to [`LANES`] folds with their training sets. An empty fold trains on the whole sample.
pub struct Batch<'a> {
    pub data: &'a Data,
    pub folds: &'a [Fold],
    /// For each block, its weight in the training set of each fold; 0 in unused lanes.
    pub kept: Vec<[f64; LANES]>,
    trainings: [OnceLock<Data>; LANES],
}

impl<'a> Batch<'a> {
    pub fn new(data: &'a Data, folds: &'a [Fold]) -> Self {
        let used: [f64; LANES] = std::array::from_fn(|lane| f64::from(lane < folds.len()));
        let mut kept: Vec<[f64; LANES]> =
            data.blocks.iter().map(|block| used.map(|on| on * block.weight)).collect();
        for (lane, fold) in folds.iter().enumerate() {
            for &(block, share) in &fold.0 {
                kept[block][lane] *= remainder(share);
            }
        }
        Self { data, folds, kept, trainings: Default::default() }
    }

    pub fn training(&self, lane: usize) -> &Data {
        self.trainings[lane].get_or_init(|| self.folds[lane].training(self.data))
    }
}
