//! The likelihood of a sample, from a few dozen terms.
//!
//! A group of values enters by two points that match its first three moments, which is exact for
//! a cubic log-density. A wide, heavy or outermost block with a width enters by its probability.

use super::law::Placed;
use crate::cells::{self, Group};
use crate::dense::{dot, padded};
use crate::numeric::vectorized;
use crate::sample::Side;
use crate::sample::{Data, Support};

const PIECES: usize = 16;

/// A rounding cell this many spreads wide, or any block this heavy, cannot count as a point.
const WIDE: f64 = 0.21;
const HEAVY: f64 = 0.061;

/// A probability below this is mostly rounding noise.
const LEAST_PROBABILITY: f64 = 1e-10;

/// A weight known only to lie between two points.
#[derive(Debug, Clone, Copy)]
struct Interval {
    lo: f64,
    hi: f64,
    weight: f64,
}

#[derive(Debug, Clone)]
pub struct Likelihood {
    /// Padded, as are `weights`.
    points: Vec<f64>,
    weights: Vec<f64>,
    intervals: Vec<Interval>,
    support: Support,
    size: f64,
}

impl Likelihood {
    /// At each `open` end, the outermost observation is known only to lie that far out or further.
    /// That pushes an estimated end out by the expected gap, and keeps a pole from winning.
    pub fn new(data: &Data, groups: &[Group], open: (bool, bool)) -> Self {
        let (mut nodes, mut intervals) = (Vec::with_capacity(2 * groups.len()), Vec::new());
        let widest_point = if data.unit > 0.0 { WIDE * data.spread() } else { f64::INFINITY };
        for (index, group) in groups.iter().enumerate() {
            let block = data.blocks[group.blocks.start];
            let (is_first, is_last) = (index == 0, index + 1 == groups.len());
            let mut weight = group.weight;
            if is_first && open.0 || is_last && open.1 {
                let outermost = Outermost::new(data, if is_last { Side::Upper } else { Side::Lower });
                let (lo, hi) =
                    if is_first { (f64::NEG_INFINITY, outermost.at) } else { (outermost.at, f64::INFINITY) };
                intervals.push(Interval { lo, hi, weight: outermost.weight });
                weight -= outermost.weight;
            }
            if weight <= 1e-9 * group.weight {
                continue;
            }
            let is_coarse = is_first || is_last || weight > HEAVY || block.width() > widest_point;
            if group.blocks.len() == 1 && block.width() > 0.0 && is_coarse {
                intervals.push(Interval { lo: block.lo, hi: block.hi, weight });
            } else {
                nodes.extend(two_points(group).into_iter().map(|(at, share)| (at, share * weight)));
            }
        }
        let filler = data.quantile(0.5);
        let (points, weights) =
            (padded(nodes.iter().map(|node| node.0), filler), padded(nodes.iter().map(|node| node.1), 0.0));
        Self { points, weights, intervals, support: data.support, size: data.size }
    }

    /// The same sample on another axis. The likelihood changes by a constant.
    pub fn mapped(&self, map: impl Fn(f64) -> f64) -> Self {
        let interval = |old: &Interval| Interval { lo: map(old.lo), hi: map(old.hi), ..*old };
        Self {
            points: self.points.iter().map(|&point| map(point)).collect(),
            weights: self.weights.clone(),
            intervals: self.intervals.iter().map(interval).collect(),
            support: (map(self.support.0), map(self.support.1)),
            size: self.size,
        }
    }

    /// The mean of `function` over the sample, roughly.
    pub fn mean(&self, function: impl Fn(f64) -> f64) -> f64 {
        let points = self.points.iter().zip(&self.weights).map(|(&point, weight)| weight * function(point));
        points
            .chain(self.intervals.iter().map(|interval| interval.weight * function(interval.inside())))
            .sum()
    }

    /// The log-likelihood, or minus infinity if `law` misses a value or the support.
    pub fn of(&self, law: &Placed) -> f64 {
        if !law.is_valid() {
            return f64::NEG_INFINITY;
        }
        let (log_constant, (lo, hi)) = (law.standard.log_constant(), law.standard.support());
        let log_height = log_constant - law.scale.ln();
        let log_densities = |points: &[f64], weights: &[f64]| {
            let mut values = points.to_vec();
            vectorized(
                #[inline(always)]
                || {
                    let (mut is_inside, per_scale) = (true, law.scale.recip());
                    for value in &mut values {
                        *value = (*value - law.location) * per_scale;
                        is_inside &= (lo <= *value) & (*value <= hi);
                    }
                    law.standard.log_kernels(&mut values);
                    values.iter_mut().for_each(|value| *value += log_height);
                    if is_inside { dot(&values, weights) } else { f64::NEG_INFINITY }
                },
            )
        };
        let probability = |lo: f64, hi: f64| law.mass(lo, hi, log_constant);
        let inside = probability(self.support.0, self.support.1);
        if inside.is_nan() || inside < 1e-4 {
            return f64::NEG_INFINITY;
        }
        let mut total = log_densities(&self.points, &self.weights) - inside.ln();
        for interval in &self.intervals {
            let (lo, hi) = (interval.lo.max(self.support.0), interval.hi.min(self.support.1));
            let mass = probability(lo, hi);
            total += interval.weight
                * if mass > LEAST_PROBABILITY {
                    mass.ln()
                } else {
                    let (point, width) = (interval.inside(), (hi - lo).min(law.scale));
                    log_densities(&padded([point].into_iter(), point), &padded([1.0].into_iter(), 0.0))
                        + width.ln()
                };
        }
        self.size * total
    }
}

impl Interval {
    fn inside(&self) -> f64 {
        match (self.lo.is_finite(), self.hi.is_finite()) {
            (true, true) => 0.5 * (self.lo + self.hi),
            (true, false) => self.lo,
            (false, _) => self.hi,
        }
    }
}

/// The weight that is known to lie at a point or further out: one observation, or a whole
/// rounding cell.
pub struct Outermost {
    pub at: f64,
    pub weight: f64,
}

impl Outermost {
    pub fn new(data: &Data, side: Side) -> Self {
        let block = side.block(&data.blocks, 0);
        let (outer, inner) = (side.extreme(data), side.pick((block.hi, block.lo)));
        if data.unit > 0.0 {
            Self { at: inner, weight: block.weight }
        } else {
            Self { at: outer, weight: block.weight / f64::from(block.units) }
        }
    }
}

pub fn groups(data: &Data) -> Vec<Group> {
    cells::groups(data, PIECES)
}

/// Gauss's rule for the group: points, and the share of each.
fn two_points(group: &Group) -> Vec<(f64, f64)> {
    if group.blocks.len() == 1 || !group.variance.is_normal() {
        return vec![(group.mean, 1.0)];
    }
    let lean = 0.5 * group.third_moment / group.variance;
    let reach = (lean * lean + group.variance).sqrt();
    let upper_share = 0.5 * (1.0 - lean / reach);
    let place = |offset: f64| (group.mean + offset).clamp(group.lo, group.hi);
    vec![(place(lean - reach), 1.0 - upper_share), (place(lean + reach), upper_share)]
}
