//! A fitted law may rise without bound at an end of its support, at a scale on which the data say
//! nothing. That costs no likelihood, but draws a needle. So the very end is made flat.

use super::ends::Side;
use crate::law::{BoxedLaw, Law};
use crate::sample::{Data, Support};

/// The share of the way from an end to the data that is always flattened.
const TIP: f64 = 1e-3;

/// A tip that holds this many times its share of the mass is a pole.
const POLE: f64 = 1.5;

/// It takes about this many observations to show a pole. In a small sample they are the bulk, so
/// no more than a share of it counts.
const FEW: f64 = 3.5;
const MOST_SHARE: f64 = 0.101;

/// The stretch at one side within which a sample cannot place its end.
#[derive(Debug, Clone, Copy)]
pub struct Unresolved {
    outer: f64,
    inner: f64,
}

/// From one spacing outside the `data` to the first few values, or to the first rounding cell.
/// Every law blunts its poles to the same stretch, so an average of them has one step, not a stair.
pub fn unresolved(data: &Data, support: Support) -> [Unresolved; 2] {
    let few = FEW.min(MOST_SHARE * data.size);
    Side::BOTH.map(|side| {
        let (extreme, spacing) = (side.extreme(data), side.spacing(data, few) * few / FEW);
        let depth = (FEW * spacing).max(side.block(&data.blocks, 0).width().min(data.unit));
        let zero = data.frame.inward(0.0);
        let floor = if data.min() >= zero { support.0.max(zero) } else { support.0 };
        Unresolved {
            outer: (extreme + side.outwards() * spacing).clamp(floor, support.1),
            inner: extreme - side.outwards() * depth,
        }
    })
}

/// `law` with flat tips. Unless it `keeps_poles`, one is flattened as far as it is `unresolved`.
pub fn blunted(law: BoxedLaw, unresolved: [Unresolved; 2], keeps_poles: bool) -> BoxedLaw {
    let knots = law.knots();
    let ends =
        (knots.iter().copied().fold(f64::MAX, f64::min), knots.iter().copied().fold(f64::MIN, f64::max));
    let mut flats: Vec<Flat> = Vec::new();
    for (side, Unresolved { outer, inner }) in Side::BOTH.into_iter().zip(unresolved) {
        let end = side.pick(ends);
        let [tip, whole] = [end + TIP * (inner - end), inner].map(|inner| Flat::new(&*law, side, end, inner));
        let is_pole = tip.mass > POLE * TIP * whole.mass;
        let flat = if is_pole && !keeps_poles { Flat { end: outer, ..whole } } else { tip };
        if flat.covers(flat.end) && !flats.iter().any(|lower| lower.covers(flat.inner)) {
            flats.push(flat);
        }
    }
    Box::new(Blunted { law, flats })
}

/// An even spread of all the mass that lies beyond `inner`, up to the `end` of the law.
struct Flat {
    side: Side,
    end: f64,
    inner: f64,
    mass: f64,
}

impl Flat {
    fn new(law: &dyn Law, side: Side, end: f64, inner: f64) -> Self {
        let level = law.cdf(&[inner])[0];
        Self { side, end, inner, mass: side.pick((level, 1.0 - level)) }
    }

    fn covers(&self, point: f64) -> bool {
        self.side.outwards() * (point - self.inner) > 0.0
    }

    fn level(&self, point: f64) -> f64 {
        let beyond = self.mass * ((point - self.end) / (self.inner - self.end)).max(0.0);
        self.side.pick((beyond, 1.0 - beyond))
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
            for (level, &point) in cdf.iter_mut().zip(points).filter(|(_, &point)| flat.covers(point)) {
                *level = flat.level(point);
            }
        }
        cdf
    }

    fn knots(&self) -> Vec<f64> {
        let own =
            self.law.knots().into_iter().filter(|&knot| !self.flats.iter().any(|flat| flat.covers(knot)));
        own.chain(self.flats.iter().flat_map(|flat| [flat.end, flat.inner])).collect()
    }

    fn describe(&self) -> Option<String> {
        self.law.describe()
    }
}
