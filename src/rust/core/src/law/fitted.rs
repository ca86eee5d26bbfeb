//! A finished fit in the user's units: a shape and atoms, with its d, p and q functions.

use super::Shape;
use crate::numeric::cumulate;
use crate::sample::{Atom, Frame};

/// A piece that doubles cannot resolve becomes an atom if it holds at least this much.
const LEAST_ATOM: f64 = 1e-5;

#[derive(Debug, Clone, PartialEq)]
pub struct Fitted {
    /// Has no pieces if the atoms hold all the mass.
    pub shape: Shape,
    /// Sorted and distinct.
    pub atoms: Vec<Atom>,
    /// The mass of the atoms before each one, then that of them all.
    atoms_before: Vec<f64>,
}

impl Fitted {
    pub fn new(shape: Shape, atoms: Vec<Atom>) -> Self {
        let atoms_before = cumulate(atoms.iter().map(|atom| atom.mass));
        Self { shape, atoms, atoms_before }
    }

    /// Brings a `shape` from working units, and gives it the mass that the `atoms` leave.
    pub fn from_working(shape: &Shape, frame: Frame, bounds: (f64, f64), mut atoms: Vec<Atom>) -> Self {
        let continuous = (1.0 - atoms.iter().map(|atom| atom.mass).sum::<f64>()).max(0.0);
        let outward = |knot: f64| frame.outward(knot).clamp(bounds.0, bounds.1);
        let mut knots: Vec<f64> = shape.knots.first().map(|&knot| outward(knot)).into_iter().collect();
        let (mut mass, mut left, mut right) = (Vec::new(), Vec::new(), Vec::new());
        let mut collapsed = 0.0;
        for piece in 0..shape.pieces() {
            let (lo, hi) = (knots[knots.len() - 1], outward(shape.knots[piece + 1]));
            if hi > lo && (shape.mass[piece] / (hi - lo)) < 1e307 {
                if (hi - lo).is_infinite() {
                    knots.push(0.0);
                    mass.push(0.0);
                    left.push(1.0);
                    right.push(1.0);
                }
                knots.push(hi);
                mass.push(shape.mass[piece]);
                left.push(shape.left[piece]);
                right.push(shape.right[piece]);
            } else if shape.mass[piece] >= LEAST_ATOM {
                collapsed += shape.mass[piece];
                atoms.push(Atom { value: lo, mass: continuous * shape.mass[piece] });
            }
        }
        if collapsed > 0.999 || mass.iter().sum::<f64>() == 0.0 {
            (knots, mass, left, right) = Default::default();
            let total: f64 = atoms.iter().map(|atom| atom.mass).sum();
            atoms.iter_mut().for_each(|atom| atom.mass /= total);
        }
        atoms.sort_by(|a, b| a.value.total_cmp(&b.value));
        let joined = atoms
            .chunk_by(|a, b| a.value == b.value)
            .map(|run| Atom { mass: run.iter().map(|atom| atom.mass).sum(), ..run[0] });
        Self::new(Shape::new(knots, mass, left, right), joined.collect())
    }

    /// The mass outside the atoms.
    pub fn continuous(&self) -> f64 {
        if self.shape.pieces() == 0 {
            0.0
        } else {
            (1.0 - self.atoms_before[self.atoms.len()]).max(0.0)
        }
    }

    pub fn density(&self, point: f64) -> f64 {
        self.continuous() * self.shape.density_at(point)
    }

    pub fn cdf(&self, point: f64) -> f64 {
        let (passed, smooth) =
            (self.atoms.partition_point(|atom| atom.value <= point), self.shape.cdf_at(point));
        if passed == self.atoms.len() && (smooth == 1.0 || self.shape.pieces() == 0) {
            return 1.0;
        }
        (self.atoms_before[passed] + self.continuous() * smooth).min(1.0)
    }

    pub fn quantile(&self, p: f64) -> f64 {
        let passed = self.atoms.partition_point(|atom| self.cdf(atom.value) < p);
        let next_atom = self.atoms.get(passed).map_or(f64::INFINITY, |atom| atom.value);
        if self.continuous() == 0.0 {
            return next_atom.min(self.atoms[self.atoms.len() - 1].value);
        }
        let level = (p - self.atoms_before[passed]) / self.continuous();
        if level > 1.0 && next_atom.is_finite() {
            next_atom
        } else {
            self.shape.quantile(level.min(1.0)).min(next_atom)
        }
    }
}
