//! Reads the candidates that R's `est_*()` functions describe.

use crate::session::{call_r, counts, field, numbers, sample_r, word, words};
use extendr_api::prelude::*;
use std::thread::{self, ThreadId};
use vfold_core::estimators::{Scale, Spec};
use vfold_core::law::{tabulate_density, Shape};
use vfold_core::{Error, Result};

/// A custom density is first sought at this many order statistics, and beside as many wide gaps.
const HINTS: usize = 48;

/// The `train` function of a custom family, if `spec` is one.
struct Trainer {
    train: Robj,
    r_thread: ThreadId,
}

// SAFETY: `fit` is the only way to reach the R object, and it refuses every thread but R's.
unsafe impl Sync for Trainer {}

impl Trainer {
    fn fit(&self, index: usize, values: &[f64], weights: Option<&[f64]>, fold: usize) -> Result<Shape> {
        assert_eq!(thread::current().id(), self.r_thread, "R was called from a worker");
        let weights = weights.map_or_else(Robj::default, Robj::from);
        let trained = call_r(&self.train, pairlist!(index + 1, values, weights, fold))?;
        let density = field(&trained, "density");
        let shape = tabulate_density(&|points| sample_r(&density, points), &hints(values), "");
        if let Err(Error::NotADensity { mass, .. }) = shape {
            // R words the refusal, since it holds the user's labels.
            call_r(&field(&trained, "refuse"), pairlist!(mass))?;
        }
        shape
    }
}

/// Where a density fitted to `values` has its mass. Each hint costs calls to a slow R function.
fn hints(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let mut gaps: Vec<&[f64]> = sorted.windows(2).collect();
    gaps.sort_by(|a, b| (b[1] - b[0]).total_cmp(&(a[1] - a[0])));
    let beside_gaps = gaps.into_iter().take(HINTS).flatten();
    let ranked = sorted.iter().step_by(sorted.len().div_ceil(HINTS).max(1)).chain(sorted.last());
    ranked.chain(beside_gaps).copied().collect()
}

/// Runs `work` on the specs in an R list. They cannot be returned: custom ones borrow closures.
pub fn with_specs<T>(candidates: &Robj, work: impl FnOnce(&[Spec]) -> Result<T>) -> Result<T> {
    let listed: Vec<Robj> = candidates.as_list().expect("R passes a list").values().collect();
    let fit_of = |spec: &Robj| {
        let trainer = Trainer { train: field(spec, "train"), r_thread: thread::current().id() };
        move |index: usize, values: &[f64], weights: Option<&[f64]>, fold: usize| {
            trainer.fit(index, values, weights, fold)
        }
    };
    let fits: Vec<_> = listed.iter().map(fit_of).collect();
    let specs = listed.iter().zip(&fits).map(|(spec, fit)| match word(spec, "family").as_str() {
        "custom" => Ok(Spec::Custom { count: field(spec, "grid").len(), fit }),
        family => built_in(family, spec),
    });
    work(&specs.collect::<Result<Vec<Spec>>>()?)
}

fn built_in(family: &str, spec: &Robj) -> Result<Spec<'static>> {
    let option = |name| word(spec, name);
    let scale =
        || Scale { transform: option("transform"), ends: field(spec, "ends").as_bool() == Some(true) };
    Ok(match family {
        "kernel" => {
            Spec::Kernel { bandwidths: numbers(spec, "grid"), kernel: option("kernel"), scale: scale() }
        }
        "histogram" => Spec::Histogram { bins: counts(spec, "grid") },
        "irregular" => Spec::Irregular { bins: counts(spec, "grid") },
        "projection" => {
            Spec::Projection { terms: counts(spec, "grid"), basis: option("basis"), scale: scale() }
        }
        "wavelet" => Spec::Wavelet {
            thresholds: numbers(spec, "grid"),
            wavelet: option("wavelet"),
            rule: option("rule"),
            scale: scale(),
        },
        "mixture" => Spec::Mixture { components: counts(spec, "grid"), scale: scale() },
        "logspline" => Spec::Logspline { knots: counts(spec, "grid"), scale: scale() },
        "parametric" => Spec::Parametric { laws: words(spec, "grid") },
        "auto" => Spec::Auto,
        unknown => return Err(Error::UnknownOption(unknown.into())),
    })
}
