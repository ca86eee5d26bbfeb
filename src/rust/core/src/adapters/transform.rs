//! Shows an estimator the data on a scale on which their density may be simpler.

use super::{Adapter, View};
use crate::error::named_options;
use crate::law::{BoxedLaw, Law};
use crate::numeric::{normal_cdf, normal_pdf};
use crate::sample::{Block, Data, Frame, Side, Support};
use special::Error as _;
use std::borrow::Cow;
use std::f64::consts::SQRT_2;

named_options! {
    Transform {
        None = "none",
        /// From zero, or from a lower bound.
        Log = "log",
        /// From just below the least value.
        ShiftedLog = "shifted_log",
        /// Linear around the median, and logarithmic in both tails.
        Asinh = "asinh",
        /// Between two bounds, or from just outside the data.
        Probit = "probit",
        /// Logarithmic along the longer tail, and linear across the other end of the data.
        SoftLog = "soft_log",
    }
}

/// Working units never need a point farther out than this.
const FARTHEST: f64 = 1e150;

impl Adapter for Transform {
    fn adapt(&self, view: &mut View) -> Option<()> {
        if *self != Self::None {
            let warp = self.learn(&view.data)?;
            let data = warp.applied(&view.data);
            let range = data.max() - data.min();
            (data.blocks.len() > 1 && range.is_finite() && range > 0.0).then_some(())?;
            view.data = Cow::Owned(data);
            view.on_return(move |law| warp.undone(law));
            view.words += self.in_words();
            view.keeps_scale = false;
        }
        Some(())
    }
}

