//! A law may rise without bound at an end of its support, on a scale at which the data say nothing.
//! That costs no likelihood, but draws a needle. So a pole is flat as far as the nearest value.

use super::{Adapter, View};
use crate::families::Purpose;
use crate::law::{BoxedLaw, Description, Law, Term, span_of};
use crate::sample::Side;

/// An end is a pole if this share of the way to the data holds more than its share of the mass.
const TIP: f64 = 1e-3;

pub struct BluntPoles;

impl Adapter for BluntPoles {
    fn adapt(&self, view: &mut View) -> Option<()> {
        // No cell of a mesh is fine enough to tell the difference.
        if view.purpose == Purpose::Final && (view.data.max() - view.data.min()).is_finite() {
            let inner = Side::BOTH.map(|side| {
                let block = side.block(&view.data.blocks, 0);
                side.extreme(&view.data)
                    - side.outwards() * block.width().min(view.data.unit).max(1e-3 * side.gap(&view.data))
            });
            view.on_return(move |law| blunted(law, inner));
        }
        Some(())
    }
}

fn blunted(law: BoxedLaw, inner: [f64; 2]) -> BoxedLaw {
    let ends = span_of(&*law);
    let flat = |(side, inner): (Side, f64)| {
        let end = side.pick(ends);
        let [tip, whole] = [end + TIP * (inner - end), inner].map(|inner| Flat::new(&*law, side, end, inner));
        (whole.covers(end) && tip.mass > 1.01 * TIP * whole.mass).then_some(whole)
    };
    let flats: Vec<Flat> = Side::BOTH.into_iter().zip(inner).filter_map(flat).collect();
    if flats.is_empty() || inner[0] > inner[1] {
        return law;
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
            for (level, &point) in cdf.iter_mut().zip(points).filter(|&(_, &point)| flat.covers(point)) {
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

    fn terms(&self) -> Option<Vec<Term>> {
        self.law.terms()
    }

    fn far_log_density(&self, point: f64) -> Option<f64> {
        self.law.far_log_density(point)
    }

    fn describe(&self) -> Option<Description> {
        self.law.describe()
    }
}
