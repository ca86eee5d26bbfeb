//! Samples and fits for unit tests.

use crate::families::{Family, Purpose, fit_one};
use crate::law::BoxedLaw;
use crate::runner::Runner;
use crate::sample::{Data, Input, Keep, Sample, Support};
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;

pub fn normal(n: usize, seed: u64) -> Vec<f64> {
    Xoshiro256PlusPlus::seed_from_u64(seed).sample_iter(StandardNormal).take(n).collect()
}

pub fn uniform(n: usize, seed: u64) -> Vec<f64> {
    Xoshiro256PlusPlus::seed_from_u64(seed).random_iter().take(n).collect()
}

pub fn prepared(values: &[f64], bounds: Support, resolution: Option<f64>) -> Data {
    let input = Input { bounds, resolution, ..Input::plain(values) };
    Sample::prepare(input, Keep::Fine, &Runner::unwatched(1)).unwrap().data.unwrap()
}

pub fn fitted(family: &dyn Family, data: &Data, candidate: usize) -> BoxedLaw {
    fit_one(family, data, candidate, Purpose::Final).unwrap().unwrap()
}
