//! A fitted spline as a law: a density whose logarithm is linear on short pieces.

use super::grid::{Grid, Kind, Knot};
use super::regression::{Spline, POLYNOMIALS};
use crate::dense::{exp, mean_exp};
use crate::law::Law;
use crate::numeric::{counted, cumulate};

/// How far the log-density of a piece may stray from the spline.
const STRAY: f64 = 1e-3;

/// The likelihood sees only the centres of cells. Between two of them the log-density may rise
/// this far above the higher one.
const OVERSHOOT: f64 = 0.7;

/// Nor may a steep cell hold more than this many times what its centre shows, plus one observation.
const MOST_HIDDEN: f64 = 4.0;

/// Log-densities are kept within this range, so that the exponential of a difference is finite.
const HEIGHTS: (f64, f64) = (-200.0, 100.0);

#[derive(Clone, Copy)]
struct Piece {
    lo: f64,
    hi: f64,
    /// The density at `lo`, and the slope of its logarithm.
    height: f64,
    slope: f64,
}

impl Piece {
    /// From two points, each with its log-density.
    fn new((lo, at_lo): (f64, f64), (hi, at_hi): (f64, f64)) -> Self {
        let [at_lo, at_hi] = [at_lo, at_hi].map(|height| height.clamp(HEIGHTS.0, HEIGHTS.1));
        Self { lo, hi, height: exp(at_lo), slope: if hi > lo { (at_hi - at_lo) / (hi - lo) } else { 0.0 } }
    }

    /// The mass from `lo` to `point`.
    #[inline(always)]
    fn mass(&self, point: f64) -> f64 {
        (point - self.lo) * self.height * mean_exp(self.slope * (point - self.lo))
    }
}

pub struct LogLinear {
    pieces: Vec<Piece>,
    /// The mass before each piece, then the total.
    before: Vec<f64>,
    kinds: Vec<Kind>,
}

/// The log-density at the near border, the centre and the far border of each cell.
pub type Profile = Vec<[f64; 3]>;

/// Walks the spline outwards from the median.
pub fn profile(grid: &Grid, spline: &Spline) -> Profile {
    let coefficients = &spline.coefficients;
    let mut changes = vec![[0.0; 3]; grid.cells.len()];
    for (knot, coefficient) in spline.knots.iter().zip(&coefficients[POLYNOMIALS..]) {
        changes[knot.cell][knot.kind as usize] += coefficient;
    }
    let mut profile = Vec::with_capacity(grid.cells.len());
    for side in &grid.sides {
        let (mut height, mut slope, mut curvature) =
            (coefficients[0], side.sign * coefficients[1], coefficients[2]);
        for cell in side.cells.clone() {
            let ([bend, corner, jump], width) = (changes[cell], grid.cells[cell].far - grid.cells[cell].near);
            (height, slope) = (height + jump, slope + corner);
            curvature = if cell < side.beyond { curvature + bend } else { 0.0 };
            let heights = [0.0, 0.5 * width, width].map(|run| height + run * (slope + run * curvature));
            profile.push(heights);
            (height, slope) = (heights[2], slope + 2.0 * curvature * width);
        }
        let heights = &mut profile[side.cells.clone()];
        for cell in 1..heights.len() {
            let outer = heights.get(cell + 1).map_or(heights[cell][1], |next| next[1]);
            let ceiling = heights[cell - 1][1].max(heights[cell][1]).max(outer) + OVERSHOOT;
            heights[cell] = heights[cell].map(|height| height.min(ceiling));
        }
    }
    for ((heights, expected), log_width) in profile.iter_mut().zip(&spline.expected).zip(&grid.log_widths) {
        let ceiling = (MOST_HIDDEN * (1.0 + expected)).ln() - log_width;
        *heights = heights.map(|height| height.min(ceiling));
    }
    profile
}

impl LogLinear {
    pub fn new(grid: &Grid, profile: &Profile, knots: &[Knot]) -> Self {
        let mut pieces = Vec::with_capacity(3 * grid.cells.len());
        for side in &grid.sides {
            pieces.reverse();
            for cell in side.cells.clone() {
                add_pieces(grid.cells[cell].borders, profile[cell], &mut pieces);
            }
        }
        let before = cumulate(pieces.iter().map(|piece| piece.mass(piece.hi)));
        Self { pieces, before, kinds: knots.iter().map(|knot| knot.kind).collect() }
    }
}

/// Follows the parabola through a cell's three heights, outwards.
fn add_pieces((near, far): (f64, f64), [start, centre, end]: [f64; 3], pieces: &mut Vec<Piece>) {
    let sag = 0.5 * (start + end) - centre;
    // A parabola this deep would overshoot its own three points.
    let parts = if sag.abs() > OVERSHOOT { 2 } else { 1 + (sag.abs() / STRAY).sqrt() as usize };
    let node = |part: usize| {
        let share = part as f64 / parts as f64;
        let place = if part == parts { far } else { near + share * (far - near) };
        (place, start + share * (end - start - 4.0 * sag * (1.0 - share)))
    };
    pieces.extend((0..parts).map(|part| {
        let (inner, outer) = (node(part), node(part + 1));
        if far < near {
            Piece::new(outer, inner)
        } else {
            Piece::new(inner, outer)
        }
    }));
}

impl Law for LogLinear {
    fn cdf(&self, points: &[f64]) -> Vec<f64> {
        let total = self.before[self.pieces.len()];
        let mut passed = 0;
        let level = |&point: &f64| {
            passed += self.pieces[passed..].iter().take_while(|piece| piece.hi <= point).count();
            let holder = self.pieces.get(passed).filter(|piece| piece.lo < point);
            let within = holder.map_or(0.0, |piece| piece.mass(point));
            ((self.before[passed] + within) / total).min(1.0)
        };
        points.iter().map(level).collect()
    }

    fn knots(&self) -> Vec<f64> {
        self.pieces.iter().map(|piece| piece.hi).chain([self.pieces[0].lo]).collect()
    }

    fn describe(&self) -> Option<String> {
        let phrase = |(kind, noun): (Kind, &str)| {
            let count = self.kinds.iter().filter(|&&other| other == kind).count();
            (count > 0).then(|| counted(count, noun))
        };
        let phrases: Vec<String> =
            Kind::ALL.into_iter().zip(["bend", "corner", "jump"]).filter_map(phrase).collect();
        (!phrases.is_empty()).then(|| phrases.join(", "))
    }
}
