//! Starting points with one more component than a fitted mixture.

use super::em::{Component, Em};
use super::law::Normals;
use crate::dense::ln;
use crate::law::Law;
use crate::numeric::beats;
use crate::numeric::{cumulate, growing_counts, midpoint};
use crate::sample::Frame;

/// A new component for the greatest excess of data, and a split of the least normal one.
pub fn larger(em: &mut Em, components: &[Component]) -> Vec<Vec<Component>> {
    [inserted(em, components), split(em, components)].into_iter().flatten().collect()
}

/// The same density, with its first component written as two.
pub fn duplicated(components: &[Component]) -> Vec<Component> {
    let half = Component { weight: components[0].weight / 2.0, ..components[0] };
    [&[half, half], &components[1..]].concat()
}

/// Scans runs of groups for the most significant excess over the fit.
fn inserted(em: &Em, components: &[Component]) -> Option<Vec<Component>> {
    let groups = &em.groups;
    let inner = groups.windows(2).map(|pair| midpoint(pair[0].hi, pair[1].lo));
    let borders: Vec<f64> =
        [em.support.0.max(f64::MIN)].into_iter().chain(inner).chain([em.support.1.min(f64::MAX)]).collect();
    let due = Normals::new(components, em.support, Frame::IDENTITY).cdf(&borders);
    let seen = cumulate(groups.iter().map(|group| group.weight));
    // Keeps a lone value in a far tail from outranking every real bump.
    let slack = 0.5 / em.size;
    let (mut best, mut most) = (None, 1e-9);
    for length in growing_counts(groups.len().div_ceil(3), 1.5) {
        for start in (0..=groups.len() - length).step_by(1 + length / 4) {
            let end = start + length;
            let (seen, due) = (seen[end] - seen[start], due[end] - due[start] + slack);
            let excess = seen - due;
            // The deviance is below excess² / 2 due, which saves most logarithms.
            if excess > 0.0 && excess * excess > 2.0 * due * most {
                let deviance = seen * ln(seen / due) - excess;
                if beats(deviance, most) {
                    (best, most) = (Some((start..end, excess + slack)), deviance);
                }
            }
        }
    }
    let (run, weight) = best?;
    let shrunk = components.iter().map(|old| Component { weight: old.weight * (1.0 - weight), ..*old });
    Some(shrunk.chain([Component { weight, ..em.matching(run) }]).collect())
}

/// Splits the component whose skewness and kurtosis are most significant: side by side, or one
/// within the other if its tails are heavy.
fn split(em: &mut Em, components: &[Component]) -> Option<Vec<Component>> {
    em.step(components)?;
    let shape = |(index, shares): (usize, &[f64])| {
        let component = &components[index];
        let (mut skewness, mut kurtosis) = (0.0, 0.0);
        for ((share, mean), variance) in shares.iter().zip(&em.means).zip(&em.variances) {
            let (z, within) = ((mean - component.mean) / component.sd, variance / component.sd.powi(2));
            skewness += share * z * (z * z + 3.0 * within - 3.0);
            kurtosis += share * (z * z * (z * z + 6.0 * within - 6.0) + within * (2.0 * within - 6.0) + 3.0);
        }
        let evidence = (skewness * skewness / 6.0 + kurtosis * kurtosis / 24.0) / component.weight;
        (evidence, index, skewness / component.weight, kurtosis / component.weight)
    };
    let shapes = em.shares.chunks_exact(em.weights.len()).enumerate().map(shape);
    let (_, index, skewness, kurtosis) =
        shapes.reduce(|best, next| if beats(next.0, best.0) { next } else { best })?;
    let Component { weight, mean, sd } = components[index];
    let lean = skewness.clamp(-0.6, 0.6);
    let (apart, ratio) = if kurtosis > 0.0 { (lean, 1.6) } else { (0.8, (0.5 * lean).exp()) };
    let narrowing = (2.0 * (1.0 - apart * apart) / (ratio * ratio + 1.0 / (ratio * ratio))).sqrt();
    let half = |side: f64| Component {
        weight: weight / 2.0,
        mean: (mean + side * apart * sd).clamp(em.support.0.min(mean), em.support.1.max(mean)),
        sd: sd * narrowing * ratio.powf(side),
    };
    Some([&components[..index], &[half(-1.0), half(1.0)], &components[index + 1..]].concat())
}
