//! The questions that R puts to a fit.

use crate::saved::fitted_from_r;
use crate::session::{doubles, to_r, watched};
use extendr_api::prelude::*;
use vfold_core::infer::{modes, moments, Evaluator, Function, Mode, Regions, Stretch};
use vfold_core::sample::Side;
use vfold_core::{Error, Result};

/// `unit` divides the mass of an atom, in a density or a hazard.
pub fn function_named(name: &str, unit: f64) -> Result<Function> {
    Ok(match name {
        "density" => Function::Density { unit },
        "hazard" => Function::Hazard { unit },
        "cdf" => Function::Mass(Side::Lower),
        "survival" => Function::Mass(Side::Upper),
        "quantile" => Function::Quantile(Side::Lower),
        "upper quantile" => Function::Quantile(Side::Upper),
        "atom" => Function::Atom,
        unknown => return Err(Error::UnknownOption(unknown.into())),
    })
}

#[extendr]
fn rust_fit_values(fit: Robj, points: Robj, name: &str, in_logs: bool, unit: f64) -> Robj {
    const BETWEEN_CHECKS: usize = 1 << 12;
    to_r(|| {
        let (fitted, points, function) =
            (fitted_from_r(&fit)?, doubles(&points), function_named(name, unit)?);
        let evaluator = Evaluator::new(&fitted, points.len());
        let mut result: Robj = Doubles::new(points.len()).into();
        let values = result.as_real_slice_mut().unwrap_or_default();
        watched(1, |runner| {
            runner.expect_steps(points.len());
            for (values, points) in values.chunks_mut(BETWEEN_CHECKS).zip(points.chunks(BETWEEN_CHECKS)) {
                evaluator.fill(function, in_logs, points, values);
                runner.advance(points.len())?;
            }
            Ok(())
        })?;
        Ok(result)
    })
}

#[extendr]
fn rust_fit_moments(fit: Robj, within: &[f64]) -> Robj {
    to_r(|| {
        let moments = moments(&fitted_from_r(&fit)?, (within[0], within[1]));
        Ok(list!(mean = moments.mean, sd = moments.sd, has_mass = moments.has_mass))
    })
}

#[extendr]
fn rust_fit_modes(fit: Robj, least: f64) -> Robj {
    to_r(|| {
        let modes = modes(&fitted_from_r(&fit)?, least);
        let column = |of: fn(&Mode) -> f64| modes.iter().map(of).collect_robj();
        Ok(list!(
            location = column(|mode| mode.location),
            density = column(|mode| mode.density),
            mass = column(|mode| mode.mass)
        ))
    })
}

#[extendr]
fn rust_fit_regions(fit: Robj, probabilities: &[f64]) -> Robj {
    to_r(|| {
        let fitted = fitted_from_r(&fit)?;
        let regions = Regions::new(&fitted);
        let rows = |&prob: &f64| regions.holding(prob).into_iter().map(move |stretch| (prob, stretch));
        let (probabilities, stretches): (Vec<f64>, Vec<Stretch>) =
            probabilities.iter().flat_map(rows).unzip();
        let column = |of: fn(&Stretch) -> f64| stretches.iter().map(of).collect_robj();
        Ok(list!(
            prob = probabilities,
            lower = column(|part| part.lower),
            upper = column(|part| part.upper),
            mass = column(|part| part.mass)
        ))
    })
}

extendr_module! {
    mod fit;
    fn rust_fit_values;
    fn rust_fit_moments;
    fn rust_fit_modes;
    fn rust_fit_regions;
}
