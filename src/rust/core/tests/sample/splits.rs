use super::*;
use vfold_core::sample::Data;
use vfold_core::sample::folds::{Fold, Split, split};
use vfold_core::{Error, Result};

fn folds(sample: &Sample, how: Split, seed: u64) -> Result<Vec<Fold>> {
    split(sample, sample.data.as_ref().unwrap(), how, 1, seed, &Runner::unwatched(1))
}

fn held_weight(data: &Data, fold: &Fold, below: f64) -> f64 {
    let held = fold.0.iter().filter(|&&(block, _)| data.blocks[block].at < below);
    held.map(|&(block, share)| share * data.blocks[block].weight).sum()
}

#[test]
fn folds_are_of_equal_size_and_use_every_row_once() {
    for values in
        [normal(0.0, 1.0, 103, 1), rounded(&normal(0.0, 1.0, 1003, 2), 0.2), normal(0.0, 1.0, 20_003, 3)]
    {
        let sample = plain(&values);
        let (data, n) = (sample.data.as_ref().unwrap(), values.len() as f64);
        let mut used = vec![0.0; data.blocks.len()];
        for fold in folds(&sample, Split::Folds(5), 1).unwrap() {
            assert!((n * held_weight(data, &fold, f64::INFINITY) - n / 5.0).abs() < 1.0);
            fold.0.iter().for_each(|&(block, share)| used[block] += share);
        }
        assert!(used.iter().all(|&share| is_near(share, 1.0, 1e-12)));
    }
}

/// Folds that were stratified, or dealt in turn, would vary too little.
#[test]
fn folds_vary_as_a_random_split_does() {
    const DRAWS: u64 = 2000;
    for values in
        [normal(0.0, 1.0, 500, 1), rounded(&normal(0.0, 1.0, 1000, 2), 0.4), normal(0.0, 1.0, 10_000, 3)]
    {
        let sample = plain(&values);
        let (data, n) = (sample.data.as_ref().unwrap(), values.len() as f64);
        let p: f64 = data.blocks.iter().filter(|block| block.at < 0.0).map(|block| block.weight).sum();
        let deviation =
            |seed| held_weight(data, &folds(&sample, Split::Folds(5), seed).unwrap()[0], 0.0) - p / 5.0;
        let variance = (0..DRAWS).map(|seed| deviation(seed).powi(2)).sum::<f64>() / DRAWS as f64;
        assert!(is_near(variance, 0.2 * 0.8 * p * (1.0 - p) / n, 0.1), "n = {n}");
    }
}

#[test]
fn copies_of_a_row_share_a_fold() {
    let values = resampled(&normal(0.0, 1.0, 300, 1), 2);
    let folds = folds(&plain(&values), Split::Folds(5), 1).unwrap();
    assert!(folds.iter().flat_map(|fold| &fold.0).all(|&(_, share)| share == 1.0));
}

#[test]
fn given_folds_skip_atoms() {
    let values = with_copies(&normal(5.0, 1.0, 30, 1), 0.0, 30);
    let sample = plain(&values);
    let thirds: Vec<usize> = (0..60).map(|row| row / 20).collect();
    let sizes: Vec<usize> =
        folds(&sample, Split::Given(&thirds), 1).unwrap().iter().map(|fold| fold.0.len()).collect();
    assert_eq!(sizes, [20, 10]);
    let halves: Vec<usize> = (0..60).map(|row| row / 30).collect();
    assert_eq!(folds(&sample, Split::Given(&halves), 1), Err(Error::TooFewFolds));
}
