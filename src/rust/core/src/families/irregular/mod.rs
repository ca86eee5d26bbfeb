//! Irregular histograms: the partition of greatest likelihood into a given number of bins.

mod cuts;
mod programme;

use super::{Family, Grid, LawSink, Needs, Purpose};
use crate::Result;
use crate::cells::span::Span;
use crate::cells::{border, even_cuts};
use crate::law::{BoxedLaw, Shape};
use crate::numeric::{counted, growing_counts};
use crate::sample::Data;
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
    fn grid(&self) -> Grid {
        Grid::of_counts("irregular", self.bins.iter().copied())
    }

    fn label(&self, candidate: usize) -> String {
        counted(self.bins[candidate], "irregular bin")
    }

    fn needs(&self, data: &Data) -> Needs {
        let mut edges = cuts::allowed(data, &self.span, self.pieces);
        edges.extend(even_cuts(data, 3 * self.pieces).into_iter().map(|index| border(data, index)));
        Needs::new(edges, 20 * data.blocks.len() + self.pieces.pow(2) * (10 + self.pieces / 8))
    }

    /// Where the data allow fewer bins than a candidate asks for, it takes them all.
    fn fit(&self, data: &Data, wanted: &[usize], _purpose: Purpose, sink: LawSink) -> Result<()> {
        let span = if self.keeps_span { self.span.clone() } else { self.span.relearned(data) };
        let most = wanted.iter().map(|&candidate| self.bins[candidate]).max().unwrap_or(1);
        let histograms = Histograms::new(data, &span, self.pieces, most);
        wanted
            .iter()
            .try_for_each(|&candidate| sink(candidate, Box::new(histograms.best(self.bins[candidate]))))
    }
}

/// The likeliest histogram for each number of bins.
struct Histograms {
    cuts: Vec<f64>,
    masses: Vec<f64>,
    partitions: Partitions,
}

impl Histograms {
    fn new(data: &Data, span: &Span, pieces: usize, most: usize) -> Self {
        let cuts = cuts::allowed(data, span, pieces);
        let masses = data.masses(&cuts);
        Self { partitions: Partitions::new(&cuts, &masses, most.clamp(1, masses.len())), cuts, masses }
    }

    fn best(&self, bins: usize) -> Shape {
        let chosen = self.partitions.best(bins.clamp(1, self.masses.len()));
        let mass = chosen.windows(2).map(|bin| self.masses[bin[0]..bin[1]].iter().sum()).collect();
        Shape::histogram(chosen.iter().map(|&cut| self.cuts[cut]).collect(), mass)
    }
}

/// The histogram with as many bins as pay for a height and a break each.
pub fn self_tuned(data: &Data) -> Option<BoxedLaw> {
    const MOST_STEPS: usize = 16;
    let histograms = Histograms::new(data, &Span::of(data)?, cuts::default_pieces(data), MOST_STEPS);
    let price = 0.8 * data.size.ln();
    let merit = |bins: usize| data.size * histograms.partitions.likelihood(bins) - price * bins as f64;
    let better = |best, next| if merit(next) > merit(best) + 1e-6 { next } else { best };
    Some(Box::new(histograms.best((1..=MOST_STEPS.min(histograms.masses.len())).reduce(better)?)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sample::WHOLE_LINE;
    use crate::testing::{fitted, prepared, uniform};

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
