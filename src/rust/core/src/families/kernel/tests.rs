use super::*;
use crate::law::BoxedLaw;
use crate::numeric::evenly;
use crate::sample::folds::Fold;
use crate::sample::{Support, WHOLE_LINE};
use crate::testing::{fitted, normal, prepared, uniform};

/// The estimate's distribution function as a plain sum, with each block cut into many points.
fn summed(kernel: Kernel, data: &Data, bandwidth: f64, point: f64) -> f64 {
    let below = |z: f64| if z < 0.0 { kernel.tail(-z) } else { 1.0 - kernel.tail(z) };
    let (lo, hi) = data.support;
    let level = |point: f64| -> f64 {
        let of_block = |block: &Block| {
            let cuts = if block.lo < block.hi { 50 } else { 1 };
            let values =
                (0..cuts).map(|cut| block.lo + block.width() * (f64::from(cut) + 0.5) / f64::from(cuts));
            let images = values
                .flat_map(|value| [value, 2.0 * lo - value, 2.0 * hi - value])
                .filter(|image| image.is_finite());
            block.weight / f64::from(cuts)
                * images.map(|image| below((point - image) / bandwidth)).sum::<f64>()
        };
        data.blocks.iter().map(of_block).sum()
    };
    let (base, top) = (level(lo.max(-1e9)), level(hi.min(1e9)));
    (level(point.clamp(lo, hi)) - base) / (top - base)
}

fn points() -> Vec<f64> {
    evenly(-6.0, 6.0, 41).collect()
}

fn worst_error(kernel: Kernel, data: &Data, bandwidth: f64, cdf: &[f64]) -> f64 {
    let error = |(point, level): (f64, &f64)| {
        (level - summed(kernel, data, bandwidth / data.frame.scale, point)).abs()
    };
    points().into_iter().zip(cdf).map(error).fold(0.0, f64::max)
}

#[test]
fn the_winner_follows_the_plain_sum() {
    let rounded: Vec<f64> = normal(80, 2).iter().map(|value| (2.0 * value).round()).collect();
    let cases: [(Vec<f64>, Support); 3] =
        [(normal(60, 1), WHOLE_LINE), (rounded, WHOLE_LINE), (uniform(60, 3), (0.0, 1.0))];
    for (values, bounds) in cases {
        let data = prepared(&values, bounds, None);
        for (&kernel, bandwidth) in Kernel::ALL.iter().flat_map(|kernel| [(kernel, 0.07), (kernel, 0.9)]) {
            let law = fitted(&Kernels::new(&data, Some(vec![bandwidth]), kernel), &data, 0);
            assert!(
                worst_error(kernel, &data, bandwidth, &law.cdf(&points())) < 2e-4,
                "{kernel:?} at {bandwidth}"
            );
        }
    }
}

#[test]
fn a_batch_follows_the_plain_sum_on_each_training_set() {
    let data = prepared(&[normal(99, 4), vec![1e7]].concat(), WHOLE_LINE, None);
    let folds: Vec<Fold> =
        (0..5).map(|fold| Fold((fold..100).step_by(5).map(|block| (block, 1.0)).collect())).collect();
    let (batch, bandwidths) = (Batch::new(&data, &folds), [0.8, 0.05, 0.21, 3.0]);
    for &kernel in Kernel::ALL {
        let (family, mut seen) = (Kernels::new(&data, Some(bandwidths.to_vec()), kernel), 0);
        let mut check = |candidate: usize, lane: usize, cdf: &[f64], _: crate::families::FarLogDensity| {
            assert!(
                worst_error(kernel, batch.training(lane), bandwidths[candidate], cdf) < 1e-3,
                "{kernel:?}"
            );
            seen += 1;
            Ok(())
        };
        family.fit_folds(&batch, &[0, 1, 2, 3], &points(), &mut check).unwrap();
        assert_eq!(seen, 20);
    }
}

#[test]
fn a_plateau_is_smoothed_once_the_kernel_is_wide_enough() {
    let data = prepared(&[0.0, 1.0, 1.0, 2.0, 4.0, 4.0], WHOLE_LINE, Some(1.0));
    let bandwidths = [0.001, 0.7];
    let mut check = |candidate: usize, law: BoxedLaw| {
        assert!(worst_error(Kernel::Gaussian, &data, bandwidths[candidate], &law.cdf(&points())) < 4e-3);
        Ok(())
    };
    Kernels::new(&data, Some(bandwidths.to_vec()), Kernel::Gaussian)
        .fit(&data, &[0, 1], Purpose::Final, &mut check)
        .unwrap();
}

#[test]
fn every_kernel_has_variance_one() {
    for &kernel in Kernel::ALL {
        let step = 1e-3;
        let middles = (0..8000).map(|cell| (f64::from(cell) + 0.5) * step);
        let variance: f64 = middles.map(|z| 4.0 * z * kernel.tail(z) * step).sum();
        assert!((variance - 1.0).abs() < 1e-5, "{kernel:?}");
    }
}
