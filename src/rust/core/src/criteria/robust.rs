//! Baraud's test and Birgé's ball test. Both work on square roots of masses or of densities.

use crate::numeric::vectorized;
use ndarray::NdFloat;

/// Cells are summed this many at a time, in single precision.
const GROUP: usize = 8;

/// The series for `atanh` is as good as single precision up to here.
const SERIES_REACH: f64 = 0.55;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Test {
    Baraud,
    /// `theta` is the radius of the two balls, as a share of the angle between their centres.
    Birge {
        theta: f64,
    },
}

/// The outcome of a test of t against u.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Game {
    /// The squared Hellinger distance between them.
    pub distance: f64,
    /// t wins unless this is negative, and u wins unless it is positive.
    pub statistic: f64,
}

/// The length to which [`Test::play`] needs vectors of cells padded with zeros.
pub fn padded(cells: usize) -> usize {
    cells.next_multiple_of(GROUP)
}

impl Test {
    /// Tests two vectors of root masses on a fold that has these `shares` of its weight in the cells.
    pub fn play(self, t: &[f32], u: &[f32], shares: &[f32]) -> Game {
        vectorized(
            #[inline(always)]
            || match self {
                Self::Baraud => {
                    sum_cells(t, u, shares, |t, u, share| 0.5 * baraud_term(t, u) * (mean_mass(t, u) + share))
                }
                Self::Birge { theta } => {
                    match ball_contrast(sum_cells(t, u, shares, |_, _, _| 0.0).distance, theta) {
                        contrast if contrast <= SERIES_REACH => sum_cells(t, u, shares, |t, u, share| {
                            2.0 * share * small_atanh(contrast as f32 * lead(t, u))
                        }),
                        contrast => sum_cells(t, u, shares, |t, u, share| {
                            if share > 0.0 {
                                share * birge_term(contrast, t.into(), u.into()) as f32
                            } else {
                                0.0
                            }
                        }),
                    }
                }
            },
        )
    }

    /// The statistic on exact observations. The two laws have masses `t_mass` and `u_mass` on one
    /// fine partition, and heights `t_at` and `u_at` at the observations.
    pub fn statistic(self, t_mass: &[f64], u_mass: &[f64], t_at: &[f64], u_at: &[f64]) -> f64 {
        let roots = || t_mass.iter().zip(u_mass).map(|(t, u)| (t.sqrt(), u.sqrt()));
        // Terms depend only on the ratio of the heights, which may be 0, tiny or infinite.
        let observed = t_at.iter().zip(u_at).map(|(&t, &u)| match t.total_cmp(&u) {
            _ if t == u => (1.0, 1.0),
            std::cmp::Ordering::Less => ((t / u).sqrt(), 1.0),
            _ => (1.0, (u / t).sqrt()),
        });
        let count = t_at.len() as f64;
        match self {
            Self::Baraud => {
                let integral: f64 = roots().map(|(t, u)| baraud_term(t, u) * mean_mass(t, u)).sum();
                0.5 * (integral + observed.map(|(t, u)| baraud_term(t, u)).sum::<f64>() / count)
            }
            Self::Birge { theta } => {
                let distance = 0.5 * roots().map(|(t, u)| (t - u) * (t - u)).sum::<f64>();
                let contrast = ball_contrast(distance.min(1.0), theta);
                observed.map(|(t, u)| birge_term(contrast, t, u)).sum::<f64>() / count
            }
        }
    }
}

/// The game whose statistic is the sum of `term`. Its distance comes from the same pass.
#[inline(always)]
fn sum_cells(t: &[f32], u: &[f32], shares: &[f32], term: impl Fn(f32, f32, f32) -> f32) -> Game {
    let (mut squares, mut terms) = ([0.0; GROUP], [0.0; GROUP]);
    for ((t, u), shares) in t
        .as_chunks::<GROUP>()
        .0
        .iter()
        .zip(u.as_chunks::<GROUP>().0.iter())
        .zip(shares.as_chunks::<GROUP>().0.iter())
    {
        for lane in 0..GROUP {
            squares[lane] += (t[lane] - u[lane]) * (t[lane] - u[lane]);
            terms[lane] += term(t[lane], u[lane], shares[lane]);
        }
    }
    // Seeing how the lanes are added up, the compiler would give up on vectors for the loop.
    let total = |lanes: [f32; GROUP]| std::hint::black_box(lanes).into_iter().map(f64::from).sum::<f64>();
    Game { distance: (0.5 * total(squares)).min(1.0), statistic: total(terms) }
}

#[inline(always)]
fn mean_mass<F: NdFloat>(t: F, u: F) -> F {
    (t * t + u * u) / (F::one() + F::one())
}

