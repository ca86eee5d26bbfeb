//! For data unrolled from a circle: a log-density of a few sines and cosines. With none it is even, and
//! with one pair it is von Mises's law. The numbers of pairs are averaged by their penalised likelihoods.

use crate::dense::Cholesky;
use crate::law::{Average, BoxedLaw, Law, LogParabola, Sketch};
use crate::numeric::evenly;
use crate::sample::{Data, Winding};
use ndarray::{Array1, Array2, Axis, s};
use std::f64::consts::TAU;
use std::sync::Arc;

const MOST_PAIRS: usize = 6;

/// The log-likelihood that a pair must gain, between Akaike's 2 and Schwarz's.
const PRICE: f64 = 2.7;

/// Points round the circle, on which the density is integrated.
const NODES: usize = 72;

/// Keeps the coefficients finite where much of the circle is empty.
const RIDGE: f64 = 0.01;

pub fn self_tuned(data: &Data) -> Option<BoxedLaw> {
    let winding = data.winding?;
    // A narrower bump would fall between the nodes.
    (data.spread() > 2.0 * winding.length / NODES as f64).then_some(())?;
    let angle = |point: f64| TAU * point / winding.length;
    let weights: Array1<f64> = data.blocks.iter().map(|block| block.weight * data.size).collect();
    let totals = weights.dot(&waves(data.blocks.iter().map(|block| angle(block.at))));
    let nodes = waves((0..NODES).map(|node| TAU * node as f64 / NODES as f64));
    let mut fits = vec![(0.0, Array1::zeros(0))];
    // A lattice cannot tell a wave from one whose period is under two steps.
    let most = ((0.5 * winding.length / data.unit - 0.25) as usize).min(MOST_PAIRS);
    for pairs in 1..=most {
        let best = fits.iter().map(|fit| fit.0).fold(f64::MIN, f64::max);
        let start = fits[pairs - 1].1.iter().copied().chain([0.0; 2]).collect();
        let Some((likelihood, coefficients)) = maximised(&nodes, &totals, data.size, start) else { break };
        fits.push((likelihood - PRICE * pairs as f64, coefficients));
        if pairs > 3 && fits[pairs].0 < best - 5.0 {
            break;
        }
    }
    let best = fits.iter().map(|fit| fit.0).fold(f64::MIN, f64::max);
    let likely = fits.iter().filter(|fit| fit.0 > best - 4.0);
    let parts = likely.map(|fit| ((fit.0 - best).exp(), Arc::new(unrolled(&fit.1, winding)) as Arc<dyn Law>));
    Some(Box::new(Average::of_the_weighty(parts.collect(), None)))
}

/// A row for each angle: its cosine and sine, then those of its multiples.
fn waves(angles: impl Iterator<Item = f64>) -> Array2<f64> {
    let mut values = Vec::new();
    for (sin, cos) in angles.map(f64::sin_cos) {
        let multiples =
            std::iter::successors(Some([cos, sin]), |[c, s]| Some([c * cos - s * sin, s * cos + c * sin]));
        values.extend(multiples.take(MOST_PAIRS).flatten());
    }
    Array2::from_shape_vec((values.len() / (2 * MOST_PAIRS), 2 * MOST_PAIRS), values)
        .expect("the rows are whole")
}

/// Newton's method. The log-likelihood is over that of the even law.
fn maximised(
    nodes: &Array2<f64>,
    totals: &Array1<f64>,
    size: f64,
    mut coefficients: Array1<f64>,
) -> Option<(f64, Array1<f64>)> {
    let count = coefficients.len();
    let (nodes, totals) = (nodes.slice(s![.., ..count]), totals.slice(s![..count]));
    for _ in 0..30 {
        let heights = nodes.dot(&coefficients).exp();
        let masses = &heights / heights.sum();
        let means = masses.dot(&nodes);
        let gradient = &totals - size * &means - RIDGE * &coefficients;
        let scaled = (&nodes - &means) * masses.sqrt().insert_axis(Axis(1));
        let information = size * scaled.t().dot(&scaled) + RIDGE * Array2::<f64>::eye(count);
        let step = Array1::from(
            Cholesky::new(information.iter().copied().collect(), count)?.solve(gradient.to_vec()),
        );
        if step.dot(&gradient) < 0.01 {
            return Some((totals.dot(&coefficients) - size * heights.mean()?.ln(), coefficients));
        }
        // Far from the maximum, a whole step may overshoot.
        coefficients.scaled_add((1.0 + (step.dot(&gradient) / size).sqrt()).recip(), &step);
    }
    None
}

fn unrolled(coefficients: &Array1<f64>, winding: Winding) -> Sketch {
    let margin = (12.0 * winding.taper).min(0.5 * winding.length);
    let points: Vec<f64> =
        evenly(winding.start - margin, winding.start + winding.length + margin, 3 * NODES).collect();
    let logs = waves(points.iter().map(|point| TAU * point / winding.length))
        .slice(s![.., ..coefficients.len()])
        .dot(coefficients);
    let cell = |first: usize| LogParabola {
        lo: points[first],
        hi: points[first + 2],
        heights: [first, first + 1, first + 2].map(|at| logs[at] + winding.log_share(points[at])),
    };
    let cells: Vec<LogParabola> = (0..3 * NODES).step_by(2).map(cell).collect();
    Sketch::new(&cells, points.iter().copied().step_by(6).collect(), None)
}
