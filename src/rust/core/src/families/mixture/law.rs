//! A fitted mixture as a law.

use super::em::Component;
use crate::dense::{CENTRAL, central_normal_cdf};
use crate::law::{Description, Law, Standard, Term};
use crate::numeric::{brief, evenly, vectorized};
use crate::sample::{Frame, Support};

/// More components than this are too many to list in words.
const MOST_DESCRIBED: usize = 4;

pub struct Normals {
    components: Vec<Component>,
    support: Support,
    frame: Frame,
}

impl Normals {
    pub fn new(components: &[Component], support: Support, frame: Frame) -> Self {
        let mut components = components.to_vec();
        components.sort_by(|a, b| a.mean.total_cmp(&b.mean));
        Self { components, support, frame }
    }

    /// The stretch that holds a component's mass.
    fn span(&self, component: &Component) -> (f64, f64) {
        let reach = CENTRAL * component.sd;
        ((component.mean - reach).max(self.support.0), (component.mean + reach).min(self.support.1))
    }
}

impl Law for Normals {
    fn cdf(&self, points: &[f64]) -> Vec<f64> {
        let mut levels = vec![0.0; points.len()];
        for component in &self.components {
            let (mean, per_sd) = (component.mean, component.sd.recip());
            let (lo, hi) = self.span(component);
            let cut_off = central_normal_cdf((lo - mean) * per_sd);
            let scaling = component.weight / (central_normal_cdf((hi - mean) * per_sd) - cut_off);
            let end = points.partition_point(|&point| point < hi);
            let start = points[..end].partition_point(|&point| point <= lo);
            vectorized(
                #[inline(always)]
                || {
                    for (level, point) in levels[start..end].iter_mut().zip(&points[start..end]) {
                        *level += scaling * (central_normal_cdf((point - mean) * per_sd) - cut_off);
                    }
                },
            );
            levels[end..].iter_mut().for_each(|level| *level += component.weight);
        }
        let total: f64 = self.components.iter().map(|component| component.weight).sum();
        levels.iter().map(|level| (level / total).clamp(0.0, 1.0)).collect()
    }

    fn knots(&self) -> Vec<f64> {
        let spans = self.components.iter().map(|component| self.span(component));
        spans.flat_map(|(lo, hi)| evenly(lo, hi, 12)).collect()
    }

    fn terms(&self) -> Option<Vec<Term>> {
        let term = |part: &Component| {
            Term::new(Standard::Normal, part.mean, part.sd).within(self.support, part.weight)
        };
        Some(self.components.iter().map(term).collect())
    }

    fn far_log_density(&self, _point: f64) -> Option<f64> {
        None
    }

    fn describe(&self) -> Option<Description> {
        let phrase = |component: &Component| {
            let (mean, sd) = (self.frame.outward(component.mean), self.frame.scale * component.sd);
            format!("weight {}, mean {}, sd {}", brief(component.weight), brief(mean), brief(sd))
        };
        let phrases = || self.components.iter().map(phrase).collect::<Vec<_>>().join("; ").into();
        (self.components.len() <= MOST_DESCRIBED).then(phrases)
    }
}
