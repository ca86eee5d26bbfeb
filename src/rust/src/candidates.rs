//! Reads the candidates that R's `est_*()` functions describe.

use crate::saved::fitted_from_r;
use crate::session::{Fields, call_r};
use extendr_api::prelude::*;
use std::thread::{self, ThreadId};
use vfold_core::families::parametric::NamedLaw;
use vfold_core::law::Shape;
use vfold_core::select::{Scale, Spec};
use vfold_core::{Error, Result};

/// The R function that fits a custom family's candidates. Other families have none.
struct Trainer<'a> {
    train: Option<&'a Robj>,
    r_thread: ThreadId,
}

// SAFETY: `fit` is the only way to reach the R object, and it refuses every thread but R's.
unsafe impl Sync for Trainer<'_> {}

impl Trainer<'_> {
    fn fit(&self, index: usize, values: &[f64], weights: Option<&[f64]>, fold: usize) -> Result<Shape> {
        assert_eq!(thread::current().id(), self.r_thread, "R was called from a worker");
        let train = self.train.expect("R passes a custom family's trainer");
        let weights = weights.map_or_else(Robj::default, Robj::from);
        let table = call_r(train, pairlist!(index + 1, values, weights, fold))?;
        Ok(fitted_from_r(&table)?.shape)
    }
}

/// Runs `work` on the specs in an R list. They cannot be returned: custom ones borrow closures.
pub fn with_specs<T>(candidates: &Robj, work: impl FnOnce(&[Spec]) -> Result<T>) -> Result<T> {
    let listed = candidates.as_list().expect("R passes a list");
    let listed: Vec<Fields> = listed.values().map(|spec| Fields::of(&spec)).collect();
    let fits = listed.iter().map(|spec| {
        let trainer = Trainer { train: spec.get("train"), r_thread: thread::current().id() };
        move |index, values: &[f64], weights: Option<&[f64]>, fold| trainer.fit(index, values, weights, fold)
    });
    let fits: Vec<_> = fits.collect();
    let specs = listed.iter().zip(&fits).map(|(spec, fit)| match spec.word("family") {
        "custom" => Ok(Spec::Custom { count: spec.get("grid").map_or(0, Robj::len), fit }),
        family => built_in(family, spec),
    });
    work(&specs.collect::<Result<Vec<Spec>>>()?)
}

fn built_in(family: &str, spec: &Fields) -> Result<Spec<'static>> {
    let option = |name| spec.word(name).to_owned();
    let numbers = || spec.numbers("grid").map(<[f64]>::to_vec);
    let counts = || spec.counts("grid");
    let ends = spec.flag("ends");
    let scale = || Scale { transform: option("transform"), ends };
    Ok(match family {
        "kernel" => Spec::Kernel { bandwidths: numbers(), kernel: option("kernel"), scale: scale() },
        "histogram" => Spec::Histogram { bins: counts() },
        "irregular" => Spec::Irregular { bins: counts() },
        "projection" => Spec::Projection { terms: counts(), basis: option("basis"), scale: scale() },
        "wavelet" => Spec::Wavelet {
            thresholds: numbers(),
            wavelet: option("wavelet"),
            rule: option("rule"),
            scale: scale(),
        },
        "mixture" => Spec::Mixture { components: counts(), scale: scale() },
        "logspline" => Spec::Logspline { knots: counts(), scale: scale() },
        "parametric" => Spec::Parametric { laws: spec.words("grid") },
        "auto" => Spec::Auto,
        unknown => return Err(Error::UnknownOption(unknown.into())),
    })
}

#[extendr]
fn rust_law_names() -> Vec<&'static str> {
    NamedLaw::ALL.iter().map(|law| law.name()).collect()
}

extendr_module! {
    mod candidates;
    fn rust_law_names;
}
