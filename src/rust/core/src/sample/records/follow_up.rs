//! Right censoring and late entry: the product-limit estimate, steadied where few rows are at risk.

use super::Records;
use crate::numeric::cumulate;
use crate::sample::{Block, Data};

/// No product-limit weight is much over the inverse of this. From 0.35 to 1 the risk hardly changes.
pub const LEAST_FOLLOWED: f64 = 0.5;

impl Records {
    /// Adds the last rows to be censored to the `fills`, and gives the others. Once under a `share` of the
    /// survivors are still followed, product-limit weights would rest on too few events.
    pub(super) fn share_out_latest(&self, masses: &[f64], share: f64, fills: &mut [f64]) -> Vec<Block> {
        let beyond = cumulate(masses.iter().rev().copied());
        let (mut censored, mut rates, mut followed) = (self.censored.clone(), vec![0.0; masses.len()], 0.0);
        let last_event = self.exact.last().map_or(f64::MIN, |pair| pair.0.at);
        while let Some(block) = censored.pop_if(|block| followed <= share || block.at >= last_event) {
            let cell = self.edges.partition_point(|&edge| edge < block.at).min(masses.len() - 1);
            let rate = block.weight / beyond[masses.len() - cell];
            (rates[cell], followed) = (rates[cell] + rate, followed + rate);
        }
        fills
            .iter_mut()
            .zip(masses)
            .zip(&cumulate(rates.into_iter())[1..])
            .for_each(|((fill, mass), rate)| *fill += rate * mass);
        censored
    }

    /// Likewise before many have entered: rows drawn from the pilot stand in, and leave as others come.
    /// Adds their events to the `fills`, and gives them as they leave.
    pub(super) fn add_early_rows(&self, masses: &[f64], fills: &mut [f64]) -> Vec<Block> {
        let beyond: Vec<f64> = cumulate(masses.iter().rev().copied()).into_iter().rev().collect();
        let mut changes = vec![0.0; masses.len()];
        for (blocks, sign) in [(&self.entries, 1.0), (&self.censored, -1.0)] {
            for block in blocks {
                // Among the last few survivors, one entry would count for too much.
                changes[self.cell_of(block.at)] +=
                    sign * block.weight / beyond[self.cell_of(block.at)].max(0.2);
            }
        }
        let followed = cumulate(changes.into_iter());
        let wanted = 0.5 * LEAST_FOLLOWED * followed.iter().copied().fold(0.0, f64::max);
        let (mut leaving, mut rate) = (Vec::new(), wanted);
        for cell in 0..masses.len() {
            let next = rate.min(wanted - followed[cell + 1]).max(0.0);
            leaving.extend(
                (next < rate).then(|| Block::point(self.edges[cell], (rate - next) * beyond[cell], 1)),
            );
            (fills[cell], rate) = (fills[cell] + next * masses[cell], next);
        }
        leaving
    }

    /// Gives the sorted `events` their product-limit weights.
    pub(super) fn product_limit(&self, events: &mut [(Block, bool)], censored: &[Block]) {
        if censored.is_empty() && self.entries.is_empty() {
            return;
        }
        // A row that leaves at an event's own time was at risk of it, and one that enters then was not.
        let times: Vec<f64> =
            events.iter().map(|event| event.0.at - 1e-12 * event.0.at.abs().max(1.0)).collect();
        let from = |blocks: &[Block]| {
            let total: f64 = blocks.iter().map(|block| block.weight).sum();
            match blocks.is_empty() {
                true => vec![0.0; times.len()],
                false => Data::new(blocks.to_vec(), self.support, 0.0, self.frame)
                    .cdf(&times)
                    .iter()
                    .map(|level| total * (1.0 - level))
                    .collect(),
            }
        };
        let (censored, waiting) = (from(censored), from(&self.entries));
        let (later, mut left) = (cumulate(events.iter().rev().map(|event| event.0.weight)), 1.0);
        for (index, (event, _)) in events.iter_mut().enumerate() {
            let at_risk = later[times.len() - index] + censored[index] - waiting[index];
            // The death of a lone early entrant must not end the curve while others are still to come.
            let least = event.weight + if waiting[index] > 1e-12 { 4.0 * self.row_weight } else { 0.0 };
            event.weight *= left / at_risk.max(least);
            left -= event.weight;
        }
    }
}
