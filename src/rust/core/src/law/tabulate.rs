//! Turns any law, distribution function or density function into a [`Shape`].

use super::shape::partial;
use super::{Law, Shape};
use crate::numeric::{evenly, midpoint, sorted_distinct};
use crate::{Error, Result};

/// A function evaluated at many sorted points in one call.
pub type Sampler<'a> = &'a dyn Fn(&[f64]) -> Result<Vec<f64>>;

/// Each piece is checked on this many equal parts.
const PARTS: usize = 8;

/// A piece is split while its distribution function is off by more than both of these: a share
/// of its mass, and a share of the whole.
const RELATIVE_ERROR: f64 = 2e-5;
const ABSOLUTE_ERROR: f64 = 1e-12;

/// Refinement stops once it has added this many pieces.
const MOST_SPLITS: usize = 20_000;

type Span = (f64, f64);

struct Piece {
    span: Span,
    mass: f64,
    left: f64,
    right: f64,
    error: f64,
}

impl Piece {
    /// The quadratic that gets the first and the last quarter right.
    fn fit(span: Span, parts: [f64; PARTS], noise: f64) -> Self {
        let mass: f64 = parts.iter().sum();
        if parts.iter().all(|part| (part - mass / PARTS as f64).abs() <= 1e-9 * mass + noise) {
            return Self { span, mass, left: 1.0, right: 1.0, error: 0.0 };
        }
        let first = 64.0 * (parts[0] + parts[1]) / mass - 10.0;
        let last = 10.0 - 64.0 * (parts[6] + parts[7]) / mass;
        let (left, right) =
            (((3.0 * first - last) / 24.0).clamp(0.0, 3.0), ((first - 3.0 * last) / 24.0).clamp(0.0, 3.0));
        let (mut seen, mut error) = (0.0, 0.0_f64);
        for (part, count) in parts.iter().zip(1..) {
            seen += part;
            error = error.max((seen - mass * partial(left, right, f64::from(count) / PARTS as f64)).abs());
        }
        Self { span, mass, left, right, error }
    }

    fn is_settled(&self) -> bool {
        let (lo, hi) = self.span;
        self.error <= (RELATIVE_ERROR * self.mass).max(ABSOLUTE_ERROR)
            || hi - lo <= (1e-13 * lo.abs()).max(1e-300)
    }

    fn mean_density(&self) -> f64 {
        self.mass / (self.span.1 - self.span.0)
    }
}

/// Halves the spans between `knots` until a quadratic fits each. Returns the total mass too.
fn refine(knots: Vec<f64>, fit: impl Fn(&[Span]) -> Result<Vec<Piece>>) -> Result<(Shape, f64)> {
    let mut spans: Vec<Span> = sorted_distinct(knots).windows(2).map(|pair| (pair[0], pair[1])).collect();
    let most = 4 * spans.len() + MOST_SPLITS;
    let mut pieces: Vec<Piece> = Vec::new();
    while !spans.is_empty() {
        let exhausted = pieces.len() + 2 * spans.len() > most;
        let (settled, rough): (Vec<_>, Vec<_>) =
            fit(&spans)?.into_iter().partition(|piece| exhausted || piece.is_settled());
        pieces.extend(settled);
        let halves = |Piece { span: (lo, hi), .. }| [(lo, midpoint(lo, hi)), (midpoint(lo, hi), hi)];
        spans = rough.into_iter().flat_map(halves).collect();
    }
    pieces.sort_by(|a, b| a.span.0.total_cmp(&b.span.0));
    pieces.dedup_by(|next, kept| {
        let both_empty = next.mass == 0.0 && kept.mass == 0.0;
        if both_empty {
            kept.span.1 = next.span.1;
        }
        both_empty
    });
    close_seams(&mut pieces);
    let end = pieces.iter().rposition(|piece| piece.mass > 0.0).map_or(0, |last| last + 1);
    let pieces = &pieces[pieces.iter().position(|piece| piece.mass > 0.0).unwrap_or(0)..end];
    let knots =
        pieces.iter().map(|piece| piece.span.0).chain(pieces.last().map(|piece| piece.span.1)).collect();
    let column = |field: fn(&Piece) -> f64| pieces.iter().map(field).collect::<Vec<f64>>();
    let mass = column(|piece| piece.mass);
    let total = mass.iter().sum();
    Ok((Shape::new(knots, mass, column(|piece| piece.left), column(|piece| piece.right)), total))
}

