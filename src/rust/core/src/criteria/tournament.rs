//! Scores from tests. In each round a candidate is charged its distance to the farthest one that
//! beats it; its score is the mean charge.

use super::{Game, comparable};
use crate::Result;
use crate::runner::Runner;
use ndarray::Array2;
use std::cmp::Ordering;

/// Raises the charges of one round after a game between `t` and `u`.
fn charge(charges: &mut [f64], t: usize, u: usize, game: Game) {
    if game.statistic >= 0.0 {
        charges[u] = charges[u].max(game.distance);
    }
    if game.statistic <= 0.0 {
        charges[t] = charges[t].max(game.distance);
    }
}

/// Every pair of `count` candidates, once.
pub fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(|t| (0..t).map(move |u| (t, u)))
}

/// The charges of one round in which `games` holds the outcome of each of the [`pairs`].
pub fn full_round(count: usize, games: &[Option<Game>]) -> Vec<f64> {
    let mut charges = vec![0.0; count];
    for ((t, u), game) in pairs(count).zip(games) {
        game.iter().for_each(|&game| charge(&mut charges, t, u, game));
    }
    charges
}

/// A tournament that plays only the games that it needs to find a winner.
pub struct LazyTournament<Play> {
    /// Gives the game of a round between two candidates, unless one of them is absent from it.
    play: Play,
    /// Rounds by candidates. They only rise, so at any time they bound the scores from below.
    charges: Array2<f64>,
    met: Array2<bool>,
    /// How each candidate fared against the last one it met: a hint of whom to try next.
    form: Vec<f64>,
}

impl<Play: Fn(usize, usize, usize) -> Option<Game>> LazyTournament<Play> {
    pub fn new(count: usize, rounds: usize, play: Play) -> Self {
        let met = Array2::from_shape_fn((count, count), |(t, u)| t == u);
        Self { play, charges: Array2::zeros((rounds, count)), met, form: vec![0.0; count] }
    }

    fn bound(&self, candidate: usize) -> f64 {
        self.charges.column(candidate).iter().sum::<f64>() / self.charges.nrows() as f64
    }

    fn meet(&mut self, t: usize, u: usize) {
        if std::mem::replace(&mut self.met[[t, u]], true) {
            return;
        }
        self.met[[u, t]] = true;
        self.form[u] = 0.0;
        for (round, mut charges) in self.charges.rows_mut().into_iter().enumerate() {
            if let Some(game) = (self.play)(round, t, u) {
                charge(charges.as_slice_mut().expect("rows are contiguous"), t, u, game);
                self.form[u] -= game.statistic;
            }
        }
    }

    /// The one of the `contenders` with the least score in the full tournament, and that score.
    /// The first of them wins a tie.
    pub fn best_among(&mut self, contenders: &[usize], runner: &Runner) -> Result<Option<(usize, f64)>> {
        // A standing is a score, or a bound on it, and a place among the contenders.
        let mut best = (f64::INFINITY, usize::MAX);
        let mut open: Vec<usize> = (0..contenders.len()).collect();
        while let Some(next) = self.most_promising(&open, contenders) {
            runner.check()?;
            let place = open.swap_remove(next);
            let candidate = contenders[place];
            // The leader, then the other contenders, are the likeliest to put it out early.
            let rivals = contenders
                .get(best.1)
                .into_iter()
                .copied()
                .chain(open.iter().map(|&place| contenders[place]));
            for rival in rivals.chain(0..self.form.len()) {
                if (comparable(self.bound(candidate)), place) > best {
                    break;
                }
                self.meet(candidate, rival);
            }
            if (comparable(self.bound(candidate)), place) < best {
                best = (comparable(self.bound(candidate)), place);
            }
            open.retain(|&place| (comparable(self.bound(contenders[place])), place) < best);
        }
        Ok(contenders.get(best.1).map(|&winner| (winner, self.bound(winner))))
    }

    /// An index into `open`: the candidate in the best form, or the middle one if none stands out.
    fn most_promising(&self, open: &[usize], contenders: &[usize]) -> Option<usize> {
        let promise = |index: usize| (self.form[contenders[open[index]]], index == open.len() / 2);
        (0..open.len()).max_by(|&a, &b| promise(a).partial_cmp(&promise(b)).unwrap_or(Ordering::Equal))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{RngExt, SeedableRng, seq::SliceRandom};
    use std::cell::Cell;

    #[test]
    fn the_search_finds_the_full_tournaments_winner_and_repeats_no_game() {
        let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..500 {
            let (count, rounds) = (rng.random_range(1..12), rng.random_range(1..5));
            // Few distinct outcomes, so that ties are common.
            let outcomes = ndarray::Array3::from_shape_simple_fn((rounds, count, count), || {
                let game = Game {
                    distance: f64::from(rng.random_range(0..4)) / 8.0,
                    statistic: f64::from(rng.random_range(-2..3)),
                };
                (rng.random_range(0..20) > 0).then_some(game)
            });
            let play = |round: usize, t: usize, u: usize| {
                let sign = if t > u { 1.0 } else { -1.0 };
                outcomes[[round, t.max(u), t.min(u)]]
                    .map(|game| Game { statistic: sign * game.statistic, ..game })
            };
            let charges: Vec<_> = (0..rounds)
                .map(|round| {
                    full_round(count, &pairs(count).map(|(t, u)| play(round, t, u)).collect::<Vec<_>>())
                })
                .collect();
            let score =
                |candidate: usize| charges.iter().map(|round| round[candidate]).sum::<f64>() / rounds as f64;
            let played = Cell::new(0);
            let mut search = LazyTournament::new(count, rounds, |round, t, u| {
                played.set(played.get() + 1);
                play(round, t, u)
            });
            let mut contenders: Vec<usize> = (0..count).collect();
            contenders.shuffle(&mut rng);
            for size in [count.div_ceil(2), count] {
                let expected = contenders[..size]
                    .iter()
                    .map(|&candidate| (candidate, score(candidate)))
                    .min_by(|a, b| a.1.total_cmp(&b.1));
                assert_eq!(search.best_among(&contenders[..size], &Runner::unwatched(1)).unwrap(), expected);
            }
            assert!(played.get() <= rounds * pairs(count).count());
        }
    }
}
