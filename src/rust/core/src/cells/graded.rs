//! Edges that are close together near the data, and ever further apart away from them.

use crate::numeric::{OFF_GRID, floor};
use crate::sample::Data;
use std::iter::successors;
use std::ops::Range;

/// How much farther each edge in a gap may be than the last. In a few steps only, so that a
/// change of units never shifts the edges.
const GROWTHS: [f64; 4] = [1.3, 2.0, 4.0, 16.0];

/// Sorted edges `width` apart wherever there are data, which spread out up to `reach` from them:
/// as slowly as about `budget` edges in the gaps allow.
pub fn graded_edges(data: &Data, width: f64, reach: f64, budget: usize) -> Vec<f64> {
    let (on_data, islands) = islands(data, width);
    let gap_before = |island: usize| match islands.get(island).filter(|_| island > 0) {
        Some(edges) => on_data[edges.start] - on_data[edges.start - 1],
        None => f64::INFINITY,
    };
    let room = |island: usize| reach.min(0.5 * gap_before(island));
    let doublings: f64 = (0..islands.len()).map(|island| 2.0 * (room(island) / width).max(1.0).log2()).sum();
    let affordable = |growth: &f64| doublings / growth.log2() <= budget as f64;
    let growth = GROWTHS.into_iter().find(affordable).unwrap_or(GROWTHS[GROWTHS.len() - 1]);
    let first = width * (growth - 1.0).clamp(1.0, 3.0);
    let distances: Vec<f64> =
        successors(Some(first), |&distance| Some((distance + width).max(distance * growth)))
            .take_while(|&distance| distance < reach)
            .collect();
    let within =
        |room: f64| &distances[..distances.partition_point(|&distance| distance < room - 0.3 * width)];
    let mut edges = Vec::with_capacity(on_data.len() + budget.min(256));
    for (island, own) in islands.iter().enumerate() {
        edges.extend(within(room(island)).iter().rev().map(|distance| on_data[own.start] - distance));
        edges.extend(&on_data[own.clone()]);
        edges.extend(within(room(island + 1)).iter().map(|distance| on_data[own.end - 1] + distance));
    }
    edges
}

/// The edges of the lattice cells that hold data, and the runs of them with no gap worth grading.
fn islands(data: &Data, width: f64) -> (Vec<f64>, Vec<Range<usize>>) {
    let (origin, per_width) = (data.quantile(0.5) - OFF_GRID * width, width.recip());
    let (mut edges, mut islands) = (Vec::with_capacity(256), Vec::<Range<usize>>::new());
    let mut covered = f64::NEG_INFINITY;
    for block in &data.blocks {
        if block.hi <= covered {
            continue;
        }
        let is_wide = block.width() > width;
        let (lo, hi) = if is_wide {
            (block.lo, block.hi)
        } else {
            let cell = floor((block.hi - origin) * per_width) as f64;
            let lo = (origin + cell * width).min(block.lo);
            (lo, (origin + (cell + 1.0) * width).max(block.hi))
        };
        // A gap beside a wide block is an artefact of where its outermost values fell.
        let gap = lo - covered;
        if gap >= (1.5 * width).max(0.9 * block.width()) {
            islands.push(edges.len()..edges.len());
            edges.push(lo);
        } else if gap > 0.5 * width && !is_wide {
            edges.push(lo);
        }
        edges.push(hi);
        islands.last_mut().into_iter().for_each(|island| island.end = edges.len());
        covered = hi;
    }
    (edges, islands)
}
