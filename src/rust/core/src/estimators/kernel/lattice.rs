//! Kernel estimates from linearly binned data. The lattice is sparse, so gaps cost nothing, and
//! it carries `N` sets of weights at once, one for each fold.

use super::shapes::Kernel;
use crate::numeric::{floor, midpoint, vectorized};
use crate::sample::{Block, Support};
use std::array::from_fn;

const FARTHEST_NODE: f64 = (1u64 << 60) as f64;

#[inline(always)]
fn add_scaled<const N: usize>(sum: &mut [f64; N], factor: f64, weights: &[f64; N]) {
    for lane in 0..N {
        sum[lane] += factor * weights[lane];
    }
}

#[derive(Clone, Copy)]
pub struct Setting {
    /// Where node 0 stands.
    pub origin: f64,
    pub support: Support,
    /// In steps. A wider block is a plateau, and is not smoothed.
    pub widest_binned: f64,
}

pub struct Lattice<const N: usize> {
    setting: Setting,
    pub step: f64,
    per_step: f64,
    /// The nodes that hold weight, in order.
    nodes: Vec<i64>,
    weights: Vec<[f64; N]>,
    /// The weight before each node, then the total.
    before: Vec<[f64; N]>,
    /// The ends and weights of the blocks too wide to bin, in order.
    plateaus: Vec<(f64, f64, [f64; N])>,
}

impl<const N: usize> Lattice<N> {
    fn empty(setting: Setting, step: f64, capacity: usize) -> Self {
        let (nodes, weights) = (Vec::with_capacity(capacity), Vec::with_capacity(capacity));
        Self {
            setting,
            step,
            per_step: step.recip(),
            nodes,
            weights,
            before: Vec::new(),
            plateaus: Vec::new(),
        }
    }

    /// Bins the `blocks`, and their mirror images within `reach` of each finite end of the support.
    pub fn new(blocks: &[Block], weights: &[[f64; N]], setting: Setting, step: f64, reach: f64) -> Self {
        let (mut lattice, support) = (Self::empty(setting, step, blocks.len().min(512)), setting.support);
        let mirrored = |end: f64| {
            let near = blocks
                .iter()
                .zip(weights)
                .rev()
                .filter(move |(block, _)| (block.lo - end).abs().min((block.hi - end).abs()) < reach);
            near.map(move |(block, weights)| (2.0 * end - block.hi, 2.0 * end - block.lo, weights))
        };
        vectorized(
            #[inline(always)]
            || {
                if support.0.is_finite() {
                    mirrored(support.0).for_each(|(lo, hi, weights)| lattice.bin(lo, hi, weights));
                }
                for (block, weights) in blocks.iter().zip(weights) {
                    lattice.bin(block.lo, block.hi, weights);
                }
                if support.1.is_finite() {
                    mirrored(support.1).for_each(|(lo, hi, weights)| lattice.bin(lo, hi, weights));
                }
                lattice.cumulate();
            },
        );
        lattice
    }

    /// The same data at twice the step.
    pub fn coarsened(&self) -> Self {
        let mut coarse = Self::empty(self.setting, 2.0 * self.step, self.nodes.len() + 1);
        let mut plateaus = self.plateaus.iter().peekable();
        vectorized(
            #[inline(always)]
            || {
                for (&node, weights) in self.nodes.iter().zip(&self.weights) {
                    while let Some((lo, hi, weights)) =
                        plateaus.next_if(|(lo, hi, _)| self.place(midpoint(*lo, *hi)) < node as f64)
                    {
                        coarse.bin(*lo, *hi, weights);
                    }
                    coarse.share(node >> 1, 1.0, 0.5 * (node & 1) as f64, weights);
                }
                plateaus.for_each(|(lo, hi, weights)| coarse.bin(*lo, *hi, weights));
                coarse.cumulate();
            },
        );
        coarse
    }

