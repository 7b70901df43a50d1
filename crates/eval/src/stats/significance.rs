//! Tests of significance, with a correction for making several of them.

use serde::Serialize;
use snake_solver::stats::Mean;
use statrs::distribution::ContinuousCDF;

use super::{ROUNDING_ERROR, has_spread, students_t};

/// The chance that a report calls any difference significant where there is none.
const FAMILY_WISE_ERROR_RATE: f64 = 0.05;

/// The result of one test among several.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Significance {
    pub p_value: f64,
    /// The p-value after Holm's correction.
    pub adjusted_p_value: f64,
    pub significant: bool,
}

impl Significance {
    /// Applies Holm's correction to one family of `p_values`, and keeps their order.
    pub fn of_family(p_values: &[f64]) -> Vec<Self> {
        let mut order = Vec::from_iter(0..p_values.len());
        order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
        let mut results = vec![Self::default(); p_values.len()];
        let mut adjusted_p_value = 0.0;
        for (rank, index) in order.into_iter().enumerate() {
            let p_value = p_values[index];
            let tests_left = (p_values.len() - rank) as f64;
            adjusted_p_value = (p_value * tests_left).clamp(adjusted_p_value, 1.0);
            let significant = adjusted_p_value < FAMILY_WISE_ERROR_RATE;
            results[index] = Self { p_value, adjusted_p_value, significant };
        }
        results
    }

    /// The mark that follows a significant figure in a table.
    pub fn mark(self) -> &'static str {
        if self.significant { "*" } else { "" }
    }

    /// What that mark means, in a family of this many `tests`.
    pub fn legend(tests: usize) -> String {
        match tests {
            1 => "* significant at 5%".into(),
            _ => format!("* significant at 5%, after Holm's correction for {tests} comparisons"),
        }
    }
}

/// The two-sided p-value of the hypothesis that paired `differences` have a mean of zero.
///
/// It is that of the t test. Equal differences have no variance to test with, so they get the sign
/// test instead.
pub fn paired_p_value(differences: &[f64]) -> f64 {
    let count = differences.len() as f64;
    match Mean::of(differences) {
        Some(Mean { value, standard_error: Some(error) }) if has_spread(differences) => {
            2.0 * students_t(differences.len() - 1).cdf(-(value / error).abs())
        }
        Some(Mean { value, .. }) if value.abs() > ROUNDING_ERROR => 0.5_f64.powf(count - 1.0),
        _ => 1.0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_paired_p_value_is_the_one_that_scipy_gives() {
        let cases: [(&[f64], _); 7] = [
            (&[40.0, 30.0, 20.0, 50.0, 30.0], 0.002_629),
            (&[10.0, -20.0, 0.0, 5.0], 0.861_354),
            (&[10.0; 6], 0.031_25),
            (&[1.0 - 2.0 / 3.0, 1.0 / 3.0], 0.5),
            (&[0.1 + 0.2 - 0.3; 8], 1.0),
            (&[10.0], 1.0),
            (&[0.0; 30], 1.0),
        ];
        for (differences, expected) in cases {
            let p_value = paired_p_value(differences);
            assert!((p_value - expected).abs() < 1e-6, "{differences:?}: {p_value}");
        }
    }

    #[test]
    fn a_larger_lead_has_a_smaller_p_value_at_every_size() {
        for size in (2..=210).chain([1000, 10_000]) {
            let p_value = |step: u32| {
                let lead = f64::from(step) / 10.0;
                let noise = [1.0, -1.0].into_iter().cycle().take(size);
                paired_p_value(&Vec::from_iter(noise.map(|noise| lead + noise)))
            };
            let p_values = Vec::from_iter((0..30).map(p_value));
            assert!(p_values.is_sorted_by(|a, b| a >= b), "{size}: {p_values:?}");
            assert!(p_values.iter().all(|p| (0.0..=1.0).contains(p)), "{size}: {p_values:?}");
        }
    }

    #[test]
    fn holms_correction_steps_down_and_never_reorders() {
        let family = Significance::of_family(&[0.04, 0.01, 0.9, 0.011]);
        let describe = |it: &Significance| format!("{:.3}{}", it.adjusted_p_value, it.mark());
        assert_eq!(
            Vec::from_iter(family.iter().map(describe)),
            ["0.080", "0.040*", "0.900", "0.040*"]
        );
    }
}
