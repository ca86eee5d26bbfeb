use super::*;
use rand_distr::{Binomial, Exp1, LogNormal, Poisson};
use vfold_core::sample::Rounding;

const SIZES: [usize; 5] = [30, 200, 1500, 5000, 100_000];

fn has_unit(values: &[f64], unit: f64, share: f64) -> bool {
    matches!(plain(values).rounding, Rounding::Even(found) if is_near(found, unit, share))
}

fn tenths(n: usize, seed: u64) -> Vec<f64> {
    rounded(&normal(37.0, 0.8, n, seed), 0.1)
}

fn ratings(n: usize, seed: u64) -> Vec<f64> {
    draw(Binomial::new(4, 0.55).unwrap().map(|successes| successes as f64 + 1.0), n, seed)
}

fn significant(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap()
}

#[test]
fn continuous_data_are_exact() {
    assert_usually(&[2, 3, 5, 30, 1000, 5000], |n, seed| {
        plain(&normal(0.0, 1.0, n, seed)).rounding == Rounding::Exact
    });
}

#[test]
fn the_unit_follows_a_change_of_units() {
    for (factor, offset) in [(1.0, 0.0), (1.8, 32.0), (1e-300, 0.0), (1e300, 0.0), (3000.0, 1.7e9)] {
        assert_usually(&SIZES, |n, seed| {
            has_unit(&mapped(&tenths(n, seed), |x| factor * x + offset), 0.1 * factor, 1e-8)
        });
    }
}

#[test]
fn the_unit_survives_single_precision() {
    assert_usually(&SIZES, |n, seed| {
        has_unit(&mapped(&tenths(n, seed), |x| f64::from((x + 1000.0) as f32)), 0.1, 1e-3)
    });
}

#[test]
fn the_unit_survives_cancellation() {
    assert_usually(&SIZES, |n, seed| {
        let (prices, changes) =
            (rounded(&normal(2e4, 9e3, n, !seed), 0.01), rounded(&normal(0.0, 0.03, n, seed), 0.01));
        let differences: Vec<f64> =
            prices.iter().zip(changes).map(|(price, change)| price + change - price).collect();
        has_unit(&differences, 0.01, 1e-6) && plain(&differences).atoms.is_empty()
    });
}

#[test]
fn the_first_of_two_roundings_is_found() {
    for (first, second) in
        [(2.54, 1.0), (2.54, 0.1), (1.8, 1.0), (1.0 / 1.8, 0.1), (1.609, 1.0), (1.0 / 12.0, 0.01)]
    {
        let twice = |n, seed| rounded(&rounded(&normal(67.3 * first, 4.0 * first, n, seed), first), second);
        assert_usually(&[300, 1500, 100_000], |n, seed| has_unit(&twice(n, seed), first, 0.06));
    }
}

#[test]
fn counts_and_ratings_have_unit_one() {
    assert_usually(&SIZES, |n, seed| has_unit(&ratings(n, seed), 1.0, 1e-12));
    for mean in [0.2, 3.0, 40.0, 400.0] {
        assert_usually(&SIZES, |n, seed| has_unit(&draw(Poisson::new(mean).unwrap(), n, seed), 1.0, 1e-12));
    }
    let heavy = |n, seed| mapped(&draw(Exp1, n, seed), |e: f64| (1.5 * e).exp().floor());
    assert_usually(&SIZES, |n, seed| has_unit(&heavy(n, seed), 1.0, 1e-12));
}

#[test]
fn a_thinly_filled_lattice_keeps_its_unit() {
    for sd in [1.0, 3.0, 9.0, 30.0] {
        let sparse = |n, seed| rounded(&normal(0.0, sd, n, seed), 0.1);
        assert_usually(&[50, 150, 500, 1500], |n, seed| has_unit(&sparse(n, seed), 0.1, 1e-9));
    }
}

#[test]
fn stray_values_do_not_hide_the_unit() {
    for (stray, share) in [(2.5, 0.0), (99.9, 0.0), (1e12 / 7.0, 0.0), (3.27, 0.15), (3.5, 0.03)] {
        let spoilt = |n, seed| with_copies(&ratings(n, seed), stray, 1 + (share * n as f64) as usize);
        assert_usually(&SIZES[1..], |n, seed| has_unit(&spoilt(n, seed), 1.0, 1e-9));
    }
    let some_finer = |n: usize, seed| {
        [rounded(&normal(70.0, 9.0, n, seed), 1.0), rounded(&normal(70.0, 9.0, n / 20, !seed), 0.1)]
    };
    assert_usually(&SIZES[1..], |n, seed| has_unit(&some_finer(n, seed).concat(), 1.0, 0.02));
}

#[test]
fn cells_of_varying_width_leave_no_gaps_in_the_bulk() {
    let is_gapless = |values: Vec<f64>| {
        let sample = plain(&values);
        let data = sample.data.unwrap();
        let before_gaps = data.blocks.windows(2).filter(|pair| pair[1].lo - pair[0].hi > 1e-9);
        sample.atoms.is_empty() && before_gaps.map(|pair| pair[0].weight).sum::<f64>() < 0.1
    };
    let skewed = |n, seed| draw(LogNormal::new(2.0, 1.0).unwrap(), n, seed);
    assert_usually(&[1500, 100_000], |n, seed| is_gapless(mapped(&skewed(n, seed), |x| significant(x, 2))));
    assert_usually(&SIZES[1..], |n, seed| is_gapless(mapped(&skewed(n, seed), |x| significant(x, 1))));
    for mean in [3.0, 8.0, 30.0] {
        let counts = |n, seed| draw(Poisson::new(mean).unwrap(), n, seed);
        assert_usually(&SIZES[1..], |n, seed| is_gapless(mapped(&counts(n, seed), f64::ln_1p)));
        assert_usually(&SIZES[1..], |n, seed| is_gapless(mapped(&counts(n, seed), f64::sqrt)));
    }
    assert_usually(&SIZES[1..], |n, seed| is_gapless(mapped(&skewed(n, seed), |x| (x / 3.0).ceil().ln())));
}

#[test]
fn a_given_resolution_overrules_detection() {
    let values = tenths(200, 1);
    let with = |unit| prepared(Input { resolution: Some(unit), ..Input::plain(&values) });
    assert_eq!(with(0.5).rounding, Rounding::Even(0.5));
    assert_eq!(with(0.0).rounding, Rounding::Exact);
    assert!(is_near(with(0.0).data.unwrap().size, 200.0, 1e-12));
}
