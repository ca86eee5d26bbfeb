//! Highest-density regions: the smallest sets that hold a given mass.

use super::outline::{RIPPLE, Slope, slopes};
use crate::law::Fitted;
use crate::numeric::{evenly, interpolate, least_where, sorted_distinct};
use crate::sample::{Atom, Side};

/// One piece of a region. An atom apart from the rest has two equal ends.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stretch {
    pub lower: f64,
    pub upper: f64,
    pub mass: f64,
}

pub struct Regions<'a> {
    fitted: &'a Fitted,
    slopes: Vec<Slope>,
}

impl<'a> Regions<'a> {
    pub fn new(fitted: &'a Fitted) -> Self {
        Self { fitted, slopes: slopes(&fitted.shape) }
    }

    /// From left to right. Atoms take up no room, so they come in first, from the heaviest down.
    pub fn holding(&self, probability: f64) -> Vec<Stretch> {
        let (mut atoms, mut missing) = (self.fitted.atoms.clone(), probability);
        atoms.sort_by(|a, b| b.mass.total_cmp(&a.mass));
        atoms.retain(|atom| {
            missing -= atom.mass;
            missing + atom.mass > 1e-12
        });
        let spans = if probability >= 1.0 && !self.fitted.tails.terms.is_empty() {
            vec![self.fitted.tails.support]
        } else if missing > 1e-12 {
            let too_high = least_where(5e-324, f64::MAX, |level| self.mass_of(&self.above(level)) < missing);
            self.above(too_high.next_down().max(5e-324))
        } else {
            Vec::new()
        };
        self.with_atoms(&spans, &atoms)
    }

    /// The probability of the smallest region that holds each point, were it no atom. Linear between
    /// the heights at even levels, which is plenty for a colour.
    pub fn probabilities_at(&self, points: &[f64]) -> Vec<f64> {
        let (shape, atoms) = (&self.fitted.shape, 1.0 - self.fitted.continuous());
        if shape.pieces() == 0 {
            return vec![1.0; points.len()];
        }
        let sampled =
            evenly(0.0, 1.0, 96).chain([0.002, 0.998]).map(|level| shape.density_at(shape.quantile(level)));
        let heights = sorted_distinct(
            sampled
                .chain([0.0, self.slopes.iter().flat_map(|slope| slope.heights).fold(0.0, f64::max)])
                .collect(),
        );
        let masses: Vec<f64> =
            heights.iter().map(|&height| (atoms + self.mass_of(&self.above(height))).min(1.0)).collect();
        points.iter().map(|&point| interpolate(&heights, &masses, shape.density_at(point))).collect()
    }

    fn with_atoms(&self, spans: &[(f64, f64)], atoms: &[Atom]) -> Vec<Stretch> {
        let stretch =
            |&(lower, upper): &(f64, f64)| Stretch { lower, upper, mass: self.mass_of(&[(lower, upper)]) };
        let mut stretches: Vec<Stretch> = spans.iter().map(stretch).collect();
        for &Atom { value, mass } in atoms {
            let next = spans.partition_point(|span| span.1 < value);
            match spans.get(next) {
                Some(span) if span.0 <= value => stretches[next].mass += mass,
                _ => stretches.push(Stretch { lower: value, upper: value, mass }),
            }
        }
        stretches.sort_by(|a, b| a.lower.total_cmp(&b.lower));
        stretches
    }

    fn mass_of(&self, spans: &[(f64, f64)]) -> f64 {
        let level = |point: f64| self.fitted.smooth_beyond(Side::Lower, point);
        self.fitted.continuous() * spans.iter().map(|span| level(span.1) - level(span.0)).sum::<f64>()
    }

    /// Where the table is at least as high as `level`. A ripple does not break a span.
    fn above(&self, level: f64) -> Vec<(f64, f64)> {
        let (mut spans, mut is_open): (Vec<(f64, f64)>, bool) = (Vec::new(), false);
        let is_dip = |height: f64| height < (1.0 - RIPPLE) * level;
        for slope in &self.slopes {
            is_open &= !is_dip(slope.heights[0]);
            let span = match slope.heights.map(|height| height >= level) {
                [true, true] => Some((slope.ends[0], slope.ends[1])),
                [true, false] => Some((slope.ends[0], self.crossing(slope, level))),
                [false, true] => Some((self.crossing(slope, level), slope.ends[1])),
                [false, false] => None,
            };
            match (span, spans.last_mut()) {
                (Some(span), Some(last)) if is_open => last.1 = span.1,
                _ => spans.extend(span),
            }
            is_open = (is_open || span.is_some()) && !is_dip(slope.heights[1]);
        }
        spans
    }

    /// Solves the quadratic through the slope's ends and middle, in the form that does not cancel.
    fn crossing(&self, slope: &Slope, level: f64) -> f64 {
        let ([lo, hi], [from, to]) = (slope.ends, slope.heights);
        let middle = (self.fitted.shape.density_in(slope.piece, lo + 0.5 * (hi - lo)) - from) / (to - from);
        let (linear, target) = ((4.0 * middle - 1.0).clamp(0.0, 2.0), (level - from) / (to - from));
        let root = (linear * linear + 4.0 * (1.0 - linear) * target).max(0.0).sqrt();
        lo + (hi - lo) * (2.0 * target / (linear + root).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
    }
}
