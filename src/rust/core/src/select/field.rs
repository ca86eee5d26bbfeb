//! All the candidates of one call, numbered in the order in which they were given.

use crate::estimators::{build, Series, Spec};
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
    /// Candidates of one family on one scale share this number.
    pub series: usize,
}

#[derive(Clone, Copy)]
pub struct Candidate {
    pub series: usize,
    pub index: usize,
    pub parameter: f64,
}

pub struct Field<'a> {
    pub series: Vec<Series<'a>>,
    pub candidates: Vec<Candidate>,
}

impl<'a> Field<'a> {
    pub fn new(specs: &[Spec<'a>], data: &Data, time_to_spare: bool, runner: &Runner) -> Result<Self> {
        let series = build(specs, data, time_to_spare, runner)?;
        let mut candidates = Vec::new();
        for (number, Series { family, wanted, .. }) in series.iter().enumerate() {
            let parameters = family.parameters();
            candidates.extend(wanted.iter().map(|&index| Candidate {
                series: number,
                index,
                parameter: parameters[index],
            }));
        }
        if candidates.is_empty() {
            return Err(Error::NothingFits);
        }
        Ok(Self { series, candidates })
    }

    /// The number of a series' candidate.
    pub fn number(&self, series: usize, index: usize) -> usize {
        self.candidates.partition_point(|candidate| (candidate.series, candidate.index) < (series, index))
    }

    pub fn series_of(&self, number: usize) -> &Series<'a> {
        &self.series[self.candidates[number].series]
    }

    pub fn entry(&self, number: usize) -> Entry {
        let Candidate { series, index, parameter } = self.candidates[number];
        let Series { family, spec, .. } = &self.series[series];
        Entry {
            family: family.name_of(index),
            label: family.label(index),
            parameter,
            spec: *spec,
            index,
            series,
        }
    }

    /// The order in which ties are settled: the earlier family, then the smoother candidate.
    pub fn preference(&self) -> Vec<usize> {
        let key = |number: usize| {
            let Candidate { series, parameter, .. } = self.candidates[number];
            (series, if self.series[series].family.smooths_upwards() { -parameter } else { parameter })
        };
        let mut order: Vec<usize> = (0..self.candidates.len()).collect();
        order.sort_by(|&a, &b| key(a).0.cmp(&key(b).0).then(key(a).1.total_cmp(&key(b).1)));
        order
    }

    /// The candidates of each family, in order of preference.
    pub fn by_family(&self) -> Vec<Vec<usize>> {
        let name = |number: usize| self.series_of(number).family.name_of(self.candidates[number].index);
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
        self.series_of(number).family.refit(data, self.candidates[number].index)
    }

    /// Whether a candidate ends a grid of the user's that could have gone on.
    pub fn ends_a_given_grid(&self, number: usize, specs: &[Spec]) -> bool {
        let (series, own) = (self.series_of(number), self.candidates[number].parameter);
        if !specs[series.spec].has_own_grid() || series.wanted.len() < 3 {
            return false;
        }
        let grid = series.family.parameters();
        let least_possible = if series.family.smooths_upwards() { 0.0 } else { 1.0 };
        grid.iter().all(|&other| other <= own)
            || own > least_possible && grid.iter().all(|&other| other >= own)
    }
}
