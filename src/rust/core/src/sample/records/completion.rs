//! From records and a pilot law to a weighted sample.

use super::Records;
use super::follow_up::LEAST_FOLLOWED;
use crate::numeric::{cumulate, interpolate, midpoint};
use crate::sample::{Atom, Block, Data};
use std::ops::Range;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Detail {
    /// A block for each recorded cell, which may be endless. Only a named law can take these.
    Cells,
    /// The same, with every censored row shared out, so that EM leads to the greatest likelihood.
    Likelihood,
    /// `Cells`, but with the endless cells filled in.
    Bins,
    /// And the one that starts at a bound, where a density may fall steeply.
    InnerBins,
    /// Narrow blocks and points, placed as the pilot would.
    Fine,
}

struct Piece {
    lo: f64,
    hi: f64,
    fill: f64,
}

impl Records {
    /// The levels of a vague, heavy-tailed law around the data, from which a pilot can start.
    pub fn vague_levels(&self) -> Vec<f64> {
        let (first, last) = (self.edges[self.cuts[0]], self.edges[self.cuts[self.cuts.len() - 1]]);
        let centre = if self.cuts.len() > 2 {
            self.edges[self.cuts[self.cuts.len() / 2]]
        } else {
            midpoint(first, last)
        };
        self.edges
            .iter()
            .map(|edge| 0.5 + 0.5 * (edge - centre) / (edge - centre).hypot(1.5 * self.spread))
            .collect()
    }

    /// The mass of each fine cell. None is quite empty, so that every set can be shared out.
    pub(super) fn masses(&self, levels: &[f64]) -> Vec<f64> {
        let vague = self.vague_levels();
        let rise = |levels: &[f64], cell: usize| (levels[cell + 1] - levels[cell]).max(0.0);
        let mut masses: Vec<f64> = (0..levels.len() - 1)
            .map(|cell| rise(levels, cell) + 1e-7 * rise(&vague, cell) + 1e-14)
            .collect();
        // The tails beyond the edges.
        let last = masses.len() - 1;
        masses[0] += if self.edges[0] > self.support.0 { levels[0].max(0.0) } else { 0.0 };
        masses[last] +=
            if self.edges[last + 1] < self.support.1 { (1.0 - levels[last + 1]).max(0.0) } else { 0.0 };
        masses
    }

    /// The continuous part and the atoms.
    pub fn completed(&self, levels: &[f64], detail: Detail) -> (Data, Vec<Atom>) {
        let masses = self.masses(levels);
        let (mut fills, row_weight) = self.shared_out(&masses);
        let least_followed = match detail {
            Detail::Cells => 0.0,
            Detail::Likelihood => f64::INFINITY,
            _ => LEAST_FOLLOWED,
        };
        let mut censored = self.share_out_latest(&masses, least_followed, &mut fills);
        if !self.entries.is_empty() && detail != Detail::Cells {
            censored.extend(self.add_early_rows(&masses, &mut fills));
            censored.sort_by(|a, b| a.at.total_cmp(&b.at));
        }
        let (mut events, mut sealed) = (self.exact.clone(), Vec::new());
        for run in self.runs(detail) {
            let (known, is_tail) = (events.len(), run.end == masses.len());
            self.add_fill(run.clone(), &fills, row_weight, detail, &mut events);
            let span = (self.edges[run.start], if is_tail { self.support.1 } else { self.edges[run.end] });
            let is_one_cell = self.cuts.partition_point(|&cut| cut <= run.start)
                == self.cuts.partition_point(|&cut| cut < run.end);
            sealed.extend(
                (is_one_cell && events.len() > known && self.exact_in(run).is_empty()).then_some(span),
            );
        }
        events.sort_by(|a, b| a.0.at.total_cmp(&b.0.at));
        self.product_limit(&mut events, &censored);
        if self.is_open_below
            && let Some(first) = sealed.first_mut().filter(|first| first.0 == self.edges[0])
        {
            first.0 = self.support.0;
        }
        let total: f64 = events.iter().map(|event| event.0.weight).sum();
        events.retain(|event| event.0.weight > 0.0);
        let atoms = events.iter().filter(|event| event.1);
        let atoms = atoms
            .map(|event| Atom { value: self.frame.outward(event.0.at), mass: event.0.weight / total })
            .collect();
        let blocks = events.into_iter().filter(|event| !event.1).map(|event| event.0).collect();
        // With any unit, a named law takes wide blocks by their probability.
        let unit = (self.rounding.unit() / self.frame.scale)
            .max(if matches!(detail, Detail::Cells | Detail::Likelihood) { 1e-12 } else { 0.0 });
        (Data { sealed, ..Data::new(blocks, self.support, unit, self.frame) }, atoms)
    }

