//! The questions that R puts to a fit.

use crate::saved::{fitted_from_r, tally_from_r};
use crate::session::{Fields, doubles, to_r, watched};
use extendr_api::prelude::*;
use vfold_core::infer::{
    Band, Confidence, Evaluator, Function, Lattice, Mode, Opened, Regions, Stretch, log_chance,
    mode_p_values, modes, moments,
};
use vfold_core::sample::Side;
use vfold_core::{Error, Result};

/// The `units` of a recorded mass come in threes: a unit, its origin and its share.
fn lattices(units: &[f64]) -> Vec<Lattice> {
    units
        .as_chunks::<3>()
        .0
        .iter()
        .map(|own| Lattice { unit: own[0], origin: own[1], share: own[2] })
        .collect()
}

/// `unit` divides the mass of an atom, in a density or a hazard.
fn function_named<'a>(name: &str, unit: f64, lattices: &'a [Lattice]) -> Result<Function<'a>> {
    Ok(match name {
        "mass" => Function::Recorded(lattices),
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
fn rust_fit_values(fit: Robj, points: Robj, name: &str, in_logs: bool, units: &[f64]) -> Robj {
    const BETWEEN_CHECKS: usize = 1 << 12;
    to_r(|| {
        let (fitted, points, lattices) = (fitted_from_r(&fit)?, doubles(&points), lattices(units));
        let function = function_named(name, units[0], &lattices)?;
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

/// The values, the lower limits and the upper limits, one after another.
#[extendr]
fn rust_fit_limits(fit: Robj, points: Robj, name: &str, units: &[f64], options: Robj) -> Robj {
    to_r(|| {
        let (options, lattices) = (Fields::of(&options), lattices(units));
        let number = |name| options.number(name).expect("R passes this number");
        let band = Band {
            fitted: &fitted_from_r(&fit)?,
            tally: &tally_from_r(&fit)?,
            bounds: (number("lower"), number("upper")),
            seen: (number("first_seen"), number("last_seen")),
            unit: number("unit"),
            is_default: options.flag("is_default"),
        };
        let confidence = Confidence { level: number("level"), is_simultaneous: options.flag("simultaneous") };
        let function = function_named(name, units[0], &lattices)?;
        let rows = watched(number("threads") as usize, |runner| {
            band.limits(function, confidence, doubles(&points), runner)
        })?;
        Ok((0..3).flat_map(|column| rows.iter().map(move |row| row[column])).collect::<Vec<f64>>())
    })
}

/// The log-likelihood of each set from a lower end to an upper one.
#[extendr]
fn rust_fit_log_chances(fit: Robj, lowers: &[f64], uppers: &[f64], unit: f64) -> Robj {
    to_r(|| {
        let fitted = fitted_from_r(&fit)?;
        Ok(lowers
            .iter()
            .zip(uppers)
            .map(
                |(&lo, &hi)| {
                    if lo.is_nan() || hi.is_nan() { lo + hi } else { log_chance(&fitted, (lo, hi), unit) }
                },
            )
            .collect_robj())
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
fn rust_fit_modes(fit: Robj, least: f64, tests: bool) -> Robj {
    to_r(|| {
        let fitted = fitted_from_r(&fit)?;
        let opened = Opened::new(&fitted);
        let mut modes = modes(&opened.fitted, least);
        let p_values = if tests {
            mode_p_values(&opened.fitted, &opened.tally(tally_from_r(&fit)?), &modes)
        } else {
            Vec::new()
        };
        modes.iter_mut().for_each(|mode| mode.location = opened.closed(mode.location));
        let column = |of: fn(&Mode) -> f64| modes.iter().map(of).collect_robj();
        Ok(list!(
            location = column(|mode| mode.location),
            density = column(|mode| mode.density),
            mass = column(|mode| mode.mass),
            p_values = p_values
        ))
    })
}

/// For each point, the probability of the smallest highest-density region that holds it.
#[extendr]
fn rust_fit_region_levels(fit: Robj, points: &[f64]) -> Robj {
    to_r(|| {
        let fitted = fitted_from_r(&fit)?;
        Ok(Regions::new(&fitted).probabilities_at(points))
    })
}

#[extendr]
fn rust_fit_regions(fit: Robj, probabilities: &[f64]) -> Robj {
    to_r(|| {
        let fitted = fitted_from_r(&fit)?;
        let opened = Opened::new(&fitted);
        let regions = Regions::new(&opened.fitted);
        let closed = |part: Stretch| Stretch {
            lower: opened.closed(part.lower),
            upper: opened.closed(part.upper),
            ..part
        };
        let rows =
            |&prob: &f64| regions.holding(prob).into_iter().map(move |stretch| (prob, closed(stretch)));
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
    fn rust_fit_limits;
    fn rust_fit_log_chances;
    fn rust_fit_moments;
    fn rust_fit_modes;
    fn rust_fit_region_levels;
    fn rust_fit_regions;
}
