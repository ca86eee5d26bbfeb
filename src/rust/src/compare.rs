//! Losses and tests between densities, and the tables from which they are computed.

use crate::saved::{fitted_from_r, fitted_to_r};
use crate::session::{doubles, field, sample_r, to_r};
use extendr_api::prelude::*;
use vfold_core::criteria::Criterion;
use vfold_core::law::{Fitted, Sampler, Shape, tabulate_density, tabulate_distribution};
use vfold_core::loss::{Comparison, Loss};
use vfold_core::{Error, Result};

#[extendr]
fn rust_table_of_density(density: Robj, hints: &[f64], what: &str) -> Robj {
    to_r(|| Ok(table_to_r(tabulate_density(&|points| sample_r(&density, points), hints, what)?)))
}

#[extendr]
fn rust_table_of_cdf(cdf: Robj, breaks: &[f64], what: &str) -> Robj {
    to_r(|| Ok(table_to_r(tabulate_distribution(&|points| sample_r(&cdf, points), breaks, what)?)))
}

#[extendr]
fn rust_table_of_polygon(knots: &[f64], heights: &[f64]) -> Robj {
    to_r(|| Ok(table_to_r(Shape::polygon(knots.to_vec(), heights))))
}

#[extendr]
fn rust_table_of_histogram(breaks: &[f64], counts: &[f64]) -> Robj {
    to_r(|| Ok(table_to_r(Shape::histogram(breaks.to_vec(), counts.to_vec()))))
}

fn table_to_r(shape: Shape) -> List {
    fitted_to_r(&shape.into())
}

/// One value for each of the `kinds`. The estimate may hold its own function, as `log_density`.
#[extendr]
fn rust_losses(estimate: Robj, truth: Robj, kinds: Vec<String>) -> Robj {
    to_r(|| {
        let (fitted, truth) = (fitted_from_r(&estimate)?, fitted_from_r(&truth)?);
        let comparison = Comparison::new(&fitted, &truth);
        let function = field(&estimate, "log_density");
        let sampler: Sampler = &|points| sample_r(&function, points);
        let log_estimate = function.is_function().then_some(sampler);
        kinds.iter().map(|kind| comparison.loss(kind.parse()?, log_estimate)).collect::<Result<Vec<f64>>>()
    })
}

/// Either law may hold the logarithms of its exact heights at `x`, as `log_heights`.
#[extendr]
fn rust_robust_test(x: &[f64], t: Robj, u: Robj, test: &str, theta: f64) -> Robj {
    to_r(|| {
        let test = test.parse::<Criterion>()?.test(theta).ok_or_else(|| Error::UnknownOption(test.into()))?;
        let (t_law, u_law) = (fitted_from_r(&t)?, fitted_from_r(&u)?);
        let (t_logs, u_logs) = (log_heights(&t, &t_law, x), log_heights(&u, &u_law, x));
        let comparison = Comparison::new(&t_law, &u_law);
        let (t_mass, u_mass): (Vec<f64>, Vec<f64>) = comparison.masses().unzip();
        let heights = |(i, &point): (usize, &f64)| match (t_law.mass_at(point), u_law.mass_at(point)) {
            (0.0, 0.0) => in_ratio(t_logs[i], u_logs[i]),
            atoms => atoms,
        };
        let (t_at, u_at): (Vec<f64>, Vec<f64>) = x.iter().enumerate().map(heights).unzip();
        Ok(list!(
            statistic = test.statistic(&t_mass, &u_mass, &t_at, &u_at),
            distance = comparison.loss(Loss::Hellinger, None)?
        ))
    })
}

fn log_heights(table: &Robj, law: &Fitted, x: &[f64]) -> Vec<f64> {
    let exact = field(table, "log_heights");
    if exact.is_null() {
        x.iter().map(|&point| law.log_density(point)).collect()
    } else {
        doubles(&exact).to_vec()
    }
}

/// Two heights in the ratio that their logarithms give, even if both would underflow.
fn in_ratio(log_t: f64, log_u: f64) -> (f64, f64) {
    let relative = |own: f64, other: f64| if own >= other { 1.0 } else { (own - other).exp() };
    (relative(log_t, log_u), relative(log_u, log_t))
}

extendr_module! {
    mod compare;
    fn rust_table_of_density;
    fn rust_table_of_cdf;
    fn rust_table_of_polygon;
    fn rust_table_of_histogram;
    fn rust_losses;
    fn rust_robust_test;
}
