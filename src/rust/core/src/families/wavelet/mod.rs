//! Wavelet estimators: details are kept or shrunk by their size in standard errors, and the sum
//! is cut off at zero and rescaled.

mod transform;

pub use transform::Wavelet;

use super::{Family, Grid, LawSink, Needs, Purpose};
use crate::Result;
use crate::cells::span::{Span, keep_cells_whole};
use crate::error::named_options;
use crate::law::Shape;
use crate::numeric::{brief, midpoint, mirrored, whole_units};
use crate::sample::Data;
use transform::Variances;

named_options! {
    /// What becomes of a detail above the threshold. Those below it are dropped.
    Rule {
        /// It is kept whole.
        Hard = "hard",
        /// It is brought nearer to zero by the threshold.
        Soft = "soft",
    }
}

impl Rule {
    fn apply(self, detail: f64, threshold: f64) -> f64 {
        match self {
            // With a margin, because a few equal counts can meet a round threshold exactly.
            _ if detail.abs() <= threshold * (1.0 + 1e-7) => 0.0,
            Self::Hard => detail,
            Self::Soft => detail - threshold.copysign(detail),
        }
    }

    fn default_thresholds(self) -> Vec<f64> {
        match self {
            Self::Hard => vec![0.5, 1.0, 1.5, 2.0, 2.4, 2.8, 3.2, 3.6, 4.2, 5.0, 6.5],
            Self::Soft => vec![0.2, 0.4, 0.6, 0.8, 1.0, 1.25, 1.5, 1.8, 2.2, 3.0, 4.5],
        }
    }
}

const MOST_DETAILS: f64 = 1024.0;

/// Cells on which a smooth wavelet is drawn, for each of its finest details.
const SMOOTH_CELLS: usize = 4;

pub struct Wavelets {
    thresholds: Vec<f64>,
    wavelet: Wavelet,
    rule: Rule,
    span: Span,
    /// How many cells divide the core: a power of two.
    cells: usize,
    variances: Variances,
}

impl Wavelets {
    pub fn new(data: &Data, thresholds: Option<Vec<f64>>, wavelet: Wavelet, rule: Rule) -> Self {
        let span = Span::of_sample(data);
        // Steps need finer levels than curves do, to follow a slope or to place a jump.
        let (per_detail, cells_each) = match wavelet {
            Wavelet::Haar => (4.1, 1),
            Wavelet::Daubechies => (2.1, SMOOTH_CELLS),
        };
        let wanted = (per_detail * span.length() / data.detail()).clamp(8.0, MOST_DETAILS);
        let allowed = wanted.min(data.size + 0.5).min(span.length() / data.unit + 0.01);
        let details: usize = 1 << (allowed as usize).max(1).ilog2();
        let cells = details * cells_each;
        // The signal is the cells and their mirror image, so that the two ends never meet.
        let variances = Variances::new(wavelet, 2 * details, 2 * cells);
        let thresholds = thresholds.unwrap_or_else(|| rule.default_thresholds());
        Self { thresholds, wavelet, rule, span, cells, variances }
    }

    /// Equal cells, except that Haar's steps fall between recorded values where they all can.
    fn breaks(&self, span: &Span, data: &Data) -> Vec<f64> {
        let equal = span.cells(self.cells);
        if self.wavelet == Wavelet::Haar && data.unit > 0.0 {
            let mut moved = equal.clone();
            for point in &mut moved[1..self.cells] {
                *point = span.lo + whole_units(*point - span.lo, data.unit);
            }
            keep_cells_whole(&mut moved, data);
            if moved.len() == equal.len() {
                return moved;
            }
        }
        equal
    }

    /// The density with these `heights` at the middles of the cells.
    fn shape(&self, breaks: &[f64], heights: &[f64]) -> Shape {
        match self.wavelet {
            Wavelet::Haar => {
                let masses =
                    breaks.windows(2).zip(heights).map(|(cell, height)| (cell[1] - cell[0]) * height);
                Shape::histogram(breaks.to_vec(), masses.collect())
            }
            Wavelet::Daubechies => {
                let last = heights.len() - 1;
                let at_break = |i: usize| midpoint(heights[i.saturating_sub(1)], heights[i.min(last)]);
                Shape::polygon(breaks.to_vec(), &(0..breaks.len()).map(at_break).collect::<Vec<f64>>())
            }
        }
    }
}

