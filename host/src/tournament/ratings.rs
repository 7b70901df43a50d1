//! Bradley–Terry ratings, on the scale of Elo.
//!
//! A draw is half a win for each. Every pair is also given one drawn match that it never played,
//! which keeps a rating finite after a clean sweep, and relates players who have not met.

use crate::contest::{Estimate, Z_975};

const AVERAGE: f64 = 1500.0;
/// A lead of 400 points means odds of ten to one.
const POINTS_PER_LOG_ODDS: f64 = 400.0 / std::f64::consts::LN_10;
const MAX_STEPS: usize = 200;

type Matrix = Vec<Vec<f64>>;

/// The likeliest ratings, where `points[a][b]` is what `a` has scored against `b`.
///
/// An interval is of the distance from the average, by the likelihood's curvature at its peak.
pub fn of(points: &Matrix) -> Vec<Estimate> {
    let mut strengths = vec![0.0; points.len()];
    for _ in 0..MAX_STEPS {
        // Newton's method, held back where it would overshoot.
        let (slopes, covariance) = curvature(points, &strengths);
        let steps = Vec::from_iter(covariance.iter().map(|row| dot(row, &slopes)));
        let longest = steps.iter().fold(0.0, |longest: f64, step| longest.max(step.abs()));
        strengths.iter_mut().zip(steps).for_each(|(it, step)| *it += step / longest.max(1.0));
        if longest < 1e-10 {
            break;
        }
    }
    let (_, covariance) = curvature(points, &strengths);
    let rating = |(player, strength): (usize, &f64)| {
        let mean = AVERAGE + strength * POINTS_PER_LOG_ODDS;
        let margin = Z_975 * covariance[player][player].max(0.0).sqrt() * POINTS_PER_LOG_ODDS;
        Estimate { mean, ci95: Some([mean - margin, mean + margin]) }
    };
    strengths.iter().enumerate().map(rating).collect()
}

/// The slopes of the log-likelihood, and the covariance of strengths that sum to zero.
fn curvature(points: &Matrix, strengths: &[f64]) -> (Vec<f64>, Matrix) {
    let count = strengths.len();
    // Only differences are known, so the information is singular. Adding this to each of its cells,
    // and taking it from those of the inverse, gives the pseudo-inverse.
    let shift = 1.0 / count as f64;
    let (mut slopes, mut information) = (vec![0.0; count], vec![vec![shift; count]; count]);
    for (a, b) in (0..count).flat_map(|a| (0..count).map(move |b| (a, b))).filter(|(a, b)| a != b) {
        let (scored, matches) = (points[a][b] + 0.5, points[a][b] + points[b][a] + 1.0);
        let expected = 1.0 / (1.0 + (strengths[b] - strengths[a]).exp());
        let weight = matches * expected * (1.0 - expected);
        slopes[a] += scored - matches * expected;
        information[a][a] += weight;
        information[a][b] -= weight;
    }
    let mut covariance = inverse(information);
    covariance.iter_mut().flatten().for_each(|cell| *cell -= shift);
    (slopes, covariance)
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

    fn rounded(points: &[&[f64]]) -> Vec<String> {
        let ratings = of(&points.iter().map(|row| row.to_vec()).collect());
        ratings.iter().map(|it| format!("{:.2}, {}", it.mean, it.interval(2))).collect()
    }

    /// The odds are 50.5 to 0.5, and the variance of their logarithm is 1/50.5 + 1/0.5.
    #[test]
    fn a_clean_sweep_is_finite_and_as_worked_by_formula() {
        let lead = 400.0 * 101_f64.log10() / 2.0;
        let margin = 1.96 * (1.0 / 50.5 + 2.0_f64).sqrt() * 400.0 / 10_f64.ln() / 2.0;
        let ratings = of(&vec![vec![0.0, 50.0], vec![0.0, 0.0]]);
        let [low, high] = ratings[0].ci95.unwrap();
        assert!((ratings[0].mean - 1500.0 - lead).abs() < 1e-6);
        assert!((ratings[1].mean - 1500.0 + lead).abs() < 1e-6);
        assert!((high - low - 2.0 * margin).abs() < 0.01);
    }

    /// The figures are those of a binomial GLM in statsmodels, with sum-to-zero contrasts, on the
    /// same points with a half added to each.
    #[test]
    fn four_players_are_rated_as_a_logistic_regression_rates_them() {
        let points: [&[f64]; 4] = [
            &[0.0, 14.5, 19.0, 20.0],
            &[5.5, 0.0, 12.0, 0.0],
            &[1.0, 8.0, 0.0, 15.5],
            &[0.0, 0.0, 4.5, 0.0],
        ];
        let expected = [
            "1776.15, 1673.06 to 1879.24",
            "1548.39, 1452.68 to 1644.10",
            "1439.63, 1361.15 to 1518.12",
            "1235.82, 1111.55 to 1360.10",
        ];
        assert_eq!(rounded(&points), expected);
    }

    #[test]
    fn a_long_ladder_of_sweeps_keeps_its_order() {
        let row = |a| (0..30).map(|b| if a < b { 1000.0 } else { 0.0 }).collect();
        let ratings = of(&(0..30).map(row).collect());
        assert!(ratings.windows(2).all(|pair| pair[0].mean > pair[1].mean));
        assert!((ratings[0].mean + ratings[29].mean - 3000.0).abs() < 1e-3);
        assert_eq!(of(&Vec::new()), []);
    }
}