    /// A point in steps from the origin.
    #[inline(always)]
    fn place(&self, point: f64) -> f64 {
        (point - self.setting.origin) * self.per_step
    }

    #[inline(always)]
    fn bin(&mut self, lo: f64, hi: f64, weights: &[f64; N]) {
        let (from, to) = (self.place(lo), self.place(hi));
        let first = from.floor();
        if to - first < 1.0 {
            self.share(floor(first), 1.0, 0.5 * (from + to) - first, weights);
        } else if to - from > self.setting.widest_binned {
            self.plateaus.push((lo, hi, *weights));
        } else {
            let (from, to) = (from - first, to - first);
            for cell in 0..=to as i64 {
                let (start, end) = ((from - cell as f64).max(0.0), (to - cell as f64).min(1.0));
                self.share(floor(first) + cell, (end - start) / (to - from), 0.5 * (start + end), weights);
            }
        }
    }

    /// Shares `amount` of the weights between `node` and the next, as if at `offset` from the first.
    #[inline(always)]
    fn share(&mut self, node: i64, amount: f64, offset: f64, weights: &[f64; N]) {
        for next in [node, node + 1] {
            if self.nodes.last().is_none_or(|&last| last < next) {
                self.nodes.push(next);
                self.weights.push([0.0; N]);
            }
        }
        // Data come in order, so the two nodes are at or next to the end.
        let back = (self.nodes[self.nodes.len() - 1] - node) as usize;
        let lower = (self.nodes.len() - 1).saturating_sub(back);
        add_scaled(&mut self.weights[lower], amount * (1.0 - offset), weights);
        add_scaled(&mut self.weights[lower + 1], amount * offset, weights);
    }

    #[inline(always)]
    fn cumulate(&mut self) {
        let mut total = [0.0; N];
        self.before.reserve(self.nodes.len() + 1);
        self.before.push(total);
        for weights in &self.weights {
            add_scaled(&mut total, 1.0, weights);
            self.before.push(total);
        }
    }

    /// Hands the estimate's distribution function at each of the sorted `points` to `emit`.
    #[inline(always)]
    pub fn cdf(&self, taps: &Taps, points: &[f64], mut emit: impl FnMut(usize, [f64; N])) {
        vectorized(
            #[inline(always)]
            || {
                let (lo, hi) = self.setting.support;
                let level = |end: f64| Walk::new(self, taps).level(end);
                let base = if lo.is_finite() { level(lo) } else { [0.0; N] };
                let top = if hi.is_finite() { level(hi) } else { self.total() };
                let scaling: [f64; N] =
                    from_fn(|lane| (top[lane] - base[lane]).max(f64::MIN_POSITIVE).recip());
                let mut walk = Walk::new(self, taps);
                for (index, &point) in points.iter().enumerate() {
                    let mut level = walk.level(point.max(lo).min(hi));
                    for lane in 0..N {
                        level[lane] = (level[lane] - base[lane]) * scaling[lane];
                    }
                    emit(index, level);
                }
            },
        );
    }

    fn total(&self) -> [f64; N] {
        let mut total = self.before[self.nodes.len()];
        self.plateaus.iter().for_each(|(_, _, weights)| add_scaled(&mut total, 1.0, weights));
        total
    }
}

/// A kernel's distribution function, and its slope per step, at whole steps from its centre.
pub struct Taps {
    radius: i64,
    values: Vec<(f64, f64)>,
}

impl Taps {
    /// For a bandwidth of `steps` lattice steps, and a kernel cut at `reach` bandwidths.
    pub fn new(kernel: Kernel, steps: f64, reach: f64) -> Self {
        // Linear binning has already smoothed by a variance of a sixth of a squared step.
        let step = (steps * steps - 1.0 / 6.0).max(0.25).sqrt().recip();
        let radius = (reach / step) as usize + 1;
        let mut values = vec![(0.0, 0.0); 2 * radius + 1];
        for distance in 0..=radius {
            let z = distance as f64 * step;
            let (tail, slope) = (kernel.tail(z), kernel.height(z, step) * step);
            values[radius - distance] = (1.0 - tail, slope);
            values[radius + distance] = (tail, slope);
        }
        Self { radius: radius as i64, values }
    }
}

