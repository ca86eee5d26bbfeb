//! Fits families to the whole sample, and ranks the fits by penalised likelihood.

use super::lineup::{Entrant, Kind};
use crate::criteria::cell_masses;
use crate::estimators::coarse;
use crate::estimators::scale::Rescaled;
use crate::law::BoxedLaw;
use crate::mesh::{Mesh, Validation};
use crate::runner::Runner;
use crate::sample::folds::Fold;
use crate::sample::Data;
use crate::{Error, Result};

const NANOSECONDS_EACH: usize = 300_000;

/// A cell counts as having at least this share of one observation, so that none can sink a fit.
const LEAST_EXPECTED: f64 = 1e-6;

/// One fit to the whole sample.
pub struct Prospect {
    /// The position of its family in the screening, and its own in that family.
    pub family: usize,
    pub candidate: usize,
    /// On its family's scale.
    pub law: BoxedLaw,
    pub kind: Kind,
    pub parameters: f64,
    pub log_likelihood: f64,
    /// The log-likelihood less its penalty.
    pub merit: f64,
}

pub struct Screening<'a> {
    data: &'a Data,
    mesh: Mesh,
    occupied: Validation,
    pub families: Vec<Rescaled<'static>>,
    /// From the best merit down.
    pub prospects: Vec<Prospect>,
}

impl<'a> Screening<'a> {
    pub fn new(data: &'a Data) -> Self {
        let mesh = Mesh::new(data, coarse::mesh_edges(data), usize::MAX);
        let occupied =
            mesh.validation(data, &Fold((0..data.blocks.len()).map(|block| (block, 1.0)).collect()));
        Self { data, mesh, occupied, families: Vec::new(), prospects: Vec::new() }
    }

    /// Adds those of the `entrants` that apply to the data.
    pub fn enter(&mut self, entrants: &[Entrant], runner: &Runner) -> Result<()> {
        // A short log-spline would be counted again among the full ones.
        self.prospects.retain(|prospect| prospect.kind != Kind::ShortLogsplines);
        let fitted = runner.map(entrants.len(), entrants.len() * NANOSECONDS_EACH, |position| {
            runner.check()?;
            match entrants[position].family(self.data) {
                Ok(family) => Ok(Some((self.prospects_of(entrants[position], &family)?, family))),
                Err(Error::NegativeLog | Error::NothingFits) => Ok(None),
                Err(other) => Err(other),
            }
        })?;
        for (prospects, family) in fitted.into_iter().flatten() {
            let sound = prospects.into_iter().filter(|prospect| prospect.merit.is_finite());
            self.prospects.extend(sound.map(|prospect| Prospect { family: self.families.len(), ..prospect }));
            self.families.push(family);
        }
        // Rounded, so that the order of two equivalent fits is not left to noise.
        self.prospects.sort_by_key(|prospect| -(prospect.merit * 1024.0) as i64);
        Ok(())
    }

    fn prospects_of(&self, entrant: Entrant, family: &Rescaled) -> Result<Vec<Prospect>> {
        let view = family.view(&self.mesh.edges);
        let prospect = |(candidate, parameters, law): (usize, f64, BoxedLaw)| {
            let log_likelihood = self.log_likelihood(&view.cdf(&*law));
            let parameters = entrant.kind.counted(candidate, parameters, self.data);
            let merit = log_likelihood - entrant.penalty(parameters, family.has_ends(), self.data.size);
            Prospect { family: 0, candidate, law, kind: entrant.kind, parameters, log_likelihood, merit }
        };
        Ok(family.shortlist_on_scale()?.into_iter().map(prospect).collect())
    }

    fn log_likelihood(&self, cdf: &[f64]) -> f64 {
        let (size, mut masses) = (self.data.size, vec![0.0; self.mesh.widths.len()]);
        cell_masses(cdf, &mut masses);
        size * self
            .occupied
            .iter()
            .map(|held| held.share * masses[held.cell].max(LEAST_EXPECTED / size).ln())
            .sum::<f64>()
    }
}
