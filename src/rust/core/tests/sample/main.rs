//! What `Sample::prepare` makes of the data that people really have.

mod atoms;
mod duplicates;
mod extremes;
mod large;
mod rounding;
mod splits;

use rand::{RngExt, SeedableRng};
use rand_distr::{Distribution, StandardNormal};
use rand_xoshiro::Xoshiro256PlusPlus as Generator;
use vfold_core::runner::Runner;
use vfold_core::sample::{Input, Keep, Sample};

fn seeds_for(n: usize) -> u64 {
    if n > 10_000 { 3 } else { 40 }
}

fn draw(law: impl Distribution<f64>, n: usize, seed: u64) -> Vec<f64> {
    Generator::seed_from_u64(seed).sample_iter(law).take(n).collect()
}

fn normal(mean: f64, sd: f64, n: usize, seed: u64) -> Vec<f64> {
    mapped(&draw(StandardNormal, n, seed), |z| mean + sd * z)
}

fn mapped(values: &[f64], map: impl Fn(f64) -> f64) -> Vec<f64> {
    values.iter().copied().map(map).collect()
}

fn rounded(values: &[f64], unit: f64) -> Vec<f64> {
    mapped(values, |value| (value / unit).round() * unit)
}

fn with_copies(values: &[f64], value: f64, copies: usize) -> Vec<f64> {
    [values, &vec![value; copies]].concat()
}

fn resampled(values: &[f64], seed: u64) -> Vec<f64> {
    let mut rng = Generator::seed_from_u64(!seed);
    values.iter().map(|_| values[rng.random_range(0..values.len())]).collect()
}

fn prepared<'a>(input: Input<'a, '_>) -> Sample<'a> {
    Sample::prepare(input, Keep::Fine, &Runner::unwatched(1)).unwrap()
}

fn plain(values: &[f64]) -> Sample<'_> {
    prepared(Input::plain(values))
}

fn size(values: &[f64]) -> f64 {
    plain(values).data.unwrap().size
}

fn is_near(found: f64, truth: f64, share: f64) -> bool {
    (found - truth).abs() <= share * truth.abs()
}

/// Checks `holds` on samples of each size. A statistical test may fail for one seed in twenty.
#[track_caller]
fn assert_usually(sizes: &[usize], holds: impl Fn(usize, u64) -> bool) {
    for &n in sizes {
        let seeds = seeds_for(n);
        let failed: Vec<u64> = (0..seeds).filter(|&seed| !holds(n, seed)).collect();
        assert!(failed.len() as u64 <= seeds / 20, "n = {n} fails for seeds {failed:?}");
    }
}
