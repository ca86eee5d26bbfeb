//! Distances between an estimate and the truth.

use crate::Result;
use crate::error::named_options;
use crate::law::{Fitted, Law, Sampler, Shape};
use crate::numeric::{GAUSS, cumulate, sorted_distinct};

named_options! {
    Loss { Hellinger = "hellinger", L2 = "l2", KullbackLeibler = "kl", L1 = "l1" }
}

/// No step of the quadrature holds more of the two laws' mass than this. Square roots and
/// absolute values of polynomials have kinks, which one step to a piece would miss.
const MASS_PER_STEP: f64 = 1.0 / 128.0;

/// The truth may have this much mass where the estimate has none before the Kullback-Leibler
/// loss is infinite: tails are cut somewhere, if only by underflow.
const UNSEEN_MASS: f64 = 1e-6;

/// An estimate and a truth, read at nodes that integrate across the pieces of both.
pub struct Comparison<'a> {
    estimate: &'a Fitted,
    truth: &'a Fitted,
    nodes: Vec<f64>,
    weights: Vec<f64>,
    estimate_heights: Vec<f64>,
    truth_heights: Vec<f64>,
    /// The masses that the estimate and the truth give to each atom of either.
    atoms: Vec<(f64, f64)>,
}

impl<'a> Comparison<'a> {
    pub fn new(estimate: &'a Fitted, truth: &'a Fitted) -> Self {
        let (nodes, weights) = quadrature(&estimate.shape, &truth.shape);
        let atom_values = estimate.atoms.iter().chain(&truth.atoms).map(|atom| atom.value).collect();
        let atom_masses = |value| (estimate.mass_at(value), truth.mass_at(value));
        Self {
            estimate,
            truth,
            estimate_heights: estimate.densities(&nodes),
            truth_heights: truth.densities(&nodes),
            atoms: sorted_distinct(atom_values).into_iter().map(atom_masses).collect(),
            nodes,
            weights,
        }
    }

