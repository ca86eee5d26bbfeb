//! A fitted spline as a law.

use super::design::{Design, Knot, KnotKind};
use super::regression::{POLYNOMIALS, Spline};
use crate::law::{BoxedLaw, LogParabola, Sketch};
use crate::numeric::counted;

/// The likelihood sees only the centres of cells. Between two of them the log-density may rise
/// this far above the higher one.
const OVERSHOOT: f64 = 0.7;

/// Nor may a steep cell hold more than this many times what its centre shows, plus one observation.
const MOST_HIDDEN: f64 = 4.0;

/// The log-density at the near border, the centre and the far border of each cell.
pub type LogHeights = Vec<[f64; 3]>;

/// Walks the spline outwards from the median.
pub fn log_heights(design: &Design, spline: &Spline) -> LogHeights {
    let coefficients = &spline.coefficients;
    let mut changes = vec![[0.0; 3]; design.cells.len()];
    for (knot, coefficient) in spline.knots.iter().zip(&coefficients[POLYNOMIALS..]) {
        changes[knot.cell][knot.kind as usize] += coefficient;
    }
    let mut log_heights = Vec::with_capacity(design.cells.len());
    for half in &design.halves {
        let (mut height, mut slope, mut curvature) =
            (coefficients[0], half.sign * coefficients[1], coefficients[2]);
        for cell in half.cells.clone() {
            let ([bend, corner, jump], width) =
                (changes[cell], design.cells[cell].far - design.cells[cell].near);
            (height, slope) = (height + jump, slope + corner);
            curvature = if cell < half.beyond { curvature + bend } else { 0.0 };
            let heights = [0.0, design.cells[cell].middle * width, width]
                .map(|run| height + run * (slope + run * curvature));
            log_heights.push(heights);
            (height, slope) = (heights[2], slope + 2.0 * curvature * width);
        }
        let heights = &mut log_heights[half.cells.clone()];
        for cell in 1..heights.len() {
            let outer = heights.get(cell + 1).map_or(heights[cell][1], |next| next[1]);
            let ceiling = heights[cell - 1][1].max(heights[cell][1]).max(outer) + OVERSHOOT;
            heights[cell] = heights[cell].map(|height| height.min(ceiling));
        }
    }
    for ((heights, expected), log_width) in
        log_heights.iter_mut().zip(&spline.expected).zip(&design.log_widths)
    {
        let ceiling = (MOST_HIDDEN * (1.0 + expected)).ln() - log_width;
        *heights = heights.map(|height| height.min(ceiling));
    }
    log_heights
}

/// The law with these heights. Its description counts the `knots`.
pub fn law(design: &Design, log_heights: &LogHeights, knots: &[Knot]) -> BoxedLaw {
    let parabola = |cell: usize| {
        let ((near, far), [start, centre, end]) = (design.cells[cell].borders, log_heights[cell]);
        let heights = if near < far { [start, centre, end] } else { [end, centre, start] };
        LogParabola { lo: near.min(far), hi: near.max(far), heights }
    };
    let [lower, upper] = &design.halves;
    let cells: Vec<LogParabola> =
        lower.cells.clone().rev().chain(upper.cells.clone()).map(parabola).collect();
    let phrase = |(kind, noun): (KnotKind, &str)| {
        let count = knots.iter().filter(|knot| knot.kind == kind).count();
        (count > 0).then(|| counted(count, noun))
    };
    let phrases: Vec<String> =
        KnotKind::ALL.into_iter().zip(["bend", "corner", "jump"]).filter_map(phrase).collect();
    let borders = cells.iter().map(|cell| cell.lo).collect();
    Box::new(Sketch::new(&cells, borders, (!phrases.is_empty()).then(|| phrases.join(", "))))
}
