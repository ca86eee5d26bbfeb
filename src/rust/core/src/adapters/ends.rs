//! Closes the support at the sides where the data stop, and lets a law fall off there.

use super::{Adapter, View};
use crate::dense::{exp, ln};
use crate::law::{BoxedLaw, Description, Law, Term, Truncated, span_of};
use crate::sample::{Data, Side};

/// An end is put this far beyond the data, and its fall is this wide. Together they leave about one
/// value's worth of mass outside.
fn uncertainty(side: Side, data: &Data) -> f64 {
    0.45 * side.spacing(data, 5.0)
}

/// Whether to close the lower and the upper side. Data that reach zero stop there.
pub struct Ends(pub [bool; 2]);

impl Adapter for Ends {
    fn adapt(&self, view: &mut View) -> Option<()> {
        for side in Side::BOTH.into_iter().filter(|&side| self.0[side as usize]) {
            let data = &*view.data;
            let known = side.pick(natural_ends(view));
            let estimated = side.extreme(data) + side.outwards() * uncertainty(side, data);
            let end = if side.reaches(data, known) { known } else { estimated };
            let support = &mut view.data.to_mut().support;
            *side.pick((&mut support.0, &mut support.1)) = end;
        }
        Some(())
    }
}

/// The bounds, or zero for data that are never negative.
fn natural_ends(view: &View) -> (f64, f64) {
    let (lo, hi) = view.data.support;
    (view.data.floor().filter(|_| view.keeps_scale).map_or(lo, |floor| floor.max(lo)), hi)
}

/// Closes the sides at which the data stop abruptly, with a sharp fall.
pub struct AbruptEnds;

impl Adapter for AbruptEnds {
    fn adapt(&self, view: &mut View) -> Option<()> {
        let data = &*view.data;
        let stops = |side: Side| side.is_abrupt(data) && !side.is_bounded(data);
        let sides = Side::BOTH.map(|side| data.blocks.len() > 2 && stops(side));
        if sides != [false; 2] {
            let ramps = Ramps::sharp(view, sides);
            view.on_return(move |law| ramps.applied(law));
            view.words += ", with estimated ends";
        }
        Ends(sides).adapt(view)
    }
}

/// Logistic falls in the place of the steps or poles at the ends of a law.
#[derive(Debug, Clone, Copy)]
pub struct Ramps {
    /// 0 leaves an end as it is.
    widths: [f64; 2],
    support: (f64, f64),
}

impl Ramps {
    /// Only as wide as the place of an estimated end is uncertain.
    pub fn sharp(view: &View, sides: [bool; 2]) -> Self {
        let data = &*view.data;
        let is_known = |side: Side| side.reaches(data, side.pick(natural_ends(view)));
        Self::new(data, sides, |side| if is_known(side) { 0.0 } else { uncertainty(side, data) })
    }

    /// Over about the square root of the number of values, which reads as a slope and not a step.
    pub fn soft(data: &Data, sides: [bool; 2]) -> Self {
        let values = (1.5 * data.size.sqrt()).min(0.5 * data.size);
        Self::new(data, sides, |side| 0.13 * (values * side.spacing(data, values)).max(data.unit))
    }

    fn new(data: &Data, sides: [bool; 2], width: impl Fn(Side) -> f64) -> Self {
        let widths = Side::BOTH.map(|side| if sides[side as usize] { width(side) } else { 0.0 });
        Self { widths, support: data.support }
    }

    pub fn applied(self, law: BoxedLaw) -> BoxedLaw {
        if self.widths == [0.0; 2] {
            return law;
        }
        let ends = span_of(&*law);
        let ramped = |law, side: Side| match self.widths[side as usize] {
            0.0 => law,
            width => {
                Box::new(Ramped { law, end: side.pick(ends), inwards: -side.outwards() * width }) as BoxedLaw
            }
        };
        Truncated::boxed(Side::BOTH.into_iter().fold(law, ramped), self.support)
    }
}

/// The law is read at a softplus of the distance from its end. Its density near there is then
/// multiplied by a logistic curve, and it keeps its mass.
struct Ramped {
    law: BoxedLaw,
    end: f64,
    /// The width, with the sign that leads into the law.
    inwards: f64,
}

impl Law for Ramped {
    fn cdf(&self, points: &[f64]) -> Vec<f64> {
        let moved = |&point: &f64| match (point - self.end) / self.inwards {
            // From here on the softplus is the identity, to ten digits.
            24.0.. => point,
            depth => self.end + self.inwards * ln(1.0 + exp(depth)),
        };
        self.law.cdf(&points.iter().map(moved).collect::<Vec<f64>>())
    }

    fn knots(&self) -> Vec<f64> {
        let ramp = [3.0, 0.0, -3.0, -8.0, -16.0, -32.0].map(|depth| self.end + depth * self.inwards);
        let is_clear = |knot: &f64| (knot - self.end) / self.inwards > 1.0;
        self.law.knots().into_iter().filter(is_clear).chain(ramp).collect()
    }

    fn terms(&self) -> Option<Vec<Term>> {
        None
    }

    fn far_log_density(&self, point: f64) -> Option<f64> {
        // The fall is exponential from the level that it has five widths out.
        let depth = (point - self.end) / self.inwards + 5.0;
        let level = self.cdf(&[self.end - 5.0 * self.inwards])[0];
        let beyond = if self.inwards > 0.0 { level } else { 1.0 - level };
        if depth < 0.0 {
            Some((beyond / self.inwards.abs()).ln() + depth)
        } else {
            self.law.far_log_density(point)
        }
    }

    fn describe(&self) -> Option<Description> {
        self.law.describe()
    }
}
