use super::*;
use crate::families::kernel::{Kernel, Kernels};
use crate::law::Warp;
use crate::numeric::evenly;
use crate::sample::{Side, WHOLE_LINE};
use crate::testing::{fitted, normal, prepared, uniform};

fn data_of(values: &[f64]) -> Data {
    prepared(values, WHOLE_LINE, None)
}

fn kernels_on(data: &Data, transform: Transform, ends: bool) -> Option<Adapted<'static>> {
    let mut adapters: Vec<Box<dyn Adapter>> = vec![Box::new(Wild::FOR_ONE_PEAK), Box::new(transform)];
    adapters.extend(ends.then(|| Box::new(AbruptEnds) as _));
    Adapted::new(data, adapters, |data| Box::new(Kernels::new(data, Some(vec![0.1]), Kernel::Gaussian)))
}

#[test]
fn warps_rise_and_invert() {
    let warps = [
        Warp::Log { origin: -1.0, offset: 0.3 },
        Warp::Asinh { centre: 2.0, scale: 0.1 },
        Warp::Probit { lo: -1.0, hi: 9.0 },
    ];
    for warp in warps {
        let points: Vec<f64> = evenly(-0.999, 8.999, 200).collect();
        assert!(points.windows(2).all(|pair| warp.forward(pair[0]) < warp.forward(pair[1])));
        assert!(
            points.iter().all(|&point| (warp.backward(warp.forward(point)) - point).abs() < 1e-8),
            "{warp:?}"
        );
    }
}

#[test]
fn a_jump_is_an_end_and_a_tail_is_not() {
    let abrupt = |draw: &dyn Fn(u64) -> Vec<f64>, side: Side| {
        (0..50).filter(|&seed| side.is_abrupt(&data_of(&draw(seed)))).count()
    };
    let exponential = |seed| uniform(500, seed).iter().map(|u| -u.ln()).collect();
    assert!(abrupt(&exponential, Side::Lower) >= 48);
    assert!(abrupt(&exponential, Side::Upper) <= 5);
    assert!(abrupt(&|seed| normal(500, seed), Side::Lower) <= 5);
}

#[test]
fn strays_are_wild_and_a_heavy_tail_is_not() {
    let spoiled = data_of(&[normal(300, 1), vec![-1e4, 40.0, 1e9]].concat());
    assert_eq!(Side::BOTH.map(|side| wild::count(&spoiled, side, Wild::FOR_ONE_PEAK)), [1, 2]);
    let pareto = |seed| data_of(&uniform(500, seed).iter().map(|u| u.recip()).collect::<Vec<f64>>());
    assert!(
        (0..100).filter(|&seed| wild::count(&pareto(seed), Side::Upper, Wild::FOR_ONE_PEAK) > 0).count() <= 5
    );
}

#[test]
fn each_training_set_learns_its_own_ends() {
    let whole = data_of(&uniform(400, 2));
    let training = whole.with_blocks(whole.blocks[100..].to_vec());
    let mut below = f64::NAN;
    let mut measure = |_, law: BoxedLaw| {
        below = law.cdf(&[training.min()])[0];
        Ok(())
    };
    kernels_on(&whole, Transform::None, true)
        .unwrap()
        .fit(&training, &[0], Purpose::Final, &mut measure)
        .unwrap();
    assert!(below > 0.0 && below < 1.0 / 300.0, "{below}");
}

#[test]
fn every_scale_gives_a_law_near_the_data() {
    let data = data_of(&[uniform(300, 3).iter().map(|u| -u.ln()).collect(), vec![1e6]].concat());
    for (&transform, ends) in
        Transform::ALL.iter().flat_map(|transform| [(transform, false), (transform, true)])
    {
        let law = fitted(&kernels_on(&data, transform, ends).unwrap(), &data, 0);
        let levels = law.cdf(&[-1e9, data.quantile(0.5), 1e3, 1e9]);
        let misses = levels.iter().zip([0.0, 0.5, 300.0 / 301.0, 1.0]).zip([1e-9, 0.02, 1e-9, 1e-9]);
        assert!(
            misses.into_iter().all(|((level, expected), most)| (level - expected).abs() < most),
            "{transform:?}: {levels:?}"
        );
    }
}

#[test]
fn a_log_refuses_negative_values() {
    assert!(kernels_on(&data_of(&normal(50, 4)), Transform::Log, false).is_none());
}
