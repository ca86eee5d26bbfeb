//! A spline for the log-density, with knots placed by the data.
//!
//! The estimate is f(x) = exp(a + b u + c u² + Σ dⱼ (u − tⱼ)₊^pⱼ), fitted by maximum likelihood on
//! the support. A knot tⱼ is a *bend* (p = 2), a *corner* (p = 1) or a *jump* (p = 0), so one
//! family covers smooth bumps, sharp peaks, steps, gaps and abrupt ends. With no knot, and light
//! tails, it is a normal law.
//!
//! The axis u is x itself in the bulk. In a tail that reaches further than an exponential one
//! would, it grows as log x, so that the density can fall as a power. Beyond the data the spline
//! is linear in u.
//!
//! The likelihood is that of a Poisson regression on about 6 n^(1/3) cells, whose borders are the
//! possible knots. Each new knot is the one with the best score test; earlier knots then move,
//! or change their kind, while that raises the likelihood.
//!
//! On the default grid, the final fit is averaged with splines near it that fit about as well, with
//! knots in other places and up to three more or any number fewer. That makes it smoother and more
//! accurate. Counts that the user gives yield the single best spline.
//!
//! A count of knots that the cells cannot carry, or above [`MOST_KNOTS`], is left out.

mod average;
mod grid;
mod law;
mod regression;
mod search;
#[cfg(test)]
mod tests;

use super::path::{self, Growing};
use super::{coarse, Family, LawSink, Shortlist};
use crate::law::BoxedLaw;
use crate::numeric::counted;
use crate::sample::Data;
use crate::Result;
use grid::Grid;
use regression::Spline;
use search::Prospects;

/// Exchanges tried after each new knot.
const MOST_MOVES: usize = 5;

/// A place and a coefficient.
const PARAMETERS_PER_KNOT: f64 = 2.0;

pub const MOST_KNOTS: usize = 60;

/// Knots that may fail to pay before screening gives up: a bump takes about three.
const PATIENCE: usize = 3;

/// On so few values, further knots make the regression singular, and its answer noise.
const TOO_FEW_TO_WANDER: f64 = 20.5;

pub struct Logspline {
    knots: Vec<usize>,
    /// Whether the winner is averaged with splines near it. A count that the user gave is kept.
    averages: bool,
}

impl Logspline {
    pub fn new(data: &Data, knots: Option<Vec<usize>>) -> Self {
        let most = (2.1 * data.size.cbrt()).min(0.26 * data.size - 1.0).min(40.0) as usize;
        Self {
            averages: knots.is_none() && data.size > TOO_FEW_TO_WANDER,
            knots: knots.unwrap_or_else(|| (0..=most).collect()),
        }
    }

    /// The default grid, without counts far past those that pay on the whole sample.
    pub fn piloted(data: &Data) -> Self {
        let mut family = Self::new(data, None);
        path::keep_plausible(Search::new(data), &mut family.knots, data.size, PATIENCE);
        family
    }
}

impl Family for Logspline {
    fn name(&self) -> &'static str {
        "logspline"
    }

    fn parameters(&self) -> Vec<f64> {
        self.knots.iter().map(|&count| count as f64).collect()
    }

    fn label(&self, candidate: usize) -> String {
        format!("log-spline with {}", counted(self.knots[candidate], "knot"))
    }

    fn edges(&self, data: &Data) -> Vec<f64> {
        coarse::mesh_edges(data)
    }

    fn fit(&self, data: &Data, wanted: &[usize], sink: LawSink) -> Result<()> {
        path::fit(Search::new(data), &self.knots, wanted, sink)
    }

    fn shortlist(&self, data: &Data) -> Result<Shortlist> {
        Ok(path::shortlist(Search::new(data), &self.knots, data.size, PATIENCE))
    }

    fn refit(&self, data: &Data, candidate: usize) -> Result<Option<BoxedLaw>> {
        let Some(mut search) = Search::new(data) else { return Ok(None) };
        while search.terms() < self.knots[candidate] {
            if !search.grow() {
                return Ok(None);
            }
        }
        let profile =
            if self.averages { average::profile } else { law::profile }(&search.grid, &search.spline);
        Ok(Some(Box::new(law::LogLinear::new(&search.grid, &profile, &search.spline.knots))))
    }

    fn cost(&self, _data: &Data) -> usize {
        60_000 * self.knots.iter().fold(1, |most, &count| count.clamp(most, MOST_KNOTS))
    }
}

/// The best spline found so far, and what each change to it promises.
struct Search {
    grid: Grid,
    spline: Spline,
    prospects: Prospects,
}

impl Search {
    fn new(data: &Data) -> Option<Self> {
        let grid = Grid::new(data)?;
        let spline = Spline::without_knots(&grid)?;
        Some(Self { prospects: Prospects::new(&grid, &spline), grid, spline })
    }

    fn adopt(&mut self, spline: Spline) {
        self.prospects = Prospects::new(&self.grid, &spline);
        self.spline = spline;
    }

    /// Exchanges knots for better ones. The tests only approximate the gain, so a fit checks each.
    fn move_knots(&mut self) {
        let mut settled = Vec::new();
        for _ in 0..MOST_MOVES {
            let Some((old, new)) = self.prospects.best_exchange(&self.spline, &settled) else { return };
            match self.spline.exchanged(&self.grid, old, Some(new)) {
                Some(moved) if moved.merit() > self.spline.merit() + 0.01 => self.adopt(moved),
                _ => settled.push(self.spline.knots[old]),
            }
        }
    }
}

impl Growing for Search {
    fn terms(&self) -> usize {
        self.spline.knots.len()
    }

    fn free_parameters(&self) -> f64 {
        2.0 + PARAMETERS_PER_KNOT * self.terms() as f64
    }

    fn log_likelihood(&self) -> f64 {
        self.spline.log_likelihood
    }

    fn law(&self) -> BoxedLaw {
        let profile = law::profile(&self.grid, &self.spline);
        Box::new(law::LogLinear::new(&self.grid, &profile, &self.spline.knots))
    }

    fn grow(&mut self) -> bool {
        if self.terms() >= MOST_KNOTS {
            return false;
        }
        let mut additions = self.prospects.best_additions().into_iter();
        let Some(grown) = additions.find_map(|knot| self.spline.with_knot(&self.grid, knot)) else {
            return false;
        };
        self.adopt(grown);
        self.move_knots();
        true
    }
}
