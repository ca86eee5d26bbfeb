//! From the user's rows to a sample that can be fitted, and from a law back to the user's units.

use super::Spec;
use super::average::{Nested, pilot_levels};
use crate::Result;
use crate::criteria::Criterion;
use crate::families::{Purpose, fit_one};
use crate::law::{BoxedLaw, Description, Fitted, Law, Wrapped, tabulate};
use crate::runner::Runner;
use crate::sample::{Atom, Circle, Data, Detail, Frame, Incomplete, Input, Records, Sample, Support};

/// What the values of an [`Input`] are, beyond independent points on the line.
#[derive(Debug, Clone, Copy, Default)]
pub struct Reading<'a> {
    /// The sets of which they are the lower ends.
    pub sets: Option<Incomplete<'a>>,
    /// The ends of the circle within which they lie.
    pub period: Option<Support>,
    pub is_chain: bool,
    /// The recording unit of a whole variable, of which they are one group.
    pub common_unit: Option<f64>,
}

/// So few rows may lie on a coarser lattice by chance.
const FEW_ROWS: usize = 10;

pub fn prepare<'a>(
    input: Input<'a, '_>,
    reading: Reading,
    specs: &[Spec],
    runner: &Runner,
) -> Result<Sample<'a>> {
    if let Some(sets) = reading.sets {
        let records = Records::new(input, sets, runner)?;
        let levels = pilot_levels(&records, runner)?;
        return Ok(Sample::completed(records, &levels));
    }
    let mut sample = Sample::prepare(input, Spec::needs(specs), runner)?;
    if let Some(unit) = reading.common_unit {
        let ratio = sample.rounding.unit() / unit;
        let steps = |value: &f64| (value - input.values[0]) / unit;
        let is_on_lattice =
            || input.values.iter().map(steps).all(|steps| (steps - steps.round()).abs() < 0.05);
        if (ratio < 0.99 || ratio > 1.01 && sample.size <= FEW_ROWS) && is_on_lattice() {
            sample = Sample::prepare(Input { resolution: Some(unit), ..input }, Spec::needs(specs), runner)?;
        }
    }
    if reading.period.is_some()
        && input.atoms.is_none()
        && let Some(atoms) = sample.atoms_but_for_seam()
    {
        sample = Sample::prepare(Input { atoms: Some(&atoms), ..input }, Spec::needs(specs), runner)?;
    }
    let sample = if reading.is_chain { sample.into_chain() } else { sample };
    Ok(match reading.period {
        Some(period) => sample.on_circle(period),
        None => sample,
    })
}

/// A law for `data` in the user's units, with the atoms and its description, unless doubles cannot hold it.
pub(super) fn finished(
    law: &dyn Law,
    data: &Data,
    circle: Option<Circle>,
    bounds: Support,
    atoms: &[Atom],
) -> Result<Option<(Fitted, Option<Description>)>> {
    let wrapped = circle.map(|circle| Wrapped::new(law, circle, data.frame));
    let law = wrapped.as_ref().map_or(law, |wrapped| wrapped);
    let frame = circle.map_or(data.frame, |circle| Frame { centre: circle.period.0, scale: circle.length() });
    let (shape, terms) = (tabulate(law)?, law.terms().unwrap_or_default());
    let is_sound = shape.pieces() > 0
        && shape.mass.iter().chain(&shape.left).chain(&shape.right).all(|value| value.is_finite());
    Ok(is_sound.then(|| {
        let mut fitted =
            Fitted::from_working(shape, &terms, (frame, data.size, data.spread()), bounds, atoms.to_vec());
        fitted.period = circle.map(|circle| circle.period);
        (fitted, law.describe())
    }))
}

/// Lets a `law` share the records out for its own `refit`, until it settles. That is EM, which frees a
/// named law's parameters from the pilot.
pub(super) fn self_consistent(
    mut law: BoxedLaw,
    records: &Records,
    refit: impl Fn(&Data) -> Result<Option<BoxedLaw>>,
) -> Result<BoxedLaw> {
    let mut levels = law.cdf(&records.edges);
    for _ in 0..200 {
        let Some(next) = refit(&records.completed(&levels, Detail::Likelihood).0)? else { break };
        let before = std::mem::replace(&mut levels, next.cdf(&records.edges));
        law = next;
        if before.iter().zip(&levels).all(|(a, b)| (a - b).abs() < 1e-5) {
            break;
        }
    }
    Ok(law)
}

/// The default fit, with the default settings, to prepared `data`. It has the atoms and the domain of another.
pub(crate) fn refit(data: &Data, like: &Fitted, bounds: Support, seed: u64) -> Result<Option<Fitted>> {
    let unrolled = like.period.map(|period| Circle::unroll(data, period));
    let (circle, data) = unrolled.as_ref().map_or((None, data), |(circle, data)| (Some(*circle), data));
    let default = Nested { criterion: Criterion::Baraud, seed, theta: 0.25 };
    let Some(law) = fit_one(&default, data, 0, Purpose::Final)? else { return Ok(None) };
    Ok(finished(&*law, data, circle, bounds, &like.atoms)?.map(|pair| pair.0))
}
