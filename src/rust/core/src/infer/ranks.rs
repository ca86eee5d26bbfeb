//! Intervals for a distribution function and its quantiles. A count of rows is binomial whatever the
//! law, so these need no model.

use super::Tally;
use crate::law::Fitted;
use crate::numeric::{cumulate, interpolate, least_where, normal_pdf};
use crate::sample::{Side, Support};

pub struct Ranks<'a> {
    fitted: &'a Fitted,
    /// As from [`Tally::levels`], and the variance of the rows up to each.
    levels: (Vec<f64>, Vec<f64>),
    noises: Vec<f64>,
    tally: &'a Tally,
    seen: Support,
    /// The limits lie this many standard errors out.
    critical: f64,
}

impl<'a> Ranks<'a> {
    pub fn new(fitted: &'a Fitted, tally: &'a Tally, seen: Support, critical: f64) -> Self {
        let noises = if tally.shares.is_empty() { vec![0.0; 2] } else { cumulate(tally.noises()) };
        Self { fitted, levels: tally.levels(fitted), noises, tally, seen, critical }
    }

    /// The limits for the mass on one `side` of a point.
    pub fn mass(&self, side: Side, point: f64) -> [f64; 2] {
        let [lower, upper] = self.mass_where_seen(side, point.clamp(self.seen.0, self.seen.1));
        // Past the data, the mass that is left could lie anywhere.
        match (point < self.seen.0, point > self.seen.1) {
            (false, false) => [lower, upper],
            (is_below, _) if is_below == (side == Side::Lower) => [0.0, upper],
            _ => [lower, 1.0],
        }
    }

    fn mass_where_seen(&self, side: Side, point: f64) -> [f64; 2] {
        let (fitted, continuous) = (self.fitted, self.fitted.continuous());
        let level = fitted.smooth_beyond(Side::Lower, point);
        let correction = continuous * (interpolate(&self.levels.0, &self.levels.1, level) - level);
        let seen = (fitted.beyond(side, point) - side.outwards() * correction).clamp(0.0, 1.0);
        // Weights may be more uneven on one side than on the other.
        let atoms = fitted.cdf(point) - continuous * level;
        let noise =
            |smooth: f64, atoms: f64| continuous * continuous * smooth + atoms.max(0.0) / self.tally.size;
        let smooth = interpolate(&self.levels.0, &self.noises, level);
        let (below, above) = (
            noise(smooth, atoms),
            noise(self.noises[self.noises.len() - 1] - smooth, 1.0 - continuous - atoms),
        );
        let p = side.pick((seen, 1.0 - seen));
        let variance = (1.0 - p).powi(2) * below + p * p * above;
        let size = if p * (1.0 - p) > 1e-9 { p * (1.0 - p) / variance } else { self.tally.size };
        let [lower, upper] = likelihood_limits(seen, self.critical.powi(2) / (2.0 * size));
        let slack = self.tally.doubt_at(fitted, point).map_or(0.0, |(bin, doubt)| {
            let [from, to] = [bin.0, bin.1].map(|end| fitted.smooth_beyond(Side::Lower, end));
            continuous * doubt * (level - from) * (to - level) / (to - from).max(f64::MIN_POSITIVE)
        });
        [(lower - slack).max(0.0), (upper + slack).min(1.0)]
    }

    /// The floor's own tail would put a limit absurdly far out. So none lies further beyond an extreme than
    /// that lies from the median, for each factor e that `p` is rarer than one row. Nor do positive data get a negative one.
    fn farthest(&self, side: Side, p: f64) -> f64 {
        let Some(&extreme) = side.pick((self.tally.edges.first(), self.tally.edges.last())) else {
            return side.outwards() * f64::INFINITY;
        };
        let rarity = -(self.tally.size * side.pick((p, 1.0 - p))).ln();
        let limit = extreme + (extreme - self.fitted.quantile(0.5)) * (1.0 + rarity.max(0.0));
        if side == Side::Lower && extreme >= 0.0 { limit.max(0.0) } else { limit }
    }

    /// The points whose limits allow the level `p`.
    pub fn quantile(&self, p: f64) -> [f64; 2] {
        let (lo, hi) = self.fitted.support();
        // No row need lie beyond a limit. The fit's own tail then gives one, read twice as far out in log-odds.
        let odds = |level: f64| level / (1.0 - level);
        let [least, most] =
            likelihood_limits(p, self.critical.powi(2) / (2.0 * self.tally.size)).map(|level| {
                self.fitted.quantile(if p == 0.0 || p == 1.0 {
                    p
                } else {
                    (1.0 + odds(p) / odds(level).powi(2)).recip()
                })
            });
        let (least, most) =
            (least.max(self.farthest(Side::Lower, p)), most.min(self.farthest(Side::Upper, p)));
        let [lower, upper] =
            [1, 0].map(|limit| least_where(lo, hi, |point| self.mass(Side::Lower, point)[limit] >= p));
        let is_open = Side::BOTH.map(|side| side.pick(self.seen).is_finite());
        [
            if lower > lo.max(f64::MIN) {
                lower
            } else if is_open[0] {
                lo
            } else {
                least
            },
            if upper < hi || is_open[1] { upper } else { most },
        ]
    }
}

/// The chances whose binomial log-likelihood, for each row, is within `drop` of that of the share `seen`.
fn likelihood_limits(seen: f64, drop: f64) -> [f64; 2] {
    let lower = |seen: f64| {
        if seen <= 0.0 {
            return 0.0;
        }
        let divergence = |p: f64| {
            seen * (seen / p).ln()
                + if seen < 1.0 { (1.0 - seen) * ((1.0 - seen) / (1.0 - p)).ln() } else { 0.0 }
        };
        // Newton's method in log p, from outside, where the divergence is convex.
        let mut p = (seen * (-1.0 - drop / seen).exp()).max(seen - (0.5 * drop).sqrt()).max(1e-300);
        for _ in 0..60 {
            let step = (divergence(p) - drop) * (1.0 - p) / (seen - p);
            if step.is_nan() || step < 1e-12 {
                break;
            }
            p *= step.exp();
        }
        p.min(seen)
    };
    [lower(seen), 1.0 - lower(1.0 - seen)]
}

/// The critical value for all the levels from 1% to 99% at once, by Miller and Siegmund (1982).
pub fn simultaneous_critical(level: f64) -> f64 {
    let span = 2.0 * 99f64.ln();
    least_where(1.0, 40.0, |z| normal_pdf(z) * ((z - z.recip()) * span + 4.0 / z) <= 1.0 - level)
}
