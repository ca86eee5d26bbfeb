//! Sets aside the values that lie much farther out than the tail before them would lead, and gives
//! them a law of their own.

use super::{Adapter, View};
use crate::families::kernel::{Kernel, Kernels};
use crate::families::{Purpose, fit_one};
use crate::law::{Average, BoxedLaw, Description, Law, Warp};
use crate::numeric::counted;
use crate::sample::{Block, Data, Side};
use std::borrow::Cow;
use std::sync::Arc;

/// A lone wild value is at least this many times farther from the median than the last tame one.
const LEAST_LEAP: f64 = 1.7;

/// The more values there are in a group, the farther out it must lie to be wild and not a second
/// peak. This is the rise in the log of the least leap, for each share of the weight.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Wild(f64);

impl Wild {
    /// For a law with one peak. A fifth of the sample must leap by a factor 3.
    pub const FOR_ONE_PEAK: Self = Self(3.0);
    /// For a family that can draw the group itself. A fifth must leap by a factor 40.
    pub const FOR_MANY_PEAKS: Self = Self(16.0);
}

impl Adapter for Wild {
    fn adapt(&self, view: &mut View) -> Option<()> {
        let data = &*view.data;
        let [below, above] = Side::BOTH.map(|side| count(data, side, *self));
        let end = data.blocks.len() - above;
        // Beside an endless cell, nothing is far out.
        if below + above == 0 || (data.max() - data.min()).is_infinite() || below + 2 > end {
            return Some(());
        }
        let bulk = data.with_blocks(data.blocks[below..end].to_vec());
        let groups = [&data.blocks[..below], &data.blocks[end..]];
        let weighted = |group: &&[Block]| {
            let law = law(data.with_blocks((!group.is_empty()).then(|| group.to_vec())?), &bulk)?;
            Some((group.iter().map(|block| block.weight).sum(), law.into()))
        };
        let extras: Vec<(f64, Arc<dyn Law>)> = groups.iter().filter_map(weighted).collect();
        let share = 1.0 - extras.iter().map(|(weight, _)| weight).sum::<f64>();
        let rows = (data.rows() - bulk.rows()) as usize;
        view.on_return(move |law| {
            let description = law.describe().map(|own| Description {
                text: format!("{}; {} set aside", own.text, counted(rows, "wild value")),
                ..own
            });
            Box::new(Average { parts: [&[(share, law.into())], &extras[..]].concat(), description })
        });
        view.data = Cow::Owned(bulk);
        Some(())
    }
}

/// How many blocks at one side are wild.
///
/// In a tail of index g, the k-th leap in log-distance from the median is g / k times a standard
/// exponential. The leaps further in estimate g, and a wild leap is many times that.
pub(super) fn count(data: &Data, side: Side, Wild(caution): Wild) -> usize {
    let (blocks, median) = (&data.blocks, data.quantile(0.5));
    let distance = |rank: usize| side.outwards() * (side.block(blocks, rank).at - median);
    let (mut wild, mut weight) = (0, 0.0);
    // The bulk must keep five values, or two well-filled cells.
    let kept = if data.unit > 0.0 && data.size > 4.01 * blocks.len() as f64 { 2 } else { 5 };
    for rank in 0..blocks.len().saturating_sub(kept) {
        weight += side.block(blocks, rank).weight;
        if weight > 0.301 {
            break;
        }
        // Beside the median, the next rounding cell is many times as far, and yet no leap.
        let is_next_cell = data.unit > 0.0 && side.block(blocks, rank).touches(side.block(blocks, rank + 1));
        if is_next_cell || distance(rank + 1) <= 0.0 || distance(rank) < LEAST_LEAP * distance(rank + 1) {
            continue;
        }
        let beyond = (weight * data.size).max(1.0);
        if distance(rank) < LEAST_LEAP * (caution * (beyond - 1.0) / data.size).exp() * distance(rank + 1) {
            continue;
        }
        let deeper = (weight + (0.1f64).max(6.0 / data.size)).min(0.41);
        let deep_distance = side.outwards() * (data.quantile(side.pick((deeper, 1.0 - deeper))) - median);
        let index = (distance(rank + 1) / deep_distance.max(0.5 * data.unit)).ln()
            / (deeper * data.size / (beyond + 0.5)).ln();
        let index = index.max(0.15);
        if beyond * (distance(rank) / distance(rank + 1)).ln()
            > index * (4.0 + 2.0 * beyond.ln() + 3.0 * index.min(1.0))
        {
            wild = rank + 1;
        }
    }
    wild
}

/// A kernel estimate of a wild `group`, kept clear of the `bulk`. On a scale that is logarithmic in
/// the distance, scattered values blend into a tail and a cluster stays one.
fn law(group: Data, bulk: &Data) -> Option<BoxedLaw> {
    const WIDEST: f64 = 0.3;
    let warp = Warp::Asinh { centre: bulk.quantile(0.5), scale: bulk.spread() };
    let group = warp.applied(&group);
    let clearance = (group.min() - warp.forward(bulk.max())).max(warp.forward(bulk.min()) - group.max());
    let natural = if group.blocks.len() > 1 { group.spread() * group.size.powf(-0.2) } else { WIDEST };
    let bandwidth = natural.min(WIDEST).min(clearance / 4.0).max(1e-11);
    let kernel = Kernels::new(&group, Some(vec![bandwidth]), Kernel::Gaussian);
    Some(warp.undone(fit_one(&kernel, &group, 0, Purpose::Final).ok()??))
}
