//! Tests of the number of modes.
//!
//! A mode is removed by levelling it into a neighbour, which is the least change that makes the
//! density monotone there. The evidence for it is the log-likelihood that this costs. Modes go one at
//! a time from the least evident, so each is tested against a density with only those above it.

use super::{Mode, Tally};
use crate::law::{Fitted, Law};
use crate::numeric::{cumulate, evenly, interpolate};
use special::Gamma;
use std::ops::Range;

/// A stretch of the line, with its fitted mass and its number of observations.
#[derive(Clone, Copy)]
struct Cell {
    width: f64,
    mass: f64,
    count: f64,
    /// Its part of the surplus of the [`Tally`], which is lost once it is flat.
    surplus: f64,
}

/// A mode as the cell of its peak, and the first cell after the dip before it.
#[derive(Clone, Copy)]
struct Hill {
    mode: usize,
    start: usize,
    peak: usize,
    /// The number of modes that it has taken in, with its own.
    joined: f64,
}

/// The cells of a `range`, made monotone.
struct Levelling {
    range: Range<usize>,
    masses: Vec<f64>,
    cost: f64,
    /// The mass that was made flat.
    flattened: f64,
}

/// For each of the `modes`, the p-value of "fewer modes than its rank".
pub fn mode_p_values(fitted: &Fitted, tally: &Tally, modes: &[Mode]) -> Vec<f64> {
    let mut p_values = vec![0.0; modes.len()];
    if modes.len() < 2 || tally.shares.is_empty() {
        return p_values;
    }
    let (mut cells, mut hills) = landscape(fitted, tally, modes);
    // Between each two hills, the cheaper way to make them one, and whether it keeps the right one.
    let join = |cells: &[Cell], hills: &[Hill], left: usize| {
        let end = hills.get(left + 2).map_or(cells.len(), |next| next.start);
        let rising = level(cells, hills[left].start..hills[left + 1].peak + 1, 1.0);
        let falling = level(cells, hills[left].peak..end.max(hills[left].peak + 1), -1.0);
        // Where neither has any evidence, the lighter one goes.
        let is_heavier = modes[hills[left + 1].mode].mass > modes[hills[left].mode].mass;
        if rising.cost < falling.cost + if is_heavier { 1e-6 } else { -1e-6 } {
            (rising, true)
        } else {
            (falling, false)
        }
    };
    let mut joins: Vec<(Levelling, bool)> =
        (0..hills.len() - 1).map(|left| join(&cells, &hills, left)).collect();
    let mut order = Vec::new();
    while let Some(left) = (0..joins.len()).min_by(|&a, &b| joins[a].0.cost.total_cmp(&joins[b].0.cost)) {
        let (levelling, keeps_right) = joins.remove(left);
        cells[levelling.range.clone()]
            .iter_mut()
            .zip(&levelling.masses)
            .filter(|(cell, mass)| cell.mass != **mass)
            .for_each(|(cell, &mass)| (cell.mass, cell.surplus) = (mass, 0.0));
        hills[left + 1].start = hills[left].start;
        let joined = hills[left].joined + hills[left + 1].joined;
        order.push((hills.remove(left + usize::from(!keeps_right)).mode, p_value(&levelling, joined)));
        hills[left].joined = joined;
        for near in left.saturating_sub(1)..joins.len().min(left + 1) {
            joins[near] = join(&cells, &hills, near);
        }
    }
    // Fewer than k modes is also fewer than k + 1.
    order.into_iter().rev().fold(0.0, |least, (mode, p)| {
        p_values[mode] = p.max(least);
        p_values[mode]
    });
    p_values
}

/// At a place chosen in advance, twice the cost is 0 or chi-squared, with equal chances. Each doubling
/// of the modes already `joined` has left more steps to be levelled, which are degrees of freedom. A narrow
/// feature could have come in many places, and Rice's formula for the peaks of a process allows for that.
/// The three factors were set for the size of the test on the uniform law, in `bench/modes.R`.
fn p_value(levelling: &Levelling, joined: f64) -> f64 {
    let tail = |freedom: f64| 1.0 - levelling.cost.max(0.0).inc_gamma(0.5 * freedom);
    let freedom = 1.0 + 3.0 * (joined - 1.0).ln();
    let places = (levelling.flattened.max(1e-12).recip() - 4.0).max(0.0);
    (0.5 * tail(freedom) + 0.3 * places * tail(freedom + 1.0)).min(1.0)
}

