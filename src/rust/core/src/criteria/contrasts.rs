//! The classical criteria, which score each candidate by itself on one fold.

use crate::cells::{Mesh, Occupied, Validation};

/// Below this mass, the difference of two levels of a distribution function may be too rough for
/// a logarithm.
const ROUGH_MASS: f64 = 1e-7;

/// The integral of the squared density, less twice its mean on the fold.
pub fn least_squares(masses: &[f64], mesh: &Mesh, fold: &Validation) -> f64 {
    let counted_density = |cell: usize| mesh.counts[cell] * masses[cell] / mesh.widths[cell];
    let norm: f64 = (0..masses.len()).map(|cell| masses[cell] * counted_density(cell)).sum();
    norm - 2.0 * fold.iter().map(|held| held.share * counted_density(held.cell)).sum::<f64>()
}

/// Minus the mean log-density on the fold. `far` gives the log-density deep in a tail, if it can.
pub fn kullback_leibler(
    masses: &[f64],
    mesh: &Mesh,
    fold: &Validation,
    far: impl Fn(f64) -> Option<f64>,
) -> f64 {
    let log_density = |held: &Occupied| {
        let exact = (masses[held.cell] < ROUGH_MASS).then(|| far(held.at)).flatten();
        exact.unwrap_or_else(|| (masses[held.cell] / mesh.widths[held.cell]).ln())
    };
    let counted = fold.iter().filter(|held| mesh.counts[held.cell] > 0.0);
    -counted.map(|held| mesh.counts[held.cell] * held.share * log_density(held)).sum::<f64>()
}
