//! Whatever the law, on average 1 / (n + 1) of it lies beyond each extreme of a sample. Smooth members
//! leave less than that past a heavy tail, and more past an edge that they soften.

use crate::adapters::leaks_below_zero;
use crate::law::{BoxedLaw, Description, Law, Term};
use crate::sample::{Data, Side};

/// The mass beyond an extreme is brought within these multiples of its due. Inside them, what the
/// members say of this sample is worth more than the average over all samples.
const LIMITS: (f64, f64) = (0.85, 1.3);

/// Greater gains would cost over 2% in risk on the reference densities.
const GAINS: (f64, f64) = (-0.7, 0.9);

/// Each tail mass u becomes u + gain u (1 - u)^(0.6 n), which borrows from the outermost few values.
pub struct Calibrated {
    law: BoxedLaw,
    gains: [f64; 2],
    power: f64,
}

impl Calibrated {
    /// Only the `open` sides have tails.
    pub fn boxed(law: BoxedLaw, data: &Data, open: [bool; 2]) -> BoxedLaw {
        let mut calibrated = Self { law, gains: [0.0; 2], power: 2.0 + 0.6 * data.size };
        let (levels, due) = (calibrated.law.cdf(&[data.min(), data.max()]), (data.size + 1.0).recip());
        // A well-filled last cell has no such due.
        let applies = |&side: &Side| open[side as usize] && side.block(&data.blocks, 0).units == 1;
        for side in Side::BOTH.into_iter().filter(applies) {
            let mass = side.pick((levels[0], 1.0 - levels[1])).max(1e-9 * due);
            let change = mass.clamp(LIMITS.0 * due, LIMITS.1 * due) - mass;
            let gain = change / calibrated.loan(mass).max(f64::MIN_POSITIVE);
            calibrated.gains[side as usize] = gain.clamp(GAINS.0, GAINS.1);
        }
        if leaks_below_zero(&calibrated, data) {
            calibrated.gains[0] = calibrated.gains[0].min(0.0);
        }
        Box::new(calibrated)
    }

    fn loan(&self, mass: f64) -> f64 {
        if mass * self.power < 40.0 { mass * (1.0 - mass).max(0.0).powf(self.power) } else { 0.0 }
    }
}

impl Law for Calibrated {
    fn cdf(&self, points: &[f64]) -> Vec<f64> {
        let mut levels = self.law.cdf(points);
        for side in Side::BOTH.into_iter().filter(|&side| self.gains[side as usize] != 0.0) {
            let gain = -side.outwards() * self.gains[side as usize];
            levels.iter_mut().for_each(|level| *level += gain * self.loan(side.pick((*level, 1.0 - *level))));
        }
        levels
    }

    fn knots(&self) -> Vec<f64> {
        self.law.knots()
    }

    fn terms(&self) -> Option<Vec<Term>> {
        None
    }

    fn far_log_density(&self, point: f64) -> Option<f64> {
        self.law.far_log_density(point)
    }

    fn describe(&self) -> Option<Description> {
        self.law.describe()
    }
}
