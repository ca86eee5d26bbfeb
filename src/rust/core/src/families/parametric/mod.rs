//! The usual named laws, fitted by maximum likelihood and truncated to the support.
//!
//! | Law | Parameters | Applies to |
//! |---|---|---|
//! | normal, logistic, laplace, cauchy, gumbel | location, scale | any data |
//! | student | location, scale, degrees of freedom from 0.2 to 200 | any data |
//! | lognormal, gamma, weibull, loglogistic, frechet | shape, scale | positive data |
//! | exponential | rate | data that are not negative |
//! | shifted_exponential | lower end, rate | any data |
//! | pareto | lower end, shape | positive data |
//! | uniform | two ends | any data |
//! | triangular | two ends, mode | any data |
//! | beta | two ends, two shapes | any data |
//!
//! Maximum likelihood would put an end on the outermost value, where the next value could fall
//! beyond it. So an end is pushed out by the expected gap, as maximum spacing estimation does, and
//! stops at a bound. A beta or triangular law takes a finite bound as its end. The mode of a
//! triangular law is the one that gives it the sample's mean.
//!
//! A rounded value counts by the probability of its cell. A law that cannot apply is left out, as
//! is a gamma or beta law with a shape above 10,000, which is a normal law in all but name.

mod fitting;

mod law;
mod likelihood;
mod newton;

#[cfg(test)]
mod tests;

use super::{Family, Grid, LawSink, Needs, Purpose};
use crate::Result;
use crate::cells::group_edges;
use crate::error::named_options;
use crate::sample::Data;
pub use fitting::Fitter;
pub use law::{Estimate, Start};

named_options! {
    /// In the order in which they win ties: fewer parameters first.
    NamedLaw {
        Exponential = "exponential",
        Normal = "normal",
        Uniform = "uniform",
        Lognormal = "lognormal",
        Gamma = "gamma",
        Weibull = "weibull",
        Logistic = "logistic",
        Laplace = "laplace",
        Cauchy = "cauchy",
        Gumbel = "gumbel",
        ShiftedExponential = "shifted_exponential",
        Pareto = "pareto",
        Loglogistic = "loglogistic",
        Frechet = "frechet",
        Student = "student",
        Triangular = "triangular",
        Beta = "beta",
    }
}

impl NamedLaw {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Weibull => "Weibull",
            Self::Laplace => "Laplace",
            Self::Cauchy => "Cauchy",
            Self::Gumbel => "Gumbel",
            Self::ShiftedExponential => "shifted exponential",
            Self::Pareto => "Pareto",
            Self::Loglogistic => "log-logistic",
            Self::Frechet => "Frechet",
            Self::Student => "Student",
            _ => self.name(),
        }
    }

    /// The log-odds against it before any data are seen. Where several laws fit, users expect the
    /// familiar one.
    pub fn rarity(self) -> f64 {
        match self {
            Self::Normal | Self::Exponential | Self::Uniform => 0.0,
            Self::Lognormal | Self::Gamma | Self::Student => 0.75,
            _ => 1.5,
        }
    }

    pub fn free_parameters(self) -> f64 {
        match self {
            Self::Exponential => 1.0,
            Self::Student | Self::Triangular => 3.0,
            Self::Beta => 4.0,
            _ => 2.0,
        }
    }
}

pub struct Parametric {
    laws: Vec<NamedLaw>,
}

impl Parametric {
    pub fn new(laws: Option<Vec<NamedLaw>>) -> Self {
        Self { laws: laws.unwrap_or_else(|| NamedLaw::ALL.to_vec()) }
    }
}

impl Family for Parametric {
    fn grid(&self) -> Grid {
        // A law has no tuning value, so this is its place in the list.
        Grid::of_counts("parametric", 1..=self.laws.len())
    }

    fn label(&self, candidate: usize) -> String {
        format!("{} law", self.laws[candidate].in_words())
    }

    fn needs(&self, data: &Data) -> Needs {
        Needs::new(group_edges(data), 40_000 * self.laws.len())
    }

    fn fit(&self, data: &Data, wanted: &[usize], _purpose: Purpose, sink: LawSink) -> Result<()> {
        let fitter = Fitter::new(data);
        let mut fits = wanted.iter().filter_map(|&index| Some((index, fitter.fit(self.laws[index])?)));
        fits.try_for_each(|(index, law)| sink(index, law.boxed(data.support)))
    }
}
