//! What mixtures, log-splines and named laws all promise.

use super::logspline::Logspline;
use super::mixture::Mixture;
use super::parametric::Parametric;
use super::{BoxedFamily, Purpose, fit_one};
use crate::law::{BoxedLaw, tabulate};
use crate::numeric::{evenly, sorted_distinct};
use crate::runner::Runner;
use crate::sample::{Data, Input, Keep, Sample, Support, WHOLE_LINE};
use crate::testing::{fitted, normal, uniform};

struct Case {
    name: &'static str,
    values: Vec<f64>,
    weights: Option<Vec<f64>>,
    bounds: Support,
}

impl Case {
    fn new(name: &'static str, values: impl IntoIterator<Item = f64>) -> Self {
        Self { name, values: values.into_iter().collect(), weights: None, bounds: WHOLE_LINE }
    }

    fn data(&self, factor: f64) -> Data {
        let values: Vec<f64> = self.values.iter().map(|value| factor * value).collect();
        let bounds = (factor * self.bounds.0, factor * self.bounds.1);
        let input = Input { weights: self.weights.as_deref(), bounds, ..Input::plain(&values) };
        Sample::prepare(input, Keep::Fine, &Runner::unwatched(1)).unwrap().data.unwrap()
    }
}

fn ordinary(seed: u64) -> Vec<Case> {
    let (z, u) = (|n: usize| normal(n, seed).into_iter(), |n: usize| uniform(n, seed).into_iter());
    let alternate = |n: usize, map: fn(f64) -> f64| {
        z(n).enumerate().map(move |(i, z)| if i % 3 == 0 { map(z) } else { z })
    };
    vec![
        Case::new("small", z(12)),
        Case::new("normal", z(300)),
        Case::new("large", alternate(20_000, |z| 2.0 + 0.1 * z)),
        Case::new("lognormal", z(400).map(f64::exp)),
        Case::new("pareto", u(500).map(|u| u.powi(-2))),
        Case::new("steps", u(600).map(|u| if u < 0.7 { u } else { 5.0 * u })),
        Case::new("clusters", alternate(300, |z| 40.0 + 0.2 * z)),
        Case::new("rounded", z(2000).map(|z| (10.0 + 2.0 * z).round())),
        Case::new("counts", u(500).map(|u| (-3.0 * u.ln()).floor())),
        Case::new("lattice", (1..=40).map(f64::from)),
        Case { bounds: (0.0, 1.0), ..Case::new("pole", u(300).map(|u| u * u)) },
        Case { bounds: (0.0, f64::INFINITY), ..Case::new("half", z(300).map(f64::abs)) },
        Case { weights: Some(u(300).map(|u| u * u).collect()), ..Case::new("weighted", z(300)) },
    ]
}

fn degenerate() -> Vec<Case> {
    let z = |n: usize| normal(n, 5).into_iter();
    let vanishing = (0..50).map(|i| 1e-7_f64.powi(i).max(1e-300)).collect();
    vec![
        Case::new("two", [1.0, 2.5]),
        Case::new("three", [0.1, 0.73, 55.0]),
        Case::new("binary", (0..100).map(|i| f64::from(i % 2))),
        Case::new("far clusters", z(100).chain(z(100).map(|z| 1e10 + z))),
        Case::new("wild", z(100).chain([1e12, -1e9])),
        Case::new("nested", z(100).chain(z(100).map(|z| 1e-9 * z))),
        Case::new("offset", z(100).map(|z| 1e13 + 100.0 * z)),
        Case::new("many magnitudes", z(300).map(|z| (10.0 * z).exp())),
        Case { bounds: (0.0, 1.0), ..Case::new("on the bounds", [0.0, 1.0]) },
        Case { bounds: (-1e200, 1e200), ..Case::new("far bounds", z(100)) },
        Case { weights: Some(vanishing), ..Case::new("vanishing weights", z(50)) },
    ]
}

fn families(data: &Data) -> [BoxedFamily<'static>; 3] {
    [
        Box::new(Mixture::new(data, None)),
        Box::new(Logspline::new(data, None)),
        Box::new(Parametric::new(None)),
    ]
}

