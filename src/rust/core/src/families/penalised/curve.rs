//! From the log-counts of equal cells to a smooth law with tails.

use crate::law::{BoxedLaw, LogParabola, Sketch};
use crate::numeric::evenly;
use crate::sample::Support;

/// A tail is followed until it lies this far below the top.
const DEPTH: f64 = 32.0;

/// The law's knots are this many cells apart.
const CELLS_TO_A_KNOT: usize = 4;

pub fn law(log_counts: &[f64], span: (f64, f64), support: Support) -> BoxedLaw {
    let centres = extended(&extended(log_counts).windows(3).map(at_centre).collect::<Vec<f64>>());
    let centres = extended(&centres);
    let at_border = |near: &[f64]| (9.0 * (near[1] + near[2]) - near[0] - near[3]) / 16.0;
    let borders: Vec<(f64, f64)> =
        evenly(span.0, span.1, log_counts.len()).zip(centres.windows(4).map(at_border)).collect();
    let parabola = |(ends, &centre): (&[(f64, f64)], &f64)| LogParabola {
        lo: ends[0].0,
        hi: ends[1].0,
        heights: [ends[0].1, centre, ends[1].1],
    };
    let body: Vec<LogParabola> = borders.windows(2).zip(&centres[2..]).map(parabola).collect();
    let floor = centres.iter().copied().fold(f64::MIN, f64::max) - DEPTH;
    let below = tail(mirrored(body[0]), floor, -support.0, span.1 - span.0);
    let above = tail(body[body.len() - 1], floor, support.1, span.1 - span.0);
    let below = below.into_iter().rev().map(mirrored);
    let cells: Vec<LogParabola> = below.chain(body).chain(above).collect();
    let knots = cells.iter().step_by(CELLS_TO_A_KNOT).map(|cell| cell.lo).collect();
    Box::new(Sketch::new(&cells, knots, None))
}

/// With one more value at each end, on the parabola through the three nearest.
fn extended(values: &[f64]) -> Vec<f64> {
    let last = values.len() - 1;
    let beyond = |near: f64, middle: f64, far: f64| 3.0 * (near - middle) + far;
    let ends =
        [beyond(values[0], values[1], values[2]), beyond(values[last], values[last - 1], values[last - 2])];
    [&ends[..1], values, &ends[1..]].concat()
}

/// A cell's mean density exceeds that at its centre by a twenty-fourth of its second difference.
fn at_centre(near: &[f64]) -> f64 {
    let (slope, bend) = (0.5 * (near[2] - near[0]), near[0] - 2.0 * near[1] + near[2]);
    near[1] - bend / 24.0 - crate::dense::ln(1.0 + slope * slope / 24.0)
}

fn mirrored(cell: LogParabola) -> LogParabola {
    let [start, middle, end] = cell.heights;
    LogParabola { lo: -cell.hi, hi: -cell.lo, heights: [end, middle, start] }
}

/// Ever wider cells that carry on from the `last` one until the density is under `floor`, or the
/// support reaches its `end`. They bend down at least as a normal law as wide as the `span` would.
fn tail(last: LogParabola, floor: f64, end: f64, span: f64) -> Vec<LogParabola> {
    let ([start, middle, height], width) = (last.heights, last.hi - last.lo);
    let slope = (start - 4.0 * middle + 3.0 * height) / width;
    let bend = (2.0 * (start - 2.0 * middle + height) / (width * width))
        .min(-8.0 / (span * span) - slope.max(0.0).powi(2));
    let height_at = |point: f64| height + (point - last.hi) * (slope + bend * (point - last.hi));
    let next = |cell: &LogParabola| {
        let (lo, hi) = (cell.hi, (cell.hi + 2.0 * (cell.hi - cell.lo)).min(end));
        (cell.heights[2] > floor && lo < hi).then(|| LogParabola {
            lo,
            hi,
            heights: [lo, 0.5 * (lo + hi), hi].map(height_at),
        })
    };
    std::iter::successors(next(&last), next).collect()
}
