//! Whether every so many values of a lattice hold more rows than their neighbours.

use crate::numeric::cumulate;
use crate::sample::data::Block;

/// How many fine units a heap's unit may be. Others are reached by nesting.
const RATIOS: [i64; 17] = [2, 3, 4, 5, 6, 7, 10, 12, 15, 20, 25, 30, 50, 60, 100, 500, 1000];

/// The z-score that heaps need. Among all ratios and phases, chance gives it to under 1% of samples.
const LEAST_EVIDENCE: f64 = 3.71;

/// No one value counts for more, so that one or two atoms are not heaps.
const MOST_FROM_ONE: f64 = 2.5;

/// The values whose index is `phase` more than a multiple of `ratio`.
#[derive(Debug, Clone, Copy)]
pub struct Pattern {
    pub ratio: i64,
    phase: i64,
}

impl Pattern {
    fn nearest(self, index: i64) -> i64 {
        (index - self.phase + self.ratio / 2).div_euclid(self.ratio) * self.ratio + self.phase
    }
}

/// The rows at each step of a lattice.
pub struct Tally {
    indices: Vec<i64>,
    /// The rows before each value, then all of them.
    before: Vec<f64>,
    roots: Vec<f64>,
    /// The first value in each run of `1 << shift` steps, which spares nearly all of a search.
    firsts: Vec<usize>,
    shift: u32,
}

/// Rows, and the number of steps that they lie on.
type Count = (f64, f64);

impl Tally {
    pub fn new(values: &[Block], unit: f64) -> Self {
        let rows = || values.iter().map(|value| f64::from(value.rows));
        let indices = indices(values, unit);
        let length = indices[indices.len() - 1] as usize;
        let shift = (length / (4 * indices.len())).checked_ilog2().unwrap_or(0);
        let mut firsts = Vec::with_capacity((length >> shift) + 3);
        for (value, &index) in indices.iter().enumerate() {
            firsts.resize((index >> shift) as usize + 1, value);
        }
        firsts.extend([indices.len(); 2]);
        Self { indices, before: cumulate(rows()), roots: rows().map(f64::sqrt).collect(), firsts, shift }
    }

    /// How many values lie below a step.
    fn rank(&self, index: i64) -> usize {
        let run = ((index.max(0) >> self.shift) as usize).min(self.firsts.len() - 2);
        let (first, end) = (self.firsts[run], self.firsts[run + 1]);
        first + self.indices[first..end].partition_point(|&other| other < index)
    }

    fn rows(&self, value: usize) -> f64 {
        self.before[value + 1] - self.before[value]
    }

    /// Within `reach` steps of `index`, and inside the range of the data.
    fn around(&self, index: i64, reach: i64) -> Count {
        let (lo, hi) = ((index - reach).max(0), (index + reach).min(self.indices[self.indices.len() - 1]));
        let [first, end] = [lo, hi + 1].map(|limit| self.rank(limit));
        (self.before[end.max(first)] - self.before[first], (hi - lo + 1).max(0) as f64)
    }

    /// The neighbours of a heap: only as far as it takes to match its own rows, since the density bends.
    fn beside(&self, index: i64, ratio: i64) -> Count {
        let (own, mut reach) = (self.around(index, 0), 1);
        loop {
            let (rows, steps) = self.around(index, reach);
            if rows - own.0 >= own.0.clamp(20.0, 400.0) || reach == ratio / 2 {
                return (rows - own.0, steps - own.1);
            }
            reach = (2 * reach).min(ratio / 2);
        }
    }

    /// The pattern with the most evidence, if that is enough. One ratio may be `taken`.
    pub fn heaps(&self, taken: Option<i64>) -> Option<Pattern> {
        let length = self.indices[self.indices.len() - 1];
        let ratios = RATIOS.into_iter().filter(|&ratio| 2 * ratio <= length && Some(ratio) != taken);
        let weighed =
            ratios.filter_map(|ratio| self.fullest(ratio)).map(|pattern| (self.evidence(pattern), pattern));
        let best = weighed.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
        (best.0 > LEAST_EVIDENCE).then_some(best.1)
    }

    /// The phase with the most rows, by their roots so that no atom decides, unless it has no excess.
    fn fullest(&self, ratio: i64) -> Option<Pattern> {
        let mut sums = vec![(0.0, 0.0); ratio as usize];
        let (mut phase, mut last) = (0, 0);
        for (&index, root) in self.indices.iter().zip(&self.roots) {
            phase += index - std::mem::replace(&mut last, index);
            // A division takes longer than all the rest.
            if phase >= ratio {
                phase %= ratio;
            }
            let sum = &mut sums[phase as usize];
            *sum = (sum.0 + root, sum.1 + root * root);
        }
        let (phase, &(_, rows)) = sums.iter().enumerate().max_by(|a, b| a.1.0.total_cmp(&b.1.0))?;
        let due = self.before[self.indices.len()] / ratio as f64;
        (rows > due + 2.0 + 2.0 * due.sqrt()).then_some(Pattern { ratio, phase: phase as i64 })
    }

