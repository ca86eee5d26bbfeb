//! Regular histograms: equal bins over the bulk, and wide ones for wild values.

use super::{Family, Grid, LawSink, Needs, Purpose};
use crate::Result;
use crate::cells::span::{Span, counts_up_to, keep_cells_whole};
use crate::law::Shape;
use crate::numeric::counted;
use crate::sample::Data;

/// The default grid runs down to bins this many times narrower than the data's detail.
const FINEST: f64 = 3.1;
const GRID_RATIO: f64 = 1.13;
const MOST_DEFAULT_BINS: usize = 10_000;

/// While the candidates have this few breaks in all, each is an edge of the mesh.
const EXACT_DEFAULT_EDGES: usize = 1_500;
const EXACT_GIVEN_EDGES: usize = 50_000;

/// In a fold, bins of a fixed width may be up to this many times their number in the whole sample.
const MOST_STRETCH: f64 = 4.01;

/// A scale with so few steps, and this many rows for each, is always drawn a bin to a step.
const SHORT_SCALE: f64 = 7.5;
const ROWS_PER_STEP: f64 = 1.49;

#[derive(Debug, Clone, Copy)]
struct Candidate {
    bins: usize,
    /// On rounded data, the width of a bin in recording units.
    units: Option<f64>,
}

pub struct Histogram {
    candidates: Vec<Candidate>,
    span: Span,
    /// Whether `span` serves every fold.
    keeps_span: bool,
    is_default: bool,
}

impl Histogram {
    /// `alone` says that only histograms compete, so that one interval may serve all folds.
    pub fn new(data: &Data, bins: Option<Vec<usize>>, alone: bool) -> Self {
        let is_default = bins.is_none();
        let span = Span::of_bounds(data).filter(|_| !is_default).unwrap_or_else(|| Span::of_sample(data));
        let candidates = match bins {
            Some(bins) => bins.into_iter().map(|bins| Candidate { bins: bins.max(1), units: None }).collect(),
            None => default_grid(data, &span),
        };
        let bounded = (data.support.1 - data.support.0).is_finite();
        Self { candidates, span, keeps_span: alone || bounded, is_default }
    }

    fn breaks(&self, candidate: usize, span: &Span, data: &Data) -> Vec<f64> {
        let Candidate { bins, units } = self.candidates[candidate];
        // A wild value may fall within the fences of one fold, whose span is then far longer.
        let least_units = (span.length() / data.unit / (MOST_STRETCH * bins as f64)).ceil();
        let core = match units {
            Some(units) => lattice_breaks(data, span, units.max(least_units)),
            None => span.cells(bins),
        };
        let mut breaks = span.around(&core);
        breaks.dedup_by(|next, kept| *next <= *kept);
        breaks
    }
}

fn default_grid(data: &Data, span: &Span) -> Vec<Candidate> {
    let rows: usize = data.blocks.iter().map(|block| block.rows as usize).sum();
    let allowed = rows.saturating_sub(span.outer_bins()).clamp(1, MOST_DEFAULT_BINS);
    let most = ((FINEST * span.length() / data.detail()) as usize).clamp(allowed.min(4), allowed);
    let counts = counts_up_to(most, GRID_RATIO).into_iter();
    if data.unit == 0.0 {
        return counts.map(|bins| Candidate { bins, units: None }).collect();
    }
    let (_, cells) = lattice(data, span);
    if cells < SHORT_SCALE && allowed as f64 > ROWS_PER_STEP * cells {
        return vec![Candidate { bins: cells as usize, units: Some(1.0) }];
    }
    let mut widths: Vec<f64> = counts.chain([most]).map(|bins| (cells / bins as f64).ceil()).collect();
    widths.dedup();
    let with_width = |units: f64| Candidate { bins: (cells / units).ceil() as usize, units: Some(units) };
    let mut grid: Vec<Candidate> = widths.into_iter().map(with_width).collect();
    grid.dedup_by_key(|candidate| candidate.bins);
    grid
}

/// Where the rounding cells that cover the core start, and how many they are.
fn lattice(data: &Data, span: &Span) -> (f64, f64) {
    // A bound may cut a cell short, so the lattice is read off the first value's upper border.
    let first = data.blocks.iter().find(|block| block.hi > span.lo).unwrap_or(&data.blocks[0]);
    let border = if first.hi < data.support.1 { first.hi } else { first.lo };
    let cells_over = |length: f64| (length / data.unit - 0.01).ceil();
    let start = border - cells_over(border - span.lo) * data.unit;
    (start, cells_over(span.hi - start).max(1.0))
}

/// Bins `units` rounding cells wide. Cells left over are shared between the two ends.
fn lattice_breaks(data: &Data, span: &Span, units: f64) -> Vec<f64> {
    let (start, cells) = lattice(data, span);
    let bins = (cells / units).ceil();
    let overhang = ((bins * units - cells) / 2.0).floor();
    let at = |bin: usize| start + (bin as f64 * units - overhang) * data.unit;
    let mut breaks: Vec<f64> = (0..=bins as usize).map(at).collect();
    breaks[0] = breaks[0].min(span.lo);
    breaks[bins as usize] = breaks[bins as usize].max(span.hi);
    let (floor, ceiling) = span.room(data);
    breaks.iter_mut().for_each(|point| *point = point.clamp(floor, ceiling));
    keep_cells_whole(&mut breaks, data);
    breaks
}