/// The smallest positive number keeps this at 0 where both roots are.
#[inline(always)]
fn baraud_term<F: NdFloat>(t: F, u: F) -> F {
    (t - u) / (mean_mass(t, u) + F::min_positive_value()).sqrt()
}

#[inline(always)]
fn lead<F: NdFloat>(t: F, u: F) -> F {
    (t - u) / (t + u + F::min_positive_value())
}

/// (a - b) / (a + b), for a = sin((1 - theta) omega) and b = sin(theta omega).
fn ball_contrast(distance: f64, theta: f64) -> f64 {
    let omega = 2.0 * (0.5 * distance).sqrt().asin();
    if omega == 0.0 {
        return 0.0;
    }
    (((0.5 - theta) * omega).tan() / (0.5 * omega).tan()).min(1.0 - f64::EPSILON)
}

/// log((a t + b u) / (a u + b t)), in a form that is exactly antisymmetric.
fn birge_term(contrast: f64, t: f64, u: f64) -> f64 {
    let z = contrast * lead(t, u);
    z.ln_1p() - (-z).ln_1p()
}

/// A polynomial runs on vector registers, which a logarithm does not.
#[inline(always)]
fn small_atanh(z: f32) -> f32 {
    const ODD: [f32; 11] = [21.0, 19.0, 17.0, 15.0, 13.0, 11.0, 9.0, 7.0, 5.0, 3.0, 1.0];
    let mut sum = 0.0;
    for odd in ODD {
        sum = sum * (z * z) + 1.0 / odd;
    }
    z * sum
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    const CELLS: usize = 2 * GROUP;

    fn masses() -> impl Strategy<Value = Vec<f64>> {
        let mass = prop_oneof![Just(0.0), 1e-12..1e-6, 0.01..1.0];
        (proptest::collection::vec(mass, CELLS), 0..CELLS).prop_map(|(mut masses, filled)| {
            masses[filled] += 0.1;
            let total: f64 = masses.iter().sum();
            masses.iter().map(|mass| mass / total).collect()
        })
    }

    fn play(test: Test, t: &[f64], u: &[f64], shares: &[f64]) -> Game {
        let roots = |masses: &[f64]| masses.iter().map(|mass| mass.sqrt() as f32).collect::<Vec<_>>();
        test.play(&roots(t), &roots(u), &shares.iter().map(|&share| share as f32).collect::<Vec<_>>())
    }

    fn sines(t: &[f64], u: &[f64], theta: f64) -> (f64, f64) {
        let omega = t.iter().zip(u).map(|(t, u)| (t * u).sqrt()).sum::<f64>().min(1.0).acos();
        (((1.0 - theta) * omega).sin(), (theta * omega).sin())
    }

    fn by_the_book(test: Test, t: &[f64], u: &[f64], shares: &[f64]) -> f64 {
        let term = |i: usize| {
            let (root_t, root_u, v) = (t[i].sqrt(), u[i].sqrt(), (t[i] + u[i]) / 2.0);
            match test {
                Test::Baraud => 0.5 * (root_t - root_u) * (v.sqrt() + shares[i] / v.sqrt()),
                Test::Birge { theta } => {
                    let (a, b) = sines(t, u, theta);
                    shares[i] * ((a * root_t + b * root_u) / (a * root_u + b * root_t)).ln()
                }
            }
        };
        (0..CELLS).filter(|&i| t[i] + u[i] > 0.0).map(term).sum()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn tests_are_antisymmetric_and_follow_their_formulas(t in masses(), u in masses(), shares in masses(), theta in 0.01..0.49) {
            for test in [Test::Baraud, Test::Birge { theta }] {
                let game = play(test, &t, &u, &shares);
                prop_assert_eq!(play(test, &u, &t, &shares), Game { statistic: -game.statistic, ..game });
                prop_assert_eq!(play(test, &t, &t, &shares), Game { statistic: 0.0, distance: 0.0 });
                prop_assert!((0.0..=1.0).contains(&game.distance));
                prop_assert!((game.statistic - by_the_book(test, &t, &u, &shares)).abs() < 1e-5);
                let on_every_cell = by_the_book(test, &t, &u, &[1.0 / CELLS as f64; CELLS]);
                prop_assert!((test.statistic(&t, &u, &t, &u) - on_every_cell).abs() < 1e-9);
            }
        }

        #[test]
        fn no_point_moves_the_ball_test_past_its_bound(t in masses(), u in masses(), theta in 0.01..0.49, height in 0.0..1e300) {
            let (a, b) = sines(&t, &u, theta);
            let term = Test::Birge { theta }.statistic(&t, &u, &[height], &[0.0]);
            prop_assert!(term.abs() <= (a / b).ln() + 1e-9);
        }
    }
}
