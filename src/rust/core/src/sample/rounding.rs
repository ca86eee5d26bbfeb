//! Finds the unit that values were recorded to, and spreads each value over its cell.

use super::data::Block;
use crate::numeric::{midpoint, order_statistic};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Rounding {
    Exact,
    /// Values lie on a lattice with this step.
    Even(f64),
    /// The step changes along the line, as with significant digits or logs of counts. The
    /// number is the widest step that holds much of the data.
    Varying(f64),
}

impl Rounding {
    pub fn unit(self) -> f64 {
        match self {
            Self::Exact => 0.0,
            Self::Even(unit) | Self::Varying(unit) => unit,
        }
    }

    /// The same rounding after values are divided by `scale`.
    pub fn in_units_of(self, scale: f64) -> Self {
        let scaled = (self.unit() / scale).min(1e13);
        match self {
            Self::Exact => Self::Exact,
            Self::Even(_) => Self::Even(scaled),
            Self::Varying(_) => Self::Varying(scaled),
        }
    }

    pub fn detect(blocks: &[Block]) -> Self {
        if blocks.len() < 2 || blocks.iter().any(|block| block.lo < block.hi) {
            return Self::Exact;
        }
        let gaps: Vec<f64> = blocks.windows(2).map(|pair| pair[1].at - pair[0].at).collect();
        let tied = blocks.iter().any(|block| block.rows > 1);
        let unit = match (exact_lattice(&gaps, tied), tied.then(|| rough_lattice(&gaps)).flatten()) {
            (Some(fine), Some(rough)) if rough < 1.1 * fine => Some(fine),
            (fine, rough) => rough.or(fine),
        };
        let varying = tied.then(|| varying_step(blocks, &gaps, unit.unwrap_or(0.0))).flatten();
        varying.map(Self::Varying).or(unit.map(Self::Even)).unwrap_or(Self::Exact)
    }

    /// Widens each block to its rounding cell. Cells of successive values touch exactly.
    pub fn spread(self, blocks: &mut [Block]) {
        if self == Self::Exact {
            return;
        }
        let gaps: Vec<f64> = blocks.windows(2).map(|pair| pair[1].lo - pair[0].hi).collect();
        let step_near = |i: usize| match self {
            Self::Varying(widest) => {
                gaps[i.saturating_sub(2)..gaps.len().min(i + 2)].iter().copied().fold(2.0 * widest, f64::min)
            }
            _ => self.unit(),
        };
        let last = blocks.len() - 1;
        for (i, &gap) in gaps.iter().enumerate() {
            let (below, above) = (step_near(i), step_near(i + 1));
            let tied = blocks[i].rows.min(blocks[i + 1].rows) > 1;
            let regular = matches!(self, Self::Varying(_)) && tied && is_regular(&gaps, i);
            (blocks[i].hi, blocks[i + 1].lo) = if regular || gap < 1.49 * below.max(above) {
                let border = midpoint(blocks[i].hi, blocks[i + 1].lo);
                (border, border)
            } else {
                (blocks[i].hi + below / 2.0, blocks[i + 1].lo - above / 2.0)
            };
        }
        blocks[0].lo -= step_near(0) / 2.0;
        blocks[last].hi += step_near(last) / 2.0;
    }
}

/// How far `gap` is from a positive multiple of `unit`, in units.
fn misfit(gap: f64, unit: f64) -> f64 {
    let steps = gap / unit;
    (steps - steps.round().max(1.0)).abs()
}

/// A better estimate of `unit`, from the gaps of up to `most` steps that fit it.
fn refined(gaps: &[f64], unit: f64, most: f64, tolerance: f64) -> f64 {
    let fitting = gaps.iter().filter(|&&gap| gap < most * unit && misfit(gap, unit) < tolerance);
    let (length, steps) =
        fitting.fold((0.0, 0.0), |(length, steps), gap| (length + gap, steps + (gap / unit).round()));
    if steps > 0.0 {
        length / steps
    } else {
        unit
    }
}

/// The widest step that divides every gap, up to the noise of single precision.
fn exact_lattice(gaps: &[f64], tied: bool) -> Option<f64> {
    let least = gaps.iter().copied().fold(f64::MAX, f64::min);
    // Few gaps fit some lattice by chance, so they must fit it closely.
    let tolerance = match (gaps.len(), tied) {
        (..4, false) => return None,
        (8.., true) => 0.02,
        _ => 1e-3,
    };
    (1..=12).find_map(|divisor| {
        let mut unit = least / f64::from(divisor);
        if tied {
            unit = refined(gaps, refined(gaps, unit, 12.5, 0.2), 200.5, 0.2);
        }
        // A very long gap multiplies the error in the unit, and says nothing against it.
        let too_long = |gap: f64| gap > 1e5 * unit;
        let fits = gaps.iter().all(|&gap| too_long(gap) || misfit(gap, unit) < tolerance);
        (fits && 4 * gaps.iter().filter(|&&gap| too_long(gap)).count() <= gaps.len())
            .then(|| refined(gaps, unit, 1e5, tolerance))
    })
}

/// A step that most short gaps nearly fit: data rounded twice, or with a few stray values.
fn rough_lattice(gaps: &[f64]) -> Option<f64> {
    let common = order_statistic(&mut gaps.to_vec(), 0.25);
    let unit = refined(gaps, refined(gaps, common, 1.55, 0.55), 4.4, 0.27);
    let short = gaps.iter().filter(|&&gap| gap < 6.4 * unit);
    let (count, fitting) = short
        .fold((0, 0), |(count, fitting), &gap| (count + 1, fitting + usize::from(misfit(gap, unit) < 0.27)));
    // By chance about half would fit.
    let beyond_chance = (2 * fitting) as f64 - count as f64 > 3.5 * (count as f64).sqrt();
    (beyond_chance && 100 * fitting >= 85 * count && 2 * count > gaps.len()).then_some(unit)
}

/// Whether gap `i` is like one of its neighbours.
fn is_regular(gaps: &[f64], i: usize) -> bool {
    [i.wrapping_sub(1), i + 1]
        .iter()
        .filter_map(|&j| gaps.get(j))
        .any(|other| (0.55..1.82).contains(&(gaps[i] / other)))
}

/// The widest well-filled step, if ties stand on evenly changing steps much wider than `unit`.
/// Duplicated rows do not pass, because their gaps change at random.
fn varying_step(blocks: &[Block], gaps: &[f64], unit: f64) -> Option<f64> {
    let total: f64 = blocks.iter().map(|block| f64::from(block.rows)).sum();
    let lone = (1..gaps.len()).filter(|&i| blocks[i].rows > 1 && gaps[i - 1].min(gaps[i]) > 1.5 * unit);
    let (mut lone_rows, mut steps) = (0.0, Vec::new());
    for i in lone {
        let rows = f64::from(blocks[i].rows);
        lone_rows += rows;
        if (0.55..1.82).contains(&(gaps[i] / gaps[i - 1])) {
            steps.push((gaps[i - 1].max(gaps[i]), rows, gaps[i] / gaps[i - 1]));
        }
    }
    let regular_rows: f64 = steps.iter().map(|step| step.1).sum();
    let steady = steps.windows(2).filter(|pair| (pair[0].2 - pair[1].2).abs() < 0.14).count();
    if steady < 3 || 2 * steady < steps.len() || regular_rows < 0.7 * lone_rows || regular_rows < 0.03 * total
    {
        return None;
    }
    steps.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut seen = 0.0;
    let widest = steps.iter().find(|step| {
        seen += step.1;
        seen >= 0.02 * total
    });
    widest.map(|step| step.0)
}
