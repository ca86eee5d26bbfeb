//! Maximum likelihood for given knots: a Poisson regression on the cells, by Newton's method.

use super::design::{Design, Knot};
use crate::dense::{Cholesky, add_scaled, dot, exp, nonzero_part, sum};
use crate::numeric::vectorized;
use std::rc::Rc;

/// The say that an empty cell has in the start of a fit.
const EMPTY_WEIGHT: f64 = 1e-4;

/// The terms before the knots: a constant, a slope and a curvature.
pub const POLYNOMIALS: usize = 3;

/// The fit stops once a step promises less log-likelihood than this.
const TOLERANCE: f64 = 0.08;
const MOST_STEPS: usize = 40;
const MOST_HALVINGS: usize = 30;

/// Added to each cell's weight in the Hessian. The likelihood has no maximum once a knot cuts off
/// an empty stretch; this keeps the steps finite as its density falls.
pub const DAMPING: f64 = 1e-7;

#[derive(Clone)]
pub struct Spline {
    pub knots: Vec<Knot>,
    /// The polynomials, then the function of each knot.
    pub columns: Vec<Rc<[f64]>>,
    pub coefficients: Vec<f64>,
    /// The expected count in each cell.
    pub expected: Vec<f64>,
    /// Less the ridge penalty.
    pub log_likelihood: f64,
    /// Of the information matrix at `coefficients`.
    pub factor: Cholesky,
    /// What is left of it where the fit stopped.
    pub gradient: Vec<f64>,
}

/// Coefficients, and the fit that they give.
struct Point {
    coefficients: Vec<f64>,
    expected: Vec<f64>,
    log_likelihood: f64,
}

impl Spline {
    /// Starts from the least-squares fit to the logs of the counts, where empty cells count a little.
    pub fn without_knots(design: &Design) -> Option<Self> {
        let columns: Vec<Rc<[f64]>> = design.polynomials().into_iter().map(Rc::from).collect();
        let weights: Vec<f64> = design.counts.iter().map(|count| count + 1e-3).collect();
        let heights: Vec<f64> =
            weights.iter().zip(&design.log_widths).map(|(count, width)| count.ln() - width).collect();
        let mut start =
            Point::new(design, &columns, &[], project(&columns, &[0.0; POLYNOMIALS], &weights, &heights)?);
        let total: f64 = design.counts.iter().sum();
        let flat =
            vec![(total / design.log_widths.iter().map(|width| width.exp()).sum::<f64>()).ln(), 0.0, 0.0];
        let flat = Point::new(design, &columns, &[], flat);
        if flat.log_likelihood > start.log_likelihood {
            start = flat;
        }
        Self::fit(design, Vec::new(), columns, start)
    }

    pub fn with_knot(&self, design: &Design, knot: Knot) -> Option<Self> {
        let columns = [&self.columns[..], &[design.function(knot).into()]].concat();
        let start = Point {
            coefficients: [&self.coefficients[..], &[0.0]].concat(),
            expected: self.expected.clone(),
            log_likelihood: self.log_likelihood,
        };
        Self::fit(design, [&self.knots[..], &[knot]].concat(), columns, start)
    }

    /// Drops knot number `old`, and adds `new` if there is one. `None` if that looks hopeless.
    pub fn exchanged(&self, design: &Design, old: usize, new: Option<Knot>) -> Option<Self> {
        let (mut knots, mut columns) = (self.knots.clone(), self.columns.clone());
        let mut coefficients = self.coefficients.clone();
        knots.remove(old);
        let (lost, lost_coefficient) =
            (columns.remove(POLYNOMIALS + old), coefficients.remove(POLYNOMIALS + old));
        if let Some(new) = new {
            knots.push(new);
            columns.push(design.function(new).into());
            coefficients.push(0.0);
        }
        let weights: Vec<f64> = self.expected.iter().map(|count| count + EMPTY_WEIGHT).collect();
        let ridges = ridges(design, &knots);
        add_scaled(&mut coefficients, lost_coefficient, &project(&columns, &ridges, &weights, &lost)?);
        let start = Point::new(design, &columns, &ridges, coefficients);
        let total: f64 = design.counts.iter().sum();
        (start.log_likelihood > self.log_likelihood - total)
            .then(|| Self::fit(design, knots, columns, start))?
    }

    /// The log-likelihood, less the handicaps of the knots.
    pub fn merit(&self) -> f64 {
        self.log_likelihood - self.knots.iter().map(|knot| knot.kind.handicap()).sum::<f64>()
    }

