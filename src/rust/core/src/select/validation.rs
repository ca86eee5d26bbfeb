//! What the criteria need to know of the candidates that were trained without a fold.

use super::scoring::Plan;
use crate::cells::{Mesh, Validation};
use crate::criteria::{Criterion, Game, Test, contrasts, padded};
use crate::families::FarLogDensity;
use crate::numeric::vectorized;
use crate::runner::Runner;
use crate::sample::Data;
use crate::sample::folds::Fold;
use ndarray::Array2;

/// What stays the same while candidates are compared.
pub struct Validator<'a> {
    pub data: &'a Data,
    pub mesh: &'a Mesh,
    pub criteria: &'a [Criterion],
    pub theta: f64,
    pub runner: &'a Runner<'a>,
    /// Whether root masses are kept, as tests and averages need.
    pub keeps_roots: bool,
}

impl Validator<'_> {
    /// What a difference of 1 in score is worth in the log-likelihood of one split's validation points.
    pub fn log_likelihood_per_score(&self, plan: &Plan) -> f64 {
        let data = self.data;
        data.size
            * plan.held_share(data)
            * match self.criteria[0] {
                Criterion::KullbackLeibler => 1.0,
                // Half the inverse of the mean density, were it normal.
                Criterion::LeastSquares => std::f64::consts::PI.sqrt() * data.spread(),
                // Between near laws, Kullback-Leibler divergence is 4 squared Hellinger distances.
                _ => 4.0,
            }
    }

    /// How many root masses are kept for each candidate.
    pub fn kept_cells(&self) -> usize {
        if self.keeps_roots { padded(self.mesh.widths.len()) } else { 0 }
    }
}

/// One fold, and the candidates trained without it.
pub struct FoldFits {
    pub held: Validation,
    /// Candidates by cells.
    pub roots: Array2<f32>,
    shares: Vec<f32>,
    pub fitted: Vec<bool>,
    /// In working units, and 0 unless the criterion is in use.
    pub least_squares: Vec<f64>,
    pub kullback_leibler: Vec<f64>,
}

impl FoldFits {
    pub fn new(validator: &Validator, fold: &Fold, candidates: usize) -> Self {
        let (mesh, cells) = (validator.mesh, validator.kept_cells());
        let (held, mut shares) = (mesh.validation(validator.data, fold), vec![0.0; cells]);
        for held in held.iter().filter(|held| held.cell < cells) {
            shares[held.cell] = (held.share * mesh.counts[held.cell]) as f32;
        }
        let (roots, zeros) = (Array2::zeros((candidates, cells)), vec![0.0; candidates]);
        Self {
            held,
            roots,
            shares,
            fitted: vec![false; candidates],
            least_squares: zeros.clone(),
            kullback_leibler: zeros,
        }
    }

    /// Makes room for one more candidate.
    pub fn grow(&mut self) {
        let zeros = ndarray::Array1::zeros(self.roots.ncols());
        self.roots.push_row(zeros.view()).expect("the lengths agree");
        self.fitted.push(false);
        self.least_squares.push(0.0);
        self.kullback_leibler.push(0.0);
    }

    pub fn record(&mut self, validator: &Validator, candidate: usize, masses: &[f64], far: FarLogDensity) {
        let (mesh, roots) =
            (validator.mesh, self.roots.row_mut(candidate).into_slice().expect("rows are contiguous"));
        vectorized(
            #[inline(always)]
            || {
                for ((root, mass), count) in roots.iter_mut().zip(masses).zip(&mesh.counts) {
                    *root = ((mass * count) as f32).sqrt();
                }
            },
        );
        self.fitted[candidate] = true;
        if validator.criteria.contains(&Criterion::LeastSquares) {
            self.least_squares[candidate] = contrasts::least_squares(masses, mesh, &self.held);
        }
        if validator.criteria.contains(&Criterion::KullbackLeibler) {
            self.kullback_leibler[candidate] = contrasts::kullback_leibler(masses, mesh, &self.held, far);
        }
    }

    /// By how much `t` beats `u` under the first criterion, on the scale of its scores.
    pub fn lead(&self, validator: &Validator, t: usize, u: usize) -> f64 {
        let (criterion, theta) = (validator.criteria[0], validator.theta);
        match (criterion, criterion.test(theta).and_then(|test| self.play(test, t, u))) {
            (Criterion::Birge, Some(game)) => game.statistic / (2.0 - 4.0 * theta),
            (_, Some(game)) => game.statistic,
            (Criterion::LeastSquares, None) => self.least_squares[u] - self.least_squares[t],
            (_, None) => self.kullback_leibler[u] - self.kullback_leibler[t],
        }
    }

    pub fn play(&self, test: Test, t: usize, u: usize) -> Option<Game> {
        let roots = |candidate: usize| self.roots.row(candidate).to_slice().expect("rows are contiguous");
        (self.fitted[t] && self.fitted[u]).then(|| test.play(roots(t), roots(u), &self.shares))
    }
}
