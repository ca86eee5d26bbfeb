//! A kernel estimate as a law.

use super::lattice::Lattice;
use super::reading::{Reading, Taps};
use super::Kernel;
use crate::law::Law;
use crate::numeric::{evenly, normal_pdf, OFF_GRID};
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
