//! A fit on a circle, cut open where it is lowest. What holds on the line then holds for it.

use super::outline::slopes;
use super::{Moments, Tally};
use crate::law::{Fitted, Shape};
use crate::numeric::{GAUSS, evenly, interpolate};
use crate::sample::{Atom, Support};
use std::borrow::Cow;
use std::f64::consts::TAU;

pub struct Opened<'a> {
    /// A fit on the line is as it was.
    pub fitted: Cow<'a, Fitted>,
    /// The circle's ends, and the cut. What lay before that has moved on by one turn.
    turn: Option<(Support, f64)>,
}

impl<'a> Opened<'a> {
    pub fn new(fitted: &'a Fitted) -> Self {
        let ends = slopes(&fitted.shape)
            .into_iter()
            .flat_map(|slope| [0, 1].map(|end| (slope.heights[end], slope.ends[end])));
        let lowest = ends.min_by(|a, b| a.0.total_cmp(&b.0));
        let Some((period, (_, cut))) = fitted.period.zip(lowest) else {
            return Self { fitted: Cow::Borrowed(fitted), turn: None };
        };
        let (shape, length) = (fitted.shape.split_at(&[cut]), period.1 - period.0);
        let first = shape.knots.partition_point(|&knot| knot < cut);
        let (mut knots, mut columns) = (vec![cut], [(); 3].map(|()| Vec::new()));
        for piece in (first..shape.pieces()).chain(0..first) {
            let shift = if piece < first { length } else { 0.0 };
            let own = [shape.mass[piece], shape.left[piece], shape.right[piece]];
            // A table that stops short of the circle's ends leaves an empty piece between them.
            for (end, values) in
                [(shape.knots[piece] + shift, [0.0, 1.0, 1.0]), (shape.knots[piece + 1] + shift, own)]
            {
                if end > knots[knots.len() - 1] + if values[0] == 0.0 { 1e-12 * length } else { 0.0 } {
                    knots.push(end);
                    columns.iter_mut().zip(values).for_each(|(column, value)| column.push(value));
                }
            }
        }
        let [mass, left, right] = columns;
        let moved =
            |atom: &Atom| Atom { value: atom.value + if atom.value < cut { length } else { 0.0 }, ..*atom };
        let mut atoms: Vec<Atom> = fitted.atoms.iter().map(moved).collect();
        atoms.sort_by(|a, b| a.value.total_cmp(&b.value));
        Self {
            fitted: Cow::Owned(Fitted::new(Shape::new(knots, mass, left, right), atoms)),
            turn: Some((period, cut)),
        }
    }

    /// Where a point of the opened fit lies on the circle.
    pub fn closed(&self, point: f64) -> f64 {
        match self.turn {
            Some(((lo, hi), _)) if point >= hi => point - (hi - lo),
            _ => point,
        }
    }

    /// The original fit's tally, for the opened one. The cell at the cut is shared between both ends.
    pub fn tally(&self, mut tally: Tally) -> Tally {
        let Some(((lo, hi), cut)) = self.turn.filter(|_| !tally.shares.is_empty()) else { return tally };
        let last = tally.shares.len();
        (tally.edges[0], tally.edges[last]) = (lo, hi);
        let cell = tally.edges[1..last].partition_point(|&edge| edge < cut);
        let before = interpolate(&tally.edges[cell..cell + 2], &[0.0, 1.0], cut);
        for column in [&mut tally.shares, &mut tally.counts, &mut tally.surpluses] {
            column.rotate_left(cell);
            column.push(column[0] * before);
            column[0] *= 1.0 - before;
        }
        tally.wholes.rotate_left(cell);
        tally.wholes.push(tally.wholes[0]);
        let turned = tally.edges[1..=cell].iter().map(|edge| edge + (hi - lo));
        tally.edges = [cut]
            .into_iter()
            .chain(tally.edges[cell + 1..].iter().copied())
            .chain(turned)
            .chain([cut + (hi - lo)])
            .collect();
        tally
    }
}

/// The direction of the mean vector on an `arc`, and the circular standard deviation. An even law has neither.
pub(super) fn circular_moments(fitted: &Fitted, (lo, hi): Support, arc: Support) -> Moments {
    let past = |start: f64, point: f64| (point - start).rem_euclid(hi - lo);
    let holds = |point: f64| arc.1 - arc.0 >= hi - lo || past(arc.0, point) <= past(arc.0, arc.1);
    let shape = fitted.shape.split_at(
        &evenly(lo, hi, 32).chain([arc.0, arc.1].map(|end| lo + past(lo, end))).collect::<Vec<f64>>(),
    );
    let pieces = shape.knots.windows(2).enumerate().flat_map(|(piece, ends)| {
        let (shape, width) = (&shape, ends[1] - ends[0]);
        GAUSS.map(|(node, weight)| {
            (
                ends[0] + node * width,
                fitted.tabled() * weight * width * shape.density_in(piece, ends[0] + node * width),
            )
        })
    });
    let (mut x, mut y, mut total) = (0.0, 0.0, 0.0);
    for (point, mass) in
        pieces.chain(fitted.atoms.iter().map(|atom| (atom.value, atom.mass))).filter(|node| holds(node.0))
    {
        let (sin, cos) = (TAU * (point - lo) / (hi - lo)).sin_cos();
        (x, y, total) = (x + mass * cos, y + mass * sin, total + mass);
    }
    let length = (f64::hypot(x, y) / f64::max(total, f64::MIN_POSITIVE)).min(1.0);
    let mean = if length > 1e-9 { lo + (hi - lo) * (y.atan2(x) / TAU).rem_euclid(1.0) } else { f64::NAN };
    Moments { mean, sd: (hi - lo) / TAU * (-2.0 * length.ln()).sqrt() + 0.0, has_mass: total > 0.0 }
}
