//! The EM algorithm on groups. All values of a group share their responsibilities, so each step
//! raises a lower bound of the likelihood that is tight when groups are narrow.

use crate::cells::{self, Group};
use crate::dense::{CENTRAL, central_normal_cdf, dot, exp, ln, padded, sum};
use crate::numeric::{normal_pdf, vectorized};
use crate::sample::{Data, Support};

/// The standard deviation of the blur on each value, in spacings.
const BLUR: f64 = 1.7;

/// The log-likelihood that a cycle must gain for another to follow.
const LEAST_CYCLE_GAIN: f64 = 0.06;

/// The least standard deviation, in widths of a block. A narrower component would draw the
/// rounding.
const LEAST_SD: f64 = 0.6;

/// The least share of a component inside the support. Less cannot be told from rounding noise.
const LEAST_INSIDE: f64 = 1e-4;

/// A normal law truncated to the support, and its weight in the mixture.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Component {
    pub weight: f64,
    pub mean: f64,
    pub sd: f64,
}

impl Component {
    /// The integrals of 1, z and z² over the part of the standard normal law inside `support`.
    pub fn moments_inside(&self, support: Support) -> [f64; 3] {
        let beyond = |z: f64| {
            if z > CENTRAL {
                return [0.0; 3];
            }
            let (tail, height) = (central_normal_cdf(-z), normal_pdf(z));
            [tail, height, tail + z * height]
        };
        let (below, above) =
            (beyond((self.mean - support.0) / self.sd), beyond((support.1 - self.mean) / self.sd));
        [1.0 - below[0] - above[0], below[1] - above[1], 1.0 - below[2] - above[2]]
    }
}

pub struct Fit {
    pub components: Vec<Component>,
    pub log_likelihood: f64,
}

pub struct Em {
    pub groups: Vec<Group>,
    pub support: Support,
    pub size: f64,
    /// The columns below are padded.
    pub weights: Vec<f64>,
    pub means: Vec<f64>,
    /// Within each group, with the blur.
    pub variances: Vec<f64>,
    /// The least variance of a component that holds only this group.
    floors: Vec<f64>,
    /// After a step, the weight of each group that each component took.
    pub shares: Vec<f64>,
    scratch: [Vec<f64>; 2],
}

impl Em {
    pub fn new(data: &Data) -> Self {
        let groups = cells::groups(data, cells::resolving_pieces(data));
        let column = |value: &dyn Fn(&Group) -> f64| padded(groups.iter().map(value), 0.0);
        let blur = |group: &Group| {
            let below = cells::spacings(data, group.blocks.end).0;
            let spacing = below.min(cells::spacings(data, group.blocks.start).1);
            BLUR * if spacing.is_finite() { spacing } else { data.spread() }
        };
        let weights = column(&|group| group.weight);
        Self {
            means: padded(groups.iter().map(|group| group.mean), groups[0].mean),
            variances: column(&|group| group.variance + blur(group).powi(2)),
            floors: column(&|group| (LEAST_SD * data.blocks[group.blocks.start].width()).powi(2)),
            shares: Vec::new(),
            scratch: [weights.clone(), weights.clone()],
            weights,
            support: data.support,
            size: data.size,
            groups,
        }
    }

    /// The normal law with the moments of the whole sample.
    pub fn overall(&self) -> Component {
        self.matching(0..self.groups.len())
    }

    /// The normal law with the weight and moments of some groups.
    pub fn matching(&self, groups: std::ops::Range<usize>) -> Component {
        let weight: f64 = self.weights[groups.clone()].iter().sum();
        let average = |value: &dyn Fn(usize) -> f64| {
            groups.clone().map(|i| self.weights[i] * value(i)).sum::<f64>() / weight
        };
        let mean = average(&|i| self.means[i]);
        let variance = average(&|i| (self.means[i] - mean).powi(2) + self.variances[i]);
        Component { weight, mean, sd: variance.max(average(&|i| self.floors[i])).sqrt() }
    }

    /// Iterates until a cycle gains next to nothing. A cycle takes two steps, leaps along the
    /// curve through them, and keeps the leap only if it beats the steps.
    pub fn run(&mut self, start: Vec<Component>, cycles: usize) -> Option<Fit> {
        // One step brings the start above the floors.
        let (_, start) = self.step(&start)?;
        let (log_likelihood, mut first) = self.step(&start)?;
        let mut fit = Fit { components: start, log_likelihood };
        let mut longest = 4.0;
        for _ in 0..cycles {
            let Some((after_first, second)) = self.step(&first) else { break };
            let (length, leap) = extrapolated(&fit.components, &first, &second, longest);
            let landed = self.step(&leap).and_then(|(_, settled)| Some((self.step(&settled)?, settled)));
            let ((log_likelihood, next), components) = match landed.filter(|landed| landed.0.0 > after_first)
            {
                Some(landed) => {
                    longest = (2.0 * length).max(longest);
                    landed
                }
                None => {
                    longest = (length / 2.0).max(1.0);
                    ((after_first, second), first)
                }
            };
            let gain = log_likelihood - fit.log_likelihood;
            if gain > 0.0 {
                fit = Fit { components, log_likelihood };
            }
            if gain < LEAST_CYCLE_GAIN {
                break;
            }
            first = next;
        }
        Some(fit)
    }

