//! The survivors of the screening as one family, so that a fold's fits serve all the averages.

use super::lineup::Kind;
use super::screening::Prospect;
use super::shortlisting::Mix;
use super::LARGE;
use crate::estimators::scale::Rescaled;
use crate::estimators::{coarse, CdfSink, Family, LawSink};
use crate::law::{mean_cdf, Average, BoxedLaw, Law};
use crate::sample::folds::Batch;
use crate::sample::Data;
use crate::Result;
use std::sync::Arc;

/// The least share of an average for which a family is fitted again with more care.
const WORTH_A_REFIT: f64 = 0.1;

struct Member {
    family: usize,
    candidate: usize,
    kind: Kind,
    /// Its fit to the whole sample, on its family's scale.
    law: Arc<dyn Law>,
}

pub struct Panel {
    families: Vec<Rescaled<'static>>,
    members: Vec<Member>,
    /// One for each candidate.
    mixes: Vec<Mix>,
}

impl Panel {
    pub fn new(families: Vec<Rescaled<'static>>, prospects: Vec<Prospect>, mixes: Vec<Mix>) -> Self {
        let member = |Prospect { family, candidate, kind, law, .. }| Member {
            family,
            candidate,
            kind,
            law: law.into(),
        };
        Self { families, members: prospects.into_iter().map(member).collect(), mixes }
    }

    /// The family and candidate behind a mix of one.
    fn single(&self, candidate: usize) -> Option<(&Rescaled<'static>, usize)> {
        let [(member, _)] = self.mixes[candidate][..] else { return None };
        Some((&self.families[self.members[member].family], self.members[member].candidate))
    }

    /// Calls `fit` for each family that the `wanted` mixes need. It gets the candidates of that
    /// family, and stores a result for each; they come back by member.
    fn for_members<T>(
        &self,
        wanted: &[usize],
        fit: impl Fn(&Rescaled, &[usize], &mut dyn FnMut(usize, T) -> Result<()>) -> Result<()>,
    ) -> Result<Vec<Option<T>>> {
        let needed = wanted.iter().flat_map(|&candidate| &self.mixes[candidate]);
        let mut needed: Vec<(usize, usize, usize)> = needed
            .map(|&(member, _)| (self.members[member].family, self.members[member].candidate, member))
            .collect();
        needed.sort_unstable();
        needed.dedup();
        let mut results: Vec<Option<T>> = self.members.iter().map(|_| None).collect();
        for own in needed.chunk_by(|a, b| a.0 == b.0) {
            let candidates: Vec<usize> = own.iter().map(|&(_, candidate, _)| candidate).collect();
            fit(&self.families[own[0].0], &candidates, &mut |candidate, result| {
                results[own[candidates.partition_point(|&other| other < candidate)].2] = Some(result);
                Ok(())
            })?;
        }
        Ok(results)
    }

