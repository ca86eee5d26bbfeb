//! The dynamic programme that finds the likeliest partition for every number of bins.

use crate::numeric::{cumulate, vectorized};
use ndarray::Array2;

/// Likelihoods this close count as equal, so that rounding never picks the partition.
const TIE: f64 = 1e-11;

pub struct Partitions {
    /// `gains[[end, start]]` is the log-likelihood of one bin between two cuts.
    gains: Array2<f64>,
    /// `totals[[bins - 1, end]]` is the greatest log-likelihood of `bins` bins up to cut `end`.
    totals: Array2<f64>,
}

impl Partitions {
    /// `masses` lie between the ascending `cuts`. Solves for up to `most` bins.
    pub fn new(cuts: &[f64], masses: &[f64], most: usize) -> Self {
        let before = cumulate(masses.iter().copied());
        let gain = |start: usize, end: usize| {
            let mass = before[end] - before[start];
            if mass > 0.0 { mass * (mass / (cuts[end] - cuts[start])).min(f64::MAX).ln() } else { 0.0 }
        };
        let gains = Array2::from_shape_fn((cuts.len(), cuts.len()), |(end, start)| {
            if start < end { gain(start, end) } else { f64::NEG_INFINITY }
        });
        let mut totals = Array2::from_elem((most, cuts.len()), f64::NEG_INFINITY);
        totals.row_mut(0).assign(&gains.column(0));
        for bins in 1..most {
            let earlier = totals.row(bins - 1).to_vec();
            vectorized(
                #[inline(always)]
                || {
                    for end in bins + 1..cuts.len() {
                        let last_bin = gains.row(end).to_slice().expect("rows are contiguous");
                        totals[[bins, end]] = greatest_sum(&earlier[bins..end], &last_bin[bins..end]);
                    }
                },
            );
        }
        Self { gains, totals }
    }

    /// The mean log-density of the best partition into `bins` bins.
    pub fn likelihood(&self, bins: usize) -> f64 {
        self.totals[[bins - 1, self.gains.nrows() - 1]]
    }

    /// The indices of the cuts of the best partition into `bins` bins, both ends included.
    pub fn best(&self, bins: usize) -> Vec<usize> {
        let mut chosen = vec![0; bins + 1];
        chosen[bins] = self.gains.nrows() - 1;
        for bin in (1..bins).rev() {
            let end = chosen[bin + 1];
            let reaches_best = |&start: &usize| {
                self.totals[[bin - 1, start]] + self.gains[[end, start]] >= self.totals[[bin, end]] - TIE
            };
            chosen[bin] = (bin..end).find(reaches_best).unwrap_or(end - 1);
        }
        chosen
    }
}

/// The greatest `a[i] + b[i]`, kept in several lanes so that it compiles to vector instructions.
#[inline(always)]
fn greatest_sum(a: &[f64], b: &[f64]) -> f64 {
    const LANES: usize = 4;
    let larger = |x: f64, y: f64| if x > y { x } else { y };
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let rest = a_rest.iter().zip(b_rest).map(|(a, b)| a + b).fold(f64::NEG_INFINITY, larger);
    let mut greatest = [rest; LANES];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..LANES {
            greatest[lane] = larger(greatest[lane], a[lane] + b[lane]);
        }
    }
    greatest.into_iter().fold(rest, larger)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::uniform;

    #[test]
    fn equals_brute_force() {
        const CELLS: usize = 11;
        for seed in 0..20 {
            let cuts = cumulate(uniform(CELLS, seed).into_iter());
            let masses: Vec<f64> = uniform(CELLS, 100 + seed).iter().map(|u| (u - 0.2).max(0.0)).collect();
            let likelihood = |chosen: &[usize]| -> f64 {
                let term = |bin: &[usize]| match masses[bin[0]..bin[1]].iter().sum::<f64>() {
                    0.0 => 0.0,
                    mass => mass * (mass / (cuts[bin[1]] - cuts[bin[0]])).ln(),
                };
                chosen.windows(2).map(term).sum()
            };
            let mut best = [f64::NEG_INFINITY; CELLS + 1];
            for subset in 0..1 << (CELLS - 1) {
                let is_cut = |&cut: &usize| cut == 0 || cut == CELLS || subset >> (cut - 1) & 1 == 1;
                let chosen: Vec<usize> = (0..=CELLS).filter(is_cut).collect();
                best[chosen.len() - 1] = best[chosen.len() - 1].max(likelihood(&chosen));
            }
            let partitions = Partitions::new(&cuts, &masses, CELLS);
            for (bins, best) in best.into_iter().enumerate().skip(1) {
                assert!((likelihood(&partitions.best(bins)) - best).abs() < 1e-10);
            }
        }
    }
}
