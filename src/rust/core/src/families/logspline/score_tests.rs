//! Score tests for every knot that could be added, or put in the place of another.
//!
//! A function c would gain s² / 2v in log-likelihood. Here s = Σ c (count − expected), and v is
//! the weighted square of the part of c that the present functions do not explain. Running sums
//! from the tails inwards give these for all cells in one pass.

use super::design::{Design, Knot, KnotKind};
use super::regression::{DAMPING, POLYNOMIALS, Spline};
use crate::dense::{LANES, add_combination, add_scaled, largest};
use crate::numeric::beats;
use crate::numeric::vectorized;

/// An exchange must promise this much log-likelihood.
const LEAST_GAIN: f64 = 0.6;

/// A function is new only if this share of its square is unexplained.
const LEAST_NOVELTY: f64 = 1e-8;

/// Divides the length of every vector below.
const WIDTH: usize = 3 * LANES;

/// Each vector has an entry for every knot: by kind, then by cell.
pub struct ScoreTests {
    kinds: usize,
    cells: usize,
    scores: Vec<f64>,
    variances: Vec<f64>,
    least_variances: Vec<f64>,
    /// The coefficient of each present function in the regression of the new one on them all.
    loadings: Vec<Vec<f64>>,
}

impl ScoreTests {
    pub fn new(design: &Design, spline: &Spline) -> Self {
        let weights: Vec<f64> = spline.expected.iter().map(|count| count + DAMPING).collect();
        let residuals: Vec<f64> =
            design.counts.iter().zip(&spline.expected).map(|(seen, due)| seen - due).collect();
        let mut scores = products(design, |cell| residuals[cell]);
        let mut variances = squares(design, &weights);
        let usable = |square: &f64| if *square > 0.0 { LEAST_NOVELTY * square } else { f64::INFINITY };
        let least_variances: Vec<f64> = variances.iter().map(usable).collect();

        for (cell, variance) in variances.iter_mut().enumerate().take(design.cells.len()) {
            *variance += design.ridge(Knot { cell, kind: KnotKind::Bend });
        }
        let mut loadings: Vec<Vec<f64>> = spline
            .columns
            .iter()
            .map(|column| products(design, |cell| weights[cell] * column[cell]))
            .collect();
        let factor = &spline.factor;
        // What the fit left of its gradient must not count for the new function.
        let unfinished = factor.forward(spline.gradient.clone());
        vectorized(
            #[inline(always)]
            || {
                for (i, leftover) in unfinished.iter().enumerate() {
                    let (earlier, rest) = loadings.split_at_mut(i);
                    let row: Vec<f64> = (0..i).map(|j| -factor.entry(i, j)).collect();
                    add_combination::<WIDTH>(&mut rest[0], &row, earlier);
                    let scaling = factor.entry(i, i).recip();
                    for (loading, variance) in rest[0].iter_mut().zip(&mut variances) {
                        *loading *= scaling;
                        *variance -= *loading * *loading;
                    }
                    add_scaled(&mut scores, -leftover, &rest[0]);
                }
                for i in (POLYNOMIALS..loadings.len()).rev() {
                    let (rest, later) = loadings.split_at_mut(i + 1);
                    let column: Vec<f64> = (0..later.len()).map(|j| -factor.entry(i + 1 + j, i)).collect();
                    add_combination::<WIDTH>(&mut rest[i], &column, later);
                    let scaling = factor.entry(i, i).recip();
                    for loading in &mut rest[i] {
                        *loading *= scaling;
                    }
                }
            },
        );
        Self {
            kinds: design.kinds(),
            cells: weights.len(),
            scores,
            variances,
            least_variances,
            loadings: loadings.split_off(POLYNOMIALS),
        }
    }

    /// The best new knot of each kind, the most promising first.
    pub fn best_additions(&self) -> Vec<Knot> {
        let mut best: Vec<(f64, Knot)> = self.additions().best_of_each_kind().collect();
        best.sort_by(|a, b| b.0.total_cmp(&a.0));
        best.into_iter().map(|(_, knot)| knot).collect()
    }

    /// The number of the knot that is best replaced, unless `settled`, and its replacement.
    pub fn best_exchange(&self, spline: &Spline, settled: &[Knot]) -> Option<(usize, Knot)> {
        let (mut best, mut to_beat) = (None, LEAST_GAIN);
        for old in (0..spline.knots.len()).filter(|&old| !settled.contains(&spline.knots[old])) {
            for (gain, new) in self.exchanges(spline, old).best_of_each_kind() {
                if beats(gain, to_beat) {
                    (best, to_beat) = (Some((old, new)), gain);
                }
            }
        }
        best
    }

    pub fn additions(&self) -> Gains {
        Gains { kinds: self.kinds, cells: self.cells, gross: self.gains(&self.scores, 0.0, 0.0), loss: 0.0 }
    }

