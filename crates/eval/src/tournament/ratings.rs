//! Bradley–Terry ratings, on the scale of Elo.
//!
//! A draw is half a win for each. Every pair that has met is also given one drawn match that it
//! never played, which keeps a rating finite after a clean sweep.

use super::sample::Sample;
use crate::contest::{Estimate, Z_975};

const AVERAGE: f64 = 1500.0;
/// A lead of 400 points means odds of ten to one.
const POINTS_PER_LOG_ODDS: f64 = 400.0 / std::f64::consts::LN_10;
const MAX_STEPS: usize = 200;

type Matrix = Vec<Vec<f64>>;

/// The ratings of each group of players that matches link, with each player's index.
///
/// `samples[a][b]` is how `a` has fared against `b`. A player without matches is in no group.
pub fn by_group(samples: &[Vec<Sample>]) -> Vec<Vec<(usize, Estimate)>> {
    let mut ungrouped = Vec::from_iter(0..samples.len());
    let mut groups = Vec::new();
    while !ungrouped.is_empty() {
        let mut group = vec![ungrouped.remove(0)];
        let mut searched = 0;
        while let Some(&player) = group.get(searched) {
            group.extend(
                ungrouped.extract_if(.., |&mut rival| samples[player][rival].matches() > 0.0),
            );
            searched += 1;
        }
        if group.len() > 1 {
            let row = |&a: &usize| group.iter().map(|&b| samples[a][b].clone()).collect();
            let ratings = of(&Vec::from_iter(group.iter().map(row)));
            groups.push(group.into_iter().zip(ratings).collect());
        }
    }
    groups
}

/// The likeliest ratings of one linked group.
///
/// An interval is of the distance from the average. It uses the sandwich estimate of the
/// covariance, in which each pair's variance is the one that its seeds show.
fn of(samples: &[Vec<Sample>]) -> Vec<Estimate> {
    let count = samples.len();
    let mut strengths = vec![0.0; count];
    for _ in 0..MAX_STEPS {
        // Newton's method, held back where it would overshoot.
        let slopes = slopes(samples, &strengths);
        let inverse = pseudo_inverse(information(samples, &strengths, |_| 1.0));
        let steps = Vec::from_iter(inverse.iter().map(|row| dot(row, &slopes)));
        let longest = steps.iter().fold(0.0, |longest: f64, step| longest.max(step.abs()));
        strengths.iter_mut().zip(steps).for_each(|(it, step)| *it += step / longest.max(1.0));
        if longest < 1e-10 {
            break;
        }
    }
    let bread = pseudo_inverse(information(samples, &strengths, |_| 1.0));
    let meat = information(samples, &strengths, Sample::design_effect);
    let rating = |(strength, row): (&f64, &Vec<f64>)| {
        let variance = dot(row, &Vec::from_iter(meat.iter().map(|other| dot(other, row))));
        let mean = AVERAGE + strength * POINTS_PER_LOG_ODDS;
        let margin = Z_975 * variance.max(0.0).sqrt() * POINTS_PER_LOG_ODDS;
        Estimate { mean, ci95: Some([mean - margin, mean + margin]) }
    };
    strengths.iter().zip(&bread).map(rating).collect()
}

/// Each ordered pair that has met, with its sample and the share that the first is expected to win.
fn meetings<'a>(
    samples: &'a [Vec<Sample>],
    strengths: &'a [f64],
) -> impl Iterator<Item = (usize, usize, &'a Sample, f64)> {
    let pairs = (0..samples.len()).flat_map(|a| (0..samples.len()).map(move |b| (a, b)));
    pairs
        .filter(|&(a, b)| samples[a][b].matches() > 0.0)
        .map(|(a, b)| (a, b, &samples[a][b], 1.0 / (1.0 + (strengths[b] - strengths[a]).exp())))
}

/// The gradient of the log-likelihood.
fn slopes(samples: &[Vec<Sample>], strengths: &[f64]) -> Vec<f64> {
    let mut slopes = vec![0.0; samples.len()];
    for (a, _, sample, expected) in meetings(samples, strengths) {
        slopes[a] += sample.points() + 0.5 - (sample.matches() + 1.0) * expected;
    }
    slopes
}

/// The Fisher information, with each pair's part multiplied by its `factor`.
fn information(samples: &[Vec<Sample>], strengths: &[f64], factor: fn(&Sample) -> f64) -> Matrix {
    let mut information = vec![vec![0.0; samples.len()]; samples.len()];
    for (a, b, sample, expected) in meetings(samples, strengths) {
        let weight = (sample.matches() + 1.0) * expected * (1.0 - expected) * factor(sample);
        information[a][a] += weight;
        information[a][b] -= weight;
    }
    information
}

