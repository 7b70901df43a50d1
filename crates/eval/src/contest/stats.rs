//! Means and shares, with their uncertainty.

use std::collections::BTreeMap;

use serde::Serialize;
use snake_solver::stats::Mean;

/// The 97.5th percentile of the normal distribution.
pub const Z_975: f64 = 1.959_964;

/// A figure, with its uncertainty.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub mean: f64,
    /// The 95% confidence interval. A sample with no spread gives none, since it would claim certainty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ci95: Option<[f64; 2]>,
}

impl Estimate {
    /// The mean of `values`, with its interval by Student's t.
    pub fn of(values: impl Iterator<Item = f64>) -> Option<Self> {
        let values: Vec<_> = values.collect();
        let Mean { value: mean, standard_error } = Mean::of(&values)?;
        let ci95 = standard_error.filter(|_| values.iter().any(|&value| value != values[0])).map(
            |error| {
                let margin = t_975(values.len() - 1) * error;
                [mean - margin, mean + margin]
            },
        );
        Some(Self { mean, ci95 })
    }

    /// `hits` of `count` in percent, with Wilson's interval, which has a width even at 0 and 100.
    pub fn of_share(hits: f64, count: f64) -> Option<Self> {
        let (share, z2) = (per(hits, count)?, Z_975 * Z_975);
        let margin = Z_975 * (hits * (1.0 - share) + z2 / 4.0).sqrt();
        let end = |margin: f64| ((hits + z2 / 2.0 + margin) / (count + z2)).clamp(0.0, 1.0) * 100.0;
        Some(Self { mean: hits * 100.0 / count, ci95: Some([end(-margin), end(margin)]) })
    }

    /// The interval in words.
    pub fn interval(&self, decimals: usize) -> String {
        self.ci95
            .map_or("–".into(), |[low, high]| format!("{low:.decimals$} to {high:.decimals$}"))
    }
}

/// The 97.5th percentile of Student's t, to within 0.001.
fn t_975(freedom: usize) -> f64 {
    const SMALL: [f64; 9] = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262];
    // Beyond the table, the series in 1/freedom about the normal's percentile is close enough.
    let x = 1.0 / freedom as f64;
    let series = Z_975 + x * (2.37227 + x * (2.82250 + x * 2.55585));
    SMALL.get(freedom - 1).copied().unwrap_or(series)
}

pub fn per(total: f64, count: f64) -> Option<f64> {
    (count > 0.0).then(|| total / count)
}

/// How often each of `values` comes.
pub fn counts<T: Ord>(values: impl Iterator<Item = T>) -> BTreeMap<T, usize> {
    let mut counts = BTreeMap::new();
    values.for_each(|value| *counts.entry(value).or_default() += 1);
    counts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_match_the_published_table() {
        for (freedom, t) in [(1, 12.706), (9, 2.262), (10, 2.228), (30, 2.042), (1000, 1.962)] {
            assert!((t_975(freedom) - t).abs() < 0.001, "{freedom}");
        }
    }

    #[test]
    fn an_interval_needs_two_different_values() {
        let estimate = |values: &[f64]| Estimate::of(values.iter().copied());
        assert_eq!(estimate(&[]), None);
        assert_eq!(estimate(&[30.0]), Some(Estimate { mean: 30.0, ci95: None }));
        assert_eq!(estimate(&[80.0, 80.0]), Some(Estimate { mean: 80.0, ci95: None }));
        // The standard error of these is √50.
        let five = estimate(&[10.0, 20.0, 30.0, 40.0, 50.0]).unwrap();
        assert_eq!(five.interval(2), "10.37 to 49.63");
    }

    #[test]
    fn a_share_has_the_interval_that_scipy_gives() {
        let interval = |hits, count| Estimate::of_share(hits, count).unwrap().interval(2);
        assert_eq!(interval(81.0, 263.0), "25.53 to 36.62");
        assert_eq!(interval(0.0, 20.0), "0.00 to 16.11");
        assert_eq!(Estimate::of_share(0.0, 0.0), None);
    }
}
