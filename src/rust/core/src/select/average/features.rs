//! What a curve may show only on evidence: steps, poles and corners.

use crate::families::parametric::{Estimate, Start};
use crate::sample::{Data, Side};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Features {
    /// A step down to nothing at the lower and the upper end.
    pub ends: [bool; 2],
    /// A pole or a plunge at an end.
    pub pole: bool,
    /// Corners or steps inside.
    pub breaks: bool,
}

impl Features {
    pub const NONE: Self = Self { ends: [false; 2], pole: false, breaks: false };

    pub fn of_law(law: &Estimate, data: &Data) -> Self {
        let starts = law.starts();
        let is_step = |side: Side| {
            matches!(starts[side as usize], Start::WithStep | Start::WithPole) && !side.is_bounded(data)
        };
        let pole = starts.iter().any(|start| matches!(start, Start::Steeply | Start::WithPole));
        Self { ends: Side::BOTH.map(is_step), pole, breaks: law.has_corner() }
    }

    /// The held-out log-likelihood that they must gain. Each is about the least that keeps false
    /// features to 3% of the fits to the smooth densities of `bench/bed.R`.
    pub fn cost(self) -> f64 {
        let ends = [0.0, 2.5, 3.5][usize::from(self.ends[0]) + usize::from(self.ends[1])];
        ends + 2.5 * f64::from(self.pole) + 3.5 * f64::from(self.breaks)
    }

    /// Whether a curve with these features can join an average that has `all`, and leave its ends sharp.
    pub fn blend_into(self, all: Self) -> bool {
        self.ends == all.ends && self.pole <= all.pole && self.breaks <= all.breaks
    }
}
