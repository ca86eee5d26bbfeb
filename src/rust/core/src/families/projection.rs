//! Projection estimators: the first terms of a trigonometric series, cut off at zero and rescaled.

use super::{Family, Grid, LawSink, Needs, Purpose};
use crate::Result;
use crate::cells::span::{Span, counts_up_to};
use crate::error::named_options;
use crate::law::Shape;
use crate::numeric::{counted, mirrored};
use crate::sample::Data;
use realfft::RealFftPlanner;
use realfft::num_complex::Complex64;
use std::f64::consts::PI;
use std::sync::{Mutex, PoisonError};

named_options! {
    /// On [0, 1], both start with the constant.
    Basis {
        /// Then √2 cos(πkt).
        Cosine = "cosine",
        /// Then √2 cos(2πkt) and √2 sin(2πkt) in turn.
        Fourier = "fourier",
    }
}

/// The default grid runs down to half-waves this many times narrower than the data's detail.
const FINEST: f64 = 1.6;
const GRID_RATIO: f64 = 1.2;
const MOST_DEFAULT_TERMS: usize = 500;

/// Cells for each term, in which the data are binned and on which the series is drawn.
#[derive(Clone, Copy)]
struct Fineness {
    binned: usize,
    drawn: usize,
}

const IN_FOLDS: Fineness = Fineness { binned: 8, drawn: 3 };
const IN_THE_FIT: Fineness = Fineness { binned: 512, drawn: 48 };

/// Long series get less than their fineness, but never under `IN_FOLDS.drawn`.
const MOST_CELLS: Fineness = Fineness { binned: 1 << 14, drawn: 1 << 12 };

pub struct Projection {
    terms: Vec<usize>,
    is_default: bool,
    basis: Basis,
    span: Span,
    /// Remembers its plans, which cost more than the transforms.
    planner: Mutex<RealFftPlanner<f64>>,
}

impl Projection {
    pub fn new(data: &Data, terms: Option<Vec<usize>>, basis: Basis) -> Self {
        let span = Span::of_sample(data);
        let is_default = terms.is_none();
        let terms = terms.unwrap_or_else(|| default_grid(data, &span, basis));
        Self { terms, is_default, basis, span, planner: Mutex::new(RealFftPlanner::new()) }
    }

    /// A cosine series is the Fourier series of the data and their mirror image.
    fn period(&self, cells: usize) -> usize {
        match self.basis {
            Basis::Cosine => 2 * cells,
            Basis::Fourier => cells,
        }
    }

    /// The mean of exp(-iωt) at each frequency of the basis, from the `masses` of equal cells.
    fn spectrum(&self, mut masses: Vec<f64>) -> Vec<Complex64> {
        if self.basis == Basis::Cosine {
            masses = mirrored(masses);
        }
        let plan = self.planner.lock().unwrap_or_else(PoisonError::into_inner).plan_fft_forward(masses.len());
        let mut spectrum = plan.make_output_vec();
        plan.process(&mut masses, &mut spectrum).expect("the buffers have the plan's lengths");
        // A cell's mass stands at its middle, half a cell from where the transform puts it.
        let half_cell = Complex64::cis(-PI / masses.len() as f64);
        let mut shift = Complex64::ONE;
        for coefficient in &mut spectrum {
            *coefficient *= shift;
            shift *= half_cell;
        }
        spectrum
    }

    /// The sum of the first `terms` terms at the `cells + 1` borders of equal cells, on any scale.
    fn series(&self, spectrum: &[Complex64], terms: usize, cells: usize) -> Vec<f64> {
        let plan =
            self.planner.lock().unwrap_or_else(PoisonError::into_inner).plan_fft_inverse(self.period(cells));
        let (mut kept, mut heights) = (plan.make_input_vec(), plan.make_output_vec());
        let highest = match self.basis {
            Basis::Cosine => terms - 1,
            Basis::Fourier => terms / 2,
        };
        kept[..=highest].copy_from_slice(&spectrum[..=highest]);
        kept[0].im = 0.0;
        if self.basis == Basis::Fourier && terms.is_multiple_of(2) {
            kept[highest].im = 0.0;
        }
        plan.process(&mut kept, &mut heights).expect("the buffers have the plan's lengths");
        heights.push(heights[0]);
        heights.truncate(cells + 1);
        heights
    }

    fn fit_at(&self, fineness: Fineness, data: &Data, wanted: &[usize], sink: LawSink) -> Result<()> {
        let cells = |terms: usize, per_term: usize, most: usize| {
            (terms * per_term).min(most).max(terms * IN_FOLDS.drawn).next_power_of_two()
        };
        let span = self.span.relearned(data);
        // Set by the whole grid, so that a fit does not depend on which others are wanted.
        let longest = self.terms.iter().copied().fold(8, usize::max);
        let spectrum =
            self.spectrum(data.masses(&span.cells(cells(longest, fineness.binned, MOST_CELLS.binned))));
        wanted.iter().try_for_each(|&candidate| {
            let terms = self.terms[candidate].max(1);
            let cells = cells(terms.max(4), fineness.drawn, MOST_CELLS.drawn);
            let mut heights = self.series(&spectrum, terms, cells);
            heights.iter_mut().for_each(|height| *height = height.max(0.0));
            sink(
                candidate,
                Box::new(Shape::polygon(span.cells(cells), &heights).with_outer_bins(&span, data)),
            )
        })
    }
}

