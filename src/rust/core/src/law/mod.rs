//! Probability laws on the line: what a family returns, and what a fit keeps.

mod average;
mod curve;
mod far_tails;
mod fitted;
mod incomplete_beta;
mod log_parabolas;
mod lookup;
mod profile;
mod refine;
mod shape;
mod standard;
mod tabulate;
mod tails;
mod term;
#[cfg(test)]
mod tests;
mod warp;
mod wrapped;

pub use average::{Average, weighty};
pub use fitted::{FAR, Fitted, TINY};
pub use log_parabolas::{LogParabola, Sketch};
pub use lookup::Lookup;
pub use shape::Shape;
pub use standard::Standard;
pub use tabulate::{Sampler, tabulate, tabulate_density, tabulate_distribution};
pub use tails::{Tails, thin_mass};
pub use term::Term;
pub use warp::Warp;
pub use wrapped::Wrapped;

/// A continuous law.
pub trait Law: Send + Sync {
    /// The distribution function at sorted, finite points.
    fn cdf(&self, points: &[f64]) -> Vec<f64>;

    /// Points in any order that span the mass, and between which the density is smooth and has
    /// at most one bump.
    fn knots(&self) -> Vec<f64>;

    /// Closed forms that add up to the law wherever it is too thin for a table, if it has them.
    fn terms(&self) -> Option<Vec<Term>>;

    /// The log-density at a point so far out that `cdf` cannot resolve it, if the law knows it.
    fn far_log_density(&self, point: f64) -> Option<f64>;

    /// What was learned from the data, where a few words can say it.
    fn describe(&self) -> Option<Description> {
        None
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Description {
    pub text: String,
    /// Those of a named law, in the user's units.
    pub parameters: Vec<(&'static str, f64)>,
}

impl Description {
    pub fn of_parameters(parameters: Vec<(&'static str, f64)>) -> Self {
        let phrases: Vec<String> = parameters
            .iter()
            .map(|(name, value)| format!("{name} {}", crate::numeric::brief(*value)))
            .collect();
        Self { text: phrases.join(", "), parameters }
    }
}

impl From<String> for Description {
    fn from(text: String) -> Self {
        Self { text, parameters: Vec::new() }
    }
}

pub type BoxedLaw = Box<dyn Law>;

impl Law for std::sync::Arc<dyn Law> {
    fn cdf(&self, points: &[f64]) -> Vec<f64> {
        (**self).cdf(points)
    }

    fn knots(&self) -> Vec<f64> {
        (**self).knots()
    }

    fn terms(&self) -> Option<Vec<Term>> {
        (**self).terms()
    }

    fn far_log_density(&self, point: f64) -> Option<f64> {
        (**self).far_log_density(point)
    }

    fn describe(&self) -> Option<Description> {
        (**self).describe()
    }
}

/// The least and the greatest of a law's knots.
pub fn span_of(law: &dyn Law) -> (f64, f64) {
    law.knots().into_iter().fold((f64::MAX, f64::MIN), |(lo, hi), knot| (lo.min(knot), hi.max(knot)))
}

/// A law cut to an interval and scaled back to mass 1.
pub struct Truncated {
    law: BoxedLaw,
    support: (f64, f64),
    levels: (f64, f64),
}

impl Truncated {
    pub fn boxed(law: BoxedLaw, support: (f64, f64)) -> BoxedLaw {
        if support.0.is_infinite() && support.1.is_infinite() {
            return law;
        }
        let level = |end: f64| if end.is_finite() { law.cdf(&[end])[0] } else { f64::from(end > 0.0) };
        let levels = (level(support.0), level(support.1));
        Box::new(Self { law, support, levels })
    }
}

impl Law for Truncated {
    fn cdf(&self, points: &[f64]) -> Vec<f64> {
        let (lo, hi) = self.levels;
        let mut cdf = self.law.cdf(points);
        for (level, &point) in cdf.iter_mut().zip(points) {
            let inside = ((*level - lo) / (hi - lo)).clamp(0.0, 1.0);
            *level = if point <= self.support.0 {
                0.0
            } else if point >= self.support.1 {
                1.0
            } else {
                inside
            };
        }
        cdf
    }

    fn knots(&self) -> Vec<f64> {
        self.law.knots().into_iter().map(|knot| knot.clamp(self.support.0, self.support.1)).collect()
    }

    fn terms(&self) -> Option<Vec<Term>> {
        let log_mass = (self.levels.1 - self.levels.0).ln();
        Some(self.law.terms()?.into_iter().map(|term| term.weighted(-log_mass)).collect())
    }

    fn far_log_density(&self, point: f64) -> Option<f64> {
        Some(self.law.far_log_density(point)? - (self.levels.1 - self.levels.0).ln())
    }

    fn describe(&self) -> Option<Description> {
        let own = self.law.describe()?;
        let is_cut = !own.parameters.is_empty() && self.levels.1 - self.levels.0 < 0.99;
        Some(Description { text: own.text + if is_cut { "; cut short at a bound" } else { "" }, ..own })
    }
}
