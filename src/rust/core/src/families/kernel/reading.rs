//! Reads a kernel estimate's distribution function off a lattice: by convolution at the nodes
//! beside each point, and by cubic Hermite interpolation between them.

use super::lattice::Lattice;
use super::shapes::Kernel;
use crate::dense::add_scaled;
use crate::numeric::vectorized;
use std::array::from_fn;

const FARTHEST_NODE: f64 = (1u64 << 60) as f64;

/// A kernel's distribution function, and its slope per step, at whole steps from its centre.
pub struct Taps {
    radius: i64,
    values: Vec<(f64, f64)>,
}

impl Taps {
    /// For a bandwidth of `steps` lattice steps, and a kernel cut at `reach` bandwidths.
    pub fn new(kernel: Kernel, steps: f64, reach: f64) -> Self {
        // Linear binning has already smoothed by a variance of a sixth of a squared step.
        let step = (steps * steps - 1.0 / 6.0).max(0.25).sqrt().recip();
        let radius = (reach / step) as usize + 1;
        let mut values = vec![(0.0, 0.0); 2 * radius + 1];
        for distance in 0..=radius {
            let z = distance as f64 * step;
            let (tail, slope) = (kernel.tail(z), kernel.height(z, step) * step);
            values[radius - distance] = (1.0 - tail, slope);
            values[radius + distance] = (tail, slope);
        }
        Self { radius: radius as i64, values }
    }
}

/// The level and slope of an estimate at a node.
type Knot<const N: usize> = ([f64; N], [f64; N]);

/// A point between two successive nodes, with the weights of Hermite's interpolation there.
struct Station {
    /// The position of the lower node among those of the reading.
    knot: usize,
    rise: f64,
    leaving: f64,
    arriving: f64,
}

/// Sorted points placed on one lattice, for all the bandwidths that it serves.
pub struct Reading<const N: usize> {
    pub step: f64,
    nodes: Vec<i64>,
    knots: Vec<Knot<N>>,
    /// The lower end of the support, the points, then the upper end.
    stations: Vec<Station>,
    /// The weight of the plateaus below each station, if there are any.
    plateaus: Vec<[f64; N]>,
}

impl<const N: usize> Reading<N> {
    pub fn new(lattice: &Lattice<N>, points: &[f64]) -> Self {
        let (lo, hi) = lattice.setting.support;
        let mut all = Vec::with_capacity(points.len() + 2);
        all.push(lo);
        all.extend(points.iter().map(|point| point.max(lo).min(hi)));
        all.push(hi);
        let (mut nodes, mut count) = (vec![0; 2 * all.len()], 0);
        let mut stations = Vec::with_capacity(all.len());
        vectorized(
            #[inline(always)]
            || {
                let (mut last, mut place) = (-4 * FARTHEST_NODE as i64, -FARTHEST_NODE);
                for &point in &all {
                    // Never backwards, though rounding may have put two points out of order.
                    place = lattice.place(point).max(place).min(FARTHEST_NODE);
                    let (node, t) = (place.floor() as i64, place - place.floor());
                    // Neither, one or both of its nodes are new.
                    count += (node - last).clamp(0, 2) as usize;
                    (nodes[count - 2], nodes[count - 1], last) = (node, node + 1, node);
                    stations.push(Station {
                        knot: count - 2,
                        rise: t * t * (3.0 - 2.0 * t),
                        leaving: t * (1.0 - t) * (1.0 - t),
                        arriving: t * t * (t - 1.0),
                    });
                }
            },
        );
        nodes.truncate(count);
        let plateaus = if lattice.plateaus.is_empty() { Vec::new() } else { plateau_levels(lattice, &all) };
        Self { step: lattice.step, nodes, knots: Vec::with_capacity(count), stations, plateaus }
    }

    /// Hands the estimate's distribution function at each point to `emit`.
    #[inline(always)]
    pub fn cdf(&mut self, lattice: &Lattice<N>, taps: &Taps, mut emit: impl FnMut(usize, [f64; N])) {
        vectorized(
            #[inline(always)]
            || {
                let mut first = 0;
                self.knots.clear();
                for &node in &self.nodes {
                    self.knots.push(convolve(lattice, taps, node, &mut first));
                }
                let last = self.stations.len() - 1;
                let (base, top) = (self.level(0), self.level(last));
                let scaling: [f64; N] =
                    from_fn(|lane| (top[lane] - base[lane]).max(f64::MIN_POSITIVE).recip());
                for station in 1..last {
                    let mut level = self.level(station);
                    for lane in 0..N {
                        level[lane] = (level[lane] - base[lane]) * scaling[lane];
                    }
                    emit(station - 1, level);
                }
            },
        );
    }

    #[inline(always)]
    fn level(&self, station: usize) -> [f64; N] {
        let Station { knot, rise, leaving, arriving } = self.stations[station];
        let ((from, from_slope), (to, to_slope)) = (&self.knots[knot], &self.knots[knot + 1]);
        let mut level = *from;
        for lane in 0..N {
            level[lane] +=
                rise * (to[lane] - from[lane]) + leaving * from_slope[lane] + arriving * to_slope[lane];
        }
        if let Some(plateaus) = self.plateaus.get(station) {
            add_scaled(&mut level, 1.0, plateaus);
        }
        level
    }
}

/// `first` is the first entry of the lattice that can still reach the node, and moves on with it.
#[inline(always)]
fn convolve<const N: usize>(lattice: &Lattice<N>, taps: &Taps, node: i64, first: &mut usize) -> Knot<N> {
    let Lattice { nodes, weights, before, .. } = lattice;
    let (start, end) = (node - taps.radius, node + taps.radius);
    while nodes.get(*first).is_some_and(|&held| held < start) {
        *first += 1;
    }
    let (mut level, mut slope) = (before[*first], [0.0; N]);
    let (taps, nodes, weights) = (&taps.values, &nodes[*first..], &weights[*first..]);
    if nodes.get(taps.len() - 1) == Some(&end) {
        // No node is missing, so none need be looked up.
        // Taps go in pairs, as the sums would otherwise wait on each other. Their number is odd.
        for ([a, b], [at_a, at_b]) in taps[1..].as_chunks().0.iter().zip(weights[1..].as_chunks().0) {
            for lane in 0..N {
                level[lane] += a.0 * at_a[lane] + b.0 * at_b[lane];
                slope[lane] += a.1 * at_a[lane] + b.1 * at_b[lane];
            }
        }
        add_scaled(&mut level, taps[0].0, &weights[0]);
        add_scaled(&mut slope, taps[0].1, &weights[0]);
    } else {
        for (held, weights) in nodes.iter().zip(weights) {
            let Some(tap) = taps.get((held - start) as usize) else { break };
            add_scaled(&mut level, tap.0, weights);
            add_scaled(&mut slope, tap.1, weights);
        }
    }
    (level, slope)
}

fn plateau_levels<const N: usize>(lattice: &Lattice<N>, points: &[f64]) -> Vec<[f64; N]> {
    let (mut plateaus, mut passed) = (lattice.plateaus.iter().peekable(), [0.0; N]);
    let below = |&point: &f64| {
        while let Some((_, _, weights)) = plateaus.next_if(|(_, hi, _)| *hi <= point) {
            add_scaled(&mut passed, 1.0, weights);
        }
        let mut level = passed;
        if let Some((lo, hi, weights)) = plateaus.peek() {
            add_scaled(&mut level, ((point - lo) / (hi - lo)).max(0.0), weights);
        }
        level
    };
    points.iter().map(below).collect()
}
