//! One estimator of the default. It learns all that it uses from its training set.

use super::features::Features;
use crate::adapters::{BluntPoles, Ends, Positive, Ramps, Transform, View, Wild};
use crate::cells::condensed;
use crate::families::parametric::{Fitter, NamedLaw};
use crate::families::penalised::{self, Penalty};
use crate::families::{Purpose, harmonics, irregular, logspline, mixture};
use crate::law::BoxedLaw;
use crate::sample::{Data, Side};
use std::borrow::Cow;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Estimator {
    Named(NamedLaw),
    Penalised(Penalty),
    Mixture,
    FreeKnots,
    BrokenSpline,
    Steps,
    Harmonics,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Member {
    pub estimator: Estimator,
    pub transform: Transform,
    pub features: Features,
    /// Whether its ends and poles are drawn as slopes, which need no evidence.
    pub softened: bool,
}

/// A training set, with what all the members do to it in common.
pub struct Training {
    /// Without its wild values.
    pub bulk: View<'static>,
    condensed: Option<Data>,
}

impl Training {
    pub fn new(data: Data) -> Self {
        let bulk = View::new(Cow::Owned(data), &[&Positive, &Wild::FOR_MANY_PEAKS], Purpose::Scoring);
        let bulk = bulk.expect("these adapters take any data");
        Self { condensed: condensed(&bulk.data), bulk }
    }

    /// The bulk, in no more detail than a smooth fit can use.
    pub fn in_brief(&self) -> &Data {
        self.condensed.as_ref().unwrap_or(&self.bulk.data)
    }
}

impl Member {
    /// Whether one call of `fit` serves both.
    pub fn fits_as(self, other: Self) -> bool {
        Self { softened: other.softened, ..self } == other
    }

    /// The sides that an adapter closes, since the estimator finds no ends itself.
    fn closed_sides(self) -> [bool; 2] {
        let Features { ends, pole, breaks } = self.features;
        let finds_ends = matches!(self.estimator, Estimator::Named(_) | Estimator::Steps) || pole && !breaks;
        ends.map(|end| end && !finds_ends)
    }

    /// A law for the bulk, and whether it has the breaks that it may. A final fit has a `weight` in
    /// the average, and gets care in step with it.
    pub fn fit(self, training: &Training, weight: Option<f64>) -> Option<(BoxedLaw, bool)> {
        let purpose = if weight.is_some() && !self.softened { Purpose::Final } else { Purpose::Scoring };
        let draws = (logspline::DRAWS as f64 * weight.unwrap_or(0.0).sqrt() + 0.01) as usize;
        let data = if self.features.breaks { &training.bulk.data } else { training.in_brief() };
        let mut sides = self.closed_sides();
        // These would push their end out past zero.
        let overshoots = [NamedLaw::Uniform, NamedLaw::ShiftedExponential].map(Estimator::Named);
        if self.features.ends[0]
            && (self.estimator == Estimator::Steps || overshoots.contains(&self.estimator))
        {
            sides[0] = data.floor().is_some_and(|floor| Side::Lower.reaches(data, floor));
        }
        let view = View::new(Cow::Borrowed(data), &[&BluntPoles, &Ends(sides), &self.transform], purpose)?;
        let data = &*view.data;
        let (law, has_breaks) = match self.estimator {
            Estimator::Named(name) => (Fitter::new(data).fit(name)?.boxed(data.support), true),
            Estimator::Penalised(penalty) => (penalised::self_tuned(data, penalty)?, false),
            Estimator::Harmonics => (harmonics::self_tuned(data)?, false),
            Estimator::Mixture => (mixture::self_tuned(data)?, false),
            Estimator::FreeKnots => logspline::self_tuned(data, false, draws)?,
            Estimator::BrokenSpline => logspline::self_tuned(data, true, draws)?,
            Estimator::Steps => (irregular::self_tuned(data)?, true),
        };
        Some((view.restored(law), has_breaks || !self.features.breaks))
    }

    /// A law from `fit`, as one for the whole training set.
    pub fn finished(self, law: BoxedLaw, training: &Training) -> BoxedLaw {
        let (Features { ends, pole, .. }, data) = (self.features, &*training.bulk.data);
        let ramps = if self.softened {
            Ramps::soft(
                data,
                [ends[0] || pole, ends[1] || self.estimator == Estimator::Named(NamedLaw::Beta)],
            )
        } else {
            Ramps::sharp(&training.bulk, self.closed_sides())
        };
        training.bulk.restored(ramps.applied(law))
    }

    /// The name after `est_` of its nearest kin.
    pub fn family(self) -> &'static str {
        match self.estimator {
            Estimator::Named(_) => "parametric",
            Estimator::Penalised(_)
            | Estimator::FreeKnots
            | Estimator::BrokenSpline
            | Estimator::Harmonics => "logspline",
            Estimator::Mixture => "mixture",
            Estimator::Steps => "irregular",
        }
    }

    pub fn label(self) -> String {
        let name = match self.estimator {
            Estimator::Named(name) => &format!("{} law", name.in_words()),
            Estimator::Penalised(Penalty::Even) => "penalised log-spline",
            Estimator::Penalised(Penalty::Adaptive) => "adaptive log-spline",
            Estimator::Harmonics => "log-linear harmonics",
            Estimator::Mixture => "normal mixture",
            Estimator::FreeKnots => "free-knot log-spline",
            Estimator::BrokenSpline => "log-spline with breaks",
            Estimator::Steps => "irregular histogram",
        };
        let ends = match self.closed_sides() {
            [false, false] => "",
            [true, false] => ", with a lower end",
            [false, true] => ", with an upper end",
            [true, true] => ", with both ends",
        };
        let softened = if self.softened { ", softened" } else { "" };
        format!("{name}{}{ends}{softened}", self.transform.in_words())
    }
}
