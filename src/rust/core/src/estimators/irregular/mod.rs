//! Irregular histograms: the partition of greatest likelihood into a given number of bins.

mod cuts;
mod programme;

use super::span::Span;
use super::{every_fit, Family, LawSink, Shortlist};
use crate::law::Shape;
use crate::mesh::{border, even_cuts};
use crate::numeric::{counted, growing_counts};
use crate::sample::Data;
use crate::Result;
use programme::Partitions;

const GRID_RATIO: f64 = 1.15;

/// The programme's time grows as the square of this.
const MOST_PIECES: usize = 1_000;

pub struct Irregular {
    bins: Vec<usize>,
    /// Into how many pieces of equal weight the allowed cuts divide a sample.
    pieces: usize,
    span: Span,
    /// Whether `span` serves every fold.
    keeps_span: bool,
}

impl Irregular {
    /// `alone` says that only histograms compete, so that one interval may serve all folds.
    pub fn new(data: &Data, bins: Option<Vec<usize>>, alone: bool) -> Self {
        let span = Span::of_sample(data);
        let pieces = cuts::default_pieces(data);
        let (bins, pieces) = match bins {
            Some(bins) => {
                let most = bins.iter().copied().max().unwrap_or(1);
                (bins, pieces.max(most.saturating_mul(2)).min(MOST_PIECES))
            }
            None => (growing_counts(cuts::allowed(data, &span, pieces).len() - 1, GRID_RATIO), pieces),
        };
        Self { bins, pieces, span, keeps_span: alone }
    }
}

impl Family for Irregular {
    fn name(&self) -> &'static str {
        "irregular"
    }

    fn parameters(&self) -> Vec<f64> {
        self.bins.iter().map(|&bins| bins as f64).collect()
    }

    fn label(&self, candidate: usize) -> String {
        counted(self.bins[candidate], "irregular bin")
    }

    fn edges(&self, data: &Data) -> Vec<f64> {
        let mut edges = cuts::allowed(data, &self.span, self.pieces);
        edges.extend(even_cuts(data, 3 * self.pieces).into_iter().map(|index| border(data, index)));
        edges
    }

    /// Where the data allow fewer bins than a candidate asks for, it takes them all.
    fn fit(&self, data: &Data, wanted: &[usize], sink: LawSink) -> Result<()> {
        let span = if self.keeps_span { self.span.clone() } else { self.span.relearned(data) };
        let cuts = cuts::allowed(data, &span, self.pieces);
        let masses = data.masses(&cuts);
        let bins = |candidate: usize| self.bins[candidate].clamp(1, masses.len());
        let most = wanted.iter().map(|&candidate| bins(candidate)).max().unwrap_or(1);
        let partitions = Partitions::new(&cuts, &masses, most);
        wanted.iter().try_for_each(|&candidate| {
            let chosen = partitions.best(bins(candidate));
            let breaks = chosen.iter().map(|&cut| cuts[cut]).collect();
            let mass = chosen.windows(2).map(|bin| masses[bin[0]..bin[1]].iter().sum()).collect();
            sink(candidate, Box::new(Shape::histogram(breaks, mass)))
        })
    }

    /// Each bin has a height and an end, and the first a start; the heights must add up.
    fn shortlist(&self, data: &Data) -> Result<Shortlist> {
        every_fit(self, data, |candidate, _| 2.0 * self.bins[candidate] as f64)
    }

    fn cost(&self, data: &Data) -> usize {
        20 * data.blocks.len() + self.pieces.pow(2) * (10 + self.pieces / 8)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::estimators::testing::{fitted, prepared, uniform};
    use crate::sample::WHOLE_LINE;

    fn breaks(values: &[f64], bins: usize) -> Vec<f64> {
        let data = prepared(values, WHOLE_LINE, None);
        let law = fitted(&Irregular::new(&data, Some(vec![bins]), true), &data, 0);
        law.knots().iter().map(|&knot| data.frame.outward(knot)).collect()
    }

    #[test]
    fn finds_a_jump_and_both_sides_of_a_gap() {
        let place = |(index, u): (usize, f64)| match index % 6 {
            0 => u,
            5 => 10.0 + u,
            _ => 1.0 + u,
        };
        let values: Vec<f64> = uniform(3000, 1).into_iter().enumerate().map(place).collect();
        for (found, truth) in breaks(&values, 4).into_iter().zip([0.0, 1.0, 2.0, 10.0, 11.0]) {
            assert!((found - truth).abs() < 0.01, "{found} for {truth}");
        }
    }

    #[test]
    fn a_close_pair_gets_no_needle() {
        let mut values = uniform(100, 2);
        values.extend([0.5, 0.5 + 1e-9, 1.01, 1.01 + 1e-9]);
        for bins in 2..12 {
            assert!(breaks(&values, bins).windows(2).all(|bin| bin[1] - bin[0] > 1e-3));
        }
    }
}
