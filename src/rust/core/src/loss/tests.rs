use std::f64::consts::{LN_2, PI};

use super::*;
use crate::law::{tabulate_density, tabulate_distribution};
use crate::numeric::{normal_cdf, normal_pdf};
use crate::sample::Atom;

fn each(function: impl Fn(f64) -> f64) -> impl Fn(&[f64]) -> Result<Vec<f64>> {
    move |points| Ok(points.iter().map(|&point| function(point)).collect())
}

fn from_cdf(cdf: impl Fn(f64) -> f64) -> Fitted {
    tabulate_distribution(&each(cdf), &[], "cdf").unwrap().into()
}

fn from_density(density: impl Fn(f64) -> f64) -> Fitted {
    tabulate_density(&each(density), &[], "density").unwrap().into()
}

fn uniform(lo: f64, hi: f64) -> Fitted {
    Shape::histogram(vec![lo, hi], vec![1.0]).into()
}

fn normal(mean: f64, sd: f64) -> Fitted {
    from_cdf(|x| normal_cdf((x - mean) / sd))
}

fn cauchy(centre: f64) -> Fitted {
    from_cdf(|x| 0.5 + (x - centre).atan() / PI)
}

/// The law on [0, 1] whose distribution function is a power.
fn power(exponent: f64) -> Fitted {
    from_cdf(|x| x.clamp(0.0, 1.0).powf(exponent))
}

fn loss(kind: Loss, estimate: &Fitted, truth: &Fitted) -> f64 {
    Comparison::new(estimate, truth).loss(kind, None).unwrap()
}

#[track_caller]
fn assert_close(found: f64, exact: f64) {
    assert!((found / exact - 1.0).abs() < 3e-3, "{found} is not {exact}");
}

#[test]
fn shifted_normals_match_closed_forms_on_any_scale() {
    for (shift, sd) in [(0.01, 1.0), (1.0, 1.0), (0.5, 1e-200), (0.5, 1e200)] {
        let (t, s) = (normal(shift * sd, sd), normal(0.0, sd));
        assert_close(loss(Loss::Hellinger, &t, &s), 1.0 - (-shift * shift / 8.0).exp());
        assert_close(loss(Loss::L1, &t, &s), 4.0 * normal_cdf(shift / 2.0) - 2.0);
        assert_close(loss(Loss::L2, &t, &s), (1.0 - (-shift * shift / 4.0).exp()) / (PI.sqrt() * sd));
        assert_close(loss(Loss::KullbackLeibler, &t, &s), shift * shift / 2.0);
    }
}

#[test]
fn heavy_tails_match_closed_forms() {
    assert_close(loss(Loss::KullbackLeibler, &cauchy(1.0), &cauchy(0.0)), 1.25_f64.ln());
    assert_close(loss(Loss::L1, &cauchy(1.0), &cauchy(0.0)), 4.0 / PI * 0.5_f64.atan());
    let pareto = |a: f64| from_density(move |x| if x > 1.0 { a * x.powf(-a - 1.0) } else { 0.0 });
    assert_close(loss(Loss::Hellinger, &pareto(0.6), &pareto(0.5)), 1.0 - 0.3_f64.sqrt() / 0.55);
}

#[test]
fn poles_and_zeros_match_closed_forms() {
    for a in [0.1, 0.5, 0.7, 2.0, 3.0] {
        let by_density = from_density(|x| if 0.0 < x && x < 1.0 { a * x.powf(a - 1.0) } else { 0.0 });
        for s in [power(a), by_density] {
            assert_close(loss(Loss::Hellinger, &uniform(0.0, 1.0), &s), 1.0 - 2.0 * a.sqrt() / (a + 1.0));
            assert_close(loss(Loss::KullbackLeibler, &uniform(0.0, 1.0), &s), a.ln() - 1.0 + 1.0 / a);
        }
    }
    assert_close(loss(Loss::L2, &uniform(0.0, 1.0), &power(0.7)), 0.49 / 0.4 - 1.0);
}