    /// By what factor there are more rows than a curve through so few bins can use. With them all, the
    /// steps of the fill would count as real.
    pub(in crate::sample) fn excess_of_rows(&self) -> f64 {
        let useful = 3000.0 * (self.cuts.len() as f64).powi(2);
        if self.exact.iter().all(|pair| pair.1) { (useful * self.row_weight).recip().max(1.0) } else { 1.0 }
    }

    /// The intervals' weight in each fine cell, and the weight that is worth one exact row. Rows whose
    /// intervals straddle the quartiles tell less about them.
    fn shared_out(&self, masses: &[f64]) -> (Vec<f64>, f64) {
        let levels = cumulate(masses.iter().copied());
        let quartiles = [0.25, 0.5, 0.75]
            .map(|p| self.cuts[self.cuts[..self.cuts.len() - 1].partition_point(|&cut| levels[cut] < p)]);
        let (mut changes, mut lost) = (vec![0.0; levels.len()], 0.0);
        let mut covered = vec![0; levels.len()];
        for set in &self.intervals {
            let mass = levels[set.end] - levels[set.first];
            (changes[set.first], changes[set.end]) =
                (changes[set.first] + set.weight / mass, changes[set.end] - set.weight / mass);
            (covered[set.first], covered[set.end]) = (covered[set.first] + 1, covered[set.end] - 1);
            for cut in quartiles.into_iter().filter(|&cut| set.first < cut && cut < set.end) {
                let below = (levels[cut] - levels[set.first]) / mass;
                lost += set.weight * below * (1.0 - below)
                    / (3.0 * (levels[cut] * (1.0 - levels[cut])).max(0.05));
            }
        }
        let (mut rate, mut open) = (0.0, 0);
        let fill = |cell: usize| {
            open += covered[cell];
            rate = if open > 0 { rate + changes[cell] } else { 0.0 };
            rate.max(0.0) * masses[cell]
        };
        (
            (0..masses.len()).map(fill).collect(),
            self.row_weight * self.excess_of_rows() / (1.0 - lost).max(0.2),
        )
    }

    /// The stretches of fine cells whose weight must be kept: those between cuts that no interval
    /// straddles, or for a named law between any cuts.
    fn runs(&self, detail: Detail) -> Vec<Range<usize>> {
        let (mut ends, mut sets, mut reach) = (vec![0], self.intervals.iter().peekable(), 0);
        for &cut in self.cuts.iter().filter(|&&cut| cut > 0) {
            while let Some(set) = sets.next_if(|set| set.first < cut) {
                reach = reach.max(set.end);
            }
            ends.extend((reach <= cut || detail != Detail::Fine).then_some(cut));
        }
        ends.push(self.edges.len() - 1);
        ends.dedup();
        ends.windows(2).map(|pair| pair[0]..pair[1]).collect()
    }

    /// The exact blocks in some fine cells. A point on an edge counts below it, but a limit's own value above.
    fn exact_in(&self, cells: Range<usize>) -> Range<usize> {
        let passed = |edge: usize| {
            let is_limit = self.is_open_below && edge == self.cuts[0] && self.cuts.len() > 1;
            self.exact.partition_point(|(block, _)| {
                block.at < self.edges[edge] || block.at == self.edges[edge] && !is_limit
            })
        };
        passed(cells.start)..passed(cells.end)
    }

