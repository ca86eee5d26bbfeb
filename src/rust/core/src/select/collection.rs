//! All the candidates of one call, numbered in the order in which they were given.

use super::Spec;
use super::validation::{FoldFits, Validator};
use crate::cells::Mesh;
use crate::criteria::cell_masses;
use crate::families::{BoxedFamily, Grid, Purpose, Schedule, fit_one};
use crate::law::BoxedLaw;
use crate::sample::Data;
use crate::sample::folds::{Batch, Fold, LANES};
use crate::{Error, Result};
use std::sync::Mutex;

/// A candidate as the user sees it.
#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    pub family: &'static str,
    pub label: String,
    pub parameter: f64,
    /// The position of its [`Spec`], and its own within that one's grid.
    pub spec: usize,
    pub index: usize,
}

pub struct Collection<'a> {
    /// One of each for each [`Spec`].
    families: Vec<BoxedFamily<'a>>,
    grids: Vec<Grid>,
    /// The `spec` and `index` of each candidate.
    candidates: Vec<(usize, usize)>,
    schedules: Vec<Schedule>,
    /// To fit every candidate once.
    nanoseconds: usize,
    pub mesh: Mesh,
}

impl<'a> Collection<'a> {
    pub fn new(families: Vec<BoxedFamily<'a>>, data: &Data) -> Result<Self> {
        let grids: Vec<Grid> = families.iter().map(|family| family.grid()).collect();
        let numbered = |(spec, grid): (usize, &Grid)| (0..grid.values.len()).map(move |index| (spec, index));
        let candidates: Vec<(usize, usize)> = grids.iter().enumerate().flat_map(numbered).collect();
        if candidates.is_empty() {
            return Err(Error::NothingFits);
        }
        let needs: Vec<_> = families.iter().map(|family| family.needs(data)).collect();
        let schedules = needs.iter().map(|needs| needs.schedule).collect();
        let nanoseconds = needs.iter().map(|needs| needs.nanoseconds).sum();
        let light_cells = needs.iter().map(|needs| needs.light_cells).max().unwrap_or(0);
        let mesh = Mesh::new(data, needs.into_iter().flat_map(|needs| needs.edges).collect(), light_cells);
        Ok(Self { families, grids, candidates, schedules, nanoseconds, mesh })
    }

    pub fn len(&self) -> usize {
        self.candidates.len()
    }

    fn grid_of(&self, number: usize) -> &Grid {
        &self.grids[self.candidates[number].0]
    }

    pub fn parameter(&self, number: usize) -> f64 {
        self.grid_of(number).values[self.candidates[number].1]
    }

    pub fn bandwidth(&self, number: usize) -> Option<f64> {
        self.grid_of(number).are_bandwidths.then(|| self.parameter(number))
    }

    pub fn entry(&self, number: usize) -> Entry {
        let (spec, index) = self.candidates[number];
        let (family, label) = (self.grids[spec].family, self.families[spec].label(index));
        Entry { family, label, parameter: self.parameter(number), spec, index }
    }

    /// The order in which ties are settled: the earlier family, then the smoother candidate.
    pub fn preference(&self) -> Vec<usize> {
        let roughness = |number: usize| {
            self.parameter(number) * if self.grid_of(number).smooths_upwards { -1.0 } else { 1.0 }
        };
        let mut order: Vec<usize> = (0..self.len()).collect();
        order.sort_by(|&a, &b| {
            self.candidates[a].0.cmp(&self.candidates[b].0).then(roughness(a).total_cmp(&roughness(b)))
        });
        order
    }

    /// The candidates of each family, in order of preference.
    pub fn by_family(&self) -> Vec<Vec<usize>> {
        let name = |number: usize| self.grid_of(number).family;
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for number in self.preference() {
            match groups.iter_mut().find(|group| name(group[0]) == name(number)) {
                Some(group) => group.push(number),
                None => groups.push(vec![number]),
            }
        }
        groups
    }

    pub fn refit(&self, number: usize, data: &Data) -> Result<Option<BoxedLaw>> {
        let (spec, index) = self.candidates[number];
        fit_one(&*self.families[spec], data, index, Purpose::Final)
    }

    /// Whether a candidate ends a grid of the user's that could have gone on.
    pub fn ends_a_given_grid(&self, number: usize, specs: &[Spec]) -> bool {
        let (Grid { values, smooths_upwards, .. }, own) = (self.grid_of(number), self.parameter(number));
        if !specs[self.candidates[number].0].has_own_grid() || values.len() < 3 {
            return false;
        }
        let least_possible = if *smooths_upwards { 0.0 } else { 1.0 };
        values.iter().all(|&other| other <= own)
            || own > least_possible && values.iter().all(|&other| other >= own)
    }

    /// Fits every candidate without each of the `folds`.
    pub fn fit_without(&self, folds: &[Fold], validator: &Validator) -> Result<Vec<FoldFits>> {
        let at_once =
            if self.schedules.iter().all(|&schedule| schedule == Schedule::FoldByFold) { 1 } else { LANES };
        let batches: Vec<Batch> =
            folds.chunks(at_once).map(|folds| Batch::new(validator.data, folds)).collect();
        let fits: Vec<Mutex<FoldFits>> =
            folds.iter().map(|fold| Mutex::new(FoldFits::new(validator, fold, self.len()))).collect();
        let each_fold = self.nanoseconds + 2 * self.len() * self.mesh.edges.len();
        let nanoseconds =
            if self.schedules.contains(&Schedule::OnCallingThread) { 0 } else { folds.len() * each_fold };
        validator.runner.map(batches.len() * self.families.len(), nanoseconds, |task| {
            let (batch, spec) = (task / self.families.len(), task % self.families.len());
            let first = self.candidates.partition_point(|candidate| candidate.0 < spec);
            let wanted: Vec<usize> = (0..self.grids[spec].values.len()).collect();
            let mut masses = vec![0.0; self.mesh.widths.len()];
            self.families[spec].fit_folds(
                &batches[batch],
                &wanted,
                &self.mesh.edges,
                &mut |index, lane, cdf, far| {
                    cell_masses(cdf, &mut masses);
                    let mut fits = fits[batch * at_once + lane].lock().expect("no task panicked");
                    fits.record(validator, first + index, &masses, far);
                    if lane == 0 { validator.runner.advance(batches[batch].folds.len()) } else { Ok(()) }
                },
            )
        })?;
        Ok(fits.into_iter().map(|fits| fits.into_inner().expect("no task panicked")).collect())
    }
}
