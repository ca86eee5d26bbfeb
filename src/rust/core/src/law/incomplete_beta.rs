//! The distribution function of a beta law, by its continued fraction. The series
//! of the `special` crate takes thousands of terms when one shape is large.

/// Enough for any shapes up to a million.
const MOST_TERMS: u32 = 1000;

/// I(x; a, b) for x from 0 to below 1, given the log of the beta function B(a, b).
pub fn incomplete_beta(x: f64, (a, b): (f64, f64), ln_beta: f64) -> f64 {
    let front = (a * x.ln() + b * (-x).ln_1p() - ln_beta).exp();
    // The fraction converges fast below the mean.
    if x * (a + b + 2.0) < a + 1.0 {
        front * fraction(x, a, b) / a
    } else {
        1.0 - front * fraction(1.0 - x, b, a) / b
    }
}

/// 1 / (1 + d₁ / (1 + d₂ / ...)), by the forward recurrence, scaled so that the last denominator is 1.
pub fn fraction(x: f64, a: f64, b: f64) -> f64 {
    let (mut earlier, mut value) = ((0.0, 1.0), 1.0);
    for m in (0..MOST_TERMS).map(f64::from) {
        let (low, middle, high) = (a + 2.0 * m, a + 2.0 * m + 1.0, a + 2.0 * m + 2.0);
        let odd = -(a + m) * (a + b + m) * x / (low * middle);
        let even = (m + 1.0) * (b - m - 1.0) * x / (middle * high);
        let next = (value + odd * earlier.0, 1.0 + odd * earlier.1);
        let scaling = (next.1 + even).recip();
        let before = value;
        (earlier, value) = ((next.0 * scaling, next.1 * scaling), (next.0 + even * before) * scaling);
        if (value - before).abs() < 2e-15 * value {
            break;
        }
    }
    value
}

#[cfg(test)]
mod tests {
    use super::*;
    use special::Beta;

    #[test]
    fn matches_the_series() {
        let shapes = [0.02, 0.5, 1.0, 3.3, 40.0, 900.0];
        for (a, b) in shapes.iter().flat_map(|&a| shapes.map(|b| (a, b))) {
            for x in [1e-9, 1e-3, 0.04, 0.3, 0.5, 0.52, 0.9, 0.999] {
                let (fast, series) =
                    (incomplete_beta(x, (a, b), a.ln_beta(b)), x.inc_beta(a, b, a.ln_beta(b)));
                // Above the mean the result is one minus a tail, which carries the rounding of `ln_beta`.
                let is_complement = x * (a + b + 2.0) >= a + 1.0;
                let inherited = if is_complement { f64::EPSILON * libm::lgamma(a + b).abs() } else { 1e-300 };
                assert!(
                    (fast - series).abs() <= 1e-10 * series + inherited,
                    "{x} {a} {b}: {fast} against {series}"
                );
            }
        }
    }
}
