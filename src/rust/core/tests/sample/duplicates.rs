use super::*;
use rand_distr::{Cauchy, Exp1, Poisson, StandardUniform, Zipf};

const SIZES: [usize; 5] = [30, 200, 1500, 5000, 100_000];

/// The effective size of the samples that `make` gives, over their rows, on average.
fn mean_share(n: usize, make: impl Fn(usize, u64) -> Vec<f64>) -> f64 {
    (0..seeds_for(n)).map(|seed| size(&make(n, seed)) / n as f64).sum::<f64>() / seeds_for(n) as f64
}

#[test]
fn exact_rows_count_in_full() {
    assert_usually(&SIZES, |n, seed| is_near(size(&draw(StandardUniform, n, seed)), n as f64, 1e-9));
    let single_precision = |n, seed| mapped(&normal(5.0, 1.0, n, seed), |x| f64::from(x as f32));
    assert_usually(&SIZES, |n, seed| is_near(size(&single_precision(n, seed)), n as f64, 0.02));
}

/// The test for copies gives a false alarm now and then, which may halve the size.
#[test]
fn rounded_rows_count_nearly_in_full() {
    let check = |kind: &str, make: &dyn Fn(usize, u64) -> Vec<f64>| {
        for n in [200, 1500, 5000] {
            assert!(mean_share(n, make) > 0.9, "{kind}, n = {n}: {}", mean_share(n, make));
        }
    };
    check("Poisson", &|n, seed| draw(Poisson::new(4.0).unwrap(), n, seed));
    check("Zipf", &|n, seed| draw(Zipf::new(1e6, 1.5).unwrap(), n, seed));
    for unit in [1e-5, 0.001, 0.02, 0.3] {
        check("normal", &|n, seed| rounded(&normal(0.0, 1.0, n, seed), unit));
        check("exponential", &|n, seed| rounded(&draw(Exp1, n, seed), unit));
        check("Cauchy", &|n, seed| rounded(&draw(Cauchy::new(0.0, 1.0).unwrap(), n, seed), unit));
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

#[test]
fn a_resample_of_coarse_data_counts_for_less() {
    for n in [100, 1000, 5000] {
        let share = mean_share(n, |n, seed| resampled(&rounded(&normal(0.0, 1.0, n, seed), 0.1), seed));
        assert!((0.4..0.75).contains(&share), "n = {n}: {share}");
    }
}

/// With so many cells, the last stretch has only two.
#[test]
fn two_clumps_at_the_end_of_a_long_lattice_count_once_each() {
    let mut values: Vec<f64> = (0..16_384).map(f64::from).collect();
    values.extend([16_385.0, 16_387.0].repeat(4));
    let sample = Sample::prepare(Input::plain(&values), Keep::Every, &Runner::unwatched(1)).unwrap();
    let blocks = sample.data.unwrap().blocks;
    assert!(blocks[16_384..].iter().map(|block| (block.rows, block.units)).eq([(4, 1), (4, 1)]));
}
