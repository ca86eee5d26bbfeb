//! Awkward calls, each drawn from a seed.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_distr::{Exp1, StandardNormal};
use rand_xoshiro::Xoshiro256PlusPlus as Generator;
use vfold_core::criteria::Criterion;
use vfold_core::sample::folds::Split;
use vfold_core::sample::{Input, Support, WHOLE_LINE};
use vfold_core::select::Settings;
use vfold_core::select::{Scale, Spec};

const SPECIAL: [f64; 14] = [
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.3,
    0.1 * 3.0,
    -9999.0,
    1e12,
    5e-324,
    1e-300,
    1e300,
    f64::MAX,
    f64::MIN,
    2147483647.0,
];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Entry {
    Choose,
    Bandwidth,
    Breaks,
    Scores,
}

#[derive(Clone)]
pub struct Case {
    pub values: Vec<f64>,
    pub weights: Option<Vec<f64>>,
    pub bounds: Support,
    pub resolution: Option<f64>,
    pub entry: Entry,
    pub specs: Vec<Spec<'static>>,
    pub criterion: Criterion,
    /// A fold for each row, which overrules `split`.
    pub labels: Option<Vec<usize>>,
    split: Split<'static>,
    seed: u64,
}

impl Case {
    /// Anything that the R interface lets through.
    pub fn awkward(seed: u64) -> Self {
        let rng = &mut Generator::seed_from_u64(seed);
        let mut values = ordinary_values(rng);
        for _ in 0..rng.random_range(0..3) {
            spoil(&mut values, rng);
        }
        let mut case = Self::around(values, true, rng);
        let n = case.values.len();
        let (lo, hi) = case.range();
        case.weights = rng.random_bool(0.25).then(|| awkward_weights(n, rng));
        case.bounds = match rng.random_range(0..12) {
            0 => (lo, f64::INFINITY),
            1 => (f64::NEG_INFINITY, hi),
            2 => (lo, hi),
            3 => (lo.min(pick(&SPECIAL, rng)), hi.max(pick(&SPECIAL, rng))),
            _ => case.bounds,
        };
        if case.bounds.0.max(f64::MIN) >= case.bounds.1.min(f64::MAX) {
            case.bounds = WHOLE_LINE;
        }
        let units = [0.0, 0.0, 1.0, 1e-300, 1e300, 0.1];
        case.resolution = rng.random_bool(0.12).then(|| pick(&units, rng));
        case.labels = rng.random_bool(0.1).then(|| (0..n).map(|_| rng.random_range(0..3)).collect());
        case
    }

    /// Data of moderate size with default grids, which any change of scale leaves representable.
    pub fn ordinary(seed: u64) -> Self {
        let rng = &mut Generator::seed_from_u64(seed);
        let mut case = Self::around(ordinary_values(rng), false, rng);
        let weight = |_| 0.1 + rng.sample::<f64, _>(Exp1);
        case.weights = seed.is_multiple_of(5).then(|| (0..case.values.len()).map(weight).collect());
        case
    }

    fn around(values: Vec<f64>, own_grids: bool, rng: &mut Generator) -> Self {
        let entry =
            pick(&[Entry::Choose, Entry::Choose, Entry::Bandwidth, Entry::Breaks, Entry::Scores], rng);
        let (families, count) = match entry {
            Entry::Bandwidth => (0..1, 1),
            Entry::Breaks => (1..3, rng.random_range(1..3)),
            Entry::Choose | Entry::Scores => (0..8, rng.random_range(1..3)),
        };
        let spec = |_| {
            let options =
                Options { own_grid: own_grids && rng.random_bool(0.2), scaled: entry != Entry::Bandwidth };
            options.spec(rng.random_range(families.clone()), rng)
        };
        let mut specs: Vec<Spec> = (0..count).map(spec).collect();
        if entry == Entry::Choose && rng.random_bool(0.05) {
            specs = vec![Spec::Auto];
        }
        let splits =
            [Split::Folds(2), Split::Folds(5), Split::Folds(5), Split::Folds(9), Split::Holdout(0.3)];
        let positive = values.iter().all(|&value| value >= 0.0);
        Self {
            bounds: if positive && rng.random_bool(0.3) { (0.0, f64::INFINITY) } else { WHOLE_LINE },
            values,
            weights: None,
            resolution: None,
            entry,
            specs,
            criterion: pick(Criterion::ALL, rng),
            labels: None,
            split: pick(&splits, rng),
            seed: rng.random(),
        }
    }

    /// The entry point and the families, by which failures are grouped.
    pub fn kind(&self) -> String {
        let name = |spec: &Spec| match spec {
            Spec::Kernel { .. } => "kernel",
            Spec::Histogram { .. } => "histogram",
            Spec::Irregular { .. } => "irregular",
            Spec::Projection { .. } => "projection",
            Spec::Wavelet { .. } => "wavelet",
            Spec::Mixture { .. } => "mixture",
            Spec::Logspline { .. } => "logspline",
            Spec::Parametric { .. } => "parametric",
            Spec::Custom { .. } | Spec::Auto => "auto",
        };
        format!("{:?} {}", self.entry, if let [only] = &self.specs[..] { name(only) } else { "several" })
    }

    pub fn takes_logs(&self) -> bool {
        self.specs.iter().any(|spec| match spec {
            Spec::Kernel { scale, .. }
            | Spec::Projection { scale, .. }
            | Spec::Wavelet { scale, .. }
            | Spec::Mixture { scale, .. }
            | Spec::Logspline { scale, .. } => scale.transform == "log",
            _ => false,
        })
    }

