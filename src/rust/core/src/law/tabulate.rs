//! Turns any law, distribution function or density function into a [`Shape`].

use std::array;

use super::refine::{PARTS, Probe, refine};
use super::{Law, Shape};
use crate::numeric::{evenly, midpoint, sorted_distinct};
use crate::{Error, Result};

/// A function evaluated at many sorted points in one call.
pub type Sampler<'a> = &'a dyn Fn(&[f64]) -> Result<Vec<f64>>;

/// A function whose mass is further than this from 1 is refused.
const MASS_TOLERANCE: f64 = 0.01;

/// Two searches for a density's mass agree if they differ by less than this.
const MASS_FOUND: f64 = 1e-4;

/// The mass that the table of a distribution function may leave out of each tail.
const NEGLIGIBLE_TAIL: f64 = 1e-14;

/// Successive searches for a density's mass: points to an octave, and octaves either side of 1.
const SEARCHES: [(i32, i32); 3] = [(2, 70), (64, 40), (1024, 40)];

/// Powers of two up to this one are safely within the range of doubles.
const FARTHEST_OCTAVE: i32 = 1016;

/// The table that a fit keeps: its density is continuous wherever the law's is.
pub fn tabulate(law: &dyn Law) -> Result<Shape> {
    let mut shape = tabulate_cdf(&|points| Ok(law.cdf(points)), law.knots())?;
    shape.close_seams();
    Ok(shape)
}

/// Tabulates between the least and the greatest of `knots`, which are as [`Law::knots`] describes.
fn tabulate_cdf(cdf: Sampler, knots: Vec<f64>) -> Result<Shape> {
    let knots = sorted_distinct(knots);
    let mut points = Vec::with_capacity(PARTS * knots.len());
    for span in knots.windows(2) {
        points.extend(evenly(span[0], span[1], PARTS).take(PARTS));
    }
    points.extend(knots.last());
    let levels = cdf(&points)?;
    let probe = |(i, span): (usize, &[f64])| Probe {
        lo: span[0],
        hi: span[1],
        levels: array::from_fn(|part| levels[PARTS * i + part]),
    };
    let probes = knots.windows(2).enumerate().map(probe).collect();
    Ok(refine(probes, |rough| halve_by_cdf(cdf, rough))?.0)
}

/// Every other level of a half is known from the whole, so only the middles of parts are new.
fn halve_by_cdf(cdf: Sampler, rough: &[Probe]) -> Result<Vec<Probe>> {
    let mut middles = Vec::with_capacity(PARTS * rough.len());
    for &Probe { lo, hi, .. } in rough {
        let step = hi / PARTS as f64 - lo / PARTS as f64;
        middles.extend((0..PARTS).map(|part| lo + step * (part as f64 + 0.5)));
    }
    let halves = |(whole, new): (&Probe, &[f64])| {
        let level = |i: usize| if i.is_multiple_of(2) { whole.levels[i / 2] } else { new[i / 2] };
        let middle = midpoint(whole.lo, whole.hi);
        [
            Probe { lo: whole.lo, hi: middle, levels: array::from_fn(level) },
            Probe { lo: middle, hi: whole.hi, levels: array::from_fn(|i| level(PARTS + i)) },
        ]
    };
    Ok(rough.iter().zip(cdf(&middles)?.chunks(PARTS)).flat_map(halves).collect())
}

/// Tabulates a distribution function over the whole line. `breaks` are any jumps, kinks, poles
/// and bumps of its density that are known; `what` names it if it does not rise from 0 to 1.
pub fn tabulate_distribution(cdf: Sampler, breaks: &[f64], what: &str) -> Result<Shape> {
    let octaves = (0..=FARTHEST_OCTAVE).map(f64::from);
    let knots = sorted_distinct(both_signs(octaves).chain(breaks.iter().copied()).collect());
    let levels = cdf(&knots)?;
    let first = levels.iter().rposition(|&level| level < NEGLIGIBLE_TAIL).unwrap_or(0);
    let last = levels.iter().position(|&level| level > 1.0 - NEGLIGIBLE_TAIL).unwrap_or(knots.len() - 1);
    check_mass(if first < last { levels[knots.len() - 1] - levels[0] } else { 0.0 }, what)?;
    tabulate_cdf(cdf, knots[first..=last].to_vec())
}