#[test]
fn a_pole_can_make_l2_infinite_but_a_narrow_spike_cannot() {
    for pole in [power(0.5), power(0.2), from_cdf(|x| 1.0 - (1.0 - x.clamp(0.0, 1.0)).sqrt())] {
        assert_eq!(loss(Loss::L2, &uniform(0.0, 1.0), &pole), f64::INFINITY);
        assert_eq!(loss(Loss::L2, &pole, &uniform(0.0, 1.0)), f64::INFINITY);
        assert_eq!(loss(Loss::L2, &pole, &pole), 0.0);
    }
    for sd in [1e-5, 1e-7, 1e-9] {
        assert_close(loss(Loss::L2, &normal(0.0, sd), &normal(0.0, 1.0)), 0.5 / (PI.sqrt() * sd));
    }
}

#[test]
fn kullback_leibler_is_infinite_where_its_integral_diverges() {
    let against = |log_estimate: fn(f64) -> f64, truth: &Fitted| {
        let estimate = from_density(|x| log_estimate(x).exp());
        Comparison::new(&estimate, truth).loss(Loss::KullbackLeibler, Some(&each(log_estimate))).unwrap()
    };
    let log_laplace = |x: f64| -x.abs() - LN_2;
    assert_eq!(against(log_laplace, &cauchy(0.0)), f64::INFINITY);
    // Student's law with two degrees of freedom has tails nearly as heavy, but a finite mean.
    let student = from_cdf(|x| 0.5 + 0.5 * x / x.hypot(2.0_f64.sqrt()));
    let student_entropy = 3.0 - 1.5 * LN_2;
    assert_close(against(log_laplace, &student), 2.0_f64.sqrt() + LN_2 - student_entropy);

    assert_eq!(loss(Loss::KullbackLeibler, &uniform(-3.0, 3.0), &normal(0.0, 1.0)), f64::INFINITY);
    let matterhorn = from_cdf(|x| if x > 0.0 { -1.0 / x.ln().min(-1.0) } else { 0.0 });
    assert_eq!(loss(Loss::KullbackLeibler, &uniform(0.0, 1.0), &matterhorn), f64::INFINITY);
}

#[test]
fn atoms_count_as_masses() {
    let flat = uniform(0.0, 1.0);
    let spiked = Fitted::new(flat.shape.clone(), vec![Atom { value: 0.5, mass: 0.36 }]);
    assert_close(loss(Loss::Hellinger, &spiked, &flat), 0.2);
    assert_close(loss(Loss::L1, &spiked, &flat), 0.72);
    assert_close(loss(Loss::KullbackLeibler, &spiked, &flat), -(0.64_f64.ln()));
    assert_eq!(loss(Loss::KullbackLeibler, &flat, &spiked), f64::INFINITY);
    assert_eq!(loss(Loss::L2, &spiked, &flat), f64::INFINITY);
}

#[test]
fn a_histogram_matches_a_plain_riemann_sum() {
    let breaks: Vec<f64> = (-12..=12).map(|i| f64::from(i) / 4.0).collect();
    let mass = breaks.windows(2).map(|bin| normal_cdf(bin[1]) - normal_cdf(bin[0])).collect();
    let histogram = Fitted::from(Shape::histogram(breaks, mass));
    let riemann = |term: fn(f64, f64) -> f64| {
        let points = (-80_000..80_000).map(|i| (f64::from(i) + 0.5) * 1e-4);
        1e-4 * points.map(|x| term(histogram.density(x), normal_pdf(x))).sum::<f64>()
    };
    let found = |kind| loss(kind, &histogram, &normal(0.0, 1.0));
    assert_close(found(Loss::Hellinger), riemann(|t, s| 0.5 * (t.sqrt() - s.sqrt()).powi(2)));
    assert_close(found(Loss::L1), riemann(|t, s| (t - s).abs()));
    assert_close(found(Loss::L2), riemann(|t, s| (t - s).powi(2)));
}
