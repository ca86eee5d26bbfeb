use super::*;
use rand::seq::SliceRandom;
use rand_distr::{Exp1, Pareto, StandardUniform};

const N: usize = 600_000;

fn kinds() -> Vec<(&'static str, Vec<f64>)> {
    let smooth = normal(0.0, 1.0, N, 1);
    vec![
        ("heavy tail", draw(Pareto::new(1.0, 0.5).unwrap(), N, 2)),
        ("far clusters", smooth.iter().zip(0..).map(|(z, row)| z + 1e6 * f64::from(row % 3)).collect()),
        ("tenths", rounded(&smooth, 0.1)),
        ("fine lattice", rounded(&smooth, 1e-4)),
        ("resample", resampled(&smooth, 3)),
        ("atom in the middle", mapped(&smooth, |z| if z.abs() < 0.3 { 0.0 } else { z })),
        ("mostly zero", mapped(&smooth, |z| (z - 1.0).max(0.0))),
        ("smooth", smooth),
    ]
}

#[test]
fn few_blocks_keep_the_distribution_function() {
    // Bins hold up to about sqrt(N) rows, and a count within one is off by half the root of that.
    let within_a_bin = 4.0 * 0.5 * (N as f64).powf(0.25);
    for (kind, values) in kinds() {
        let few = plain(&values).data.unwrap();
        let all =
            Sample::prepare(Input::plain(&values), Keep::Every, &Runner::unwatched(1)).unwrap().data.unwrap();
        assert!(few.blocks.len() < 20 * N.isqrt(), "{kind}: {} blocks", few.blocks.len());
        assert!(few.blocks.windows(2).all(|pair| pair[0].hi <= pair[1].lo), "{kind}");
        assert!(is_near(few.size, all.size, 0.15), "{kind}: size {} for {}", few.size, all.size);
        for p in (1..100).map(|percent| f64::from(percent) / 100.0) {
            let point = all.quantile(p);
            let level = few.cdf(&[few.frame.inward(all.frame.outward(point))])[0];
            assert!((level - all.cdf(&[point])[0]).abs() * all.size < within_a_bin, "{kind} at {p}");
        }
    }
}

#[test]
fn row_order_and_threads_change_nothing() {
    let weights: Vec<f64> = draw(Exp1, N, 4);
    for (kind, values) in kinds() {
        let mut rows: Vec<(f64, f64)> = values.iter().copied().zip(weights.iter().copied()).collect();
        rows.shuffle(&mut Generator::seed_from_u64(5));
        let shuffled: (Vec<f64>, Vec<f64>) = rows.into_iter().unzip();
        let [first, second] =
            [(&values, &weights, 1), (&shuffled.0, &shuffled.1, 2)].map(|(values, weights, threads)| {
                let input = Input { weights: Some(weights), ..Input::plain(values) };
                let sample = Sample::prepare(input, Keep::Fine, &Runner::unwatched(threads)).unwrap();
                (sample.atoms, sample.data.unwrap().blocks)
            });
        assert!(first == second, "{kind}");
    }
}

#[test]
fn bins_meet_except_across_a_real_gap() {
    let values = mapped(&draw(StandardUniform, 50_000, 6), |u| if u < 0.3 { u } else { u + 1.0 });
    for keep in [Keep::Coarse, Keep::Fine] {
        let data = Sample::prepare(Input::plain(&values), keep, &Runner::unwatched(1)).unwrap().data.unwrap();
        let covered = data.blocks.iter().map(|block| block.width() * data.frame.scale).sum::<f64>();
        assert!(is_near(covered, 1.0, 0.005), "{keep:?} covers {covered}");
    }
}

#[test]
fn bins_show_the_detail_that_the_values_do() {
    let skewed = mapped(&normal(0.0, 1.0, 100_000, 7), f64::exp);
    for values in [skewed, draw(Pareto::new(1.0, 0.5).unwrap(), 100_000, 8)] {
        let [every, fine, coarse] = [Keep::Every, Keep::Fine, Keep::Coarse].map(|keep| {
            let data =
                Sample::prepare(Input::plain(&values), keep, &Runner::unwatched(1)).unwrap().data.unwrap();
            data.detail() * data.frame.scale
        });
        // The detail moves in whole octaves.
        assert!([fine, coarse].iter().all(|detail| (detail / every).log2().abs() < 1.1));
    }
}
