use super::em::Component;
use super::*;
use crate::numeric::{evenly, normal_pdf};
use crate::sample::WHOLE_LINE;
use crate::testing::{fitted, normal, prepared, uniform};

/// Draws from (weight, mean, sd) triples.
fn draws(parts: &[(f64, f64, f64)], n: usize) -> Vec<f64> {
    let draw = |(mut level, z): (f64, f64)| {
        let holds = |part: &&(f64, f64, f64)| {
            level -= part.0;
            level < 0.0
        };
        parts.iter().find(holds).map_or(z, |(_, mean, sd)| mean + sd * z)
    };
    uniform(n, 1).into_iter().zip(normal(n, 2)).map(draw).collect()
}

/// In the user's units, by ascending mean.
fn components(data: &Data, count: usize) -> Vec<Component> {
    let mut search = MixturePath::new(data).unwrap();
    (1..count).for_each(|_| assert!(search.grow()));
    let outward = |old: &Component| Component {
        mean: data.frame.outward(old.mean),
        sd: old.sd * data.frame.scale,
        ..*old
    };
    let mut found: Vec<Component> = search.fit.components.iter().map(outward).collect();
    found.sort_by(|a, b| a.mean.total_cmp(&b.mean));
    found
}

/// One step of the textbook algorithm, on every value.
fn slow_step(values: &[f64], components: &[Component]) -> Vec<Component> {
    let height = |part: &Component, x: f64| part.weight * normal_pdf((x - part.mean) / part.sd) / part.sd;
    let updated = |part: &Component| {
        let share = |x: f64| height(part, x) / components.iter().map(|other| height(other, x)).sum::<f64>();
        let total: f64 = values.iter().map(|&x| share(x)).sum();
        let mean = values.iter().map(|&x| share(x) * x).sum::<f64>() / total;
        let variance = values.iter().map(|&x| share(x) * (x - mean).powi(2)).sum::<f64>() / total;
        Component { weight: total / values.len() as f64, mean, sd: variance.sqrt() }
    };
    components.iter().map(updated).collect()
}

#[test]
fn the_fit_is_where_textbook_em_ends() {
    let values = draws(&[(0.7, 0.0, 1.0), (0.3, 2.5, 0.5)], 1500);
    let fast = components(&prepared(&values, WHOLE_LINE, None), 2);
    let start = [-1.0, 1.0].map(|mean| Component { weight: 0.5, mean, sd: 1.0 }).to_vec();
    let slow = (0..300).fold(start, |components, _| slow_step(&values, &components));
    for (fast, slow) in fast.iter().zip(&slow) {
        let gaps = [fast.weight - slow.weight, fast.mean - slow.mean, fast.sd - slow.sd];
        assert!(gaps.iter().all(|gap| gap.abs() < 0.01), "{fast:?} against {slow:?}");
    }
}

#[test]
fn no_step_and_no_new_component_lowers_the_likelihood() {
    let values: Vec<f64> = normal(700, 3).iter().map(|z| (0.6 * z).exp()).collect();
    for bounds in [WHOLE_LINE, (0.1, 20.0)] {
        let data = prepared(&values, bounds, None);
        let mut search = MixturePath::new(&data).unwrap();
        for _ in 0..5 {
            let mut components = starts::larger(&mut search.em, &search.fit.components).remove(0);
            let mut reached = f64::NEG_INFINITY;
            for _ in 0..30 {
                let (log_likelihood, next) = search.em.step(&components).unwrap();
                assert!(log_likelihood > reached - 1e-9);
                (reached, components) = (log_likelihood, next);
            }
            let before = search.fit.log_likelihood;
            assert!(search.grow() && search.fit.log_likelihood > before - 1e-3);
        }
    }
}

#[test]
fn finds_every_finger_of_a_claw() {
    let fingers = [-1.0, -0.5, 0.0, 0.5, 1.0];
    let parts: Vec<_> = fingers.iter().map(|&mean| (0.1, mean, 0.1)).chain([(0.5, 0.0, 1.0)]).collect();
    let mut found = components(&prepared(&draws(&parts, 5000), WHOLE_LINE, None), 6);
    found.retain(|component| component.sd < 0.15);
    assert_eq!(found.len(), 5);
    assert!(found.iter().zip(fingers).all(|(component, mean)| (component.mean - mean).abs() < 0.03));
}

#[test]
fn recovers_a_truncated_normal_law() {
    let values: Vec<f64> = normal(100_000, 4).into_iter().filter(|z| (-0.5..2.0).contains(z)).collect();
    let found = components(&prepared(&values, (-0.5, 2.0), None), 1)[0];
    assert!(found.mean.abs() < 0.04 && (found.sd - 1.0).abs() < 0.03, "{found:?}");
}

#[test]
fn rounding_draws_no_comb() {
    let values: Vec<f64> = normal(5000, 5).iter().map(|z| (1.5 * z).round()).collect();
    let data = prepared(&values, WHOLE_LINE, None);
    assert!(components(&data, 6).iter().all(|component| component.sd > 0.599));
    let points: Vec<f64> = evenly(-4.0, 4.0, 80).map(|point| data.frame.inward(point)).collect();
    let levels = fitted(&Mixture::new(&data, Some(vec![6])), &data, 0).cdf(&points);
    let is_mode = |near: &&[f64]| near[2] - near[1] > (near[1] - near[0]).max(near[3] - near[2]);
    assert_eq!(levels.windows(4).filter(is_mode).count(), 1);
}

#[test]
fn no_component_collapses_on_a_small_sample() {
    for seed in 0..20 {
        let found = components(&prepared(&normal(30, seed), WHOLE_LINE, None), 5);
        assert!(found.iter().all(|component| component.sd > 0.01), "{found:?}");
    }
}
