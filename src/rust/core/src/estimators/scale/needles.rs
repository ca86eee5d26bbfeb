//! A fitted law may rise without bound at an end of its support, at a scale on which the data say
//! nothing. That costs no likelihood, but draws a needle. So the very end is made flat.

use super::ends::Side;
use crate::law::{BoxedLaw, Law};
use crate::sample::Data;

/// The share of the way from an end to the data that is always flattened.
const TIP: f64 = 1e-3;

/// A tip that holds this many times its share of the mass is a pole.
const POLE: f64 = 1.5;

/// The points up to which the `data` cannot resolve each end: a rounding cell, or the second value.
pub fn unresolved(data: &Data) -> [f64; 2] {
    Side::BOTH.map(|side| {
        let outermost = side.block(&data.blocks, 0);
        let next = side.block(&data.blocks, 1.min(data.blocks.len() - 1));
        if data.unit > 0.0 {
            side.pick((outermost.hi, outermost.lo))
        } else {
            outermost.at + (next.at - outermost.at) / f64::from(outermost.units).powi(2)
        }
    })
}

/// `law` with flat tips. Unless it `keeps_poles`, one is flattened as far as it is `unresolved`.
pub fn blunted(law: BoxedLaw, unresolved: [f64; 2], keeps_poles: bool) -> BoxedLaw {
    let knots = law.knots();
    let ends =
        (knots.iter().copied().fold(f64::MAX, f64::min), knots.iter().copied().fold(f64::MIN, f64::max));
    let mut flats: Vec<Flat> = Vec::new();
    for (side, inner) in Side::BOTH.into_iter().zip(unresolved) {
        let end = side.pick(ends);
        let [tip, whole] = [end + TIP * (inner - end), inner].map(|other| Flat::between(&*law, end, other));
        let is_pole = tip.mass() > POLE * TIP * whole.mass();
        let flat = if is_pole && !keeps_poles { whole } else { tip };
        let is_inside = side.outwards() * (end - inner) > 0.0 && flat.lo < flat.hi;
        if is_inside && flats.iter().all(|lower| lower.hi <= flat.lo) {
            flats.push(flat);
        }
    }
    Box::new(Blunted { law, flats })
}

/// An interval, and the distribution function at its ends.
struct Flat {
    lo: f64,
    hi: f64,
    levels: Vec<f64>,
}

impl Flat {
    fn between(law: &dyn Law, one: f64, other: f64) -> Self {
        let (lo, hi) = (one.min(other), one.max(other));
        Self { lo, hi, levels: law.cdf(&[lo, hi]) }
    }

    fn mass(&self) -> f64 {
        self.levels[1] - self.levels[0]
    }

    fn holds(&self, point: f64) -> bool {
        self.lo < point && point < self.hi
    }
}

struct Blunted {
    law: BoxedLaw,
    flats: Vec<Flat>,
}

impl Law for Blunted {
    fn cdf(&self, points: &[f64]) -> Vec<f64> {
        let mut cdf = self.law.cdf(points);
        for flat in &self.flats {
            for (level, point) in cdf.iter_mut().zip(points).filter(|(_, &point)| flat.holds(point)) {
                *level = flat.levels[0] + flat.mass() * (point - flat.lo) / (flat.hi - flat.lo);
            }
        }
        cdf
    }

    fn knots(&self) -> Vec<f64> {
        let own =
            self.law.knots().into_iter().filter(|&knot| !self.flats.iter().any(|flat| flat.holds(knot)));
        own.chain(self.flats.iter().flat_map(|flat| [flat.lo, flat.hi])).collect()
    }

    fn describe(&self) -> Option<String> {
        self.law.describe()
    }
}
