//! The peaks of a fit's continuous part.

use super::outline::{RIPPLE, slopes};
use crate::law::Fitted;
use crate::numeric::midpoint;
use crate::sample::Side;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Mode {
    pub location: f64,
    pub density: f64,
    /// Between the `dips`, without any atoms.
    pub mass: f64,
    /// The lowest points towards the next modes, or infinite.
    pub dips: (f64, f64),
}

/// A height of the density, and the stretch on which it has it.
#[derive(Clone, Copy)]
struct Level {
    height: f64,
    span: (f64, f64),
}

/// From left to right. A peak with less mass than `least`, as a share of the continuous part, joins
/// its neighbour.
pub fn modes(fitted: &Fitted, least: f64) -> Vec<Mode> {
    let (peaks, dips) = turns(fitted);
    let borders: Vec<f64> = [&[f64::NEG_INFINITY], &dips[..], &[f64::INFINITY]].concat();
    let mut modes: Vec<Mode> = Vec::with_capacity(peaks.len());
    for (peak, dips) in peaks.iter().zip(borders.windows(2)) {
        let [from, to] = [dips[0], dips[1]].map(|dip| fitted.smooth_beyond(Side::Lower, dip));
        let (location, density) = (midpoint(peak.span.0, peak.span.1), fitted.tabled() * peak.height);
        let mode =
            Mode { location, density, mass: fitted.continuous() * (to - from), dips: (dips[0], dips[1]) };
        match modes.last_mut() {
            Some(last) if last.mass.min(mode.mass) < least * fitted.continuous() => {
                let (mass, dips) = (last.mass + mode.mass, (last.dips.0, mode.dips.1));
                *last = Mode { mass, dips, ..if last.mass < mode.mass { mode } else { *last } };
            }
            _ => modes.push(mode),
        }
    }
    modes
}

/// The peaks, and the dips between them. A turn counts once the density has gone back by more than a ripple.
fn turns(fitted: &Fitted) -> (Vec<Level>, Vec<f64>) {
    let mut levels = slopes(&fitted.shape).into_iter().flat_map(|slope| {
        [0, 1].map(|end| Level { height: slope.heights[end], span: (slope.ends[end], slope.ends[end]) })
    });
    let (mut peaks, mut dips, mut sign) = (Vec::new(), Vec::new(), 1.0);
    let Some(mut extreme) = levels.next() else { return (peaks, dips) };
    let mut is_at_extreme = true;
    for level in levels {
        let (gain, larger) = (sign * (level.height - extreme.height), level.height.max(extreme.height));
        if gain > 1e-9 * larger {
            (extreme, is_at_extreme) = (level, true);
        } else if gain >= -1e-9 * larger && is_at_extreme {
            extreme.span.1 = level.span.1;
        } else if gain < -RIPPLE * larger {
            match sign > 0.0 {
                true => peaks.push(extreme),
                false => dips.push(midpoint(extreme.span.0, extreme.span.1)),
            }
            (extreme, is_at_extreme, sign) = (level, true, -sign);
        } else {
            is_at_extreme = false;
        }
    }
    peaks.extend((sign > 0.0).then_some(extreme));
    (peaks, dips)
}
