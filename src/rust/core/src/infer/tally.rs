//! What a fit keeps of its sample, to say later how sure it is: counts on cells of several rows.

use crate::law::Fitted;
use crate::numeric::{GAUSS, cumulate, interpolate, midpoint};
use crate::sample::{Block, Data, Frame, Sample, Side, Support, effective_count};

/// No cell holds fewer, so that none gives a value back.
const LEAST_ROWS: u32 = 5;

/// There are about this many cells in a large sample, and smaller ones towards both ends.
pub(super) const MOST_CELLS: f64 = 200.0;

/// A stand-in for the sample has up to this many blocks to a cell.
const MOST_PARTS: u32 = 8;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Tally {
    /// In the user's units, from one end of the continuous part to the other. Empty if there is none.
    pub edges: Vec<f64>,
    /// Each cell's share of the continuous part.
    pub shares: Vec<f64>,
    /// The effective number of observations in each cell.
    pub counts: Vec<f64>,
    /// How much likelier the fit makes a small cell's rows than it would rows drawn from itself, in logs.
    pub surpluses: Vec<f64>,
    /// 1 for a cell that was recorded as one bin, so that nothing is known inside it, and otherwise 0.
    pub wholes: Vec<f64>,
    /// The effective size of the whole sample, with its atoms.
    pub size: f64,
}

impl Tally {
    pub fn of(sample: &Sample, fitted: &Fitted) -> Self {
        let mut tally = Self { size: sample.effective_size, ..Self::default() };
        let Some(data) = sample.as_recorded() else { return tally };
        let (mut first, mut held, mut left) =
            (0, 0, data.blocks.iter().map(|block| block.units).sum::<u32>());
        tally.edges.push(data.frame.outward(data.min()));
        for (block, end) in data.blocks.iter().zip(1..) {
            (held, left) = (held + block.units, left - block.units);
            let (start, share) = (data.before[first], data.before[end] - data.before[first]);
            let due = MOST_CELLS.recip().min(0.41 * start.min(1.0 - data.before[end]));
            let is_full = held.min(left) >= LEAST_ROWS && share > 0.999 * due;
            if left == 0 || is_full && !data.is_sealed_at(data.clear_border(end)) {
                let cell = &data.blocks[first..end];
                let share = cell.iter().map(|block| block.weight).sum();
                tally.edges.push(data.frame.outward(if left == 0 {
                    data.max()
                } else {
                    data.clear_border(end)
                }));
                tally.shares.push(share);
                let records = sample.records.as_ref().filter(|_| !data.is_sealed_at(block.at));
                let events =
                    records.and_then(|records| records.events_within((cell[0].lo, block.hi.next_up())));
                let count = effective_count(share, cell.iter().map(Block::noise).sum()).min(held);
                tally.counts.push(count.min(events.unwrap_or(count)).max(1).into());
                let is_one_bin = data.sealed_cell(cell[0].at).is_some_and(|own| block.at < own.1)
                    || cell.len() == 1 && block.width() > 0.0;
                tally.wholes.push(is_one_bin.into());
                let is_small = held < 2 * LEAST_ROWS && data.sealed.is_empty() && fitted.shape.pieces() > 0;
                let ends = &tally.edges[tally.edges.len() - 2..];
                let span =
                    (if first == 0 { f64::MIN } else { ends[0] }, if left == 0 { f64::MAX } else { ends[1] });
                tally.surpluses.push(if is_small {
                    f64::from(held) * surplus(cell, span, data.frame, fitted)
                } else {
                    0.0
                });
                (first, held) = (end, 0);
            }
        }
        tally
    }

    pub fn is_valid(&self) -> bool {
        let (cells, total) = (self.shares.len(), self.shares.iter().sum::<f64>());
        [self.edges.len().saturating_sub(1), self.counts.len(), self.surpluses.len(), self.wholes.len()]
            == [cells; 4]
            && self.edges.is_sorted()
            && self.edges.iter().chain(&self.surpluses).all(|number| number.is_finite())
            && self.shares.iter().all(|&share| share > 0.0)
            && (cells == 0 || (total - 1.0).abs() < 1e-6)
            && self.counts.iter().chain([&self.size]).all(|count| (0.5..4e9).contains(count))
    }

