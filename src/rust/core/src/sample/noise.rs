//! Joins values that differ only by the noise of arithmetic, such as 0.3 and 0.1 * 3.

use super::data::Block;

/// Values that agree to about 13 digits may be one value.
pub const RELATIVE_NOISE: f64 = 2e-13;

/// Differences of rounded numbers lose more digits. In a sample with ties, values this close,
/// as a share of its width, may be one value if at least `LEAST_GROUPS` groups of them are.
const CANCELLATION_NOISE: f64 = 2e-7;
const LEAST_GROUPS: usize = 3;

/// A group has at most this many values, and nothing else within this many times its width.
const MOST_IN_GROUP: usize = 64;
const ISOLATION: f64 = 1e4;

pub fn merge_float_noise(blocks: &mut Vec<Block>) {
    let typical = blocks[blocks.len() / 2].at.abs();
    merge_groups(blocks, 1, |value| RELATIVE_NOISE * value.abs().max(typical));
    if blocks.iter().any(Block::is_tie) {
        let tenth = blocks.len() / 10;
        let (lo, hi) = (blocks[tenth].at, blocks[blocks.len() - 1 - tenth].at);
        merge_groups(blocks, LEAST_GROUPS, |_| CANCELLATION_NOISE * hi - CANCELLATION_NOISE * lo);
    }
}

/// Moves each group of values within `noise` of each other to its commonest value, if there are
/// at least `least` such groups.
fn merge_groups(blocks: &mut Vec<Block>, least: usize, noise: impl Fn(f64) -> f64) {
    let close = |a: &Block, b: &Block| b.hi - a.lo <= noise(a.at);
    if !blocks.windows(2).any(|pair| close(&pair[0], &pair[1])) {
        return;
    }
    let mut merged: Vec<Block> = Vec::with_capacity(blocks.len());
    let (mut end, mut groups) = (0, 0);
    for run in blocks.chunk_by(close) {
        end += run.len();
        let (lo, hi) = (run[0].lo, run[run.len() - 1].hi);
        let gaps = [merged.last().map(|block| lo - block.hi), blocks.get(end).map(|block| block.lo - hi)];
        let nearest = gaps.into_iter().flatten().reduce(f64::min);
        let isolated = nearest.is_some_and(|gap| gap > ISOLATION * (hi - lo));
        // Many values that never repeat are a cluster, however tight.
        let repeats = run.len() == 2 || run.iter().any(Block::is_tie);
        if isolated && repeats && (2..=MOST_IN_GROUP).contains(&run.len()) {
            merged.push(Block::pooled(run));
            groups += 1;
        } else {
            merged.extend(run);
        }
    }
    if groups >= least {
        *blocks = merged;
    }
}
