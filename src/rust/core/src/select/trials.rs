//! Fits every candidate without each fold, and keeps what the criteria need.

use super::field::Field;
use crate::criteria::{cell_masses, contrasts, padded, Criterion, Game, Test};
use crate::estimators::every_candidate;
use crate::mesh::{Mesh, Validation};
use crate::numeric::vectorized;
use crate::runner::Runner;
use crate::sample::folds::{Batch, Fold};
use crate::sample::Data;
use crate::Result;
use ndarray::Array2;
use std::sync::Mutex;

/// One fold, and the candidates trained without it.
pub struct Trial {
    /// Candidates by cells. It has no cells unless a robust criterion is in use.
    roots: Array2<f32>,
    shares: Vec<f32>,
    pub fitted: Vec<bool>,
    /// In working units, and 0 unless the criterion is in use.
    pub least_squares: Vec<f64>,
    pub kullback_leibler: Vec<f64>,
}

impl Trial {
    fn new(candidates: usize, cells: usize, mesh: &Mesh, fold: &Validation) -> Self {
        let mut shares = vec![0.0; cells];
        fold.iter()
            .filter(|held| held.cell < cells)
            .for_each(|held| shares[held.cell] = (held.share * mesh.counts[held.cell]) as f32);
        let (fitted, zeros) = (vec![false; candidates], vec![0.0; candidates]);
        Self {
            roots: Array2::zeros((candidates, cells)),
            shares,
            fitted,
            least_squares: zeros.clone(),
            kullback_leibler: zeros,
        }
    }

    pub fn play(&self, test: Test, t: usize, u: usize) -> Option<Game> {
        let roots = |candidate: usize| self.roots.row(candidate).to_slice().expect("rows are contiguous");
        (self.fitted[t] && self.fitted[u]).then(|| test.play(roots(t), roots(u), &self.shares))
    }
}

/// A field of candidates laid on one mesh.
pub struct Arena<'a> {
    pub field: &'a Field<'a>,
    pub data: &'a Data,
    pub runner: &'a Runner<'a>,
    pub criteria: &'a [Criterion],
    mesh: Mesh,
}

impl<'a> Arena<'a> {
    pub fn new(
        field: &'a Field<'a>,
        data: &'a Data,
        criteria: &'a [Criterion],
        runner: &'a Runner<'a>,
    ) -> Self {
        let families = || field.families.iter();
        let light_cells = families().map(|family| family.light_cells(data)).max().unwrap_or(0);
        let mesh = Mesh::new(data, families().flat_map(|family| family.edges(data)).collect(), light_cells);
        Self { field, data, runner, criteria, mesh }
    }

    /// How many root masses a trial keeps for each candidate.
    pub fn kept_cells(&self) -> usize {
        if self.criteria.iter().any(|criterion| criterion.is_robust()) {
            padded(self.mesh.widths.len())
        } else {
            0
        }
    }

    pub fn trials(&self, folds: &[Fold]) -> Result<Vec<Trial>> {
        let (families, count) = (&self.field.families, self.field.candidates.len());
        let at_once = families.iter().map(|family| family.folds_at_once()).fold(1, usize::max);
        let batches: Vec<Batch> = folds.chunks(at_once).map(|folds| Batch::new(self.data, folds)).collect();
        let held: Vec<Validation> = folds.iter().map(|fold| self.mesh.validation(self.data, fold)).collect();
        let trials: Vec<Mutex<Trial>> = held
            .iter()
            .map(|fold| Mutex::new(Trial::new(count, self.kept_cells(), &self.mesh, fold)))
            .collect();
        let fitting: usize = families.iter().map(|family| family.cost(self.data)).sum();
        let alone = families.iter().any(|family| family.stays_on_calling_thread());
        let nanoseconds = if alone { 0 } else { folds.len() * (fitting + 2 * count * self.mesh.edges.len()) };
        self.runner.map(batches.len() * families.len(), nanoseconds, |task| {
            let (batch, spec) = (task / families.len(), task % families.len());
            let lanes = batch * at_once..;
            self.fit(spec, &batches[batch], &held[lanes.clone()], &trials[lanes])
        })?;
        Ok(trials.into_iter().map(|trial| trial.into_inner().expect("no task panicked")).collect())
    }

    fn fit(&self, spec: usize, batch: &Batch, held: &[Validation], trials: &[Mutex<Trial>]) -> Result<()> {
        let (family, first) = (&*self.field.families[spec], self.field.first_of(spec));
        let mesh = &self.mesh;
        let mut masses = vec![0.0; mesh.widths.len()];
        family.fit_batch(batch, &every_candidate(family), &mesh.edges, &mut |index, lane, cdf| {
            let (number, trial) = (first + index, &mut *trials[lane].lock().expect("no task panicked"));
            let roots = trial.roots.row_mut(number).into_slice().expect("rows are contiguous");
            vectorized(
                #[inline(always)]
                || {
                    cell_masses(cdf, &mut masses);
                    for ((root, mass), count) in roots.iter_mut().zip(&masses).zip(&mesh.counts) {
                        *root = ((mass * count) as f32).sqrt();
                    }
                },
            );
            trial.fitted[number] = true;
            if self.criteria.contains(&Criterion::LeastSquares) {
                trial.least_squares[number] = contrasts::least_squares(&masses, mesh, &held[lane]);
            }
            if self.criteria.contains(&Criterion::KullbackLeibler) {
                let far = |point: f64| family.far_log_density(batch.training(lane), index, point);
                trial.kullback_leibler[number] = contrasts::kullback_leibler(&masses, mesh, &held[lane], far);
            }
            if lane == 0 {
                self.runner.advance(batch.folds.len())
            } else {
                Ok(())
            }
        })
    }
}