fn default_grid(data: &Data, span: &Span, basis: Basis) -> Vec<usize> {
    let wanted = (FINEST * span.length() / data.detail()).max(8.0).min(data.size + 0.5);
    let rounding_cells = span.length() / data.unit + 0.01;
    let most = (wanted.min(rounding_cells) as usize).clamp(1, MOST_DEFAULT_TERMS);
    match basis {
        Basis::Cosine => counts_up_to(most, GRID_RATIO),
        // A cosine comes with its sine.
        Basis::Fourier => counts_up_to(most.div_ceil(2), GRID_RATIO).iter().map(|k| 2 * k - 1).collect(),
    }
}

impl Family for Projection {
    fn grid(&self) -> Grid {
        Grid::of_counts("projection", self.terms.iter().copied())
    }

    fn label(&self, candidate: usize) -> String {
        let noun = match self.basis {
            Basis::Cosine => "cosine term",
            Basis::Fourier => "Fourier term",
        };
        counted(self.terms[candidate], noun)
    }

    fn needs(&self, data: &Data) -> Needs {
        let edges = self.span.mesh(data, self.terms.iter().copied().max().filter(|_| !self.is_default));
        Needs::new(
            edges,
            10 * data.blocks.len() + self.terms.iter().map(|terms| 1_000 + 150 * terms).sum::<usize>(),
        )
    }

    fn fit(&self, data: &Data, wanted: &[usize], purpose: Purpose, sink: LawSink) -> Result<()> {
        self.fit_at(if purpose == Purpose::Final { IN_THE_FIT } else { IN_FOLDS }, data, wanted, sink)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::cumulate;
    use crate::testing::{fitted, prepared, uniform};
    use std::f64::consts::SQRT_2;

    fn basis_function(basis: Basis, term: usize, t: f64) -> f64 {
        let angle = 2.0 * PI * term.div_ceil(2) as f64 * t;
        match basis {
            _ if term == 0 => 1.0,
            Basis::Cosine => SQRT_2 * (PI * term as f64 * t).cos(),
            Basis::Fourier if term % 2 == 1 => SQRT_2 * angle.cos(),
            Basis::Fourier => SQRT_2 * angle.sin(),
        }
    }

    /// Only an orthonormal basis keeps each of its first functions and removes all the later ones.
    #[test]
    fn the_series_projects_on_an_orthonormal_basis() {
        const CELLS: usize = 64;
        let data = prepared(&uniform(9, 1), (0.0, 1.0), None);
        for &basis in Basis::ALL {
            let family = Projection::new(&data, None, basis);
            for (terms, term) in (1..9).flat_map(|terms| (0..12).map(move |term| (terms, term))) {
                let at = |cell: f64| basis_function(basis, term, cell / CELLS as f64);
                let spectrum = family.spectrum((0..CELLS).map(|cell| at(cell as f64 + 0.5)).collect());
                for (node, height) in family.series(&spectrum, terms, CELLS).into_iter().enumerate() {
                    let expected = if term < terms { at(node as f64) } else { 0.0 };
                    assert!((height / family.period(CELLS) as f64 - expected).abs() < 1e-12);
                }
            }
        }
    }

    #[test]
    fn the_fit_is_the_positive_part_of_the_direct_sum() {
        const STEPS: usize = 2000;
        let values: Vec<f64> = uniform(200, 2).iter().map(|u| 0.7 * u * u).collect();
        let data = prepared(&values, (0.0, 1.0), None);
        for &basis in Basis::ALL {
            let mean = |term| values.iter().map(|&x| basis_function(basis, term, x)).sum::<f64>() / 200.0;
            let coefficients: Vec<f64> = (0..8).map(mean).collect();
            let sum =
                |t: f64| (0..8).map(|term| coefficients[term] * basis_function(basis, term, t)).sum::<f64>();
            let direct = cumulate((0..STEPS).map(|step| sum((step as f64 + 0.5) / STEPS as f64).max(0.0)));
            let points: Vec<f64> =
                (0..=STEPS).map(|step| data.frame.inward(step as f64 / STEPS as f64)).collect();
            let cdf = fitted(&Projection::new(&data, Some(vec![8]), basis), &data, 0).cdf(&points);
            assert!(cdf.iter().zip(&direct).all(|(fast, slow)| (fast - slow / direct[STEPS]).abs() < 1e-4));
        }
    }
}
