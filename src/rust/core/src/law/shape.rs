//! The one form that every fit takes: a piecewise quadratic density.

use super::Law;
use crate::numeric::cumulate;

/// Piece `i` runs from knot `i` to knot `i + 1`, closed on the right, and holds `mass[i]`. Its
/// density starts at `left[i]` and ends at `right[i]` times its mean. Both ratios lie in [0, 3],
/// which keeps the density from going negative.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Shape {
    pub knots: Vec<f64>,
    pub mass: Vec<f64>,
    pub left: Vec<f64>,
    pub right: Vec<f64>,
    before: Vec<f64>,
}

/// The share of a piece's mass in its first share `t`.
#[inline(always)]
pub(super) fn partial(left: f64, right: f64, t: f64) -> f64 {
    t * (left + t * (3.0 - 2.0 * left - right + t * (left + right - 2.0)))
}

#[inline(always)]
fn height(left: f64, right: f64, t: f64) -> f64 {
    (left * (1.0 - t) * (1.0 - 3.0 * t) + right * t * (3.0 * t - 2.0) + 6.0 * t * (1.0 - t)).max(0.0)
}

impl Shape {
    /// The masses are scaled to sum to 1.
    pub fn new(knots: Vec<f64>, mut mass: Vec<f64>, left: Vec<f64>, right: Vec<f64>) -> Self {
        let mut before = cumulate(mass.iter().copied());
        let total = before[mass.len()].max(f64::MIN_POSITIVE);
        mass.iter_mut().chain(&mut before).for_each(|mass| *mass /= total);
        Self { knots, mass, left, right, before }
    }

    pub fn histogram(breaks: Vec<f64>, mass: Vec<f64>) -> Self {
        let flat = vec![1.0; mass.len()];
        Self::new(breaks, mass, flat.clone(), flat)
    }

    /// Linear between the points, with these heights on any scale.
    pub fn polygon(knots: Vec<f64>, heights: &[f64]) -> Self {
        let pieces = || knots.windows(2).zip(heights.windows(2));
        let mass = pieces().map(|(x, y)| (x[1] - x[0]) * (y[0] + y[1])).collect();
        let left: Vec<f64> =
            pieces().map(|(_, y)| if y[0] == y[1] { 1.0 } else { 2.0 * y[0] / (y[0] + y[1]) }).collect();
        let right = left.iter().map(|left| 2.0 - left).collect();
        Self::new(knots, mass, left, right)
    }

    pub fn pieces(&self) -> usize {
        self.mass.len()
    }

    pub fn is_flat(&self, piece: usize) -> bool {
        self.left[piece] == 1.0 && self.right[piece] == 1.0
    }

    fn width(&self, piece: usize) -> f64 {
        self.knots[piece + 1] - self.knots[piece]
    }

    /// The piece that holds `point`, if any.
    #[inline]
    pub fn piece_of(&self, point: f64) -> Option<usize> {
        let piece = self.knots.get(1..)?.partition_point(|&knot| knot < point);
        (piece < self.pieces() && point >= self.knots[0]).then_some(piece)
    }

    #[inline]
    pub fn density_in(&self, piece: usize, point: f64) -> f64 {
        let width = self.width(piece);
        self.mass[piece] * height(self.left[piece], self.right[piece], (point - self.knots[piece]) / width)
            / width
    }

    #[inline]
    fn cdf_in(&self, piece: usize, point: f64) -> f64 {
        let share =
            partial(self.left[piece], self.right[piece], (point - self.knots[piece]) / self.width(piece));
        (self.before[piece] + self.mass[piece] * share).clamp(self.before[piece], self.before[piece + 1])
    }

    pub fn density_at(&self, point: f64) -> f64 {
        self.piece_of(point).map_or(0.0, |piece| self.density_in(piece, point))
    }

    /// `inside(piece, point)` at each of the sorted points, and `outside` below and above the knots.
    fn walk(&self, points: &[f64], outside: (f64, f64), inside: impl Fn(usize, f64) -> f64) -> Vec<f64> {
        let mut passed = 0;
        let value = |&point: &f64| {
            passed += self.knots[passed..].iter().take_while(|&&knot| knot <= point).count();
            match passed {
                0 => outside.0,
                _ if passed > self.pieces() => outside.1,
                _ => inside(passed - 1, point.max(self.knots[passed - 1])),
            }
        };
        points.iter().map(value).collect()
    }

    /// The density at sorted points.
    pub fn densities(&self, points: &[f64]) -> Vec<f64> {
        self.walk(points, (0.0, 0.0), |piece, point| self.density_in(piece, point))
    }

    pub fn cdf_at(&self, point: f64) -> f64 {
        let past_the_end = self.knots.last().is_some_and(|&last| point >= last);
        if past_the_end {
            1.0
        } else {
            self.piece_of(point).map_or(0.0, |piece| self.cdf_in(piece, point))
        }
    }

    /// The least point at which the distribution function reaches `p`.
    pub fn quantile(&self, p: f64) -> f64 {
        let piece = self.before[1..].partition_point(|&level| level < p).min(self.pieces() - 1);
        let (left, right) = (self.left[piece], self.right[piece]);
        let target = ((p - self.before[piece]) / self.mass[piece].max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
        // Newton's method, kept inside a shrinking bracket.
        let (mut lo, mut hi, mut t) = (0.0, 1.0, target);
        for _ in 0..60 {
            let excess = partial(left, right, t) - target;
            if excess.abs() < 1e-13 {
                break;
            }
            (lo, hi) = if excess > 0.0 { (lo, t) } else { (t, hi) };
            let step = t - excess / height(left, right, t);
            t = if lo < step && step < hi { step } else { 0.5 * (lo + hi) };
        }
        (self.knots[piece] + t * self.width(piece)).min(self.knots[piece + 1])
    }
}

impl Law for Shape {
    fn cdf(&self, points: &[f64]) -> Vec<f64> {
        self.walk(points, (0.0, 1.0), |piece, point| self.cdf_in(piece, point))
    }

    fn knots(&self) -> Vec<f64> {
        self.knots.clone()
    }
}
