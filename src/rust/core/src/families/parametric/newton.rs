//! Maximises a smooth function of a few parameters, each of which has a natural scale near 1.

use crate::dense::Cholesky;

/// Of the finite differences: wide enough that rounding does not reach the result.
const PROBE: f64 = 1e-2;

/// Steps are multiples of this, so that rounding errors cannot grow from one to the next.
const QUANTUM: f64 = 1.0 / 16_384.0;

/// Keeps rounding from deciding the step along a direction of which the data say nothing.
const LEAST_CURVATURE: f64 = 1.0;

/// No parameter moves further in one step.
const LONGEST_STEP: f64 = 2.0;
const MOST_STEPS: usize = 30;
const MOST_HALVINGS: usize = 10;

/// The climb stops once a step gains less than this, in units of `objective`.
const TOLERANCE: f64 = 0.02;

/// Newton's method with step halving. `None` if `objective` is not finite at `start`.
pub fn maximise(objective: impl Fn(&[f64]) -> f64, start: Vec<f64>) -> Option<Vec<f64>> {
    let mut height = Some(objective(&start)).filter(|height| height.is_finite())?;
    if start.is_empty() {
        return Some(start);
    }
    let mut point = start;
    for _ in 0..MOST_STEPS {
        let Some(step) = direction(&objective, &point, height) else { break };
        let longest = step.iter().fold(LONGEST_STEP, |longest, part| part.abs().max(longest));
        let lengths = std::iter::successors(Some(LONGEST_STEP / longest), |length| Some(length / 2.0));
        let moved = |length: f64| {
            let moved: Vec<f64> = point
                .iter()
                .zip(&step)
                .map(|(at, part)| at + (length * part / QUANTUM).round() * QUANTUM)
                .collect();
            (objective(&moved), moved)
        };
        let is_higher = |(reached, _): &(f64, Vec<f64>)| *reached > height + 1e-6 && reached.is_finite();
        let Some((reached, next)) = lengths.take(MOST_HALVINGS).map(moved).find(is_higher) else { break };
        let gain = reached - height;
        (height, point) = (reached, next);
        if gain < TOLERANCE {
            break;
        }
    }
    Some(point)
}

/// The Newton step, damped until it points uphill.
fn direction(objective: &impl Fn(&[f64]) -> f64, point: &[f64], height: f64) -> Option<Vec<f64>> {
    let size = point.len();
    let mut probed = point.to_vec();
    let mut rise = |axes: &[usize], distance: f64| {
        probed.copy_from_slice(point);
        axes.iter().for_each(|&axis| probed[axis] += distance);
        objective(&probed) - height
    };
    let (mut gradient, mut ahead, mut curvature) = (vec![0.0; size], vec![0.0; size], vec![0.0; size * size]);
    for i in 0..size {
        ahead[i] = rise(&[i], PROBE);
        let behind = rise(&[i], -PROBE);
        gradient[i] = (ahead[i] - behind) / (2.0 * PROBE);
        curvature[i * size + i] = -(ahead[i] + behind) / (PROBE * PROBE);
        for j in 0..i {
            curvature[i * size + j] = (ahead[i] + ahead[j] - rise(&[i, j], PROBE)) / (PROBE * PROBE);
        }
    }
    let damped = |damping: f64| {
        let mut matrix = curvature.clone();

        matrix
            .iter_mut()
            .step_by(size + 1)
            .for_each(|entry| *entry += damping * entry.abs() + LEAST_CURVATURE);
        Cholesky::new(matrix, size)
    };
    let step = [0.0, 0.01, 0.1, 0.5, 2.0, 10.0, 100.0].into_iter().find_map(damped)?.solve(gradient);
    step.iter().all(|part| part.is_finite()).then_some(step)
}
