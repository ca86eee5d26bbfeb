use super::*;
use crate::estimators::testing::{normal, prepared, uniform};
use crate::estimators::Family;
use crate::numeric::evenly;
use crate::sample::folds::{Batch, Fold};
use crate::sample::WHOLE_LINE;

fn survivors_of(values: &[f64]) -> (Data, BoxedFamily<'static>) {
    let data = prepared(values, WHOLE_LINE, None);
    let panel = survivors(&data, &Runner::unwatched(1)).unwrap();
    (data, panel)
}

fn labels(panel: &dyn Family) -> Vec<String> {
    (0..panel.parameters().len()).map(|candidate| panel.label(candidate)).collect()
}

#[test]
fn a_law_that_fits_is_not_averaged_away() {
    let told = |&seed: &u64| {
        let labels = labels(&*survivors_of(&normal(1000, seed)).1);
        labels.len() == 2 && labels[0] == "normal law"
    };
    assert!((0..20).filter(told).count() >= 15);
}

#[test]
fn sharing_fits_between_averages_changes_no_candidate() {
    let bump_on_a_slope = [
        uniform(300, 1).iter().map(|u| -u.ln()).collect::<Vec<f64>>(),
        normal(100, 2).iter().map(|z| 2.0 + 0.2 * z).collect(),
    ];
    let (data, panel) = survivors_of(&bump_on_a_slope.concat());
    let all: Vec<usize> = (0..panel.parameters().len()).collect();
    assert!(all.iter().any(|&candidate| panel.name_of(candidate) == "auto"));
    let folds = [Fold((0..400).step_by(5).map(|block| (block, 1.0)).collect())];
    let (batch, edges) = (Batch::new(&data, &folds), evenly(-1.0, 9.0, 50).collect::<Vec<f64>>());
    let mut compared = 0;
    let mut compare = |candidate: usize, _, together: &[f64]| {
        panel.fit(batch.training(0), &[candidate], &mut |_, alone| {
            // A kernel's lattice depends a little on the other bandwidths.
            assert!(alone
                .cdf(&edges)
                .iter()
                .zip(together)
                .all(|(alone, together)| (alone - together).abs() < 1e-3));
            compared += 1;
            Ok(())
        })
    };
    panel.fit_batch(&batch, &all, &edges, &mut compare).unwrap();
    assert_eq!(compared, all.len());
}