    /// If `point` is inside a bin: its ends, and from 0 to 1 how uncertain the fit's shape is there. That
    /// grows with how far the density moves across it.
    pub(super) fn doubt_at(&self, fitted: &Fitted, point: f64) -> Option<(Support, f64)> {
        let cell = self.edges.partition_point(|&edge| edge < point).checked_sub(1)?;
        (*self.wholes.get(cell)? > 0.0).then_some(())?;
        let (lo, hi) = (self.edges[cell], self.edges[cell + 1]);
        let heights = [0.02, 0.5, 0.98].map(|share| fitted.log_density(lo + share * (hi - lo)));
        let change = (heights[1] - heights[0]).abs() + (heights[2] - heights[1]).abs();
        // An outer bin has a neighbour on one side only.
        let is_outer = fitted.period.is_none() && (cell == 0 || cell + 1 == self.wholes.len());
        let least = if is_outer { 0.5 } else { 0.1 * self.shares[cell].sqrt() };
        Some(((lo, hi), (least + 0.04 * change * (1.0 + change)).min(1.0)))
    }

    /// The variance of each cell's share.
    pub(super) fn noises(&self) -> impl Iterator<Item = f64> + '_ {
        self.shares.iter().zip(&self.counts).map(|(share, count)| share * share / count)
    }

    /// The levels of a fit's continuous part at the edges, and those of the data. The outer cells
    /// take in the tails.
    pub(super) fn levels(&self, fitted: &Fitted) -> (Vec<f64>, Vec<f64>) {
        if self.shares.is_empty() {
            return (vec![0.0, 1.0], vec![0.0, 1.0]);
        }
        let inner =
            self.edges[1..self.shares.len()].iter().map(|&edge| fitted.smooth_beyond(Side::Lower, edge));
        ([0.0].into_iter().chain(inner).chain([1.0]).collect(), cumulate(self.shares.iter().copied()))
    }

    /// A sample with these counts, spread in each cell as the fit is. `unit` is the recording unit.
    pub(super) fn stand_in(&self, fitted: &Fitted, bounds: Support, unit: f64) -> Data {
        let (levels, _) = self.levels(fitted);
        let mut blocks: Vec<Block> = Vec::new();
        for (cell, ends) in self.edges.windows(2).enumerate() {
            let (count, room) = (self.counts[cell] as u32, (ends[1] - ends[0]) / unit);
            let parts =
                count.min(MOST_PARTS).min(if unit > 0.0 { (room + 0.5) as u32 } else { u32::MAX }).max(1);
            let at = |share: f64| match share {
                0.0 => ends[0],
                1.0 => ends[1],
                // A fit with no mass here says nothing of the shape.
                _ if levels[cell + 1] - levels[cell] < 1e-6 * self.shares[cell] => {
                    interpolate(&[0.0, 1.0], ends, share)
                }
                _ => fitted
                    .shape
                    .quantile(interpolate(&[0.0, 1.0], &levels[cell..], share))
                    .clamp(ends[0], ends[1]),
            };
            for part in 0..parts {
                let [from, to] =
                    [part, part + 1].map(|part| part * (count / parts) + part * (count % parts) / parts);
                let [lo, hi] = [from, to].map(|rank| f64::from(rank) / f64::from(count));
                let block = Block::point(at(midpoint(lo, hi)), (hi - lo) * self.shares[cell], to - from);
                let reach = if count > parts { f64::INFINITY } else { 0.5 * unit };
                blocks.push(Block {
                    lo: at(lo).max(block.at - reach),
                    hi: at(hi).min(block.at + reach),
                    ..block
                });
            }
        }
        blocks.dedup_by(|next, kept| {
            let is_same = next.hi <= kept.hi;
            if is_same {
                kept.absorb(&Block { hi: kept.hi, ..*next });
            }
            is_same
        });
        Data::in_own_frame(blocks, bounds, unit)
    }
}

/// For each row of a `cell`.
fn surplus(cell: &[Block], span: (f64, f64), frame: Frame, fitted: &Fitted) -> f64 {
    let log_density = |point: f64| fitted.shape.density_at(point).ln();
    let seen = cell.iter().map(|block| block.weight * log_density(frame.outward(block.at))).sum::<f64>()
        / cell.iter().map(|block| block.weight).sum::<f64>();
    let (lo, hi) = (fitted.shape.cdf_at(span.0), fitted.shape.cdf_at(span.1));
    let expected: f64 = GAUSS
        .iter()
        .map(|(node, weight)| weight * log_density(fitted.shape.quantile(lo + node * (hi - lo))))
        .sum();
    if (seen - expected).is_finite() { seen - expected } else { 0.0 }
}
