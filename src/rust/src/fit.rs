//! A fit as the plain list that R keeps, and its d, p and q functions.

use crate::session::{doubles, field, to_r};
use extendr_api::prelude::*;
use vfold_core::law::{Fitted, Shape};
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
    let column = |table: &str, name: &str| doubles(&field(&field(fit, table), name)).to_vec();
    let [knots, mass, left, right] = ["knots", "mass", "left", "right"].map(|name| column("shape", name));
    let atoms = column("atoms", "value").into_iter().zip(column("atoms", "mass"));
    Fitted::new(
        Shape::new(knots, mass, left, right),
        atoms.map(|(value, mass)| Atom { value, mass }).collect(),
    )
}

#[extendr]
fn rust_curve(fit: Robj) -> Robj {
    to_r(|| {
        let (x, y) = fitted_from_r(&fit).curve();
        Ok(list!(x = x, y = y, law = fitted_to_r(&fitted_from_r(&fit))))
    })
}

extendr_module! {
    mod fit;
    fn rust_curve;
}
