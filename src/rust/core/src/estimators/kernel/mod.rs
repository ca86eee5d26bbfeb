//! Kernel estimators on the bandwidth scale of R's `density()`, reflected at finite bounds.

mod grid;
mod lattice;
mod reading;
mod shapes;
#[cfg(test)]
mod tests;

pub use grid::fallback_bandwidth;
pub use shapes::Kernel;

use super::{coarse, every_fit, CdfSink, Family, LawSink, Shortlist};
use crate::law::{BoxedLaw, Law};
use crate::mesh::graded_edges;
use crate::numeric::{brief, evenly, normal_pdf, OFF_GRID};
use crate::sample::folds::{Batch, LANES};
use crate::sample::{Block, Data};
use crate::Result;
use lattice::{Lattice, Setting};
use reading::{Reading, Taps};
use std::sync::Arc;

/// How closely a lattice follows the exact estimate.
#[derive(Clone, Copy)]
struct Care {
    /// A bandwidth spans from this many steps to twice as many.
    steps: f64,
    /// The kernel is cut at this many bandwidths.
    reach: f64,
    /// A block wider than this many steps dwarfs the kernel, and is left as it is.
    widest_binned: f64,
}

impl Care {
    fn in_folds(kernel: Kernel, meticulous: bool) -> Self {
        let steps = match kernel {
            Kernel::Gaussian => 1.15,
            Kernel::Rectangular => 15.6,
            _ => 3.9,
        };
        let (steps, reach) = if meticulous { (2.5 * steps, 7.5) } else { (steps, 5.0) };
        Self { steps, reach: kernel.reach().min(reach), widest_binned: 8.0 * steps }
    }

    fn for_the_winner(kernel: Kernel) -> Self {
        let steps = if kernel == Kernel::Gaussian { 12.0 } else { 48.0 };
        Self { steps, reach: kernel.reach(), widest_binned: 32.0 * steps }
    }
}

pub struct Kernels {
    kernel: Kernel,
    /// In working units.
    bandwidths: Vec<f64>,
    is_default: bool,
    meticulous: bool,
    scale: f64,
}

impl Kernels {
    /// `bandwidths` are in the user's units.
    pub fn new(data: &Data, bandwidths: Option<Vec<f64>>, kernel: Kernel) -> Self {
        let (scale, is_default) = (data.frame.scale, bandwidths.is_none());
        let inward = |given: Vec<f64>| given.iter().map(|bandwidth| bandwidth / scale).collect();
        Self {
            kernel,
            bandwidths: bandwidths.map_or_else(|| grid::default_bandwidths(data), inward),
            is_default,
            meticulous: false,
            scale,
        }
    }

    /// Follows the exact scores more closely, in about three times the time.
    pub fn meticulous(self, meticulous: bool) -> Self {
        Self { meticulous, ..self }
    }

    /// A candidate's bandwidth, kept where doubles and the lattice's indices can hold a bump.
    fn usable(&self, data: &Data, candidate: usize) -> f64 {
        self.bandwidths[candidate].clamp(1e-16 * data.min().abs().max(data.max().abs()).max(1e-100), 1e100)
    }

    /// Visits the `wanted` candidates from narrow to wide, each with a lattice just fine enough.
    fn sweep<const N: usize>(
        &self,
        data: &Data,
        weights: &[[f64; N]],
        wanted: &[usize],
        care: Care,
        mut visit: impl FnMut(usize, &Arc<Lattice<N>>, Taps) -> Result<()>,
    ) -> Result<()> {
        let mut order: Vec<(f64, usize)> =
            wanted.iter().map(|&candidate| (self.usable(data, candidate), candidate)).collect();
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (Some(&(narrowest, _)), Some(&(widest, _))) = (order.first(), order.last()) else {
            return Ok(());
        };
        // Not a whole number of steps, or a grid of doublings would sit on the edge of a choice.
        let step = narrowest / (1.01 * care.steps);
        let origin = data.quantile(0.5) - OFF_GRID * step;
        let setting = Setting { origin, support: data.support, widest_binned: care.widest_binned };
        let mut lattice =
            Arc::new(Lattice::new(&data.blocks, weights, setting, step, (care.reach + 2.0) * widest));
        for (bandwidth, candidate) in order {
            while bandwidth >= 2.0 * care.steps * lattice.step {
                lattice = Arc::new(lattice.coarsened());
            }
            visit(candidate, &lattice, Taps::new(self.kernel, bandwidth / lattice.step, care.reach))?;
        }
        Ok(())
    }

