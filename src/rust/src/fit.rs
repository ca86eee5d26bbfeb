//! A fit as the plain list that R keeps, and its d, p and q functions.

use crate::session::{doubles, field, to_r, watched, Fields};
use extendr_api::prelude::*;
use vfold_core::law::{Fitted, Lookup, Shape};
use vfold_core::sample::Atom;

/// The `shape` and `atoms` of a fit.
pub fn fitted_to_r(fitted: &Fitted) -> List {
    let Shape { knots, mass, left, right, .. } = &fitted.shape;
    let values: Vec<f64> = fitted.atoms.iter().map(|atom| atom.value).collect();
    let masses: Vec<f64> = fitted.atoms.iter().map(|atom| atom.mass).collect();
    list!(
        shape = list!(knots = knots, mass = mass, left = left, right = right),
        atoms = list!(value = values, mass = masses)
    )
}

/// Reads any list with those two elements, such as a `vfold_density`.
pub fn fitted_from_r(fit: &Robj) -> Fitted {
    let [shape, atoms] = ["shape", "atoms"].map(|name| Fields::of(&field(fit, name)));
    let column = |table: &Fields, name| table.numbers(name).unwrap_or_default().to_vec();
    let [knots, mass, left, right] = ["knots", "mass", "left", "right"].map(|name| column(&shape, name));
    let atoms = column(&atoms, "value").into_iter().zip(column(&atoms, "mass"));
    Fitted::new(
        Shape::new(knots, mass, left, right),
        atoms.map(|(value, mass)| Atom { value, mass }).collect(),
    )
}

/// Applies a function of the fit, given for `one` point and for `many`. NA and NaN pass through.
fn evaluate(fit: &Robj, points: &Robj, one: fn(&Fitted, f64) -> f64, many: fn(&Lookup, &mut [f64])) -> Robj {
    const BETWEEN_CHECKS: usize = 1 << 14;
    to_r(|| {
        let (fitted, points) = (fitted_from_r(fit), doubles(points));
        if !Lookup::pays(&fitted, points.len()) {
            let value = |&point: &f64| if point.is_nan() { point } else { one(&fitted, point) };
            return Ok(points.iter().map(value).collect_robj());
        }
        let lookup = Lookup::new(&fitted);
        let mut result: Robj = Doubles::new(points.len()).into();
        let values = result.as_real_slice_mut().expect("these are doubles");
        watched(1, |runner| {
            runner.expect_steps(points.len());
            for (values, points) in values.chunks_mut(BETWEEN_CHECKS).zip(points.chunks(BETWEEN_CHECKS)) {
                values.copy_from_slice(points);
                many(&lookup, values);
                runner.advance(points.len())?;
            }
            Ok(())
        })?;
        Ok(result)
    })
}

#[extendr]
fn rust_fit_density(fit: Robj, points: Robj) -> Robj {
    evaluate(&fit, &points, Fitted::density, |lookup, points| lookup.densities(points))
}

#[extendr]
fn rust_fit_cdf(fit: Robj, points: Robj) -> Robj {
    evaluate(&fit, &points, Fitted::cdf, |lookup, points| lookup.levels(points))
}

#[extendr]
fn rust_fit_quantile(fit: Robj, levels: Robj) -> Robj {
    evaluate(&fit, &levels, Fitted::quantile, |lookup, levels| lookup.quantiles(levels))
}

extendr_module! {
    mod fit;
    fn rust_fit_density;
    fn rust_fit_cdf;
    fn rust_fit_quantile;
}
