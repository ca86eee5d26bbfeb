//! Tells ties that are copies of one row from those that rounding makes.

use super::data::Block;
use super::lattice::{CHI_SQUARE_MEDIAN, alike, fourth_difference};
use super::rounding::Rounding;
use crate::numeric::order_statistic;

/// Noise less than this many times that of independent rows is taken for theirs.
const LEAST_INFLATION: f64 = 1.4;

/// Excess noise must also be this many standard errors from none. The bar is low, since a false
/// alarm costs a little smoothing and a miss costs a comb.
const STANDARD_ERRORS: f64 = 2.0;

/// A larger chi-square is a peak or a jump, and must not decide for the whole sample.
const MOST_CHI_SQUARE: f64 = 8.0;

/// Below this many rows a cell, counts are too small to be treated as normal.
const WELL_FILLED: f64 = 8.0;

/// Copies may crowd one part of the line, as list prices do, so each stretch of about this many
/// cells is examined by itself too. It is clumped if its noise is this many times that of its rows.
const STRETCH: usize = 128;
const CLUMPED: f64 = 3.01;

/// With fewer clumps than this to a cell, the counts understate their noise.
const FEW_CLUMPS: f64 = 4.01;

/// Lowers the number of independent units where rows are copies of one another. The blocks must
/// already be spread over their rounding cells.
pub fn discount_duplicates(blocks: &mut [Block], rounding: Rounding) {
    if blocks.iter().all(|block| block.rows == 1) {
        return;
    }
    if rounding == Rounding::Exact {
        return discount(blocks, 1.0);
    }
    if let Some(divisor) = common_divisor(blocks) {
        return discount(blocks, divisor.into());
    }
    let (overall, stretches) = (copies_on_lattice(blocks), blocks.len() / STRETCH);
    if stretches == 0 {
        return discount(blocks, overall);
    }
    for stretch in blocks.chunks_mut(blocks.len().div_ceil(stretches)) {
        discount(stretch, copies_if_clumped(stretch).max(overall));
    }
}

/// A tie that has no cell is one observation, whatever the number of `copies`.
fn discount(blocks: &mut [Block], copies: f64) {
    let independent = copies.recip();
    for block in blocks {
        *block = block.discounted(if block.lo < block.hi { independent } else { 0.0 });
    }
}

/// Infinite where each cell is best taken for one observation.
fn copies_if_clumped(cells: &[Block]) -> f64 {
    let rows_per_cell = cells.iter().map(rows).sum::<f64>() / cells.len() as f64;
    match copies_on_lattice(cells) {
        ..CLUMPED => 1.0,
        _ if has_peaks(cells) => 1.0,
        copies if rows_per_cell < FEW_CLUMPS * copies => f64::INFINITY,
        copies => copies,
    }
}

/// Whether next cells differ much less than farther ones. A narrow peak lifts its neighbours, and a
/// clump does not.
fn has_peaks(cells: &[Block]) -> bool {
    const FAR: usize = 4;
    const ALIKE_NEIGHBOURS: f64 = 0.701;
    let mut counts = vec![rows(&cells[0])];
    for pair in cells.windows(2) {
        let empty = ((pair[1].lo - pair[0].hi) / pair[1].width()).round() as usize;
        counts.resize(counts.len() + empty.min(FAR), 0.0);
        counts.push(rows(&pair[1]));
    }
    let differences =
        |lag: usize| counts.iter().zip(counts.iter().skip(lag)).map(|(a, b)| (a - b).powi(2)).sum::<f64>();
    differences(1) < ALIKE_NEIGHBOURS * 0.5 * (differences(FAR - 1) + differences(FAR))
}

/// Whether most of the `total` rows lie in separate peaks, too narrow for any shape to look smooth.
fn is_row_of_peaks(cells: &[Block], total: f64) -> bool {
    const NARROW: usize = 12;
    let narrow = cells.chunk_by(Block::touches).filter(|run| run.len() <= NARROW);
    cells.len() > NARROW && 2.0 * narrow.flatten().map(rows).sum::<f64>() > total && has_peaks(cells)
}

/// The effective size of a stretch of distinct `values`, as a share of their rows.
pub fn independent_share(mut values: Vec<Block>) -> f64 {
    let rounding = Rounding::detect(&values);
    rounding.spread(&mut values);
    discount_duplicates(&mut values, rounding);
    values.iter().map(rows).sum::<f64>() / values.iter().map(Block::noise).sum::<f64>()
}

