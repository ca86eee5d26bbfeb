//! A fitted spline as a law: a density whose logarithm is linear on short pieces.

use super::grid::{Grid, Kind, Side};
use super::regression::{Spline, POLYNOMIALS};
use crate::estimators::dense::exp;
use crate::law::Law;
use crate::numeric::{counted, cumulate};

/// How far the log-density of a piece may stray from the spline.
const STRAY: f64 = 1e-3;
const MOST_PARTS: f64 = 16.0;

/// The likelihood sees only the centres of cells. Between two of them the log-density may rise
/// this far above the higher one.
const OVERSHOOT: f64 = 0.7;

/// A cell that expects fewer observations than this is not worth dividing.
const NEGLIGIBLE: f64 = 1e-6;

/// Borders, and the log-density at each.
#[derive(Clone, Copy)]
struct Piece {
    lo: f64,
    hi: f64,
    at_lo: f64,
    at_hi: f64,
}

impl Piece {
    /// The mass on the first `share` of the piece.
    fn mass(&self, share: f64) -> f64 {
        let rise = share * (self.at_hi - self.at_lo);
        let mean_height = if rise.abs() < 0.03 {
            let square = rise * rise;
            exp(self.at_lo + 0.5 * rise) * (1.0 + square * (1.0 / 24.0 + square / 1920.0))
        } else {
            (exp(self.at_lo + rise) - exp(self.at_lo)) / rise
        };
        share * (self.hi - self.lo) * mean_height
    }
}

pub struct LogLinear {
    pieces: Vec<Piece>,
    /// The mass before each piece, then the total.
    before: Vec<f64>,
    kinds: Vec<Kind>,
}

impl LogLinear {
    pub fn new(grid: &Grid, spline: &Spline) -> Self {
        let mut pieces = Vec::with_capacity(3 * grid.cells.len());
        add_pieces(grid, spline, &grid.sides[0], &mut pieces);
        pieces.reverse();
        add_pieces(grid, spline, &grid.sides[1], &mut pieces);
        let before = cumulate(pieces.iter().map(|piece| piece.mass(1.0)));
        Self { pieces, before, kinds: spline.knots.iter().map(|knot| knot.kind).collect() }
    }
}

/// Walks the spline outwards from the median.
fn add_pieces(grid: &Grid, spline: &Spline, side: &Side, pieces: &mut Vec<Piece>) {
    let coefficients = &spline.coefficients;
    let (mut height, mut slope, mut curvature) =
        (coefficients[0], side.sign * coefficients[1], coefficients[2]);
    let mut heights = Vec::with_capacity(side.cells.len());
    for index in side.cells.clone() {
        let knots = spline.knots.iter().zip(&coefficients[POLYNOMIALS..]);
        for (knot, coefficient) in knots.filter(|(knot, _)| knot.cell == index) {
            match knot.kind {
                Kind::Bend => curvature += coefficient,
                Kind::Corner => slope += coefficient,
                Kind::Jump => height += coefficient,
            }
        }
        if index >= side.beyond {
            curvature = 0.0;
        }
        let width = grid.cells[index].far - grid.cells[index].near;
        let (start, rise, bulge) = (height, slope * width, curvature * width * width);
        heights.push((start, rise, bulge));
        height += rise + bulge;
        slope += 2.0 * curvature * width;
    }
    let centre = |step: usize| {
        heights.get(step).map_or(f64::INFINITY, |(start, rise, bulge)| start + 0.5 * rise + 0.25 * bulge)
    };
    for (step, (index, &(start, rise, bulge))) in side.cells.clone().zip(&heights).enumerate() {
        let outer = if step + 1 < heights.len() { centre(step + 1) } else { centre(step) + OVERSHOOT };
        let ceiling = centre(step.wrapping_sub(1)).max(centre(step)).max(outer) + OVERSHOOT;
        let (near, far) = grid.cells[index].borders;
        let needed = (0.25 * bulge.abs() / STRAY).sqrt().min(MOST_PARTS);
        let parts = if spline.expected[index] > NEGLIGIBLE { 1 + needed as usize } else { 2 };
        let node = |part: usize| {
            let share = part as f64 / parts as f64;
            let place = if part == parts { far } else { near + share * (far - near) };
            (place, (start + share * (rise + share * bulge)).min(ceiling))
        };
        pieces.extend((0..parts).map(|part| {
            let (inner, outer) = (node(part), node(part + 1));
            let ((lo, at_lo), (hi, at_hi)) = if side.sign < 0.0 { (outer, inner) } else { (inner, outer) };
            Piece { lo, hi, at_lo, at_hi }
        }));
    }
}

impl Law for LogLinear {
    fn cdf(&self, points: &[f64]) -> Vec<f64> {
        let total = self.before[self.pieces.len()];
        let mut passed = 0;
        let level = |&point: &f64| {
            passed += self.pieces[passed..].iter().take_while(|piece| piece.hi <= point).count();
            let holder = self.pieces.get(passed).filter(|piece| piece.lo < point);
            let within = holder.map_or(0.0, |piece| piece.mass((point - piece.lo) / (piece.hi - piece.lo)));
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
