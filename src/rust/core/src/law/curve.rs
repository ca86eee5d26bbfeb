//! Points that draw a fit, as the `x` and `y` of R's `density()` do.

use super::{Fitted, Shape};
use crate::numeric::{evenly, sorted_distinct};

const POINTS: usize = 512;

/// The mass in each tail that the curve may leave out.
const TAIL: f64 = 1e-4;

impl Fitted {
    /// Evenly spaced points if they can show the density, and points that follow it otherwise.
    pub fn curve(&self) -> (Vec<f64>, Vec<f64>) {
        let shape = &self.shape;
        let points = if shape.pieces() == 0 {
            let (lo, hi) = (self.atoms[0].value, self.atoms[self.atoms.len() - 1].value);
            let margin = if hi > lo { 0.05 * hi - 0.05 * lo } else { (0.05 * lo.abs()).max(0.5) };
            sorted_distinct(
                evenly((lo - margin).max(f64::MIN), (hi + margin).min(f64::MAX), POINTS - 1).collect(),
            )
        } else {
            let (lo, hi) = (
                shown_end(shape, TAIL, shape.knots[0]),
                shown_end(shape, 1.0 - TAIL, shape.knots[shape.pieces()]),
            );
            let even = sorted_distinct(evenly(lo, hi, POINTS - 1).collect());
            if shows(shape, &even) {
                even
            } else {
                following(shape, lo, hi)
            }
        };
        let heights = points.iter().map(|&point| self.density(point)).collect();
        (points, heights)
    }
}

/// The quantile at `p`, or the `end` of the support if that is hardly further.
fn shown_end(shape: &Shape, p: f64, end: f64) -> f64 {
    let (point, reach) = (shape.quantile(p), shape.quantile(0.75) - shape.quantile(0.25));
    if (end - point).abs() < 0.05 * reach {
        end
    } else {
        point
    }
}

/// Whether trapezoids on `points` put the mass where it is.
fn shows(shape: &Shape, points: &[f64]) -> bool {
    let error = |pair: &[f64]| {
        let trapezoid = (pair[1] - pair[0]) * 0.5 * (shape.density_at(pair[0]) + shape.density_at(pair[1]));
        (trapezoid - (shape.cdf_at(pair[1]) - shape.cdf_at(pair[0]))).abs()
    };
    let bulk = shape.quantile(0.05)..=shape.quantile(0.95);
    points.iter().filter(|point| bulk.contains(point)).count() >= POINTS / 5
        && points.windows(2).map(error).sum::<f64>() < 1e-3
}

/// A few points in each piece, more where the mass is, and two at each jump.
fn following(shape: &Shape, lo: f64, hi: f64) -> Vec<f64> {
    let mut points = Vec::new();
    for piece in (0..shape.pieces()).filter(|&piece| shape.knots[piece + 1] > lo && shape.knots[piece] < hi) {
        let (from, to) = (shape.knots[piece], shape.knots[piece + 1]);
        let least = if shape.is_flat(piece) { 1 } else { 3 };
        points.extend(evenly(from.max(lo), to.min(hi), least + (shape.mass[piece] * POINTS as f64) as usize));
        let (before, after) = (shape.density_at(from), shape.density_in(piece, from));
        if (before - after).abs() > 1e-3 * after {
            points.push(from + (1e-6 * (to - from)).max(f64::EPSILON * from.abs()));
        }
    }
    sorted_distinct(points)
}
