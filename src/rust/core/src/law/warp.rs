//! Increasing maps of the line, and laws seen through them.

use super::{BoxedLaw, Description, Law, Term};
use crate::numeric::{normal_cdf, normal_pdf};
use crate::sample::{Block, Data, Frame, Support};
use special::Error as _;
use std::f64::consts::SQRT_2;

/// Working units never need a point farther out than this.
const FARTHEST: f64 = 1e150;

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

    pub(super) fn slope(self, x: f64) -> f64 {
        match self {
            Self::Log { origin, .. } => (x - origin).recip(),
            Self::Asinh { centre, scale } => (x - centre).hypot(scale).recip(),
            Self::Probit { lo, hi } => ((hi - lo) * normal_pdf(self.forward(x))).recip(),
        }
    }

    /// The same map, for points in the user's units.
    pub(super) fn outward(self, frame: Frame) -> Self {
        match self {
            Self::Log { origin, offset } => {
                Self::Log { origin: frame.outward(origin), offset: offset - frame.scale.ln() }
            }
            Self::Asinh { centre, scale } => {
                Self::Asinh { centre: frame.outward(centre), scale: scale * frame.scale }
            }
            Self::Probit { lo, hi } => Self::Probit { lo: frame.outward(lo), hi: frame.outward(hi) },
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

    fn terms(&self) -> Option<Vec<Term>> {
        self.law.terms()?.into_iter().map(|term| term.on_axis(self.warp)).collect()
    }

    fn far_log_density(&self, point: f64) -> Option<f64> {
        let warped = Some(self.warp.forward(point)).filter(|warped| warped.is_finite())?;
        Some(self.law.far_log_density(warped)? + self.warp.slope(point).ln())
    }

    fn describe(&self) -> Option<Description> {
        self.law.describe()
    }
}

/// One logarithm, where the standard library's takes several calls.
fn asinh(z: f64) -> f64 {
    (z.abs() + (z * z + 1.0).sqrt()).ln().copysign(z)
}

fn lower_probit(p: f64) -> f64 {
    if p <= 0.0 { f64::NEG_INFINITY } else { SQRT_2 * (2.0 * p.max(1e-16) - 1.0).inv_error() }
}
