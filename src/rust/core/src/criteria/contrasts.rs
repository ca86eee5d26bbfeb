//! The classical criteria, which score each candidate by itself on one fold.

use crate::mesh::{Occupied, Validation};

/// Below this mass, the difference of two levels of a distribution function may be too rough for
/// a logarithm.
const ROUGH_MASS: f64 = 1e-7;

/// The integral of the squared density, less twice its mean on the fold.
pub fn least_squares(masses: &[f64], widths: &[f64], fold: &Validation) -> f64 {
    let norm: f64 = masses.iter().zip(widths).map(|(mass, width)| mass * mass / width).sum();
    let fit: f64 = fold.iter().map(|held| held.share * masses[held.cell] / widths[held.cell]).sum();
    norm - 2.0 * fit
}

/// Minus the mean log-density on the fold. `far` gives the log-density deep in a tail, if it can.
pub fn kullback_leibler(
    masses: &[f64],
    widths: &[f64],
    fold: &Validation,
    far: impl Fn(f64) -> Option<f64>,
) -> f64 {
    let log_density = |held: &Occupied| {
        let exact = (masses[held.cell] < ROUGH_MASS).then(|| far(held.at)).flatten();
        exact.unwrap_or_else(|| (masses[held.cell] / widths[held.cell]).ln())
    };
    -fold.iter().map(|held| held.share * log_density(held)).sum::<f64>()
}
