//! The cells on which every candidate is scored.

use crate::numeric::{floor, midpoint, sorted_distinct, OFF_GRID};
use crate::sample::folds::Fold;
use crate::sample::Data;

/// Cell `i` runs from edge `i - 1` to edge `i`, closed on the right. The first and last cells
/// run to the ends of the support.
pub struct Mesh {
    pub edges: Vec<f64>,
    pub widths: Vec<f64>,
    /// The cell of each block; no cell splits one.
    cell_of: Vec<usize>,
}

impl Mesh {
    /// Joins the edges that the families ask for.
    pub fn new(data: &Data, wanted: Vec<f64>) -> Self {
        let mut edges = sorted_distinct(wanted);
        if data.blocks.iter().any(|block| block.lo < block.hi) {
            edges.iter_mut().for_each(|edge| *edge = data.between_blocks(*edge));
        }
        edges.retain(|&edge| data.support.0 < edge && edge < data.support.1);
        edges.dedup_by(|next, kept| *next - *kept <= 1e-14 * next.abs());
        let corners = || [data.support.0].into_iter().chain(edges.iter().copied()).chain([data.support.1]);
        let widths = corners().zip(corners().skip(1)).map(|(lo, hi)| hi - lo).collect();
        let mut cell = 0;
        let cells = data.blocks.iter().map(|block| {
            cell += edges[cell..].iter().take_while(|&&edge| edge < midpoint(block.lo, block.hi)).count();
            cell
        });
        Self { cell_of: cells.collect(), edges, widths }
    }

    pub fn validation(&self, data: &Data, fold: &Fold) -> Validation {
        let mut occupied: Vec<Occupied> = Vec::with_capacity(fold.0.len().min(self.widths.len()));
        for &(block, share) in &fold.0 {
            let (cell, share) = (self.cell_of[block], share * data.blocks[block].weight);
            match occupied.last_mut() {
                Some(last) if last.cell == cell => last.share += share,
                _ => occupied.push(Occupied { cell, share, at: data.blocks[block].at }),
            }
        }
        let total: f64 = occupied.iter().map(|cell| cell.share).sum();
        occupied.iter_mut().for_each(|cell| cell.share /= total);
        occupied
    }
}

/// A cell that holds a share of a fold, and one of the fold's values in it.
#[derive(Debug, Clone, Copy)]
pub struct Occupied {
    pub cell: usize,
    pub share: f64,
    pub at: f64,
}

pub type Validation = Vec<Occupied>;

/// Edges `width` apart wherever there are data, and ever further apart up to `reach` from them.
/// They spread out as slowly as about `budget` edges allow.
pub fn graded_edges(data: &Data, width: f64, reach: f64, budget: usize) -> Vec<f64> {
    let (origin, per_width) = (data.quantile(0.5) - OFF_GRID * data.spread(), width.recip());
    // Stretches of the lattice with no gap worth grading.
    let mut islands: Vec<(f64, f64)> = Vec::new();
    let mut edges: Vec<f64> = Vec::with_capacity(budget.min(512));
    let mut covered = f64::NEG_INFINITY;
    for block in &data.blocks {
        if block.hi <= covered {
            continue;
        }
        let (lo, hi) = if block.width() > width {
            (block.lo, block.hi)
        } else {
            let cell = floor((block.at - origin) * per_width) as f64;
            (origin + cell * width, origin + (cell + 1.0) * width)
        };
        // A gap beside a wide block is an artefact of where its outermost values fell.
        let gap = lo - covered;
        match islands.last_mut() {
            Some(island) if gap < (1.5 * width).max(0.9 * block.width()) => {
                if gap > 0.5 * width && block.width() <= width {
                    edges.push(lo);
                }
                island.1 = hi;
            }
            _ => {
                edges.push(lo);
                islands.push((lo, hi));
            }
        }
        edges.push(hi);
        covered = hi;
    }
    let room = |i: usize| islands.get(i + 1).map_or(reach, |next| reach.min((next.0 - islands[i].1) / 2.0));
    let doublings: f64 = (0..islands.len()).map(|i| 2.0 * (room(i) * per_width).max(1.0).log2()).sum();
    let spare = budget.saturating_sub(edges.len()).max(1) as f64;
    let growth = (doublings / spare).exp2().clamp(1.25, 64.0);
    // In a few steps only, so that a change of units never shifts the edges.
    let growth = [1.25, 1.5, 2.0, 4.0].into_iter().find(|&step| step >= growth).unwrap_or(8.0);
    let distances = |room: f64| {
        let next = move |&distance: &f64| Some((distance + width).max(distance * growth));
        std::iter::successors(Some(width * (growth - 1.0).clamp(1.0, 3.0)), next)
            .take_while(move |&distance| distance < room - 0.3 * width)
    };
    edges.extend(distances(reach).map(|distance| islands[0].0 - distance));
    for (i, island) in islands.iter().enumerate() {
        edges.extend(distances(room(i)).map(|distance| island.1 + distance));
        if let Some(next) = islands.get(i + 1) {
            edges.extend(distances(room(i)).map(|distance| next.0 - distance));
        }
    }
    edges
}

/// Cuts between blocks that leave about equal weights, with smaller ones towards both ends.
/// Each is the index of the block after it.
pub fn even_cuts(data: &Data, pieces: usize) -> Vec<usize> {
    let (mut cuts, mut last) = (Vec::with_capacity(pieces + 32), 0.0);
    for (index, &before) in data.before.iter().enumerate().take(data.blocks.len()).skip(1) {
        let step = (1.0 / pieces as f64).min(0.41 * before.min(1.0 - before));
        if data.before[index + 1] - last > step * 1.000_001 {
            cuts.push(index);
            last = before;
        }
    }
    cuts
}

/// The point halfway across the gap before block `index`.
pub fn border(data: &Data, index: usize) -> f64 {
    midpoint(data.blocks[index - 1].hi, data.blocks[index].lo)
}
