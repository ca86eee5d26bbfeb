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
//! The likelihood is that of a Poisson regression on about 5 n^(1/3) cells, whose borders are the
//! possible knots. Each new knot is the one with the best score test; earlier knots then move,
//! or change their kind, while that raises the likelihood.
//!
//! On the default grid, the final fit is averaged with splines near it that fit about as well, with
//! knots in other places and up to three more or any number fewer. That makes it smoother and more
//! accurate. Counts that the user gives yield the single best spline.
//!
//! A count of knots that the cells cannot carry, or above [`MOST_KNOTS`], is left out.

mod average;
mod design;
mod law;
mod regression;
mod score_tests;
#[cfg(test)]
mod tests;

use super::path::{self, Growing};
use super::{Family, Grid, LawSink, Needs, Purpose};
use crate::Result;
use crate::cells::group_edges;
use crate::law::BoxedLaw;
use crate::numeric::counted;
use crate::sample::Data;
use design::{Design, KnotKind};
use regression::Spline;
use score_tests::ScoreTests;

/// Exchanges tried after each new knot.
const MOST_MOVES: usize = 3;

/// A place and a coefficient.
const PARAMETERS_PER_KNOT: f64 = 2.0;

/// The length of the walk over which a final fit is averaged.
pub const DRAWS: usize = 100;

pub const MOST_KNOTS: usize = 60;

/// Knots that may fail to pay before the search gives up: a bump takes about three.
const PATIENCE: usize = 3;

pub struct Logspline {
    knots: Vec<usize>,
    /// Whether the winner is averaged with splines near it. A count that the user gave is kept.
    averages: bool,
    may_break: bool,
}

impl Logspline {
    /// The default grid stops where knots stop paying on the whole sample. It has only bends, unless
    /// corners or jumps clearly fit better.
    pub fn new(data: &Data, knots: Option<Vec<usize>>) -> Self {
        if let Some(knots) = knots {
            return Self { knots, averages: false, may_break: true };
        }
        let price = price(data);
        let paying = |may_break| {
            let walked = |mut path| path::walk(&mut path, most_knots(data), price, PATIENCE, |_, _| ());
            SplinePath::new(data, may_break).map_or((0, f64::MIN), walked)
        };
        let (smooth, broken) = (paying(false), paying(true));
        let may_break = broken.1 > smooth.1 + KnotKind::Jump.handicap();
        Self { knots: (0..=if may_break { broken.0 } else { smooth.0 }).collect(), averages: true, may_break }
    }
}

/// Of a parameter, in log-likelihood: half of Schwarz's, since an average forgives a knot too many.
fn price(data: &Data) -> f64 {
    0.1 + 0.25 * data.size.ln()
}

fn most_knots(data: &Data) -> usize {
    (2.1 * data.size.cbrt()).min(0.26 * data.size - 1.0).min(40.0) as usize
}

/// The spline with as many knots as pay, averaged over the places of its bends, and whether it
/// has a corner or a jump.
pub fn self_tuned(data: &Data, may_break: bool, draws: usize) -> Option<(BoxedLaw, bool)> {
    let mut path = SplinePath::new(data, may_break)?;
    let mut splines = Vec::new();
    let best = path::walk(&mut path, most_knots(data), price(data), PATIENCE - 1, |path, _| {
        splines.push(path.spline.clone())
    });
    let spline = &splines[best.0];
    let law = averaged(&path.design, spline, draws);
    Some((law, spline.knots.iter().any(|knot| knot.kind != KnotKind::Bend)))
}

fn averaged(design: &Design, spline: &Spline, draws: usize) -> BoxedLaw {
    law::law(design, &average::log_heights(design, spline, draws), &spline.knots)
}

impl Family for Logspline {
    fn grid(&self) -> Grid {
        Grid::of_counts("logspline", self.knots.iter().copied())
    }

    fn label(&self, candidate: usize) -> String {
        format!("log-spline with {}", counted(self.knots[candidate], "knot"))
    }

    fn needs(&self, data: &Data) -> Needs {
        let most = self.knots.iter().fold(1, |most, &count| count.clamp(most, MOST_KNOTS));
        Needs::new(group_edges(data), 60_000 * most)
    }

    fn fit(&self, data: &Data, wanted: &[usize], purpose: Purpose, sink: LawSink) -> Result<()> {
        let law = |path: &SplinePath| match purpose {
            Purpose::Final if self.averages => averaged(&path.design, &path.spline, DRAWS),
            _ => path.law(),
        };
        path::fit(SplinePath::new(data, self.may_break), &self.knots, wanted, law, sink)
    }
}

/// The best spline found so far, and what each change to it promises.
struct SplinePath {
    design: Design,
    spline: Spline,
    tests: ScoreTests,
}

impl SplinePath {
    fn new(data: &Data, may_break: bool) -> Option<Self> {
        let design = Design::new(data, may_break)?;
        let spline = Spline::without_knots(&design)?;
        Some(Self { tests: ScoreTests::new(&design, &spline), design, spline })
    }

    fn adopt(&mut self, spline: Spline) {
        self.tests = ScoreTests::new(&self.design, &spline);
        self.spline = spline;
    }

    /// Exchanges knots for better ones. The tests only approximate the gain, so a fit checks each.
    fn move_knots(&mut self) {
        let mut settled = Vec::new();
        for _ in 0..MOST_MOVES {
            let Some((old, new)) = self.tests.best_exchange(&self.spline, &settled) else { return };
            match self.spline.exchanged(&self.design, old, Some(new)) {
                Some(moved) if moved.merit() > self.spline.merit() + 0.01 => self.adopt(moved),
                _ => settled.push(self.spline.knots[old]),
            }
        }
    }
}

impl Growing for SplinePath {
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
        let log_heights = law::log_heights(&self.design, &self.spline);
        law::law(&self.design, &log_heights, &self.spline.knots)
    }

    fn grow(&mut self) -> bool {
        if self.terms() >= MOST_KNOTS {
            return false;
        }
        // A score test overrates a lone value in a far tail, so a fit checks each kind.
        let additions = self.tests.best_additions().into_iter();
        let fits = additions.filter_map(|knot| self.spline.with_knot(&self.design, knot));
        let better =
            |best: Spline, next: Spline| if next.merit() > best.merit() + 0.01 { next } else { best };
        let Some(grown) = fits.reduce(better) else { return false };
        self.adopt(grown);
        self.move_knots();
        true
    }
}
