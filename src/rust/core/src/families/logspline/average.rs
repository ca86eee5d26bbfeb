//! Averages a spline with others that fit about as well.
//!
//! The best knots owe much to chance. So a walk, in the manner of a Gibbs sampler, draws one bend
//! at a time afresh, with odds that follow the likelihood; it may also drop a knot or add a few.
//! The mean of the roots of the densities on the way is what the Hellinger loss asks for. The
//! draws come from a fixed stream, so the result is the same every time.

use super::design::{Design, Knot, KnotKind};
use super::law::{self, LogHeights};
use super::regression::Spline;
use super::score_tests::{Gains, ScoreTests};
use crate::dense::{add_scaled, exp, largest, ln};
use crate::numeric::vectorized;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// How many knots the walk may add.
const SPARE_KNOTS: usize = 3;

/// The log-odds against a knot, wherever it is, before the data are seen.
const KNOT_PRICE: f64 = 0.5;

pub fn log_heights(design: &Design, start: &Spline, draws: usize) -> LogHeights {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut state = State::new(design, start.clone());
    let mut sums = state.roots.clone();
    let slots = start.knots.len() + SPARE_KNOTS;
    for _ in 0..draws {
        if let Some(next) = state.redrawn(design, rng.random_range(0..slots), rng.random()) {
            state = State::new(design, next);
        }
        add_scaled(sums.as_flattened_mut(), 1.0, state.roots.as_flattened());
    }
    sums.iter().map(|sums| sums.map(|sum| 2.0 * ln(sum / (draws + 1) as f64))).collect()
}

struct State {
    spline: Spline,
    tests: ScoreTests,
    /// Of the density, at the points of `LogHeights`.
    roots: Vec<[f64; 3]>,
}

impl State {
    fn new(design: &Design, spline: Spline) -> Self {
        let mut roots = law::log_heights(design, &spline);
        vectorized(
            #[inline(always)]
            || {
                for height in roots.as_flattened_mut() {
                    *height = exp(0.5 * *height);
                }
            },
        );
        Self { tests: ScoreTests::new(design, &spline), spline, roots }
    }

    /// The spline with a new draw in `slot`, which holds a knot or none. `None` if nothing changes.
    fn redrawn(&self, design: &Design, slot: usize, [choice, chance]: [f64; 2]) -> Option<Spline> {
        let (spline, old) = (&self.spline, self.spline.knots.get(slot).copied());
        if old.is_some_and(|old| old.kind != KnotKind::Bend) {
            return None;
        }
        let gains = if old.is_some() { self.tests.exchanges(spline, slot) } else { self.tests.additions() };
        let new = drawn(&gains, KNOT_PRICE + (design.cells.len() as f64).ln(), choice);
        let moved = match (old, new) {
            _ if old == new => None,
            (Some(_), _) => spline.exchanged(design, slot, new),
            (None, _) => spline.with_knot(design, new?),
        }?;
        // The odds came from score tests. A move that loses more than they foretold may be refused.
        let foretold = new.map_or(-gains.loss, |new| gains.of(new)).min(0.0);
        (moved.merit() - spline.merit() > foretold + chance.ln()).then_some(moved)
    }
}

/// A bend with odds exp(gain), or none with odds exp(`price`). `choice` is uniform.
fn drawn(gains: &Gains, price: f64, choice: f64) -> Option<Knot> {
    let mut odds = gains.of_kind(KnotKind::Bend).to_vec();
    let most = largest(&odds).max(price);
    vectorized(
        #[inline(always)]
        || {
            for gain in &mut odds {
                *gain = exp(*gain - most);
            }
        },
    );
    let mut left = choice * (odds.iter().sum::<f64>() + exp(price - most));
    let cell = odds.iter().position(|odds| {
        left -= odds;
        left < 0.0
    })?;
    Some(Knot { cell, kind: KnotKind::Bend })
}
