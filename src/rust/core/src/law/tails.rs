//! The closed forms that take over from a fit's table, beyond its ends and in its empty pieces.

use super::Term;
use crate::numeric::log_sum;
use crate::sample::{Side, Support};

/// A table leaves this much of each tail to the terms: far less than one observation's share.
pub fn thin_mass(size: f64) -> f64 {
    (1e-3 / size).min(1e-7)
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Tails {
    pub terms: Vec<Term>,
    /// Of the table and the tails together.
    pub support: Support,
    /// The ends of the table, or one point if there is none.
    pub cuts: (f64, f64),
    /// Beyond each cut, as shares of the continuous part.
    pub masses: (f64, f64),
}

impl Tails {
    pub fn new(terms: Vec<Term>, support: Support, cuts: (f64, f64)) -> Self {
        let mut tails = Self { terms, support, cuts, masses: (0.0, 0.0) };
        tails.masses = (tails.beyond(Side::Lower, cuts.0), tails.beyond(Side::Upper, cuts.1));
        tails
    }

    /// The tails of a table that was cut where about `thin` was left.
    pub(super) fn of_table(terms: Vec<Term>, bounds: Support, cuts: (f64, f64), thin: f64) -> Self {
        let open = Self::new(terms, bounds, cuts);
        let [lo, hi] = Side::BOTH.map(|side| {
            let (cut, sign) = (side.pick(cuts), side.outwards());
            let reach = open.terms.iter().map(|term| sign * term.end(side)).fold(sign * cut, f64::max);
            // More than that is a pole, which rounding has moved just past the table's end.
            if side.pick(open.masses) < 10.0 * thin {
                sign * reach.min(sign * side.pick(bounds))
            } else {
                cut
            }
        });
        Self::new(open.terms, (lo, hi), cuts)
    }

    pub fn density(&self, point: f64) -> f64 {
        let is_inside = self.support.0 <= point && point <= self.support.1;
        self.terms.iter().filter(|_| is_inside).fold(0.0, |sum, term| sum + term.density(point))
    }

    pub fn beyond(&self, side: Side, point: f64) -> f64 {
        if side.pick(self.support).is_finite() {
            return self.log_beyond(side, point).exp();
        }
        let point = point.max(self.support.0).min(self.support.1);
        self.terms.iter().fold(0.0, |sum, term| sum + term.beyond(side, point))
    }

    pub fn log_density(&self, point: f64) -> f64 {
        if point < self.support.0 || point > self.support.1 {
            return f64::NEG_INFINITY;
        }
        log_sum(self.terms.iter().map(|term| term.log_density(point)))
    }

    pub fn log_mass(&self, lo: f64, hi: f64) -> f64 {
        log_sum(self.terms.iter().map(|term| term.log_mass(lo.max(self.support.0), hi.min(self.support.1))))
    }

    pub fn log_beyond(&self, side: Side, point: f64) -> f64 {
        let (lo, hi) = side.pick(((self.support.0, point), (point, self.support.1)));
        self.log_mass(lo, hi)
    }

    /// The order from which moments diverge on one side.
    pub fn power(&self, side: Side) -> f64 {
        let open = self.terms.iter().filter(|_| side.pick(self.support).is_infinite());
        open.map(|term| term.power(side)).fold(f64::INFINITY, f64::min)
    }
}
