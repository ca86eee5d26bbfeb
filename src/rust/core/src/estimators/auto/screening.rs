//! Ranks fits to the whole sample by penalised likelihood, and decides which go on.

use super::lineup::{knob, Entrant, Kind};
use crate::criteria::cell_masses;
use crate::estimators::coarse;
use crate::estimators::scale::Rescaled;
use crate::law::BoxedLaw;
use crate::mesh::Mesh;
use crate::runner::Runner;
use crate::sample::folds::Fold;
use crate::sample::Data;
use crate::{Error, Result};

/// One fit to the whole sample.
pub struct Prospect {
    /// The position of its family in the lineup, and its own in that family.
    pub family: usize,
    pub candidate: usize,
    /// On its family's scale.
    pub law: BoxedLaw,
    kind: Kind,
    parameters: f64,
    log_likelihood: f64,
    /// The log-likelihood less its penalty.
    merit: f64,
}

/// Prospects, by position, with weights that sum to 1 and descend.
pub type Mix = Vec<(usize, f64)>;

/// The families that apply to the data, and their prospects from the best merit down.
pub fn fit(
    data: &Data,
    lineup: &[Entrant],
    runner: &Runner,
) -> Result<(Vec<Rescaled<'static>>, Vec<Prospect>)> {
    const NANOSECONDS_EACH: usize = 300_000;
    let mesh = Mesh::new(data, coarse::mesh_edges(data), usize::MAX);
    let sample = mesh.validation(data, &Fold((0..data.blocks.len()).map(|block| (block, 1.0)).collect()));
    let log_likelihood = |cdf: Vec<f64>| {
        let mut masses = vec![0.0; mesh.widths.len()];
        cell_masses(&cdf, &mut masses);
        // No single observation may sink a fit.
        let least = 1e-6 / data.size;
        data.size * sample.iter().map(|held| held.share * masses[held.cell].max(least).ln()).sum::<f64>()
    };
    let fitted = runner.map(lineup.len(), lineup.len() * NANOSECONDS_EACH, |position| {
        runner.check()?;
        let entrant = lineup[position];
        let family = match entrant.family(data) {
            Err(Error::NegativeLog | Error::NothingFits) => return Ok(None),
            family => family?,
        };
        let view = family.view(&mesh.edges);
        let prospect = |(candidate, parameters, law): (usize, f64, BoxedLaw)| {
            let log_likelihood = log_likelihood(view.cdf(&*law));
            let parameters = entrant.kind.counted(candidate, parameters, data);
            let merit = log_likelihood - entrant.penalty(parameters, family.has_ends(), data.size);
            Prospect { family: 0, candidate, law, kind: entrant.kind, parameters, log_likelihood, merit }
        };
        let prospects: Vec<Prospect> = family.shortlist_on_scale()?.into_iter().map(prospect).collect();
        Ok(Some((family, prospects)))
    })?;
    let (mut families, mut prospects) = (Vec::new(), Vec::new());
    for (family, own) in fitted.into_iter().flatten() {
        let sound = own.into_iter().filter(|prospect| prospect.merit.is_finite());
        prospects.extend(sound.map(|prospect| Prospect { family: families.len(), ..prospect }));
        families.push(family);
    }
    // Rounded, so that the order of two equivalent fits is not left to noise.
    prospects.sort_by_key(|prospect| -(prospect.merit * 1024.0) as i64);
    Ok((families, prospects))
}

/// The candidates of the tournament. The best plain kernel is always one, as a safeguard.
pub fn mixes(prospects: &[Prospect], size: f64) -> Vec<Mix> {
    let alone = |position: usize| vec![(position, 1.0)];
    let mut mixes = match adequate_law(prospects, size) {
        Some(law) => vec![alone(law)],
        None if prospects.is_empty() => Vec::new(),
        None => {
            let breadth = breadth(&prospects[0], size);
            let averages =
                [knob("B1", 0.5), 1.0, knob("B2", 2.0)].map(|factor| average(prospects, factor * breadth));
            averages.into_iter().chain(front_runners(prospects, breadth).map(alone)).collect()
        }
    };
    mixes.extend(prospects.iter().position(|prospect| prospect.kind == Kind::Kernels).map(alone));
    let mut distinct: Vec<Mix> = Vec::new();
    for mix in mixes {
        if !distinct.contains(&mix) {
            distinct.push(mix);
        }
    }
    distinct
}

/// The best named law by BIC, if it leads the other families and no fit of any size does clearly
/// better. An average would blur it and gain nothing.
fn adequate_law(prospects: &[Prospect], size: f64) -> Option<usize> {
    let net = |prospect: &Prospect, price: f64| prospect.log_likelihood - price * prospect.parameters;
    let is_law = |prospect: &Prospect| prospect.kind == Kind::NamedLaws;
    let laws = prospects.iter().enumerate().filter(|(_, prospect)| is_law(prospect));
    let bic = |prospect: &Prospect| net(prospect, 0.5 * size.ln());
    let (position, law) =
        laws.reduce(|best, next| if bic(next.1) > bic(best.1) + 1e-3 { next } else { best })?;
    let leads = prospects[..position].iter().all(is_law);
    // A small sample cannot show that a law is wrong, so the law must then do nearly the best.
    let (price, slack) = (1.0 + 0.5 * (size / 1000.0).min(1.0), knob("SLACK", 2.0));
    (leads && prospects.iter().all(|other| net(other, price) < net(law, price) + slack)).then_some(position)
}

/// The loss of merit over which a fit's weight falls by a factor e. Merits are noisier the more
/// parameters the leader has.
fn breadth(leader: &Prospect, size: f64) -> f64 {
    knob("TT", 1.3) * leader.parameters.max(1.0).sqrt() * (size / 500.0).powf(0.1)
}

fn weight(prospects: &[Prospect], position: usize, breadth: f64) -> f64 {
    ((prospects[position].merit - prospects[0].merit) / breadth).exp()
}

/// The leading prospects, weighted by merit. Each family in it must be fitted to every fold.
fn average(prospects: &[Prospect], breadth: f64) -> Mix {
    let (most_families, most_members, least_weight) =
        (knob("K", 4.0) as usize, knob("M", 10.0) as usize, knob("LW", 0.05));
    let (mut families, mut mix) = (Vec::new(), Mix::new());
    for (position, prospect) in prospects.iter().enumerate() {
        let weight = weight(prospects, position, breadth);
        if weight < least_weight || mix.len() == most_members {
            break;
        }
        if families.len() < most_families && !families.contains(&prospect.family) {
            families.push(prospect.family);
        }
        if families.contains(&prospect.family) {
            mix.push((position, weight));
        }
    }
    let total: f64 = mix.iter().map(|(_, weight)| weight).sum();
    mix.into_iter().map(|(position, weight)| (position, weight / total)).collect()
}

/// The best of each of the leading families, as far as they come near the leader.
fn front_runners(prospects: &[Prospect], breadth: f64) -> impl Iterator<Item = usize> + '_ {
    let near = (0..prospects.len())
        .take_while(move |&position| weight(prospects, position, breadth) > knob("NEAR", 0.4));
    let leads_its_family = |&position: &usize| {
        prospects[..position].iter().all(|better| better.family != prospects[position].family)
    };
    near.filter(leads_its_family).take(knob("S", 3.0) as usize)
}
