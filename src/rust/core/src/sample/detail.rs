//! The finest scale at which a sample shows structure. Default grids are laid around it.

use super::data::Data;
use crate::numeric::{OFF_GRID, floor, order_statistic};

/// What a split must gain. Akaike's criterion would ask for 1; less errs towards fine grids.
const SPLIT_COST: f64 = 0.83;

#[derive(Clone, Copy)]
struct Cell {
    index: i64,
    weight: f64,
    noise: f64,
}

impl Data {
    /// Roughly the bin width of the best regular histogram: halving it gains less than the
    /// noise that it adds.
    pub fn detail(&self) -> f64 {
        *self.detail.get_or_init(|| {
            let spread = self.spread();
            let doublings =
                ((self.finest_worth_trying() / spread).log2() - OFF_GRID).ceil().clamp(-40.0, 0.0);
            let mut width = spread * doublings.exp2();
            let mut cells = self.occupied_cells(width);
            let (mut forgone, mut best) = (0.0, (0.0, width));
            while width < 0.9 * spread {
                forgone += join_pairs(&mut cells);
                width *= 2.0;
                if forgone <= best.0 {
                    best = (forgone, width);
                }
            }
            best.1
        })
    }

    /// A width that holds a few observations where they are typically dense.
    fn finest_worth_trying(&self) -> f64 {
        const PROBES: usize = 48;
        // By weight, since most blocks of a heavy-tailed sample lie in its tails.
        let span_at = |probe: usize| {
            let level = (probe as f64 + OFF_GRID) / PROBES as f64;
            let first = self.before[1..].partition_point(|&weight| weight < level).saturating_sub(1);
            let run = &self.blocks[first.min(self.blocks.len() - 3)..];
            run[2].at - run[0].at
        };
        let span = match self.blocks.len() {
            ..3 => f64::MAX,
            _ => order_statistic(&mut std::array::from_fn::<f64, PROBES, _>(span_at), 0.4),
        };
        let grain = self.grain();
        if grain > 0.0 { grain.max(span / 2.0) } else { 2.0 * span }
    }

    fn occupied_cells(&self, width: f64) -> Vec<Cell> {
        let (origin, per_width) = (self.quantile(0.5) - OFF_GRID * self.spread(), width.recip());
        let mut cells: Vec<Cell> = Vec::with_capacity(self.blocks.len());
        let mut add = |index: i64, weight: f64, noise: f64| match cells.last_mut() {
            Some(cell) if cell.index == index => {
                (cell.weight, cell.noise) = (cell.weight + weight, cell.noise + noise)
            }
            _ => cells.push(Cell { index, weight, noise }),
        };
        for block in &self.blocks {
            let (lo, hi) = ((block.lo - origin) * per_width, (block.hi - origin) * per_width);
            if lo == hi {
                add(floor(lo), block.weight, block.noise());
            } else if hi - lo < 16.0 {
                for index in floor(lo)..=floor(hi) {
                    let share = (hi.min(index as f64 + 1.0) - lo.max(index as f64)) / (hi - lo);
                    add(index, share * block.weight, share * block.noise());
                }
            }
        }
        cells
    }
}

/// Joins the cells two by two, and returns what keeping them apart would have gained: the
/// chi-square of each pair, less its noise and the cost of a split.
fn join_pairs(cells: &mut Vec<Cell>) -> f64 {
    let mut gain = 0.0;
    let joined = cells.chunk_by(|a, b| a.index >> 1 == b.index >> 1).map(|pair| {
        let (first, second) = (pair[0], pair.get(1).map_or((0.0, 0.0), |cell| (cell.weight, cell.noise)));
        let (weight, noise) = (first.weight + second.0, first.noise + second.1);
        // A lone observation says nothing for or against.
        if weight * weight > 1.01 * noise {
            gain += (first.weight - second.0).powi(2) / noise - 1.0 - SPLIT_COST;
        }
        Cell { index: first.index >> 1, weight, noise }
    });
    *cells = joined.collect();
    gain
}
