//! The collection for data of which nothing is known.
//!
//! Many families are fitted to the whole sample, on the scales that suit its shape. Those with
//! the best penalised likelihood go on to the tournament, alone and in averages.

mod lineup;
mod panel;
mod screening;
#[cfg(test)]
mod tests;

use super::BoxedFamily;
use crate::runner::Runner;
use crate::sample::Data;
use crate::Result;

pub fn survivors(data: &Data, runner: &Runner) -> Result<BoxedFamily<'static>> {
    let (families, prospects) = screening::fit(data, &lineup::for_shape_of(data), runner)?;
    let mixes = screening::mixes(&prospects, data.size);
    Ok(Box::new(panel::Panel::new(families, prospects, mixes)))
}
