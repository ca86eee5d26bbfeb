//! What a fit says: its functions, moments, modes and highest-density regions.

mod functions;
mod likelihood;
mod modes;
mod moments;
mod outline;
mod regions;

pub use functions::{Evaluator, Function};
pub use likelihood::log_likelihood;
pub use modes::{modes, Mode};
pub use moments::{moments, Moments};
pub use regions::{Regions, Stretch};
