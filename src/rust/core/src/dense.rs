//! Arithmetic on short dense vectors, written so that `numeric::vectorized` can widen it. Sums
//! run in a fixed order, so every processor gives the same result.

use std::f64::consts::{LN_2, LOG2_E, SQRT_2};
use std::ops::Range;

pub const LANES: usize = 8;

/// Beyond this many standard deviations a normal law holds less than 1e-18.
pub const CENTRAL: f64 = 9.0;

/// Adding this to a small number leaves its nearest integer in the lowest bits.
const ROUNDER: f64 = (3u64 << 51) as f64;
const MANTISSA_BITS: u32 = 52;

const INVERSE_FACTORIALS: [f64; 13] = {
    let (mut terms, mut i) = ([1.0; 13], 1);
    while i < terms.len() {
        terms[i] = terms[i - 1] / i as f64;
        i += 1;
    }
    terms
};

/// Lengthens `values` to a whole number of vector registers.
pub fn padded(values: impl Iterator<Item = f64>, filler: f64) -> Vec<f64> {
    let mut values: Vec<f64> = values.collect();
    values.resize(values.len().next_multiple_of(LANES), filler);
    values
}

/// The inner product of two `padded` vectors.
#[inline(always)]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    debug_assert!(a.len() == b.len() && a.len().is_multiple_of(LANES));
    let mut sums = [0.0; LANES];
    for (a, b) in a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0.iter()) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }
    total(sums)
}

/// The sum of a `padded` vector.
#[inline(always)]
pub fn sum(values: &[f64]) -> f64 {
    let mut sums = [0.0; LANES];
    for values in values.as_chunks::<LANES>().0.iter() {
        for lane in 0..LANES {
            sums[lane] += values[lane];
        }
    }
    total(sums)
}

