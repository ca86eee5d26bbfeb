//! A finished fit in the user's units: a shape and atoms, with its d, p and q functions.

use super::profile::Profile;
use super::Shape;
use crate::numeric::{cumulate, midpoint};
use crate::sample::{Atom, Frame};

/// Pieces that doubles cannot resolve become an atom if together they hold at least this much.
const LEAST_ATOM: f64 = 1e-5;

/// A shape is dropped if such atoms leave it less than this share of its mass.
const LEAST_SHAPE: f64 = 1e-3;

/// A piece with a greater mean density could overflow, once the shape is scaled back to mass 1.
const TALLEST_PIECE: f64 = 0.25 * LEAST_SHAPE * f64::MAX;

#[derive(Debug, Clone, Default, PartialEq)]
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
        let continuous = (1.0 - total_mass(&atoms)).max(0.0);
        let mut knots: Vec<f64> =
            shape.knots.iter().map(|&knot| frame.outward(knot).clamp(bounds.0, bounds.1)).collect();
        // A change of scale and back may leave an end just short of its bound, and of a value there.
        for (end, bound) in [(0, bounds.0), (knots.len().saturating_sub(1), bounds.1)] {
            if knots.get(end).is_some_and(|knot| (knot / bound - 1.0).abs() < 1e-14) {
                knots[end] = bound;
            }
        }
        let (mut shape, collapsed) = move_knots(shape, &knots);
        atoms.extend(collapsed.iter().map(|atom| Atom { mass: continuous * atom.mass, ..*atom }));
        if total_mass(&collapsed) > 1.0 - LEAST_SHAPE || shape.mass.iter().all(|&mass| mass == 0.0) {
            shape = Shape::default();
            let total = total_mass(&atoms);
            atoms.iter_mut().for_each(|atom| atom.mass /= total);
        }
        atoms.sort_by(|a, b| a.value.total_cmp(&b.value));
        let runs = atoms.chunk_by(|a, b| a.value == b.value);
        Self::new(shape, runs.map(|run| Atom { mass: total_mass(run), ..run[0] }).collect())
    }

    /// The mass outside the atoms.
    #[inline]
    pub fn continuous(&self) -> f64 {
        if self.shape.pieces() == 0 {
            0.0
        } else {
            (1.0 - self.atoms_before[self.atoms.len()]).max(0.0)
        }
    }

    #[inline]
    pub fn density(&self, point: f64) -> f64 {
        self.continuous() * self.shape.density_at(point)
    }

    /// The mass of the atom at `point`, or 0.
    pub fn mass_at(&self, point: f64) -> f64 {
        let next = self.atoms.get(self.atoms.partition_point(|atom| atom.value < point));
        next.filter(|atom| atom.value == point).map_or(0.0, |atom| atom.mass)
    }

    /// The density at sorted points.
    pub fn densities(&self, points: &[f64]) -> Vec<f64> {
        let continuous = self.continuous();
        self.shape.densities(points).into_iter().map(|height| continuous * height).collect()
    }

    #[inline]
    pub fn cdf(&self, point: f64) -> f64 {
        let passed = self.atoms.partition_point(|atom| atom.value <= point);
        let smooth = self.shape.cdf_at(point);
        if passed == self.atoms.len() && (smooth == 1.0 || self.shape.pieces() == 0) {
            return 1.0;
        }
        (self.atoms_before[passed] + self.continuous() * smooth).min(1.0)
    }

    /// The least point at which the distribution function reaches `p`.
    #[inline]
    pub fn quantile(&self, p: f64) -> f64 {
        let passed = self.atoms.partition_point(|atom| self.cdf(atom.value) < p);
        let next_atom = self.atoms.get(passed).map_or(f64::INFINITY, |atom| atom.value);
        if self.continuous() == 0.0 {
            return next_atom.min(self.atoms[self.atoms.len() - 1].value);
        }
        let level = (p - self.atoms_before[passed]) / self.continuous();
        if level > 1.0 && next_atom.is_finite() {
            return next_atom;
        }
        self.shape.quantile(if p < 1.0 { level } else { 1.0 }).min(next_atom)
    }
}

impl From<Shape> for Fitted {
    fn from(shape: Shape) -> Self {
        Self::new(shape, Vec::new())
    }
}

fn total_mass(atoms: &[Atom]) -> f64 {
    atoms.iter().map(|atom| atom.mass).sum()
}

/// The shape on new knots, and the atoms into which its pieces collapse where those knots meet.
fn move_knots(shape: &Shape, moved: &[f64]) -> (Shape, Vec<Atom>) {
    let Some(&start) = moved.first() else { return Default::default() };
    let mut kept: Vec<(f64, f64, Profile)> = Vec::with_capacity(shape.pieces());
    let mut collapsed: Vec<Atom> = Vec::new();
    let mut lo = start;
    for (piece, (&hi, &mass)) in moved[1..].iter().zip(&shape.mass).enumerate() {
        if hi > lo && mass / (hi - lo) < TALLEST_PIECE {
            if (hi - lo).is_finite() {
                kept.push((hi, mass, shape.profile(piece)));
            } else {
                // Its width overflows, though that of each half does not.
                let halves = [midpoint(lo, hi), hi];
                kept.extend(halves.map(|end| (end, 0.5 * mass, Profile::FLAT)));
            }
            lo = hi;
        } else {
            match collapsed.last_mut() {
                Some(atom) if atom.value == lo => atom.mass += mass,
                _ => collapsed.push(Atom { value: lo, mass }),
            }
        }
    }
    collapsed.retain(|atom| atom.mass >= LEAST_ATOM);
    let knots = [start].into_iter().chain(kept.iter().map(|&(end, ..)| end)).collect();
    let mass = kept.iter().map(|&(_, mass, _)| mass).collect();
    let (left, right) = kept.iter().map(|(.., profile)| (profile.left, profile.right)).unzip();
    (Shape::new(knots, mass, left, right), collapsed)
}
