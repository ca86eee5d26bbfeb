//! Rows that say only that a value fell in a set, and perhaps that it was seen for outliving an entry.
//!
//! They become an ordinary weighted sample in two steps, in `completion`. An interval is shared out over
//! its cells as a smooth pilot law would. Right censoring and late entry are then undone by the
//! product-limit estimate, which needs no law.

mod completion;
mod follow_up;
mod parts;

pub use completion::Detail;
pub use parts::Incomplete;

use super::{Block, Data, FARTHEST, Frame, Heap, Input, Keep, Rounding, Sample, Support};
use crate::numeric::{OFF_GRID, cumulate, evenly, interpolate, sorted_distinct};
use crate::runner::Runner;
use crate::{Error, Result};
use parts::Parts;

/// More ends of intervals than this are thinned to about half as many.
const MOST_CUTS: usize = 800;

/// The recorded cells are divided into about this many in all.
const FINE_CELLS: usize = 160;

/// Intervals from one of the `edges` to another, with their share of the weight.
#[derive(Debug, Clone, Copy)]
struct Interval {
    first: usize,
    end: usize,
    weight: f64,
}

/// All in working units and in shares of the whole weight, but for the fields that a [`Sample`] takes over.
pub struct Records {
    pub frame: Frame,
    support: Support,
    spread: f64,
    /// Sorted, each with whether it is an atom.
    exact: Vec<(Block, bool)>,
    intervals: Vec<Interval>,
    /// The values that right-censored rows are known to exceed, and the entries.
    censored: Vec<Block>,
    entries: Vec<Block>,
    /// Of fine cells that reach far into both tails. No exact block is split.
    pub edges: Vec<f64>,
    /// Which of those end an interval, or the follow-up.
    cuts: Vec<usize>,
    /// Whether some interval has no lower end.
    is_open_below: bool,
    /// The weight of one effective row.
    row_weight: f64,
    pub(super) bounds: Support,
    pub(super) rounding: Rounding,
    pub(super) heaps: Vec<Heap>,
    pub(super) range: (f64, f64),
    pub(super) size: usize,
}

impl Records {
    /// The values of `input` are the lower ends of the sets.
    pub fn new(input: Input, sets: Incomplete, runner: &Runner) -> Result<Self> {
        let parts = Parts::new(input, sets, runner)?;
        let [censored, entries, ends] =
            [&parts.censored, &parts.entries, &parts.ends].map(|part| part.blocks(parts.total, runner));
        let (censored, entries, ends) = (censored?, entries?, ends?);
        let (exact, rounding, heaps) = exact_blocks(&parts, input, runner)?;
        let points: Vec<Block> = exact.iter().map(|pair| pair.0).collect();
        let mut all = [&points[..], &censored, &ends].concat();
        all.sort_by(|a, b| a.at.total_cmp(&b.at));
        let first_entry = entries.first().map_or(f64::NEG_INFINITY, |entry| entry.lo);
        let bounds = (input.bounds.0.max(first_entry), input.bounds.1);
        let all = Data::in_own_frame(all, bounds, rounding.unit());
        let inward = |block: &Block| {
            block.mapped(|at| {
                all.frame.inward(at).clamp(-FARTHEST, FARTHEST).clamp(all.support.0, all.support.1)
            })
        };
        let [censored, entries, ends] =
            [censored, entries, ends].map(|blocks| blocks.iter().map(inward).collect::<Vec<Block>>());
        let mut records = Self {
            frame: all.frame,
            support: all.support,
            spread: all.spread(),
            exact: exact.iter().map(|(block, is_atom)| (inward(block), *is_atom)).collect(),
            intervals: Vec::new(),
            edges: Vec::new(),
            cuts: Vec::new(),
            is_open_below: parts.is_open_below,
            row_weight: parts.row_weight,
            range: parts.range,
            size: parts.size,
            censored,
            entries,
            bounds,
            rounding,
            heaps,
        };
        let cuts = records.lay_edges(&ends, &all);
        let place = |edge: f64| records.edges.partition_point(|&other| other < edge);
        records.cuts = cuts.iter().map(|&cut| place(cut)).collect();
        let sets = parts.intervals(
            input,
            sets,
            &cuts.iter().map(|&cut| all.frame.outward(cut)).collect::<Vec<f64>>(),
            runner,
        )?;
        let interval = |(first, end, weight): (Option<usize>, usize, f64)| {
            let end = records.cuts[end].max(1);
            Interval { first: first.map_or(0, |first| records.cuts[first]).min(end - 1), end, weight }
        };
        records.intervals = sets.into_iter().map(interval).collect();
        Ok(records)
    }

