//! Shows an estimator the data on a scale on which their density may be simpler.

use super::{Adapter, View};
use crate::error::named_options;
use crate::law::Warp;
use crate::sample::{Data, Side};
use std::borrow::Cow;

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
            if end == side.extreme(data) { end + side.outwards() * side.gap(data) } else { end }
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
