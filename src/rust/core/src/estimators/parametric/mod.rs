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
mod incomplete_beta;
mod law;
mod likelihood;
mod newton;
mod standard;
#[cfg(test)]
mod tests;

use super::{coarse, every_fit, Family, LawSink, Shortlist};
use crate::error::named_options;
use crate::sample::Data;
use crate::Result;
use fitting::Fitter;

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
    fn in_words(self) -> &'static str {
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

    fn free_parameters(self) -> f64 {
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
    fn name(&self) -> &'static str {
        "parametric"
    }

    /// A law has no tuning value, so this is its place in the list.
    fn parameters(&self) -> Vec<f64> {
        (1..=self.laws.len()).map(|place| place as f64).collect()
    }

    fn label(&self, candidate: usize) -> String {
        format!("{} law", self.laws[candidate].in_words())
    }

    fn edges(&self, data: &Data) -> Vec<f64> {
        coarse::mesh_edges(data)
    }

    fn fit(&self, data: &Data, wanted: &[usize], sink: LawSink) -> Result<()> {
        let fitter = Fitter::new(data);
        let mut fits = wanted.iter().filter_map(|&index| Some((index, fitter.fit(self.laws[index])?)));
        fits.try_for_each(|(index, law)| sink(index, law.boxed(data.support)))
    }

    fn shortlist(&self, data: &Data) -> Result<Shortlist> {
        every_fit(self, data, |candidate, _| self.laws[candidate].free_parameters())
    }

    fn cost(&self, _data: &Data) -> usize {
        40_000 * self.laws.len()
    }
}
