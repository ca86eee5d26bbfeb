//! Kernel estimators on the bandwidth scale of R's `density()`, reflected at finite bounds.

mod estimate;
mod grid;
mod lattice;
mod reading;
mod shapes;
#[cfg(test)]
mod tests;

pub use grid::{LEAST_UNITS, fallback_bandwidth};
pub use shapes::Kernel;

use super::{CdfSink, Family, Grid, LawSink, Needs, Purpose, Schedule};
use crate::Result;
use crate::cells::graded_edges;
use crate::numeric::{OFF_GRID, brief};
use crate::sample::folds::{Batch, LANES};
use crate::sample::{Block, Data};
use estimate::{Estimate, far_log_density};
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

    /// Without the bandwidths that lie close to a narrower one. A mean needs no fine grid.
    pub fn thinned(mut self) -> Self {
        self.bandwidths.dedup_by(|next, kept| *next < 1.4 * *kept);
        self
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

    /// A small sample can afford them all; a large one has time to spare after its first pass. With
    /// under 400, which of them are kept would sway the choice on heavy tails.
    fn light_cells(&self, data: &Data) -> usize {
        let needed = (1.3e5 / data.size).max(1.3 * data.size.sqrt()).clamp(400.0, 2000.0) as usize;
        if self.meticulous {
            8000
        } else if self.is_default {
            needed
        } else {
            needed.max(1000)
        }
    }
}

impl Family for Kernels {
    fn grid(&self) -> Grid {
        let outward =
            |bandwidth: &f64| (bandwidth * self.scale).clamp(f64::MIN_POSITIVE * f64::EPSILON, f64::MAX);
        let values = self.bandwidths.iter().map(outward).collect();
        Grid { family: "kernel", values, smooths_upwards: true, are_bandwidths: true }
    }

    fn label(&self, candidate: usize) -> String {
        format!("{} kernel, bandwidth {}", self.kernel.name(), brief(self.bandwidths[candidate] * self.scale))
    }

    fn needs(&self, data: &Data) -> Needs {
        let nanoseconds = self.bandwidths.len() * data.blocks.len().min(1000);
        Needs {
            edges: self.edges(data),
            light_cells: self.light_cells(data),
            nanoseconds,
            schedule: Schedule::InBatches,
        }
    }

    fn fit(&self, data: &Data, wanted: &[usize], purpose: Purpose, sink: LawSink) -> Result<()> {
        let care = match purpose {
            Purpose::Scoring => Care::in_folds(self.kernel, self.meticulous),
            Purpose::Final => Care::for_the_winner(self.kernel),
        };
        let weights: Vec<[f64; 1]> = data.blocks.iter().map(|block| [block.weight]).collect();
        let blocks: Arc<[Block]> = data.blocks.as_slice().into();
        self.sweep(data, &weights, wanted, care, |candidate, lattice, taps| {
            let bandwidth = self.usable(data, candidate);
            let reach = care.reach * bandwidth + 2.0 * lattice.step;
            let (kernel, lattice, blocks) = (self.kernel, lattice.clone(), blocks.clone());
            sink(candidate, Box::new(Estimate { kernel, lattice, taps, blocks, bandwidth, reach }))
        })
    }

    fn fit_folds(&self, batch: &Batch, wanted: &[usize], edges: &[f64], sink: CdfSink) -> Result<()> {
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
                    let bandwidth = self.usable(batch.data, candidate);
                    let far =
                        |point| far_log_density(self.kernel, &batch.training(lane).blocks, bandwidth, point);
                    sink(candidate, lane, &cdf, &far)
                })
            },
        )
    }
}
