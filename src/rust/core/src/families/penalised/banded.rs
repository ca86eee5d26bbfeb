//! Symmetric matrices with three bands beside the diagonal.

const WIDTH: usize = 4;

/// Each row from its diagonal rightwards. Spare rows at the end save tests in the loops.
pub struct Banded(Vec<[f64; WIDTH]>);

/// L D L'. Each row holds the inverse of D's entry, then L's column below the diagonal.
pub struct Factor(Vec<[f64; WIDTH]>);

impl Banded {
    #[inline(always)]
    pub fn diagonal(entries: impl Iterator<Item = f64>) -> Self {
        Self(entries.chain([0.0; WIDTH - 1]).map(|entry| [entry, 0.0, 0.0, 0.0]).collect())
    }

    /// Adds `factor` v v', where v is `vector` from place `at` on.
    #[inline(always)]
    pub fn add_outer(&mut self, at: usize, factor: f64, vector: [f64; WIDTH]) {
        for (i, row) in self.0[at..at + WIDTH].iter_mut().enumerate() {
            for j in i..WIDTH {
                row[j - i] += factor * vector[i] * vector[j];
            }
        }
    }

    /// `None` unless the matrix is positive definite.
    #[inline(always)]
    pub fn factored(mut self) -> Option<Factor> {
        let size = self.0.len() + 1 - WIDTH;
        for at in 0..size {
            let [pivot, a, b, c] = self.0[at];
            let inverse = pivot.recip();
            self.add_outer_below(at, -inverse, [a, b, c]);
            self.0[at] = [inverse, a * inverse, b * inverse, c * inverse];
        }
        self.0.truncate(size);
        self.0.iter().all(|row| row[0] > 0.0).then_some(Factor(self.0))
    }

    #[inline(always)]
    fn add_outer_below(&mut self, at: usize, factor: f64, vector: [f64; WIDTH - 1]) {
        for (i, row) in self.0[at + 1..at + WIDTH].iter_mut().enumerate() {
            for j in i..WIDTH - 1 {
                row[j - i] += factor * (vector[i] * vector[j]);
            }
        }
    }
}

impl Factor {
    #[inline(always)]
    pub fn solve(&self, values: &mut [f64]) {
        let mut owed = [0.0; WIDTH - 1];
        for (value, row) in values.iter_mut().zip(&self.0) {
            let solved = *value - owed[0];
            owed = [owed[1] + row[1] * solved, owed[2] + row[2] * solved, row[3] * solved];
            *value = solved * row[0];
        }
        let mut later = [0.0; WIDTH - 1];
        for (value, row) in values.iter_mut().zip(&self.0).rev() {
            *value = *value - row[3] * later[2] - row[2] * later[1] - row[1] * later[0];
            later = [*value, later[0], later[1]];
        }
    }

    /// By Takahashi's recurrence, which needs only the inverse's own bands.
    #[inline(always)]
    pub fn inverse_diagonal(&self) -> Vec<f64> {
        let mut diagonal = vec![0.0; self.0.len()];
        // The inverse's block on the next three rows.
        let [mut aa, mut ab, mut ac, mut bb, mut bc, mut cc] = [0.0; 6];
        for (entry, &[inverse, a, b, c]) in diagonal.iter_mut().zip(&self.0).rev() {
            let beside = [c * ac + b * ab + a * aa, c * bc + b * bb + a * ab, c * cc + b * bc + a * ac];
            *entry = inverse + c * beside[2] + b * beside[1] + a * beside[0];
            [aa, ab, ac, bb, bc, cc] = [*entry, -beside[0], -beside[1], aa, ab, bb];
        }
        diagonal
    }
}