    pub fn range(&self) -> (f64, f64) {
        self.values.iter().fold((f64::MAX, f64::MIN), |(lo, hi), &value| (lo.min(value), hi.max(value)))
    }

    pub fn input(&self) -> Input<'_, '_> {
        let (weights, bounds, resolution) = (self.weights.as_deref(), self.bounds, self.resolution);
        Input { weights, bounds, resolution, ..Input::plain(&self.values) }
    }

    pub fn settings(&self) -> Settings<'_> {
        let split = self.labels.as_deref().map_or(self.split, Split::Given);
        Settings { split, repeats: Some(1), seed: self.seed, theta: 0.25 }
    }

    pub fn reversed(&self) -> Self {
        let mut case = self.clone();
        case.values.reverse();
        case.weights.iter_mut().for_each(|weights| weights.reverse());
        case.labels.iter_mut().for_each(|labels| labels.reverse());
        case
    }

    pub fn scaled(&self, factor: f64) -> Self {
        let values = self.values.iter().map(|value| factor * value).collect();
        Self { values, bounds: (factor * self.bounds.0, factor * self.bounds.1), ..self.clone() }
    }
}

fn pick<T: Copy>(options: &[T], rng: &mut Generator) -> T {
    *options.choose(rng).unwrap()
}

fn ordinary_values(rng: &mut Generator) -> Vec<f64> {
    let n = match rng.random_range(0..200) {
        0 => rng.random_range(2001..4000),
        1..10 => rng.random_range(40..400),
        10..80 => rng.random_range(8..40),
        _ => rng.random_range(2..8),
    };
    let (shape, unit) = (rng.random_range(0..6), pick(&[0.0, 0.0, 0.0, 0.1, 1.0], rng));
    let value = |_| {
        let (z, u): (f64, f64) = (rng.sample(StandardNormal), rng.random());
        let value = [z, u, z * z, z / u, (2.0 * z).exp(), z + 50.0 * (3.0 * u).floor()][shape];
        if unit > 0.0 { (value / unit).round() * unit } else { value }
    };
    (0..n).map(value).collect()
}

fn spoil(values: &mut Vec<f64>, rng: &mut Generator) {
    let (special, n) = (pick(&SPECIAL, rng), values.len());
    let factor = pick(&[5e-324, 1e-300, 1e-15, 1e15, 1e300, 1e308], rng);
    match rng.random_range(0..9) {
        0 | 1 => values.push(special),
        2 => values.resize(n + rng.random_range(1..=2 * n), special),
        3 => values.iter_mut().for_each(|value| *value *= factor),
        4 => values.iter_mut().for_each(|value| *value += special),
        5 => values.iter_mut().step_by(2).for_each(|value| *value *= factor),
        6 => values.iter_mut().for_each(|value| *value = special * (1.0 + f64::EPSILON * value.round())),
        7 => *values = (0..2 * n).map(|_| pick(values, rng)).collect(),
        _ => values.iter_mut().for_each(|value| *value = f64::from_bits(rng.random())),
    }
    // Values that are not finite end a call at once, so they are kept rare.
    if rng.random_bool(0.95) {
        values.iter_mut().for_each(|value| *value = value.clamp(f64::MIN, f64::MAX));
    }
}

fn awkward_weights(n: usize, rng: &mut Generator) -> Vec<f64> {
    let extreme_share = pick(&[0.0, 0.1, 1.0], rng);
    let weight = |_| match rng.random_bool(extreme_share) {
        true => pick(&[5e-324, 1e-300, 1e-17, 1.0, 1e17, 1e300, f64::MAX], rng),
        false => 0.01 + rng.sample::<f64, _>(Exp1),
    };
    (0..n).map(weight).collect()
}

struct Options {
    own_grid: bool,
    scaled: bool,
}

impl Options {
    fn spec(&self, family: usize, rng: &mut Generator) -> Spec<'static> {
        let transforms = ["log", "shifted_log", "asinh", "probit"];
        let transform = if self.scaled && rng.random_bool(0.3) { pick(&transforms, rng) } else { "none" };
        let scale = Scale { transform: transform.into(), ends: self.scaled && rng.random_bool(0.2) };
        let counts = self.own_grid.then(|| vec![pick(&[1, 2, 3], rng), pick(&[4, 7, 20], rng)]);
        let sizes =
            self.own_grid.then(|| vec![pick(&[1e-300, 0.01, 0.5], rng), pick(&[2.0, 1e6, 1e300], rng)]);
        let mut name = |names: &[&str]| pick(names, rng).to_string();
        match family {
            0 => {
                let kernel = name(&["gaussian", "gaussian", "epanechnikov", "rectangular", "cosine"]);
                Spec::Kernel { bandwidths: sizes, kernel, scale }
            }
            1 => Spec::Histogram { bins: counts },
            2 => Spec::Irregular { bins: counts },
            3 => Spec::Projection { terms: counts, basis: name(&["cosine", "fourier"]), scale },
            4 => {
                let (wavelet, rule) = (name(&["haar", "daubechies"]), name(&["hard", "soft"]));
                Spec::Wavelet { thresholds: sizes, wavelet, rule, scale }
            }
            5 => Spec::Mixture { components: counts, scale },
            6 => Spec::Logspline { knots: counts, scale },
            _ => Spec::Parametric { laws: None },
        }
    }
}
