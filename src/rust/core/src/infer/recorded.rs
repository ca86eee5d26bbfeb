//! The chance that a value is recorded as a given number.

use crate::law::Fitted;
use crate::sample::Side;

/// A `share` of the continuous part was rounded to `origin` plus a multiple of `unit`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Lattice {
    pub unit: f64,
    pub origin: f64,
    pub share: f64,
}

pub fn recorded_mass(fitted: &Fitted, lattices: &[Lattice], point: f64) -> f64 {
    // On a circle, the cell of an end is partly at the other.
    let images = match fitted.period {
        Some((lo, hi)) => &[point - (hi - lo), point, point + (hi - lo)][..],
        None => &[point][..],
    };
    let holds = |lattice: &&Lattice| {
        let steps = (point - lattice.origin) / lattice.unit;
        (steps - steps.round()).abs() < 0.3
    };
    let rounded = lattices.iter().filter(holds).map(|lattice| {
        lattice.share * images.iter().map(|&image| cell_mass(fitted, image, lattice.unit)).sum::<f64>()
    });
    rounded.fold(fitted.mass_at(point), |sum, mass| sum + mass)
}

fn cell_mass(fitted: &Fitted, point: f64, width: f64) -> f64 {
    // From the end that keeps its digits.
    let side = if fitted.smooth_beyond(Side::Lower, point) < 0.5 { Side::Lower } else { Side::Upper };
    let [from, to] = [-0.5, 0.5].map(|half| fitted.smooth_beyond(side, point + half * width));
    // Deep in a gap, both levels are one number.
    if from == to { width * fitted.density(point) } else { fitted.continuous() * (to - from).abs() }
}