impl Family for Histogram {
    fn grid(&self) -> Grid {
        Grid::of_counts("histogram", self.candidates.iter().map(|candidate| candidate.bins))
    }

    fn label(&self, candidate: usize) -> String {
        counted(self.candidates[candidate].bins, "equal bin")
    }

    fn needs(&self, data: &Data) -> Needs {
        let counts = || self.candidates.iter().map(|candidate| candidate.bins);
        let room = if self.is_default { EXACT_DEFAULT_EDGES } else { EXACT_GIVEN_EDGES };
        let edges = if self.keeps_span && counts().sum::<usize>() <= room {
            (0..self.candidates.len()).flat_map(|index| self.breaks(index, &self.span, data)).collect()
        } else {
            self.span.mesh(data, counts().max().filter(|_| !self.is_default))
        };
        Needs::new(edges, counts().map(|bins| 30 * bins + data.blocks.len()).sum())
    }

    fn fit(&self, data: &Data, wanted: &[usize], _purpose: Purpose, sink: LawSink) -> Result<()> {
        let span = if self.keeps_span { self.span.clone() } else { self.span.relearned(data) };
        wanted.iter().try_for_each(|&candidate| {
            let breaks = self.breaks(candidate, &span, data);
            let masses = data.masses(&breaks);
            sink(candidate, Box::new(Shape::histogram(breaks, masses)))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sample::WHOLE_LINE;
    use crate::testing::{fitted, normal, prepared};

    #[test]
    fn given_bins_span_the_bounds_and_close_on_the_right() {
        let data = prepared(&[0.0, 0.11, 0.25, 0.3, 0.5, 0.93, 1.0], (0.0, 1.0), Some(0.0));
        let law = fitted(&Histogram::new(&data, Some(vec![4]), false), &data, 0);
        let breaks: Vec<f64> = law.knots().iter().map(|&knot| data.frame.outward(knot)).collect();
        assert_eq!(breaks, [0.0, 0.25, 0.5, 0.75, 1.0]);
        let counts: Vec<f64> = law.cdf(&law.knots()).iter().map(|level| (7.0 * level).round()).collect();
        assert_eq!(counts, [0.0, 3.0, 5.0, 5.0, 7.0]);
    }

    #[test]
    fn a_wild_value_only_adds_an_outer_bin() {
        let clean = normal(400, 1);
        let wild = [&clean[..], &[1e12]].concat();
        let [clean, wild] = [clean, wild].map(|values| {
            let data = prepared(&values, WHOLE_LINE, None);
            let law = fitted(&Histogram::new(&data, Some(vec![12]), true), &data, 0);
            law.knots().iter().map(|&knot| data.frame.outward(knot)).collect::<Vec<f64>>()
        });
        assert_eq!(wild[..13], clean);
        assert!(wild.len() == 14 && wild[13] > 1e12);
    }

    #[test]
    fn a_fold_with_a_far_longer_span_gets_few_more_bins() {
        let counts: Vec<f64> = normal(200, 3).iter().map(|z| (3.0 * z).round()).collect();
        let data = prepared(&counts, WHOLE_LINE, None);
        let family = Histogram::new(&data, None, false);
        let stretched = data.with_blocks(data.blocks.iter().map(|block| block.mapped(|x| 1e4 * x)).collect());
        for (candidate, bins) in family.grid().values.into_iter().enumerate() {
            assert!(fitted(&family, &stretched, candidate).knots().len() as f64 <= 5.0 * bins + 2.0);
        }
    }

    #[test]
    fn a_short_scale_gets_a_bin_for_each_value() {
        let data = prepared(&[[3.0; 10], [4.0; 10]].concat(), WHOLE_LINE, None);
        assert_eq!(Histogram::new(&data, None, true).grid().values, [2.0]);
    }

    #[test]
    fn rounded_data_get_equal_bins_of_whole_units() {
        let counts: Vec<f64> = normal(500, 2).iter().map(|z| (9.0 * z).round()).collect();
        let data = prepared(&counts, WHOLE_LINE, None);
        let family = Histogram::new(&data, None, true);
        for (candidate, bins) in family.grid().values.into_iter().enumerate() {
            let knots = fitted(&family, &data, candidate).knots();
            let breaks: Vec<f64> = knots.iter().map(|&knot| data.frame.outward(knot)).collect();
            assert_eq!(breaks.len() as f64, bins + 1.0);
            assert!(breaks.iter().all(|point| (point.rem_euclid(1.0) - 0.5).abs() < 1e-9), "{breaks:?}");
            assert!(breaks.windows(2).all(|bin| (bin[1] - bin[0] - breaks[1] + breaks[0]).abs() < 1e-9));
        }
    }
}
