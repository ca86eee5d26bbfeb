//! The default bandwidths.

use crate::sample::Data;

/// On data rounded to a unit, R's `density()` ripples below this many units.
const LEAST_UNITS: f64 = 0.6;

/// The narrowest bandwidth, as a share of the best histogram's bin width.
const NARROWEST: f64 = 1.0 / 6.0;

/// This many bandwidths rise by a quarter of an octave, and the rest by whole octaves.
const FINE_STEPS: usize = 22;

/// From well under the finest detail of the data to the width of their bulk.
pub fn default_bandwidths(data: &Data) -> Vec<f64> {
    let narrowest = (NARROWEST * data.detail()).max(LEAST_UNITS * data.unit);
    let widest = (0.5 * (data.quantile(0.9) - data.quantile(0.1))).max(2.0 * narrowest).min(narrowest * 1e6);
    let octaves = (0..FINE_STEPS)
        .map(|step| step as f64 / 4.0)
        .chain((FINE_STEPS.div_ceil(4)..).map(|octave| octave as f64));
    octaves
        .map(|octave| narrowest * octave.exp2())
        .take_while(|&bandwidth| bandwidth < 1.3 * widest)
        .collect()
}

/// For a sample with nothing to smooth but atoms at these sorted `values`: narrow enough to keep
/// them apart, or a tenth of the only one.
pub fn fallback_bandwidth(values: &[f64], unit: f64) -> f64 {
    let closest = values.windows(2).map(|pair| 0.5 * pair[1] - 0.5 * pair[0]).reduce(f64::min);
    let own = closest.map_or(0.1 * values[0].abs(), |half_gap| 0.2 * half_gap).max(LEAST_UNITS * unit);
    if own > 0.0 {
        own
    } else {
        0.1
    }
}
