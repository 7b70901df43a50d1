//! Means and proportions, with their confidence intervals.

use serde::Serialize;
use snake_solver::stats::Mean;
use statrs::distribution::ContinuousCDF;

use super::{Z_975, has_spread, ratio, students_t};

/// A point estimate with its 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub mean: f64,
    /// Absent for a sample whose values are all equal, because an interval of zero width would
    /// claim certainty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ci95: Option<[f64; 2]>,
}

impl Estimate {
    /// The mean of `sample` with Student's t interval, or `None` if the sample is empty.
    pub fn of_mean(sample: &[f64]) -> Option<Self> {
        let Mean { value: mean, standard_error } = Mean::of(sample)?;
        let ci95 = match standard_error {
            Some(standard_error) if has_spread(sample) => {
                let margin = t_975(sample.len() - 1) * standard_error;
                Some([mean - margin, mean + margin])
            }
            _ => None,
        };
        Some(Self { mean, ci95 })
    }

    /// `successes` out of `trials` in percent, or `None` if there are no trials.
    ///
    /// The interval is Wilson's score interval, which has a width even at 0% and 100%.
    pub fn of_proportion(successes: f64, trials: f64) -> Option<Self> {
        let proportion = ratio(successes, trials)?;
        let z_squared = Z_975 * Z_975;
        let centre = successes + z_squared / 2.0;
        let margin = Z_975 * (successes * (1.0 - proportion) + z_squared / 4.0).sqrt();
        let percent = |bound: f64| (bound / (trials + z_squared)).clamp(0.0, 1.0) * 100.0;
        Some(Self {
            mean: successes * 100.0 / trials,
            ci95: Some([percent(centre - margin), percent(centre + margin)]),
        })
    }

    /// The interval as "LOW to HIGH", or a dash if there is none.
    pub fn format_interval(&self, decimals: usize) -> String {
        match self.ci95 {
            Some([low, high]) => format!("{low:.decimals$} to {high:.decimals$}"),
            None => "–".into(),
        }
    }
}

/// The 99% prediction interval for the sum of `count` more values like those of `sample`. It is
/// `None` if the sample has fewer than two.
pub fn predict_sum(sample: &[f64], count: usize) -> Option<[f64; 2]> {
    let Mean { value: mean, standard_error } = Mean::of(sample)?;
    let count = count as f64;
    let size = sample.len() as f64;
    // The mean is uncertain, and the new values vary around it.
    let deviation = standard_error? * (count * count + count * size).sqrt();
    let margin = students_t(sample.len() - 1).inverse_cdf(0.995) * deviation;
    Some([mean * count - margin, mean * count + margin])
}

/// The 97.5th percentile of Student's t distribution.
fn t_975(degrees_of_freedom: usize) -> f64 {
    students_t(degrees_of_freedom).inverse_cdf(0.975)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_of_t_match_the_published_table() {
        let table = [
            (1, 12.706),
            (2, 4.303),
            (3, 3.182),
            (4, 2.776),
            (5, 2.571),
            (9, 2.262),
            (24, 2.064),
            (1000, 1.962),
        ];
        for (degrees_of_freedom, t) in table {
            assert!((t_975(degrees_of_freedom) - t).abs() < 0.0005, "{degrees_of_freedom}");
        }
    }

    #[test]
    fn the_percentile_of_t_falls_towards_the_normal_one_at_every_size() {
        let percentiles = Vec::from_iter((1..10_000).map(t_975));
        assert!(percentiles.is_sorted_by(|a, b| a > b));
        assert!((percentiles[9998] - 1.960_201).abs() < 1e-6, "{}", percentiles[9998]);
    }

    #[test]
    fn a_mean_has_an_interval_only_if_two_values_differ() {
        let cases: [(&[f64], _, _); 3] = [
            (&[30.0], 30.0, "–"),
            (&[80.0, 80.0], 80.0, "–"),
            // The standard error of this sample is √50.
            (&[10.0, 20.0, 30.0, 40.0, 50.0], 30.0, "10.37 to 49.63"),
        ];
        for (sample, mean, interval) in cases {
            let estimate = Estimate::of_mean(sample).unwrap();
            assert_eq!(estimate.mean, mean, "{sample:?}");
            assert_eq!(estimate.format_interval(2), interval, "{sample:?}");
        }
        assert_eq!(Estimate::of_mean(&[]), None);
    }

    #[test]
    fn a_predicted_sum_usually_holds_even_for_skewed_values() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut exponential = |count| Vec::from_iter((0..count).map(|_| -random.f64().ln()));
        let is_covered = |_: &_| {
            let [low, high] = predict_sum(&exponential(5), 20).unwrap();
            (low..=high).contains(&exponential(20).iter().sum())
        };
        let covered = (0..2000).filter(is_covered).count();
        assert!((1860..1990).contains(&covered), "{covered} of 2000");
        assert_eq!(predict_sum(&[3.0, 3.0], 10), Some([30.0, 30.0]));
    }

    #[test]
    fn a_proportion_has_the_wilson_interval_that_scipy_gives() {
        for (successes, trials, interval) in
            [(81.0, 263.0, "25.53 to 36.62"), (0.0, 20.0, "0.00 to 16.11")]
        {
            let estimate = Estimate::of_proportion(successes, trials).unwrap();
            assert_eq!(estimate.format_interval(2), interval);
        }
        assert_eq!(Estimate::of_proportion(0.0, 0.0), None);
    }
}
