//! The cells on which every candidate is scored.

use super::thinning;
use crate::numeric::{midpoint, sorted_distinct};
use crate::sample::Data;
use crate::sample::folds::Fold;

/// Cell `i` runs from edge `i - 1` to edge `i`, closed on the right. The first and last cells
/// run to the ends of the support.
pub struct Mesh {
    pub edges: Vec<f64>,
    pub widths: Vec<f64>,
    /// How many times each cell counts: 1, unless the tails were thinned.
    pub counts: Vec<f64>,
    /// The cell of each block; no cell splits one.
    cell_of: Vec<usize>,
}

impl Mesh {
    /// Joins the edges that the families ask for. Of the cells that hold little weight, about
    /// `light_cells` at most are kept, to stand for them all.
    pub fn new(data: &Data, wanted: Vec<f64>, light_cells: usize) -> Self {
        let mut edges = sorted_distinct(wanted);
        move_between_blocks(&mut edges, data);
        if !data.sealed.is_empty() {
            edges.retain(|&edge| !data.is_sealed_at(edge));
            edges = sorted_distinct(
                edges.into_iter().chain(data.sealed.iter().flat_map(|cell| [cell.0, cell.1])).collect(),
            );
        }
        edges.retain(|&edge| data.support.0 < edge && edge < data.support.1);
        edges.dedup_by(|next, kept| *next - *kept <= 1e-14 * next.abs());
        let counts = thinning::thin(&mut edges, data, light_cells);
        let corners = || [data.support.0].into_iter().chain(edges.iter().copied()).chain([data.support.1]);
        // Only the mass of an endless sealed cell is scored, for which any width serves.
        let width = |(lo, hi): (f64, f64)| {
            if (hi - lo).is_infinite() && data.sealed.contains(&(lo, hi)) {
                1e6 * data.spread()
            } else {
                hi - lo
            }
        };
        let widths = corners().zip(corners().skip(1)).map(width).collect();
        let mut cell = 0;
        let cells = data.blocks.iter().map(|block| {
            cell += edges[cell..].iter().take_while(|&&edge| edge < midpoint(block.lo, block.hi)).count();
            cell
        });
        Self { cell_of: cells.collect(), edges, widths, counts }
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

/// Moves each of the sorted `edges` that would split a block to the nearer end of it.
fn move_between_blocks(edges: &mut [f64], data: &Data) {
    let mut blocks = data.blocks.iter().peekable();
    for edge in edges {
        while blocks.next_if(|block| block.hi <= *edge).is_some() {}
        *edge = blocks.peek().map_or(*edge, |block| block.clear_of(*edge));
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
