use super::law::Placed;
use super::likelihood::{Likelihood, groups};
use super::*;
use crate::law::Standard;
use crate::sample::{Support, WHOLE_LINE};
use crate::testing::{fitted, normal, prepared, uniform};
use rand::{RngExt, SeedableRng};
use rand_distr::{self as laws, Distribution};
use rand_xoshiro::Xoshiro256PlusPlus;

const N: usize = 40_000;

fn draws(law: impl Distribution<f64>) -> Vec<f64> {
    Xoshiro256PlusPlus::seed_from_u64(1).sample_iter(law).take(N).collect()
}

fn by_quantile(quantile: impl Fn(f64) -> f64) -> Vec<f64> {
    uniform(N, 1).into_iter().map(quantile).collect()
}

fn estimates(name: NamedLaw, values: &[f64], bounds: Support) -> Vec<f64> {
    let estimate = Fitter::new(&prepared(values, bounds, None)).fit(name).unwrap();
    estimate.parameters().into_iter().map(|(_, value)| value).collect()
}

fn assert_near(found: &[f64], wanted: &[f64], tolerance: f64) {
    assert_eq!(found.len(), wanted.len());
    let is_near = |(found, wanted): (&f64, &f64)| (found / wanted - 1.0).abs() < tolerance;
    assert!(found.iter().zip(wanted).all(is_near), "{found:?} against {wanted:?}");
}

#[test]
fn every_law_recovers_its_parameters() {
    let odds = |u: f64| u / (1.0 - u);
    let placed = |values: Vec<f64>| values.iter().map(|value| 5.0 + 2.0 * value).collect();
    for &name in NamedLaw::ALL {
        let (values, wanted): (Vec<f64>, &[f64]) = match name {
            NamedLaw::Normal => (placed(normal(N, 1)), &[5.0, 2.0]),
            NamedLaw::Logistic => (placed(by_quantile(|u| odds(u).ln())), &[5.0, 2.0]),
            NamedLaw::Laplace => {
                (placed(by_quantile(|u| (2.0 * u.min(1.0 - u)).ln().copysign(u - 0.5))), &[5.0, 2.0])
            }
            NamedLaw::Cauchy => (draws(laws::Cauchy::new(5.0, 2.0).unwrap()), &[5.0, 2.0]),
            NamedLaw::Gumbel => (draws(laws::Gumbel::new(5.0, 2.0).unwrap()), &[5.0, 2.0]),
            NamedLaw::Student => (placed(draws(laws::StudentT::new(3.0).unwrap())), &[5.0, 2.0, 3.0]),
            NamedLaw::Lognormal => (draws(laws::LogNormal::new(5.0, 2.0).unwrap()), &[5.0, 2.0]),
            NamedLaw::Gamma => (draws(laws::Gamma::new(0.6, 4.0).unwrap()), &[0.6, 0.25]),
            NamedLaw::Weibull => (draws(laws::Weibull::new(30.0, 1.5).unwrap()), &[1.5, 30.0]),
            NamedLaw::Loglogistic => (by_quantile(|u| 30.0 * odds(u).sqrt()), &[2.0, 30.0]),
            NamedLaw::Frechet => (draws(laws::Frechet::new(0.0, 30.0, 2.0).unwrap()), &[2.0, 30.0]),
            NamedLaw::Exponential => (by_quantile(|u| -4.0 * u.ln()), &[0.25]),
            NamedLaw::ShiftedExponential => (placed(by_quantile(|u| -u.ln())), &[5.0, 0.5]),
            NamedLaw::Pareto => (draws(laws::Pareto::new(5.0, 1.5).unwrap()), &[5.0, 1.5]),
            NamedLaw::Uniform => (placed(uniform(N, 1)), &[5.0, 7.0]),
            NamedLaw::Triangular => (draws(laws::Triangular::new(1.0, 7.0, 2.0).unwrap()), &[1.0, 2.0, 7.0]),
            NamedLaw::Beta => (placed(draws(laws::Beta::new(0.7, 2.0).unwrap())), &[0.7, 2.0, 5.0, 7.0]),
        };
        assert_near(&estimates(name, &values, WHOLE_LINE), wanted, 0.04);
    }
}

