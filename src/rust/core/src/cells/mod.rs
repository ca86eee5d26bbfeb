//! Every way of cutting the line into cells, or a sample into groups.

mod graded;
mod groups;
mod mesh;
pub mod span;
mod thinning;
mod tiling;

pub use graded::graded_edges;
pub use groups::{Group, border, condensed, even_cuts, groups, resolving_pieces, spacings};
pub use mesh::{Mesh, Occupied, Validation};
pub use tiling::{Tiling, group_edges};
