//! The one form that every fit takes: a piecewise quadratic density.

use super::profile::{Profile, TALLEST_END};
use super::{Law, Term};
use crate::cells::span::Span;
use crate::numeric::{cumulate, sorted_distinct};
use crate::sample::Data;

/// Piece `i` runs from knot `i` to knot `i + 1`, closed on the right, and holds `mass[i]`. Its
/// density starts at `left[i]` and ends at `right[i]` times its mean. Both ratios lie in [0, 3],
/// which keeps the density from going negative.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Shape {
    pub knots: Vec<f64>,
    pub mass: Vec<f64>,
    pub left: Vec<f64>,
    pub right: Vec<f64>,
    /// The distribution function at each knot.
    before: Vec<f64>,
    /// The mass of the last 0, 1, 2... pieces, which keeps its digits where `before` is near 1.
    after: Vec<f64>,
}

impl Shape {
    /// The masses are scaled to sum to 1.
    pub fn new(knots: Vec<f64>, mut mass: Vec<f64>, left: Vec<f64>, right: Vec<f64>) -> Self {
        let mut before = cumulate(mass.iter().copied());
        let total = before[mass.len()].max(f64::MIN_POSITIVE);
        mass.iter_mut().chain(&mut before).for_each(|mass| *mass /= total);
        let after = cumulate(mass.iter().rev().copied());
        Self { knots, mass, left, right, before, after }
    }

    pub fn histogram(breaks: Vec<f64>, mass: Vec<f64>) -> Self {
        let flat = vec![1.0; mass.len()];
        Self::new(breaks, mass, flat.clone(), flat)
    }

    /// Linear between the points, with these heights on any scale.
    pub fn polygon(knots: Vec<f64>, heights: &[f64]) -> Self {
        let trapezoid = |(x, y): (&[f64], &[f64])| (x[1] - x[0]) * (y[0] + y[1]);
        let left_ratio = |y: &[f64]| if y[0] == y[1] { 1.0 } else { 2.0 * y[0] / (y[0] + y[1]) };
        let mass = knots.windows(2).zip(heights.windows(2)).map(trapezoid).collect();
        let left: Vec<f64> = heights.windows(2).map(left_ratio).collect();
        let right = left.iter().map(|left| 2.0 - left).collect();
        Self::new(knots, mass, left, right)
    }

    /// This shape on the core of a `span`, with the share of `data` that lies there, and flat outer bins.
    pub fn with_outer_bins(self, span: &Span, data: &Data) -> Self {
        if span.outer_bins() == 0 {
            return self;
        }
        let shares = data.masses(&span.landmarks());
        let (below, above) = (&shares[..span.below.len()], &shares[span.below.len() + 1..]);
        let inside: Vec<f64> = self.mass.iter().map(|mass| mass * shares[below.len()]).collect();
        let flat_outside =
            |ratios: &[f64]| [&vec![1.0; below.len()], ratios, &vec![1.0; above.len()]].concat();
        let mass = [below, &inside, above].concat();
        Self::new(span.around(&self.knots), mass, flat_outside(&self.left), flat_outside(&self.right))
    }

    /// Removes the tiny steps that separate fits leave between pieces, which would count as modes.
    /// A flat piece stays flat.
    pub(super) fn close_seams(&mut self) {
        /// A step below this share of the height is an artefact of fitting.
        const SEAM: f64 = 2e-3;
        for above in 1..self.pieces() {
            let below = above - 1;
            let from = self.right[below] * self.mass[below] / self.width(below);
            let to = self.left[above] * self.mass[above] / self.width(above);
            let meeting = match (self.is_flat(below), self.is_flat(above)) {
                (true, true) => continue,
                (true, false) => from,
                (false, true) => to,
                // The narrower piece is the more exact, and would be bent the more.
                (false, false) => from + (to - from) / (1.0 + self.width(above) / self.width(below)),
            };
            if (from - to).abs() < SEAM * from {
                self.right[below] = (self.right[below] * (meeting / from)).min(TALLEST_END);
                self.left[above] = (self.left[above] * (meeting / to)).min(TALLEST_END);
            }
        }
    }

