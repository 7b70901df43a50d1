//! Bradley–Terry ratings on the Elo scale.
//!
//! A draw is half a win for each player. As a prior, every pair that has met is also given one draw
//! that it never played, which keeps the ratings finite after a clean sweep.
//!
//! Throughout, `results[a][b]` is how player `a` has fared against player `b`.

use super::{Estimate, Proportion, Z_975};

const AVERAGE_RATING: f64 = 1500.0;
/// A lead of 400 points means odds of ten to one.
const POINTS_PER_LOG_ODDS: f64 = 400.0 / std::f64::consts::LN_10;
const MAX_ITERATIONS: usize = 200;

type Matrix = Vec<Vec<f64>>;

/// Rates each connected group of players by itself, and returns each member's index and rating.
///
/// A player that has no matches is in no group. `field` is the number of players whom one match
/// ranks.
pub fn by_group(results: &[Vec<Proportion>], field: usize) -> Vec<Vec<(usize, Estimate)>> {
    let rate_group = |group: Vec<usize>| {
        let row = |&a: &usize| group.iter().map(|&b| results[a][b].clone()).collect();
        let within_group: Vec<_> = group.iter().map(row).collect();
        group.into_iter().zip(rate(&within_group, field)).collect()
    };
    connected_groups(results).into_iter().filter(|group| group.len() > 1).map(rate_group).collect()
}

/// The connected components of the graph in which a match links two players.
fn connected_groups(results: &[Vec<Proportion>]) -> Vec<Vec<usize>> {
    let mut ungrouped: Vec<usize> = (0..results.len()).collect();
    let mut groups = Vec::new();
    while !ungrouped.is_empty() {
        let mut group = vec![ungrouped.remove(0)];
        let mut visited = 0;
        while let Some(&player) = group.get(visited) {
            let has_met = |rival: &mut usize| results[player][*rival].trials() > 0.0;
            group.extend(ungrouped.extract_if(.., has_met));
            visited += 1;
        }
        groups.push(group);
    }
    groups
}

/// The maximum-likelihood ratings of one connected group.
///
/// Each interval is for the distance from the group's average. It uses the sandwich estimator of
/// the covariance, in which each pair's variance is the one observed between its seeds.
///
/// One place among a `field` of more than two decides several pairs, which are then correlated.
/// Among equal players that multiplies the variance of a player's points by `(field + 1) / 3`.
fn rate(results: &[Vec<Proportion>], field: usize) -> Vec<Estimate> {
    let strengths = fit_strengths(results);
    let bread = pseudo_inverse(information(results, &strengths, |_| 1.0));
    let meat = information(results, &strengths, Proportion::design_effect);
    let rating = |(strength, row): (&f64, &Vec<f64>)| {
        let variance = dot(row, &multiply(&meat, row)) * (field as f64 + 1.0) / 3.0;
        let mean = AVERAGE_RATING + strength * POINTS_PER_LOG_ODDS;
        let margin = Z_975 * variance.max(0.0).sqrt() * POINTS_PER_LOG_ODDS;
        Estimate { mean, ci95: Some([mean - margin, mean + margin]) }
    };
    strengths.iter().zip(&bread).map(rating).collect()
}

/// Each player's strength in log-odds, by Newton's method. No step is longer than 1, because a
/// longer one can overshoot.
fn fit_strengths(results: &[Vec<Proportion>]) -> Vec<f64> {
    let mut strengths = vec![0.0; results.len()];
    for _ in 0..MAX_ITERATIONS {
        let inverse = pseudo_inverse(information(results, &strengths, |_| 1.0));
        let steps = multiply(&inverse, &gradient(results, &strengths));
        let longest = steps.iter().map(|step| step.abs()).fold(0.0, f64::max);
        for (strength, step) in strengths.iter_mut().zip(steps) {
            *strength += step / longest.max(1.0);
        }
        if longest < 1e-10 {
            break;
        }
    }
    strengths
}

/// An ordered pair of players that have met.
struct Meeting<'a> {
    player: usize,
    rival: usize,
    result: &'a Proportion,
    /// The probability that `player` wins a match, given the strengths.
    expected: f64,
}