/// How many times the noise in a large sample's bins exceeds that of independent rows.
pub fn copies_in_bins(bins: &[Block]) -> f64 {
    // Each bin reaches halfway to the next. This is its density, and the variance of that.
    let density = |near: &[Block]| {
        let width = 0.5 * (near[2].lo + near[1].hi - near[1].lo - near[0].hi);
        (rows(&near[1]) / width, rows(&near[1]) / width / width)
    };
    let chi_square = |near: &[Block]| {
        let [below, own, above] = [0, 1, 2].map(|first| density(&near[first..first + 3]));
        (own.0 - 0.5 * (below.0 + above.0)).powi(2) / (own.1 + 0.25 * (below.1 + above.1))
    };
    let is_filled = |near: &&[Block]| near.iter().all(|bin| rows(bin) >= WELL_FILLED);
    let mut squares: Vec<f64> =
        bins.windows(5).filter(is_filled).map(chi_square).filter(|square| square.is_finite()).collect();
    if squares.len() < STRETCH {
        return 1.0;
    }
    Some(order_statistic(&mut squares, 0.5) / CHI_SQUARE_MEDIAN)
        .filter(|&copies| copies > LEAST_INFLATION)
        .unwrap_or(1.0)
}

fn rows(block: &Block) -> f64 {
    f64::from(block.rows)
}

fn touch(pair: &[Block]) -> bool {
    pair[0].touches(&pair[1])
}

/// How many times the noise in the counts exceeds that of independent rows. Infinite when the
/// lattice is so fine that ties must be copies.
fn copies_on_lattice(cells: &[Block]) -> f64 {
    let total: f64 = cells.iter().map(rows).sum();
    let alone = cells.chunk_by(Block::touches).filter(|run| run.len() == 1);
    let sparse = 3.0 * alone.flatten().map(rows).sum::<f64>() > total;
    let well_filled = !sparse && total >= WELL_FILLED * cells.len() as f64;
    if well_filled && is_row_of_peaks(cells, total) {
        return 1.0;
    }
    match if well_filled { inflation_of_differences(cells) } else { inflation_of_pairs(cells) } {
        ..LEAST_INFLATION => 1.0,
        _ if sparse => f64::INFINITY,
        copies => copies,
    }
}

/// The greatest number that divides every count, as when a whole table was stacked on itself.
pub fn common_divisor(cells: &[Block]) -> Option<u32> {
    /// Fewer counts share a divisor too often by chance, and equal ones do by design.
    const LEAST_CELLS: usize = 10;
    if cells.len() < LEAST_CELLS || cells.iter().all(|cell| cell.rows == cells[0].rows) {
        return None;
    }
    Some(cells.iter().fold(0, |divisor, cell| num_integer::gcd(divisor, cell.rows)))
        .filter(|&divisor| divisor > 1)
}

/// The mean chi-square of successive cells, empty ones included. It is 1 for independent rows.
fn inflation_of_pairs(cells: &[Block]) -> f64 {
    let (mut sum, mut variance, mut pairs) = (0.0, 0.0, 0.0);
    let mut add = |a: f64, b: f64| {
        sum += ((a - b).powi(2) / (a + b)).min(MOST_CHI_SQUARE);
        // Half as much again as the chi-square's own, since each cell is in two pairs.
        variance += 3.0 - 3.0 / (a + b);
        pairs += 1.0;
    };
    for pair in cells.windows(2) {
        if touch(pair) {
            add(rows(&pair[0]), rows(&pair[1]));
        } else {
            pair.iter().for_each(|cell| add(rows(cell), 0.0));
        }
    }
    if sum - pairs > STANDARD_ERRORS * f64::sqrt(variance) { sum / pairs } else { 1.0 }
}

/// The mean chi-square of fourth differences of root counts, which ignore any smooth shape.
fn inflation_of_differences(cells: &[Block]) -> f64 {
    /// The variance that each square adds to their sum, given how successive ones overlap.
    const VARIANCE_OF_SQUARE: f64 = 5.3;
    const LEAST_DIFFERENCES: usize = 16;
    let chi_square = |run: &[Block]| fourth_difference(run, rows).powi(2);
    let is_even =
        |run: &&[Block]| run.windows(2).all(|pair| touch(pair) && alike(pair[0].width(), pair[1].width()));
    let mut squares: Vec<f64> = cells.windows(5).filter(is_even).map(chi_square).collect();
    if squares.len() < LEAST_DIFFERENCES {
        return 1.0;
    }
    let count = squares.len() as f64;
    let most = MOST_CHI_SQUARE * (order_statistic(&mut squares, 0.5) / CHI_SQUARE_MEDIAN).max(1.0);
    let inflation = squares.iter().map(|square| square.min(most)).sum::<f64>() / count;
    if inflation > 1.0 + STANDARD_ERRORS * (VARIANCE_OF_SQUARE / count).sqrt() { inflation } else { 1.0 }
}
