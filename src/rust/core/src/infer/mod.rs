//! What a fit says, and how sure that is: functions, moments, modes, regions, bands and tests.

mod bands;
mod circular;
mod ensemble;
mod functions;
mod likelihood;
mod misfit;
mod mode_tests;
mod modes;
mod moments;
mod outline;
mod ranks;
mod recorded;
mod regions;
mod tally;

pub use bands::{Band, Confidence};
pub use circular::Opened;
pub use functions::{Evaluator, Function};
pub use likelihood::{log_chance, log_likelihood};
pub use mode_tests::mode_p_values;
pub use modes::{Mode, modes};
pub use moments::{Moments, moments};
pub use recorded::Lattice;
pub use regions::{Regions, Stretch};
pub use tally::Tally;
