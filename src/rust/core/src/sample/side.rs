//! Whether, and how sharply, a sample stops at each side.

use super::{Block, Data};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Side {
    Lower,
    Upper,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Lower, Self::Upper];

    /// The direction that leads away from the data.
    pub fn outwards(self) -> f64 {
        self.pick((-1.0, 1.0))
    }

    pub fn opposite(self) -> Self {
        self.pick((Self::Upper, Self::Lower))
    }

    pub fn pick<T>(self, (lower, upper): (T, T)) -> T {
        if self == Self::Lower { lower } else { upper }
    }

    /// The block at this `rank` from the side, counting from 0.
    pub fn block(self, blocks: &[Block], rank: usize) -> &Block {
        &blocks[self.pick((rank, blocks.len() - 1 - rank))]
    }

    pub fn extreme(self, data: &Data) -> f64 {
        self.pick((data.min(), data.max()))
    }

    /// How far from the extreme value one must go to pass this many observations.
    fn depth(self, data: &Data, observations: f64) -> f64 {
        let share = ((observations + 0.5) / data.size).min(0.999);
        let (mut passed, mut rank) = (0.0, 0);
        while rank + 1 < data.blocks.len() && passed + self.block(&data.blocks, rank).weight < share {
            passed += self.block(&data.blocks, rank).weight;
            rank += 1;
        }
        let block = self.block(&data.blocks, rank);
        (self.pick((block.lo, block.hi)) - self.extreme(data)).abs()
            + block.width() * ((share - passed) / block.weight).min(1.0)
    }

    /// The expected distance from the extreme value to the end of the support.
    pub fn gap(self, data: &Data) -> f64 {
        self.spacing(data, 2.0)
    }

    /// The mean distance between the outermost few `observations`.
    pub fn spacing(self, data: &Data, observations: f64) -> f64 {
        let least = 4.0 * f64::EPSILON * self.extreme(data).abs();
        (self.depth(data, observations) / observations).max(least).max(1e-200)
    }

    /// Whether the data come so near to `end` that a density which stopped there would leave such a gap.
    pub fn reaches(self, data: &Data, end: f64) -> bool {
        (self.extreme(data) - end).abs() < 4.1 * self.spacing(data, (0.3 * data.size).clamp(2.0, 9.0))
    }

    /// Whether the data reach the end of their support.
    pub fn is_bounded(self, data: &Data) -> bool {
        self.reaches(data, self.pick(data.support))
    }

    /// Whether the density is still high where the data stop, as at a jump or a pole. The
    /// outermost values then lie about as close together as the next ones; in a tail they thin out.
    pub fn is_abrupt(self, data: &Data) -> bool {
        let few = (0.9 * data.size.sqrt()).clamp(2.0, 40.3);
        let (outer, inner) = (self.depth(data, few), self.depth(data, 3.0 * few));
        outer < 0.52 * inner
    }
}
