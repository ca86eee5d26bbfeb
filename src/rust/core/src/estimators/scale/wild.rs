//! Finds the few values that lie much farther out than the tail before them would lead.

use super::ends::Side;
use crate::estimators::kernel::{Kernel, Kernels};
use crate::estimators::Family;
use crate::law::BoxedLaw;
use crate::sample::{Block, Data, Frame};
use crate::Result;

/// At most this share of the weight is wild at each side, or else one block.
const MOST_WILD: f64 = 0.0301;

/// A wild value is at least this many times farther from the median than the last tame one.
const LEAST_LEAP: f64 = 1.7;

/// How many blocks at one side are wild.
///
/// In a tail of index g, the k-th leap in log-distance from the median is g / k times a standard
/// exponential. The leaps further in estimate g, and a wild leap is many times that.
pub fn count(data: &Data, side: Side) -> usize {
    let (blocks, median) = (&data.blocks, data.quantile(0.5));
    let distance = |rank: usize| side.outwards() * (side.block(blocks, rank).at - median);
    let (mut wild, mut weight) = (0, 0.0);
    for rank in 0..blocks.len().saturating_sub(5) {
        weight += side.block(blocks, rank).weight;
        if weight > if rank == 0 { 0.15 } else { MOST_WILD } {
            break;
        }
        // Beside the median, the next rounding cell is many times as far, and yet no leap.
        let is_next_cell = data.unit > 0.0 && side.block(blocks, rank).touches(side.block(blocks, rank + 1));
        if is_next_cell || distance(rank + 1) <= 0.0 || distance(rank) < LEAST_LEAP * distance(rank + 1) {
            continue;
        }
        let beyond = (weight * data.size).max(1.0);
        let deeper = (weight + (0.1f64).max(6.0 / data.size)).min(0.4);
        let deep_distance = side.outwards() * (data.quantile(side.pick((deeper, 1.0 - deeper))) - median);
        let index = (distance(rank + 1) / deep_distance).ln() / (deeper * data.size / (beyond + 0.5)).ln();
        let index = index.max(0.15);
        if beyond * (distance(rank) / distance(rank + 1)).ln()
            > index * (4.0 + 2.0 * beyond.ln() + 3.0 * index.min(1.0))
        {
            wild = rank + 1;
        }
    }
    wild
}

/// A kernel estimate of the `wild` blocks, kept clear of the `bulk`.
pub fn law(wild: &[Block], bulk: &Data) -> Result<Option<BoxedLaw>> {
    let group = Data::new(wild.to_vec(), bulk.support, bulk.unit, Frame::IDENTITY);
    let clearance = (group.min() - bulk.max()).max(bulk.min() - group.max());
    let natural = if wild.len() > 1 { group.spread() * group.size.powf(-0.2) } else { bulk.spread() };
    let bandwidth = natural.min(clearance / 6.0).max(1e-13 * group.min().abs().max(group.max().abs()));
    crate::estimators::only_law(|sink| {
        Kernels::new(&group, Some(vec![bandwidth]), Kernel::Gaussian).fit(&group, &[0], sink)
    })
}
