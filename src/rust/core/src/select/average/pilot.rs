//! The law by which incomplete records are shared out. It is fitted once, before any candidate.

use super::features::Features;
use super::member::{Estimator, Member, Training};
use crate::Result;
use crate::adapters::Transform;
use crate::dense::add_scaled;
use crate::families::parametric::{Fitter, NamedLaw};
use crate::families::penalised::Penalty;
use crate::runner::Runner;
use crate::sample::{Detail, Records};

/// Between them they have the tails that lifetimes, incomes and measurements usually do.
const LAWS: [NamedLaw; 6] = [
    NamedLaw::Exponential,
    NamedLaw::Normal,
    NamedLaw::Lognormal,
    NamedLaw::Gamma,
    NamedLaw::Weibull,
    NamedLaw::Logistic,
];

const SPLINE: Estimator = Estimator::Penalised(Penalty::Adaptive);

/// A named law that trails a spline by this much log-likelihood is no place to start.
const FAR_OFF: f64 = 60.0;

/// Each goes on from the best named law by EM, and must gain this much log-likelihood to weigh as much.
const FLEXIBLE: [(Estimator, Transform, f64); 3] = [
    (SPLINE, Transform::Log, 3.0),
    (SPLINE, Transform::SoftLog, 3.0),
    (Estimator::Mixture, Transform::None, 4.0),
];

/// EM stops once a round gains less log-likelihood than this.
const LEAST_GAIN: f64 = 0.05;
const MOST_ROUNDS: usize = 25;

/// Its levels at the edges of the `records`: an average of a few laws, weighted by their likelihoods.
pub fn pilot_levels(records: &Records, runner: &Runner) -> Result<Vec<f64>> {
    let scored = |levels: Vec<f64>, price: f64| (records.log_likelihood(&levels) - price, levels);
    let mut laws = vec![scored(records.vague_levels(), 1e3)];
    let best = |laws: &[(f64, Vec<f64>)]| laws.iter().map(|law| law.0).fold(f64::MIN, f64::max);
    for _ in 0..MOST_ROUNDS {
        let before = best(&laws);
        let data = records.completed(&averaged(&laws), Detail::Cells).0;
        let fitter = Fitter::new(&data);
        let fits = LAWS.iter().filter_map(|&name| {
            Some((fitter.fit(name)?.boxed(data.support), name.rarity() + name.free_parameters() - 2.0))
        });
        laws.splice(1.., fits.map(|(law, price)| scored(law.cdf(&records.edges), price)));
        if !records.overlaps() || best(&laws) < before + LEAST_GAIN {
            break;
        }
    }
    // Where every named law is far off, its guess inside the outer cells would be hard to leave.
    if records.has_intervals() {
        laws.push(scored(
            improved(records, averaged(&laws), (SPLINE, Transform::SoftLog), Detail::Bins),
            FAR_OFF,
        ));
    }
    let start = averaged(&laws);
    laws.extend(runner.map(FLEXIBLE.len(), 2_000_000, |index| {
        let (estimator, transform, price) = FLEXIBLE[index];
        // The spline shares wide blocks out by itself, and would take the steps of a fill for real.
        let detail = if estimator == SPLINE { Detail::InnerBins } else { Detail::Fine };
        let mut law = scored(improved(records, start.clone(), (estimator, transform), detail), price);
        for round in 1..MOST_ROUNDS {
            runner.check()?;
            let before = law.0;
            law = scored(improved(records, law.1, (estimator, transform), detail), price);
            if round > 1 && law.0 < before + LEAST_GAIN {
                break;
            }
        }
        Ok(law)
    })?);
    Ok(averaged(&laws))
}

/// One step of EM.
fn improved(
    records: &Records,
    levels: Vec<f64>,
    (estimator, transform): (Estimator, Transform),
    detail: Detail,
) -> Vec<f64> {
    let member = Member { estimator, transform, features: Features::NONE, softened: false };
    let training = Training::new(records.completed(&levels, detail).0);
    member.fit(&training, None).map_or(levels, |fit| member.finished(fit.0, &training).cdf(&records.edges))
}

fn averaged(laws: &[(f64, Vec<f64>)]) -> Vec<f64> {
    let sound = || laws.iter().filter(|law| law.0.is_finite() && law.1.iter().all(|level| level.is_finite()));
    let best = sound().map(|law| law.0).fold(f64::MIN, f64::max);
    let total: f64 = sound().map(|law| (law.0 - best).exp()).sum();
    let mut levels = vec![0.0; laws[0].1.len()];
    sound().for_each(|law| add_scaled(&mut levels, (law.0 - best).exp() / total, &law.1));
    levels
}