/// Removes the tiny steps that separate fits leave between curved pieces, which would count as
/// modes.
fn close_seams(pieces: &mut [Piece]) {
    for i in 1..pieces.len() {
        let (below, above) = (&pieces[i - 1], &pieces[i]);
        let (from, to) = (below.right * below.mean_density(), above.left * above.mean_density());
        let both_flat = below.right == 1.0 && above.left == 1.0;
        if !both_flat && (from - to).abs() < 2e-3 * from {
            let meeting = if below.right == 1.0 {
                from
            } else if above.left == 1.0 {
                to
            } else {
                midpoint(from, to)
            };
            pieces[i - 1].right = (pieces[i - 1].right * meeting / from).min(3.0);
            pieces[i].left = (pieces[i].left * meeting / to).min(3.0);
        }
    }
}

pub fn tabulate(law: &dyn Law) -> Result<Shape> {
    tabulate_cdf(&|points| Ok(law.cdf(points)), law.knots())
}

pub fn tabulate_cdf(cdf: Sampler, knots: Vec<f64>) -> Result<Shape> {
    let fit = |spans: &[Span]| {
        let points: Vec<f64> = spans.iter().flat_map(|&(lo, hi)| evenly(lo, hi, PARTS)).collect();
        let levels = cdf(&points)?;
        let piece = |(&span, levels): (&Span, &[f64])| {
            let parts = std::array::from_fn(|part| (levels[part + 1] - levels[part]).max(0.0));
            Piece::fit(span, parts, 1e-15 * levels[PARTS])
        };
        Ok(spans.iter().zip(levels.chunks(PARTS + 1)).map(piece).collect())
    };
    Ok(refine(knots, fit)?.0)
}

/// Integrates a function of which nothing is known but `hints` of where its mass may lie. It
/// searches ever more finely until it has found all the mass; `what` names it if that fails.
pub fn tabulate_density(density: Sampler, hints: &[f64], what: &str) -> Result<Shape> {
    let fit = |spans: &[Span]| {
        // The ends are read just inside, since a knot may sit on a jump or a pole.
        let inside = |&(lo, hi): &Span| evenly(lo + 1e-9 * (hi - lo), hi - 1e-9 * (hi - lo), 2 * PARTS);
        let mut heights = density(&spans.iter().flat_map(inside).collect::<Vec<f64>>())?;
        heights.iter_mut().filter(|height| !height.is_finite()).for_each(|height| *height = 0.0);
        let piece = |(&span, y): (&Span, &[f64])| {
            let simpson = |i: usize| {
                (y[2 * i] + 4.0 * y[2 * i + 1] + y[2 * i + 2]) / 6.0 * ((span.1 - span.0) / PARTS as f64)
            };
            Piece::fit(span, std::array::from_fn(simpson), 0.0)
        };
        Ok(spans.iter().zip(heights.chunks(2 * PARTS + 1)).map(piece).collect())
    };
    let hints = sorted_distinct(hints.to_vec());
    let (lo, hi) = (hints.first().map_or(0.0, |&lo| lo), hints.last().map_or(0.0, |&hi| hi));
    let scale = if hi > lo { hi - lo } else { 1.0 };
    let mut found = (Shape::default(), 0.0);
    for (per_octave, octaves) in [(1, 0), (2, 70), (64, 40), (1024, 40)] {
        let outwards = (-8..60).step_by(2).map(|octave| scale * f64::from(octave).exp2());
        let mut knots: Vec<f64> = outwards
            .flat_map(|distance| [lo - distance, hi + distance])
            .chain(hints.iter().copied())
            .collect();
        if octaves > 0 {
            let ordinary = (-octaves * per_octave..=octaves * per_octave)
                .map(|step| f64::from(step) / f64::from(per_octave));
            let sizes = ordinary.chain((-1000..=1000).step_by(8).map(f64::from)).map(f64::exp2);
            knots.extend(sizes.flat_map(|size| [-size, size]).chain([0.0]));
        }
        found = refine(knots, fit)?;
        if (found.1 - 1.0).abs() < 1e-4 || found.1 > 1.0 && octaves > 0 {
            break;
        }
    }
    if (found.1 - 1.0).abs() > 0.01 || found.1.is_nan() {
        return Err(Error::NotADensity { what: what.into(), mass: found.1 });
    }
    Ok(found.0)
}