impl Transform {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::None => "",
            Self::Log => ", on a log scale",
            Self::ShiftedLog => ", on a shifted log scale",
            Self::Asinh => ", on an asinh scale",
            Self::Probit => ", on a probit scale",
            Self::SoftLog => ", on a softened log scale",
        }
    }

    /// `None` if the data do not lie where the transform is defined.
    fn learn(self, data: &Data) -> Option<Warp> {
        let just_outside = |side: Side| {
            // Two or three values close together would draw the origin in, and make a pole of them.
            let estimate = side.extreme(data) + side.outwards() * side.spacing(data, 5.0);
            estimate.clamp(data.support.0, data.support.1)
        };
        // A value on the very end would be sent to infinity.
        let clear_of = |end: f64, side: Side| {
            if end == side.extreme(data) {
                end + side.outwards() * side.gap(data)
            } else {
                end
            }
        };
        let known_or_estimated = |side: Side| {
            let known = side.pick(data.support);
            clear_of(if known.is_finite() { known } else { just_outside(side) }, side)
        };
        let log_from =
            |origin: f64| Warp::Log { origin: clear_of(origin, Side::Lower), offset: data.frame.scale.ln() };
        let median = data.quantile(0.5);
        Some(match self {
            Self::None => return None,
            Self::Log => {
                let zero = if data.support.0.is_finite() { data.support.0 } else { data.frame.inward(0.0) };
                (data.blocks[0].at >= zero).then(|| log_from(zero.min(data.min())))?
            }
            Self::ShiftedLog => log_from(just_outside(Side::Lower)),
            Self::Asinh => Warp::Asinh { centre: median, scale: data.spread() },
            Self::Probit => {
                Warp::Probit { lo: known_or_estimated(Side::Lower), hi: known_or_estimated(Side::Upper) }
            }
            Self::SoftLog => {
                let (lo, hi) = (data.quantile(0.05), data.quantile(0.95));
                let centre = if median - lo < 1.001 * (hi - median) { lo } else { hi };
                let scale = (0.8 * (median - centre).abs()).max(0.01 * data.spread()).max(data.unit);
                Warp::Asinh { centre: centre + 0.5 * (centre - median), scale }
            }
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Warp {
    /// log(x - origin) + offset. The offset takes working units back to the user's.
    Log {
        origin: f64,
        offset: f64,
    },
    Asinh {
        centre: f64,
        scale: f64,
    },
    Probit {
        lo: f64,
        hi: f64,
    },
}

impl Warp {
    /// The open interval on which the map is finite.
    pub fn domain(self) -> Support {
        match self {
            Self::Log { origin, .. } => (origin, f64::INFINITY),
            Self::Probit { lo, hi } => (lo, hi),
            Self::Asinh { .. } => crate::sample::WHOLE_LINE,
        }
    }

    pub fn forward(self, x: f64) -> f64 {
        match self {
            Self::Log { origin, offset } => (x - origin).max(0.0).ln() + offset,
            Self::Asinh { centre, scale } => asinh((x - centre) / scale),
            Self::Probit { lo, hi } if x - lo < hi - x => lower_probit((x - lo) / (hi - lo)),
            Self::Probit { lo, hi } => -lower_probit((hi - x) / (hi - lo)),
        }
    }

    pub fn backward(self, y: f64) -> f64 {
        match self {
            Self::Log { origin, offset } => origin + (y - offset).exp(),
            Self::Asinh { centre, scale } => centre + scale * y.sinh(),
            Self::Probit { lo, hi } if y < 0.0 => lo + (hi - lo) * normal_cdf(y),
            Self::Probit { lo, hi } => hi - (hi - lo) * normal_cdf(-y),
        }
    }

    fn slope(self, x: f64) -> f64 {
        match self {
            Self::Log { origin, .. } => (x - origin).recip(),
            Self::Asinh { centre, scale } => (x - centre).hypot(scale).recip(),
            Self::Probit { lo, hi } => ((hi - lo) * normal_pdf(self.forward(x))).recip(),
        }
    }

    /// The `data` on the new scale.
    pub fn applied(self, data: &Data) -> Data {
        let mut blocks: Vec<Block> =
            data.blocks.iter().map(|block| block.mapped(|x| self.forward(x))).collect();
        // Rounding in the map can bring two blocks together.
        blocks.dedup_by(|next, kept| {
            let overlaps = next.lo < kept.hi || next.hi <= kept.hi;
            if overlaps {
                kept.absorb(&Block { hi: next.hi.max(kept.hi), ..*next });
            }
            overlaps
        });
        let support = (self.forward(data.support.0), self.forward(data.support.1));
        let mut on_scale = Data::new(blocks, support, 0.0, Frame::IDENTITY);
        if data.unit > 0.0 {
            on_scale.unit = on_scale.grain();
        }
        on_scale
    }

    /// A law on the new scale, seen from the old.
    pub fn undone(self, law: BoxedLaw) -> BoxedLaw {
        Box::new(Unwarped { law, warp: self })
    }
}

struct Unwarped {
    law: BoxedLaw,
    warp: Warp,
}

impl Law for Unwarped {
    fn cdf(&self, points: &[f64]) -> Vec<f64> {
        let (lo, hi) = self.warp.domain();
        let inside =
            points.partition_point(|&point| point <= lo)..points.partition_point(|&point| point < hi);
        let mut highest = f64::MIN;
        let ascending = |&point: &f64| {
            highest = highest.max(self.warp.forward(point).min(f64::MAX));
            highest
        };
        let warped: Vec<f64> = points[inside.clone()].iter().map(ascending).collect();
        let mut levels = vec![0.0; inside.start];
        levels.extend(self.law.cdf(&warped));
        levels.resize(points.len(), 1.0);
        levels
    }

    fn knots(&self) -> Vec<f64> {
        self.law.knots().into_iter().map(|knot| self.warp.backward(knot).clamp(-FARTHEST, FARTHEST)).collect()
    }

    fn far_log_density(&self, point: f64) -> Option<f64> {
        let warped = Some(self.warp.forward(point)).filter(|warped| warped.is_finite())?;
        Some(self.law.far_log_density(warped)? + self.warp.slope(point).ln())
    }

    fn describe(&self) -> Option<String> {
        self.law.describe()
    }
}

/// One logarithm, where the standard library's takes several calls.
fn asinh(z: f64) -> f64 {
    (z.abs() + (z * z + 1.0).sqrt()).ln().copysign(z)
}

fn lower_probit(p: f64) -> f64 {
    if p <= 0.0 {
        f64::NEG_INFINITY
    } else {
        SQRT_2 * (2.0 * p.max(1e-16) - 1.0).inv_error()
    }
}