    fn fit_with(&self, data: &Data, wanted: &[usize], care: Care, sink: LawSink) -> Result<()> {
        let weights: Vec<[f64; 1]> = data.blocks.iter().map(|block| [block.weight]).collect();
        let spans: Arc<[(f64, f64)]> = data.blocks.iter().map(|block| (block.lo, block.hi)).collect();
        self.sweep(data, &weights, wanted, care, |candidate, lattice, taps| {
            let bandwidth = self.usable(data, candidate);
            let reach = care.reach * bandwidth + 2.0 * lattice.step;
            sink(
                candidate,
                Box::new(Estimate {
                    lattice: lattice.clone(),
                    taps,
                    spans: spans.clone(),
                    bandwidth,
                    reach,
                    support: data.support,
                }),
            )
        })
    }
}

impl Family for Kernels {
    fn name(&self) -> &'static str {
        "kernel"
    }

    fn parameters(&self) -> Vec<f64> {
        self.bandwidths
            .iter()
            .map(|bandwidth| (bandwidth * self.scale).clamp(f64::MIN_POSITIVE * f64::EPSILON, f64::MAX))
            .collect()
    }

    fn label(&self, candidate: usize) -> String {
        format!("{} kernel, bandwidth {}", self.kernel.name(), brief(self.bandwidths[candidate] * self.scale))
    }

    fn smooths_upwards(&self) -> bool {
        true
    }

    fn bandwidth(&self, candidate: usize) -> Option<f64> {
        Some(self.parameters()[candidate])
    }

    fn edges(&self, data: &Data) -> Vec<f64> {
        let bandwidths = || (0..self.bandwidths.len()).map(|candidate| self.usable(data, candidate));
        let (narrowest, widest) = (bandwidths().fold(f64::MAX, f64::min), bandwidths().fold(0.0, f64::max));
        // A default grid starts well under any good bandwidth; a given one may be all too wide.
        let finest =
            if self.is_default { 3.4 * grid::likely_least(data) } else { narrowest.min(data.spread()) };
        let width = finest * if self.meticulous { 0.15 } else { 0.5 };
        let reach = self.kernel.reach().min(3.0) * widest;
        if self.kernel != Kernel::Rectangular {
            return graded_edges(data, width, reach, self.light_cells(data));
        }
        // Two rectangular kernels differ only in the slivers where one reaches past the other,
        // and it is beside isolated values that those count.
        let mut edges = graded_edges(data, width / 2.0, reach, self.light_cells(data));
        let isolated = data.blocks.windows(2).filter(|pair| pair[1].lo - pair[0].hi > 2.0 * width);
        let shores = isolated.flat_map(|pair| [pair[0].hi, pair[1].lo]).chain([data.min(), data.max()]);
        for shore in shores.filter(|_| self.meticulous) {
            edges.extend(bandwidths().flat_map(|bandwidth| {
                [-1.0, 1.0].map(|sign| shore + sign * self.kernel.reach() * bandwidth)
            }));
        }
        edges
    }

    /// A small sample can afford them all; a large one has time to spare after its first pass.
    fn light_cells(&self, data: &Data) -> usize {
        let needed = (1.3e5 / data.size).max(1.3 * data.size.sqrt()).min(2000.0) as usize;
        if self.meticulous {
            8000
        } else if self.is_default {
            needed
        } else {
            needed.max(1000)
        }
    }

    fn fit(&self, data: &Data, wanted: &[usize], sink: LawSink) -> Result<()> {
        self.fit_with(data, wanted, Care::in_folds(self.kernel, self.meticulous), sink)
    }

    /// A kernel estimate's free parameters are the trace of its smoother: the sum, over the
    /// observations, of each one's share of the density at its own place.
    fn shortlist(&self, data: &Data) -> Result<Shortlist> {
        let groups = coarse::Tiling::new(data, coarse::resolving_pieces(data));
        every_fit(self, data, |candidate, law| {
            let (levels, peak) = (law.cdf(&groups.borders), normal_pdf(0.0) / self.usable(data, candidate));
            let own_share = |(cell, weight): (usize, &f64)| {
                let density =
                    (levels[cell + 1] - levels[cell]) / (groups.borders[cell + 1] - groups.borders[cell]);
                weight * (peak / density.abs()).min(data.size)
            };
            groups.weights.iter().enumerate().map(own_share).sum()
        })
    }

    fn cost(&self, data: &Data) -> usize {
        self.bandwidths.len() * data.blocks.len().min(1000)
    }

    fn refit(&self, data: &Data, candidate: usize) -> Result<Option<BoxedLaw>> {
        super::only_law(|sink| self.fit_with(data, &[candidate], Care::for_the_winner(self.kernel), sink))
    }

    fn fit_batch(&self, batch: &Batch, wanted: &[usize], edges: &[f64], sink: CdfSink) -> Result<()> {
        let mut levels = vec![[0.0; LANES]; edges.len()];
        let mut cdf = vec![0.0; edges.len()];
        let mut reading: Option<Reading<LANES>> = None;
        self.sweep(
            batch.data,
            &batch.kept,
            wanted,
            Care::in_folds(self.kernel, self.meticulous),
            |candidate, lattice, taps| {
                reading.take_if(|reading| reading.step != lattice.step);
                let reading = reading.get_or_insert_with(|| Reading::new(lattice, edges));
                reading.cdf(lattice, &taps, |edge, level| levels[edge] = level);
                (0..batch.folds.len().min(LANES)).try_for_each(|lane| {
                    cdf.iter_mut().zip(&levels).for_each(|(level, lanes)| *level = lanes[lane]);
                    sink(candidate, lane, &cdf)
                })
            },
        )
    }

    fn far_log_density(&self, training: &Data, candidate: usize, point: f64) -> Option<f64> {
        /// So far out, all but the nearest few blocks are negligible.
        const NEAREST: usize = 8;
        if self.kernel != Kernel::Gaussian {
            return None;
        }
        let bandwidth = self.usable(training, candidate);
        let next = training.blocks.partition_point(|block| block.at < point);
        let near = &training.blocks[next.saturating_sub(NEAREST)..training.blocks.len().min(next + NEAREST)];
        let log_term = |block: &Block| block.weight.ln() - 0.5 * ((point - block.at) / bandwidth).powi(2);
        let largest = near.iter().map(log_term).fold(f64::MIN, f64::max);
        let sum: f64 = near.iter().map(|block| (log_term(block) - largest).exp()).sum();
        Some(largest + (sum * normal_pdf(0.0) / bandwidth).ln())
    }
}

struct Estimate {
    lattice: Arc<Lattice<1>>,
    taps: Taps,
    /// The ends of each block of the data.
    spans: Arc<[(f64, f64)]>,
    bandwidth: f64,
    reach: f64,
    support: (f64, f64),
}

impl Law for Estimate {
    fn cdf(&self, points: &[f64]) -> Vec<f64> {
        let mut cdf = vec![0.0; points.len()];
        Reading::new(&self.lattice, points)
            .cdf(&self.lattice, &self.taps, |index, [level]| cdf[index] = level);
        cdf
    }

    fn knots(&self) -> Vec<f64> {
        // The middle of a very wide block is flat, and needs none.
        let ends = self.spans.iter().flat_map(|&(lo, hi)| [lo, hi]).collect::<Vec<f64>>();
        let cover = |run: &[f64]| {
            let lo = (run[0] - self.reach).max(self.support.0);
            let hi = (run[run.len() - 1] + self.reach).min(self.support.1);
            evenly(lo, hi, 1 + (OFF_GRID + (hi - lo) / self.bandwidth) as usize)
        };
        ends.chunk_by(|a, b| b - a < 2.0 * self.reach).flat_map(cover).collect()
    }
}