    /// Without the pieces that hold under `thin` at each end, and empty where it is thinner still inside.
    pub(super) fn without_thin_parts(&self, thin: f64, spread: f64) -> Self {
        let first = self.before[1..].partition_point(|&mass| mass < thin);
        let kept = first..self.pieces() - self.after[1..].partition_point(|&mass| mass < thin);
        let is_thin = |piece: usize| self.mass[piece] < thin * (self.width(piece) / spread).min(0.01);
        let mass = kept.clone().map(|piece| if is_thin(piece) { 0.0 } else { self.mass[piece] }).collect();
        let [left, right] = [&self.left, &self.right].map(|ratios| ratios[kept.clone()].to_vec());
        Self::new(self.knots[first..=kept.end].to_vec(), mass, left, right)
    }

    /// Whether this is a table that `new` could have been given.
    pub fn is_valid(knots: &[f64], mass: &[f64], left: &[f64], right: &[f64]) -> bool {
        let (pieces, total) = (mass.len(), mass.iter().sum::<f64>());
        let is_ratio = |ratio: &f64| (-1e-9..=TALLEST_END + 1e-9).contains(ratio);
        let ascends =
            knots.windows(2).all(|pair| pair[0] < pair[1]) && knots.iter().all(|knot| knot.is_finite());
        [knots.len().saturating_sub(1), left.len(), right.len()] == [pieces; 3]
            && ascends
            && left.iter().chain(right).all(is_ratio)
            && mass.iter().all(|&mass| mass >= 0.0)
            && (pieces == 0 || (total - 1.0).abs() < 1e-6)
    }

    /// The same density, with more knots.
    pub fn split_at(&self, points: &[f64]) -> Self {
        let inside = points.iter().copied().filter(|&point| self.piece_of(point).is_some());
        let knots = sorted_distinct(inside.chain(self.knots.iter().copied()).collect());
        let [mut mass, mut left, mut right] = [(); 3].map(|()| Vec::with_capacity(knots.len()));
        for ends in knots.windows(2) {
            let piece = self.piece_of(ends[1]).expect("the knots lie in the table");
            let [from, to] = [ends[0], ends[1]].map(|end| (end - self.knots[piece]) / self.width(piece));
            let [start, middle, end] = [from, 0.5 * (from + to), to].map(|at| self.profile(piece).height(at));
            let mean = ((start + 4.0 * middle + end) / 6.0).max(f64::MIN_POSITIVE);
            mass.push(self.mass[piece] * mean * (to - from));
            left.push((start / mean).min(TALLEST_END));
            right.push((end / mean).min(TALLEST_END));
        }
        Self::new(knots, mass, left, right)
    }

    /// The density times a factor that is given at each knot, and changes little between them.
    pub fn tilted(&self, factors: &[f64]) -> Self {
        let means = || factors.windows(2).map(|pair| 0.5 * (pair[0] + pair[1]));
        let scaled = |ratios: &[f64], factors: &[f64]| {
            ratios
                .iter()
                .zip(factors)
                .zip(means())
                .map(|((ratio, own), mean)| (ratio * own / mean).min(TALLEST_END))
                .collect()
        };
        let mass = self.mass.iter().zip(means()).map(|(mass, mean)| mass * mean).collect();
        Self::new(self.knots.clone(), mass, scaled(&self.left, factors), scaled(&self.right, &factors[1..]))
    }

    pub fn pieces(&self) -> usize {
        self.mass.len()
    }

    pub fn is_flat(&self, piece: usize) -> bool {
        self.profile(piece) == Profile::FLAT
    }

    #[inline(always)]
    pub(super) fn profile(&self, piece: usize) -> Profile {
        Profile { left: self.left[piece], right: self.right[piece] }
    }