fn landscape(fitted: &Fitted, tally: &Tally, modes: &[Mode]) -> (Vec<Cell>, Vec<Hill>) {
    let quantiles = evenly(0.0, 1.0, 400).map(|level| fitted.shape.quantile(level));
    let landmarks = modes.iter().flat_map(|mode| [mode.location, mode.dips.0]);
    let shape = fitted
        .shape
        .split_at(&quantiles.chain(landmarks).chain(tally.edges.iter().copied()).collect::<Vec<f64>>());
    let (levels, knots) = (shape.cdf(&shape.knots), &shape.knots);
    let [counts, surpluses] = [&tally.counts, &tally.surpluses].map(|each| cumulate(each.iter().copied()));
    let at_edges = tally.levels(fitted).0;
    let cell = |piece: usize| {
        let part = |sums: &[f64]| {
            interpolate(&at_edges, sums, levels[piece + 1]) - interpolate(&at_edges, sums, levels[piece])
        };
        Cell {
            width: 0.5 * knots[piece + 1] - 0.5 * knots[piece],
            mass: shape.mass[piece],
            count: part(&counts),
            surplus: part(&surpluses),
        }
    };
    let piece_at = |point: f64| knots[1..shape.pieces()].partition_point(|&knot| knot <= point);
    let hill = |(mode, own): (usize, &Mode)| Hill {
        mode,
        start: piece_at(own.dips.0),
        peak: piece_at(own.location),
        joined: 1.0,
    };
    let mut cells: Vec<Cell> = (0..shape.pieces()).map(cell).collect();
    // The shape inside a bin is no evidence.
    for (ends, _) in tally.edges.windows(2).zip(&tally.wholes).filter(|bin| *bin.1 > 0.0) {
        let [first, end] =
            [ends[0], ends[1]].map(|end| knots[..shape.pieces()].partition_point(|&knot| knot < end));
        let total = |of: fn(&Cell) -> f64| cells[first..end].iter().map(of).sum::<f64>();
        let (width, mass, count) =
            (total(|cell| cell.width), total(|cell| cell.mass), total(|cell| cell.count));
        for cell in &mut cells[first..end] {
            *cell = Cell {
                mass: mass * (cell.width / width),
                count: count * (cell.width / width),
                surplus: 0.0,
                ..*cell
            };
        }
    }
    (cells, modes.iter().enumerate().map(hill).collect())
}

/// Pools adjacent cells until their density only moves in this `direction`.
fn level(cells: &[Cell], range: Range<usize>, direction: f64) -> Levelling {
    let mut pools: Vec<(usize, Cell)> = Vec::new();
    for &cell in &cells[range.clone()] {
        let (mut length, mut all) = (1, cell);
        while let Some(&(more, last)) = pools
            .last()
            .filter(|last| direction * (last.1.mass - all.mass * (last.1.width / all.width)) > 0.0)
        {
            all = Cell { width: all.width + last.width, mass: all.mass + last.mass, ..all };
            length += more;
            pools.pop();
        }
        pools.push((length, all));
    }
    let mut levelling =
        Levelling { masses: Vec::with_capacity(range.len()), range, cost: 0.0, flattened: 0.0 };
    for (length, all) in pools {
        for cell in &cells[levelling.range.start + levelling.masses.len()..][..length] {
            let mass = all.mass * (cell.width / all.width);
            levelling.cost += if cell.mass > 0.0 && length > 1 {
                cell.count * (cell.mass / mass).ln() + cell.surplus
            } else {
                0.0
            };
            levelling.masses.push(mass);
        }
        levelling.flattened = levelling.flattened.max(if length > 1 { all.mass } else { 0.0 });
    }
    levelling
}
