//! From what the user asked for to families with grids that suit the sample.

use super::custom::Custom;
use super::histogram::Histogram;
use super::irregular::Irregular;
use super::kernel::Kernels;
use super::logspline::Logspline;
use super::mixture::Mixture;
use super::parametric::Parametric;
use super::projection::Projection;
use super::scale::{Recipe, Rescaled};
use super::wavelet::Wavelets;
use super::{BoxedFamily, Scale, Spec};
use crate::runner::Runner;
use crate::sample::Data;
use crate::Result;

/// A family for each of the `specs`. `time_to_spare` says that a small sample is split only once.
pub fn build<'a>(
    specs: &[Spec<'a>],
    data: &Data,
    time_to_spare: bool,
    runner: &Runner,
) -> Result<Vec<BoxedFamily<'a>>> {
    let only_histograms =
        specs.iter().all(|spec| matches!(spec, Spec::Histogram { .. } | Spec::Irregular { .. }));
    specs.iter().map(|spec| family(spec, data, only_histograms, time_to_spare, runner)).collect()
}

fn family<'a>(
    spec: &Spec<'a>,
    data: &Data,
    only_histograms: bool,
    time_to_spare: bool,
    runner: &Runner,
) -> Result<BoxedFamily<'a>> {
    Ok(match spec.clone() {
        Spec::Kernel { bandwidths, kernel, scale } => {
            let kernel = kernel.parse()?;
            on_scale(data, &scale, false, |data| {
                Box::new(Kernels::new(data, bandwidths, kernel).meticulous(time_to_spare))
            })?
        }

        Spec::Histogram { bins } => Box::new(Histogram::new(data, bins, only_histograms)),
        Spec::Irregular { bins } => Box::new(Irregular::new(data, bins, only_histograms)),
        Spec::Projection { terms, basis, scale } => {
            let basis = basis.parse()?;
            on_scale(data, &scale, false, |data| Box::new(Projection::new(data, terms, basis)))?
        }
        Spec::Wavelet { thresholds, wavelet, rule, scale } => {
            let (wavelet, rule) = (wavelet.parse()?, rule.parse()?);
            on_scale(data, &scale, false, |data| Box::new(Wavelets::new(data, thresholds, wavelet, rule)))?
        }

        Spec::Custom { count, fit } => Box::new(Custom::new(count, fit)),

        Spec::Mixture { components, scale } => on_scale(data, &scale, true, |data| {
            Box::new(if components.is_some() {
                Mixture::new(data, components)
            } else {
                Mixture::piloted(data)
            })
        })?,
        Spec::Logspline { knots, scale } => on_scale(data, &scale, true, |data| {
            Box::new(if knots.is_some() { Logspline::new(data, knots) } else { Logspline::piloted(data) })
        })?,
        Spec::Parametric { laws } => {
            let laws = laws.map(|names| names.iter().map(|name| name.parse()).collect()).transpose()?;
            on_scale(data, &Scale::default(), true, |_| Box::new(Parametric::new(laws)))?
        }

        Spec::Auto => super::auto::survivors(data, runner)?,
    })
}

/// A smooth family on the scale that the user chose. One that a single wild value could bend is
/// `fragile`, and never sees such values.
fn on_scale<'a>(
    data: &Data,
    scale: &Scale,
    fragile: bool,
    make: impl FnOnce(&Data) -> BoxedFamily<'a>,
) -> Result<BoxedFamily<'a>> {
    let recipe = Recipe { transform: scale.transform.parse()?, ends: scale.ends, tames: fragile };
    Ok(if recipe.changes_nothing() { make(data) } else { Box::new(Rescaled::new(data, recipe, make)?) })
}
