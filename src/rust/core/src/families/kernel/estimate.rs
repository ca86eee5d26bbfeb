//! A kernel estimate as a law.

use super::Kernel;
use super::lattice::Lattice;
use super::reading::{Reading, Taps};
use crate::law::{Law, Standard, Term};
use crate::numeric::{OFF_GRID, evenly, normal_pdf};
use crate::sample::Block;
use std::sync::Arc;

pub struct Estimate {
    pub kernel: Kernel,
    pub lattice: Arc<Lattice<1>>,
    pub taps: Taps,
    pub blocks: Arc<[Block]>,
    pub bandwidth: f64,
    pub reach: f64,
}

impl Estimate {
    /// The bumps beside a gap or an end, with their images in the bounds. No other is felt out there.
    fn terms_on_shores(&self) -> Vec<Term> {
        /// In bandwidths. From deeper in, a bump adds under 1e-9 of what the outermost one does.
        const DEPTH: f64 = 4.0;
        /// Two points this far from the middle of a cell, in widths, have its variance.
        const NODE: f64 = 0.288_675_134_594_812_9;
        let (depth, support) = (DEPTH * self.bandwidth, self.lattice.setting.support);
        let mut bumps: Vec<(f64, f64)> = Vec::new();
        for run in self.blocks.chunk_by(|a, b| b.lo - a.hi < 1.5 * depth) {
            let (lo, hi) = (run[0].lo, run[run.len() - 1].hi);
            let shores =
                if hi - lo > 2.0 * depth { vec![(lo, lo + depth), (hi - depth, hi)] } else { vec![(lo, hi)] };
            for (block, shore) in shores.iter().flat_map(|shore| run.iter().map(move |block| (block, shore)))
            {
                let (from, to) = (block.lo.max(shore.0), block.hi.min(shore.1));
                if from < to {
                    let parts = 1 + (OFF_GRID + 2.0 * (to - from) / self.bandwidth) as usize;
                    let step = (to - from) / parts as f64;
                    let nodes =
                        (0..parts).flat_map(|part| [-NODE, NODE].map(|node| part as f64 + 0.5 + node));
                    bumps.extend(
                        nodes.map(|node| (from + node * step, 0.5 * block.weight * step / block.width())),
                    );
                } else if from == to && block.width() == 0.0 {
                    bumps.push((from, block.weight));
                }
            }
        }
        let with_images = |(at, weight): (f64, f64)| {
            let centres =
                [at, 2.0 * support.0 - at, 2.0 * support.1 - at].into_iter().filter(|at| at.is_finite());
            centres
                .map(move |centre| Term::new(Standard::Normal, centre, self.bandwidth).weighted(weight.ln()))
        };
        bumps.into_iter().flat_map(with_images).collect()
    }
}

impl Law for Estimate {
    fn cdf(&self, points: &[f64]) -> Vec<f64> {
        let mut cdf = vec![0.0; points.len()];
        Reading::new(&self.lattice, points)
            .cdf(&self.lattice, &self.taps, |index, [level]| cdf[index] = level);
        cdf
    }

    fn knots(&self) -> Vec<f64> {
        let support = self.lattice.setting.support;
        // The middle of a very wide block is flat, and needs none.
        let ends = self.blocks.iter().flat_map(|block| [block.lo, block.hi]).collect::<Vec<f64>>();
        let cover = |run: &[f64]| {
            let (lo, hi) =
                ((run[0] - self.reach).max(support.0), (run[run.len() - 1] + self.reach).min(support.1));
            evenly(lo, hi, 1 + (OFF_GRID + (hi - lo) / self.bandwidth) as usize)
        };
        ends.chunk_by(|a, b| b - a < 2.0 * self.reach).flat_map(cover).collect()
    }

    fn terms(&self) -> Option<Vec<Term>> {
        (self.kernel == Kernel::Gaussian).then(|| self.terms_on_shores())
    }

    fn far_log_density(&self, point: f64) -> Option<f64> {
        far_log_density(self.kernel, &self.blocks, self.bandwidth, point)
    }
}

pub fn far_log_density(kernel: Kernel, blocks: &[Block], bandwidth: f64, point: f64) -> Option<f64> {
    /// So far out, all but the nearest few blocks are negligible.
    const NEAREST: usize = 8;
    if kernel != Kernel::Gaussian {
        return None;
    }
    let next = blocks.partition_point(|block| block.at < point);
    let near = &blocks[next.saturating_sub(NEAREST)..blocks.len().min(next + NEAREST)];
    let log_term = |block: &Block| block.weight.ln() - 0.5 * ((point - block.at) / bandwidth).powi(2);
    let largest = near.iter().map(log_term).fold(f64::MIN, f64::max);
    let sum: f64 = near.iter().map(|block| (log_term(block) - largest).exp()).sum();
    Some(largest + (sum * normal_pdf(0.0) / bandwidth).ln())
}
