//! A fit's density, distribution and quantile functions at many points, without the waits and
//! branches that make them slow one at a time. Whatever is unusual falls back on [`Fitted`].

use super::profile::Profile;
use super::{FAR, Fitted};
use crate::numeric::sorted_distinct;

/// Points are taken this many at a time, so that their searches and Newton steps overlap.
const LANES: usize = 16;

/// Enough for nearly every piece; the others are inverted with care.
const NEWTON_STEPS: usize = 3;
const TOLERANCE: f64 = 1e-13;

const GUIDES_PER_STRETCH: usize = 8;

/// An atom, or the part of a piece between two atoms.
#[derive(Clone, Copy)]
struct Stretch {
    span: (f64, f64),
    /// The distribution function at its end.
    last_level: f64,
    /// The piece: where it starts on the line and in level, and its extent in both.
    start: f64,
    width: f64,
    first_level: f64,
    mass: f64,
    profile: Profile,
}

impl Stretch {
    fn atom(fitted: &Fitted, value: f64) -> Self {
        let (span, profile, mass, last_level) =
            ((value, value), Profile::FLAT, fitted.mass_at(value), fitted.cdf(value));
        Self { span, last_level, start: value, width: 0.0, first_level: last_level - mass, mass, profile }
    }

    fn holds(&self, point: f64) -> bool {
        self.span.0 < point && point < self.span.1 && self.mass > 0.0
    }

    /// What lies strictly between two points with no knot or atom between them, if a piece does.
    fn between(fitted: &Fitted, span: (f64, f64)) -> Option<Self> {
        let shape = &fitted.shape;
        let piece = shape.piece_of(span.1).filter(|&piece| shape.knots[piece] <= span.0)?;
        let (start, mass) = (shape.knots[piece], fitted.tabled() * shape.mass[piece]);
        let level = fitted.cdf(span.0);
        let level_at = |point| level + fitted.tabled() * (shape.cdf_at(point) - shape.cdf_at(span.0));
        Some(Self {
            span,
            last_level: level_at(span.1),
            start,
            width: shape.knots[piece + 1] - start,
            first_level: level_at(start),
            mass,
            profile: Profile { left: shape.left[piece], right: shape.right[piece] },
        })
    }
}

pub struct Lookup<'a> {
    fitted: &'a Fitted,
    stretches: Vec<Stretch>,
    /// Where each stretch ends, packed for searching.
    ends: Vec<f64>,
    /// For evenly spaced levels, the first stretch that reaches each.
    guides: Vec<usize>,
}

impl<'a> Lookup<'a> {
    /// Whether the table saves more time on `count` points than it takes to build.
    pub fn pays(fitted: &Fitted, count: usize) -> bool {
        count > 8 * (fitted.shape.pieces() + fitted.atoms.len())
    }

    pub fn new(fitted: &'a Fitted) -> Self {
        let atoms: Vec<f64> = fitted.atoms.iter().map(|atom| atom.value).collect();
        let points = sorted_distinct([&fitted.shape.knots[..], &atoms].concat());
        let mut stretches = Vec::with_capacity(points.len() + atoms.len());
        for (index, &point) in points.iter().enumerate() {
            let previous = points[index.saturating_sub(1)];
            let before = Stretch::between(fitted, (previous, point)).filter(|_| previous < point);
            if atoms.get(atoms.partition_point(|&atom| atom < point)) == Some(&point) {
                stretches.extend(before);
                stretches.push(Stretch::atom(fitted, point));
            } else {
                // The very number that `cdf` gives, so that a gap's level maps to its near side.
                stretches.extend(before.map(|stretch| Stretch { last_level: fitted.cdf(point), ..stretch }));
            }
        }
        stretches.last_mut().expect("a fit has mass").last_level = f64::INFINITY;
        let count = (GUIDES_PER_STRETCH * stretches.len()).next_power_of_two();
        let mut reached = 0;
        let guide = |step: usize| {
            let is_short = |stretch: &&Stretch| stretch.last_level < step as f64 / count as f64;
            reached += stretches[reached..].iter().take_while(is_short).count();
            reached
        };
        let guides = (0..=count).map(guide).collect();
        let ends = stretches.iter().map(|stretch| stretch.span.1).collect();
        Self { fitted, stretches, ends, guides }
    }

    /// Replaces each point by its density. NaN stays as it is, here and below.
    pub fn densities(&self, points: &mut [f64]) {
        let inside =
            |stretch: &Stretch, position| stretch.mass * stretch.profile.height(position) / stretch.width;
        self.evaluate(points, inside, Fitted::density);
    }

    /// Replaces each point by its level of the distribution function.
    pub fn levels(&self, points: &mut [f64]) {
        let inside = |stretch: &Stretch, position| {
            let level = stretch.first_level + stretch.mass * stretch.profile.share_before(position);
            level.clamp(0.0, stretch.last_level.min(1.0))
        };
        self.evaluate(points, inside, Fitted::cdf);
    }

