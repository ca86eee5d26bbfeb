//! What one training set teaches about the scale: its wild values, its ends and its warp.

use super::ends::{Overhang, Side};
use super::warp::{Transform, Warp};
use super::{needles, wild, Recipe};
use crate::law::{Average, BoxedLaw, Law, Truncated};
use crate::sample::{Block, Data, Frame};
use crate::Result;
use std::sync::Arc;

/// Working units never need a point farther out than this.
const FARTHEST: f64 = 1e150;

pub struct Stage {
    /// The bulk of the training set, on the new scale.
    pub data: Data,
    pub has_ends: bool,
    /// On the old scale.
    pub unresolved: [needles::Unresolved; 2],
    pub surround: Surround,
}

/// All that turns a law on the new scale into one on the old.
pub struct Surround {
    warp: Warp,
    /// Laws for what the family does not see, each with its mass.
    extras: Vec<(f64, Arc<dyn Law>)>,
}

impl Stage {
    /// `None` if the data do not lie where the transform is defined.
    pub fn learn(data: &Data, recipe: Recipe) -> Result<Option<Self>> {
        let mut extras = Vec::new();
        let mut bulk = if recipe.tames { without_wild(data, &mut extras)? } else { data.clone() };
        let Some(warp) = warp_for(&bulk, recipe.transform) else { return Ok(None) };
        if recipe.ends {
            close_ends(&mut bulk, warp, &mut extras);
        }
        let has_ends = bulk.support != data.support;
        let unresolved = needles::unresolved(&bulk, data.support);
        let data = if warp == Warp::Identity { bulk } else { warped(&bulk, warp) };
        let usable = data.blocks.len() > 1
            && data.min().is_finite()
            && data.max().is_finite()
            && data.min() < data.max();
        Ok((usable || warp == Warp::Identity).then(|| Self {
            data,
            has_ends,
            unresolved,
            surround: Surround { warp, extras },
        }))
    }
}

fn without_wild(data: &Data, extras: &mut Vec<(f64, Arc<dyn Law>)>) -> Result<Data> {
    let [below, above] = Side::BOTH.map(|side| wild::count(data, side));
    let end = data.blocks.len() - above;
    if below + above == 0 || below + 2 > end {
        return Ok(data.clone());
    }
    let bulk = data.with_blocks(data.blocks[below..end].to_vec());
    for group in [&data.blocks[..below], &data.blocks[end..]].into_iter().filter(|group| !group.is_empty()) {
        let weight = group.iter().map(|block| block.weight).sum();
        extras.extend(wild::law(group, &bulk)?.map(|law| (weight, law.into())));
    }
    Ok(bulk)
}

/// Moves the support in to each side at which the data stop abruptly.
fn close_ends(bulk: &mut Data, warp: Warp, extras: &mut Vec<(f64, Arc<dyn Law>)>) {
    let known = bulk.support;
    let [lo, hi] = Side::BOTH.map(|side| {
        let (start, gap) = (side.extreme(bulk), side.gap(bulk));
        // A known end that the data reach needs no estimate, and a warp's own end is at infinity.
        let reached = (start - side.pick(known)).abs() < 5.0 * gap;
        let stretched =
            side.pick(warp.domain()).is_finite() && (start - side.pick(warp.domain())).abs() < 5.0 * gap;
        if reached || stretched || bulk.blocks.len() < 3 || !side.is_abrupt(bulk) {
            return side.pick(known);
        }
        if bulk.unit == 0.0 {
            extras.push((
                1.0 / (bulk.size + 2.0),
                Truncated::boxed(Box::new(Overhang { side, start, gap }), known).into(),
            ));
        }
        start
    });
    bulk.support = (lo, hi);
}

fn warp_for(data: &Data, transform: Transform) -> Option<Warp> {
    let just_outside = |side: Side| {
        // Two or three values close together would draw the origin in, and make a pole of them.
        let estimate = side.extreme(data) + side.outwards() * side.spacing(data, 5.0);
        side.pick((estimate.max(data.support.0), estimate.min(data.support.1)))
    };
    // A value on the very end would be sent to infinity.
    let clear_of = |end: f64, side: Side| {
        if end == side.extreme(data) {
            end + side.outwards() * side.gap(data)
        } else {
            end
        }
    };
    let known_or_estimated = |side: Side| {
        let known = side.pick(data.support);
        clear_of(if known.is_finite() { known } else { just_outside(side) }, side)
    };
    let offset = data.frame.scale.ln();
    Some(match transform {
        Transform::None => Warp::Identity,
        Transform::Log => {
            let zero = if data.support.0.is_finite() { data.support.0 } else { data.frame.inward(0.0) };
            if data.blocks[0].at < zero {
                return None;
            }
            Warp::Log { origin: clear_of(zero.min(data.min()), Side::Lower), offset }
        }
        Transform::ShiftedLog => {
            Warp::Log { origin: clear_of(just_outside(Side::Lower), Side::Lower), offset }
        }
        Transform::Asinh => Warp::Asinh { centre: data.quantile(0.5), scale: data.spread() },
        Transform::Probit => {
            Warp::Probit { lo: known_or_estimated(Side::Lower), hi: known_or_estimated(Side::Upper) }
        }
    })
}