    /// The masses of the estimate and of the truth on a common fine partition: nodes, then atoms.
    pub fn masses(&self) -> impl Iterator<Item = (f64, f64)> + '_ {
        let heights = self.estimate_heights.iter().zip(&self.truth_heights);
        let smooth = self.weights.iter().zip(heights).map(|(weight, (t, s))| (weight * t, weight * s));
        smooth.chain(self.atoms.iter().copied())
    }

    /// `log_estimate` is the logarithm of the estimate's own function, if it has one. Its table
    /// stops where its mass does, but the Kullback-Leibler loss reads it wherever the truth has mass.
    pub fn loss(&self, kind: Loss, log_estimate: Option<Sampler>) -> Result<f64> {
        Ok(match kind {
            Loss::Hellinger => {
                let squares = self.masses().map(|(t, s)| (t.sqrt() - s.sqrt()).powi(2));
                (0.5 * squares.sum::<f64>()).min(1.0)
            }
            Loss::L1 => self.masses().map(|(t, s)| (t - s).abs()).sum::<f64>().min(2.0),
            Loss::L2 => self.squared_distance(),
            Loss::KullbackLeibler => self.kullback_leibler(&match log_estimate {
                Some(log_estimate) => log_estimate(&self.nodes)?,
                None => self.nodes.iter().map(|&node| self.estimate.log_density(node)).collect(),
            }),
        })
    }

    /// A width that makes heights free of units.
    fn spread(&self) -> f64 {
        let shape = &self.truth.shape;
        if shape.pieces() == 0 { 1.0 } else { shape.quantile(0.9) - shape.quantile(0.1) }
    }

    fn squared_distance(&self) -> f64 {
        /// Bands of the gap between the heights. Doubles resolve a pole away from zero only into
        /// the third.
        const GAPS: [f64; 4] = [1e2, 1e4, 1e6, 1e8];
        /// From band to band a pole's share grows at most as the gap does, a narrow spike's as its square.
        const FASTEST_POLE: f64 = 2.0 * GAPS[1] / GAPS[0];

        let gaps = self.estimate_heights.iter().zip(&self.truth_heights).map(|(t, s)| (t - s).abs());
        let terms = gaps.clone().zip(&self.weights).map(|(gap, weight)| weight * gap * gap);
        let spread = self.spread();
        let [high, higher, highest] = sum_by_band(GAPS, gaps.map(|gap| gap * spread), terms.clone());
        let has_pole = highest > 0.0 && (STEADY..FASTEST_POLE).contains(&(higher / high));
        if has_pole || self.atoms.iter().any(|(t, s)| t != s) { f64::INFINITY } else { terms.sum() }
    }

    fn kullback_leibler(&self, log_estimate: &[f64]) -> f64 {
        /// Bands of the truth's tail probability, and of its height at a pole.
        const RARITIES: [f64; 4] = [1e3, 1e5, 1e7, 1e9];
        const HEIGHTS: [f64; 4] = [1e30, 1e60, 1e120, 1e240];
        /// A last band that adds less than this is not held to diverge.
        const NOTICEABLE: f64 = 1e-3;

        let log_ratios = self.truth_heights.iter().zip(log_estimate).map(|(s, log_t)| s.ln() - log_t);
        let log_ratios = log_ratios.chain(self.atoms.iter().map(|(t, s)| (s / t).ln()));
        let mut unseen = 0.0;
        let term = |((_, mass), log_ratio): ((f64, f64), f64)| {
            if log_ratio.is_finite() {
                return mass * log_ratio;
            }
            unseen += mass;
            0.0
        };
        let terms: Vec<f64> = self.masses().zip(log_ratios).map(term).collect();

        let levels = cumulate(self.masses().take(self.nodes.len()).map(|(_, mass)| mass));
        let total = levels[self.nodes.len()];
        let rarities = levels.windows(2).map(|pair| pair[1].min(total - pair[0]).recip());
        let spread = self.spread();
        let heights = self.truth_heights.iter().map(|height| height * spread);
        let diverges =
            |[near, far, farthest]: [f64; 3]| farthest > NOTICEABLE.max(STEADY * far) && far > STEADY * near;
        let infinite = unseen > UNSEEN_MASS
            || diverges(sum_by_band(RARITIES, rarities, terms.iter().copied()))
            || diverges(sum_by_band(HEIGHTS, heights, terms.iter().copied()));
        if infinite { f64::INFINITY } else { terms.iter().sum::<f64>().max(0.0) }
    }
}

/// An integral diverges if each band towards a pole or a tail adds at least this share of what
/// the band before it did.
const STEADY: f64 = 0.8;

/// The sums of the `terms` whose `depths` lie in each of three adjacent bands.
fn sum_by_band(
    edges: [f64; 4],
    depths: impl Iterator<Item = f64>,
    terms: impl Iterator<Item = f64>,
) -> [f64; 3] {
    let mut sums = [0.0; 3];
    for (depth, term) in depths.zip(terms).filter(|(depth, _)| (edges[0]..edges[3]).contains(depth)) {
        sums[edges.partition_point(|&edge| edge <= depth) - 1] += term;
    }
    sums
}

/// Sorted nodes, and their weights.
fn quadrature(a: &Shape, b: &Shape) -> (Vec<f64>, Vec<f64>) {
    let knots = sorted_distinct([&a.knots[..], &b.knots].concat());
    let levels: Vec<f64> = a.cdf(&knots).into_iter().zip(b.cdf(&knots)).map(|(a, b)| a + b).collect();
    let most = GAUSS.len() * (knots.len() + (2.0 / MASS_PER_STEP) as usize);
    let (mut nodes, mut weights) = (Vec::with_capacity(most), Vec::with_capacity(most));
    for (span, level) in knots.windows(2).zip(levels.windows(2)) {
        let steps = 1 + ((level[1] - level[0]) / MASS_PER_STEP) as usize;
        let width = (span[1] - span[0]).min(f64::MAX) / steps as f64;
        for step in 0..steps {
            nodes.extend(GAUSS.map(|(node, _)| span[0] + (step as f64 + node) * width));
            weights.extend(GAUSS.map(|(_, weight)| weight * width));
        }
    }
    (nodes, weights)
}

#[cfg(test)]
mod tests;
