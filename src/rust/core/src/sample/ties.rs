//! Tells what repeated values are: atoms, duplicated rows, or the plain effect of rounding.

use super::data::Block;
use crate::numeric::order_statistic;
use special::Gamma;

/// An atom has at least this many rows, and this many times what its neighbours predict.
const ATOM_LEAST_ROWS: u32 = 5;
const ATOM_EXCESS: f64 = 3.0;

/// The chance of finding any atom in a sample that has none.
const ATOM_LEVEL: f64 = 1e-3;

/// Which of the distinct values are atoms, given the recording `unit`.
pub fn find_atoms(blocks: &[Block], unit: f64) -> Vec<usize> {
    let adjacent = |i: usize, j: usize| (blocks[i].at - blocks[j].at).abs() < 1.5 * unit;
    // A short rating scale has no shape from which a value could stand out.
    if blocks.len() <= 5 && (1..blocks.len()).all(|i| adjacent(i - 1, i)) {
        return Vec::new();
    }
    let rows = |i: usize| f64::from(blocks[i].rows);
    let is_atom = |&i: &usize| {
        if blocks[i].rows < ATOM_LEAST_ROWS || blocks[i].lo < blocks[i].hi {
            return false;
        }
        let near = (i.saturating_sub(4)..blocks.len().min(i + 5)).filter(|&j| j != i);
        let mut counts: Vec<f64> =
            near.map(|j| if blocks[j].lo < blocks[j].hi { 1.0 } else { rows(j) }).collect();
        let mut expected = order_statistic(&mut counts, 0.5).max(1.3);
        // On a lattice, follow the trend of the two values on each side.
        for (next, beyond) in [(i.wrapping_sub(1), i.wrapping_sub(2)), (i + 1, i + 2)] {
            if next < blocks.len() && adjacent(i, next) {
                let rise = if beyond < blocks.len() && adjacent(next, beyond) {
                    rows(next) / rows(beyond)
                } else {
                    1.0
                };
                expected = expected.max(rows(next) * rise.max(1.0));
            }
        }
        let poisson_tail = || expected.inc_gamma(rows(i));
        rows(i) >= ATOM_EXCESS * expected && poisson_tail() < ATOM_LEVEL / blocks.len() as f64
    };
    (0..blocks.len()).filter(is_atom).collect()
}

/// Lowers the number of independent units where rows are copies of one another. The blocks must
/// already be spread over their rounding cells.
pub fn discount_duplicates(blocks: &mut [Block]) {
    if blocks.iter().all(|block| block.rows == 1) {
        return;
    }
    let rounded = blocks.iter().all(|block| block.lo < block.hi) && blocks.len() > 1;
    let copies = if rounded { copies_on_lattice(blocks) } else { 1.0 };
    for block in blocks {
        let units = if block.lo == block.hi { 1.0 } else { f64::from(block.units) / copies };
        block.units = (units.round() as u32).max(1);
    }
}

/// How many times the noise in the counts exceeds that of independent rows. Infinite when the
/// lattice is so fine that ties must be copies.
fn copies_on_lattice(blocks: &[Block]) -> f64 {
    let rows = |block: &Block| f64::from(block.rows);
    let touch = |pair: &[Block]| pair[0].hi == pair[1].lo;
    let total: f64 = blocks.iter().map(rows).sum();
    let sparse = 2 * blocks.windows(2).filter(|pair| touch(pair)).count() < blocks.len() - 1;
    let copies = if sparse || total < 8.0 * blocks.len() as f64 {
        // Independent rows share a cell as often as they fall in successive cells.
        let same: f64 = blocks.iter().map(|block| rows(block) * (rows(block) - 1.0)).sum();
        let next: f64 =
            blocks.windows(2).filter(|pair| touch(pair)).map(|pair| rows(&pair[0]) * rows(&pair[1])).sum();
        if same - next < 4.0 * same.sqrt() || !sparse && blocks.len() < 20 {
            return 1.0;
        }
        1.0 + (same - next) / total
    } else {
        // Fourth differences of root counts ignore any smooth shape, and have variance 70 / 4.
        let difference = |run: &[Block]| {
            run.iter()
                .zip([1.0, -4.0, 6.0, -4.0, 1.0])
                .map(|(block, sign)| sign * rows(block).sqrt())
                .sum::<f64>()
        };
        let runs = blocks.windows(5).filter(|run| run.windows(2).all(touch));
        let mut squares: Vec<f64> = runs.map(|run| difference(run).powi(2)).collect();
        if squares.len() < 16 {
            return 1.0;
        }
        let chi_square_median = 0.455;
        let ratio = order_statistic(&mut squares, 0.5) / (17.5 * chi_square_median);
        if ratio < 1.0 + 10.0 / (squares.len() as f64).sqrt() {
            1.0
        } else {
            ratio
        }
    };
    match copies {
        ..1.4 => 1.0,
        _ if sparse => f64::INFINITY,
        _ => copies,
    }
}
