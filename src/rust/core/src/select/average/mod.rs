//! The default estimator: an average of self-tuning members, weighted by their V-fold scores.
//!
//! The smooth members are averaged first. Then ends, poles and breaks challenge that average in
//! turn, and each is kept only on clear held-out evidence. Last, a named law may stand alone. The
//! whole sample only decides which members are worth scoring.

mod calibration;
mod features;
mod floor;
mod lists;
mod member;
mod nested;
mod pilot;
mod pool;
mod taming;
#[cfg(test)]
mod tests;

pub use floor::under_atoms;
pub use nested::Nested;
pub use pilot::pilot_levels;

use super::scoring::Plan;
use super::validation::Validator;
use super::{Entry, Table};
use crate::adapters::leaks_below_zero;
use crate::cells::{Mesh, group_edges};
use crate::criteria::Criterion;
use crate::families::parametric::{Fitter, NamedLaw};
use crate::law::{Average, BoxedLaw, Law};
use crate::runner::Runner;
use crate::sample::{Block, Data, Side};
use crate::{Error, Result};
use calibration::Calibrated;
use features::Features;
use floor::Floored;
use member::Member;
use pool::{Pool, Weights};
use std::sync::Arc;
use taming::Tamed;

/// A member that trails the likeliest by this much, on the sample itself, would get no weight.
const HOPELESS: f64 = 22.0;

/// Where that matters, a member's likelihood on the sample exceeds that on the folds by this much or more.
const LEAST_OPTIMISM: f64 = 8.0;

/// About how many members are fitted, for reports of progress.
const USUAL_MEMBERS: usize = 20;

pub struct Weighing {
    pub winner: Entry,
    pub score: f64,
    pub law: BoxedLaw,
    pub table: Table,
}

/// Some members with their weights, and the features that they draw.
struct Blend {
    /// Those that competed for the weights.
    rows: Vec<usize>,
    weights: Weights,
    features: Features,
}

pub fn weigh(
    data: &Data,
    plan: &Plan,
    criteria: &[Criterion],
    theta: f64,
    runner: &Runner,
) -> Result<Weighing> {
    hold_contest(data, plan, (criteria, theta), runner, |contest| contest.result(data))
}

/// Each member that was scored, fitted to the whole sample.
pub fn fit_members(
    data: &Data,
    plan: &Plan,
    criteria: &[Criterion],
    theta: f64,
    runner: &Runner,
) -> Result<Vec<(Entry, Arc<dyn Law>)>> {
    hold_contest(data, plan, (criteria, theta), runner, |Contest { pool, .. }| {
        let fit = |(index, row)| Some((entry(pool.member(row), index), pool.final_law(row, 1.0)?));
        Ok(pool.scored().into_iter().enumerate().filter_map(fit).collect())
    })
}

fn hold_contest<T>(
    data: &Data,
    plan: &Plan,
    (criteria, theta): (&[Criterion], f64),
    runner: &Runner,
    report: impl FnOnce(Contest) -> Result<T>,
) -> Result<T> {
    runner.expect_steps(USUAL_MEMBERS * plan.folds.len());
    let mesh = Mesh::new(data, group_edges(data), usize::MAX);
    let validator = Validator { data, mesh: &mesh, criteria, theta, runner, keeps_roots: true };
    let mut contest = Contest::of_the_smooth(Pool::new(&validator, plan))?;
    for ends in lists::possible_ends(contest.pool.bulk()) {
        contest.challenge(&lists::with_ends(ends))?;
    }
    contest.challenge(&lists::with_poles(contest.best.features.ends, contest.pool.bulk()))?;
    // A few bins cannot show a break.
    if !(3..40).contains(&data.sealed.len()) {
        contest.challenge(&lists::with_breaks(contest.best.features))?;
        contest.challenge(&lists::with_steps(contest.best.features, contest.pool.bulk()))?;
    }
    // Where the pilot has filled in much of the law, a name would be the pilot's and not the data's.
    let is_unseen = |block: &&Block| {
        data.sealed_cell(block.at)
            .is_some_and(|cell| cell.0 == data.support.0 && cell.0.is_infinite() || cell.1 == data.support.1)
    };
    if data.sealed.is_empty()
        || data.blocks.iter().filter(is_unseen).map(|block| block.weight).sum::<f64>() < 0.2
    {
        contest.let_a_law_stand_alone();
    }
    report(contest)
}

