//! Probability laws on the line: what a family returns, and what a fit keeps.

mod average;
mod curve;
mod fitted;
mod log_parabolas;
mod lookup;
mod profile;
mod refine;
mod shape;
mod tabulate;
#[cfg(test)]
mod tests;

pub use average::{weighty, Average};
pub use fitted::Fitted;
pub use log_parabolas::{LogParabola, Sketch};
pub use lookup::Lookup;
pub use shape::Shape;
pub use tabulate::{tabulate, tabulate_density, tabulate_distribution, Sampler};

/// A continuous law.
pub trait Law: Send + Sync {
    /// The distribution function at sorted, finite points.
    fn cdf(&self, points: &[f64]) -> Vec<f64>;

    /// Points in any order that span the mass, and between which the density is smooth and has
    /// at most one bump.
    fn knots(&self) -> Vec<f64>;

    /// The log-density at a point so far out that `cdf` cannot resolve it, if the law knows it.
    fn far_log_density(&self, point: f64) -> Option<f64>;

    /// What was learned from the data, where a few words can say it.
    fn describe(&self) -> Option<String> {
        None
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

    fn far_log_density(&self, point: f64) -> Option<f64> {
        (**self).far_log_density(point)
    }

    fn describe(&self) -> Option<String> {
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

    fn far_log_density(&self, point: f64) -> Option<f64> {
        Some(self.law.far_log_density(point)? - (self.levels.1 - self.levels.0).ln())
    }

    fn describe(&self) -> Option<String> {
        self.law.describe()
    }
}
