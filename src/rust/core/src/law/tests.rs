use std::f64::consts::PI;

use proptest::prelude::*;

use super::*;
use crate::numeric::{evenly, normal_cdf, normal_pdf};
use crate::sample::{Atom, Frame};
use crate::{Error, Result};

const NO_BOUNDS: (f64, f64) = (f64::NEG_INFINITY, f64::INFINITY);

fn each(function: impl Fn(f64) -> f64) -> impl Fn(&[f64]) -> Result<Vec<f64>> {
    move |points| Ok(points.iter().map(|&point| function(point)).collect())
}

fn from_cdf(cdf: impl Fn(f64) -> f64) -> Shape {
    tabulate_distribution(&each(cdf), &[], "cdf").unwrap()
}

fn trapezoids((x, y): &(Vec<f64>, Vec<f64>)) -> f64 {
    x.windows(2).zip(y.windows(2)).map(|(x, y)| 0.5 * (x[1] - x[0]) * (y[0] + y[1])).sum()
}

fn any_shape() -> impl Strategy<Value = Shape> {
    let piece = (0.01..2.0, 0.01..1.0, 0.0..=3.0, 0.0..=3.0);
    prop::collection::vec(piece, 1..12).prop_map(|pieces: Vec<(f64, f64, f64, f64)>| {
        let knots = crate::numeric::cumulate(pieces.iter().map(|piece| piece.0));
        let (left, right) = pieces.iter().map(|piece| (piece.2, piece.3)).unzip();
        Shape::new(knots, pieces.iter().map(|piece| piece.1).collect(), left, right)
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn walking_agrees_with_searching(shape in any_shape()) {
        let points = crate::numeric::sorted_distinct(evenly(-1.0, 25.0, 99).chain(shape.knots()).collect());
        prop_assert_eq!(shape.cdf(&points), each(|x| shape.cdf_at(x))(&points).unwrap());
        prop_assert_eq!(shape.densities(&points), each(|x| shape.density_at(x))(&points).unwrap());
    }

    #[test]
    fn quantiles_invert_the_distribution_function(shape in any_shape(), p in 0.0..=1.0) {
        prop_assert!((shape.cdf_at(shape.quantile(p)) - p).abs() < 1e-11);
    }

    #[test]
    fn tabulating_a_shape_gives_it_back(shape in any_shape(), p in 0.001..0.999) {
        let point = shape.quantile(p);
        let by_density = tabulate_density(&each(|x| shape.density_at(x)), &shape.knots, "shape").unwrap();
        prop_assert!((by_density.cdf_at(point) - p).abs() < 1e-6);
        prop_assert!((tabulate(&shape).unwrap().cdf_at(point) - p).abs() < 1e-4);
    }

    #[test]
    fn trapezoids_on_the_curve_hold_the_mass(shape in any_shape()) {
        prop_assert!((trapezoids(&Fitted::from(shape).curve()) - 1.0).abs() < 5e-3);
    }
}

#[test]
fn a_normal_table_is_small_accurate_and_has_one_mode() {
    struct Normal;
    impl Law for Normal {
        fn terms(&self) -> Option<Vec<Term>> {
            None
        }

        fn far_log_density(&self, _point: f64) -> Option<f64> {
            None
        }

        fn cdf(&self, points: &[f64]) -> Vec<f64> {
            points.iter().map(|&point| normal_cdf(point)).collect()
        }
        fn knots(&self) -> Vec<f64> {
            vec![-6.0, 0.0, 6.0]
        }
    }
    let shape = tabulate(&Normal).unwrap();
    assert!(shape.pieces() < 150, "{} pieces", shape.pieces());
    for x in evenly(-5.0, 5.0, 1000) {
        assert!((shape.density_at(x) / normal_pdf(x) - 1.0).abs() < 1e-3, "at {x}");
        assert!((shape.cdf_at(x) - normal_cdf(x)).abs() < 1e-5, "at {x}");
    }
    let heights = shape.densities(&evenly(-5.0, 5.0, 100_001).collect::<Vec<f64>>());
    let rises: Vec<bool> = heights.windows(2).step_by(50).map(|pair| pair[1] > pair[0]).collect();
    assert_eq!(rises.windows(2).filter(|pair| pair[0] != pair[1]).count(), 1);
}

#[test]
fn a_histogram_keeps_its_flat_pieces() {
    let histogram = Shape::histogram(vec![0.1, 0.7, 1.3, 1.9], vec![1.0, 0.0, 3.0]);
    assert_eq!(tabulate(&histogram).unwrap(), histogram);
}

#[test]
fn knots_that_differ_by_rounding_leave_no_dip() {
    let knots = [0.0, 1e-17, 0.3, 0.1 * 3.0, 0.3 + 3e-16, 0.5, 0.5 + 1e-6];
    let shape = tabulate_distribution(&each(normal_cdf), &knots, "cdf").unwrap();
    for x in knots {
        assert!(!shape.is_flat(shape.piece_of(x).unwrap()), "a stair at {x}");
        assert!((shape.density_at(x) / normal_pdf(x) - 1.0).abs() < 1e-3, "at {x}");
    }
}

#[test]
fn mass_is_found_far_from_any_hint() {
    for (mean, sd) in [(0.0, 1e-100), (1000.0, 1.0), (-1.7e9, 1e6), (0.0, 1e100)] {
        let shape = tabulate_density(&each(|x| normal_pdf((x - mean) / sd) / sd), &[], "normal").unwrap();
        assert!(((shape.quantile(normal_cdf(1.0)) - mean) / sd - 1.0).abs() < 1e-3, "{mean}, {sd}");
    }
}

#[test]
fn a_function_without_mass_one_is_refused() {
    let refused = |result: Result<Shape>| matches!(result, Err(Error::NotADensity { .. }));
    for factor in [0.0, 0.98, 1.02, f64::NAN] {
        assert!(refused(tabulate_density(&each(|x| factor * normal_pdf(x)), &[], "f")), "{factor}");
        assert!(refused(tabulate_distribution(&each(|x| factor * normal_cdf(x)), &[], "f")), "{factor}");
    }
    assert!(refused(tabulate_density(&each(|_| 1.0), &[], "f")));
    assert!(refused(tabulate_distribution(&each(|x| normal_cdf(-x)), &[], "f")));
}

#[test]
fn the_curve_is_even_only_where_that_shows_the_density() {
    let curve = |shape: Shape| Fitted::from(shape).curve();
    assert_eq!(curve(from_cdf(normal_cdf)).0.len(), 512);
    let far_apart = from_cdf(|x| 0.5 * normal_cdf(x) + 0.5 * normal_cdf(x - 1e9));
    for shape in [far_apart, from_cdf(|x| 0.5 + x.atan() / PI), from_cdf(|x| x.clamp(0.0, 1.0).powf(0.2))] {
        assert!((trapezoids(&curve(shape)) - 1.0).abs() < 5e-3);
    }
}

#[test]
fn the_curve_steps_sharply_beside_a_wide_bin() {
    for start in [0.0, 1e12] {
        let breaks = [-1e9, 0.0, 1e-3, 1e9].map(|offset| start + offset);
        let fit = Fitted::from(Shape::histogram(breaks.to_vec(), vec![0.1, 0.8, 0.1]));
        assert!((trapezoids(&fit.curve()) - 1.0).abs() < 5e-3, "from {start}");
    }
}

#[test]
fn atoms_count_in_the_distribution_and_its_quantiles() {
    let atoms = vec![Atom { value: 0.5, mass: 0.25 }, Atom { value: 3.0, mass: 0.25 }];
    let fit = Fitted::new(Shape::histogram(vec![0.0, 1.0], vec![1.0]), atoms);
    assert_eq!([0.25, 0.5, 2.0, 3.0].map(|x| fit.cdf(x)), [0.125, 0.5, 0.75, 1.0]);
    assert_eq!(
        [0.125, 0.3, 0.625, 0.75, 0.8, 1.0].map(|p| fit.quantile(p)),
        [0.25, 0.5, 0.75, 1.0, 3.0, 3.0]
    );
    assert_eq!((fit.density(0.2), fit.mass_at(0.5), fit.mass_at(0.6)), (0.5, 0.25, 0.0));
}

#[test]
fn a_bump_narrower_than_doubles_becomes_an_atom() {
    let shape = Shape::histogram(vec![0.0, 1e-30, 2e-30, 1.0], vec![0.25, 0.25, 0.5]);
    let fit = Fitted::from_working(
        shape,
        &[],
        (Frame { centre: 1.0, scale: 1.0 }, 1.0, 1.0),
        NO_BOUNDS,
        Vec::new(),
    );
    assert_eq!(fit.atoms, [Atom { value: 1.0, mass: 0.5 }]);
    assert_eq!(fit.cdf(1.5), 0.75);
}

#[test]
fn a_truncated_law_is_scaled_back_to_mass_one() {
    let half = Truncated::boxed(Box::new(from_cdf(normal_cdf)), (0.0, f64::INFINITY));
    let shape = tabulate(half.as_ref()).unwrap();
    assert_eq!(shape.knots[0], 0.0);
    assert!((shape.density_at(1.0) / normal_pdf(1.0) - 2.0).abs() < 2e-3);
}