    /// Sets the `edges`, and gives the cuts among them.
    fn lay_edges(&mut self, ends: &[Block], all: &Data) -> Vec<f64> {
        let stride = if ends.len() > MOST_CUTS { ends.len() / (MOST_CUTS / 2) } else { 1 };
        let outermost = ends.first().map(|end| end.lo).into_iter().chain(ends.last().map(|end| end.hi));
        let recorded = ends.iter().step_by(stride).map(|end| end.hi).chain(outermost);
        // A limit belongs below the rounding cell that it lies in, and the follow-up ends above it.
        let unit = self.rounding.unit() / self.frame.scale;
        let last_seen = self
            .exact
            .last()
            .into_iter()
            .map(|pair| pair.0.hi)
            .chain(self.censored.last().map(|block| block.hi));
        let cuts =
            recorded.map(|cut| self.clear_of_exact(cut, -0.01 * unit)).chain(last_seen.reduce(f64::max));
        let cuts = sorted_distinct(cuts.collect());

        let (first, last, spread) =
            (cuts[0].min(all.min()).max(-FARTHEST), cuts[cuts.len() - 1], self.spread);
        let is_positive =
            all.floor().is_some() && (!self.is_open_below || ends[0].lo > self.frame.inward(0.0));
        let least = if is_positive { self.frame.inward(0.0).min(first) } else { f64::NEG_INFINITY }
            .max(self.support.0);
        let distances = || (0..56).map(|step| 0.04 * spread * (1.0 + f64::from(step)) * 1.12f64.powi(step));
        let mut edges: Vec<f64> =
            distances().flat_map(|distance| [first - distance, last + distance]).collect();
        let landmarks = sorted_distinct([&[least, first], &cuts[..]].concat());
        let parts = |pair: &[f64]| {
            let levels = all.cdf(&[pair[0].next_down(), pair[1]]);
            let by_weight =
                if self.exact.is_empty() { FINE_CELLS as f64 * (levels[1] - levels[0]) } else { 0.0 };
            (FINE_CELLS / landmarks.len()).clamp(1, 24).max((0.7 * by_weight + OFF_GRID) as usize)
        };
        // A density may change on every scale near a bound.
        let near_bound = (1..16).map(|halvings| {
            least + (landmarks[1.min(landmarks.len() - 1)] - least) * 0.7f64.powi(4 + halvings)
        });
        edges.extend(near_bound.filter(|_| !ends.is_empty()));
        edges.extend(landmarks.windows(2).flat_map(|pair| evenly(pair[0], pair[1], parts(pair))));
        edges.extend(self.exact.iter().step_by(1 + self.exact.len() / 96).map(|pair| pair.0.hi));
        edges.extend(self.censored.iter().step_by(1 + self.censored.len() / 32).map(|block| block.hi));
        let edges =
            edges.into_iter().map(|edge| self.clear_of_exact(edge.max(least).min(self.support.1), 0.0));
        self.edges = sorted_distinct(edges.chain(cuts.iter().copied()).collect());
        cuts
    }

    fn clear_of_exact(&self, point: f64, nudge: f64) -> f64 {
        let next = self.exact.partition_point(|pair| pair.0.at < point);
        let near = self.exact[next.saturating_sub(2)..self.exact.len().min(next + 2)].iter();
        near.map(|pair| pair.0)
            .find(|block| block.lo < point && point < block.hi)
            .map_or(point, |block| block.clear_of((point + nudge).max(block.lo)))
    }

    pub fn has_intervals(&self) -> bool {
        !self.intervals.is_empty()
    }

    /// How many events were seen in a `span`, if all else there was filled in for censored rows.
    pub fn events_within(&self, span: (f64, f64)) -> Option<u32> {
        let [first, end] = [span.0, span.1].map(|end| self.exact.partition_point(|pair| pair.0.at < end));
        (!self.has_intervals()).then(|| self.exact[first..end].iter().map(|pair| pair.0.units).sum())
    }

    /// Whether any two intervals share some cells but not all.
    pub fn overlaps(&self) -> bool {
        self.intervals.windows(2).any(|pair| pair[1].first < pair[0].end)
    }

