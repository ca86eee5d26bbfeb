//! From what the user asked for to families with grids that suit the sample.

use super::average::Nested;
use super::{Scale, Settings, Spec};
use crate::adapters::{AbruptEnds, Adapted, Adapter, BluntPoles, Transform, Wild};
use crate::criteria::Criterion;
use crate::families::BoxedFamily;
use crate::families::custom::Custom;
use crate::families::histogram::Histogram;
use crate::families::irregular::Irregular;
use crate::families::kernel::Kernels;
use crate::families::logspline::Logspline;
use crate::families::mixture::Mixture;
use crate::families::parametric::Parametric;
use crate::families::projection::Projection;
use crate::families::wavelet::Wavelets;
use crate::sample::Data;
use crate::{Error, Result};

/// A family for each of the `specs`.
pub fn build<'a>(
    specs: &[Spec<'a>],
    data: &Data,
    criterion: Criterion,
    settings: &Settings,
) -> Result<Vec<BoxedFamily<'a>>> {
    let only_histograms =
        specs.iter().all(|spec| matches!(spec, Spec::Histogram { .. } | Spec::Irregular { .. }));
    let family = |spec: &Spec<'a>| -> Result<BoxedFamily<'a>> {
        match spec.clone() {
            Spec::Kernel { bandwidths, kernel, scale } => {
                let (kernel, meticulous) = (kernel.parse()?, settings.leave_time_to_spare(data));
                adapted(data, &scale, None, |data| {
                    Box::new(Kernels::new(data, bandwidths, kernel).meticulous(meticulous))
                })
            }
            Spec::Histogram { bins } => Ok(Box::new(Histogram::new(data, bins, only_histograms))),
            Spec::Irregular { bins } => Ok(Box::new(Irregular::new(data, bins, only_histograms))),
            Spec::Projection { terms, basis, scale } => {
                let basis = basis.parse()?;
                adapted(data, &scale, None, |data| Box::new(Projection::new(data, terms, basis)))
            }
            Spec::Wavelet { thresholds, wavelet, rule, scale } => {
                let (wavelet, rule) = (wavelet.parse()?, rule.parse()?);
                adapted(data, &scale, None, |data| Box::new(Wavelets::new(data, thresholds, wavelet, rule)))
            }
            Spec::Mixture { components, scale } => {
                let wild =
                    if components == Some(vec![1]) { Wild::FOR_ONE_PEAK } else { Wild::FOR_MANY_PEAKS };
                adapted(data, &scale, Some(wild), |data| Box::new(Mixture::new(data, components)))
            }
            Spec::Logspline { knots, scale } => adapted(data, &scale, Some(Wild::FOR_MANY_PEAKS), |data| {
                Box::new(Logspline::new(data, knots))
            }),
            Spec::Parametric { laws } => {
                let laws = laws.map(|names| names.iter().map(|name| name.parse()).collect()).transpose()?;
                let scale = Scale { transform: "none".into(), ends: false };
                adapted(data, &scale, Some(Wild::FOR_ONE_PEAK), |_| Box::new(Parametric::new(laws)))
            }
            Spec::Custom { count, fit } => Ok(Box::new(Custom::new(count, fit))),
            Spec::Auto => Ok(Box::new(Nested { criterion, seed: settings.seed, theta: settings.theta })),
        }
    };
    specs.iter().map(family).collect()
}

/// A smooth family on the scale that the user chose, and clear of `wild` values if they could bend it.
fn adapted<'a>(
    data: &Data,
    scale: &Scale,
    wild: Option<Wild>,
    make: impl FnOnce(&Data) -> BoxedFamily<'a>,
) -> Result<BoxedFamily<'a>> {
    let transform: Transform = scale.transform.parse()?;
    if wild.is_none() && transform == Transform::None && !scale.ends {
        return Ok(make(data));
    }
    let mut adapters: Vec<Box<dyn Adapter>> = Vec::new();
    adapters.extend(wild.map(|wild| Box::new(wild) as _));
    adapters.extend([Box::new(BluntPoles) as _, Box::new(transform) as _]);
    adapters.extend(scale.ends.then(|| Box::new(AbruptEnds) as _));
    match Adapted::new(data, adapters, make) {
        Some(family) => Ok(Box::new(family)),
        None if transform == Transform::Log && data.floor().is_none() => Err(Error::NegativeLog),
        None => Err(Error::NothingFits),
    }
}
