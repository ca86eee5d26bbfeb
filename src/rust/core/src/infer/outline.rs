//! A table's density as the stretches on which it only rises or only falls.

use crate::law::Shape;

/// A dip of less than this share of the height beside it is an artefact of tabulating.
pub const RIPPLE: f64 = 5e-3;

#[derive(Debug, Clone, Copy)]
pub struct Slope {
    pub piece: usize,
    pub ends: [f64; 2],
    pub heights: [f64; 2],
}

pub fn slopes(shape: &Shape) -> Vec<Slope> {
    let mut slopes = Vec::with_capacity(shape.pieces() + 16);
    for (piece, knots) in shape.knots.windows(2).enumerate() {
        let slope =
            |ends: [f64; 2]| Slope { piece, ends, heights: ends.map(|end| shape.density_in(piece, end)) };
        match shape.turning_point(piece) {
            Some(turn) => slopes.extend([slope([knots[0], turn]), slope([turn, knots[1]])]),
            None => slopes.push(slope([knots[0], knots[1]])),
        }
    }
    slopes
}
