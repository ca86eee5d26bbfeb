//! The default bandwidths.

use crate::numeric::order_statistic;
use crate::sample::{Data, Side};

/// On data rounded to a unit, R's `density()` ripples below this many units.
pub const LEAST_UNITS: f64 = 0.6;

/// The best bandwidth is rarely under this share of the best histogram's bin width.
const RARELY_UNDER: f64 = 1.0 / 6.0;

/// The grid in octaves from there: thirds where the best bandwidth usually lies.
const OCTAVES: [f64; 14] = [
    -1.0,
    -0.5,
    0.0,
    1.0 / 3.0,
    2.0 / 3.0,
    1.0,
    4.0 / 3.0,
    5.0 / 3.0,
    2.0,
    7.0 / 3.0,
    8.0 / 3.0,
    3.0,
    3.5,
    4.0,
];

/// Past those it doubles, up to this many octaves, and past the next ones it quadruples.
const DOUBLING_UP_TO: usize = 7;
const MOST_OCTAVES: usize = 15;

/// No default bandwidth is narrower. Among a few dozen values, a narrow one wins only by chance.
fn floor(data: &Data) -> f64 {
    (spread_within_clusters(data) * (6.5 / data.size).min(0.5)).max(LEAST_UNITS * data.unit)
}

/// Many far-apart clusters inflate the spread, as most steps between deciles then cross a gap. The shorter
/// of forty steps do not.
fn spread_within_clusters(data: &Data) -> f64 {
    /// Such a step is a fifteenth of a normal law's spread, and by chance seldom a third of that.
    const MOST_STEPS: f64 = 45.0;
    let quantiles: [f64; 41] = std::array::from_fn(|index| data.quantile((index as f64 + 0.5) / 41.0));
    let mut steps: [f64; 40] = std::array::from_fn(|index| quantiles[index + 1] - quantiles[index]);
    let short = order_statistic(&mut steps, 0.4);
    if short > 0.0 { data.spread().min(MOST_STEPS * short) } else { data.spread() }
}

/// The least bandwidth that is likely to win.
pub fn likely_least(data: &Data) -> f64 {
    (RARELY_UNDER * data.detail()).max(floor(data))
}

/// From well under the finest detail of the data to the width of their bulk.
pub fn default_bandwidths(data: &Data) -> Vec<f64> {
    let (base, floor) = (likely_least(data), floor(data));
    let widest = (0.7 * (data.quantile(0.9) - data.quantile(0.1))).max(4.1 * base);
    let further = (5..DOUBLING_UP_TO).chain((DOUBLING_UP_TO..=MOST_OCTAVES).step_by(2));
    // Only a jump at an end, which the pilot may miss, calls for the narrowest ones.
    let jumps = Side::BOTH.iter().any(|side| side.is_abrupt(data));
    let octaves = OCTAVES
        .into_iter()
        .filter(|&octave| jumps || octave >= 0.0)
        .chain(further.map(|octave| octave as f64));
    let mut grid: Vec<f64> = octaves
        .map(|octave| (base * octave.exp2()).max(floor))
        .take_while(|&bandwidth| bandwidth < widest)
        .collect();
    grid.dedup();
    grid
}

/// For a sample with nothing to smooth but atoms at these sorted `values`: narrow enough to keep
/// them apart, or a tenth of the only one.
pub fn fallback_bandwidth(values: &[f64], unit: f64) -> f64 {
    let closest = values.windows(2).map(|pair| 0.5 * pair[1] - 0.5 * pair[0]).reduce(f64::min);
    let own = closest.map_or(0.1 * values[0].abs(), |half_gap| 0.2 * half_gap).max(LEAST_UNITS * unit);
    if own > 0.0 { own } else { 0.1 }
}
