//! The collection for data of which nothing is known.
//!
//! Many families are fitted to the whole sample, on the scales that suit its shape. Those with
//! the best penalised likelihood go on to the tournament, alone and in averages.

mod lineup;
mod panel;
mod screening;
mod shortlisting;
#[cfg(test)]
mod tests;

use super::BoxedFamily;
use crate::runner::Runner;
use crate::sample::Data;
use crate::Result;
use screening::Screening;

/// From this size on, refinements that pay on small samples are not worth their time.
const LARGE: f64 = 750.5;

pub fn survivors(data: &Data, runner: &Runner) -> Result<BoxedFamily<'static>> {
    let mut screening = Screening::new(data);
    screening.enter(&lineup::for_any_sample(data), runner)?;
    // In a large sample, a law that stands up to those will stand up to the rest.
    if data.size < LARGE || shortlisting::adequate_law(&screening.prospects, data.size).is_none() {
        screening.enter(&lineup::for_shape_of(data), runner)?;
    }
    let mixes = shortlisting::mixes(&screening.prospects, data.size);
    Ok(Box::new(panel::Panel::new(screening.families, screening.prospects, mixes)))
}