fn meetings<'a>(
    results: &'a [Vec<Proportion>],
    strengths: &'a [f64],
) -> impl Iterator<Item = Meeting<'a>> {
    results.iter().enumerate().flat_map(move |(player, row)| {
        let met = row.iter().enumerate().filter(|(_, result)| result.trials() > 0.0);
        met.map(move |(rival, result)| {
            let expected = 1.0 / (1.0 + (strengths[rival] - strengths[player]).exp());
            Meeting { player, rival, result, expected }
        })
    })
}

/// The gradient of the log-likelihood.
fn gradient(results: &[Vec<Proportion>], strengths: &[f64]) -> Vec<f64> {
    let mut gradient = vec![0.0; results.len()];
    for Meeting { player, result, expected, .. } in meetings(results, strengths) {
        gradient[player] += result.points() + 0.5 - (result.trials() + 1.0) * expected;
    }
    gradient
}

/// The Fisher information, with each pair's contribution multiplied by its `factor`.
fn information(
    results: &[Vec<Proportion>],
    strengths: &[f64],
    factor: fn(&Proportion) -> f64,
) -> Matrix {
    let mut information = vec![vec![0.0; results.len()]; results.len()];
    for Meeting { player, rival, result, expected } in meetings(results, strengths) {
        let weight = (result.trials() + 1.0) * expected * (1.0 - expected) * factor(result);
        information[player][player] += weight;
        information[player][rival] -= weight;
    }
    information
}

/// Only differences of strength are identifiable, so the information matrix is singular. Adding
/// `1/n` to each of its cells, inverting, and subtracting `1/n` again gives its pseudo-inverse.
fn pseudo_inverse(mut information: Matrix) -> Matrix {
    let shift = 1.0 / information.len() as f64;
    for cell in information.iter_mut().flatten() {
        *cell += shift;
    }
    let mut inverse = inverse(information);
    for cell in inverse.iter_mut().flatten() {
        *cell -= shift;
    }
    inverse
}

/// Inverts a positive definite matrix by Gauss–Jordan elimination, which then needs no pivoting.
fn inverse(mut matrix: Matrix) -> Matrix {
    for pivot in 0..matrix.len() {
        let divisor = std::mem::replace(&mut matrix[pivot][pivot], 1.0);
        for cell in &mut matrix[pivot] {
            *cell /= divisor;
        }
        let pivot_row = matrix[pivot].clone();
        for (_, row) in matrix.iter_mut().enumerate().filter(|&(index, _)| index != pivot) {
            let factor = std::mem::take(&mut row[pivot]);
            for (cell, pivot_cell) in row.iter_mut().zip(&pivot_row) {
                *cell -= factor * pivot_cell;
            }
        }
    }
    matrix
}

