//! The quadratic density on one piece of a [`Shape`](super::Shape), scaled to width 1 and mass 1.

/// A quadratic whose end heights lie between 0 and this is nowhere negative.
pub(super) const TALLEST_END: f64 = 3.0;

/// A quadratic on [0, 1] with integral 1, given by its heights at the ends.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Profile {
    pub left: f64,
    pub right: f64,
}

impl Profile {
    pub const FLAT: Self = Self { left: 1.0, right: 1.0 };

    /// The profile that holds these shares in its first and last quarters, or the nearest one
    /// that is nowhere negative.
    pub fn from_quarters(first: f64, last: f64) -> Self {
        // Solves 64 first = 10 + 9 left - 3 right, and its mirror image.
        let end = |near: f64, far: f64| ((24.0 * near + 8.0 * far - 5.0) / 3.0).clamp(0.0, TALLEST_END);
        Self { left: end(first, last), right: end(last, first) }
    }

    #[inline(always)]
    pub fn height(self, t: f64) -> f64 {
        let line = self.left + t * (self.right - self.left);
        let bulge = 3.0 * (2.0 - self.left - self.right);
        (line + bulge * t * (1.0 - t)).max(0.0)
    }

    /// The integral of the height from 0 to `t`.
    #[inline(always)]
    pub fn share_before(self, t: f64) -> f64 {
        let Self { left, right } = self;
        t * (left + t * (3.0 - 2.0 * left - right + t * (left + right - 2.0)))
    }

    /// Inverts `share_before` by Newton's method, kept inside a shrinking bracket.
    #[inline]
    pub fn position_of(self, share: f64) -> f64 {
        const TOLERANCE: f64 = 1e-13;
        let (mut lo, mut hi, mut t) = (0.0, 1.0, share);
        for _ in 0..f64::MANTISSA_DIGITS {
            let excess = self.share_before(t) - share;
            if excess.abs() < TOLERANCE {
                break;
            }
            (lo, hi) = if excess > 0.0 { (lo, t) } else { (t, hi) };
            let step = t - excess / self.height(t);
            t = if lo < step && step < hi { step } else { 0.5 * (lo + hi) };
        }
        t
    }
}