    /// For each wanted mix, the parts that could be fitted, with weights that sum to 1 again.
    fn mixed<'r, T>(&self, wanted: &[usize], results: &'r [Option<T>]) -> Vec<(usize, Vec<(f64, &'r T)>)> {
        let parts = |&candidate: &usize| {
            let present = || {
                self.mixes[candidate]
                    .iter()
                    .filter_map(|&(member, weight)| Some((weight, results[member].as_ref()?)))
            };
            let total: f64 = present().map(|(weight, _)| weight).sum();
            (total > 0.0)
                .then(|| (candidate, present().map(|(weight, result)| (weight / total, result)).collect()))
        };
        wanted.iter().filter_map(parts).collect()
    }

    /// A mix on the whole sample. Fits on one scale are averaged there, and brought back together.
    fn average(&self, data: &Data, candidate: usize) -> Result<Average> {
        let mut parts = Vec::new();
        for (number, family) in self.families.iter().enumerate() {
            let own =
                || self.mixes[candidate].iter().filter(|&&(member, _)| self.members[member].family == number);
            let Some(&(best, _)) = own().next() else { continue };
            let kind = self.members[best].kind;
            // Each named law has ends of its own.
            if kind == Kind::NamedLaws {
                let finished = |member: usize| {
                    family.finished(Box::new(Average::of(self.members[member].law.clone())), false)
                };
                parts.extend(own().map(|&(member, weight)| (weight, finished(member).into())));
                continue;
            }
            let total: f64 = own().map(|(_, weight)| weight).sum();
            // A log-spline's refit averages over knots, which does more than its few members can.
            let wanders = kind == Kind::Logsplines && total > WORTH_A_REFIT && data.size < LARGE;
            let refitted = if wanders { family.refit_on_scale(self.members[best].candidate)? } else { None };
            let members = own().map(|&(member, weight)| (weight / total, self.members[member].law.clone()));
            let law =
                refitted.unwrap_or_else(|| Box::new(Average { parts: members.collect(), description: None }));
            parts.push((total, family.finished(law, false).into()));
        }
        Ok(Average { parts, description: Some(self.recipe(candidate)) })
    }

    fn recipe(&self, candidate: usize) -> String {
        const NAMED: usize = 3;
        let mix = &self.mixes[candidate];
        let part = |&(member, weight): &(usize, f64)| {
            let Member { family, candidate, .. } = self.members[member];
            format!("{:.0}% {}", 100.0 * weight, self.families[family].label(candidate))
        };
        let rest: f64 = mix.iter().skip(NAMED).map(|(_, weight)| weight).sum();
        let others = (mix.len() > NAMED).then(|| format!("{:.0}% others", 100.0 * rest));
        mix.iter().take(NAMED).map(part).chain(others).collect::<Vec<String>>().join("\n")
    }
}

impl Family for Panel {
    fn name(&self) -> &'static str {
        "auto"
    }

    fn name_of(&self, candidate: usize) -> &'static str {
        self.single(candidate).map_or(self.name(), |(family, _)| family.name())
    }

    /// For an average, the effective number of fits in it.
    fn parameters(&self) -> Vec<f64> {
        let parameter = |candidate: usize| match self.single(candidate) {
            Some((family, own)) => family.parameters()[own],
            None => self.mixes[candidate].iter().map(|(_, weight)| weight * weight).sum::<f64>().recip(),
        };
        (0..self.mixes.len()).map(parameter).collect()
    }

    fn label(&self, candidate: usize) -> String {
        let mix = &self.mixes[candidate];
        match self.single(candidate) {
            Some((family, own)) => family.label(own),
            None => format!("average of {} fits, the first weighing {:.0}%", mix.len(), 100.0 * mix[0].1),
        }
    }

    fn bandwidth(&self, candidate: usize) -> Option<f64> {
        self.single(candidate).and_then(|(family, own)| family.bandwidth(own))
    }

    fn edges(&self, data: &Data) -> Vec<f64> {
        coarse::mesh_edges(data)
    }

    fn fit(&self, data: &Data, wanted: &[usize], sink: LawSink) -> Result<()> {
        let laws = self.for_members(wanted, |family, candidates, keep| {
            family.fit(data, candidates, &mut |candidate, law| keep(candidate, Arc::<dyn Law>::from(law)))
        })?;
        self.mixed(wanted, &laws).into_iter().try_for_each(|(candidate, parts)| {
            let parts = parts.into_iter().map(|(weight, law)| (weight, law.clone())).collect();
            sink(candidate, Box::new(Average { parts, description: None }))
        })
    }

    fn cost(&self, _data: &Data) -> usize {
        100_000 * self.mixes.len()
    }

    fn refit(&self, data: &Data, candidate: usize) -> Result<Option<BoxedLaw>> {
        match self.single(candidate) {
            Some((family, own)) => family.refit(data, own),
            None => Ok(Some(Box::new(self.average(data, candidate)?))),
        }
    }

    fn folds_at_once(&self) -> usize {
        1
    }

    fn fit_batch(&self, batch: &Batch, wanted: &[usize], edges: &[f64], sink: CdfSink) -> Result<()> {
        for lane in 0..batch.folds.len() {
            let cdfs = self.for_members(wanted, |family, candidates, keep| {
                family.fit_on_edges(batch.training(lane), candidates, edges, keep)
            })?;
            for (candidate, parts) in self.mixed(wanted, &cdfs) {
                sink(candidate, lane, &mean_cdf(parts.into_iter(), edges.len()))?;
            }
        }
        Ok(())
    }
}
