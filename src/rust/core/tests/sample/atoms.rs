use super::*;
use rand_distr::{Exp1, Gamma, Geometric, Poisson, Zipf};

const SIZES: [usize; 5] = [40, 200, 1500, 5000, 100_000];

/// Whether the atoms are exactly these values, each with its share of the rows.
fn has_atoms(values: &[f64], expected: &[f64]) -> bool {
    let share = |at: f64| values.iter().filter(|&&value| value == at).count() as f64 / values.len() as f64;
    let atoms = plain(values).atoms;
    atoms.iter().map(|atom| atom.value).eq(expected.iter().copied())
        && atoms.iter().all(|atom| is_near(atom.mass, share(atom.value), 1e-12))
}

fn gamma(n: usize, seed: u64) -> Vec<f64> {
    draw(Gamma::new(4.0, 2.0).unwrap(), n, seed)
}

#[test]
fn excess_zeros_are_an_atom() {
    for share in [0.2, 3.0, 30.0] {
        let zeros = |n: usize| (share * n as f64) as usize;
        assert_usually(&SIZES, |n, seed| has_atoms(&with_copies(&gamma(n, seed), 0.0, zeros(n)), &[0.0]));
        assert_usually(&SIZES, |n, seed| {
            has_atoms(&with_copies(&normal(0.0, 1.0, n, seed), 0.0, zeros(n)), &[0.0])
        });
    }
    let rainfall = |n, seed| with_copies(&rounded(&draw(Exp1, n, seed), 0.1), 0.0, n);
    assert_usually(&SIZES[1..], |n, seed| has_atoms(&rainfall(n, seed), &[0.0]));
    let counts = |n, seed| draw(Poisson::new(7.0).unwrap(), n, seed);
    assert_usually(&SIZES, |n, seed| has_atoms(&with_copies(&counts(n, seed), 0.0, n / 2), &[0.0]));
}

#[test]
fn a_few_copies_among_exact_values_are_an_atom() {
    assert_usually(&[20, 200], |n, seed| has_atoms(&with_copies(&gamma(n, seed), 0.0, 5), &[0.0]));
    assert_usually(&[5000, 100_000], |n, seed| {
        has_atoms(&with_copies(&gamma(n, seed), 6.0, n / 400), &[6.0])
    });
}

#[test]
fn detection_limits_and_top_codes_are_atoms() {
    let censored = |x: f64| if x < 4.5 { 2.25 } else { x.min(12.0) };
    assert_usually(&SIZES[1..], |n, seed| has_atoms(&mapped(&gamma(n, seed), censored), &[2.25, 12.0]));
    assert_usually(&SIZES[1..], |n, seed| {
        has_atoms(&mapped(&rounded(&gamma(n, seed), 0.1), censored), &[2.25, 12.0])
    });
}

#[test]
fn an_imputed_mean_is_an_atom() {
    let imputed = |n, seed| with_copies(&rounded(&normal(5.0, 1.5, n, seed), 1.0), 5.13, n / 6);
    assert_usually(&SIZES[1..], |n, seed| has_atoms(&imputed(n, seed), &[5.13]));
}

#[test]
fn an_atom_on_the_lattice_leaves_no_notch() {
    let values = with_copies(&rounded(&normal(0.0, 5.0, 2000, 1), 1.0), 0.0, 2000);
    let Sample { atoms, data, .. } = plain(&values);
    let data = data.unwrap();
    let masses = data.masses(&[-1.5, -0.5, 0.5, 1.5].map(|point| data.frame.inward(point)));
    // The cell keeps whole rows, and those are not counted in the atom as well.
    assert!((masses[1] - (masses[0] + masses[2]) / 2.0).abs() * data.rows() < 0.51);
    let zeros = values.iter().filter(|&&value| value == 0.0).count() as f64 / 4000.0;
    assert!(atoms.len() == 1 && is_near(atoms[0].mass + (1.0 - atoms[0].mass) * masses[1], zeros, 1e-9));
}

#[test]
fn ordinary_discrete_laws_have_no_atom() {
    for mean in [0.05, 0.5, 2.0, 30.0, 3000.0] {
        assert_usually(&SIZES, |n, seed| has_atoms(&draw(Poisson::new(mean).unwrap(), n, seed), &[]));
    }
    for p in [0.1, 0.5, 0.8] {
        let law = || Geometric::new(p).unwrap().map(|failures| failures as f64);
        assert_usually(&SIZES, |n, seed| has_atoms(&draw(law(), n, seed), &[]));
    }
    // In a smaller sample, a value with nine tenths of the rows may well pass for an atom.
    for power in [1.5, 2.0, 3.0] {
        assert_usually(&SIZES[1..], |n, seed| has_atoms(&draw(Zipf::new(1e6, power).unwrap(), n, seed), &[]));
    }
    for unit in [0.001, 0.1, 1.0] {
        assert_usually(&SIZES, |n, seed| has_atoms(&rounded(&draw(Exp1, n, seed), unit), &[]));
    }
}

#[test]
fn copied_rows_are_no_atoms() {
    assert_usually(&SIZES, |n, seed| has_atoms(&resampled(&gamma(n, seed), seed), &[]));
    assert_usually(&[7, 100, 30_000], |n, seed| has_atoms(&gamma(n, seed).repeat(20), &[]));
    let unevenly = |n, seed: u64| {
        let copies = draw(Exp1, n, !seed).into_iter().map(|e: f64| 1 + (4.0 * e) as usize);
        gamma(n, seed)
            .into_iter()
            .zip(copies)
            .flat_map(|(value, copies)| vec![value; copies])
            .collect::<Vec<f64>>()
    };
    assert_usually(&[40, 300], |n, seed| has_atoms(&unevenly(n, seed), &[]));
}

#[test]
fn float_noise_is_one_value() {
    let values = with_copies(&with_copies(&mapped(&gamma(20, 1), |x| x / 20.0), 0.3, 41), 0.1 * 3.0, 39);
    let atoms = plain(&values).atoms;
    assert!(atoms.len() == 1 && atoms[0].value == 0.3 && is_near(atoms[0].mass, 0.8, 1e-12));
}

#[test]
fn a_constant_is_one_atom() {
    for n in [2, 500, 5000] {
        let values = vec![-2.5; n];
        assert!(has_atoms(&values, &[-2.5]) && plain(&values).data.is_none());
    }
}