fn warped(data: &Data, warp: Warp) -> Data {
    let mut blocks: Vec<Block> = data.blocks.iter().map(|block| block.mapped(|x| warp.forward(x))).collect();
    // Rounding in the map can bring two blocks together.
    blocks.dedup_by(|next, kept| {
        let overlaps = next.lo < kept.hi || next.hi <= kept.hi;
        if overlaps {
            kept.absorb(&Block { hi: next.hi.max(kept.hi), ..*next });
        }
        overlaps
    });
    let mut on_scale =
        Data::new(blocks, (warp.forward(data.support.0), warp.forward(data.support.1)), 0.0, Frame::IDENTITY);
    if data.unit > 0.0 {
        on_scale.unit = on_scale.grain();
    }
    on_scale
}

impl Surround {
    /// A law on the new scale, seen from the old.
    pub fn unwarped(&self, law: BoxedLaw) -> BoxedLaw {
        match self.warp {
            Warp::Identity => law,
            warp => Box::new(Unwarped { law, surround: Surround { warp, extras: Vec::new() } }),
        }
    }

    pub fn with_extras(&self, law: BoxedLaw) -> BoxedLaw {
        if self.extras.is_empty() {
            return law;
        }
        let description = law.describe();
        Box::new(Average { parts: [&[(self.share(), law.into())], &self.extras[..]].concat(), description })
    }

    /// The mass that the extras leave.
    fn share(&self) -> f64 {
        1.0 - self.extras.iter().map(|(mass, _)| mass).sum::<f64>()
    }

    /// The points on the old scale that match `points` on the new one, and those that the extras need.
    pub fn landmarks(&self, points: Vec<f64>) -> Vec<f64> {
        let own = points.into_iter().map(|point| self.warp.backward(point).clamp(-FARTHEST, FARTHEST));
        own.chain(self.extras.iter().flat_map(|(_, law)| law.knots())).collect()
    }

    /// Does the part of the work at sorted `points` that is the same for every candidate.
    pub fn view(&self, points: &[f64]) -> View {
        let (lo, hi) = self.warp.domain();
        let inside =
            points.partition_point(|&point| point <= lo)..points.partition_point(|&point| point < hi);
        let share = self.share();
        let mut base = vec![0.0; points.len()];
        base[inside.end..].fill(share);
        for (mass, law) in &self.extras {
            base.iter_mut().zip(law.cdf(points)).for_each(|(level, extra)| *level += mass * extra);
        }
        let mut highest = f64::MIN;
        let ascending = |&point: &f64| {
            highest = highest.max(self.warp.forward(point).min(f64::MAX));
            highest
        };
        View {
            warped: points[inside.clone()].iter().map(ascending).collect(),
            start: inside.start,
            share,
            base,
        }
    }
}

/// Some points, ready for any law on the new scale.
pub struct View {
    /// Those inside the warp's domain, from the one at `start`.
    warped: Vec<f64>,
    start: usize,
    /// The mass of the family's own law, and the distribution function of all else.
    share: f64,
    base: Vec<f64>,
}

impl View {
    pub fn cdf(&self, law: &dyn Law) -> Vec<f64> {
        let mut cdf = self.base.clone();
        cdf[self.start..]
            .iter_mut()
            .zip(law.cdf(&self.warped))
            .for_each(|(level, own)| *level += self.share * own);
        cdf
    }
}

struct Unwarped {
    law: BoxedLaw,
    surround: Surround,
}

impl Law for Unwarped {
    fn cdf(&self, points: &[f64]) -> Vec<f64> {
        self.surround.view(points).cdf(&*self.law)
    }

    fn knots(&self) -> Vec<f64> {
        self.surround.landmarks(self.law.knots())
    }

    fn describe(&self) -> Option<String> {
        self.law.describe()
    }
}
