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
const LAWS: [NamedLaw; 5] =
    [NamedLaw::Normal, NamedLaw::Lognormal, NamedLaw::Gamma, NamedLaw::Weibull, NamedLaw::Logistic];

/// Each goes on from the best named law by EM, and must gain this much log-likelihood to weigh as much.
const FLEXIBLE: [(Estimator, Transform, f64); 2] = [
    (Estimator::Penalised(Penalty::Adaptive), Transform::SoftLog, 3.0),
    (Estimator::Mixture, Transform::None, 4.0),
];
const ROUNDS: usize = 6;

/// Its levels at the edges of the `records`: an average of a few laws, weighted by their likelihoods.
pub fn pilot_levels(records: &Records, runner: &Runner) -> Result<Vec<f64>> {
    let scored = |levels: Vec<f64>, price: f64| (records.log_likelihood(&levels) - price, levels);
    let mut laws = vec![scored(records.vague_levels(), 1e3)];
    for _ in 0..if records.overlaps() { 3 } else { 1 } {
        let data = records.completed(&averaged(&laws), Detail::Cells).0;
        let fitter = Fitter::new(&data);
        let fits =
            LAWS.iter().filter_map(|&name| Some((fitter.fit(name)?.boxed(data.support), name.rarity())));
        laws.splice(1.., fits.map(|(law, price)| scored(law.cdf(&records.edges), price)));
    }
    let start = averaged(&laws);
    laws.extend(runner.map(FLEXIBLE.len(), 2_000_000, |index| {
        let (estimator, transform, price) = FLEXIBLE[index];
        let (member, mut levels) =
            (Member { estimator, transform, features: Features::NONE, softened: false }, start.clone());
        for _ in 0..ROUNDS {
            runner.check()?;
            let training = Training::new(records.completed(&levels, Detail::Fine).0);
            let Some((law, _)) = member.fit(&training, None) else { break };
            levels = member.finished(law, &training).cdf(&records.edges);
        }
        Ok(scored(levels, price))
    })?);
    Ok(averaged(&laws))
}

fn averaged(laws: &[(f64, Vec<f64>)]) -> Vec<f64> {
    let sound = || laws.iter().filter(|law| law.0.is_finite() && law.1.iter().all(|level| level.is_finite()));
    let best = sound().map(|law| law.0).fold(f64::MIN, f64::max);
    let total: f64 = sound().map(|law| (law.0 - best).exp()).sum();
    let mut levels = vec![0.0; laws[0].1.len()];
    sound().for_each(|law| add_scaled(&mut levels, (law.0 - best).exp() / total, &law.1));
    levels
}
