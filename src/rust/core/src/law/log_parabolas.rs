//! A law whose log-density is a parabola on each of some cells, as a spline's is.

use super::{Description, Law, Shape, Term};
use crate::dense::exp;

/// The log-density at the start, the middle and the end of a cell, up to a constant.
#[derive(Debug, Clone, Copy)]
pub struct LogParabola {
    pub lo: f64,
    pub hi: f64,
    pub heights: [f64; 3],
}

/// How far the log-density may move within a piece: little near the top, where a kink would
/// show, and more for each unit further down.
const STRIDE: f64 = 0.5;
const STRIDE_WITH_DEPTH: f64 = 0.2;
const LONGEST_STRIDE: f64 = 1.9;

/// A cell that holds exp(-this) of the fullest one's mass is not worth cutting up.
const NEGLIGIBLE: f64 = 34.0;

/// Quadratic pieces that follow some log-parabolas.
pub struct Sketch {
    shape: Shape,
    landmarks: Vec<f64>,
    description: Option<String>,
}

impl Sketch {
    /// The `cells` adjoin, in ascending order. `landmarks` are the law's knots besides its two ends.
    pub fn new(cells: &[LogParabola], mut landmarks: Vec<f64>, description: Option<String>) -> Self {
        let highest = |cell: &LogParabola| cell.heights.into_iter().fold(f64::MIN, f64::max);
        let top = cells.iter().map(highest).fold(f64::MIN, f64::max);
        let log_mass = |cell: &LogParabola| highest(cell) + crate::dense::ln(cell.hi - cell.lo);
        let fullest = cells.iter().map(log_mass).fold(f64::MIN, f64::max);
        let [mut knots, mut mass, mut left, mut right] =
            [(); 4].map(|()| Vec::with_capacity(3 * cells.len()));
        knots.push(cells[0].lo);
        for cell in cells {
            let [start, middle, end] = cell.heights.map(|height| height - top);
            let (sag, depth) = (0.5 * (start + end) - middle, fullest - log_mass(cell));
            let stride = (STRIDE + STRIDE_WITH_DEPTH * depth).min(LONGEST_STRIDE);
            let travel = ((end - start).abs() + 8.0 * sag.abs()).min(2.0 * NEGLIGIBLE);
            let parts = if depth > NEGLIGIBLE { 1 } else { 1 + (travel / stride) as usize };
            // A parabola that dwarfs its own three points is not to be trusted.
            let ceiling = highest(cell) - top + 1.0;
            let height =
                |share: f64| exp((start + share * (end - start - 4.0 * sag * (1.0 - share))).min(ceiling));
            let (step, mut from) = ((parts as f64).recip(), height(0.0));
            for part in 1..=parts {
                let share = part as f64 * step;
                let to = height(share);
                let mean = (from + 4.0 * height(share - 0.5 * step) + to) / 6.0;
                knots.push(if part == parts { cell.hi } else { cell.lo + share * (cell.hi - cell.lo) });
                mass.push(mean * step * (cell.hi - cell.lo));
                left.push((from / mean).min(super::profile::TALLEST_END));
                right.push((to / mean).min(super::profile::TALLEST_END));
                from = to;
            }
        }
        landmarks.extend([cells[0].lo, cells[cells.len() - 1].hi]);
        Self { shape: Shape::new(knots, mass, left, right), landmarks, description }
    }
}

impl Law for Sketch {
    fn cdf(&self, points: &[f64]) -> Vec<f64> {
        self.shape.cdf(points)
    }

    fn knots(&self) -> Vec<f64> {
        self.landmarks.clone()
    }

    fn terms(&self) -> Option<Vec<Term>> {
        None
    }

    fn far_log_density(&self, _point: f64) -> Option<f64> {
        None
    }

    fn describe(&self) -> Option<Description> {
        self.description.clone().map(Into::into)
    }
}
