//! The functions of a fit at many points. The plain value serves unless it has lost digits.

use super::recorded::{Lattice, recorded_mass};
use crate::law::{FAR, Fitted, Lookup, TINY};
use crate::numeric::log_sum;
use crate::sample::Side;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Function<'a> {
    /// At an atom it adds the mass over this unit, which may be infinite.
    Density {
        unit: f64,
    },
    /// That density, over the mass from the point up.
    Hazard {
        unit: f64,
    },
    /// The mass up to the point, or above it.
    Mass(Side),
    /// Inverts `Mass`.
    Quantile(Side),
    Atom,
    /// The chance of being recorded as the point.
    Recorded(&'a [Lattice]),
}

pub struct Evaluator<'a> {
    fitted: &'a Fitted,
    lookup: Option<Lookup<'a>>,
}

impl<'a> Evaluator<'a> {
    /// For about `count` points in all.
    pub fn new(fitted: &'a Fitted, count: usize) -> Self {
        Self { fitted, lookup: Lookup::pays(fitted, count).then(|| Lookup::new(fitted)) }
    }

    pub fn values(&self, function: Function, in_logs: bool, points: &[f64]) -> Vec<f64> {
        let mut values = vec![0.0; points.len()];
        self.fill(function, in_logs, points, &mut values);
        values
    }

    /// With `in_logs`, densities and masses are logarithms. NaN passes through as it is.
    pub fn fill(&self, function: Function, in_logs: bool, points: &[f64], values: &mut [f64]) {
        values.copy_from_slice(points);
        match function {
            Function::Density { unit } => self.densities(unit, in_logs, points, values),
            Function::Hazard { unit } => {
                self.densities(unit, true, points, values);
                let survivals = self.values(Function::Mass(Side::Upper), true, points);
                for ((value, &point), survival) in values.iter_mut().zip(points).zip(survivals) {
                    let atom = self.fitted.mass_at(point);
                    let log = *value - if atom > 0.0 { (survival.exp() + atom).ln() } else { survival };
                    *value = if in_logs { log } else { log.exp() };
                }
            }
            Function::Mass(side) => self.masses(side, in_logs, points, values),
            Function::Quantile(side) => self.quantiles(side, in_logs, points, values),
            Function::Recorded(lattices) => {
                amend(points, values, |point, _| recorded_mass(self.fitted, lattices, point))
            }
            Function::Atom => amend(points, values, |point, _| self.fitted.mass_at(point)),
        }
    }

    fn plain(&self, values: &mut [f64], one: fn(&Fitted, f64) -> f64, many: fn(&Lookup<'a>, &mut [f64])) {
        match &self.lookup {
            Some(lookup) => many(lookup, values),
            None => values
                .iter_mut()
                .filter(|value| !value.is_nan())
                .for_each(|value| *value = one(self.fitted, *value)),
        }
    }

    fn densities(&self, unit: f64, in_logs: bool, points: &[f64], values: &mut [f64]) {
        self.plain(values, Fitted::density, Lookup::densities);
        if unit.is_finite() && !self.fitted.atoms.is_empty() {
            amend(points, values, |point, height| height + self.fitted.mass_at(point) / unit);
        }
        if in_logs {
            amend(points, values, |point, height| {
                if height > TINY { height.ln() } else { self.small_log_density(point, unit) }
            });
        }
    }

    fn small_log_density(&self, point: f64, unit: f64) -> f64 {
        let (smooth, atom) = (self.fitted.log_density(point), self.fitted.mass_at(point).ln() - unit.ln());
        if atom.is_finite() { log_sum([smooth, atom].into_iter()) } else { smooth }
    }

    fn masses(&self, side: Side, in_logs: bool, points: &[f64], values: &mut [f64]) {
        self.plain(values, Fitted::cdf, Lookup::levels);
        if side == Side::Upper || in_logs {
            amend(points, values, |point, level| {
                let (mass, is_far) = (side.pick((level, 1.0 - level)), !(FAR..=1.0 - FAR).contains(&level));
                match (in_logs, is_far) {
                    (false, false) => mass,
                    (false, true) => self.fitted.beyond(side, point),
                    (true, false) => mass.ln(),
                    (true, true) => self.fitted.log_beyond(side, point),
                }
            });
        }
    }

    fn quantiles(&self, side: Side, in_logs: bool, given: &[f64], values: &mut [f64]) {
        if side == Side::Lower && !in_logs {
            return self.plain(values, Fitted::quantile, Lookup::quantiles);
        }
        // The far levels are left to the second pass.
        amend(given, values, |given, _| {
            let mass = if in_logs { given.exp() } else { given };
            // Just under, so that rounding never carries a level past the atom that it came from.
            if (FAR..=1.0 - FAR).contains(&mass) {
                side.pick((mass, 1.0 - mass)) - 4.0 * f64::EPSILON
            } else {
                f64::NAN
            }
        });
        self.plain(values, Fitted::quantile, Lookup::quantiles);
        amend(given, values, |given, quantile| match quantile.is_nan() {
            true => self.fitted.far_quantile(side, if in_logs { given } else { given.ln() }),
            false => quantile,
        });
    }
}

#[inline(always)]
fn amend(points: &[f64], values: &mut [f64], change: impl Fn(f64, f64) -> f64) {
    for (value, &point) in values.iter_mut().zip(points).filter(|(_, point)| !point.is_nan()) {
        *value = change(point, *value);
    }
}