    /// Adds the `fills` of a `run` of cells to the `events`, which start with the exact ones, in whole rows.
    fn add_fill(
        &self,
        run: Range<usize>,
        fills: &[f64],
        row_weight: f64,
        detail: Detail,
        events: &mut Vec<(Block, bool)>,
    ) {
        let pieces: Vec<Piece> =
            run.clone().flat_map(|cell| self.beside_exact(cell, fills[cell], row_weight, events)).collect();
        let sums = cumulate(pieces.iter().map(|piece| piece.fill));
        let total = sums[pieces.len()];
        if total <= 0.0 {
            return;
        }
        let rows = (total / row_weight + 0.501).clamp(1.0, 2e9).floor();
        let rank = |offset: usize| (sums[offset] / total * rows + 0.501).min(rows) as u32;
        let place = |rank: f64| {
            let offset = sums[1..pieces.len()].partition_point(|&sum| sum < rank / rows * total);
            interpolate(
                &sums[offset..offset + 2],
                &[pieces[offset].lo, pieces[offset].hi],
                rank / rows * total,
            )
        };
        let is_endless = run.start == 0 && self.is_open_below || run.end == fills.len();
        let is_whole = match detail {
            Detail::Cells | Detail::Likelihood => true,
            Detail::Bins => !is_endless,
            Detail::InnerBins => !is_endless && run.start > 0,
            Detail::Fine => false,
        };
        if is_whole && self.exact_in(run.clone()).is_empty() {
            let lo = if run.start == 0 && self.is_open_below && self.edges[0] < self.frame.inward(0.0) {
                self.support.0
            } else {
                self.edges[run.start]
            };
            let hi = if run.end == fills.len() { self.support.1 } else { self.edges[run.end] };
            return events
                .push((Block { lo, hi, ..Block::point(place(0.5 * rows), total, rows as u32) }, false));
        }
        for (offset, &Piece { lo, hi, .. }) in pieces.iter().enumerate() {
            let (first, count) = (rank(offset), rank(offset + 1) - rank(offset));
            let weight = total * f64::from(count) / rows;
            if count > 2 {
                events.push((Block { lo, hi, ..Block::point(midpoint(lo, hi), weight, count) }, false));
            } else {
                let inside = |rank: u32| {
                    place(f64::from(rank) + 0.5)
                        .clamp(lo + 1e-3 * (hi - lo), hi - 1e-3 * f64::from(first + count - rank) * (hi - lo))
                };
                events.extend(
                    (first..first + count).map(|rank| (Block::point(inside(rank), total / rows, 1), false)),
                );
            }
        }
    }

    /// Gives part of a cell's `fill` to its exact values, and returns the rest on the stretches between them.
    /// A point takes at most a row's weight, and no more rows, since folds would part those as copies.
    fn beside_exact(
        &self,
        cell: usize,
        fill: f64,
        row_weight: f64,
        events: &mut [(Block, bool)],
    ) -> Vec<Piece> {
        let (lo, hi) = (self.edges[cell], self.edges[cell + 1]);
        if fill <= 0.0 {
            return Vec::new();
        }
        let mut hosts: Vec<&mut Block> = events[self.exact_in(cell..cell + 1)]
            .iter_mut()
            .filter(|event| !event.1)
            .map(|event| &mut event.0)
            .collect();
        let (count, covered) = (hosts.len() as f64, hosts.iter().map(|host| host.width()).sum::<f64>());
        let taken = (count * row_weight).max(fill * covered / (hi - lo)).min(fill);
        for host in &mut hosts {
            let more = if host.width() > 0.0 { (taken / count / row_weight + 0.501) as u32 } else { 0 };
            (host.weight, host.rows, host.units) =
                (host.weight + taken / count, host.rows + more, host.units + more);
        }
        let ends: Vec<f64> =
            [lo].into_iter().chain(hosts.iter().flat_map(|host| [host.lo, host.hi])).chain([hi]).collect();
        let gaps = ends.as_chunks::<2>().0.iter().filter(|gap| gap[0] < gap[1] && fill - taken > 1e-9 * fill);
        gaps.map(|&[from, to]| Piece {
            lo: from,
            hi: to,
            fill: (fill - taken) * (to - from) / (hi - lo - covered),
        })
        .collect()
    }
}
