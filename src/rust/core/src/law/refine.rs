//! Halves spans until a quadratic density fits each, and joins them into a [`Shape`].

use super::profile::Profile;
use super::Shape;
use crate::Result;

/// Each span is checked on this many equal parts.
pub(super) const PARTS: usize = 8;

/// A span is split while its distribution function is off by more than both a share of its own
/// mass, by default this one, and a share of the whole.
pub(super) const RELATIVE_ERROR: f64 = 2e-5;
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
    fn fit(&self, relative_error: f64) -> (Piece, bool) {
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
        let accurate = error(profile) <= (relative_error * mass).max(ABSOLUTE_ERROR);
        let indivisible = hi - lo <= (RELATIVE_RESOLUTION * lo.abs()).max(ABSOLUTE_RESOLUTION);
        (Piece { lo, hi, mass, profile }, accurate || indivisible)
    }
}

impl Piece {
    /// Whether both are empty, or `next` lies between knots that differ only by rounding, so that
    /// its height is noise.
    fn can_absorb(&self, next: &Self) -> bool {
        const SLIVER_WIDTH: f64 = 1e-9;
        const SLIVER_MASS: f64 = 1e-7;
        if self.mass == 0.0 {
            return next.mass == 0.0 && (next.hi - self.lo).is_finite();
        }
        next.hi - next.lo < SLIVER_WIDTH * (self.hi - self.lo)
            && next.mass < SLIVER_MASS * self.mass + ABSOLUTE_ERROR
    }
}

/// Starts from adjacent `probes`; `halve` probes both halves of each one that it is given.
/// Returns the total mass too.
pub(super) fn refine(
    mut probes: Vec<Probe>,
    relative_error: f64,
    halve: impl Fn(&[Probe]) -> Result<Vec<Probe>>,
) -> Result<(Shape, f64)> {
    let most = 4 * probes.len() + MOST_PIECES;
    let mut pieces = Vec::with_capacity(2 * probes.len());
    loop {
        let exhausted = pieces.len() + 2 * probes.len() > most;
        probes.retain(|probe| {
            let (piece, settled) = probe.fit(relative_error);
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
    pieces.dedup_by(|next, kept| {
        let absorbed = kept.can_absorb(next);
        if absorbed {
            kept.hi = next.hi;
            kept.mass += next.mass;
        }
        absorbed
    });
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