struct Contest<'a> {
    pool: Pool<'a>,
    /// The rows of the named laws, which join any average that allows their features.
    laws: Vec<usize>,
    /// The likeliest of them, if it can be the answer as it is.
    nominee: Option<usize>,
    best: Blend,
}

impl<'a> Contest<'a> {
    fn of_the_smooth(mut pool: Pool<'a>) -> Result<Self> {
        let all = pool.fit_whole(&lists::smooth(pool.bulk()))?;
        let least = pool.likeliest(&all) - HOPELESS;
        let (mut smooth, mut trailing): (Vec<usize>, Vec<usize>) =
            all.iter().partition(|&&row| pool.likeliest(&[row]) > least);
        let (members, nominee) = plausible_laws(&pool, least);
        let laws = pool.fit_whole(&members)?;
        pool.fit_folds(&[&smooth[..], &laws].concat())?;
        // The likeliest may only have fitted the noise, and must not keep the others out by that.
        let to_beat = pool.likeliest_held_out(&smooth) + LEAST_OPTIMISM;
        trailing.retain(|&row| pool.likeliest(&[row]) > to_beat);
        pool.fit_folds(&trailing)?;
        smooth.extend(trailing);
        smooth.sort_unstable();
        let is_bounded = Side::BOTH.iter().any(|side| side.is_bounded(pool.bulk()));
        let softens = |law: &&Member| law.features != Features::NONE && !law.features.breaks && !is_bounded;
        let softened: Vec<Member> =
            members.iter().filter(softens).map(|&law| Member { softened: true, ..law }).collect();
        let softened = pool.fit_whole(&softened)?;
        pool.fit_folds(&softened)?;
        let nominee = laws.iter().copied().find(|&row| Some(pool.member(row)) == nominee);
        let best = blend(&pool, [smooth, softened].concat(), &laws, Features::NONE)?;
        Ok(Self { pool, laws, nominee, best })
    }

    /// Adds `members`, which all have the same features, if the folds bear those out.
    fn challenge(&mut self, members: &[Member]) -> Result<()> {
        /// The sample itself understates a sharp feature, whose place the mesh does not resolve.
        const UNDERSTATED: f64 = 4.0;
        let (pool, Some(features)) = (&mut self.pool, members.first().map(|member| member.features)) else {
            return Ok(());
        };
        let needed = features.cost() - self.best.features.cost();
        let mut rows = pool.fit_whole(members)?;
        let likeliest = pool.likeliest(&rows);
        if likeliest - pool.log_likelihood(&self.best.weights) < needed - UNDERSTATED {
            return Ok(());
        }
        rows.retain(|&row| pool.likeliest(&[row]) > likeliest - HOPELESS);
        pool.fit_folds(&rows)?;
        rows.extend(self.best.weights.iter().map(|part| part.1).filter(|row| !self.laws.contains(row)));
        let challenger = blend(pool, rows, &self.laws, features)?;
        if pool.evidence(&challenger.weights, &self.best.weights) > needed {
            self.best = challenger;
        }
        Ok(())
    }

    /// A law is the answer if the average does better neither on the sample nor on the folds. The
    /// allowance for chance grows with the sample, as Schwarz's does. It is none up to 45 values,
    /// where many laws fit and their average is safer.
    fn let_a_law_stand_alone(&mut self) {
        let (pool, Some(row)) = (&mut self.pool, self.nominee) else { return };
        let alone = Blend {
            rows: self.best.rows.clone(),
            weights: vec![(1.0, row)],
            features: pool.member(row).features,
        };
        let allowance = 1.5 * (pool.bulk().size / 45.1).ln();
        let dearer = alone.features.cost() - self.best.features.cost();
        let needed = dearer - allowance * if dearer > 0.0 { 0.25 } else { 1.0 };
        let shortfall = pool.log_likelihood(&self.best.weights) - pool.log_likelihood(&alone.weights);
        if shortfall < allowance && pool.evidence(&alone.weights, &self.best.weights) > needed {
            self.best = alone;
        }
    }

