use super::*;
use crate::sample::folds::split_again;
use crate::sample::{Block, WHOLE_LINE};
use crate::testing::{normal, prepared, uniform};

fn every_member(data: &Data) -> Vec<Member> {
    let both = Features { ends: [true; 2], ..Features::NONE };
    let laws = NamedLaw::ALL.iter().map(|&name| lists::named(name, Features::NONE)).collect();
    let poles = lists::with_poles(both.ends, data);
    [
        lists::smooth(data),
        lists::with_ends(both.ends),
        poles,
        lists::with_breaks(both),
        lists::with_steps(both, data),
        laws,
    ]
    .concat()
}

#[test]
fn the_values_in_a_fold_do_not_reach_the_fits_trained_without_it() {
    let values: Vec<f64> = uniform(200, 1).iter().map(|u| if *u < 0.6 { 1.0 + u } else { 4.0 * u }).collect();
    let data = prepared(&values, WHOLE_LINE, None);
    let plan = Plan::new(split_again(&data, 5, 1), 1, true);
    // Each held value moves nearly to the next, and the last one, if held, far away.
    let mut blocks = data.blocks.clone();
    let fold = plan.folds.iter().position(|fold| fold.0.last().is_some_and(|held| held.0 == 199)).unwrap();
    for &(index, _) in &plan.folds[fold].0 {
        let next = data.blocks.get(index + 1).map_or(1e3, |block| block.at);
        blocks[index] = Block::point(0.1 * blocks[index].at + 0.9 * next, blocks[index].weight, 1);
    }
    let changed = data.with_blocks(blocks);
    let (mesh, runner) = (Mesh::new(&data, group_edges(&data), usize::MAX), Runner::unwatched(1));
    let members = every_member(&data);
    let [before, after] = [&data, &changed].map(|data| {
        let criteria = &[Criterion::Baraud];
        let validator =
            Validator { data, mesh: &mesh, criteria, theta: 0.25, runner: &runner, keeps_roots: true };
        let mut pool = Pool::new(&validator, &plan);
        pool.fit_whole(&members).unwrap();
        let rows: Vec<usize> = pool.rows().collect();
        pool.fit_folds(&rows).unwrap();
        [0, fold].map(|fold| rows.iter().map(|&row| pool.mixed(fold, &[(1.0, row)])).collect::<Vec<_>>())
    });
    let gap = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum::<f64>();
    let gaps =
        |fits: usize| before[fits].iter().zip(&after[fits]).map(|(a, b)| gap(a, b)).collect::<Vec<f64>>();
    assert!(gaps(0).iter().filter(|&&gap| gap > 1e-3).count() > 20, "the change must show in the whole fits");
    assert!(before[1].iter().filter(|masses| masses.iter().sum::<f64>() > 0.999).count() > 30);
    assert!(gaps(1).iter().all(|&gap| gap < 1e-6), "{:?}", gaps(1));
}

#[test]
fn the_chosen_criterion_sets_the_weights() {
    let skewed: Vec<f64> =
        normal(150, 3).iter().map(|z| z + 0.3 * z * z * z.signum().max(0.0) + z.sin()).collect();
    let data = prepared(&skewed, WHOLE_LINE, None);
    let plan = Plan::new(split_again(&data, 5, 1), 1, true);
    for &criterion in Criterion::ALL {
        let table = weigh(&data, &plan, &[criterion], 0.25, &Runner::unwatched(1)).unwrap().table;
        let weights = table.weights.unwrap();
        assert!((weights.iter().sum::<f64>() - 1.0).abs() < 1e-12);
        let mut weighted: Vec<_> = table.scores[0].iter().zip(weights).filter(|part| part.1 > 0.0).collect();
        weighted.sort_by(|a, b| a.0.total_cmp(b.0));
        assert!(
            weighted.len() > 2 && weighted.is_sorted_by(|a, b| a.1 >= b.1),
            "{criterion:?}: {weighted:?}"
        );
    }
}
