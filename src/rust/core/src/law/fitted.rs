//! A finished fit in the user's units: a table, its tails and atoms, with its d, p and q functions.

use super::profile::Profile;
use super::{Shape, Tails, Term, thin_mass};
use crate::numeric::{cumulate, least_where, midpoint};
use crate::sample::{Atom, Frame, RELATIVE_NOISE, Side, Support};

/// Pieces that doubles cannot resolve become an atom if together they hold at least this much.
const LEAST_ATOM: f64 = 1e-5;

/// A shape is dropped if such atoms leave it less than this share of its mass.
const LEAST_SHAPE: f64 = 1e-3;

/// A piece with a greater mean density could overflow, once the shape is scaled back to mass 1.
const TALLEST_PIECE: f64 = 0.25 * LEAST_SHAPE * f64::MAX;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Fitted {
    /// Has no pieces if the law is discrete.
    pub shape: Shape,
    pub tails: Tails,
    /// Sorted and distinct.
    pub atoms: Vec<Atom>,
    /// The two ends of the circle that the law lies on, if it does.
    pub period: Option<Support>,
    /// The mass of the atoms before each one, then that of them all.
    atoms_before: Vec<f64>,
}

impl Fitted {
    /// A law that ends where its table does.
    pub fn new(shape: Shape, atoms: Vec<Atom>) -> Self {
        let ends = ends_of(&shape, &atoms);
        Self::with_terms(shape, atoms, Vec::new(), ends)
    }

    /// With no table, the `terms` are all of the continuous part, and must have mass 1 in the `support`.
    pub fn with_terms(shape: Shape, atoms: Vec<Atom>, terms: Vec<Term>, support: Support) -> Self {
        let tails = Tails::new(terms, support, ends_of(&shape, &atoms));
        Self { shape, tails, period: None, atoms_before: cumulate(atoms.iter().map(|atom| atom.mass)), atoms }
    }

    /// Brings a `shape` and its `terms` from the working units of a sample of some size and spread,
    /// and gives them the mass that
    /// the `atoms` leave.
    pub fn from_working(
        shape: Shape,
        terms: &[Term],
        (frame, size, spread): (Frame, f64, f64),
        bounds: Support,
        mut atoms: Vec<Atom>,
    ) -> Self {
        let thin = thin_mass(size);
        let shape = &if terms.is_empty() { shape } else { shape.without_thin_parts(thin, spread) };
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
        let atoms: Vec<Atom> = runs.map(|run| Atom { mass: total_mass(run), ..run[0] }).collect();
        let outward = terms.iter().map(|term| term.outward(frame));
        let terms = outward.filter(|term| shape.pieces() > 0 && term.is_valid()).collect();
        let tails = Tails::of_table(terms, bounds, ends_of(&shape, &atoms), thin);
        Self { tails, ..Self::new(shape, atoms) }
    }

    /// Another table on the same span, and other atoms, with the same tails.
    pub fn with_parts(&self, shape: Shape, atoms: Vec<Atom>) -> Self {
        Self { tails: self.tails.clone(), period: self.period, ..Self::new(shape, atoms) }
    }

    /// The mass outside the atoms.
    #[inline]
    pub fn continuous(&self) -> f64 {
        let left = 1.0 - self.atoms_before[self.atoms.len()];
        match (self.shape.pieces(), self.tails.terms.len()) {
            (0, 0) => 0.0,
            (_, 0) => left.max(0.0),
            // The atoms' sum may have rounded up to 1.
            _ => left.max(f64::EPSILON),
        }
    }

    /// The table's share of the continuous part.
    #[inline]
    fn table_share(&self) -> f64 {
        (1.0 - self.tails.masses.0 - self.tails.masses.1).max(0.0)
    }

    /// The mass in the table.
    #[inline]
    pub fn tabled(&self) -> f64 {
        self.continuous() * self.table_share()
    }

    pub fn support(&self) -> Support {
        let atoms = self.atoms.first().into_iter().chain(self.atoms.last());
        atoms.fold(self.tails.support, |(lo, hi), atom| (lo.min(atom.value), hi.max(atom.value)))
    }

    #[inline]
    pub fn density(&self, point: f64) -> f64 {
        self.or_from_terms(self.shape.density_at(point), point)
    }

    /// The density at sorted points.
    pub fn densities(&self, points: &[f64]) -> Vec<f64> {
        let heights = self.shape.densities(points).into_iter().zip(points);
        heights.map(|(height, &point)| self.or_from_terms(height, point)).collect()
    }

    #[inline]
    fn or_from_terms(&self, height: f64, point: f64) -> f64 {
        if height > 0.0 || self.tails.terms.is_empty() {
            self.tabled() * height
        } else {
            self.continuous() * self.tails.density(point)
        }
    }

