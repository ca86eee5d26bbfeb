//! Confidence limits for each function of a fit. They always hold the fit itself.

use super::ensemble::{Ensemble, Setting, standard_errors};

use super::ranks::{Ranks, simultaneous_critical};
use super::{Evaluator, Function, Tally};
use crate::Result;
use crate::law::Fitted;
use crate::numeric::normal_quantile;
use crate::runner::Runner;
use crate::sample::{Side, Support};

/// Points are taken this many at a time, which bounds the memory.
const CHUNK: usize = 4096;

#[derive(Debug, Clone, Copy)]
pub struct Confidence {
    pub level: f64,
    pub is_simultaneous: bool,
}

pub struct Band<'a> {
    pub fitted: &'a Fitted,
    pub tally: &'a Tally,
    pub bounds: Support,
    /// Beyond these, the data say only how much mass there is.
    pub seen: Support,
    /// The recording unit, or 0.
    pub unit: f64,
    /// Otherwise the band is laid around the default fit, which has less bias.
    pub is_default: bool,
}

impl Band<'_> {
    /// The fit's value at each point, then its lower and its upper limit.
    pub fn limits(
        &self,
        function: Function,
        confidence: Confidence,
        points: &[f64],
        runner: &Runner,
    ) -> Result<Vec<[f64; 3]>> {
        let Confidence { level, is_simultaneous } = confidence;
        let pointwise = normal_quantile(0.5 + 0.5 * level);
        let ranks = Ranks::new(
            self.fitted,
            self.tally,
            self.seen,
            if is_simultaneous { simultaneous_critical(level) } else { pointwise },
        );
        let spread = match function {
            Function::Mass(_) | Function::Quantile(_) => None,
            _ => Some(self.spread(function, confidence, runner)?),
        };
        let evaluator = Evaluator::new(self.fitted, points.len());
        runner.expect_steps(points.len());
        let chunks = runner.map(points.len().div_ceil(CHUNK), 3000 * points.len(), |chunk| {
            let points = &points[chunk * CHUNK..points.len().min((chunk + 1) * CHUNK)];
            runner.advance(points.len())?;
            let limits: Vec<[f64; 2]> = match (&spread, function) {
                (Some((ensemble, critical)), _) => self.by_roots(ensemble, *critical, function, points),
                (None, Function::Mass(side)) => points.iter().map(|&point| ranks.mass(side, point)).collect(),
                (None, _) => points.iter().map(|&p| ranks.quantile(p)).collect(),
            };
            let rows = evaluator.values(function, false, points).into_iter().zip(limits).zip(points);
            let row = |((value, [lower, upper]), &point): ((f64, [f64; 2]), &f64)| {
                if value.is_nan() || self.is_certain(function, point) {
                    [value; 3]
                } else {
                    [value, lower.min(value), upper.max(value)]
                }
            };
            Ok(rows.map(row).collect::<Vec<_>>())
        })?;
        Ok(chunks.concat())
    }

    fn is_certain(&self, function: Function, point: f64) -> bool {
        !matches!(function, Function::Quantile(_))
            && (point.is_infinite() || point < self.bounds.0 || point > self.bounds.1)
    }

    fn spread(&self, function: Function, confidence: Confidence, runner: &Runner) -> Result<(Ensemble, f64)> {
        let setting = Setting { bounds: self.bounds, unit: self.unit, is_default: self.is_default };
        let ensemble = Ensemble::new(self.fitted, self.tally, setting, runner)?;
        let separately =
            |count: usize| normal_quantile(1.0 - 0.5 * (1.0 - confidence.level) / count.max(1) as f64);
        let along_curve = match function {
            Function::Hazard { .. } => Function::Hazard { unit: f64::INFINITY },
            _ => Function::Density { unit: f64::INFINITY },
        };
        let critical = match (confidence.is_simultaneous, ensemble.base.shape.pieces()) {
            (false, _) => separately(1),
            (true, 0) => separately(self.fitted.atoms.len()),
            (true, _) => ensemble
                .greatest_error(along_curve, confidence.level)
                .max(separately(self.fitted.atoms.len())),
        };
        Ok((ensemble, critical))
    }

    /// From 0 where the data stop to 1: halfway through an unseen part, or far down a plain tail.
    fn blindness(&self, point: f64) -> f64 {
        let (first, last) =
            (self.tally.edges.first().filter(|_| self.fitted.period.is_none()), self.tally.edges.last());
        let Some((first, last)) = first.zip(last) else { return 0.0 };
        let seen = (self.seen.0.max(*first), self.seen.1.min(*last));
        let side = if point < seen.0 {
            Side::Lower
        } else if point > seen.1 {
            Side::Upper
        } else {
            return 0.0;
        };
        let left = self.fitted.log_beyond(side, point) - self.fitted.log_beyond(side, side.pick(seen));
        (-left / if side.pick(self.seen).is_finite() { 0.7 } else { 5.0 }).min(1.0)
    }

    /// On the scale of roots, the error of a density hardly depends on its height.
    fn by_roots(
        &self,
        ensemble: &Ensemble,
        critical: f64,
        function: Function,
        points: &[f64],
    ) -> Vec<[f64; 2]> {
        let (centres, rows) = ensemble.roots(function, points);
        // No neighbour says anything of a value that a discrete law has not shown.
        let is_counted = self.fitted.shape.pieces() == 0 && matches!(function, Function::Recorded(_));
        let limits = |((&centre, &error), &point): ((&f64, &f64), &f64)| {
            let (blindness, in_bin) = (self.blindness(point), self.tally.doubt_at(self.fitted, point));
            let doubt =
                in_bin.filter(|_| !matches!(function, Function::Recorded(_))).map_or(0.0, |bin| 0.5 * bin.1);
            let error = error.hypot(0.5 * centre * blindness.max(doubt));
            // Where no one is seen to be left, a hazard could be anything.
            let is_unbounded = blindness == 1.0
                && matches!(function, Function::Hazard { .. })
                && self.fitted.cdf(point) > 0.5;
            let unseen = if is_counted { 0.5 * critical * critical / self.tally.size } else { 0.0 };
            let upper =
                if is_unbounded { f64::INFINITY } else { (centre + critical * error).powi(2).max(unseen) };
            [
                (centre - critical * error).max(0.0).powi(2),
                if matches!(function, Function::Recorded(_)) { upper.min(1.0) } else { upper },
            ]
        };
        centres.iter().zip(&standard_errors(&rows)).zip(points).map(limits).collect()
    }
}
