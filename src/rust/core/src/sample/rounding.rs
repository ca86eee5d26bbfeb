//! Finds the unit that values were recorded to, and spreads each value over its cell.

use super::data::Block;
use super::lattice::{self, alike};
use crate::numeric::midpoint;

/// Values less than this many steps apart are successive ones.
pub const SUCCESSIVE: f64 = 1.49;

/// A coarser lattice overrules a finer one only if its step is this many times as wide.
const COARSER: f64 = 1.11;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Rounding {
    Exact,
    /// Values lie on a lattice with this step.
    Even(f64),
    /// The step changes along the line, as with significant digits or logs of counts. The
    /// number is the widest step that holds much of the data.
    Varying(f64),
}

impl Rounding {
    pub fn unit(self) -> f64 {
        match self {
            Self::Exact => 0.0,
            Self::Even(unit) | Self::Varying(unit) => unit,
        }
    }

    /// The same rounding after values are divided by `scale`. A unit that would vanish is none.
    pub(super) fn in_units_of(self, scale: f64) -> Self {
        let scaled = (self.unit() / scale).min(super::FARTHEST);
        match self {
            Self::Even(_) if scaled > f64::EPSILON => Self::Even(scaled),
            Self::Varying(_) if scaled > f64::EPSILON => Self::Varying(scaled),
            _ => Self::Exact,
        }
    }

    pub(super) fn detect(blocks: &[Block]) -> Self {
        if blocks.len() < 2 || blocks.iter().any(|block| block.lo < block.hi) {
            return Self::Exact;
        }
        let gaps = lattice::gaps(blocks);
        let tied = blocks.iter().any(Block::is_tie);
        let exact = lattice::exact(&gaps, tied);
        if !tied {
            return exact.map_or(Self::Exact, Self::Even);
        }
        let first_rounding = exact.and_then(|fine| lattice::before_second_rounding(blocks, fine));
        let found = [exact, lattice::despite_strays(blocks), first_rounding, lattice::rough(&gaps)];
        let coarser = |best: f64, unit: f64| if unit > COARSER * best { unit } else { best };
        let unit = found.into_iter().flatten().reduce(coarser);
        let varying = lattice::varying(blocks, &gaps, unit.unwrap_or(0.0));
        varying.map(Self::Varying).or(unit.map(Self::Even)).unwrap_or(Self::Exact)
    }

    /// Moves each stray value to the commoner one in whose cell it lies.
    pub(super) fn absorb_strays(self, blocks: &mut Vec<Block>) {
        if let Self::Even(unit) = self {
            blocks.dedup_by(|next, kept| {
                let shares_cell = next.at - kept.at < 0.505 * unit;
                if shares_cell {
                    *kept = Block::pooled(&[*kept, *next]);
                }
                shares_cell
            });
        }
    }

    /// Widens each block to its rounding cell. Cells of successive values touch exactly.
    pub(super) fn spread(self, blocks: &mut [Block]) {
        if self == Self::Exact {
            return;
        }
        let gaps = lattice::gaps(blocks);
        let step_near = |i: usize| match self {
            Self::Varying(widest) => {
                gaps[i.saturating_sub(2)..gaps.len().min(i + 2)].iter().copied().fold(2.0 * widest, f64::min)
            }
            _ => self.unit(),
        };
        // A varying step may be wider than any near it, between ties and beside a gap like it.
        let is_step = |i: usize, tied: bool| {
            let mut beside = [i.wrapping_sub(1), i + 1].into_iter().filter_map(|j| gaps.get(j));
            matches!(self, Self::Varying(_)) && tied && beside.any(|&other| alike(gaps[i], other))
        };
        for (i, &gap) in gaps.iter().enumerate() {
            let (below, above) = (step_near(i), step_near(i + 1));
            let tied = blocks[i].rows.min(blocks[i + 1].rows) > 1;
            (blocks[i].hi, blocks[i + 1].lo) = if gap < SUCCESSIVE * below.max(above) || is_step(i, tied) {
                let border = midpoint(blocks[i].hi, blocks[i + 1].lo);
                (border, border)
            } else {
                (blocks[i].hi + below / 2.0, blocks[i + 1].lo - above / 2.0)
            };
        }
        let last = blocks.len() - 1;
        blocks[0].lo -= step_near(0) / 2.0;
        blocks[last].hi += step_near(last) / 2.0;
    }
}
