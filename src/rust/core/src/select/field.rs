//! All the candidates of one call, numbered in the order in which they were given.

use crate::estimators::{build, BoxedFamily, Family, Spec};
use crate::law::BoxedLaw;
use crate::runner::Runner;
use crate::sample::Data;
use crate::{Error, Result};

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

#[derive(Clone, Copy)]
pub struct Candidate {
    pub spec: usize,
    pub index: usize,
    pub parameter: f64,
}

pub struct Field<'a> {
    /// One for each [`Spec`].
    pub families: Vec<BoxedFamily<'a>>,
    pub candidates: Vec<Candidate>,
}

impl<'a> Field<'a> {
    pub fn new(specs: &[Spec<'a>], data: &Data, time_to_spare: bool, runner: &Runner) -> Result<Self> {
        let families = build(specs, data, time_to_spare, runner)?;
        let mut candidates = Vec::new();
        for (spec, family) in families.iter().enumerate() {
            let grid = family.parameters().into_iter().enumerate();
            candidates.extend(grid.map(|(index, parameter)| Candidate { spec, index, parameter }));
        }
        if candidates.is_empty() {
            return Err(Error::NothingFits);
        }
        Ok(Self { families, candidates })
    }

    /// The number of a spec's first candidate.
    pub fn first_of(&self, spec: usize) -> usize {
        self.candidates.partition_point(|candidate| candidate.spec < spec)
    }

    pub fn family_of(&self, number: usize) -> &dyn Family {
        &*self.families[self.candidates[number].spec]
    }

    pub fn entry(&self, number: usize) -> Entry {
        let (family, Candidate { spec, index, parameter }) =
            (self.family_of(number), self.candidates[number]);
        Entry { family: family.name_of(index), label: family.label(index), parameter, spec, index }
    }

    /// The order in which ties are settled: the earlier family, then the smoother candidate.
    pub fn preference(&self) -> Vec<usize> {
        let key = |number: usize| {
            let Candidate { spec, parameter, .. } = self.candidates[number];
            (spec, if self.families[spec].smooths_upwards() { -parameter } else { parameter })
        };
        let mut order: Vec<usize> = (0..self.candidates.len()).collect();
        order.sort_by(|&a, &b| key(a).0.cmp(&key(b).0).then(key(a).1.total_cmp(&key(b).1)));
        order
    }

    /// The candidates of each family, in order of preference.
    pub fn by_family(&self) -> Vec<Vec<usize>> {
        let name = |number: usize| self.family_of(number).name_of(self.candidates[number].index);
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
        self.family_of(number).refit(data, self.candidates[number].index)
    }

    /// Whether a candidate ends a grid of the user's that could have gone on.
    pub fn ends_a_given_grid(&self, number: usize, specs: &[Spec]) -> bool {
        let (family, Candidate { spec, parameter: own, .. }) =
            (self.family_of(number), self.candidates[number]);
        let grid = family.parameters();
        if !specs[spec].has_own_grid() || grid.len() < 3 {
            return false;
        }
        let least_possible = if family.smooths_upwards() { 0.0 } else { 1.0 };
        grid.iter().all(|&other| other <= own)
            || own > least_possible && grid.iter().all(|&other| other >= own)
    }
}