/// Integrates a function of which nothing is known but `hints` of where its mass may lie. It
/// searches ever more finely until it has found all the mass; `what` names it if that fails.
pub fn tabulate_density(density: Sampler, hints: &[f64], what: &str) -> Result<Shape> {
    let integrate = |knots: Vec<f64>| {
        let spans: Vec<_> = sorted_distinct(knots).windows(2).map(|span| (span[0], span[1])).collect();
        refine(probe_density(density, &spans)?, |rough| {
            let halves = |&Probe { lo, hi, .. }: &Probe| [(lo, midpoint(lo, hi)), (midpoint(lo, hi), hi)];
            probe_density(density, &rough.iter().flat_map(halves).collect::<Vec<_>>())
        })
    };
    let near = around(hints);
    let (mut shape, mut mass) = integrate(near.clone())?;
    let mut earlier_mass = 1.0;
    for (per_octave, octaves) in SEARCHES {
        // A mass near 1 that a finer search confirms is all there is.
        let confirmed = (mass - earlier_mass).abs() < MASS_FOUND;
        if confirmed && mass >= 1.0 - MASS_TOLERANCE {
            break;
        }
        earlier_mass = mass;
        let steps = -octaves * per_octave..=octaves * per_octave;
        let ordinary = steps.map(|step| f64::from(step) / f64::from(per_octave));
        let extreme = (-FARTHEST_OCTAVE..=FARTHEST_OCTAVE).step_by(8).map(f64::from);
        (shape, mass) = integrate(both_signs(ordinary.chain(extreme)).chain(near.iter().copied()).collect())?;
    }
    check_mass(mass, what)?;
    Ok(shape)
}

/// The hints, and points ever further from them, out to where the heaviest tails end.
fn around(hints: &[f64]) -> Vec<f64> {
    const OCTAVES: std::ops::Range<i32> = -8..80;
    let mut knots = sorted_distinct(if hints.is_empty() { vec![0.0] } else { hints.to_vec() });
    let (lo, hi) = (knots.first().map_or(0.0, |&lo| lo), knots.last().map_or(0.0, |&hi| hi));
    let scale = if hi > lo { hi - lo } else { 1.0 };
    let distances = OCTAVES.step_by(2).map(|octave| scale * f64::from(octave).exp2());
    knots.extend(distances.flat_map(|distance| [lo - distance, hi + distance]));
    knots
}

/// Zero, and plus and minus two to the power of each octave.
fn both_signs(octaves: impl Iterator<Item = f64>) -> impl Iterator<Item = f64> {
    octaves.map(f64::exp2).flat_map(|size| [-size, size]).chain([0.0])
}

/// Integrates each part of each span by Simpson's rule.
fn probe_density(density: Sampler, spans: &[(f64, f64)]) -> Result<Vec<Probe>> {
    /// The ends are read this share of the span inside it, since a knot may sit on a jump or a pole.
    const INSET: f64 = 1e-9;
    let inside = |&(lo, hi): &(f64, f64)| evenly(lo + INSET * (hi - lo), hi - INSET * (hi - lo), 2 * PARTS);
    let mut heights = density(&spans.iter().flat_map(inside).collect::<Vec<f64>>())?;
    heights.iter_mut().filter(|height| !height.is_finite()).for_each(|height| *height = 0.0);
    let probe = |(&(lo, hi), y): (&(f64, f64), &[f64])| {
        let weight = (hi - lo) / (6 * PARTS) as f64;
        let mut levels = [0.0; PARTS + 1];
        for (part, y) in y.windows(3).step_by(2).enumerate() {
            levels[part + 1] = levels[part] + weight * y[0] + 4.0 * weight * y[1] + weight * y[2];
        }
        Probe { lo, hi, levels }
    };
    Ok(spans.iter().zip(heights.chunks(2 * PARTS + 1)).map(probe).collect())
}

fn check_mass(mass: f64, what: &str) -> Result<()> {
    if (mass - 1.0).abs() <= MASS_TOLERANCE {
        Ok(())
    } else {
        // An empty sum is a negative zero.
        Err(Error::NotADensity { what: what.into(), mass: mass + 0.0 })
    }
}
