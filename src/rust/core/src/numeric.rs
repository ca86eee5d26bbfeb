//! Small numerical helpers that several parts share.

use crate::dense::{CENTRAL, central_normal_cdf};
use std::f64::consts::{FRAC_1_SQRT_2, TAU};

/// Shifts lattices so that no node falls on a value that simple data would take.
pub const OFF_GRID: f64 = 0.381_966_011_250_105;

/// Compiles `work` for the widest vector instructions of this processor. It must be marked
/// `#[inline(always)]`, and so must the functions that it calls.
#[inline(always)]
pub fn vectorized<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}

pub fn normal_pdf(z: f64) -> f64 {
    (-0.5 * z * z).exp() / TAU.sqrt()
}

pub fn normal_cdf(z: f64) -> f64 {
    if z.abs() < CENTRAL { central_normal_cdf(z) } else { 0.5 * libm::erfc(-z * FRAC_1_SQRT_2) }
}

pub fn normal_quantile(p: f64) -> f64 {
    least_where(-40.0, 40.0, |z| normal_cdf(z) >= p)
}

/// Linear between the points, whose `xs` ascend, and level beyond them.
pub fn interpolate(xs: &[f64], ys: &[f64], x: f64) -> f64 {
    match xs.partition_point(|&known| known < x) {
        0 => ys[0],
        next if next == xs.len() => ys[next - 1],
        next => ys[next - 1] + (ys[next] - ys[next - 1]) * ((x - xs[next - 1]) / (xs[next] - xs[next - 1])),
    }
}

pub fn midpoint(a: f64, b: f64) -> f64 {
    0.5 * a + 0.5 * b
}

/// Whether `value` is greater than `other` by more than rounding could explain.
#[inline(always)]
pub fn beats(value: f64, other: f64) -> bool {
    value > other + 1e-6 * other.abs()
}

/// The order statistic at share `p` of `values`, which are reordered and must not be empty.
pub fn order_statistic(values: &mut [f64], p: f64) -> f64 {
    let rank = ((values.len() as f64 * p) as usize).min(values.len() - 1);
    *values.select_nth_unstable_by(rank, f64::total_cmp).1
}

/// `pieces + 1` evenly spaced points, from exactly `lo` to exactly `hi`.
pub fn evenly(lo: f64, hi: f64, pieces: usize) -> impl Iterator<Item = f64> {
    let step = hi / pieces as f64 - lo / pieces as f64;
    (0..pieces).map(move |i| lo + step * i as f64).chain([hi])
}

/// The finite values, sorted, once each.
pub fn sorted_distinct(mut values: Vec<f64>) -> Vec<f64> {
    values.retain(|value| value.is_finite());
    values.sort_by(f64::total_cmp);
    values.dedup();
    values
}

/// `length` rounded down to a multiple of the recording `unit`, if there is one.
pub fn whole_units(length: f64, unit: f64) -> f64 {
    if unit > 0.0 { (length / unit + 1e-3).floor() * unit } else { length }
}

/// The least double from `lo` to `hi` at which a condition `holds` that then holds on, or else `hi`.
pub fn least_where(lo: f64, hi: f64, holds: impl Fn(f64) -> bool) -> f64 {
    let point = |key: i128| f64::from_bits(in_order(key as i64) as u64);
    let [mut lo, mut hi] = [lo, hi].map(|end| i128::from(in_order(end.to_bits() as i64)));
    while lo < hi {
        let middle = (lo + hi) >> 1;
        (lo, hi) = if holds(point(middle)) { (lo, middle) } else { (middle + 1, hi) };
    }
    point(hi) + 0.0
}

/// Turns the bits of doubles into integers in the same order, and back.
#[inline(always)]
pub fn in_order(bits: i64) -> i64 {
    if bits < 0 { bits ^ i64::MAX } else { bits }
}

/// Running sums, from 0 to the total.
pub fn cumulate(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let (mut total, mut sums) = (0.0, Vec::with_capacity(values.size_hint().0 + 1));
    sums.push(total);
    sums.extend(values.map(move |value| {
        total += value;
        total
    }));
    sums
}

/// The values, then the same in reverse.
pub fn mirrored(mut values: Vec<f64>) -> Vec<f64> {
    values.extend(values.clone().into_iter().rev());
    values
}

/// Every whole number at first, then steps of about `ratio`, up to `most`.
pub fn growing_counts(most: usize, ratio: f64) -> Vec<usize> {
    let next = |&count: &usize| Some((count + 1).max((count as f64 * ratio).round() as usize));
    std::iter::successors(Some(1), next).take_while(|&count| count <= most.max(1)).collect()
}

/// A number to four significant digits, for labels.
pub fn brief(value: f64) -> String {
    let rounded: f64 = format!("{value:.3e}").parse().unwrap_or(value);
    if rounded == 0.0 || (1e-4..1e7).contains(&rounded.abs()) {
        format!("{rounded}")
    } else {
        format!("{rounded:e}")
    }
}

/// "1 bin", "2 bins".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `floor` as an integer. `f64::floor` is a library call on the oldest x86-64, which R targets.
#[inline(always)]
pub fn floor(value: f64) -> i64 {
    const FARTHEST: i64 = i64::MAX / 4;
    let truncated = (value as i64).clamp(-FARTHEST, FARTHEST);
    truncated - i64::from(truncated as f64 > value)
}

/// The logarithm of a sum, from those of its terms.
pub fn log_sum(logs: impl Iterator<Item = f64>) -> f64 {
    let (top, sum) = logs.fold((f64::NEG_INFINITY, 0.0), |(top, sum), log| match log - top {
        _ if log == f64::NEG_INFINITY => (top, sum),
        ..-40.0 => (top, sum),
        excess @ ..=0.0 => (top, sum + excess.exp()),
        excess => (log, sum * (-excess).exp() + 1.0),
    });
    top + sum.ln()
}

/// Three-point Gauss-Legendre nodes and weights on [0, 1].
pub const GAUSS: [(f64, f64); 3] =
    [(0.112_701_665_379_258_3, 5.0 / 18.0), (0.5, 8.0 / 18.0), (0.887_298_334_620_741_7, 5.0 / 18.0)];
