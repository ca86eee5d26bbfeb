//! Linearly binned data. The lattice is sparse, so gaps cost nothing, and it
//! carries `N` sets of weights at once, one for each fold.

use crate::dense::add_scaled;
use crate::numeric::{floor, midpoint, vectorized};
use crate::sample::{Block, Support};

#[derive(Clone, Copy)]
pub struct Setting {
    /// Where node 0 stands.
    pub origin: f64,
    pub support: Support,
    /// In steps. A wider block is a plateau, and is not smoothed.
    pub widest_binned: f64,
}

pub struct Lattice<const N: usize> {
    pub setting: Setting,
    pub step: f64,
    per_step: f64,
    /// The nodes that hold weight, in order.
    pub nodes: Vec<i64>,
    pub weights: Vec<[f64; N]>,
    /// The weight before each node, then the total.
    pub before: Vec<[f64; N]>,
    /// The ends and weights of the blocks too wide to bin, in order.
    pub plateaus: Vec<(f64, f64, [f64; N])>,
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
    pub fn place(&self, point: f64) -> f64 {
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
}