    /// The log-likelihood of `components`, and the components after one step. `None` if one of
    /// them has left the support or holds nothing.
    pub fn step(&mut self, components: &[Component]) -> Option<(f64, Vec<Component>)> {
        let inside: Vec<[f64; 3]> =
            components.iter().map(|component| component.moments_inside(self.support)).collect();
        if !inside.iter().all(|moments| moments[0] > LEAST_INSIDE) {
            return None;
        }
        self.shares.resize(components.len() * self.weights.len(), 0.0);
        let (log_likelihood, next) = vectorized(
            #[inline(always)]
            || {
                let log_likelihood = self.expect(components, &inside);
                let mut next = components.to_vec();
                for (index, component) in next.iter_mut().enumerate() {
                    self.maximise(index, component, inside[index]);
                }
                (log_likelihood, next)
            },
        );
        let is_alive = |component: &Component| component.weight > 1e-100 && component.sd.is_normal();
        (log_likelihood.is_finite() && next.iter().all(is_alive)).then_some((log_likelihood, next))
    }

    /// Fills `shares`, and returns the log-likelihood.
    #[inline(always)]
    fn expect(&mut self, components: &[Component], inside: &[[f64; 3]]) -> f64 {
        let length = self.weights.len();
        let [peaks, totals] = &mut self.scratch;
        let (peaks, totals) = (&mut peaks[..length], &mut totals[..length]);
        let (weights, means, variances) =
            (&self.weights[..length], &self.means[..length], &self.variances[..length]);
        peaks.fill(f64::MIN);
        totals.fill(0.0);
        for ((component, moments), row) in
            components.iter().zip(inside).zip(self.shares.chunks_exact_mut(length))
        {
            let height = (component.weight / (component.sd * moments[0])).ln();
            let steepness = 0.5 / (component.sd * component.sd);
            for i in 0..length {
                row[i] = height - steepness * ((means[i] - component.mean).powi(2) + variances[i]);
                peaks[i] = if row[i] > peaks[i] { row[i] } else { peaks[i] };
            }
        }
        for row in self.shares.chunks_exact_mut(length) {
            for i in 0..length {
                row[i] = exp(row[i] - peaks[i]);
                totals[i] += row[i];
            }
        }
        for i in 0..length {
            peaks[i] += ln(totals[i]);
            totals[i] = weights[i] / totals[i];
        }
        for row in self.shares.chunks_exact_mut(length) {
            for i in 0..length {
                row[i] *= totals[i];
            }
        }
        self.size * dot(weights, peaks)
    }

    /// Moves a component to the moments of its shares, with the part that the support cuts off
    /// filled in as the component itself predicts.
    #[inline(always)]
    fn maximise(&mut self, index: usize, component: &mut Component, inside: [f64; 3]) {
        let length = self.weights.len();
        let shares = &self.shares[index * length..][..length];
        let squares = &mut self.scratch[0];
        let weight = sum(shares);
        let mean = dot(shares, &self.means) / weight;
        for ((square, at), variance) in squares.iter_mut().zip(&self.means).zip(&self.variances) {
            *square = (at - mean).powi(2) + variance;
        }
        let (variance, floor) = (dot(shares, squares) / weight, dot(shares, &self.floors) / weight);
        let [kept, first, second] = inside;
        let (offset, sd) = (mean - component.mean, component.sd);
        let shift = kept * offset - first * sd;
        let cut_off = sd * sd * (1.0 - second) + 2.0 * shift * sd * first + (1.0 - kept) * shift * shift;
        let variance = kept * (variance + (offset - shift).powi(2)) + cut_off;
        *component = Component { weight, mean: component.mean + shift, sd: variance.max(floor).sqrt() };
    }
}

/// Varadhan and Roland's squared extrapolation through three iterates, and its step length.
fn extrapolated(
    start: &[Component],
    first: &[Component],
    second: &[Component],
    longest: f64,
) -> (f64, Vec<Component>) {
    // Coordinates that are free of units, and in which every value is a valid component.
    let differences = |((start, first), second): ((&Component, &Component), &Component)| {
        let from_start = |other: &Component| {
            [
                (other.weight / start.weight).ln(),
                (other.mean - start.mean) / start.sd,
                (other.sd / start.sd).ln(),
            ]
        };
        let (once, twice) = (from_start(first), from_start(second));
        (once, [0, 1, 2].map(|i| twice[i] - 2.0 * once[i]))
    };
    let moves: Vec<([f64; 3], [f64; 3])> = start.iter().zip(first).zip(second).map(differences).collect();
    let (mut speed, mut braking) = (0.0, 0.0);
    for (component, (velocity, acceleration)) in start.iter().zip(&moves) {
        speed += component.weight * velocity.iter().map(|part| part * part).sum::<f64>();
        braking += component.weight * acceleration.iter().map(|part| part * part).sum::<f64>();
    }
    // Lengths come in steps, since a length that followed the iterates would amplify rounding.
    let length = ((speed / braking).log2().floor() / 2.0).exp2().max(1.0).min(longest);
    let leap = |(start, (velocity, acceleration)): (&Component, &([f64; 3], [f64; 3]))| {
        let [weight, mean, sd] = [0, 1, 2].map(|i| length * (2.0 * velocity[i] + length * acceleration[i]));
        Component {
            weight: start.weight * exp(weight),
            mean: start.mean + start.sd * mean,
            sd: start.sd * exp(sd),
        }
    };
    (length, start.iter().zip(&moves).map(leap).collect())
}
