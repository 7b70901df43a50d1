//! The statistics behind every figure in the results. Nothing here does I/O or knows about snakes.

mod estimate;
mod horizon;
mod proportion;
pub(crate) mod ratings;
mod significance;
mod sprt;

use std::collections::BTreeMap;

use statrs::distribution::StudentsT;

pub use self::estimate::Estimate;
pub(crate) use self::{
    estimate::predict_sum,
    horizon::{DepthMargins, Horizon},
    proportion::{Proportion, SeedPoints},
    significance::{Significance, paired_p_value},
    sprt::{Sprt, SprtVerdict},
};

/// The 97.5th percentile of the standard normal distribution.
const Z_975: f64 = 1.959_964;

/// Differences below this are rounding error, as between 1 − ⅔ and ⅓.
const ROUNDING_ERROR: f64 = 1e-9;

/// Whether any two values of `sample` really differ.
fn has_spread(sample: &[f64]) -> bool {
    sample.iter().any(|value| (value - sample[0]).abs() > ROUNDING_ERROR)
}

/// The standard form of Student's t distribution.
fn students_t(degrees_of_freedom: usize) -> StudentsT {
    StudentsT::new(0.0, 1.0, degrees_of_freedom as f64).expect("a standard error needs two values")
}

/// `total / count`, or `None` if `count` is zero.
pub(crate) fn ratio(total: f64, count: f64) -> Option<f64> {
    (count > 0.0).then(|| total / count)
}

/// How often each value occurs.
pub(crate) fn frequencies<T: Ord>(values: impl Iterator<Item = T>) -> BTreeMap<T, usize> {
    let mut counts = BTreeMap::new();
    for value in values {
        *counts.entry(value).or_default() += 1;
    }
    counts
}

/// The median of values that are sorted, or `None` if there are none.
pub(crate) fn median(sorted: &[u32]) -> Option<f64> {
    let low = sorted.get(sorted.len().checked_sub(1)? / 2)?;
    let high = sorted.get(sorted.len() / 2)?;
    Some(f64::from(*low).midpoint(f64::from(*high)))
}

/// The least value that at least `percent` of a sample are at or below. `counts` says how often
/// each value occurs.
pub(crate) fn percentile(counts: &BTreeMap<u32, usize>, percent: usize) -> Option<u32> {
    let rank = (counts.values().sum::<usize>() * percent).div_ceil(100);
    let mut seen = 0;
    let found = counts.iter().find(|&(_, count)| {
        seen += count;
        seen >= rank
    });
    found.map(|(&value, _)| value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_percentile_is_a_value_of_the_sample() {
        let counts = BTreeMap::from([(1, 50), (2, 49), (90, 1)]);
        assert_eq!([50, 51, 99, 100].map(|it| percentile(&counts, it)), [1, 2, 2, 90].map(Some));
        assert_eq!(percentile(&BTreeMap::new(), 50), None);
    }

    #[test]
    fn the_median_is_the_middle_value_or_the_mean_of_the_middle_two() {
        let cases: [(&[u32], _); 4] =
            [(&[], None), (&[4], Some(4.0)), (&[1, 2, 9], Some(2.0)), (&[1, 2, 5, 9], Some(3.5))];
        for (sorted, expected) in cases {
            assert_eq!(median(sorted), expected, "{sorted:?}");
        }
    }
}
