//! Tests of whether sorted, distinct values stand on a lattice.

use super::data::Block;
use crate::numeric::order_statistic;

/// A gap of more steps than this multiplies the error in the unit, and says nothing about it.
const LONGEST_GAP: f64 = 1.01e5;

/// The unit is sought among the least gap divided by 1 up to this.
const MOST_DIVISIONS: u32 = 12;

/// Misfits, in units: what single precision leaves, what a few gaps must meet so as not to fit by
/// chance, and what a second rounding leaves.
const TOLERANCE: f64 = 0.021;
const STRICT_TOLERANCE: f64 = 1.01e-3;
const ROUGH_TOLERANCE: f64 = 0.27;

/// Gaps within this factor of each other are alike. The first two among logs of counts just are.
const ALIKE: f64 = 1.82;

pub fn gaps(blocks: &[Block]) -> Vec<f64> {
    blocks.windows(2).map(|pair| (pair[1].lo - pair[0].hi).min(f64::MAX)).collect()
}

pub fn alike(a: f64, b: f64) -> bool {
    a / ALIKE < b && b / ALIKE < a
}

/// How far `gap` is from a positive multiple of `unit`, in units.
pub fn misfit(gap: f64, unit: f64) -> f64 {
    let steps = gap / unit;
    (steps - steps.round().max(1.0)).abs()
}

/// A better estimate of `unit`, from the gaps of up to `most` steps that fit it.
fn refined(gaps: &[f64], unit: f64, most: f64, tolerance: f64) -> f64 {
    let (mut length, mut steps) = (0.0, 0.0);
    for &gap in gaps.iter().filter(|&&gap| gap / unit < most && misfit(gap, unit) < tolerance) {
        length += gap / unit;
        steps += (gap / unit).round().max(1.0);
    }
    if steps > 0.0 { (unit * (length / steps)).min(f64::MAX) } else { unit }
}

/// The widest step that divides every gap. `tied` says that some value repeats.
pub fn exact(gaps: &[f64], tied: bool) -> Option<f64> {
    let tolerance = match (gaps.len(), tied) {
        (..4, false) => return None,
        (8.., true) => TOLERANCE,
        _ => STRICT_TOLERANCE,
    };
    let least = gaps.iter().copied().fold(f64::MAX, f64::min);
    (1..=MOST_DIVISIONS).find_map(|divisor| {
        let mut unit = least / f64::from(divisor);
        if tied {
            // Short gaps first, so that the longer ones are counted in the right number of steps.
            unit = refined(gaps, refined(gaps, unit, 12.5, 0.21), 200.5, 0.21);
        }
        let too_long = |gap: f64| gap / unit > LONGEST_GAP;
        let fits = gaps.iter().all(|&gap| too_long(gap) || misfit(gap, unit) < tolerance);
        // Wild values may leave a long gap on each side.
        let excused = || gaps.iter().filter(|&&gap| too_long(gap)).count() <= gaps.len() / 3;
        (fits && excused()).then(|| refined(gaps, unit, LONGEST_GAP, tolerance))
    })
}

/// A step that most short gaps nearly fit, as in a sparse sample that was rounded twice.
pub fn rough(gaps: &[f64]) -> Option<f64> {
    const SHORT: f64 = 6.4;
    let common = order_statistic(&mut gaps.to_vec(), 0.25);
    let unit = refined(gaps, refined(gaps, common, 1.55, 0.55), 4.4, ROUGH_TOLERANCE);
    let short = || gaps.iter().filter(|&&gap| gap / unit < SHORT);
    let count = short().count() as f64;
    let fitting = short().filter(|&&gap| misfit(gap, unit) < ROUGH_TOLERANCE).count() as f64;
    // By chance about half would fit.
    let beyond_chance = 2.0 * fitting - count > 3.5 * count.sqrt();
    (beyond_chance && fitting >= 0.85 * count && 2.0 * count > gaps.len() as f64).then_some(unit)
}

/// The first step of data that were rounded again, to the `fine` unit: whole inches given in whole
/// centimetres. Well-filled values then keep within one fine unit of a coarser lattice.
pub fn before_second_rounding(blocks: &[Block], fine: f64) -> Option<f64> {
    const WELL_FILLED: u32 = 3;
    const LEAST_RUN: usize = 6;
    /// The rows that the empty cells would have held; they stay empty with chance exp(-this).
    const LEAST_MISSING: f64 = 14.0;
    let rows = |run: &[Block]| run.iter().map(|block| f64::from(block.rows)).sum::<f64>();
    let runs = blocks.split(|block| block.rows < WELL_FILLED).max_by(|a, b| rows(a).total_cmp(&rows(b)))?;
    // A part of the data may fall in line by chance.
    (2.0 * rows(runs) > rows(blocks)).then_some(())?;
    // A step may be missing towards the ends.
    let run = &runs[runs.len() / 8..runs.len() - runs.len() / 8];
    if run.len() < LEAST_RUN {
        return None;
    }
    let cell = |block: &Block| block.at / fine - run[0].at / fine;
    let (steps, cells) = ((run.len() - 1) as f64, cell(&run[run.len() - 1]).round());
    let (ratio, empty) = (cells / steps, cells - steps);
    let on_line =
        run.iter().zip(0..).all(|(block, step)| (cell(block) - ratio * f64::from(step)).abs() < 0.99);
    // By the emptiest value, since uneven counts leave cells empty more easily.
    let missing = empty * f64::from(run.iter().map(|block| block.rows).min()?) / ratio;
    (on_line && empty > 1.5 && missing > LEAST_MISSING).then_some(ratio * fine)
}