    fn result(self, data: &Data) -> Result<Weighing> {
        let Self { pool, best, .. } = self;
        let rows = pool.scored();
        // A robust score depends on the rivals. Where one set a weight, that is the one to report.
        let mut scores = pool.scores(&rows)?.columns;
        for (all, own) in scores.iter_mut().zip(pool.scores(&best.rows)?.columns) {
            let places = all.iter_mut().zip(&rows).filter(|(_, row)| best.rows.contains(row));
            places.zip(own).for_each(|((place, _), score)| *place = score);
        }
        let weight = |row: &usize| best.weights.iter().find(|part| part.1 == *row).map_or(0.0, |part| part.0);
        let weights: Vec<f64> = rows.iter().map(weight).collect();
        let entries: Vec<Entry> =
            rows.iter().enumerate().map(|(index, &row)| entry(pool.member(row), index)).collect();
        let weighted = weights.iter().zip(&scores[0]).filter(|&(&weight, _)| weight > 0.0);
        let score = weighted.map(|(weight, score)| weight * score).sum();
        let parts = pool.final_laws(&best.weights)?;
        let (winner, description) = match weights.iter().position(|&weight| weight == 1.0) {
            _ if parts.is_empty() => return Err(Error::NothingFits),
            Some(only) => (entries[only].clone(), parts[0].1.describe()),
            None => {
                let label = format!("average of {} fits", parts.len());
                let parameter = weights.iter().map(|weight| weight * weight).sum::<f64>().recip();
                (Entry { family: "auto", label, parameter, spec: 0, index: 0 }, None)
            }
        };
        let law = Box::new(Average { parts, description });
        let law = if winner.family == "parametric" {
            Floored::boxed(law, data, floor::UNDER_NAMED)
        } else {
            let is_open = |side: Side| {
                !best.features.ends[side as usize] && side.pick(pool.bulk().support).is_infinite()
            };
            let law = Calibrated::boxed(law, data, Side::BOTH.map(is_open));
            Floored::boxed(Tamed::boxed(law, data, pool.bulk()), data, floor::UNDER_AVERAGE)
        };
        Ok(Weighing { winner, score, law, table: Table { entries, scores, weights: Some(weights) } })
    }
}

fn entry(member: Member, index: usize) -> Entry {
    Entry { family: member.family(), label: member.label(), parameter: f64::NAN, spec: 0, index }
}

fn blend(pool: &Pool, mut rows: Vec<usize>, laws: &[usize], features: Features) -> Result<Blend> {
    rows.extend(laws.iter().filter(|&&law| pool.member(law).features.blend_into(features)));
    let rows: Vec<usize> = pool.scored().into_iter().filter(|row| rows.contains(row)).collect();
    Ok(Blend { weights: pool.weights(&rows)?, rows, features })
}

/// The two best laws by Schwarz's criterion whose log-likelihood is over the `least`, and the first
/// of them unless it would have to be kept above zero.
fn plausible_laws(pool: &Pool, least: f64) -> (Vec<Member>, Option<Member>) {
    let (whole, bulk) = (pool.whole(), pool.bulk());
    // Any law can match so few cells, with whatever shape inside them.
    if bulk.unit > 0.0 && bulk.blocks.len() <= 3 {
        return (Vec::new(), None);
    }
    let fitter = Fitter::new(whole.in_brief());
    let ranked = |&name: &NamedLaw| {
        let estimate = fitter.fit(name)?;
        let (features, law) = (Features::of_law(&estimate, bulk), estimate.boxed(bulk.support));
        // It would call a value that was seen impossible.
        (!bulk.holds_zero() || !estimate.vanishes_at_zero()).then_some(())?;
        let stands = features.ends[0] || !leaks_below_zero(&*law, bulk);
        let likelihood = pool.log_likelihood_of(&*whole.bulk.restored(law));
        let price = 0.5 * (name.free_parameters() * bulk.size.ln() + features.cost()) + name.rarity();
        (likelihood > least).then(|| (likelihood - price, lists::named(name, features), stands))
    };
    let mut laws: Vec<_> = NamedLaw::ALL.iter().filter_map(ranked).collect();
    // Coarsely, so that rounding does not order two names for one law.
    laws.sort_by_key(|law| -(law.0 * 1024.0) as i64);
    let Some(&(best, first, stands)) = laws.first() else { return (Vec::new(), None) };
    let close = laws.into_iter().take(2).filter(|law| law.0 > best - 3.0);
    (close.map(|law| law.1).collect(), stands.then_some(first))
}