    /// What each knot would gain in the place of knot number `old`.
    pub fn exchanges(&self, spline: &Spline, old: usize) -> Gains {
        let mut unit = vec![0.0; spline.columns.len()];
        unit[POLYNOMIALS + old] = 1.0;
        let information = spline.factor.forward(unit).iter().map(|entry| entry * entry).sum::<f64>().recip();
        let coefficient = spline.coefficients[POLYNOMIALS + old];
        Gains {
            kinds: self.kinds,
            cells: self.cells,
            gross: self.gains(&self.loadings[old], coefficient * information, information),
            loss: 0.5 * coefficient * coefficient * information - spline.knots[old].kind.handicap(),
        }
    }

    /// The gains once a function is dropped that has these `loadings`, and whose own `score` and
    /// `information` then return to the residuals.
    fn gains(&self, loadings: &[f64], score: f64, information: f64) -> Vec<f64> {
        let mut gains = vec![0.0; loadings.len()];
        let present = self.scores.iter().zip(&self.variances).zip(&self.least_variances);
        vectorized(
            #[inline(always)]
            || {
                for ((gain, loading), ((own_score, variance), &least)) in
                    gains.iter_mut().zip(loadings).zip(present)
                {
                    let variance = variance + information * loading * loading;
                    let promised = 0.5 * (own_score + score * loading).powi(2) / variance;
                    *gain = if variance > least { promised } else { f64::NEG_INFINITY };
                }
            },
        );
        gains
    }
}

/// What each knot promises.
pub struct Gains {
    kinds: usize,
    cells: usize,
    /// In log-likelihood; minus infinity for a knot that cannot be used.
    gross: Vec<f64>,
    /// The merit that is given up to make room for it.
    pub loss: f64,
}

impl Gains {
    /// The change in merit.
    pub fn of(&self, knot: Knot) -> f64 {
        self.of_kind(knot.kind)[knot.cell] - knot.kind.handicap() - self.loss
    }

    pub fn of_kind(&self, kind: KnotKind) -> &[f64] {
        self.gross
            .chunks_exact(self.cells)
            .nth(kind as usize)
            .filter(|_| (kind as usize) < self.kinds)
            .unwrap_or_default()
    }

    pub fn best_of_each_kind(&self) -> impl Iterator<Item = (f64, Knot)> + '_ {
        KnotKind::ALL.into_iter().filter_map(|kind| {
            let most = largest(self.of_kind(kind));
            // The first of equals, so that rounding does not choose between equivalent knots.
            let cell = self.of_kind(kind).iter().position(|&gain| gain > 0.9999 * most)?;
            Some((self.of(Knot { cell, kind }), Knot { cell, kind }))
        })
    }
}

/// Σ c `value` for the function c of every knot.
pub fn products(design: &Design, value: impl Fn(usize) -> f64) -> Vec<f64> {
    let cells = design.counts.len();
    let mut sums = vec![0.0; (design.kinds() * cells).next_multiple_of(WIDTH)];
    for side in &design.halves {
        let (mut jump, mut corner, mut bend) = (0.0, 0.0, 0.0);
        for cell in side.cells.clone().rev() {
            let (width, value) = (design.cells[cell].far - design.cells[cell].near, value(cell));
            if cell < side.beyond {
                bend += width * (2.0 * corner + width * (jump + 0.25 * value));
            }
            corner += width * (jump + 0.5 * value);
            jump += value;
            sums[cell] = bend;
            if design.may_break {
                (sums[cells + cell], sums[2 * cells + cell]) = (corner, jump);
            }
        }
    }
    sums
}

/// Σ c² `weights` for the function c of every knot, and 0 where there can be no knot.
pub fn squares(design: &Design, weights: &[f64]) -> Vec<f64> {
    let cells = design.counts.len();
    let mut sums = vec![0.0; (design.kinds() * cells).next_multiple_of(WIDTH)];
    for side in &design.halves {
        // Weighted sums of the products of 1, the corner's function and the bend's function.
        let (mut one, mut corner, mut bend) = (0.0, 0.0, 0.0);
        let (mut corner_corner, mut corner_bend, mut bend_bend) = (0.0, 0.0, 0.0);
        for cell in side.cells.clone().rev() {
            let (width, weight) = (design.cells[cell].far - design.cells[cell].near, weights[cell]);
            let half = 0.5 * width;
            if cell < side.beyond {
                // Moving the knot in by w adds w to the corner, and 2w corner + w² to the bend.
                let square = width * width;
                let added = 2.0 * width * corner + square * one;
                let added_corner = 2.0 * width * corner_corner + square * corner;
                let added_bend = 2.0 * width * corner_bend + square * bend;
                bend_bend +=
                    2.0 * added_bend + 2.0 * width * added_corner + square * added + weight * half.powi(4);
                corner_bend += added_corner + width * (bend + added) + weight * half.powi(3);
                bend += added + weight * half * half;
            }
            corner_corner += width * (2.0 * corner + width * one) + weight * half * half;
            corner += width * one + weight * half;
            one += weight;
            if cell <= side.beyond {
                sums[cell] = bend_bend;
                if design.may_break {
                    (sums[cells + cell], sums[2 * cells + cell]) = (corner_corner, one);
                }
            }
        }
    }
    sums
}
