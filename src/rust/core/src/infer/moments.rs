//! The mean and standard deviation of a fit, or of its part in an interval.

use crate::law::Fitted;
use crate::numeric::{GAUSS, log_sum, midpoint};
use crate::sample::{Side, Support};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Moments {
    /// NaN if a tail is too heavy for one, or if the interval has no mass.
    pub mean: f64,
    /// Infinite if a tail is too heavy.
    pub sd: f64,
    pub has_mass: bool,
}

/// Given that the value lies from `lo` to `hi`, both included.
pub fn moments(fitted: &Fitted, (lo, hi): Support) -> Moments {
    if let Some(period) = fitted.period {
        return super::circular::circular_moments(fitted, period, (lo, hi));
    }
    let open = Side::BOTH.into_iter().filter(|side| side.pick((lo, hi)).is_infinite());
    let power = open.map(|side| fitted.tails.power(side)).fold(f64::INFINITY, f64::min);
    let nodes = nodes(fitted, lo, hi);
    let log_total = log_sum(nodes.iter().map(|node| node.1));
    if power <= 1.0 || log_total == f64::NEG_INFINITY {
        return Moments { mean: f64::NAN, sd: f64::NAN, has_mass: log_total.is_finite() };
    }
    // Halves of distances from the heaviest node neither overflow nor lose digits to an offset.
    let centre = nodes.iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0.0, |node| node.0);
    let half = |point: f64| 0.5 * point - 0.5 * centre;
    let shift: f64 = nodes.iter().map(|&(point, log)| half(point) * (log - log_total).exp()).sum();
    let log_square = log_sum(nodes.iter().map(|&(point, log)| 2.0 * (half(point) - shift).abs().ln() + log));
    let sd = if power <= 2.0 { f64::INFINITY } else { 2.0 * (0.5 * (log_square - log_total)).exp() };
    Moments { mean: (centre + shift + shift).clamp(lo, hi), sd, has_mass: true }
}

/// Points and the logarithms of their masses, which integrate a quadratic against the fit.
fn nodes(fitted: &Fitted, lo: f64, hi: f64) -> Vec<(f64, f64)> {
    let (shape, tails) = (&fitted.shape, &fitted.tails);
    let atoms = fitted.atoms.iter().filter(|atom| (lo..=hi).contains(&atom.value));
    let mut nodes: Vec<(f64, f64)> = atoms.map(|atom| (atom.value, atom.mass.ln())).collect();
    for (piece, ends) in shape.knots.windows(2).enumerate().filter(|&(piece, _)| shape.mass[piece] > 0.0) {
        let (from, to) = (ends[0].max(lo), ends[1].min(hi));
        if from < to {
            nodes.extend(GAUSS.map(|(node, weight)| {
                let point = from + node * (to - from);
                (point, (fitted.tabled() * weight * (to - from) * shape.density_in(piece, point)).ln())
            }));
        }
    }
    let (lo, hi) = (lo.max(tails.support.0), hi.min(tails.support.1));
    if lo < tails.cuts.0 {
        add_falling(fitted, tails.cuts.0.min(hi), lo, &mut nodes);
    }
    if hi > tails.cuts.1 {
        add_falling(fitted, tails.cuts.1.max(lo), hi, &mut nodes);
    }
    if nodes.is_empty() && lo < hi {
        // All within a gap.
        [lo, hi].into_iter().for_each(|shore| add_falling(fitted, shore, midpoint(lo, hi), &mut nodes));
    }
    nodes
}

/// The terms from `start` to `end`, by a double-exponential rule that reaches across every scale.
fn add_falling(fitted: &Fitted, start: f64, end: f64, nodes: &mut Vec<(f64, f64)>) {
    const STEP: f64 = 1.0 / 12.0;
    let tails = &fitted.tails;
    let log_mass = tails.log_mass(start.min(end), start.max(end));
    let (scale, room) = ((log_mass - tails.log_density(start)).exp(), (end - start).abs());
    if log_mass == f64::NEG_INFINITY {
        return;
    }
    let node = |step: i32| {
        let t = f64::from(step) * STEP;
        let free = scale.min(room) * t.sinh().exp();
        let distance = free / (1.0 + free / room);
        let point = start + distance.copysign(end - start);
        (point, tails.log_density(point) + (t.cosh() * distance / (1.0 + free / room)).ln())
    };
    let mut own: Vec<(f64, f64)> = (-45..=78).map(node).filter(|node| node.1.is_finite()).collect();
    if own.is_empty() {
        own.push((start, 0.0));
    }
    let excess = log_sum(own.iter().map(|node| node.1)) - log_mass - fitted.continuous().ln();
    nodes.extend(own.into_iter().map(|(point, log)| (point, log - excess)));
}