    /// Each set with its weight: a point, an interval or a half-line. An entry has a negative weight.
    pub fn sets(&self) -> impl Iterator<Item = (f64, f64, f64)> {
        let edge = |index: usize| {
            if index == 0 && self.is_open_below { f64::NEG_INFINITY } else { self.edges[index] }
        };
        let exact = self.exact.iter().map(|(block, _)| (block.at, block.at, block.weight));
        let intervals = self.intervals.iter().map(move |set| (edge(set.first), edge(set.end), set.weight));
        let beyond = |sign: f64| move |block: &Block| (block.at, f64::INFINITY, sign * block.weight);
        exact
            .chain(intervals)
            .chain(self.censored.iter().map(beyond(1.0)))
            .chain(self.entries.iter().map(beyond(-1.0)))
    }

    /// The log-likelihood of a law with these `levels` at the edges, up to a constant.
    pub fn log_likelihood(&self, levels: &[f64]) -> f64 {
        let levels = cumulate(self.masses(levels).into_iter());
        let level = |point: f64| interpolate(&self.edges, &levels, point);
        let mass = |lo: f64, hi: f64| match lo < hi {
            true => level(hi) - level(lo),
            false => {
                let cell = self.cell_of(lo);
                levels[cell + 1] - levels[cell]
            }
        };
        self.sets().map(|(lo, hi, weight)| weight * mass(lo, hi).max(1e-15).ln()).sum::<f64>()
            / self.row_weight
    }

    fn cell_of(&self, point: f64) -> usize {
        self.edges[1..self.edges.len() - 1].partition_point(|&edge| edge < point)
    }

    /// In the user's units, the limits beyond which only the total mass is known.
    pub fn seen(&self) -> Support {
        let first_cut = self.cuts[0];
        let is_blind =
            self.is_open_below && self.exact.first().is_none_or(|pair| pair.0.at >= self.edges[first_cut]);
        let last_event = self.exact.last().map_or(f64::MIN, |pair| pair.0.at);
        let last_event = self.intervals.iter().map(|set| self.edges[set.end]).fold(last_event, f64::max);
        let follow_up = self.censored.last().map(|block| block.hi).filter(|&end| end >= last_event);
        (
            if is_blind { self.frame.outward(self.edges[first_cut]) } else { f64::NEG_INFINITY },
            follow_up
                .map_or(f64::INFINITY, |_| self.frame.outward(self.edges[self.cuts[self.cuts.len() - 1]])),
        )
    }
}

type Exact = (Vec<(Block, bool)>, Rounding, Vec<Heap>);

/// The exact rows, read as any sample is, in the user's units.
fn exact_blocks(parts: &Parts, input: Input, runner: &Runner) -> Result<Exact> {
    /// As in any sample, fewer rows make no atom.
    const LEAST_ROWS: usize = 5;
    let (part, total) = (&parts.exact, parts.total);
    let read = |atoms| {
        Sample::prepare(
            Input { atoms, bounds: input.bounds, resolution: input.resolution, ..part.input() },
            Keep::Fine,
            runner,
        )
    };
    let mut sample = read(input.atoms);
    // Beside bins, exact values that repeat are atoms. A few distinct event times are not.
    if sample.as_ref().is_ok_and(|sample| sample.data.is_none())
        && input.atoms.is_none()
        && parts.ends.weight() == 0.0
    {
        sample = read(Some(&[]));
    }
    let Sample { data, atoms, rounding, heaps, effective_size, .. } = match sample {
        Ok(sample) if sample.data.is_some() || sample.size >= LEAST_ROWS * sample.atoms.len() => sample,
        Ok(_) | Err(Error::TooFew(_)) => {
            return Ok((
                part.blocks(total, runner)?.into_iter().map(|block| (block, false)).collect(),
                Rounding::Exact,
                Vec::new(),
            ));
        }
        Err(error) => return Err(error),
    };
    let (share, continuous) = (part.weight() / total, 1.0 - atoms.iter().map(|atom| atom.mass).sum::<f64>());
    let smooth = data.iter().flat_map(|data| {
        data.blocks
            .iter()
            .map(|block| (block.mapped(|at| data.frame.outward(at)).heavier(share * continuous), false))
    });
    let atoms = atoms.iter().map(|atom| {
        (Block::point(atom.value, share * atom.mass, 1 + (atom.mass * effective_size) as u32), true)
    });
    let mut blocks: Vec<(Block, bool)> = atoms.chain(smooth).collect();
    blocks.sort_by(|a, b| a.0.at.total_cmp(&b.0.at));
    Ok((blocks, if data.is_some() { rounding } else { Rounding::Exact }, heaps))
}
