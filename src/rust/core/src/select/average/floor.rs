//! A little mass with heavy tails under the default fit, so that it calls nothing impossible.

use crate::law::{BoxedLaw, Description, Fitted, Law, Shape, Standard, Term, span_of, thin_mass};
use crate::numeric::{OFF_GRID, order_statistic};
use crate::sample::{Atom, Data, Support};

/// The floor's mass in observations. Under a named or a discrete law it must not show in the figures.
pub const UNDER_AVERAGE: f64 = 0.1;
pub const UNDER_NAMED: f64 = 0.02;

/// The heaviest tails that leave a mean and a variance alone, and they have a closed form.
const SHAPE: Standard = Standard::Student { freedom: 4.0 };

/// Its terms stand among the data, so that it has no bump in a gap.
const TERMS: usize = 4;

fn terms(centre_at: impl Fn(f64) -> f64, scale: f64, support: Support) -> Vec<Term> {
    let term = |index: usize| Term::new(SHAPE, centre_at((index as f64 + OFF_GRID) / TERMS as f64), scale);
    (0..TERMS).map(|index| term(index).within(support, 1.0 / TERMS as f64)).collect()
}

/// A discrete law over a floor as wide as the usual step between its atoms. A constant has no scale for one.
pub fn under_atoms(fitted: Fitted, bounds: Support, size: usize) -> Fitted {
    let mut steps: Vec<f64> = fitted.atoms.windows(2).map(|pair| pair[1].value - pair[0].value).collect();
    if steps.is_empty() || fitted.shape.pieces() > 0 {
        return fitted;
    }
    let terms =
        terms(|level| fitted.quantile(level), order_statistic(&mut steps, 0.49).min(f64::MAX), bounds);
    let lighter = |atom: &Atom| Atom { mass: atom.mass * (1.0 - UNDER_NAMED / size as f64), ..*atom };
    Fitted::with_terms(Shape::default(), fitted.atoms.iter().map(lighter).collect(), terms, bounds)
}

pub struct Floored {
    law: BoxedLaw,
    terms: Vec<Term>,
    share: f64,
    support: Support,
    thin: f64,
}

impl Floored {
    pub fn boxed(law: BoxedLaw, data: &Data, observations: f64) -> BoxedLaw {
        let scale = data.spread();
        let centre_at = |level: f64| {
            let nearest = data.blocks[data.before[1..].partition_point(|&weight| weight < level)].at;
            data.quantile(level).clamp(nearest - 0.1 * scale, nearest + 0.1 * scale)
        };
        let (share, support) = (observations / data.size, data.support);
        Box::new(Self {
            law,
            terms: terms(centre_at, scale, support),
            share,
            support,
            thin: thin_mass(data.size),
        })
    }
}

impl Law for Floored {
    fn cdf(&self, points: &[f64]) -> Vec<f64> {
        let mut levels = self.law.cdf(points);
        levels.iter_mut().for_each(|level| *level *= 1.0 - self.share);
        for term in &self.terms {
            let (weight, start) = (self.share * term.log_weight.exp(), term.level(self.support.0));
            for (level, point) in levels.iter_mut().zip(points) {
                *level += weight * (term.level(point.clamp(self.support.0, self.support.1)) - start);
            }
        }
        levels
    }

    fn knots(&self) -> Vec<f64> {
        let (mut knots, (lo, hi)) = (self.law.knots(), span_of(&*self.law));
        let (first, last) = (self.terms[0], self.terms[TERMS - 1]);
        // Out to where a hundredth of a thin tail is left.
        let reach = first.scale * (300.0 * self.share / self.thin).powf(0.25);
        let distances = (0..7).map(|halvings| reach * 0.5f64.powi(halvings));
        let own = distances.flat_map(|distance| [first.location - distance, last.location + distance]);
        knots.extend(
            own.map(|knot| knot.clamp(self.support.0, self.support.1)).filter(|&knot| knot < lo || knot > hi),
        );
        knots
    }

    fn terms(&self) -> Option<Vec<Term>> {
        let own = self.law.terms().into_iter().flatten().map(|term| term.weighted((-self.share).ln_1p()));
        Some(own.chain(self.terms.iter().map(|term| term.weighted(self.share.ln()))).collect())
    }

    fn far_log_density(&self, point: f64) -> Option<f64> {
        self.terms()?.iter().map(|term| term.log_density(point)).reduce(f64::max)
    }

    fn describe(&self) -> Option<Description> {
        self.law.describe()
    }
}