    fn fit(design: &Design, knots: Vec<Knot>, columns: Vec<Rc<[f64]>>, mut point: Point) -> Option<Self> {
        let (mut steps, ridges) = (0, ridges(design, &knots));
        loop {
            let residuals: Vec<f64> =
                design.counts.iter().zip(&point.expected).map(|(seen, due)| seen - due).collect();
            let (factor, mut gradient) = normal_equations(&columns, &ridges, &point.expected, &residuals)?;
            for ((slope, ridge), coefficient) in gradient.iter_mut().zip(&ridges).zip(&point.coefficients) {
                *slope -= ridge * coefficient;
            }
            let step = factor.solve(gradient.clone());
            let promise = 0.5 * step.iter().zip(&gradient).map(|(a, b)| a * b).sum::<f64>();
            let goes_on = promise > TOLERANCE && steps < MOST_STEPS;
            match goes_on.then(|| point.improved(design, &columns, &ridges, &step)).flatten() {
                Some(better) => point = better,
                None => {
                    let Point { coefficients, expected, log_likelihood } = point;
                    return Some(Self {
                        knots,
                        columns,
                        coefficients,
                        expected,
                        log_likelihood,
                        factor,
                        gradient,
                    });
                }
            }
            steps += 1;
        }
    }
}

impl Point {
    fn new(design: &Design, columns: &[Rc<[f64]>], ridges: &[f64], coefficients: Vec<f64>) -> Self {
        vectorized(
            #[inline(always)]
            || {
                let mut expected = design.log_widths.clone();
                for (column, &coefficient) in columns.iter().zip(&coefficients) {
                    add_scaled(&mut expected, coefficient, column);
                }
                let reward = dot(&design.counts, &expected);
                for count in &mut expected {
                    *count = exp(*count);
                }
                let penalty: f64 =
                    ridges.iter().zip(&coefficients).map(|(ridge, value)| ridge * value * value).sum();
                let log_likelihood = reward - sum(&expected) - 0.5 * penalty;
                Self { coefficients, expected, log_likelihood }
            },
        )
    }

    /// The first of ever shorter moves along `step` that raises the likelihood.
    fn improved(&self, design: &Design, columns: &[Rc<[f64]>], ridges: &[f64], step: &[f64]) -> Option<Self> {
        let lengths = std::iter::successors(Some(1.0), |length| Some(length / 2.0));
        let moved = |length: f64| {
            let mut coefficients = self.coefficients.clone();
            add_scaled(&mut coefficients, length, step);
            Self::new(design, columns, ridges, coefficients)
        };
        lengths.take(MOST_HALVINGS).map(moved).find(|point| point.log_likelihood > self.log_likelihood)
    }
}

/// One for each column.
fn ridges(design: &Design, knots: &[Knot]) -> Vec<f64> {
    [0.0; POLYNOMIALS].into_iter().chain(knots.iter().map(|&knot| design.ridge(knot))).collect()
}

/// The factor of X'WX, with damping and ridges, and X' `values`.
fn normal_equations(
    columns: &[Rc<[f64]>],
    ridges: &[f64],
    weights: &[f64],
    values: &[f64],
) -> Option<(Cholesky, Vec<f64>)> {
    let size = columns.len();
    let (mut matrix, mut products) = (vec![0.0; size * size], vec![0.0; size]);
    let mut weighted = vec![0.0; weights.len()];
    vectorized(
        #[inline(always)]
        || {
            for (i, column) in columns.iter().enumerate() {
                let part = nonzero_part(column);
                let (column, weighted) = (&column[part.clone()], &mut weighted[part.clone()]);
                for ((product, weight), value) in weighted.iter_mut().zip(&weights[part.clone()]).zip(column)
                {
                    *product = (weight + DAMPING) * value;
                }
                for j in 0..=i {
                    matrix[i * size + j] = dot(weighted, &columns[j][part.clone()]);
                }
                matrix[i * size + i] += ridges[i];
                products[i] = dot(column, &values[part]);
            }
        },
    );
    Some((Cholesky::new(matrix, size)?, products))
}

/// The coefficients that come nearest to `target` in weighted least squares.
fn project(columns: &[Rc<[f64]>], ridges: &[f64], weights: &[f64], target: &[f64]) -> Option<Vec<f64>> {
    let weighted: Vec<f64> = weights.iter().zip(target).map(|(weight, value)| weight * value).collect();
    let (factor, products) = normal_equations(columns, ridges, weights, &weighted)?;
    Some(factor.solve(products))
}
