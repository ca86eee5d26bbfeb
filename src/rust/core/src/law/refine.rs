//! Halves spans until a quadratic density fits each, and joins them into a [`Shape`].

use super::Shape;
use super::profile::Profile;
use crate::Result;

/// Each span is checked on this many equal parts.
pub(super) const PARTS: usize = 8;

/// A span is split while its distribution function is off by more than both of these: a share
/// of its own mass, and a share of the whole.
const RELATIVE_ERROR: f64 = 2e-5;
const ABSOLUTE_ERROR: f64 = 1e-12;

/// Doubles cannot tell apart the parts of a span narrower than either of these: a share of its
/// distance from zero, or a width.
const RELATIVE_RESOLUTION: f64 = 1e-13;
const ABSOLUTE_RESOLUTION: f64 = 1e-300;

/// Refinement stops near this many pieces, beyond a few for each span it started from.
const MOST_PIECES: usize = 20_000;

/// Parts are equal if they agree to this share of their span's mass, give or take rounding.
const FLATNESS: f64 = 1e-9;

/// A span, with the mass below each end of each of its parts, counted from any origin.
pub(super) struct Probe {
    pub lo: f64,
    pub hi: f64,
    pub levels: [f64; PARTS + 1],
}

struct Piece {
    lo: f64,
    hi: f64,
    mass: f64,
    profile: Profile,
}

impl Probe {
    /// The piece that gets the first and the last quarter right, and whether it gets the rest right.
    fn fit(&self) -> (Piece, bool) {
        let Self { lo, hi, levels } = *self;
        let mass = (levels[PARTS] - levels[0]).max(0.0);
        let error = |profile: Profile| {
            let fitted = |part: usize| mass * profile.share_before(part as f64 / PARTS as f64);
            (1..PARTS).map(|part| (levels[part] - levels[0] - fitted(part)).abs()).fold(0.0, f64::max)
        };
        let rounding = 4.0 * f64::EPSILON * levels[PARTS].abs();
        if mass == 0.0 || error(Profile::FLAT) <= FLATNESS * mass + rounding {
            return (Piece { lo, hi, mass, profile: Profile::FLAT }, true);
        }
        let quarter = |from: usize| (levels[from + PARTS / 4] - levels[from]) / mass;
        let profile = Profile::from_quarters(quarter(0), quarter(PARTS - PARTS / 4));
        let accurate = error(profile) <= (RELATIVE_ERROR * mass).max(ABSOLUTE_ERROR);
        let indivisible = hi - lo <= (RELATIVE_RESOLUTION * lo.abs()).max(ABSOLUTE_RESOLUTION);
        (Piece { lo, hi, mass, profile }, accurate || indivisible)
    }
}

impl Piece {
    /// Takes in a `neighbour` if both are empty, or if that is a sliver between knots that nearly
    /// coincide. A sliver's height is noise, or a flat stair on a slope.
    fn absorb(&mut self, neighbour: &Self) -> bool {
        /// A neighbour this much narrower is a sliver if its height agrees as closely.
        const STAIR: f64 = 1e-3;
        /// One narrower still is a sliver at any height, if it has next to no mass.
        const NOISE_WIDTH: f64 = 1e-9;
        const NOISE_MASS: f64 = 1e-7;

        let (lo, hi) = (self.lo.min(neighbour.lo), self.hi.max(neighbour.hi));
        let absorbed = if self.mass == 0.0 {
            neighbour.mass == 0.0 && (hi - lo).is_finite()
        } else {
            let width = (neighbour.hi - neighbour.lo) / (self.hi - self.lo);
            let end = if neighbour.lo < self.lo { self.profile.left } else { self.profile.right };
            let expected = self.mass * end * width;
            let is_stair = width < STAIR && (neighbour.mass - expected).abs() < STAIR * expected;
            is_stair || width < NOISE_WIDTH && neighbour.mass < NOISE_MASS * self.mass + ABSOLUTE_ERROR
        };
        if absorbed {
            (self.lo, self.hi) = (lo, hi);
            self.mass += neighbour.mass;
        }
        absorbed
    }
}

/// Starts from adjacent `probes`; `halve` probes both halves of each one that it is given.
/// Returns the total mass too.
pub(super) fn refine(
    mut probes: Vec<Probe>,
    halve: impl Fn(&[Probe]) -> Result<Vec<Probe>>,
) -> Result<(Shape, f64)> {
    let most = 4 * probes.len() + MOST_PIECES;
    let mut pieces = Vec::with_capacity(2 * probes.len());
    loop {
        let exhausted = pieces.len() + 2 * probes.len() > most;
        probes.retain(|probe| {
            let (piece, settled) = probe.fit();
            if settled || exhausted {
                pieces.push(piece);
            }
            !(settled || exhausted)
        });
        if probes.is_empty() {
            return Ok(join(pieces));
        }
        probes = halve(&probes)?;
    }
}

fn join(mut pieces: Vec<Piece>) -> (Shape, f64) {
    pieces.sort_by(|a, b| a.lo.total_cmp(&b.lo));
    for _direction in 0..2 {
        pieces.dedup_by(|next, kept| kept.absorb(next));
        pieces.reverse();
    }
    let start = pieces.iter().position(|piece| piece.mass > 0.0).unwrap_or(0);
    let end = pieces.iter().rposition(|piece| piece.mass > 0.0).map_or(0, |last| last + 1);
    let pieces = &pieces[start..end];

    let column = |field: fn(&Piece) -> f64| pieces.iter().map(field).collect::<Vec<f64>>();
    let mut knots = column(|piece| piece.lo);
    knots.extend(pieces.last().map(|piece| piece.hi));
    let mass = column(|piece| piece.mass);
    let total = mass.iter().sum();
    (Shape::new(knots, mass, column(|piece| piece.profile.left), column(|piece| piece.profile.right)), total)
}