/// The level and slope of an estimate at a node.
type Knot<const N: usize> = ([f64; N], [f64; N]);

/// Evaluates an estimate from left to right, convolving only at the nodes that it needs.
struct Walk<'a, const N: usize> {
    lattice: &'a Lattice<N>,
    taps: &'a Taps,
    /// The first entry of the lattice that can still reach the current node.
    first: usize,
    node: f64,
    knots: [Knot<N>; 2],
    plateaus_passed: usize,
    plateau_weight: [f64; N],
}

impl<'a, const N: usize> Walk<'a, N> {
    #[inline(always)]
    fn new(lattice: &'a Lattice<N>, taps: &'a Taps) -> Self {
        let zero = [0.0; N];
        Self {
            lattice,
            taps,
            first: 0,
            node: f64::NEG_INFINITY,
            knots: [(zero, zero); 2],
            plateaus_passed: 0,
            plateau_weight: zero,
        }
    }

    #[inline(always)]
    fn convolve(&mut self, node: i64) -> Knot<N> {
        let Lattice { nodes, weights, before, .. } = self.lattice;
        let start = node - self.taps.radius;
        while nodes.get(self.first).is_some_and(|&held| held < start) {
            self.first += 1;
        }
        let (mut level, mut slope) = (before[self.first], [0.0; N]);
        let (taps, nodes, weights) = (&self.taps.values, &nodes[self.first..], &weights[self.first..]);
        if nodes.get(taps.len() - 1) == Some(&(node + self.taps.radius)) {
            // No node is missing, so none need be looked up.
            for (tap, weights) in taps.iter().zip(weights) {
                add_scaled(&mut level, tap.0, weights);
                add_scaled(&mut slope, tap.1, weights);
            }
        } else {
            for (held, weights) in nodes.iter().zip(weights) {
                let Some(tap) = taps.get((held - start) as usize) else { break };
                add_scaled(&mut level, tap.0, weights);
                add_scaled(&mut slope, tap.1, weights);
            }
        }
        (level, slope)
    }

    /// The weight below `point`, by cubic Hermite interpolation between nodes.
    #[inline(always)]
    fn level(&mut self, point: f64) -> [f64; N] {
        let place = self.lattice.place(point).clamp(-FARTHEST_NODE, FARTHEST_NODE);
        if place - self.node >= 1.0 {
            let (node, index) = (place.floor(), place.floor() as i64);
            self.knots[0] = if node - self.node == 1.0 { self.knots[1] } else { self.convolve(index) };
            self.knots[1] = self.convolve(index + 1);
            self.node = node;
        }
        let t = place - self.node;
        let (rise, leaving, arriving) =
            (t * t * (3.0 - 2.0 * t), t * (1.0 - t) * (1.0 - t), t * t * (t - 1.0));
        let [(from, from_slope), (to, to_slope)] = &self.knots;
        let mut level = *from;
        for lane in 0..N {
            level[lane] +=
                rise * (to[lane] - from[lane]) + leaving * from_slope[lane] + arriving * to_slope[lane];
        }
        if !self.lattice.plateaus.is_empty() {
            self.add_plateaus(point, &mut level);
        }
        level
    }

    #[inline(always)]
    fn add_plateaus(&mut self, point: f64, level: &mut [f64; N]) {
        for (lo, hi, weights) in &self.lattice.plateaus[self.plateaus_passed..] {
            if point < *hi {
                add_scaled(level, ((point - lo) / (hi - lo)).max(0.0), weights);
                break;
            }
            add_scaled(&mut self.plateau_weight, 1.0, weights);
            self.plateaus_passed += 1;
        }
        add_scaled(level, 1.0, &self.plateau_weight);
    }
}
