//! Breaks for R's `hist()`, which must count the atoms too.

use super::bandwidth_for_atoms;
use crate::numeric::{order_statistic, sorted_distinct};
use crate::sample::Sample;

/// An atom this few bins from the others is reached by more bins like them, and a farther one by
/// one wide bin.
const MOST_ADDED: f64 = 8.0;

/// Extends the sorted `breaks` of a sample's continuous part, if it has one, over all its values.
pub fn extended(mut breaks: Vec<f64>, sample: &Sample) -> Vec<f64> {
    let ((lo, hi), (floor, ceiling)) = (sample.range, sample.bounds());
    if breaks.len() < 2 {
        let margin = bandwidth_for_atoms(sample);
        breaks = sample.atoms.iter().flat_map(|atom| [atom.value - margin, atom.value + margin]).collect();
        breaks.extend([lo - margin.max(f64::EPSILON * lo.abs()), hi + margin.max(f64::EPSILON * hi.abs())]);
    } else {
        let last = breaks.len() - 1;
        let added = [beyond(breaks[0], breaks[1], lo), beyond(breaks[last], breaks[last - 1], hi)];
        breaks.extend(added.concat());
    }
    let inside = |point: f64| point.clamp(floor.max(f64::MIN), ceiling.min(f64::MAX));
    safe_from_fuzz(sorted_distinct(breaks.into_iter().map(inside).collect()))
}

/// `hist()` moves every break by 1e-7 of the range if there are up to three, and of the median bin if
/// there are over five. Where that is not small beside the narrowest bin, wide bins give up narrow ones.
fn safe_from_fuzz(mut breaks: Vec<f64>) -> Vec<f64> {
    loop {
        let widths: Vec<f64> = breaks.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let narrowest = widths.iter().copied().fold(f64::MAX, f64::min);
        let basis = match breaks.len() {
            ..=3 => widths.iter().sum(),
            4 | 5 => narrowest,
            _ => order_statistic(&mut widths.clone(), 0.5),
        };
        let is_wide = |bin: usize| widths[bin] > 1.01e3 * narrowest;
        let step = (1..widths.len()).find(|&bin| is_wide(bin - 1) != is_wide(bin));
        let Some(bin) = step.filter(|_| basis > 1.01e3 * narrowest) else { return breaks };
        let added = breaks[bin] + if is_wide(bin) { 1.01 * narrowest } else { -1.01 * narrowest };
        if added == breaks[bin] {
            return breaks;
        }
        breaks.insert(bin + usize::from(is_wide(bin)), added);
    }
}

/// The breaks that lead from the `end` of a histogram, whose last bin starts at `inner`, to `value`.
fn beyond(end: f64, inner: f64, value: f64) -> Vec<f64> {
    let step = end - inner;
    let is_beyond = |point: f64| if step > 0.0 { value > point } else { value < point };
    if !is_beyond(end) {
        return Vec::new();
    }
    let mut added: Vec<f64> = match (value - end) / step {
        bins if bins < MOST_ADDED => {
            (1..=1 + (bins + 1e-9) as u32).map(|bin| end + f64::from(bin) * step).collect()
        }
        _ => vec![value - 0.5 * step, value + 0.5 * step],
    };
    // At the limits of doubles, a step may overflow or be lost in rounding.
    added.retain(|point| point.is_finite());
    if added.iter().all(|&point| is_beyond(point)) {
        added.push(value);
    }
    added
}
