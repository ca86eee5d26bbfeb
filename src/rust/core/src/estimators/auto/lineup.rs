//! Which families are tried, on which scales, and at what handicap.

use super::LARGE;
use crate::estimators::irregular::Irregular;
use crate::estimators::kernel::{Kernel, Kernels};
use crate::estimators::logspline::Logspline;
use crate::estimators::mixture::Mixture;
use crate::estimators::parametric::{NamedLaw, Parametric};
use crate::estimators::scale::{Recipe, Rescaled, Side, Transform};
use crate::estimators::BoxedFamily;
use crate::sample::Data;
use crate::Result;

/// A step density with more steps than this is left to the log-splines.
const MOST_STEPS: usize = 16;

/// From this size on, a log-spline may grow dozens of knots only to match a named law.
const VERY_LARGE: f64 = 3000.5;
const FEW_KNOTS: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    NamedLaws,
    Kernels,
    Steps,
    Mixtures,
    Logsplines,
    /// With only enough knots to show whether a named law fits.
    ShortLogsplines,
}

impl Kind {
    /// The free parameters that count on these data. Steps between a few recorded values have
    /// only their heights to learn, and a curve with more parameters than that learns nothing.
    /// Picking steps counts as one more, and picking a rarer law as part of one.
    pub fn counted(self, candidate: usize, parameters: f64, data: &Data) -> f64 {
        let saturated = (data.blocks.len() - 1) as f64;
        match self {
            Self::Steps if data.unit > 0.0 => (parameters + 1.0).min(saturated),
            Self::Steps => parameters + 1.0,
            Self::Kernels => parameters,
            _ if parameters > saturated => f64::INFINITY,
            Self::NamedLaws => parameters + rarity(NamedLaw::ALL[candidate]),
            _ => parameters,
        }
    }
}

fn rarity(law: NamedLaw) -> f64 {
    match law {
        NamedLaw::Normal | NamedLaw::Exponential | NamedLaw::Uniform => 0.0,
        NamedLaw::Lognormal | NamedLaw::Gamma | NamedLaw::Student => 0.25,
        _ => 0.5,
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Entrant {
    pub kind: Kind,
    transform: Transform,
    ends: bool,
}

/// From the slowest to the quickest, which spreads them best over threads.
pub fn for_any_sample(data: &Data) -> Vec<Entrant> {
    let splines = if data.size < VERY_LARGE { Kind::Logsplines } else { Kind::ShortLogsplines };
    let kinds = [
        (splines, true),
        (Kind::Mixtures, true),
        (Kind::NamedLaws, false),
        (Kind::Kernels, false),
        (Kind::Steps, false),
    ];
    kinds.map(|(kind, ends)| Entrant { kind, transform: Transform::None, ends }).to_vec()
}

/// The other scales that may pay.
pub fn for_shape_of(data: &Data) -> Vec<Entrant> {
    let quantile = |p: f64| data.quantile(p);
    let zero = if data.support.0.is_finite() { data.support.0 } else { data.frame.inward(0.0) };
    let spans_magnitudes =
        data.blocks[0].at >= zero && quantile(0.95) - zero > 2.51 * (quantile(0.05) - zero);
    let leans_right = quantile(0.95) - quantile(0.5) > 1.31 * (quantile(0.5) - quantile(0.05));
    let has_heavy_tails = quantile(0.99) - quantile(0.01) > 3.91 * (quantile(0.75) - quantile(0.25));
    let stops = Side::BOTH.iter().any(|side| side.pick(data.support).is_finite() || side.is_abrupt(data));
    let lineup = [
        (data.size >= VERY_LARGE, Kind::Logsplines, Transform::None, true),
        (spans_magnitudes, Kind::Logsplines, Transform::Log, true),
        (leans_right, Kind::Logsplines, Transform::ShiftedLog, false),
        (stops, Kind::Logsplines, Transform::Probit, false),
        (stops, Kind::Mixtures, Transform::Probit, false),
        (has_heavy_tails, Kind::Logsplines, Transform::Asinh, true),
        (has_heavy_tails, Kind::Mixtures, Transform::Asinh, true),
        (stops && data.size < LARGE, Kind::Mixtures, Transform::None, false),
    ];
    let suited = lineup.into_iter().filter(|&(suits, ..)| suits);
    suited.map(|(_, kind, transform, ends)| Entrant { kind, transform, ends }).collect()
}

impl Entrant {
    /// Every entrant sets wild values aside in the same way, so they decide no test.
    pub fn family(self, data: &Data) -> Result<Rescaled<'static>> {
        let recipe = Recipe { transform: self.transform, ends: self.ends, tames: true };
        Rescaled::new(data, recipe, |data| -> BoxedFamily {
            match self.kind {
                Kind::NamedLaws => Box::new(Parametric::new(None)),
                Kind::Kernels => Box::new(Kernels::new(data, None, Kernel::Gaussian)),
                Kind::Steps => Box::new(Irregular::new(data, Some((2..=MOST_STEPS).collect()), false)),
                Kind::Mixtures => Box::new(Mixture::new(data, None)),
                Kind::ShortLogsplines => Box::new(Logspline::new(data, Some((0..=FEW_KNOTS).collect()))),
                Kind::Logsplines => Box::new(Logspline::new(data, None)),
            }
        })
    }

    /// What a fit must pay out of its log-likelihood. The price of a parameter lies near BIC's,
    /// and is lower where the parameter was not picked from among many. The numbers minimise the
    /// Hellinger risk on the reference densities and the tuning half of `bench/bed.R`.
    pub fn penalty(self, parameters: f64, has_ends: bool, size: f64) -> f64 {
        let (price, entry) = match self.kind {
            Kind::NamedLaws => (1.8, -1.5),
            // A few hundred values cannot tell gentle bumps from the edges and corners of a rival.
            Kind::Kernels => (2.3, -4.5 * (1.0 - size / 400.0).max(0.0)),
            Kind::Steps => (2.5, 0.0),
            Kind::Mixtures => (2.6, -2.0),
            Kind::Logsplines | Kind::ShortLogsplines => (2.3, 0.0),
        };
        let for_scale = match self.transform {
            Transform::None => 0.0,
            Transform::Log => -2.0,
            Transform::ShiftedLog => 1.0,
            Transform::Asinh => 2.0,
            Transform::Probit => 2.0,
        };
        let for_ends = if has_ends { 2.0 } else { 0.0 };
        price * (size / 500.0).powf(0.08) * parameters + entry + for_scale + for_ends
    }
}