    fn evaluate(
        &self,
        points: &mut [f64],

        inside: impl Fn(&Stretch, f64) -> f64,
        elsewhere: impl Fn(&Fitted, f64) -> f64,
    ) {
        let mut latest = &self.stretches[0];
        for points in points.chunks_mut(LANES) {
            // Ordered points mostly stay in one stretch, and need no search.
            let found = (!points.iter().all(|&point| latest.holds(point))).then(|| self.search(points));
            for (lane, point) in points.iter_mut().enumerate() {
                latest = found.map_or(latest, |found| &self.stretches[found[lane]]);
                if latest.holds(*point) {
                    *point = inside(latest, (*point - latest.start) / latest.width);
                } else if !point.is_nan() {
                    *point = elsewhere(self.fitted, *point);
                }
            }
        }
    }

    /// For each point, the first stretch that does not end before it, or else the last.
    fn search(&self, points: &[f64]) -> [usize; LANES] {
        let (mut found, mut open) = ([0; LANES], self.ends.len());
        while open > 1 {
            let half = open / 2;
            for (first, &point) in found.iter_mut().zip(points) {
                // The sign bit, because a comparison would compile to an unpredictable branch.
                *first += half * ((self.ends[*first + half - 1] - point).to_bits() >> 63) as usize;
            }
            open -= half;
        }
        found
    }

    #[inline]
    fn stretch_at(&self, level: f64) -> &Stretch {
        let steps = self.guides.len() - 1;
        let step = ((level * steps as f64) as usize).min(steps - 1);
        let (first, last) = (self.guides[step], self.guides[step + 1]);
        let passed = self.stretches[first..last].partition_point(|stretch| stretch.last_level < level);
        &self.stretches[first + passed]
    }

    /// Replaces each level by its quantile.
    pub fn quantiles(&self, levels: &mut [f64]) {
        levels.chunks_mut(LANES).for_each(|levels| self.invert_lanes(levels));
    }

    fn invert_lanes(&self, levels: &mut [f64]) {
        let level = |lane: usize| levels[lane.min(levels.len() - 1)];
        let stretches: [&Stretch; LANES] = std::array::from_fn(|lane| self.stretch_at(level(lane)));
        let profiles = stretches.map(|stretch| stretch.profile);
        let shares: [f64; LANES] =
            std::array::from_fn(|lane| (level(lane) - stretches[lane].first_level) / stretches[lane].mass);
        let mut positions = shares;
        for _ in 0..NEWTON_STEPS {
            for ((position, profile), share) in positions.iter_mut().zip(profiles).zip(shares) {
                *position -= (profile.share_before(*position) - share) / profile.height(*position);
            }
        }
        for (lane, level) in levels.iter_mut().enumerate() {
            let (stretch, share, position) = (stretches[lane], shares[lane], positions[lane]);
            let is_exact = (stretch.profile.share_before(position) - share).abs() < TOLERANCE;
            if is_exact && (0.0..=1.0).contains(&position) && (FAR..=1.0 - FAR).contains(level) {
                *level = (stretch.start + position * stretch.width).clamp(stretch.span.0, stretch.span.1);
            } else if !level.is_nan() {
                *level = self.fitted.quantile(*level);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::law::Shape;
    use crate::sample::Atom;

    fn assert_agrees(fitted: &Fitted) {
        let at_atoms = fitted.atoms.iter().map(|atom| fitted.cdf(atom.value));
        let levels: Vec<f64> = (0..=997).map(|step| f64::from(step) / 997.0).chain(at_atoms).collect();
        let mut quantiles = levels.clone();
        Lookup::new(fitted).quantiles(&mut quantiles);
        for (level, quantile) in levels.into_iter().zip(quantiles) {
            assert!((quantile - fitted.quantile(level)).abs() < 1e-9, "at level {level}");
        }
        let ordered = (-2000..=10_000).map(|step| f64::from(step) / 1000.0);
        let scrambled = (0..1200).map(|step| f64::from(step * 371 % 1200 - 200) / 100.0);
        let points: Vec<f64> = ordered.chain(scrambled).chain([f64::NEG_INFINITY, f64::INFINITY]).collect();
        let (mut densities, mut levels) = (points.clone(), points.clone());
        Lookup::new(fitted).densities(&mut densities);
        Lookup::new(fitted).levels(&mut levels);
        for (index, point) in points.into_iter().enumerate() {
            assert!((densities[index] - fitted.density(point)).abs() < 1e-14, "density at {point}");
            assert!((levels[index] - fitted.cdf(point)).abs() < 1e-14, "level at {point}");
        }
    }

    fn atoms(values: &[f64], mass: f64) -> Vec<Atom> {
        values.iter().map(|&value| Atom { value, mass }).collect()
    }

    fn two_hills_and_a_gap() -> Shape {
        Shape::polygon(vec![0.0, 1.0, 2.0, 3.0, 5.0, 6.0, 7.0], &[0.0, 2.0, 2.1, 0.0, 0.0, 1.0, 0.9])
    }

    #[test]
    fn agrees_with_one_point_at_a_time() {
        assert_agrees(&Fitted::new(two_hills_and_a_gap(), Vec::new()));
    }

    #[test]
    fn agrees_with_atoms_outside_on_knots_inside_pieces_and_in_gaps() {
        let values = [-1.0, 0.0, 1.0, 1.3, 1.6, 4.0, 7.0, 9.0];
        assert_agrees(&Fitted::new(two_hills_and_a_gap(), atoms(&values, 0.05)));
    }

    #[test]
    fn agrees_with_atoms_alone() {
        assert_agrees(&Fitted::new(Shape::default(), atoms(&[1.0, 2.0], 0.5)));
    }
}
