//! What a fit may have smoothed away.
//!
//! The root of the truth over the fit is taken for a stationary Gaussian process on the scale of the
//! fit's levels, of unknown size and smoothness. The roots of the counts in equal runs of levels observe
//! it with equal noise. So its cosine coefficients are independent, and its posterior is a finite
//! mixture of Gaussians.

use super::tally::{MOST_CELLS, Tally};
use crate::numeric::interpolate;
use ndarray::{Array1, Array2, Axis, s};

use std::f64::consts::{PI, SQRT_2};

/// The process has most power at one of these cosines. The first is what a named law could miss.
const ROUGHNESSES: [f64; 4] = [2.5, 5.0, 10.0, 20.0];

/// Beyond these, the roughest has next to no power.
const COSINES: usize = 56;

/// Its standard deviation is at least this over the root of the sample size: a misfit too small to detect.
/// In a smaller sample than `SMALL_SAMPLE` it grows faster, since whole peaks can hide there. Both were set on
/// the densities of `bench/coverage.R`.
const LEAST_SIZE: f64 = 0.48;
const SMALL_SAMPLE: f64 = 400.0;

/// It is tried at this many sizes, each this many times the last.
const SIZES: i32 = 14;
const SIZE_RATIO: f64 = 1.5;

/// The root of one density over another has mean square 1, so it cannot vary without limit. Few cells would
/// not rule that out.
const MOST_VARIANCE: f64 = 1.0;

/// The posterior, by its first two moments.
pub struct Misfit {
    /// At each wanted level, twice the change in the root of the density, as a share of that root.
    pub mean: Array1<f64>,
    /// Rows of such changes, which are independent and each one standard deviation.
    pub errors: Array2<f64>,
}

/// Each cosine's share of the variance. The lowest get little, since the fit has taken them up.
fn spectrum(roughness: f64) -> Array1<f64> {
    let squares = Array1::from_shape_fn(COSINES, |k| ((k + 1) as f64 / roughness).powi(2));
    let powers = squares.mapv(|square| square * (-square).exp());
    &powers / powers.sum()
}

fn cosines(count: usize, levels: &[f64]) -> Array2<f64> {
    Array2::from_shape_fn((count, levels.len()), |(k, at)| SQRT_2 * (PI * (k + 1) as f64 * levels[at]).cos())
}

impl Misfit {
    /// `fitted` and `seen` are from [`Tally::levels`]. The process is `wanted` at some levels of the fit.
    pub fn new(tally: &Tally, (fitted, seen): &(Vec<f64>, Vec<f64>), wanted: &[f64]) -> Self {
        let (runs, noise) = (tally.shares.len().clamp(2, MOST_CELLS as usize), tally.noises().sum::<f64>());
        let level = |run: usize| interpolate(fitted, seen, run as f64 / runs as f64);
        let root = |run: usize| 2.0 * ((level(run + 1) - level(run)).max(0.0) * runs as f64).sqrt();
        let middles: Vec<f64> = (0..runs).map(|run| (run as f64 + 0.5) / runs as f64).collect();
        let count = (runs - 1).min(COSINES);
        let mut observed = Array1::zeros(COSINES);
        observed
            .slice_mut(s![..count])
            .assign(&(cosines(count, &middles).dot(&Array1::from_shape_fn(runs, root)) / runs as f64));
        let least = LEAST_SIZE * (SMALL_SAMPLE * noise).clamp(1.0, 8.0).powf(0.3);
        // A gain is a coefficient's posterior variance over the noise, and the share of it that is signal.
        let (mut gains, mut logs) = (Vec::new(), Vec::new());
        for (roughness, step) in
            ROUGHNESSES.into_iter().flat_map(|roughness| (0..SIZES).map(move |step| (roughness, step)))
        {
            let spectrum = spectrum(roughness);
            let variance = (least * SIZE_RATIO.powi(step)).powi(2);
            if step > 0 && variance * noise > MOST_VARIANCE {
                continue;
            }
            // A cosine finer than the runs is not observed, and keeps its prior variance.
            let posterior = |k: usize| {
                variance * spectrum[k] / if k < count { 1.0 + variance * spectrum[k] } else { 1.0 }
            };
            let gain = Array1::from_shape_fn(COSINES, posterior);
            let terms = gain
                .iter()
                .zip(&observed)
                .take(count)
                .map(|(gain, y)| (1.0 - gain).ln() + gain * y * y / noise);
            logs.push(0.5 * terms.sum::<f64>());
            gains.push(gain);
        }
        let top = logs.iter().copied().fold(f64::MIN, f64::max);
        let chances = Array1::from_iter(logs.iter().map(|log| (log - top).exp()));
        let average = |of: &dyn Fn(f64) -> f64| {
            gains
                .iter()
                .zip(&chances)
                .fold(Array1::<f64>::zeros(COSINES), |sum, (gain, &chance)| sum + gain.mapv(of) * chance)
                / chances.sum()
        };
        let gain = average(&|gain| gain);
        let variances = &gain * noise + (average(&|gain| gain * gain) - gain.pow2()) * observed.pow2();
        let basis = cosines(COSINES, wanted);
        Self {
            mean: (gain * observed).dot(&basis),
            errors: basis * variances.abs().sqrt().insert_axis(Axis(1)),
        }
    }
}
