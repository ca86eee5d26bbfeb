//! A fit as the plain list that R keeps and saves. The names here are part of the saved format.

use crate::session::{Fields, field};
use extendr_api::prelude::*;
use vfold_core::infer::Tally;
use vfold_core::law::{Fitted, Shape, Standard, Term, Warp};
use vfold_core::sample::Atom;
use vfold_core::{Error, Result};

/// Each term is a column of this many numbers: the law, its two shapes, its location, scale and
/// log-weight, then the axis and its two parameters.
const TERM_LENGTH: usize = 9;

/// The laws in the order of their numbers, from 0.
fn laws(a: f64, b: f64) -> [Standard; 13] {
    use Standard::*;
    [
        Normal,
        Logistic,
        Laplace,
        Cauchy,
        Gumbel,
        MirroredGumbel,
        Student { freedom: a },
        Exponential,
        Lomax { power: a },
        Gamma { shape: a },
        Uniform,
        Triangular { mode: a },
        Beta { shapes: (a, b) },
    ]
}

/// The axes in the order of their numbers, from 0.
fn axes(a: f64, b: f64) -> [Option<Warp>; 4] {
    [
        None,
        Some(Warp::Log { origin: a, offset: b }),
        Some(Warp::Asinh { centre: a, scale: b }),
        Some(Warp::Probit { lo: a, hi: b }),
    ]
}

fn term_to_r(term: &Term) -> [f64; TERM_LENGTH] {
    let (a, b) = term.standard.shapes();
    let (c, d) = match term.axis {
        Some(
            Warp::Log { origin: c, offset: d }
            | Warp::Asinh { centre: c, scale: d }
            | Warp::Probit { lo: c, hi: d },
        ) => (c, d),
        None => (0.0, 0.0),
    };
    let law = laws(a, b).iter().position(|&law| law == term.standard).expect("every law is listed");
    let axis = axes(c, d).iter().position(|&axis| axis == term.axis).expect("every axis is listed");
    [law as f64, a, b, term.location, term.scale, term.log_weight, axis as f64, c, d]
}

fn term_from_r(numbers: &[f64]) -> Option<Term> {
    let &[law, a, b, location, scale, log_weight, axis, c, d] = numbers else { return None };
    let index = |number: f64| (number >= 0.0 && a > 0.0 && b > 0.0).then_some(number as usize);
    let mut term = Term::new(*laws(a, b).get(index(law)?)?, location, scale).weighted(log_weight);
    term.axis = *axes(c, d).get(index(axis)?)?;
    term.is_valid().then_some(term)
}

/// The `shape`, `tails` and `atoms` of a fit.
pub fn fitted_to_r(fitted: &Fitted) -> List {
    let Shape { knots, mass, left, right, .. } = &fitted.shape;
    let values: Vec<f64> = fitted.atoms.iter().map(|atom| atom.value).collect();
    let masses: Vec<f64> = fitted.atoms.iter().map(|atom| atom.mass).collect();
    let terms: Vec<f64> = fitted.tails.terms.iter().flat_map(term_to_r).collect();
    list!(
        shape = list!(knots = knots, mass = mass, left = left, right = right),
        tails = list!(terms = terms, support = <[f64; 2]>::from(fitted.tails.support)),
        atoms = list!(value = values, mass = masses)
    )
}

/// Reads any list with those elements, such as a `vfold_density`. Format 1 has no `tails`.
pub fn fitted_from_r(fit: &Robj) -> Result<Fitted> {
    let [knots, mass, left, right] = columns(fit, "shape", ["knots", "mass", "left", "right"])?;
    require(Shape::is_valid(&knots, &mass, &left, &right), "shape")?;
    let shape = Shape::new(knots, mass, left, right);

    let [values, masses] = columns(fit, "atoms", ["value", "mass"])?;
    let (total, ascends) = (masses.iter().sum::<f64>(), values.windows(2).all(|pair| pair[0] < pair[1]));
    require(values.len() == masses.len() && ascends && total < 1.0 + 1e-6, "atoms")?;
    let atoms: Vec<Atom> = values.into_iter().zip(masses).map(|(value, mass)| Atom { value, mass }).collect();
    require(atoms.iter().all(|atom| atom.value.is_finite() && atom.mass >= 0.0), "atoms")?;

    let [terms, support] = columns(fit, "tails", ["terms", "support"])?;
    let terms: Vec<Term> =
        terms.chunks(TERM_LENGTH).map(term_from_r).collect::<Option<_>>().ok_or(Error::Damaged("tails"))?;
    let mut fitted = match support[..] {
        _ if terms.is_empty() => Fitted::new(shape, atoms),
        [lo, hi] => Fitted::with_terms(shape, atoms, terms, (lo, hi)),
        _ => return Err(Error::Damaged("tails")),
    };
    let (tails, is_tabled) = (&fitted.tails, fitted.shape.pieces() > 0);
    let outside = tails.masses.0 + tails.masses.1;
    require(
        tails.support.0 <= tails.cuts.0 && tails.cuts.1 <= tails.support.1 && (outside < 1e-3 || !is_tabled),
        "tails",
    )?;
    require(is_tabled || total > 0.5 && (total + (1.0 - total) * outside - 1.0).abs() < 1e-6, "shape")?;
    fitted.period = match field(fit, "period").as_real_slice() {
        Some(&[lo, hi]) if lo < hi && (hi - lo).is_finite() => Some((lo, hi)),
        Some(_) => return Err(Error::Damaged("period")),
        None => None,
    };
    Ok(fitted)
}

pub fn tally_to_r(Tally { edges, shares, counts, surpluses, wholes, size }: Tally) -> List {
    list!(
        edges = edges,
        shares = shares,
        counts = counts,
        surpluses = surpluses,
        wholes = wholes,
        size = size
    )
}

pub fn tally_from_r(fit: &Robj) -> Result<Tally> {
    let [edges, shares, counts, surpluses, wholes, size] =
        columns(fit, "tally", ["edges", "shares", "counts", "surpluses", "wholes", "size"])?;
    let tally =
        Tally { edges, shares, counts, surpluses, wholes, size: size.first().copied().unwrap_or(0.0) };
    require(tally.is_valid(), "tally").and(Ok(tally))
}

/// A column that is absent is empty.
fn columns<const N: usize>(fit: &Robj, part: &'static str, names: [&str; N]) -> Result<[Vec<f64>; N]> {
    let table = Fields::of(&field(fit, part));
    require(names.iter().all(|name| table.get(name).is_none_or(Robj::is_real)), part)?;
    Ok(names.map(|name| table.numbers(name).unwrap_or_default().to_vec()))
}

fn require(is_sound: bool, part: &'static str) -> Result<()> {
    is_sound.then_some(()).ok_or(Error::Damaged(part))
}