fn multiply(matrix: &Matrix, vector: &[f64]) -> Vec<f64> {
    matrix.iter().map(|row| dot(row, vector)).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::SeedPoints;

    fn table(players: usize, result: impl Fn(usize, usize) -> Proportion) -> Vec<Vec<Proportion>> {
        (0..players).map(|a| (0..players).map(|b| result(a, b)).collect()).collect()
    }

    /// `wins[a][b]` is how often `a` beat `b`, each time on a different seed.
    fn results(wins: &[&[usize]]) -> Vec<Vec<Proportion>> {
        let seeds = |points, count| vec![SeedPoints { points, trials: 1.0 }; count];
        table(wins.len(), |a, b| {
            Proportion([seeds(1.0, wins[a][b]), seeds(0.0, wins[b][a])].concat())
        })
    }

    /// The odds are 50.5 to 0.5, and the variance of their logarithm is 1/50.5 + 1/0.5.
    #[test]
    fn a_clean_sweep_has_the_finite_rating_that_the_formula_gives() {
        let lead = 400.0 * 101_f64.log10() / 2.0;
        let margin = 1.96 * (1.0 / 50.5 + 2.0_f64).sqrt() * 400.0 / 10_f64.ln() / 2.0;
        let ratings = rate(&results(&[&[0, 50], &[0, 0]]), 2);
        let [low, high] = ratings[0].ci95.unwrap();
        assert!((ratings[0].mean - 1500.0 - lead).abs() < 1e-6);
        assert!((ratings[1].mean - 1500.0 + lead).abs() < 1e-6);
        assert!((high - low - 2.0 * margin).abs() < 0.01);
    }

    /// The expected figures are those of a binomial GLM in statsmodels, with sum-to-zero contrasts,
    /// on the same wins with a half added to each side of the pairs that met.
    #[test]
    fn four_players_are_rated_as_a_logistic_regression_rates_them() {
        let wins: [&[usize]; 4] = [&[0, 14, 19, 20], &[6, 0, 12, 0], &[1, 8, 0, 15], &[0, 0, 5, 0]];
        let describe =
            |rating: &Estimate| format!("{:.2}, {}", rating.mean, rating.format_interval(2));
        let ratings: Vec<_> = rate(&results(&wins), 2).iter().map(describe).collect();
        let expected = [
            "1768.34, 1666.99 to 1869.69",
            "1560.41, 1463.67 to 1657.14",
            "1435.22, 1356.68 to 1513.77",
            "1236.03, 1110.64 to 1361.43",
        ];
        assert_eq!(ratings, expected);
    }

    #[test]
    fn a_newcomer_that_is_level_with_its_only_rival_gets_that_rivals_rating() {
        let ratings = rate(&results(&[&[0, 19, 5], &[1, 0, 0], &[5, 0, 0]]), 2);
        assert!((ratings[0].mean - ratings[2].mean).abs() < 1e-6);
    }

    #[test]
    fn groups_that_never_met_are_rated_apart() {
        let wins: [&[usize]; 5] =
            [&[0, 0, 3, 0, 0], &[0, 0, 0, 0, 9], &[1, 0, 0, 0, 0], &[0; 5], &[0; 5]];
        let groups = by_group(&results(&wins), 2);
        assert_eq!(groups.len(), 2);
        for (group, players) in groups.iter().zip([[0, 2], [1, 4]]) {
            let [(first, first_rating), (second, second_rating)] = group[..] else {
                panic!("{group:?} is not a pair");
            };
            assert_eq!([first, second], players);
            assert!((first_rating.mean + second_rating.mean - 3000.0).abs() < 1e-6);
        }
        assert!(by_group(&[], 2).is_empty());
    }

    #[test]
    fn intervals_cover_the_true_rating_when_a_match_ranks_four_players() {
        let strengths = [0.6, 0.2, -0.2, -0.6_f64];
        let mut random = fastrand::Rng::with_seed(1);
        let mut covered = 0;
        for _ in 0..500 {
            // With Gumbel noise, each pair's order follows the Bradley–Terry model.
            let mut play = |_| strengths.map(|strength| strength - (-random.f64().ln()).ln());
            let matches: Vec<_> = (0..40).map(&mut play).collect();
            let results = table(4, |a, b| {
                let points = |merits: &[f64; 4]| SeedPoints {
                    points: f64::from(merits[a] > merits[b]),
                    trials: 1.0,
                };
                Proportion(matches.iter().filter(|_| a != b).map(points).collect())
            });
            let [low, high] = rate(&results, 4)[0].ci95.unwrap();
            covered += usize::from(
                (low..=high).contains(&(AVERAGE_RATING + strengths[0] * POINTS_PER_LOG_ODDS)),
            );
        }
        assert!((470..=495).contains(&covered), "{covered} of 500");
    }

    #[test]
    fn a_long_ladder_of_sweeps_keeps_its_order() {
        let ratings = rate(
            &table(30, |a, b| {
                if a == b {
                    return Proportion::default();
                }
                let points = if a < b { 1000.0 } else { 0.0 };
                Proportion(vec![SeedPoints { points, trials: 1000.0 }])
            }),
            2,
        );
        assert!(ratings.windows(2).all(|pair| pair[0].mean > pair[1].mean));
        assert!((ratings[0].mean + ratings[29].mean - 3000.0).abs() < 1e-3);
    }
}
