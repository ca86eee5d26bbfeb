//! Averages a spline with others that fit about as well.
//!
//! The best knots owe much to chance. So a walk, in the manner of a Gibbs sampler, draws one knot
//! at a time afresh, with odds that follow the likelihood; it may also drop a knot or add a few.
//! The mean of the roots of the densities on the way is what the Hellinger loss asks for. The
//! draws come from a fixed stream, so the result is the same every time.

use super::grid::{Grid, Kind, Knot};
use super::law::{self, Profile};
use super::regression::Spline;
use super::search::{Gains, Prospects};
use crate::dense::{add_scaled, exp, ln};
use crate::numeric::vectorized;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const DRAWS: usize = 80;

/// How many knots the walk may add.
const SPARE_KNOTS: usize = 3;

/// The log-odds against a knot, wherever it is, before the data are seen.
const KNOT_PRICE: f64 = 0.3;

pub fn profile(grid: &Grid, start: &Spline) -> Profile {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut state = State::new(grid, start.clone());
    let mut sums = state.roots.clone();
    let slots = start.knots.len() + SPARE_KNOTS;
    for _ in 0..DRAWS {
        if let Some(next) = state.redrawn(grid, rng.random_range(0..slots), rng.random()) {
            state = State::new(grid, next);
        }
        add_scaled(sums.as_flattened_mut(), 1.0, state.roots.as_flattened());
    }
    sums.iter().map(|sums| sums.map(|sum| 2.0 * ln(sum / (DRAWS + 1) as f64))).collect()
}

struct State {
    spline: Spline,
    prospects: Prospects,
    /// Of the density, at the points of a profile.
    roots: Vec<[f64; 3]>,
}

impl State {
    fn new(grid: &Grid, spline: Spline) -> Self {
        let mut roots = law::profile(grid, &spline);
        vectorized(
            #[inline(always)]
            || {
                for height in roots.as_flattened_mut() {
                    *height = exp(0.5 * *height);
                }
            },
        );
        Self { prospects: Prospects::new(grid, &spline), spline, roots }
    }

    /// The spline with a new draw in `slot`, which holds a knot or none. `None` if nothing changes.
    fn redrawn(&self, grid: &Grid, slot: usize, [choice, chance]: [f64; 2]) -> Option<Spline> {
        let (spline, old) = (&self.spline, self.spline.knots.get(slot).copied());
        let gains =
            if old.is_some() { self.prospects.exchanges(spline, slot) } else { self.prospects.additions() };
        let new = drawn(&gains, KNOT_PRICE + (grid.cells.len() as f64).ln(), choice);
        let moved = match (old, new) {
            _ if old == new => None,
            (Some(_), _) => spline.exchanged(grid, slot, new),
            (None, _) => spline.with_knot(grid, new?),
        }?;
        // The odds came from score tests. A move that loses more than they foretold may be refused.
        let foretold = new.map_or(-gains.loss, |new| gains.of(new)).min(0.0);
        (moved.merit() - spline.merit() > foretold + chance.ln()).then_some(moved)
    }
}

/// A knot with odds exp(gain − handicap), or none with odds exp(`price`). `choice` is uniform.
fn drawn(gains: &Gains, price: f64, choice: f64) -> Option<Knot> {
    let most = gains.best_of_each_kind().map(|(gain, _)| gain + gains.loss).fold(price, f64::max);
    let odds = Kind::ALL.map(|kind| {
        let mut odds = gains.of_kind(kind).to_vec();
        let offset = kind.handicap() + most;
        vectorized(
            #[inline(always)]
            || {
                for gain in &mut odds {
                    *gain = exp(*gain - offset);
                }
            },
        );
        odds
    });
    let mut left = choice * (odds.iter().flatten().sum::<f64>() + exp(price - most));
    Kind::ALL.into_iter().zip(&odds).find_map(|(kind, odds)| {
        let cell = odds.iter().position(|odds| {
            left -= odds;
            left < 0.0
        })?;
        Some(Knot { cell, kind })
    })
}
