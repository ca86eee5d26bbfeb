//! Keeps a fit to data with no negative value from spilling below zero.

use super::{Adapter, View};
use crate::law::{BoxedLaw, Description, Law, Term};
use crate::sample::{Data, Side};

/// The mass that may lie below zero: with the floor's, under half an observation's. Where zero itself was
/// recorded, as in counts, the cell of zero already reaches into the negatives.
fn allowance(data: &Data) -> f64 {
    (if data.holds_zero() { 0.15 } else { 0.42 }) / data.rows()
}

/// Where the data crowd against zero, any fall would be a step, so the support stops there.
/// Otherwise a law that spills is tapered.
pub struct Positive;

impl Adapter for Positive {
    fn adapt(&self, view: &mut View) -> Option<()> {
        let data = &*view.data;
        let Some(floor) = data.floor().filter(|&floor| floor > data.support.0) else { return Some(()) };
        let fifth_value = data.min() + 5.0 * Side::Lower.spacing(data, 5.0);
        if Side::Lower.reaches(data, floor) && fifth_value - floor < 0.1 * data.spread() {
            view.data.to_mut().support.0 = floor;
        } else {
            let allowed = allowance(data);
            view.on_return(move |law| match law.cdf(&[floor])[0] {
                leak if leak > allowed => {
                    Box::new(Tapered { law, square: leak * leak * (leak / allowed - 1.0) })
                }
                _ => law,
            });
        }
        Some(())
    }
}

/// Whether [`Positive`] would have to change this law.
pub fn leaks_below_zero(law: &dyn Law, data: &Data) -> bool {
    data.floor().is_some_and(|floor| law.cdf(&[floor])[0] > allowance(data))
}

/// Each level u of a law becomes u³ / (u² + c²), scaled to end at 1. That moves the mass below
/// level c a little way up, with no corner.
struct Tapered {
    law: BoxedLaw,
    /// c²
    square: f64,
}

impl Law for Tapered {
    fn cdf(&self, points: &[f64]) -> Vec<f64> {
        let tapered = |level: f64| (1.0 + self.square) * level.powi(3) / (level * level + self.square);
        self.law.cdf(points).into_iter().map(tapered).collect()
    }

    fn knots(&self) -> Vec<f64> {
        self.law.knots()
    }

    fn terms(&self) -> Option<Vec<Term>> {
        None
    }

    fn far_log_density(&self, _point: f64) -> Option<f64> {
        None
    }

    fn describe(&self) -> Option<Description> {
        self.law.describe()
    }
}
