//! The cells of the regression, and the functions that knots add to it.

use crate::cells::{Tiling, resolving_pieces};
use crate::dense::padded;
use crate::numeric::midpoint;
use crate::sample::Data;
use std::ops::Range;

/// The most that an empty cell among the data counts for on the axis, in spreads.
const WIDEST_GAP: f64 = 2.0;

/// The share of the weight in each tail.
const TAIL: f64 = 0.2;

/// A tail is compared with an exponential one, whose scale is at least this many spreads. It may
/// outreach that by the allowance, in scales, before it is compressed.
const LEAST_TAIL_SCALE: f64 = 0.5;
const TAIL_ALLOWANCE: f64 = 2.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KnotKind {
    Bend,
    Corner,
    Jump,
}

impl KnotKind {
    pub const ALL: [Self; 3] = [Self::Bend, Self::Corner, Self::Jump];

    /// The log-likelihood that it must gain over a bend.
    pub fn handicap(self) -> f64 {
        match self {
            Self::Bend => 0.0,
            Self::Corner => 3.0,
            Self::Jump => 6.0,
        }
    }
}

/// A knot at the border of `cell` that faces the median. It acts from there outwards, which
/// keeps the functions of knots in opposite tails apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Knot {
    pub cell: usize,
    pub kind: KnotKind,
}

#[derive(Debug, Clone, Copy)]
pub struct Cell {
    /// The borders, the one nearer the median first.
    pub borders: (f64, f64),
    /// Their distances from the median on the spline's axis.
    pub near: f64,
    pub far: f64,
    /// The share of the way from `near` to `far` at which the point between the borders lies.
    pub middle: f64,
}

impl Cell {
    pub fn centre(&self) -> f64 {
        0.5 * (self.near + self.far)
    }
}

/// The cells on one side of the median, outwards.
pub struct Half {
    pub sign: f64,
    pub cells: Range<usize>,
    /// The first cell beyond the data, or the end of `cells`.
    pub beyond: usize,
}

pub struct Design {
    pub cells: Vec<Cell>,
    pub halves: [Half; 2],
    /// Effective observations in each cell. Like all columns, it is padded.
    pub counts: Vec<f64>,
    /// In units of `spread`.
    pub log_widths: Vec<f64>,
    /// Whether corners and jumps are allowed.
    pub may_break: bool,
    /// The prior precision of the coefficient of a bend at each cell.
    stiffness: Vec<f64>,
}

impl Design {
    /// `None` if doubles cannot hold a cell.
    pub fn new(data: &Data, may_break: bool) -> Option<Self> {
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
        let halves = [-1.0, 1.0].map(|sign: f64| {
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
                let middle = tail.length(sign * borders.0, sign * midpoint(lo, hi)) / spread / width;
                cells.push(Cell { borders, near, far, middle });
                counts.push(weights[index] * data.size);
                near = far;
            }
            let with_data = if sign < 0.0 { pivot - occupied.start } else { occupied.end - pivot };
            Half { sign, cells: start..cells.len(), beyond: start + with_data }
        });
        let log_widths = cells.iter().map(|cell| ((cell.borders.1 - cell.borders.0).abs() / spread).ln());
        let log_widths = padded(log_widths, NOWHERE);
        let stiffness = halves.iter().flat_map(|half| stiffness(data, half, &cells, &counts)).collect();
        Some(Self {
            cells,
            halves,
            counts: padded(counts.into_iter(), 0.0),
            log_widths,
            may_break,
            stiffness,
        })
    }

    /// How many of `KnotKind::ALL` are allowed.
    pub fn kinds(&self) -> usize {
        if self.may_break { KnotKind::ALL.len() } else { 1 }
    }

    /// The prior precision of a knot's coefficient. It keeps a bend from mimicking a jump.
    pub fn ridge(&self, knot: Knot) -> f64 {
        if knot.kind == KnotKind::Bend { self.stiffness[knot.cell] } else { 0.0 }
    }

    /// The constant, the linear and the quadratic function.
    pub fn polynomials(&self) -> [Vec<f64>; 3] {
        let [mut constant, mut linear, mut square] = [(); 3].map(|()| vec![0.0; self.counts.len()]);
        for half in self.halves.iter().filter(|half| !half.cells.is_empty()) {
            let cell = half.cells.start;
            self.add_function(Knot { cell, kind: KnotKind::Jump }, 1.0, &mut constant);
            self.add_function(Knot { cell, kind: KnotKind::Corner }, half.sign, &mut linear);
            self.add_function(Knot { cell, kind: KnotKind::Bend }, 1.0, &mut square);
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
        let half = &self.halves[usize::from(knot.cell >= self.halves[1].cells.start)];
        let place = self.cells[knot.cell].near;
        let curved_length = self.cells.get(half.beyond).filter(|_| half.beyond < half.cells.end);
        let curved_length = curved_length.map_or(f64::INFINITY, |cell| cell.near - place);
        let range = knot.cell..half.cells.end;
        for (value, cell) in column[range.clone()].iter_mut().zip(&self.cells[range]) {
            let distance = cell.centre() - place;
            let curved = distance.min(curved_length);
            *value += factor
                * match knot.kind {
                    KnotKind::Jump => 1.0,
                    KnotKind::Corner => distance,
                    KnotKind::Bend => curved * (2.0 * distance - curved),
                };
        }
    }
}

/// For each cell of a half. A priori, a bend changes the log-density by about 1 over a third of the
/// length that holds the nearest 4 n^0.3 values, or over a spread if that is less.
fn stiffness(data: &Data, half: &Half, cells: &[Cell], counts: &[f64]) -> Vec<f64> {
    let share = (3.77 * data.size.powf(-0.7)).min(0.9);
    let mut outside: f64 = counts[half.cells.clone()].iter().sum::<f64>() / data.size;
    let of_cell = |cell: usize| {
        let from = (outside - 0.5 * share).clamp(0.0, 1.0 - share);
        outside -= counts[cell] / data.size;
        let [outer, inner] = [from, from + share].map(|level| data.quantile(0.5 + half.sign * (0.5 - level)));
        let Cell { borders, near, far, .. } = cells[cell];
        let length = (outer - inner).abs().max(data.unit) * (far - near) / (borders.1 - borders.0).abs();
        (0.35 * length).min(1.0).powi(4)
    };
    half.cells.clone().map(of_cell).collect()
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
