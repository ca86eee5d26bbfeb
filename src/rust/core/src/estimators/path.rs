//! Families whose models grow one term at a time, each starting from the one before.

use super::{LawSink, Shortlist};
use crate::law::BoxedLaw;
use crate::Result;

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
pub fn fit(model: Option<impl Growing>, counts: &[usize], wanted: &[usize], sink: LawSink) -> Result<()> {
    let (Some(mut model), Some(most)) = (model, wanted.iter().map(|&index| counts[index]).max()) else {
        return Ok(());
    };
    loop {
        for &index in wanted.iter().filter(|&&index| counts[index] == model.terms()) {
            sink(index, model.law())?;
        }
        if model.terms() >= most || !model.grow() {
            return Ok(());
        }
    }
}

/// Keeps those of a default grid's `counts` that could win: a few past the whole sample's
/// [`shortlist`], since cross-validation may want more terms than its price allows.
pub fn keep_plausible(model: Option<impl Growing>, counts: &mut Vec<usize>, size: f64, patience: usize) {
    counts.truncate(2 + 5 * shortlist(model, counts, size, patience).len() / 4);
}

/// Grows `model` until `patience` terms in a row have not paid for their parameters. The price
/// is half of BIC's, since a feature that takes several terms gains little from the first ones.
pub fn shortlist(model: Option<impl Growing>, counts: &[usize], size: f64, patience: usize) -> Shortlist {
    let mut fitted = Vec::new();
    let (Some(mut model), Some(&most)) = (model, counts.iter().max()) else { return fitted };
    let price = (0.25 * size.ln()).max(1.0);
    let (mut best_score, mut best_terms) = (f64::NEG_INFINITY, 0);
    loop {
        let matching = (0..counts.len()).filter(|&index| counts[index] == model.terms());
        fitted.extend(matching.map(|index| (index, model.free_parameters(), model.law())));
        let score = model.log_likelihood() - price * model.free_parameters();
        if score > best_score {
            (best_score, best_terms) = (score, model.terms());
        }
        if model.terms() >= most.min(best_terms + patience) || !model.grow() {
            return fitted;
        }
    }
}
