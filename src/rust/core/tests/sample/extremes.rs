use super::*;
use rand_distr::Exp1;
use vfold_core::Error;
use vfold_core::sample::{Data, Rounding};

/// The spread and the detail, in the user's units.
fn scales(data: &Data) -> [f64; 2] {
    [data.spread(), data.detail()].map(|scale| scale * data.frame.scale)
}

#[test]
fn wild_values_and_far_clusters_leave_the_spread_alone() {
    assert_usually(&[50, 400, 5000], |n, seed| {
        let clean = normal(0.0, 1.0, n, seed);
        let wild = [&clean[..], &[1e12, -9999.0]].concat();
        let clusters = [clean.clone(), normal(1e9, 1.0, n, !seed)].concat();
        let [clean, wild, clusters] =
            [clean, wild, clusters].map(|values| scales(&plain(&values).data.unwrap())[0]);
        is_near(wild, clean, 0.4) && (0.8..4.0).contains(&(clusters / clean))
    });
}

#[test]
fn values_too_far_for_doubles_become_atoms() {
    let values = [&normal(0.0, 1.0, 98, 1)[..], &[f64::MIN, 1e300]].concat();
    let atoms = plain(&values).atoms;
    assert_eq!(atoms.iter().map(|atom| atom.value).collect::<Vec<f64>>(), [f64::MIN, 1e300]);
    assert!(atoms.iter().all(|atom| is_near(atom.mass, 0.01, 1e-12)));
}

#[test]
fn scales_follow_a_change_of_units() {
    for n in [2, 7, 300, 5000] {
        let values = normal(0.0, 1.0, n, 2);
        let base = scales(&plain(&values).data.unwrap());
        for (factor, offset) in [(1e-300, 0.0), (3e307, 0.0), (60.0, 1.7e9)] {
            let moved = scales(&plain(&mapped(&values, |x| factor * x + offset)).data.unwrap());
            assert!((0..2).all(|i| is_near(moved[i], factor * base[i], 1e-6)), "n = {n}, factor {factor}");
        }
    }
}

#[test]
fn a_range_of_a_few_ulps_is_a_lattice() {
    for (start, ulp) in [(1.0, f64::EPSILON), (0.0, 5e-324)] {
        let values = mapped(&rounded(&normal(9.0, 2.0, 200, 3), 1.0), |steps| start + steps * ulp);
        assert_eq!(plain(&values).rounding, Rounding::Even(ulp));
        assert!(is_near(size(&values), 200.0, 1e-9));
    }
}

#[test]
fn the_widest_range_stays_finite() {
    let data = plain(&[f64::MIN, f64::MAX, f64::MAX]).data.unwrap();
    assert!(data.min().is_finite() && data.max().is_finite() && data.min() < data.max());
}

#[test]
fn unusable_values_are_typed_errors() {
    let error = |values: &[f64], bounds| {
        Sample::prepare(Input { bounds, ..Input::plain(values) }, Keep::Fine, &Runner::unwatched(1)).err()
    };
    assert_eq!(error(&[1.0], (0.0, 9.0)), Some(Error::TooFew(1)));
    assert_eq!(error(&[1.0, f64::NAN], (0.0, 9.0)), Some(Error::Missing));
    assert_eq!(error(&[1.0, f64::INFINITY], (0.0, 9.0)), Some(Error::Infinite));
    assert_eq!(error(&[1.0, -1.0], (0.0, 9.0)), Some(Error::OutOfBounds(-1.0)));
}

#[test]
fn weights_give_kishs_size_on_any_scale() {
    for n in [300, 50_000] {
        let (values, weights) = (normal(0.0, 1.0, n, 4), draw(Exp1, n, 5));
        let kish = weights.iter().sum::<f64>().powi(2) / weights.iter().map(|w: &f64| w * w).sum::<f64>();
        for factor in [1.0, 1e-300, 1e300] {
            let weights = mapped(&weights, |weight| factor * weight);
            let sample = prepared(Input { weights: Some(&weights), ..Input::plain(&values) });
            assert!(is_near(sample.data.unwrap().size, kish, 0.01));
        }
    }
}

#[test]
fn equal_weights_change_nothing() {
    let values = normal(0.0, 1.0, 5000, 6);
    let weighted = prepared(Input { weights: Some(&[0.3; 5000]), ..Input::plain(&values) });
    assert_eq!(weighted.data.unwrap().blocks, plain(&values).data.unwrap().blocks);
}