    pub fn log_density(&self, point: f64) -> f64 {
        match self.shape.piece_of(point).map(|piece| self.shape.log_density_in(piece, point)) {
            Some(log) if log.is_finite() => self.tabled().ln() + log,
            _ => self.continuous().ln() + self.tails.log_density(point),
        }
    }

    /// The mass of the atom at `point`, or 0. An atom takes in what differs from it only by the
    /// noise of arithmetic.
    pub fn mass_at(&self, point: f64) -> f64 {
        let next = self.atoms.partition_point(|atom| atom.value < point);
        let near = self.atoms[next.saturating_sub(1)..self.atoms.len().min(next + 1)].iter().rev();
        let distance = |atom: &Atom| (atom.value - point).abs();
        let nearest = near.min_by(|a, b| distance(a).total_cmp(&distance(b)));
        nearest
            .filter(|atom| distance(atom) <= RELATIVE_NOISE * atom.value.abs())
            .map_or(0.0, |atom| atom.mass)
    }

    #[inline]
    pub fn cdf(&self, point: f64) -> f64 {
        self.beyond(Side::Lower, point)
    }

    /// The mass up to `point` or above it, counted from that end.
    #[inline]
    pub fn beyond(&self, side: Side, point: f64) -> f64 {
        let (atoms, smooth) = (self.atoms_beyond(side, point), self.smooth_beyond(side, point));
        if atoms == self.atoms_before[self.atoms.len()] && (smooth == 1.0 || self.continuous() == 0.0) {
            return 1.0;
        }
        (atoms + self.continuous() * smooth).min(1.0)
    }

    pub fn log_beyond(&self, side: Side, point: f64) -> f64 {
        match self.beyond(side, point) {
            ..TINY if self.is_in_tail(side, point) => {
                self.continuous().ln() + self.tails.log_beyond(side, point)
            }
            mass @ ..0.5 => mass.ln(),
            _ => (-self.beyond(side.opposite(), point)).ln_1p() + 0.0,
        }
    }

    fn is_in_tail(&self, side: Side, point: f64) -> bool {
        side.pick((point <= self.tails.cuts.0, point >= self.tails.cuts.1))
    }

    #[inline]
    fn atoms_beyond(&self, side: Side, point: f64) -> f64 {
        let before = self.atoms_before[self.atoms.partition_point(|atom| atom.value <= point)];
        side.pick((before, self.atoms_before[self.atoms.len()] - before))
    }

    /// As a share of the continuous part.
    #[inline]
    pub fn smooth_beyond(&self, side: Side, point: f64) -> f64 {
        if self.is_in_tail(side, point) {
            self.tails.beyond(side, point)
        } else if self.is_in_tail(side.opposite(), point) {
            1.0 - self.tails.beyond(side.opposite(), point)
        } else {
            let tabled = match side {
                Side::Lower => self.shape.cdf_at(point),
                Side::Upper => self.shape.survival_at(point),
            };
            side.pick(self.tails.masses) + self.table_share() * tabled
        }
    }

    /// The least point at which the distribution function reaches `p`.
    #[inline]
    pub fn quantile(&self, p: f64) -> f64 {
        if !(FAR..=1.0 - FAR).contains(&p) {
            return self.far_quantile(Side::Lower, p.ln());
        }
        let passed = self.atoms.partition_point(|atom| self.cdf(atom.value) < p);
        let next_atom = self.atoms.get(passed).map_or(f64::INFINITY, |atom| atom.value);
        if self.continuous() == 0.0 {
            return next_atom.min(self.atoms[self.atoms.len() - 1].value);
        }
        let level = (p - self.atoms_before[passed]) / self.continuous();
        if next_atom.is_finite() && level > self.smooth_beyond(Side::Lower, next_atom) {
            return next_atom;
        }
        match (level - self.tails.masses.0) / self.table_share() {
            level @ 0.0..=1.0 if self.shape.pieces() > 0 => self.shape.quantile(level).min(next_atom),
            _ => self.far_quantile(Side::Lower, p.ln()),
        }
    }

    /// The least point with at least this log-mass up to it, or with at most this above it.
    pub fn far_quantile(&self, side: Side, log_mass: f64) -> f64 {
        let (lo, hi) = self.support();
        if log_mass == f64::NEG_INFINITY || log_mass >= 0.0 {
            return if (log_mass < 0.0) == (side == Side::Lower) { lo } else { hi };
        }
        least_where(lo, hi, |point| side.outwards() * (self.log_beyond(side, point) - log_mass) <= 0.0)
    }
}

/// Nearer than this to 0 or 1, a level is inverted from the near end and in logarithms.
pub const FAR: f64 = 1e-4;

/// Below this, a double has begun to underflow.
pub const TINY: f64 = 1e-290;

/// The ends of the table, or else the first atom twice.
fn ends_of(shape: &Shape, atoms: &[Atom]) -> (f64, f64) {
    match shape.knots[..] {
        [first, .., last] => (first, last),
        _ => atoms.first().map_or((0.0, 0.0), |atom| (atom.value, atom.value)),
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
