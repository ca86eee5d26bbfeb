//! A law on the line, wound round a circle.

use super::{Description, Law, Term};
use crate::numeric::evenly;
use crate::sample::{Circle, Frame};

/// Turns on each side of the centre. Whatever lies further out is spread evenly.
const TURNS: i32 = 2;

/// If the law is nowhere zero, at least this much is spread evenly: a table could not hold less.
const LEAST_EVEN: f64 = 1e-8;

/// Its points are in turns from the start of the period.
pub struct Wrapped<'a> {
    law: &'a dyn Law,
    circle: Circle,
    frame: Frame,
    even: f64,
}

impl<'a> Wrapped<'a> {
    /// The `law` is in the working units of the unrolled data's `frame`.
    pub fn new(law: &'a dyn Law, circle: Circle, frame: Frame) -> Self {
        Self { law, circle, frame, even: if law.terms().is_some() { LEAST_EVEN } else { 0.0 } }
    }

    fn start(&self) -> f64 {
        (self.circle.period.0 - self.circle.centre) / self.circle.length()
    }
}

impl Law for Wrapped<'_> {
    fn cdf(&self, points: &[f64]) -> Vec<f64> {
        let own = [&[0.0], points, &[1.0]].concat();
        let mut sums = vec![0.0; own.len()];
        for turn in -TURNS..=TURNS + 1 {
            let on_line = |share: &f64| {
                self.frame.inward((self.start() + f64::from(turn) + share) * self.circle.length())
            };
            // Most turns hold next to nothing.
            let ends = self.law.cdf(&[0.0, 1.0].map(|share| on_line(&share)));
            if ends[1] - ends[0] > 0.1 * self.even {
                let levels = self.law.cdf(&own.iter().map(on_line).collect::<Vec<f64>>());
                sums.iter_mut().zip(&levels).for_each(|(sum, level)| *sum += level - levels[0]);
            }
        }
        let even = (1.0 - sums[own.len() - 1]).max(self.even);
        points.iter().zip(&sums[1..]).map(|(share, sum)| sum + even * share).collect()
    }

    fn knots(&self) -> Vec<f64> {
        let turns = self
            .law
            .knots()
            .into_iter()
            .map(|knot| self.frame.outward(knot) / self.circle.length() - self.start());
        // Narrow pieces at both ends make their heights and slopes agree.
        turns
            .filter(|turns| turns.abs() < 2.0)
            .map(|turns| turns.rem_euclid(1.0))
            .chain(evenly(0.0, 1.0, 8))
            .chain([0.002, 0.998])
            .collect()
    }

    fn terms(&self) -> Option<Vec<Term>> {
        None
    }

    fn far_log_density(&self, _point: f64) -> Option<f64> {
        None
    }

    /// Only a named law's, with its places moved back to the circle.
    fn describe(&self) -> Option<Description> {
        let mut parameters = self.law.describe()?.parameters;
        for (_, value) in parameters
            .iter_mut()
            .filter(|(name, _)| ["mean", "location", "min", "mode", "max"].contains(name))
        {
            *value = self.circle.period.0
                + (*value + self.circle.centre - self.circle.period.0).rem_euclid(self.circle.length());
        }
        (!parameters.is_empty()).then(|| Description::of_parameters(parameters))
    }
}
