//! Heavy tails have ever more nearly empty cells. A regular subsample of them can stand for all.

use crate::numeric::cumulate;
use crate::sample::Data;

/// Cells are kept or dropped in runs of this many, which hold the whole of a bump.
const TILE: usize = 12;

/// A tile is light if it holds under this share of the weight of the typical observation's tile.
const LIGHT: f64 = 0.101;

/// This many tiles on each side of one that is not light are kept too.
const MARGIN: usize = 2;

/// Joins the dropped cells, by removing `edges`, and returns how many times each cell counts.
pub fn thin(edges: &mut Vec<f64>, data: &Data, light_cells: usize) -> Vec<f64> {
    let untouched = vec![1.0; edges.len() + 1];
    if edges.len() <= light_cells.max(TILE) {
        return untouched;
    }
    let borders: Vec<f64> = edges.iter().copied().step_by(TILE).collect();
    let weights: Vec<f64> = data.cdf(&borders).windows(2).map(|pair| pair[1] - pair[0]).collect();
    let threshold = LIGHT * typical(weights.clone());
    // Wide kernels spill real mass into empty cells beside the bulk and beyond the data. To count
    // that twice, or not at all, would decide a test.
    let is_light = |tile: usize| {
        let around = weights.get(tile.saturating_sub(MARGIN)..weights.len().min(tile + MARGIN + 1));
        let within_data =
            tile < weights.len() && data.min() < borders[tile] && borders[tile + 1] < data.max();
        within_data && around.is_some_and(|around| around.iter().all(|&weight| weight < threshold))
    };
    let lightness: Vec<bool> = (0..=weights.len()).map(is_light).collect();
    let light = lightness.iter().filter(|&&is_light| is_light).count();
    let one_in = (light * TILE).div_ceil(light_cells.max(TILE));
    if one_in <= 1 {
        return untouched;
    }
    let (mut kept, mut counts) = (vec![edges[0]], vec![1.0]);
    // The middle one of each group of neighbouring light tiles stands for the group.
    let runs = lightness.chunk_by(|a, b| *a && *b).flat_map(|run| run.chunks(one_in));
    let tile_counts = runs.flat_map(|group| {
        (0..group.len()).map(|place| if place == group.len() / 2 { group.len() as f64 } else { 0.0 })
    });
    for (cell_ends, count) in edges[1..].chunks(TILE).zip(tile_counts) {
        for &edge in cell_ends {
            if count == 0.0 && counts.last() == Some(&0.0) {
                kept.pop();
                counts.pop();
            }
            kept.push(edge);
            counts.push(count);
        }
    }
    counts.push(1.0);
    *edges = kept;
    counts
}

/// The weight of the tile that holds the median observation, when tiles are ranked by weight.
fn typical(mut weights: Vec<f64>) -> f64 {
    weights.sort_unstable_by(f64::total_cmp);
    let before = cumulate(weights.iter().copied());
    let half = 0.500_001 * before[weights.len()];
    weights.get(before[1..].partition_point(|&weight| weight < half)).copied().unwrap_or(0.0)
}

#[cfg(test)]
mod tests {
    use crate::cells::{Mesh, graded_edges};
    use crate::sample::WHOLE_LINE;
    use crate::sample::folds::Fold;
    use crate::testing::{prepared, uniform};

    #[test]
    fn a_few_cells_stand_for_a_heavy_tail() {
        let cauchy: Vec<f64> = uniform(2000, 1).iter().map(|u| (std::f64::consts::PI * u).tan()).collect();
        let data = prepared(&cauchy, WHOLE_LINE, None);
        let [full, thinned] = [usize::MAX, 240]
            .map(|light_cells| Mesh::new(&data, graded_edges(&data, 0.05, 5.0, 1000), light_cells));
        assert!(2 * thinned.edges.len() < full.edges.len());
        let everything = Fold((0..data.blocks.len()).map(|block| (block, 1.0)).collect());
        let counted: f64 = thinned
            .validation(&data, &everything)
            .iter()
            .map(|held| held.share * thinned.counts[held.cell])
            .sum();
        assert!((counted - 1.0).abs() < 0.03);
        assert!((thinned.counts.iter().sum::<f64>() - full.counts.len() as f64).abs() < 0.5);
    }
}
