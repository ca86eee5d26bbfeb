//! The discrete wavelet transform of a periodic signal whose length is a power of two.
//!
//! Coefficient 0 is the overall level. Those from `2^j` up to `2^(j + 1)` are the details of
//! level `j`, from left to right.

use crate::error::named_options;
use std::f64::consts::FRAC_1_SQRT_2;

named_options! {
    Wavelet {
        Haar = "haar",
        /// The least asymmetric one with four vanishing moments.
        Daubechies = "daubechies",
    }
}

const HAAR: [f64; 2] = [FRAC_1_SQRT_2, FRAC_1_SQRT_2];
const DAUBECHIES: [f64; 8] = [
    0.032_223_100_604_051_47,
    -0.012_603_967_262_031_3,
    -0.099_219_543_576_633_53,
    0.297_857_795_605_306_06,
    0.803_738_751_805_132_1,
    0.497_618_667_632_775,
    -0.029_635_527_646_002_49,
    -0.075_765_714_789_502_21,
];

impl Wavelet {
    pub fn forward(self, signal: &[f64]) -> Vec<f64> {
        match self {
            Self::Haar => forward(HAAR, signal),
            Self::Daubechies => forward(DAUBECHIES, signal),
        }
    }

    /// The signal of `length` with these first coefficients, and zeros for the finer ones.
    pub fn inverse(self, coefficients: &[f64], length: usize) -> Vec<f64> {
        match self {
            Self::Haar => inverse(HAAR, coefficients, length),
            Self::Daubechies => inverse(DAUBECHIES, coefficients, length),
        }
    }
}

fn high_pass<const TAPS: usize>(low: [f64; TAPS]) -> [f64; TAPS] {
    std::array::from_fn(|tap| if tap % 2 == 0 { low[TAPS - 1 - tap] } else { -low[TAPS - 1 - tap] })
}

fn forward<const TAPS: usize>(low: [f64; TAPS], signal: &[f64]) -> Vec<f64> {
    let high = high_pass(low);
    let mut coefficients = signal.to_vec();
    let mut length = signal.len();
    while length > 1 {
        let wrapped: Vec<f64> =
            coefficients[..length].iter().cycle().take(length + TAPS - 2).copied().collect();
        length /= 2;
        for (place, window) in wrapped.windows(TAPS).step_by(2).enumerate() {
            coefficients[place] = (0..TAPS).map(|tap| low[tap] * window[tap]).sum();
            coefficients[length + place] = (0..TAPS).map(|tap| high[tap] * window[tap]).sum();
        }
    }
    coefficients
}

fn inverse<const TAPS: usize>(low: [f64; TAPS], coefficients: &[f64], length: usize) -> Vec<f64> {
    let high = high_pass(low);
    let mut signal = Vec::with_capacity(length + TAPS);
    let mut finer = Vec::with_capacity(length + TAPS);
    signal.push(coefficients[0]);
    while signal.len() < length {
        let half = signal.len();
        finer.clear();
        finer.resize(2 * half + TAPS - 2, 0.0);
        // Tap by tap, so that successive additions do not wait on each other.
        for tap in (0..TAPS).step_by(2) {
            for (pair, level) in finer[tap..].as_chunks_mut::<2>().0.iter_mut().zip(&signal) {
                pair[0] += low[tap] * level;
                pair[1] += low[tap + 1] * level;
            }
            for (pair, detail) in
                finer[tap..].as_chunks_mut::<2>().0.iter_mut().zip(coefficients.iter().skip(half).take(half))
            {
                pair[0] += high[tap] * detail;
                pair[1] += high[tap + 1] * detail;
            }
        }
        for overflow in 2 * half..finer.len() {
            finer[overflow % (2 * half)] += finer[overflow];
        }
        finer.truncate(2 * half);
        std::mem::swap(&mut signal, &mut finer);
    }
    signal
}

/// Gives the variance of each coefficient from those of a signal's independent terms.
pub struct Variances {
    /// The square of the first wavelet of each level, as far as it is not zero.
    squares: Vec<Vec<f64>>,
}

impl Variances {
    /// For the first `count` coefficients of a signal of `length`.
    pub fn new(wavelet: Wavelet, count: usize, length: usize) -> Self {
        let square = |level: u32| {
            let mut coefficients = vec![0.0; 2 << level];
            coefficients[1 << level] = 1.0;
            let mut values = wavelet.inverse(&coefficients, length);
            values.truncate(values.iter().rposition(|&value| value != 0.0).map_or(0, |last| last + 1));
            values.iter().map(|value| value * value).collect()
        };
        Self { squares: (0..count.ilog2()).map(square).collect() }
    }

    /// The overall level is given variance 0, since it is never shrunk.
    pub fn of(&self, noise: &[f64]) -> Vec<f64> {
        let wrapped = noise.repeat(2);
        let mut variances = vec![0.0];
        for (level, square) in self.squares.iter().enumerate() {
            let starts = (0..noise.len()).step_by(noise.len() >> level);
            let weighted = |start: usize| {
                ndarray::aview1(square).dot(&ndarray::aview1(&wrapped[start..][..square.len()]))
            };
            variances.extend(starts.map(weighted));
        }
        variances
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{normal, uniform};

    const LENGTH: usize = 32;

    fn basis(wavelet: Wavelet) -> Vec<Vec<f64>> {
        let unit = |index: usize| (0..LENGTH).map(|other| f64::from(other == index)).collect::<Vec<f64>>();
        (0..LENGTH).map(|index| wavelet.inverse(&unit(index), LENGTH)).collect()
    }

    fn dot(a: &[f64], b: &[f64]) -> f64 {
        a.iter().zip(b).map(|(a, b)| a * b).sum()
    }

    #[test]
    fn bases_are_orthonormal() {
        for basis in Wavelet::ALL.iter().map(|&wavelet| basis(wavelet)) {
            for (i, j) in (0..LENGTH).flat_map(|i| (0..LENGTH).map(move |j| (i, j))) {
                assert!((dot(&basis[i], &basis[j]) - f64::from(i == j)).abs() < 1e-12);
            }
        }
    }

    #[test]
    fn transforms_invert() {
        for (&wavelet, length) in Wavelet::ALL.iter().flat_map(|wavelet| [1, 2, 4, 256].map(|n| (wavelet, n)))
        {
            let signal = normal(length, 1);
            let back = wavelet.inverse(&wavelet.forward(&signal), length);
            assert!(signal.iter().zip(back).all(|(a, b)| (a - b).abs() < 1e-12));
        }
    }

    #[test]
    fn daubechies_details_ignore_a_cubic() {
        let cubic: Vec<f64> = (0..LENGTH).map(|i| (i as f64 / 10.0 - 1.0).powi(3)).collect();
        let unwrapped = &Wavelet::Daubechies.forward(&cubic)[LENGTH / 2..LENGTH - 3];
        assert!(unwrapped.iter().all(|detail| detail.abs() < 1e-11));
    }

    #[test]
    fn variances_are_those_of_the_direct_sums() {
        let noise = uniform(LENGTH, 2);
        for &wavelet in Wavelet::ALL {
            let variances = Variances::new(wavelet, LENGTH, LENGTH).of(&noise);
            for (function, variance) in basis(wavelet).iter().zip(variances).skip(1) {
                let squares: Vec<f64> = function.iter().map(|value| value * value).collect();
                assert!((dot(&squares, &noise) - variance).abs() < 1e-12);
            }
        }
    }
}