fn scoring_laws(family: &BoxedFamily, data: &Data) -> Vec<(usize, BoxedLaw)> {
    let (all, mut laws) = ((0..family.grid().values.len()).collect::<Vec<usize>>(), Vec::new());
    let mut keep = |index, law| {
        laws.push((index, law));
        Ok(())
    };
    family.fit(data, &all, Purpose::Scoring, &mut keep).unwrap();
    laws
}

/// Every fit that would be scored, and the final fit of the first and the last.
fn laws(family: &BoxedFamily, data: &Data) -> Vec<(usize, BoxedLaw)> {
    let scored = scoring_laws(family, data);
    let ends = [scored.first(), scored.last()].into_iter().flatten().map(|entry| entry.0);
    let finals: Vec<_> = ends.map(|index| (index, fitted(&**family, data, index))).collect();
    scored.into_iter().chain(finals).collect()
}

#[test]
fn every_law_is_a_distribution_on_the_support() {
    for case in ordinary(1).into_iter().chain(degenerate()) {
        let data = case.data(1.0);
        for family in families(&data) {
            let laws = laws(&family, &data);
            assert!(!laws.is_empty(), "{}: no {}", case.name, family.grid().family);
            for (index, law) in laws {
                let what = format!("{}: {}", case.name, family.label(index));
                let knots = sorted_distinct(law.knots());
                assert!(knots[0] >= data.support.0 && knots[knots.len() - 1] <= data.support.1, "{what}");
                let levels = law.cdf(&knots);
                assert!(levels[0] < 1e-4 && levels[levels.len() - 1] > 1.0 - 1e-4, "{what}");
                let levels = law.cdf(&sorted_distinct([knots, family.needs(&data).edges].concat()));
                assert!(levels.iter().all(|level| (0.0..=1.0).contains(level)), "{what}");
                assert!(levels.windows(2).all(|pair| pair[1] > pair[0] - 1e-11), "{what}");
                assert!(tabulate(&*law).unwrap().pieces() > 0, "{what}");
            }
        }
    }
}

#[test]
fn fits_follow_a_change_of_units() {
    for case in (1..=3).flat_map(ordinary) {
        let factor = 3.7e40;
        let (data, scaled) = (case.data(1.0), case.data(factor));
        let points: Vec<f64> = evenly(0.0, 1.0, 50).map(|p| data.quantile(p)).collect();
        let images: Vec<f64> =
            points.iter().map(|&point| scaled.frame.inward(factor * data.frame.outward(point))).collect();
        for (family, twin) in families(&data).iter().zip(&families(&scaled)) {
            let (laws, twins) = (laws(family, &data), laws(twin, &scaled));
            assert_eq!(laws.len(), twins.len(), "{}: {}", case.name, family.grid().family);
            for ((index, law), (_, twin)) in laws.iter().zip(twins) {
                let gaps = law.cdf(&points).into_iter().zip(twin.cdf(&images)).map(|(a, b)| (a - b).abs());
                let gap = gaps.fold(0.0, f64::max);
                assert!(gap < 1e-6, "{}: {} is off by {gap}", case.name, family.label(*index));
            }
        }
    }
}

#[test]
fn a_candidate_is_the_same_whichever_others_are_wanted() {
    let data = ordinary(1)[5].data(1.0);
    for family in families(&data) {
        let edges = family.needs(&data).edges;
        for (index, listed) in scoring_laws(&family, &data) {
            let alone = fit_one(&*family, &data, index, Purpose::Scoring).unwrap().unwrap();
            assert_eq!(alone.cdf(&edges), listed.cdf(&edges), "{}", family.label(index));
        }
    }
}

#[test]
fn weights_tilt_the_fit() {
    // Weighting a standard normal sample by exp(x / 2) moves its mean to 1/2.
    let values = normal(1500, 2);
    let weights = Some(values.iter().map(|value| (value / 2.0).exp()).collect());
    let data = Case { weights, ..Case::new("tilted", values) }.data(1.0);
    for (family, normal_law) in families(&data).iter().zip([0, 0, 1]) {
        let level = fitted(&**family, &data, normal_law).cdf(&[data.frame.inward(0.5)])[0];
        assert!((level - 0.5).abs() < 0.04, "{}: {level}", family.grid().family);
    }
}
