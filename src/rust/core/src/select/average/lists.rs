//! Which members are tried. The lists were picked for their risk on the columns of `bench/columns.R`.

use super::features::Features;
use super::member::Estimator::{self, BrokenSpline, FreeKnots, Harmonics, Mixture, Named, Penalised, Steps};
use super::member::Member;
use crate::adapters::Transform::{self, Log, None as Plain, Probit, ShiftedLog, SoftLog};
use crate::families::parametric::NamedLaw;
use crate::families::penalised::Penalty::{Adaptive, Even};
use crate::sample::{Data, Side};

const ALL_PURPOSE: [(Estimator, Transform); 4] =
    [(FreeKnots, Plain), (FreeKnots, SoftLog), (Mixture, Plain), (Penalised(Adaptive), SoftLog)];

fn members(list: &[(Estimator, Transform)], features: Features, softened: bool) -> Vec<Member> {
    list.iter().map(|&(estimator, transform)| Member { estimator, transform, features, softened }).collect()
}

/// The ends, one or both, at which the data stop abruptly and no bound is known.
pub fn possible_ends(data: &Data) -> Vec<[bool; 2]> {
    let open = Side::BOTH.map(|side| {
        side.is_abrupt(data)
            && !side.is_bounded(data)
            && data.winding.is_none_or(|winding| winding.taper < 0.01 * winding.length)
    });
    let mut ends = vec![[true, false], [false, true], [true, true]];
    ends.retain(|ends| ends[0] <= open[0] && ends[1] <= open[1]);
    ends
}

/// Those that draw no feature. Real data often rise steeply at an end, so some are softened steps.
pub fn smooth(data: &Data) -> Vec<Member> {
    let mut all = members(&[&ALL_PURPOSE[..], &[(Penalised(Even), Plain)]].concat(), Features::NONE, false);
    for ends in possible_ends(data) {
        let list: &[_] = match ends {
            [true, false] => &[(FreeKnots, Plain), (Penalised(Even), Plain)],
            [false, true] => &[(FreeKnots, SoftLog)],
            _ => &[(Penalised(Even), Plain)],
        };
        all.extend(members(list, Features { ends, ..Features::NONE }, true));
    }
    if data.winding.is_some() {
        all.extend(members(&[(Harmonics, Plain)], Features::NONE, false));
    }
    if data.floor().is_some() {
        all.extend(on_scale(Log, [false; 2], true));
    }
    all
}

pub fn with_ends(ends: [bool; 2]) -> Vec<Member> {
    members(&ALL_PURPOSE, Features { ends, ..Features::NONE }, false)
}

/// Those on a scale that stretches an end without limit, given the `ends` that are proven.
pub fn with_poles(ends: [bool; 2], data: &Data) -> Vec<Member> {
    let near_zero = |floor: f64| data.quantile(0.05) - floor < 0.3 * (data.quantile(0.5) - floor);
    let transform = if ends[1] || Side::Upper.is_bounded(data) {
        Probit
    } else if data.support.0.is_finite() || data.floor().is_some_and(near_zero) {
        Log
    } else if Side::Lower.is_abrupt(data) {
        ShiftedLog
    } else {
        return Vec::new();
    };
    on_scale(transform, ends, false)
}

fn on_scale(transform: Transform, ends: [bool; 2], softened: bool) -> Vec<Member> {
    let list = [(FreeKnots, transform), (Penalised(Adaptive), transform)];
    members(&list, Features { ends, pole: true, breaks: false }, softened)
}

pub fn with_breaks(proven: Features) -> Vec<Member> {
    let list = [(BrokenSpline, Plain), (BrokenSpline, SoftLog)];
    members(&list, Features { breaks: true, ..proven }, false)
}

/// A histogram stops at both ends, and must prove that too.
pub fn with_steps(proven: Features, data: &Data) -> Vec<Member> {
    let ends = Side::BOTH.map(|side| !side.is_bounded(data));
    members(&[(Steps, Plain)], Features { ends, breaks: true, ..proven }, false)
}

pub fn named(name: NamedLaw, features: Features) -> Member {
    Member { estimator: Named(name), transform: Plain, features, softened: false }
}
