//! The cells of the regression, and the functions that knots add to it.

use crate::dense::padded;
use crate::estimators::coarse::{resolving_pieces, Tiling};
use crate::sample::Data;
use std::ops::Range;

/// The log-likelihood by which a knot must beat a bend. Rough knots fit noise more easily.
const CORNER_HANDICAP: f64 = 1.0;
const JUMP_HANDICAP: f64 = 5.0;

/// The most that an empty cell among the data counts for on the axis, in spreads.
const WIDEST_GAP: f64 = 2.0;

/// The share of the weight in each tail.
const TAIL: f64 = 0.2;

/// A tail is compared with an exponential one, whose scale is at least this many spreads. It may
/// outreach that by the allowance, in scales, before it is compressed.
const LEAST_TAIL_SCALE: f64 = 0.5;
const TAIL_ALLOWANCE: f64 = 1.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Bend,
    Corner,
    Jump,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Bend, Self::Corner, Self::Jump];

    pub fn handicap(self) -> f64 {
        match self {
            Self::Bend => 0.0,
            Self::Corner => CORNER_HANDICAP,
            Self::Jump => JUMP_HANDICAP,
        }
    }
}

/// A knot at the border of `cell` that faces the median. It acts from there outwards, which
/// keeps the functions of knots in opposite tails apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Knot {
    pub cell: usize,
    pub kind: Kind,
}

#[derive(Debug, Clone, Copy)]
pub struct Cell {
    /// The borders, the one nearer the median first.
    pub borders: (f64, f64),
    /// Their distances from the median on the spline's axis.
    pub near: f64,
    pub far: f64,
}

impl Cell {
    pub fn centre(&self) -> f64 {
        0.5 * (self.near + self.far)
    }
}

/// The cells on one side of the median, outwards.
pub struct Side {
    pub sign: f64,
    pub cells: Range<usize>,
    /// The first cell beyond the data, or the end of `cells`.
    pub beyond: usize,
}

pub struct Grid {
    pub cells: Vec<Cell>,
    pub sides: [Side; 2],
    /// Effective observations in each cell. Like all columns, it is padded.
    pub counts: Vec<f64>,
    /// In units of `spread`.
    pub log_widths: Vec<f64>,
}

impl Grid {
    /// `None` if doubles cannot hold a cell.
    pub fn new(data: &Data) -> Option<Self> {
        let tiling = Tiling::new(data, resolving_pieces(data));
        // A parabola needs three cells.
        let Tiling { borders, weights } = if tiling.weights.len() < 3 { tiling.halved() } else { tiling };
        let occupied = weights.iter().position(|&weight| weight > 0.0)?
            ..weights.iter().rposition(|&weight| weight > 0.0)? + 1;
        let mut seen = 0.0;
        let below_median = weights.iter().take_while(|&weight| {
            seen += weight;
            seen < 0.500_001
        });
        let pivot = below_median.count();
        let spread = data.spread();
        let (mut cells, mut counts) = (Vec::with_capacity(weights.len()), Vec::with_capacity(weights.len()));
        let sides = [-1.0, 1.0].map(|sign: f64| {
            let (start, tail) = (cells.len(), Tail::new(data, sign));
            let length = if sign < 0.0 { pivot } else { weights.len() - pivot };
            let mut near = 0.0;
            for step in 0..length {
                let index = if sign < 0.0 { pivot - 1 - step } else { pivot + step };
                let (lo, hi) = (borders[index], borders[index + 1]);
                let borders = if sign < 0.0 { (hi, lo) } else { (lo, hi) };
                let width = tail.length(sign * borders.0, sign * borders.1) / spread;
                // A huge gap would make all functions look alike.
                let is_gap = weights[index] == 0.0 && occupied.contains(&index);
                let far = near + if is_gap { width.min(WIDEST_GAP) } else { width };
                cells.push(Cell { borders, near, far });
                counts.push(weights[index] * data.size);
                near = far;
            }
            let with_data = if sign < 0.0 { pivot - occupied.start } else { occupied.end - pivot };
            Side { sign, cells: start..cells.len(), beyond: start + with_data }
        });
        let log_widths = cells.iter().map(|cell| ((cell.borders.1 - cell.borders.0).abs() / spread).ln());
        let log_widths = padded(log_widths, NOWHERE);
        Some(Self { cells, sides, counts: padded(counts.into_iter(), 0.0), log_widths })
    }

