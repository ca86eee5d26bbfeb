//! Points that draw a fit, as the `x` and `y` of R's `density()` do.

use super::{Fitted, Law, Shape};
use crate::numeric::{evenly, sorted_distinct};

const POINTS: usize = 512;

/// The mass in each tail that the curve may leave out.
const TAIL: f64 = 1e-4;

/// A margin that the eye hardly notices, as a share of the data's spread.
const MARGIN: f64 = 0.05;

/// Evenly spaced points serve if trapezoids on them misplace less than this mass, and if at
/// least so many fall on the central 90% of it.
const MISPLACED_MASS: f64 = 1e-3;
const POINTS_ON_BULK: usize = POINTS / 5;

/// A step in the density is drawn if it exceeds this share of the height. Its riser spans this
/// share of the narrower piece beside it, or else the least that doubles allow.
const VISIBLE_STEP: f64 = 1e-3;
const RISER: f64 = 1e-6;

impl Fitted {
    /// Evenly spaced points if they can show the density, and points that follow it otherwise.
    pub fn curve(&self) -> (Vec<f64>, Vec<f64>) {
        let points = if self.shape.pieces() == 0 {
            self.around_atoms()
        } else {
            let (lo, hi) = shown_range(&self.shape);
            Some(even_points(lo, hi))
                .filter(|even| shows(&self.shape, even))
                .unwrap_or_else(|| following(&self.shape, lo, hi))
        };
        // The terms on the shore of a vast gap would be drawn right across it.
        let heights =
            self.shape.densities(&points).into_iter().map(|height| self.tabled() * height).collect();
        (points, heights)
    }

    fn around_atoms(&self) -> Vec<f64> {
        let (lo, hi) = (self.atoms[0].value, self.atoms[self.atoms.len() - 1].value);
        let margin = if hi > lo { MARGIN * hi - MARGIN * lo } else { (MARGIN * lo.abs()).max(0.5) };
        even_points((lo - margin).max(f64::MIN), (hi + margin).min(f64::MAX))
    }
}

fn even_points(lo: f64, hi: f64) -> Vec<f64> {
    sorted_distinct(evenly(lo, hi, POINTS - 1).collect())
}

/// All but the far tails, or up to an end of the support that is hardly further.
fn shown_range(shape: &Shape) -> (f64, f64) {
    let margin = MARGIN * shape.quantile(0.75) - MARGIN * shape.quantile(0.25);
    let nearer = |cut: f64, end: f64| if (end - cut).abs() < margin { end } else { cut };
    let (first, last) = (shape.knots[0], shape.knots[shape.pieces()]);
    (nearer(shape.quantile(TAIL), first), nearer(shape.quantile(1.0 - TAIL), last))
}

/// Whether trapezoids on `points` put the mass where it is.
fn shows(shape: &Shape, points: &[f64]) -> bool {
    let levels = shape.cdf(points);
    if levels.iter().filter(|level| (0.05..=0.95).contains(*level)).count() < POINTS_ON_BULK {
        return false;
    }
    let heights = shape.densities(points);
    let misplaced = |i: usize| {
        let trapezoid = 0.5 * (points[i] - points[i - 1]) * (heights[i] + heights[i - 1]);
        (trapezoid - (levels[i] - levels[i - 1])).abs()
    };
    (1..points.len()).map(misplaced).sum::<f64>() < MISPLACED_MASS
}

/// A few points in each piece, more where the mass is, and two at each step.
fn following(shape: &Shape, lo: f64, hi: f64) -> Vec<f64> {
    let mut points = Vec::with_capacity(2 * POINTS);
    for piece in 0..shape.pieces() {
        let (from, to) = (shape.knots[piece], shape.knots[piece + 1]);
        if to <= lo || from >= hi {
            continue;
        }
        if from >= lo && piece > 0 {
            let (before, after) = (shape.density_in(piece - 1, from), shape.density_in(piece, from));
            if (before - after).abs() > VISIBLE_STEP * after {
                let narrower = (to - from).min(from - shape.knots[piece - 1]);
                points.push((from + RISER * narrower).max(from.next_up()));
            }
        }
        let least = if shape.is_flat(piece) { 1 } else { 3 };
        let steps = least + (shape.mass[piece] * POINTS as f64) as usize;
        // The piece before has given the first point.
        points.extend(evenly(from.max(lo), to.min(hi), steps).skip(1));
    }
    points.push(lo);
    sorted_distinct(points)
}