#[inline(always)]
fn total([a, b, c, d, e, f, g, h]: [f64; LANES]) -> f64 {
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

/// The greatest entry of a `padded` vector, or 0 if that is more.
#[inline(always)]
pub fn largest(values: &[f64]) -> f64 {
    let mut most = [0.0; LANES];
    for values in values.as_chunks::<LANES>().0.iter() {
        for lane in 0..LANES {
            most[lane] = if values[lane] > most[lane] { values[lane] } else { most[lane] };
        }
    }
    most.into_iter().fold(0.0, f64::max)
}

#[inline(always)]
pub fn add_scaled(target: &mut [f64], factor: f64, values: &[f64]) {
    for (target, value) in target.iter_mut().zip(values) {
        *target += factor * value;
    }
}

/// Adds a multiple of each of the `vectors`, `WIDTH` entries at a time, which stay in registers.
#[inline(always)]
pub fn add_combination<const WIDTH: usize>(target: &mut [f64], factors: &[f64], vectors: &[Vec<f64>]) {
    debug_assert!(target.len().is_multiple_of(WIDTH));
    for (group, target) in target.as_chunks_mut::<WIDTH>().0.iter_mut().enumerate() {
        let mut sums = [0.0; WIDTH];
        sums.copy_from_slice(target);
        for (&factor, vector) in factors.iter().zip(vectors) {
            add_scaled(&mut sums, factor, &vector[group * WIDTH..][..WIDTH]);
        }
        target.copy_from_slice(&sums);
    }
}

/// The part of a `padded` vector outside which it is zero, itself padded.
#[inline(always)]
pub fn nonzero_part(values: &[f64]) -> Range<usize> {
    let is_used = |group: &[f64; LANES]| group.iter().fold(false, |used, &value| used | (value != 0.0));
    let start = values.as_chunks::<LANES>().0.iter().position(is_used).unwrap_or(0);
    let end = values.as_chunks::<LANES>().0.iter().rposition(is_used).map_or(0, |last| last + 1);
    start * LANES..end * LANES
}

/// The exponential to 1e-13, without a library call. It levels off beyond ±300, so that
/// products of its results neither overflow nor become slow subnormal numbers.
#[inline(always)]
pub fn exp(x: f64) -> f64 {
    let x = x.clamp(-300.0, 300.0);
    let rounded = x * LOG2_E + ROUNDER;
    let rest = x - (rounded - ROUNDER) * LN_2;
    let series = polynomial(&INVERSE_FACTORIALS[..12], rest);
    f64::from_bits(series.to_bits().wrapping_add(rounded.to_bits() << MANTISSA_BITS))
}

/// The logarithm of a positive normal number to 1e-13, without a library call.
#[inline(always)]
pub fn ln(x: f64) -> f64 {
    const ATANH: [f64; 8] = [1.0, 1.0 / 3.0, 0.2, 1.0 / 7.0, 1.0 / 9.0, 1.0 / 11.0, 1.0 / 13.0, 1.0 / 15.0];
    const BIAS: u64 = 1023;
    let exponent = (x * SQRT_2).to_bits() >> MANTISSA_BITS;
    let mantissa = f64::from_bits(x.to_bits().wrapping_sub(exponent.wrapping_sub(BIAS) << MANTISSA_BITS));
    let doublings = f64::from_bits(ROUNDER.to_bits() + exponent) - (ROUNDER + BIAS as f64);
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    doublings * LN_2 + 2.0 * ratio * polynomial(&ATANH, ratio * ratio)
}

/// The standard normal distribution function, without a library call. Within `CENTRAL` of 0
/// the relative error of a tail is below 1e-11.
#[inline(always)]
pub fn central_normal_cdf(z: f64) -> f64 {
    /// Interpolates tail(z) exp(z² / 2) / t at Chebyshev points, in powers of t − 0.65, where
    /// t = 4 / (4 + z) and z runs from 0 to 9.
    const SCALED_TAIL: [f64; 14] = [
        0.2445093085056274,
        0.4486547514881424,
        0.5891555700360822,
        0.5269488518830374,
        0.2624471046011342,
        -0.01104364819628738,
        -0.09734981201234177,
        -0.02093460927860453,
        0.03912239647103288,
        0.01075576734107552,
        -0.01967155357796908,
        -0.002580664590523891,
        0.00909561676117039,
        -0.001022287450959603,
    ];
    let t = 4.0 / (4.0 + z.abs());
    let tail = exp(-0.5 * z * z) * t * polynomial(&SCALED_TAIL, t - 0.65);
    if z < 0.0 { tail } else { 1.0 - tail }
}

/// Takes an even number of coefficients, and sums the even and odd powers side by side.
#[inline(always)]
fn polynomial(coefficients: &[f64], x: f64) -> f64 {
    let count = coefficients.len();
    let (mut even, mut odd) = (coefficients[count - 2], coefficients[count - 1]);
    for pair in (0..count / 2 - 1).rev() {
        even = even * (x * x) + coefficients[2 * pair];
        odd = odd * (x * x) + coefficients[2 * pair + 1];
    }
    even + x * odd
}

/// The lower triangle L of a symmetric matrix L L'.
#[derive(Clone, Default)]
pub struct Cholesky {
    size: usize,
    lower: Vec<f64>,
}

impl Cholesky {
    /// Factors a matrix given by rows, of which only the lower triangle is read. `None` unless
    /// it is clearly positive definite.
    pub fn new(mut lower: Vec<f64>, size: usize) -> Option<Self> {
        for i in 0..size {
            let (above, row) = lower.split_at_mut(i * size);
            for (j, earlier) in above.chunks_exact(size).enumerate() {
                let known: f64 = row[..j].iter().zip(earlier).map(|(a, b)| a * b).sum();
                row[j] = (row[j] - known) / earlier[j];
            }
            let pivot = row[i] - row[..i].iter().map(|entry| entry * entry).sum::<f64>();
            row[i] = (pivot > 1e-12 * row[i].abs()).then(|| pivot.sqrt())?;
        }
        Some(Self { size, lower })
    }

    #[inline(always)]
    pub fn entry(&self, row: usize, column: usize) -> f64 {
        self.lower[row * self.size + column]
    }

    /// Solves L y = `values`.
    pub fn forward(&self, mut values: Vec<f64>) -> Vec<f64> {
        for (i, row) in self.lower.chunks_exact(self.size).enumerate() {
            let known: f64 = values[..i].iter().zip(row).map(|(a, b)| a * b).sum();
            values[i] = (values[i] - known) / row[i];
        }
        values
    }

    /// Solves L L' y = `values`.
    pub fn solve(&self, values: Vec<f64>) -> Vec<f64> {
        let mut values = self.forward(values);
        for (i, row) in self.lower.chunks_exact(self.size).enumerate().rev() {
            values[i] /= row[i];
            let solved = values[i];
            add_scaled(&mut values[..i], -solved, row);
        }
        values
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_and_ln_match_the_library() {
        for x in (-2990..2990).map(|i| f64::from(i) * 0.100_13) {
            assert!((exp(x) / x.exp() - 1.0).abs() < 1e-13, "exp({x})");
            assert!((ln(x.exp()) - x).abs() < 1e-13, "ln(exp({x}))");
        }
    }

    #[test]
    fn central_normal_cdf_matches_the_library() {
        for z in (0..=900).map(|i| f64::from(i) / 100.0) {
            let tail = 0.5 * libm::erfc(z / SQRT_2);
            assert!((central_normal_cdf(-z) / tail - 1.0).abs() < 1e-11, "{z}");
            assert!((central_normal_cdf(z) + central_normal_cdf(-z) - 1.0).abs() < 1e-15, "{z}");
        }
    }

    #[test]
    fn a_combination_is_one_scaled_addition_after_another() {
        let vector = |seed: usize| (0..48).map(|i| ((seed + i) as f64).sin()).collect::<Vec<f64>>();
        let (factors, vectors) = ([0.3, -2.0, 7.1], [1, 2, 3].map(vector));
        let (mut fast, mut slow) = (vector(0), vector(0));
        add_combination::<24>(&mut fast, &factors, &vectors);
        factors.iter().zip(&vectors).for_each(|(&factor, vector)| add_scaled(&mut slow, factor, vector));
        assert_eq!(fast, slow);
    }

    #[test]
    fn the_nonzero_part_is_padded() {
        let mut values = [0.0; 4 * LANES];
        assert!(nonzero_part(&values).is_empty());
        (values[LANES + 3], values[2 * LANES]) = (1.0, -1.0);
        assert_eq!(nonzero_part(&values), LANES..3 * LANES);
    }

    #[test]
    fn cholesky_solves_and_refuses_a_singular_matrix() {
        let matrix = vec![4.0, 2.0, 1.0, 2.0, 5.0, 3.0, 1.0, 3.0, 6.0];
        let solution = Cholesky::new(matrix, 3).unwrap().solve(vec![3.0, 1.0, 13.0]);
        for (found, wanted) in solution.iter().zip([1.0, -2.0, 3.0]) {
            assert!((found - wanted).abs() < 1e-12);
        }
        assert!(Cholesky::new(vec![1.0, 2.0, 2.0, 4.0], 2).is_none());
    }
}
