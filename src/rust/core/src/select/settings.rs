//! How a sample is split, and how often.

use crate::sample::Data;
use crate::sample::folds::Split;

/// Under this size, finer cells cost little.
const SMALL: f64 = 750.5;

/// By default a sample is split until it has had about this many folds, as one split is partly luck.
const FOLDS_IN_ALL: usize = 15;

#[derive(Debug, Clone, Copy)]
pub struct Settings<'a> {
    pub split: Split<'a>,
    /// `None` picks by the number of folds.
    pub repeats: Option<usize>,
    pub seed: u64,
    pub theta: f64,
}

impl Settings<'_> {
    /// An average is far less at the mercy of one split than a winner is.
    pub(super) fn splits(&self, data: &Data, averages: bool) -> usize {
        match (self.split, self.repeats) {
            (Split::Given(_), _) => 1,
            (_, Some(repeats)) => repeats,
            _ if averages => 1,
            // Leaving one out gives the same folds every time.
            (Split::Folds(count), None) if (count as f64) < data.size - 0.5 => (FOLDS_IN_ALL / count).max(1),
            _ => 1,
        }
    }

    /// Whether the time that more splits would have taken is free for finer cells.
    pub(super) fn leave_time_to_spare(&self, data: &Data) -> bool {
        data.size < SMALL && self.splits(data, false) == 1
    }
}
