//! Lays a sample from a circle out on the line.
//!
//! The circle is cut where the data are thinnest, and values near the cut go round to the other side
//! with a chance that falls smoothly. That gives a sample from a smooth density on the line, which
//! wraps back to the one on the circle. So every family and criterion applies as it is.

use super::{Block, Data, Support, WHOLE_LINE};
use crate::dense::dot;
use crate::numeric::{OFF_GRID, beats, normal_pdf};

const ARCS: usize = 360;

/// In turns: the bandwidth by which the cut is placed, and the scale of the logistic taper where the
/// density at the cut is the mean one. The second was set on the densities of `bench/incomplete.R`.
const SMOOTHING: f64 = 0.06;
const TAPER: f64 = 0.06;
const LEAST_TAPER: f64 = 0.005;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Circle {
    /// In the user's units, as is the point of the circle that lies at 0 on the line.
    pub period: Support,
    pub centre: f64,
}

/// In working units, the turn that most values lie in, and the scale of the taper at its two ends.
#[derive(Debug, Clone, Copy)]
pub struct Winding {
    pub start: f64,
    pub length: f64,
    pub taper: f64,
}

impl Winding {
    /// The logarithm of the chance that a value at this place on the circle is put at `point`.
    pub fn log_share(&self, point: f64) -> f64 {
        let outside = (self.start - point).max(point - self.start - self.length) / self.taper;
        -outside.max(0.0) - (-outside.abs()).exp().ln_1p()
    }
}

impl Circle {
    pub fn length(&self) -> f64 {
        self.period.1 - self.period.0
    }

    pub fn unroll(data: &Data, period: Support) -> (Self, Data) {
        let length = period.1 - period.0;
        let mut blocks: Vec<Block> =
            data.blocks.iter().map(|block| block.mapped(|at| data.frame.outward(at))).collect();
        let (cut, height) =
            thinnest(blocks.iter().map(|block| ((block.at - period.0) / length, block.weight)));
        let cut = period.0 + cut * length;
        let shifted = |block: &Block, by: f64| block.mapped(|at| at + by);
        blocks
            .iter_mut()
            .for_each(|block| *block = shifted(block, if block.at < cut { length - cut } else { -cut }));
        blocks.sort_by(|a, b| a.at.total_cmp(&b.at));
        let mut unrolled = Vec::with_capacity(blocks.len() + 64);
        // Whole rows go round, as many as are due so far, which adds less noise than chance would.
        let (mut due, taper) = (0.5, length * (TAPER * height.sqrt()).max(LEAST_TAPER));
        for block in blocks {
            let (turn, distance) =
                if block.at < 0.5 * length { (length, block.at) } else { (-length, length - block.at) };
            due += f64::from(block.rows) / (1.0 + (distance / taper).exp());
            let moved = (due as u32).min(block.rows);
            due -= f64::from(moved);
            let parts = [(block.rows - moved, 0.0), (moved, turn)].into_iter().filter(|part| part.0 > 0);
            unrolled.extend(parts.map(|(rows, by)| shifted(&block.part(rows), by)));
        }
        unrolled.sort_by(|a, b| a.at.total_cmp(&b.at));
        // Centred, so that no law or rule can take the origin for a natural zero.
        let middle = 0.5 * (unrolled[0].at + unrolled[unrolled.len() - 1].at);
        let mut end = f64::NEG_INFINITY;
        for block in &mut unrolled {
            *block = shifted(block, -middle);
            let meets = block.lo < end || block.lo < block.hi && block.lo - end < 1e-9 * block.width();
            (block.lo, block.at, block.hi) =
                (if meets { end } else { block.lo }, block.at.max(end), block.hi.max(end));
            end = block.hi;
        }
        let circle = Self { period, centre: period.0 + (cut + middle - period.0).rem_euclid(length) };
        let mut data = Data::in_own_frame(unrolled, WHOLE_LINE, data.unit * data.frame.scale);
        let frame = data.frame;
        data.winding = Some(Winding {
            start: frame.inward(-middle),
            length: length / frame.scale,
            taper: taper / frame.scale,
        });
        (circle, data)
    }
}

/// The share of a turn at which some weighted `places` are thinnest, and their density there. A wide
/// kernel is mixed in, which finds the middle of a gap.
fn thinnest(places: impl Iterator<Item = (f64, f64)>) -> (f64, f64) {
    let mut weights = [0.0; ARCS];
    places.for_each(|(place, weight)| weights[(place * ARCS as f64 + OFF_GRID) as usize % ARCS] += weight);
    let bump = |width: f64, arc: usize| normal_pdf(arc.min(ARCS - arc) as f64 / ARCS as f64 / width) / width;
    let kernel: Vec<f64> =
        (0..2 * ARCS).map(|arc| 0.99 * bump(SMOOTHING, arc % ARCS) + 0.01 * bump(0.25, arc % ARCS)).collect();
    let height = |arc: usize| dot(&weights, &kernel[ARCS - arc..][..ARCS]);
    let lower = |best: (usize, f64), next: (usize, f64)| if beats(best.1, next.1) { next } else { best };
    let (arc, height) = (0..ARCS).map(|arc| (arc, height(arc))).reduce(lower).expect("there are arcs");
    ((arc as f64 + 0.5 - OFF_GRID) / ARCS as f64, height)
}