/// Only differences of strength are known, so the information is singular. Adding a constant to
/// each of its cells, and taking that from those of the inverse, gives the pseudo-inverse.
fn pseudo_inverse(mut information: Matrix) -> Matrix {
    let shift = 1.0 / information.len() as f64;
    information.iter_mut().flatten().for_each(|cell| *cell += shift);
    let mut inverse = inverse(information);
    inverse.iter_mut().flatten().for_each(|cell| *cell -= shift);
    inverse
}

/// By Gauss–Jordan elimination in place. A positive definite matrix needs no pivoting.
fn inverse(mut matrix: Matrix) -> Matrix {
    for pivot in 0..matrix.len() {
        let divisor = std::mem::replace(&mut matrix[pivot][pivot], 1.0);
        matrix[pivot].iter_mut().for_each(|cell| *cell /= divisor);
        let pivot_row = matrix[pivot].clone();
        for (_, row) in matrix.iter_mut().enumerate().filter(|&(place, _)| place != pivot) {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut().zip(&pivot_row).for_each(|(cell, other)| *cell -= factor * other);
        }
    }
    matrix
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `wins[a][b]` is how often `a` beat `b`, each time on a seed of its own.
    fn samples(wins: &[&[usize]]) -> Vec<Vec<Sample>> {
        let sample = |a: usize, b: usize| {
            Sample([vec![(1.0, 1.0); wins[a][b]], vec![(0.0, 1.0); wins[b][a]]].concat())
        };
        (0..wins.len()).map(|a| (0..wins.len()).map(|b| sample(a, b)).collect()).collect()
    }

    /// The odds are 50.5 to 0.5, and the variance of their logarithm is 1/50.5 + 1/0.5.
    #[test]
    fn a_clean_sweep_is_finite_and_as_worked_by_formula() {
        let lead = 400.0 * 101_f64.log10() / 2.0;
        let margin = 1.96 * (1.0 / 50.5 + 2.0_f64).sqrt() * 400.0 / 10_f64.ln() / 2.0;
        let ratings = of(&samples(&[&[0, 50], &[0, 0]]));
        let [low, high] = ratings[0].ci95.unwrap();
        assert!((ratings[0].mean - 1500.0 - lead).abs() < 1e-6);
        assert!((ratings[1].mean - 1500.0 + lead).abs() < 1e-6);
        assert!((high - low - 2.0 * margin).abs() < 0.01);
    }

    /// The figures are those of a binomial GLM in statsmodels, with sum-to-zero contrasts, on the
    /// same wins with a half added to each side of the pairs that met.
    #[test]
    fn four_players_are_rated_as_a_logistic_regression_rates_them() {
        let wins: [&[usize]; 4] = [&[0, 14, 19, 20], &[6, 0, 12, 0], &[1, 8, 0, 15], &[0, 0, 5, 0]];
        let ratings = of(&samples(&wins));
        let rounded = ratings.iter().map(|it| format!("{:.2}, {}", it.mean, it.interval(2)));
        let expected = [
            "1768.34, 1666.99 to 1869.69",
            "1560.41, 1463.67 to 1657.14",
            "1435.22, 1356.68 to 1513.77",
            "1236.03, 1110.64 to 1361.43",
        ];
        assert_eq!(Vec::from_iter(rounded), expected);
    }

    #[test]
    fn a_newcomer_that_is_level_with_its_only_rival_gets_that_rivals_rating() {
        let ratings = of(&samples(&[&[0, 19, 5], &[1, 0, 0], &[5, 0, 0]]));
        assert!((ratings[0].mean - ratings[2].mean).abs() < 1e-6);
    }

    #[test]
    fn groups_that_never_met_are_rated_apart() {
        let wins: [&[usize]; 5] =
            [&[0, 0, 3, 0, 0], &[0, 0, 0, 0, 9], &[1, 0, 0, 0, 0], &[0; 5], &[0; 5]];
        let groups = by_group(&samples(&wins));
        let players = groups.iter().map(|group| Vec::from_iter(group.iter().map(|it| it.0)));
        assert_eq!(Vec::from_iter(players), [[0, 2], [1, 4]]);
        assert!(groups.iter().all(|it| (it[0].1.mean + it[1].1.mean - 3000.0).abs() < 1e-6));
        assert!(by_group(&[]).is_empty());
    }

    #[test]
    fn a_long_ladder_of_sweeps_keeps_its_order() {
        let sample = |a, b| match a == b {
            true => Sample::default(),
            false => Sample(vec![(if a < b { 1000.0 } else { 0.0 }, 1000.0)]),
        };
        let ratings = of(&Vec::from_iter((0..30).map(|a| (0..30).map(|b| sample(a, b)).collect())));
        assert!(ratings.windows(2).all(|pair| pair[0].mean > pair[1].mean));
        assert!((ratings[0].mean + ratings[29].mean - 3000.0).abs() < 1e-3);
    }
}
