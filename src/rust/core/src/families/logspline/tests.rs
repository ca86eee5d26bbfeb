use super::design::{Knot, KnotKind};
use super::*;
use crate::numeric::{evenly, normal_cdf};
use crate::sample::WHOLE_LINE;
use crate::testing::{fitted, normal, prepared, uniform};

fn grown(data: &Data, knots: usize) -> SplinePath {
    let mut path = SplinePath::new(data, true).unwrap();
    (0..knots).for_each(|_| assert!(path.grow()));
    path
}

fn skewed() -> Data {
    prepared(&normal(800, 3).iter().map(|z| (0.7 * z).exp()).collect::<Vec<_>>(), WHOLE_LINE, None)
}

fn knots_of(design: &Design) -> impl Iterator<Item = Knot> + '_ {
    let cells = design.halves.iter().flat_map(|half| half.cells.start..half.beyond);
    cells.flat_map(|cell| KnotKind::ALL.map(|kind| Knot { cell, kind }))
}

/// The squared Hellinger distance to the law with distribution function `truth`.
fn loss(law: &BoxedLaw, data: &Data, truth: impl Fn(f64) -> f64, (lo, hi): (f64, f64)) -> f64 {
    let points: Vec<f64> = evenly(lo, hi, 4000).collect();
    let levels = law.cdf(&points.iter().map(|&point| data.frame.inward(point)).collect::<Vec<_>>());
    let overlap =
        |i: usize| ((levels[i] - levels[i - 1]) * (truth(points[i]) - truth(points[i - 1]))).max(0.0).sqrt();
    1.0 - (1..points.len()).map(overlap).sum::<f64>()
}

#[test]
fn running_sums_equal_direct_ones() {
    let SplinePath { design, spline, .. } = grown(&skewed(), 2);
    let weights = &spline.expected;
    let (products, squares) =
        (score_tests::products(&design, |cell| weights[cell]), score_tests::squares(&design, weights));
    for knot in knots_of(&design) {
        let index = knot.kind as usize * weights.len() + knot.cell;
        for (power, fast) in [(1, products[index]), (2, squares[index])] {
            let direct: f64 = design
                .function(knot)
                .iter()
                .zip(weights)
                .map(|(value, weight)| weight * value.powi(power))
                .sum();
            assert!((fast / direct - 1.0).abs() < 1e-10, "{knot:?}");
        }
    }
}

#[test]
fn score_tests_foretell_small_gains() {
    let data = prepared(&normal(100_000, 1), WHOLE_LINE, None);
    let SplinePath { design, spline, .. } = grown(&data, 0);
    let spline = spline.with_knot(&design, Knot { cell: 10, kind: KnotKind::Corner }).unwrap();
    let tests = ScoreTests::new(&design, &spline);
    let is_central = |knot: &Knot| design.cells[knot.cell].near < 1.0 && *knot != spline.knots[0];
    let (additions, exchanges) = (tests.additions(), tests.exchanges(&spline, 0));
    for knot in knots_of(&design).filter(is_central).step_by(7) {
        let added = spline.with_knot(&design, knot).unwrap().merit() - spline.merit();
        let exchanged = spline.exchanged(&design, 0, Some(knot)).unwrap().merit() - spline.merit();
        assert!((added - additions.of(knot)).abs() < 0.15, "{knot:?}");
        assert!((exchanged - exchanges.of(knot)).abs() < 0.3, "{knot:?}: {exchanged} {}", exchanges.of(knot));
    }
}

#[test]
fn each_knot_raises_the_merit_or_costs_its_handicap() {
    let mut path = grown(&skewed(), 0);
    for _ in 0..12 {
        let before = path.spline.merit();
        let first_choice = path.tests.best_additions()[0];
        assert!(path.grow());
        assert!(path.spline.merit() >= before - first_choice.kind.handicap() - 1e-9);
    }
}

#[test]
fn the_law_has_the_masses_of_the_regression() {
    let data = skewed();
    let path = grown(&data, 4);
    let law = path.law();

    for (cell, expected) in path.design.cells.iter().zip(&path.spline.expected) {
        let levels = law.cdf(&[cell.borders.0.min(cell.borders.1), cell.borders.0.max(cell.borders.1)]);
        assert!(((levels[1] - levels[0]) * data.size - expected).abs() < 0.02 * expected + 0.1);
    }
}

#[test]
fn no_knot_recovers_a_normal_law() {
    let data = prepared(&normal(50_000, 4), WHOLE_LINE, None);
    let law = fitted(&Logspline::new(&data, Some(vec![0])), &data, 0);
    assert!(loss(&law, &data, normal_cdf, (-7.0, 7.0)) < 2.0 / data.size);
}

#[test]
fn steps_get_jumps() {
    let values: Vec<f64> =
        uniform(1500, 6).iter().map(|&u| if u < 0.8 { u / 0.8 } else { 5.0 * u - 3.0 }).collect();
    let data = prepared(&values, WHOLE_LINE, None);
    let law = fitted(&Logspline::new(&data, Some(vec![3])), &data, 0);
    assert!(law.describe().unwrap().text.contains("jumps"));
    let levels = law.cdf(&[0.97, 0.98, 1.02, 1.03].map(|point| data.frame.inward(point)));
    assert!(levels[1] - levels[0] > 3.0 * (levels[3] - levels[2]));
    let truth = |x: f64| 0.8 * x.clamp(0.0, 1.0) + 0.2 * (x - 1.0).clamp(0.0, 1.0);
    assert!(loss(&law, &data, truth, (-1.0, 3.0)) < 5.0 / data.size);
}

#[test]
fn a_few_knots_follow_a_power_tail() {
    let values: Vec<f64> = uniform(2000, 7).iter().map(|u| u.recip()).collect();
    let data = prepared(&values, WHOLE_LINE, None);
    let law = fitted(&Logspline::new(&data, Some(vec![3])), &data, 0);
    for point in [10.0, 100.0] {
        let tail = 1.0 - law.cdf(&[data.frame.inward(point)])[0];
        assert!((tail * point).ln().abs() < 0.4, "{tail} beyond {point}");
    }
}

#[test]
fn averaging_lowers_the_risk() {
    let truth = |x: f64| 1.0 / (1.0 + (-x).exp());
    let (mut single, mut averaged) = (0.0, 0.0);
    for seed in 0..100 {
        let values: Vec<f64> = uniform(500, seed).iter().map(|u| (u / (1.0 - u)).ln()).collect();
        let data = prepared(&values, WHOLE_LINE, None);
        let mut path = SplinePath::new(&data, false).unwrap();
        assert!((0..3).all(|_| path.grow()));
        let risk = |law| loss(&law, &data, truth, (-20.0, 20.0));
        single += risk(fitted(&Logspline::new(&data, Some(vec![3])), &data, 0));
        averaged += risk(super::averaged(&path.design, &path.spline, DRAWS));
    }
    assert!(averaged < 0.8 * single, "{averaged} against {single}");
}
