//! Decides which of the ranked fits go on to the tournament, alone and in averages.

use super::lineup::Kind;
use super::screening::Prospect;

/// The averages, by their breadth over the usual one.
const BREADTHS: [f64; 3] = [0.5, 1.0, 2.0];

/// Each family in an average must be fitted to every fold, and each member tabulated.
const MOST_FAMILIES: usize = 4;
const MOST_MEMBERS: usize = 10;

/// The least weights, over the leader's, with which a fit joins an average or runs alone.
const LEAST_IN_AVERAGE: f64 = 0.05;
const LEAST_ALONE: f64 = 0.4;
const MOST_ALONE: usize = 3;

/// A law is not adequate if another fit gains this much log-likelihood, net of its parameters.
const CLEARLY_BETTER: f64 = 2.0;

/// Prospects, by position, with weights that sum to 1 and descend.
pub type Mix = Vec<(usize, f64)>;

/// The candidates of the tournament. The best plain kernel is always one, as a safeguard.
pub fn mixes(prospects: &[Prospect], size: f64) -> Vec<Mix> {
    let alone = |position: usize| vec![(position, 1.0)];
    let mut mixes = match adequate_law(prospects, size) {
        Some(law) => vec![alone(law)],
        None if prospects.is_empty() => Vec::new(),
        None => {
            let breadth = breadth(&prospects[0], size);
            let averages = BREADTHS.map(|factor| average(prospects, factor * breadth));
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
pub fn adequate_law(prospects: &[Prospect], size: f64) -> Option<usize> {
    let net = |prospect: &Prospect, price: f64| prospect.log_likelihood - price * prospect.parameters;
    let is_law = |prospect: &Prospect| prospect.kind == Kind::NamedLaws;
    let laws = prospects.iter().enumerate().filter(|(_, prospect)| is_law(prospect));
    let bic = |prospect: &Prospect| net(prospect, 0.5 * size.ln());
    let (position, law) =
        laws.reduce(|best, next| if bic(next.1) > bic(best.1) + 1e-3 { next } else { best })?;
    let leads = prospects[..position].iter().all(is_law);
    // A small sample cannot show that a law is wrong, so the law must then do nearly the best.
    let price = 1.0 + 0.5 * (size / 1000.0).min(1.0);
    (leads && prospects.iter().all(|other| net(other, price) < net(law, price) + CLEARLY_BETTER))
        .then_some(position)
}

/// The loss of merit over which a fit's weight falls by a factor e. Merits are noisier the more
/// parameters the leader has.
fn breadth(leader: &Prospect, size: f64) -> f64 {
    1.3 * leader.parameters.max(1.0).sqrt() * (size / 500.0).powf(0.1)
}

fn weight(prospects: &[Prospect], position: usize, breadth: f64) -> f64 {
    ((prospects[position].merit - prospects[0].merit) / breadth).exp()
}

/// The leading prospects, weighted by merit. Each family in it must be fitted to every fold.
fn average(prospects: &[Prospect], breadth: f64) -> Mix {
    let (mut families, mut mix) = (Vec::new(), Mix::new());
    for (position, prospect) in prospects.iter().enumerate() {
        let weight = weight(prospects, position, breadth);
        if weight < LEAST_IN_AVERAGE || mix.len() == MOST_MEMBERS {
            break;
        }
        // A component that does not pay its way is a chance cluster, and would show as a blip.
        let outgrows =
            |better: &Prospect| better.family == prospect.family && better.parameters < prospect.parameters;
        if prospect.kind == Kind::Mixtures && prospects[..position].iter().any(outgrows) {
            continue;
        }
        if families.len() < MOST_FAMILIES && !families.contains(&prospect.family) {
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
    let near =
        (0..prospects.len()).take_while(move |&position| weight(prospects, position, breadth) > LEAST_ALONE);
    let leads_its_family = |&position: &usize| {
        prospects[..position].iter().all(|better| better.family != prospects[position].family)
    };
    near.filter(leads_its_family).take(MOST_ALONE)
}