    /// The constant, the linear and the quadratic function.
    pub fn polynomials(&self) -> [Vec<f64>; 3] {
        let [mut constant, mut linear, mut square] = [(); 3].map(|()| vec![0.0; self.counts.len()]);
        for side in self.sides.iter().filter(|side| !side.cells.is_empty()) {
            let cell = side.cells.start;
            self.add_function(Knot { cell, kind: Kind::Jump }, 1.0, &mut constant);
            self.add_function(Knot { cell, kind: Kind::Corner }, side.sign, &mut linear);
            self.add_function(Knot { cell, kind: Kind::Bend }, 1.0, &mut square);
        }
        [constant, linear, square]
    }

    /// The function that `knot` adds, at the centres of the cells.
    pub fn function(&self, knot: Knot) -> Vec<f64> {
        let mut column = vec![0.0; self.counts.len()];
        self.add_function(knot, 1.0, &mut column);
        column
    }

    fn add_function(&self, knot: Knot, factor: f64, column: &mut [f64]) {
        let side = &self.sides[usize::from(knot.cell >= self.sides[1].cells.start)];
        let place = self.cells[knot.cell].near;
        let curved_length = self.cells.get(side.beyond).filter(|_| side.beyond < side.cells.end);
        let curved_length = curved_length.map_or(f64::INFINITY, |cell| cell.near - place);
        let range = knot.cell..side.cells.end;
        for (value, cell) in column[range.clone()].iter_mut().zip(&self.cells[range]) {
            let distance = cell.centre() - place;
            let curved = distance.min(curved_length);
            *value += factor
                * match knot.kind {
                    Kind::Jump => 1.0,
                    Kind::Corner => distance,
                    Kind::Bend => curved * (2.0 * distance - curved),
                };
        }
    }
}

/// The log-width of the cells that pad a column.
const NOWHERE: f64 = -1e3;

/// The axis in one tail, mirrored so that it runs upwards. Past `start`, a distance d counts as
/// ln(1 + rate d) / rate, on which a generalised Pareto log-density is linear.
struct Tail {
    start: f64,
    rate: f64,
}

impl Tail {
    /// The least compression that brings the last value as near as an exponential tail would.
    fn new(data: &Data, sign: f64) -> Self {
        let quantile = |outside: f64| sign * data.quantile(0.5 + sign * (0.5 - outside));
        let start = quantile(TAIL);
        let scale = ((quantile(TAIL / 2.0) - start) / 2f64.ln()).max(LEAST_TAIL_SCALE * data.spread());
        let allowed = scale * ((TAIL * data.size).ln_1p() + TAIL_ALLOWANCE);
        let excess = (quantile(0.0) - start) / allowed;
        if excess <= 1.01 {
            return Self { start, rate: 0.0 };
        }
        // Newton's method, from above, on ln(1 + excess r) = r.
        let mut root = 2.0 * excess.ln() + 1.0;
        for _ in 0..12 {
            root -= ((excess * root).ln_1p() - root) / (excess / (1.0 + excess * root) - 1.0);
        }
        Self { start, rate: root / allowed }
    }

    fn length(&self, from: f64, to: f64) -> f64 {
        if self.rate == 0.0 || to <= self.start {
            return to - from;
        }
        let inside = from.max(self.start);
        let growth = self.rate * (to - inside) / (1.0 + self.rate * (inside - self.start));
        inside - from + growth.ln_1p() / self.rate
    }
}