    /// None if the values next to the heaps stand out as well: those are narrow peaks.
    fn evidence(&self, pattern: Pattern) -> f64 {
        let mut sites: Vec<i64> = self.indices.iter().map(|&index| pattern.nearest(index)).collect();
        sites.dedup();
        let noise = self.noise(pattern);
        // The allowances for the bend of a smooth density are wider where the rivals are farther.
        let heap = |&site: &i64| excess_score(self.around(site, 0), self.beside(site, pattern.ratio), 1.02);
        let flank = |site: i64, side: i64| {
            let [near, all] = [1, (pattern.ratio / 2).min(5)].map(|reach| self.around(site, reach));
            excess_score(self.around(site + side, 0), (all.0 - near.0, all.1 - near.1), 1.25)
        };
        let evidence = pooled(sites.iter().map(heap), noise);
        let flanks = |side: i64| pooled(sites.iter().map(|&site| flank(site, side)), noise);
        if evidence > LEAST_EVIDENCE && flanks(-1).max(flanks(1)) > 0.4 * evidence { 0.0 } else { evidence }
    }

    /// How many times noisier than Poisson counts the values between the heaps are.
    fn noise(&self, pattern: Pattern) -> f64 {
        let (mut sum, mut pairs) = (0.0, 1.0);
        for (value, &index) in
            self.indices.iter().enumerate().filter(|&(_, &index)| pattern.nearest(index) != index)
        {
            let next = index + if pattern.nearest(index + 1) == index + 1 { 2 } else { 1 };
            let (own, other) = (self.rows(value), self.around(next, 0).0);
            sum += ((own - other).powi(2) / (own + other)).min(8.0);
            pairs += 1.0;
        }
        // Stacked copies of a sparse sample leave no value with fewer rows.
        (sum / pairs)
            .max((0..self.indices.len()).map(|value| self.rows(value)).fold(f64::MAX, f64::min).min(20.0))
    }

    /// For each value, the rows that it has beyond its neighbours', if it is a heap.
    pub fn excesses(&self, pattern: Pattern) -> impl Iterator<Item = u32> + '_ {
        self.indices.iter().enumerate().map(move |(value, &index)| {
            if pattern.nearest(index) != index {
                return 0;
            }
            (self.rows(value) - self.usual_rows(index, pattern.ratio) + 0.499) as u32
        })
    }

    /// What the neighbours predict. Where they are well filled, the next ones tell how the density bends.
    fn usual_rows(&self, index: i64, ratio: i64) -> f64 {
        let ring = |reach: i64| self.around(index - reach, 0).0 + self.around(index + reach, 0).0;
        let next = if ratio == 2 { 3 } else { 2 };
        if ring(1) > 400.0 && self.around(index, next).1 > 2.0 * next as f64 {
            return (0.5 * (ring(1) + (ring(1) - ring(next)) / (next * next - 1) as f64)).max(0.0);
        }
        let (rows, steps) = self.beside(index, ratio);
        rows / steps.max(1.0)
    }
}

/// Steps from the first value. A wild gap is cut short, so that none overflows.
pub fn indices(values: &[Block], unit: f64) -> Vec<i64> {
    let steps = values.windows(2).map(|pair| ((pair[1].at - pair[0].at) / unit).round().clamp(1.0, 1e9));
    cumulate(steps).into_iter().map(|index| index as i64).collect()
}

/// One count against another.
#[derive(Default)]
struct Excess {
    /// The signed root of the deviance.
    score: f64,
    seen: f64,
    expected: f64,
}

/// Against the first count being `allowance` times as dense as the second.
fn excess_score((seen, own_steps): Count, (other, other_steps): Count, allowance: f64) -> Excess {
    if own_steps == 0.0 || other_steps == 0.0 {
        return Excess::default();
    }
    let expected = (seen + other) / (1.0 + other_steps / (allowance * own_steps));
    let term = |seen: f64, due: f64| if seen > 0.0 { seen * (seen / due).ln() } else { 0.0 };
    let deviance = 2.0 * (term(seen, expected) + term(other, seen + other - expected));
    Excess { score: deviance.max(0.0).sqrt().copysign(seen - expected), seen, expected }
}

/// One z-score from many. A place with next to no rows adds next to no variance, and a lone row is
/// little of a heap however empty its surroundings.
fn pooled(excesses: impl Iterator<Item = Excess>, noise: f64) -> f64 {
    let (mut sum, mut variance) = (0.0, 0.0);
    for Excess { score, seen, expected } in excesses {
        sum += (score / noise.sqrt()).clamp(-MOST_FROM_ONE, MOST_FROM_ONE.min(seen / noise));
        variance += expected.max(score * score).min(1.0);
    }
    sum / f64::max(variance, 1.0).sqrt()
}
