//! Families whose models grow one term at a time, each starting from the one before.

use super::LawSink;
use crate::Result;
use crate::law::{Average, BoxedLaw, Law};
use std::sync::Arc;

/// A model fitted to one sample.
pub trait Growing {
    /// Knots or components.
    fn terms(&self) -> usize;

    fn free_parameters(&self) -> f64;

    /// Of the whole sample, up to a constant.
    fn log_likelihood(&self) -> f64;

    fn law(&self) -> BoxedLaw;

    /// Adds one term and fits again. `false` if the data cannot carry another.
    fn grow(&mut self) -> bool;
}

/// Grows `model` as far as the `wanted` ones among `counts` need.
pub fn fit<M: Growing>(
    model: Option<M>,
    counts: &[usize],
    wanted: &[usize],
    law: impl Fn(&M) -> BoxedLaw,
    sink: LawSink,
) -> Result<()> {
    let (Some(mut model), Some(most)) = (model, wanted.iter().map(|&index| counts[index]).max()) else {
        return Ok(());
    };
    loop {
        for &index in wanted.iter().filter(|&&index| counts[index] == model.terms()) {
            sink(index, law(&model))?;
        }
        if model.terms() >= most || !model.grow() {
            return Ok(());
        }
    }
}

/// Calls `visit` with the model at each size and its log-likelihood less `price` a parameter,
/// until it has `most` terms or `patience` terms in a row have not paid. Gives the best size and its merit.
pub fn walk<M: Growing>(
    model: &mut M,
    most: usize,
    price: f64,
    patience: usize,
    mut visit: impl FnMut(&M, f64),
) -> (usize, f64) {
    let (mut best_merit, mut best_terms) = (f64::NEG_INFINITY, 0);
    loop {
        let merit = model.log_likelihood() - price * model.free_parameters();
        visit(model, merit);
        if merit > best_merit {
            (best_merit, best_terms) = (merit, model.terms());
        }
        if model.terms() >= most.min(best_terms + patience) || !model.grow() {
            return (best_terms, best_merit);
        }
    }
}

/// The average of the sizes of a model, each weighted by its penalised likelihood to the power 2/3.
pub fn average(mut model: impl Growing, most: usize, price: f64, patience: usize) -> BoxedLaw {
    let mut parts: Vec<(f64, Arc<dyn Law>)> = Vec::new();
    walk(&mut model, most, price, patience, |model, merit| parts.push((merit / 1.5, model.law().into())));
    let best = parts.iter().map(|part| part.0).fold(f64::MIN, f64::max);
    parts.iter_mut().for_each(|part| part.0 = (part.0 - best).exp());
    Box::new(Average::of_the_weighty(parts, None))
}
