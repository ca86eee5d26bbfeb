use super::*;
use rand_distr::{Cauchy, Exp1, Poisson, StandardUniform, Zipf};

const SIZES: [usize; 5] = [30, 200, 1500, 5000, 100_000];

#[test]
fn independent_rows_count_in_full() {
    let in_full = |values: Vec<f64>| is_near(size(&values), values.len() as f64, 0.02);
    assert_usually(&SIZES, |n, seed| in_full(draw(StandardUniform, n, seed)));
    assert_usually(&SIZES, |n, seed| in_full(draw(Poisson::new(4.0).unwrap(), n, seed)));
    assert_usually(&SIZES, |n, seed| in_full(draw(Zipf::new(1e6, 1.5).unwrap(), n, seed)));
    assert_usually(&SIZES, |n, seed| in_full(mapped(&normal(5.0, 1.0, n, seed), |x| f64::from(x as f32))));
    for unit in [1e-5, 0.001, 0.02, 0.3] {
        assert_usually(&SIZES[1..], |n, seed| in_full(rounded(&normal(0.0, 1.0, n, seed), unit)));
        assert_usually(&SIZES[1..], |n, seed| in_full(rounded(&draw(Exp1, n, seed), unit)));
        assert_usually(&SIZES[1..], |n, seed| {
            in_full(rounded(&draw(Cauchy::new(0.0, 1.0).unwrap(), n, seed), unit))
        });
    }
}

#[test]
fn stacked_copies_count_once() {
    for copies in [2, 10] {
        let once = |values: Vec<f64>| is_near(size(&values.repeat(copies)), values.len() as f64, 0.25);
        assert_usually(&SIZES, |n, seed| once(normal(0.0, 1.0, n, seed)));
        assert_usually(&SIZES[1..], |n, seed| once(rounded(&normal(0.0, 1.0, n, seed), 0.001)));
        assert_usually(&SIZES[1..], |n, seed| once(rounded(&normal(0.0, 1.0, n, seed), 0.1)));
    }
}

/// A resample has twice the noise of the sample that it was drawn from.
#[test]
fn a_resample_counts_for_half() {
    let half =
        |values: Vec<f64>, seed| is_near(size(&resampled(&values, seed)), values.len() as f64 / 2.0, 0.3);
    assert_usually(&SIZES[1..], |n, seed| half(normal(0.0, 1.0, n, seed), seed));
    assert_usually(&SIZES[1..], |n, seed| half(rounded(&normal(0.0, 1.0, n, seed), 0.001), seed));
}
