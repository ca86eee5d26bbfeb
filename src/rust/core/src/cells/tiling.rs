//! Cells that follow the groups of a sample, and spread out over its gaps and tails.

use super::groups::{cuts, is_gap, resolving_pieces, room_before, spacings};
use crate::numeric::midpoint;
use crate::sample::{Block, Data};

/// Each empty cell ends at least this many times further out than the one before.
const LEAST_GROWTH: f64 = 2.1;

/// Empty cells on one side of a gap, or beyond the data, at most.
const EMPTY_CELLS: i32 = 8;

/// Borders take up this share of an empty stretch at most, so that its last cell is no sliver.
const FILLED: f64 = 0.71;

/// Adjoining cells that cover the groups, the gaps between them, and the tails within the support.
pub struct Tiling {
    /// Ascending; one more than the cells.
    pub borders: Vec<f64>,
    pub weights: Vec<f64>,
}

impl Tiling {
    pub fn new(data: &Data, pieces: usize) -> Self {
        let (first, last) = (&data.blocks[0], &data.blocks[data.blocks.len() - 1]);
        let mut borders = tail(data, first, spacings(data, 0).1, (first.lo, data.support.0));
        borders.reverse();
        let cuts = cuts(data, pieces);
        for &cut in &cuts[1..cuts.len() - 1] {
            add_borders_before(data, cut, &mut borders);
        }
        borders.extend(tail(data, last, spacings(data, data.blocks.len()).0, (last.hi, data.support.1)));
        borders.dedup_by(|next, kept| *next <= *kept);
        let mut weights = vec![0.0; borders.len() - 1];
        let mut cell = 0;
        for block in &data.blocks {
            while cell + 1 < weights.len() && borders[cell + 1] < midpoint(block.lo, block.hi) {
                cell += 1;
            }
            if let Some(weight) = weights.get_mut(cell) {
                *weight += block.weight;
            }
        }
        Self { borders, weights }
    }

    /// Every cell cut in equal halves.
    pub fn halved(&self) -> Self {
        let later = self.borders.windows(2).flat_map(|pair| [midpoint(pair[0], pair[1]), pair[1]]);
        Self {
            borders: [self.borders[0]].into_iter().chain(later).collect(),
            weights: self.weights.iter().flat_map(|weight| [weight / 2.0; 2]).collect(),
        }
    }
}

/// The distances from a `block` beside an empty stretch to the borders in that stretch. The first
/// leaves room for the next observation; the others spread out fast enough to cross `reach`.
fn outwards(data: &Data, block: &Block, spacing: f64, reach: f64) -> impl Iterator<Item = f64> {
    let spacing = if spacing.is_finite() { spacing } else { data.spread() };
    let is_full = data.unit > 0.0 && spacing < 0.99 * block.width();
    let (margin, first) = (if is_full { 0.0 } else { spacing }, (2.0 * spacing).max(block.width()));
    let growth = (reach / first).powf(f64::from(EMPTY_CELLS).recip()).max(LEAST_GROWTH);
    [margin].into_iter().chain((0..EMPTY_CELLS).map(move |cell| margin + first * growth.powi(cell)))
}

/// Borders from the `edge` of the data outwards, which stop at the `end` of the support.
fn tail(data: &Data, block: &Block, spacing: f64, (edge, end): (f64, f64)) -> Vec<f64> {
    let room = (end - edge).abs();
    let mut borders = Vec::new();
    for distance in outwards(data, block, spacing, 0.0) {
        if distance >= FILLED * room {
            borders.push(end);
            break;
        }
        borders.push(edge + distance.copysign(end - edge));
    }
    borders
}

/// One border before block `cut`, or a run of empty cells if there is a gap.
fn add_borders_before(data: &Data, cut: usize, borders: &mut Vec<f64>) {
    let (below, above) = (&data.blocks[cut - 1], &data.blocks[cut]);
    let (room, spacings) = (room_before(data, cut), spacings(data, cut));
    let known = borders.len();
    if is_gap(room, spacings) {
        let half = |block, spacing| {
            outwards(data, block, spacing, room / 2.0).take_while(|&distance| distance < FILLED * room / 2.0)
        };
        borders.extend(half(below, spacings.0).map(|distance| below.hi + distance));
        let middle = borders.len();
        borders.extend(half(above, spacings.1).map(|distance| above.lo - distance));
        borders[middle..].reverse();
    }
    if borders.len() == known {
        // Nearer to the denser side, where a step would be.
        let share = spacings.0 / (spacings.0 + spacings.1);
        borders.push(below.hi + room * if share > 0.0 { share } else { 0.5 });
    }
}

/// Edges of a mesh that tells fits on such groups apart.
pub fn group_edges(data: &Data) -> Vec<f64> {
    Tiling::new(data, 2 * resolving_pieces(data)).borders
}