impl Family for Wavelets {
    fn grid(&self) -> Grid {
        Grid {
            family: "wavelet",
            values: self.thresholds.clone(),
            smooths_upwards: true,
            are_bandwidths: false,
        }
    }

    fn label(&self, candidate: usize) -> String {
        let wavelet = match self.wavelet {
            Wavelet::Haar => "Haar",
            Wavelet::Daubechies => "Daubechies",
        };
        format!("{wavelet} wavelets, {} threshold {}", self.rule.name(), brief(self.thresholds[candidate]))
    }

    fn needs(&self, data: &Data) -> Needs {
        let nanoseconds = 10 * data.blocks.len() + self.thresholds.len() * (1_000 + 40 * self.cells);
        Needs::new(self.span.mesh(data, None), nanoseconds)
    }

    fn fit(&self, data: &Data, wanted: &[usize], _purpose: Purpose, sink: LawSink) -> Result<()> {
        let span = self.span.relearned(data);
        let breaks = self.breaks(&span, data);
        let mean_width = span.length() / self.cells as f64;
        let relative_width = |cell: &[f64]| ((cell[1] - cell[0]) / mean_width).max(0.1);
        let per_width = |values: &[f64]| -> Vec<f64> {
            values.iter().zip(breaks.windows(2)).map(|(value, cell)| value / relative_width(cell)).collect()
        };
        let heights = per_width(&data.masses(&breaks));
        // A cell's mass has the variance of a Poisson count.
        let noise: Vec<f64> = per_width(&heights).iter().map(|height| height / data.size).collect();
        let errors: Vec<f64> = self.variances.of(&mirrored(noise)).into_iter().map(f64::sqrt).collect();
        let coefficients = self.wavelet.forward(&mirrored(heights));
        wanted.iter().try_for_each(|&candidate| {
            let shrink = |(&detail, error)| self.rule.apply(detail, self.thresholds[candidate] * error);
            let kept: Vec<f64> = coefficients.iter().zip(&errors).map(shrink).collect();
            let signal = self.wavelet.inverse(&kept, 2 * self.cells);
            let (direct, image) = signal.split_at(self.cells);
            let heights: Vec<f64> =
                direct.iter().zip(image.iter().rev()).map(|(a, b)| (a + b).max(0.0)).collect();
            sink(candidate, Box::new(self.shape(&breaks, &heights).with_outer_bins(&span, data)))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::normal_cdf;
    use crate::sample::WHOLE_LINE;
    use crate::testing::{fitted, normal, prepared, uniform};

    #[test]
    fn haar_runs_from_the_histogram_to_the_uniform() {
        let values: Vec<f64> = uniform(300, 1).iter().map(|u| u * u).collect();
        let data = prepared(&values, (0.0, 1.0), None);
        let family = Wavelets::new(&data, Some(vec![0.0, 100.0]), Wavelet::Haar, Rule::Hard);
        let (rough, flat) = (fitted(&family, &data, 0), fitted(&family, &data, 1));
        let breaks = rough.knots();
        assert!(rough.cdf(&breaks).iter().zip(data.cdf(&breaks)).all(|(a, b)| (a - b).abs() < 1e-12));
        assert!(
            flat.cdf(&breaks).iter().zip(&breaks).all(|(p, &x)| (p - data.frame.outward(x)).abs() < 1e-12)
        );
    }

    #[test]
    fn soft_shrinks_what_hard_keeps() {
        assert_eq!([-3.0, 1.0, 2.5].map(|detail| Rule::Hard.apply(detail, 2.0)), [-3.0, 0.0, 2.5]);
        assert_eq!([-3.0, 1.0, 2.5].map(|detail| Rule::Soft.apply(detail, 2.0)), [-1.0, 0.0, 0.5]);
    }

    #[test]
    fn daubechies_finds_the_normal_law_beside_a_wild_value() {
        let data = prepared(&[&normal(2000, 2)[..], &[1e9]].concat(), WHOLE_LINE, None);
        let law = fitted(&Wavelets::new(&data, Some(vec![3.0]), Wavelet::Daubechies, Rule::Hard), &data, 0);
        for z in [-2.0, -1.0, 0.0, 0.5, 1.5] {
            assert!((law.cdf(&[data.frame.inward(z)])[0] - normal_cdf(z)).abs() < 0.03);
        }
    }
}
