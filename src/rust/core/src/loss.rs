//! Distances between an estimate and the truth.

use crate::error::named_options;
use crate::law::{Fitted, Sampler, Shape};
use crate::numeric::{midpoint, sorted_distinct};
use crate::Result;

named_options! {
    Loss { Hellinger = "hellinger", L2 = "l2", KullbackLeibler = "kl", L1 = "l1" }
}

/// Three-point Gauss-Legendre nodes and weights on [-1, 1].
const GAUSS: [(f64, f64); 3] =
    [(-0.774_596_669_241_483_4, 5.0 / 9.0), (0.0, 8.0 / 9.0), (0.774_596_669_241_483_4, 5.0 / 9.0)];

/// The truth may have this much mass where the estimate has none before the Kullback-Leibler
/// loss is infinite: tails are cut somewhere, if only by underflow.
const UNSEEN_MASS: f64 = 1e-6;

/// Nodes and weights that integrate across the pieces of both shapes.
pub fn quadrature(a: &Shape, b: &Shape) -> (Vec<f64>, Vec<f64>) {
    let knots = sorted_distinct([&a.knots[..], &b.knots].concat());
    let nodes = |pair: &[f64]| {
        let (centre, half) = (midpoint(pair[0], pair[1]), 0.5 * pair[1] - 0.5 * pair[0]);
        GAUSS.map(|(node, weight)| (centre + node * half, weight * half))
    };
    knots.windows(2).flat_map(nodes).unzip()
}

/// `exact` is the estimate's own function, if it has one. Its table stops where its mass does,
/// but the Kullback-Leibler loss reads it wherever the truth has mass.
pub fn loss(kind: Loss, estimate: &Fitted, truth: &Fitted, exact: Option<Sampler>) -> Result<f64> {
    let (nodes, weights) = quadrature(&estimate.shape, &truth.shape);
    let heights = |law: &Fitted| {
        law.shape.densities(&nodes).into_iter().map(|height| height * law.continuous()).collect::<Vec<f64>>()
    };
    let t = match exact {
        Some(exact) if kind == Loss::KullbackLeibler => exact(&nodes)?,
        _ => heights(estimate),
    };
    let s = heights(truth);
    let atoms = paired_atoms(estimate, truth);
    // Masses rather than heights, which could overflow. Atoms then count like any other node.
    let smooth = weights.iter().zip(t.iter().zip(&s)).map(|(weight, (t, s))| (weight * t, weight * s));
    let masses = smooth.chain(atoms.iter().copied());
    Ok(match kind {
        Loss::Hellinger => (0.5 * masses.map(|(t, s)| (t.sqrt() - s.sqrt()).powi(2)).sum::<f64>()).min(1.0),
        Loss::L1 => masses.map(|(t, s)| (t - s).abs()).sum::<f64>().min(2.0),
        Loss::KullbackLeibler => {
            let unseen: f64 = masses.clone().filter(|&(t, _)| t <= 0.0).map(|(_, s)| s).sum();
            let seen: f64 =
                masses.filter(|&(t, s)| t > 0.0 && s > 0.0).map(|(t, s)| s * (s.ln() - t.ln())).sum();
            if unseen > UNSEEN_MASS {
                f64::INFINITY
            } else {
                seen.max(0.0)
            }
        }
        Loss::L2 if atoms.iter().any(|(t, s)| t != s) => f64::INFINITY,
        Loss::L2 => squared_distance(&weights, &t, &s, &truth.shape),
    })
}

/// The masses that the two laws give to each atom of either.
fn paired_atoms(estimate: &Fitted, truth: &Fitted) -> Vec<(f64, f64)> {
    let values = sorted_distinct(estimate.atoms.iter().chain(&truth.atoms).map(|atom| atom.value).collect());
    let mass = |law: &Fitted, value: f64| {
        law.atoms.binary_search_by(|atom| atom.value.total_cmp(&value)).map_or(0.0, |i| law.atoms[i].mass)
    };
    values.into_iter().map(|value| (mass(estimate, value), mass(truth, value))).collect()
}

/// Infinite at a pole whose square has no integral. That shows as a contribution that does not
/// shrink from one band of heights to the next.
fn squared_distance(weights: &[f64], t: &[f64], s: &[f64], truth: &Shape) -> f64 {
    let scale = if truth.pieces() == 0 { 1.0 } else { truth.quantile(0.9) - truth.quantile(0.1) };
    let gaps = || weights.iter().zip(t.iter().zip(s).map(|(t, s)| (t - s).abs()));
    let band = |from: f64, to: f64| {
        gaps()
            .filter(|(_, gap)| (from..to).contains(&(gap * scale)))
            .map(|(weight, gap)| weight * gap * gap)
            .sum::<f64>()
    };
    let (high, higher, highest) = (band(1e2, 1e4), band(1e4, 1e6), band(1e6, 1e8));
    // A narrow spike piles up in one band; a pole fills all three alike.
    if high > 0.0 && highest > 0.0 && (0.8..200.0).contains(&(higher / high)) {
        f64::INFINITY
    } else {
        band(0.0, f64::INFINITY)
    }
}