    #[inline(always)]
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
        self.mass[piece] / width * self.profile(piece).height((point - self.knots[piece]) / width)
    }

    /// The logarithm of `density_in`, which may underflow in large units.
    pub(super) fn log_density_in(&self, piece: usize, point: f64) -> f64 {
        let width = self.width(piece);
        (self.mass[piece] * self.profile(piece).height((point - self.knots[piece]) / width)).ln() - width.ln()
    }

    /// Where the density of a piece turns, if it does inside it.
    pub fn turning_point(&self, piece: usize) -> Option<f64> {
        let Profile { left, right } = self.profile(piece);
        let share = 0.5 + (right - left) / (6.0 * (2.0 - left - right));
        (0.0 < share && share < 1.0).then(|| self.knots[piece] + share * self.width(piece))
    }

    /// The mass above `point`, counted from the upper end.
    pub(super) fn survival_at(&self, point: f64) -> f64 {
        let Some(piece) = self.piece_of(point) else { return 1.0 - self.cdf_at(point) };
        let mirrored = Profile { left: self.right[piece], right: self.left[piece] };
        let share = mirrored.share_before((self.knots[piece + 1] - point) / self.width(piece));
        self.after[self.pieces() - 1 - piece] + self.mass[piece] * share.clamp(0.0, 1.0)
    }

    /// The distribution function within one piece.
    #[inline(always)]
    fn cdf_in(&self, piece: usize) -> impl Fn(f64) -> f64 {
        let (from, to, mass) = (self.before[piece], self.before[piece + 1], self.mass[piece]);
        let (lo, hi, profile) = (self.knots[piece], self.knots[piece + 1], self.profile(piece));
        move |point| {
            let level = from + mass * profile.share_before((point - lo) / (hi - lo));
            // Plain comparisons compile to vector instructions, which `min` and `max` do not.
            let level = if level > from { level } else { from };
            if (point < hi) & (level < to) { level } else { to }
        }
    }

    #[inline]
    pub fn density_at(&self, point: f64) -> f64 {
        self.piece_of(point).map_or(0.0, |piece| self.density_in(piece, point))
    }

    #[inline]
    pub fn cdf_at(&self, point: f64) -> f64 {
        match self.piece_of(point) {
            Some(piece) => self.cdf_in(piece)(point),
            None => f64::from(self.knots.last().is_some_and(|&last| point > last)),
        }
    }

    /// The density at sorted points.
    pub fn densities(&self, points: &[f64]) -> Vec<f64> {
        self.walk(points, 0.0, |piece| move |point| self.density_in(piece, point))
    }

    /// At each of the sorted points: 0 below the knots, `inside(piece)(point)` among them, and
    /// `above` past them.
    #[inline(always)]
    fn walk<F: Fn(f64) -> f64>(&self, points: &[f64], above: f64, inside: impl Fn(usize) -> F) -> Vec<f64> {
        let mut values = vec![0.0; points.len()];
        if self.pieces() == 0 {
            return values;
        }
        let mut start = points.partition_point(|&point| point < self.knots[0]);
        for (piece, &hi) in self.knots[1..].iter().enumerate() {
            let end = start + points[start..].iter().take_while(|&&point| point <= hi).count();
            let value_at = inside(piece);
            for (value, &point) in values[start..end].iter_mut().zip(&points[start..end]) {
                *value = value_at(point);
            }
            start = end;
        }
        values[start..].fill(above);
        values
    }

    /// The least point at which the distribution function reaches `p`.
    #[inline]
    pub fn quantile(&self, p: f64) -> f64 {
        if p >= 1.0 {
            // Rounding brings the running sum to 1 before the last of a thin tail.
            return self.knots[self.mass.iter().rposition(|&mass| mass > 0.0).map_or(0, |last| last + 1)];
        }
        let piece = self.before[1..].partition_point(|&level| level < p).min(self.pieces() - 1);
        let share = (p - self.before[piece]) / self.mass[piece].max(f64::MIN_POSITIVE);
        let position = self.profile(piece).position_of(share.clamp(0.0, 1.0));
        (self.knots[piece] + position * self.width(piece)).min(self.knots[piece + 1])
    }
}

impl Law for Shape {
    fn cdf(&self, points: &[f64]) -> Vec<f64> {
        self.walk(points, 1.0, |piece| self.cdf_in(piece))
    }

    fn knots(&self) -> Vec<f64> {
        self.knots.clone()
    }

    fn terms(&self) -> Option<Vec<Term>> {
        None
    }

    fn far_log_density(&self, _point: f64) -> Option<f64> {
        None
    }
}
