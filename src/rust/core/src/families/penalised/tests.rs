use super::banded::Banded;
use super::*;
use crate::numeric::{evenly, normal_cdf};
use crate::sample::WHOLE_LINE;
use crate::testing::{normal, prepared, uniform};

#[test]
fn a_banded_solution_and_inverse_agree_with_the_full_matrix() {
    let (size, draws) = (12, uniform(60, 1));
    let mut full: Vec<Vec<f64>> =
        (0..size).map(|i| (0..size).map(|j| f64::from(i == j) * draws[i]).collect()).collect();
    let mut banded = Banded::diagonal(draws[..size].iter().copied());
    for at in 0..size - 3 {
        let vector: [f64; 4] = std::array::from_fn(|i| draws[size + 4 * at + i] - 0.5);
        banded.add_outer(at, 7.0, vector);
        (0..16).for_each(|k| full[at + k / 4][at + k % 4] += 7.0 * vector[k / 4] * vector[k % 4]);
    }
    let factor = banded.factored().unwrap();
    for (place, diagonal) in factor.inverse_diagonal().into_iter().enumerate() {
        let mut column: Vec<f64> = (0..size).map(|i| f64::from(i == place)).collect();
        factor.solve(&mut column);
        assert!((column[place] - diagonal).abs() < 1e-9);
        for (i, row) in full.iter().enumerate() {
            let product: f64 = row.iter().zip(&column).map(|(a, b)| a * b).sum();
            assert!((product - f64::from(i == place)).abs() < 1e-9);
        }
    }
}

#[test]
fn each_penalty_finds_two_peaks_in_exact_and_in_rounded_data() {
    let shifted =
        normal(3000, 2).into_iter().enumerate().map(|(i, z)| if i % 2 == 0 { z } else { 6.0 + 2.0 * z });
    let exact: Vec<f64> = shifted.collect();
    let rounded: Vec<f64> = exact.iter().map(|value| value.round()).collect();
    for (values, penalty) in
        [&exact, &rounded].into_iter().flat_map(|v| [(v, Penalty::Even), (v, Penalty::Adaptive)])
    {
        let data = prepared(values, WHOLE_LINE, None);
        let law = self_tuned(&data, penalty).unwrap();
        for point in evenly(-4.0, 14.0, 40) {
            let truth = 0.5 * (normal_cdf(point) + normal_cdf((point - 6.0) / 2.0));
            assert!((law.cdf(&[data.frame.inward(point)])[0] - truth).abs() < 0.02, "{penalty:?} at {point}");
        }
    }
}