/// The widest step that fits all but a few stray rows, such as imputed means or odd halves.
pub fn despite_strays(blocks: &[Block]) -> Option<f64> {
    const VOTERS: usize = 9;
    let mut commonest: Vec<Block> = blocks.iter().copied().filter(Block::is_tie).collect();
    commonest.sort_by_key(|block| std::cmp::Reverse(block.rows));
    commonest.truncate(VOTERS);
    // The commonest value may itself be the stray.
    let origins: Vec<f64> = commonest.iter().take(2).map(|block| block.at).collect();
    commonest.sort_by(|a, b| a.at.total_cmp(&b.at));
    let mut units = gaps(&commonest);
    units.sort_by(|a, b| b.total_cmp(a));
    units.dedup_by(|next, kept| misfit(*next, *kept) < STRICT_TOLERANCE);
    let unit = units
        .into_iter()
        .find(|&unit| origins.iter().any(|&origin| holds_nearly_all(blocks, origin, unit)))?;
    Some(refined(&gaps(blocks), unit, 1.5, STRICT_TOLERANCE))
}

/// Whether the lattice is full, and few rows are off it. The commonest value on it and the commonest
/// off it are left out of the count, since either may be an atom.
fn holds_nearly_all(blocks: &[Block], origin: f64, unit: f64) -> bool {
    const LEAST_VALUES: usize = 4;
    const MOST_STRAY: f64 = 0.121;
    let steps = |block: &Block| block.at / unit - origin / unit;
    let is_on = |block: &&Block| (steps(block) - steps(block).round()).abs() < TOLERANCE;
    let on: Vec<f64> = blocks.iter().filter(is_on).map(steps).collect();
    let single_steps = on.windows(2).filter(|pair| (pair[1] - pair[0]).round() == 1.0).count();
    if single_steps + 1 < LEAST_VALUES || 2 * single_steps < on.len() {
        return false;
    }
    let rows_but_commonest = |side: bool| {
        let counts = || blocks.iter().filter(|block| is_on(block) == side).map(|block| f64::from(block.rows));
        counts().sum::<f64>() - counts().fold(0.0, f64::max)
    };
    // A well-filled value halfway between two others is a step of a finer lattice, and no atom.
    let is_halfway = |block: &&Block| (steps(block) - steps(block).floor() - 0.5).abs() < TOLERANCE;
    let inner = blocks.iter().skip(1).take(blocks.len().saturating_sub(2));
    let halfway: f64 = inner.filter(is_halfway).map(|block| f64::from(block.rows)).sum();
    rows_but_commonest(false).max(halfway) < MOST_STRAY * rows_but_commonest(true)
}

/// The widest well-filled step, if ties stand on evenly changing steps much wider than `unit`.
/// Duplicated rows do not pass, because their gaps change at random.
pub fn varying(blocks: &[Block], gaps: &[f64], unit: f64) -> Option<f64> {
    /// Steps this wide or wider hold at least this share of the rows.
    const WELL_FILLED: f64 = 0.0201;
    /// Steps change evenly while successive ratios of gaps differ by less than this.
    const STEADY: f64 = 0.14;
    struct Step {
        index: usize,
        width: f64,
        rows: f64,
        ratio: f64,
    }
    let rows = |i: usize| f64::from(blocks[i].rows);
    let is_lone_tie = |&i: &usize| blocks[i].is_tie() && gaps[i - 1].min(gaps[i]) > 1.51 * unit;
    let lone_ties = || (1..gaps.len()).filter(is_lone_tie);
    let mut steps: Vec<Step> = lone_ties()
        .filter(|&i| alike(gaps[i - 1], gaps[i]))
        .map(|i| Step {
            index: i,
            width: gaps[i - 1].max(gaps[i]),
            rows: rows(i),
            ratio: gaps[i] / gaps[i - 1],
        })
        .collect();
    let total: f64 = (0..blocks.len()).map(rows).sum();
    let regular: f64 = steps.iter().map(|step| step.rows).sum();
    let continues = |a: &Step, b: &Step| a.index + 1 == b.index && (a.ratio - b.ratio).abs() < STEADY;
    let steady = steps.windows(2).filter(|pair| continues(&pair[0], &pair[1])).count();
    // Equal gaps of many fine units are as telling, and a small sample has few steps to show.
    let is_wide_and_equal =
        |step: &&Step| step.width > 4.5 * unit && (step.ratio - 1.0).abs() < STRICT_TOLERANCE;
    let equal = steps.iter().filter(is_wide_and_equal).count();
    let mostly_steady = steady + equal >= 3 && 2 * steady >= steps.len();
    let mostly_regular = regular >= 0.7 * lone_ties().map(rows).sum::<f64>();
    if !mostly_steady || !mostly_regular {
        return None;
    }
    steps.sort_by(|a, b| b.width.total_cmp(&a.width));
    let mut seen = 0.0;
    let widest = steps.iter().find(|step| {
        seen += step.rows;
        seen >= WELL_FILLED * total
    });
    widest.map(|step| step.width)
}

pub const CHI_SQUARE_MEDIAN: f64 = 0.455;

/// Of the roots of five successive counts, in standard errors if those are Poisson.
pub fn fourth_difference(run: &[Block], count: impl Fn(&Block) -> f64) -> f64 {
    let terms = run.iter().zip([1.0, -4.0, 6.0, -4.0, 1.0]).map(|(cell, factor)| factor * count(cell).sqrt());
    terms.sum::<f64>() / (70.0_f64 / 4.0).sqrt()
}