#[test]
fn a_normal_law_has_the_moments_of_the_sample_however_far_from_zero() {
    let values = normal(200, 2);
    let mean = values.iter().sum::<f64>() / 200.0;
    let sd = (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / 200.0).sqrt();
    for offset in [0.0, 1e6] {
        let shifted: Vec<f64> = values.iter().map(|value| value + offset).collect();
        assert_near(&estimates(NamedLaw::Normal, &shifted, WHOLE_LINE), &[mean + offset, sd], 1e-8);
    }
}

#[test]
fn the_grouped_likelihood_equals_the_sum_over_values() {
    let data = prepared(&draws(laws::Gamma::new(2.0, 1.0).unwrap())[..1000], WHOLE_LINE, None);
    let grouped = Likelihood::new(&data, &groups(&data), (false, false));
    let standards = [
        Standard::Normal,
        Standard::Logistic,
        Standard::Cauchy,
        Standard::Gumbel,
        Standard::Student { freedom: 4.0 },
        Standard::Gamma { shape: 1.5 },
        Standard::Beta { shapes: (2.0, 9.0) },
    ];
    for standard in standards {
        let law = Placed { standard, location: 0.0, scale: 1.1 * data.max() };
        // From the distribution function, which shares no formula with the density.
        let level = |point: f64| law.level(point, standard.log_constant());
        let height = |at: f64| (level(at * 1.001) - level(at * 0.999)) / (0.002 * at);
        let direct: f64 = data.blocks.iter().map(|block| height(block.at).ln()).sum();
        assert!(
            (grouped.of(&law) - direct).abs() < 0.02,
            "{standard:?}: {} against {direct}",
            grouped.of(&law)
        );
    }
}

#[test]
fn truncation_and_rounding_bias_nothing() {
    let values: Vec<f64> = normal(3 * N, 3).iter().map(|z| 5.0 + 2.0 * z).collect();
    let truncated: Vec<f64> = values.iter().copied().filter(|&value| value > 5.5).collect();
    assert_near(&estimates(NamedLaw::Normal, &truncated, (5.5, f64::INFINITY)), &[5.0, 2.0], 0.03);
    let rounded: Vec<f64> = values.iter().map(|value| 2.0 * (value / 2.0).round()).collect();
    assert_near(&estimates(NamedLaw::Normal, &rounded, WHOLE_LINE), &[5.0, 2.0], 0.006);
    let waits = by_quantile(|u| (-2.0 * u.ln()).round());
    assert_near(&estimates(NamedLaw::Exponential, &waits, WHOLE_LINE), &[0.5], 0.015);
    assert_near(&estimates(NamedLaw::Gamma, &waits, WHOLE_LINE), &[1.0, 0.5], 0.03);
}

#[test]
fn estimated_ends_are_right_on_average() {
    let ends = |seed| estimates(NamedLaw::Uniform, &uniform(20, seed), WHOLE_LINE);
    let mean_length = (0..400).map(ends).map(|ends| ends[1] - ends[0]).sum::<f64>() / 400.0;
    assert!((mean_length - 1.0).abs() < 0.015, "{mean_length}");
}

#[test]
fn a_law_that_cannot_apply_is_left_out() {
    let data = prepared(&normal(100, 4), WHOLE_LINE, None);
    let needs_positive = [NamedLaw::Exponential, NamedLaw::Lognormal, NamedLaw::Gamma, NamedLaw::Pareto];
    assert!(needs_positive.iter().all(|&name| Fitter::new(&data).fit(name).is_none()));
}

#[test]
fn the_description_is_in_the_users_units() {
    let data = prepared(&[1000.0, 3000.0], WHOLE_LINE, Some(0.0));
    let law = fitted(&Parametric::new(Some(vec![NamedLaw::Normal])), &data, 0);
    assert_eq!(law.describe().unwrap().text, "mean 2000, sd 1000");
}
