//! A fit as the plain list that R keeps, and its d, p and q functions.

use crate::session::{doubles, field, to_r, watched, Fields};
use extendr_api::prelude::*;
use vfold_core::law::{Fitted, QuantileTable, Shape};
use vfold_core::sample::Atom;
use vfold_core::Result;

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

/// A copy of `points` that `replace` has rewritten, in parts short enough for Ctrl-C.
fn rewritten(points: &Robj, replace: impl Fn(&mut [f64])) -> Result<Robj> {
    const BETWEEN_CHECKS: usize = 1 << 14;
    let points = doubles(points);
    let mut result: Robj = Doubles::new(points.len()).into();
    let values = result.as_real_slice_mut().expect("these are doubles");
    watched(1, |runner| {
        runner.expect_steps(points.len());
        values.chunks_mut(BETWEEN_CHECKS).zip(points.chunks(BETWEEN_CHECKS)).try_for_each(
            |(values, points)| {
                values.copy_from_slice(points);
                replace(values);
                runner.advance(points.len())
            },
        )
    })?;
    Ok(result)
}

/// Applies `function` of the fit to each point, and passes NA and NaN through.
fn evaluate(fit: &Robj, points: &Robj, function: impl Fn(&Fitted, f64) -> f64) -> Robj {
    to_r(|| {
        let fitted = fitted_from_r(fit);
        rewritten(points, |points| {
            for point in points.iter_mut().filter(|point| !point.is_nan()) {
                *point = function(&fitted, *point);
            }
        })
    })
}

#[extendr]
fn rust_fit_density(fit: Robj, points: Robj) -> Robj {
    evaluate(&fit, &points, Fitted::density)
}

#[extendr]
fn rust_fit_cdf(fit: Robj, points: Robj) -> Robj {
    evaluate(&fit, &points, Fitted::cdf)
}

#[extendr]
fn rust_fit_quantile(fit: Robj, levels: Robj) -> Robj {
    to_r(|| {
        let fitted = fitted_from_r(&fit);
        let table = QuantileTable::new(&fitted);
        rewritten(&levels, |levels| table.invert(levels))
    })
}

extendr_module! {
    mod fit;
    fn rust_fit_density;
    fn rust_fit_cdf;
    fn rust_fit_quantile;
}
