//! Far from the data, an average is its heaviest member, however slight that one's weight. So each
//! tail goes on as a generalised Pareto law from where it would grow heavier than the data's own.

use crate::law::{BoxedLaw, Description, Law, Standard, Term, thin_mass};
use crate::numeric::sorted_distinct;
use crate::sample::{Data, Side};

/// The tail index that real columns usually have, and how many observations that belief is worth.
const USUAL_INDEX: f64 = 0.1;
const USUAL_WEIGHT: f64 = 15.0;

/// No tail is forced to be lighter than this, which is nearly exponential.
const LEAST_INDEX: f64 = 0.05;

/// A tail that holds more is left alone, since a join in it would show as a corner.
const VISIBLE: f64 = 0.005;

/// The shape of a generalised Pareto law for the outermost values, by the posterior mean of Zhang
/// and Stephens (2009), and shrunk towards the usual one.
fn tail_index(data: &Data, side: Side) -> f64 {
    const GRID: u32 = 24;
    let share = (3.0 / data.size.sqrt()).min(0.33);
    let start = data.quantile(side.pick((share, 1.0 - share)));
    let blocks = (0..data.blocks.len()).map(|rank| side.block(&data.blocks, rank));
    let excesses = blocks.map(|block| (side.outwards() * (block.at - start), block.weight));
    let excesses: Vec<(f64, f64)> = excesses.take_while(|excess| excess.0 > 0.0).collect();
    let quartile = (data.quantile(side.pick((0.75 * share, 1.0 - 0.75 * share))) - start).abs();
    if excesses.len() < 3 || quartile == 0.0 {
        return USUAL_INDEX;
    }
    let weight: f64 = excesses.iter().map(|excess| excess.1).sum();
    let count = weight * data.size;
    let index_at = |rate: f64| excesses.iter().map(|(y, w)| w * (rate * y).ln_1p()).sum::<f64>() / weight;
    let profile = |step: u32| {
        let rate = ((f64::from(GRID) / (f64::from(step) + 0.5)).sqrt() - 1.0) / (3.0 * quartile)
            - excesses[0].0.recip();
        let index = index_at(rate);
        (index, count * ((rate / index).ln() - index))
    };
    let profiles: Vec<(f64, f64)> = (0..GRID).map(profile).filter(|point| point.1.is_finite()).collect();
    let top = profiles.iter().map(|point| point.1).fold(f64::MIN, f64::max);
    let total =
        |of: fn(f64) -> f64| profiles.iter().map(|point| of(point.0) * (point.1 - top).exp()).sum::<f64>();
    let index =
        (count * total(|index| index) / total(|_| 1.0) + USUAL_WEIGHT * USUAL_INDEX) / (count + USUAL_WEIGHT);
    clear_of_divergence(index.max(LEAST_INDEX), (1.0 + index) / (count + USUAL_WEIGHT).sqrt())
}

/// Just under 1/2 or 1, an index would let the unseen tail outweigh all the data in the variance or the
/// mean. So it is either clear of those values, or, on evidence beyond its standard `error`, such that
/// the moment does not exist.
fn clear_of_divergence(index: f64, error: f64) -> f64 {
    match index {
        _ if index - error < 0.5 => index.min(0.33),
        ..0.95 => index.min(0.7),
        _ => index.max(1.0),
    }
}

/// The mass beyond each of some `distances`, which ascend, from the extreme value.
fn masses_beyond(law: &dyn Law, data: &Data, side: Side, distances: &[f64]) -> Vec<f64> {
    let points = distances.iter().map(|distance| side.extreme(data) + side.outwards() * distance);
    match side {
        Side::Lower => law.cdf(&points.rev().collect::<Vec<f64>>()).into_iter().rev().collect(),
        Side::Upper => law.cdf(&points.collect::<Vec<f64>>()).into_iter().map(|level| 1.0 - level).collect(),
    }
}

/// What is to replace one tail of the `law`. `None` if it stops by itself.
fn continuation(law: &dyn Law, data: &Data, bulk: &Data, side: Side) -> Option<Term> {
    const GROWTH: f64 = 1.4;
    let (index, first) = (tail_index(bulk, side), side.spacing(data, 5.0));
    let distances: Vec<f64> = (0..60).map(|step| first * (GROWTH.powi(step) - 1.0)).collect();
    let masses = masses_beyond(law, data, side, &distances);
    // The mass over the density, which in a generalised Pareto tail grows at the rate of its index.
    let scale_after =
        |step: usize| (distances[step + 1] - distances[step]) / (masses[step] / masses[step + 1]).ln();
    let is_heavier = |step: usize| {
        scale_after(step + 1) - scale_after(step) > 0.5 * index * (distances[step + 2] - distances[step])
    };
    let thin = thin_mass(data.size);
    let step = (1..distances.len() - 1)
        .find(|&step| masses[step + 1] < 10.0 * thin || masses[step] < VISIBLE && is_heavier(step - 1))?;
    let (distance, nudge) = (distances[step], 1e-3 * scale_after(step).min(distances[step + 1]));
    let near = masses_beyond(law, data, side, &[distance - nudge, distance + nudge]);
    let scale = 2.0 * nudge * masses[step] / (near[0] - near[1]);
    let (sign, standard) = (side.outwards(), Standard::Lomax { power: index.recip() });
    let term =
        Term::new(standard, side.extreme(data) + sign * distance, sign * scale).weighted(masses[step].ln());
    (term.is_valid() && scale > 0.0 && masses[step + 1] > 0.0).then_some(term)
}

pub struct Tamed {
    law: BoxedLaw,
    continuations: Vec<Term>,
    thin: f64,
}

impl Tamed {
    /// The `bulk`, which has no wild values, tells how heavy the tails may be.
    pub fn boxed(law: BoxedLaw, data: &Data, bulk: &Data) -> BoxedLaw {
        let open = Side::BOTH.into_iter().filter(|side| side.pick(bulk.support).is_infinite());
        let continuations = open.filter_map(|side| continuation(&*law, data, bulk, side)).collect();
        Box::new(Self { law, continuations, thin: thin_mass(data.size) })
    }
}

fn covers(term: &Term, point: f64) -> bool {
    (point - term.location) / term.scale > 0.0
}

fn mass_past(term: &Term, point: f64) -> f64 {
    term.beyond(if term.scale < 0.0 { Side::Lower } else { Side::Upper }, point)
}

impl Law for Tamed {
    fn cdf(&self, points: &[f64]) -> Vec<f64> {
        let mut levels = self.law.cdf(points);
        for term in &self.continuations {
            for (level, &point) in levels.iter_mut().zip(points).filter(|&(_, &point)| covers(term, point)) {
                let beyond = mass_past(term, point);
                *level = if term.scale < 0.0 { beyond } else { 1.0 - beyond };
            }
        }
        levels
    }

    fn knots(&self) -> Vec<f64> {
        let mut knots = self.law.knots();
        for term in &self.continuations {
            knots.retain(|&knot| !covers(term, knot));
            let mut distance = 0.0;
            loop {
                let knot = term.location + distance * term.scale;
                knots.push(knot);
                if distance > 1e100 || mass_past(term, knot) < 0.01 * self.thin {
                    break;
                }
                distance = 2.0 * distance + 1.0;
            }
        }
        sorted_distinct(knots)
    }

    fn terms(&self) -> Option<Vec<Term>> {
        Some(self.continuations.clone())
    }

    fn far_log_density(&self, point: f64) -> Option<f64> {
        self.continuations.iter().find(|term| covers(term, point)).map(|term| term.log_density(point))
    }

    fn describe(&self) -> Option<Description> {
        self.law.describe()
    }
}
