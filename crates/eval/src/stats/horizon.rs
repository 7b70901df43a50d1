//! The planning horizon: the puzzle depth at which a player's accuracy falls to half way between
//! perfect and chance.
//!
//! Accuracy is assumed never to rise with depth. The best fit of that shape, the isotonic
//! regression, crosses a level exactly where the running sum of the margins above that level peaks.
//! So no curve has to be assumed, and one unlucky depth does not end the count.

use serde::Serialize;
use snake_shared::engine::Rng;

const BOOTSTRAP_SAMPLES: usize = 400;

#[derive(Debug, PartialEq, Serialize)]
pub struct Horizon {
    /// A value half a step outside the tested depths means that the horizon is there or beyond.
    pub depth: f64,
    /// The percentile bootstrap interval. It is absent if it would have zero width.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ci95: Option<[f64; 2]>,
}

/// The answers to the puzzles of one depth.
pub struct DepthMargins {
    pub depth: u32,
    /// For each puzzle, its mean score (0 to 1) minus the level half way between 1 and chance.
    pub margins: Vec<f64>,
}

impl Horizon {
    /// The horizon of answers that are grouped by depth, shallowest first. It is `None` if there
    /// are no groups.
    pub fn of(groups: &[DepthMargins]) -> Option<Self> {
        let depths: Vec<f64> = groups.iter().map(|group| group.depth.into()).collect();
        // `boundaries[n]` is the horizon of a player that masters just the first `n` depths.
        let mut boundaries = vec![depths.first()? - 0.5];
        boundaries.extend(depths.windows(2).map(|pair| pair[0].midpoint(pair[1])));
        boundaries.push(depths.last()? + 0.5);

        let horizon_of = |answers: &[(usize, f64)]| {
            let mut sums = vec![0.0; depths.len()];
            for &(group, margin) in answers {
                sums[group] += margin;
            }
            boundaries[best_prefix_length(&sums)]
        };
        let mut answers = Vec::new();
        for (index, group) in groups.iter().enumerate() {
            answers.extend(group.margins.iter().map(|&margin| (index, margin)));
        }
        let depth = horizon_of(&answers);

        let mut rng = Rng::new(0);
        let mut resample = || -> Vec<_> {
            (0..answers.len()).map(|_| answers[rng.below(answers.len())]).collect()
        };
        let mut resampled: Vec<f64> =
            (0..BOOTSTRAP_SAMPLES).map(|_| horizon_of(&resample())).collect();
        resampled.sort_by(f64::total_cmp);
        let tail = BOOTSTRAP_SAMPLES / 40;
        let low = resampled[tail].min(depth);
        let high = resampled[BOOTSTRAP_SAMPLES - 1 - tail].max(depth);
        Some(Self { depth, ci95: (low < high).then_some([low, high]) })
    }
}

/// The length of the shortest prefix of `values` that has the highest sum.
fn best_prefix_length(values: &[f64]) -> usize {
    let mut sum = 0.0;
    let mut best_sum = 0.0;
    let mut best_length = 0;
    for (length, value) in (1..).zip(values) {
        sum += value;
        if sum > best_sum {
            best_sum = sum;
            best_length = length;
        }
    }
    best_length
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `solved` is how many of 20 two-way puzzles were solved at each depth, from depth 2 on.
    fn horizon(solved: &[usize]) -> Horizon {
        let group = |(depth, &solved)| DepthMargins {
            depth,
            margins: (0..20).map(|index| if index < solved { 0.25 } else { -0.75 }).collect(),
        };
        let groups: Vec<_> = (2..).zip(solved).map(group).collect();
        Horizon::of(&groups).unwrap()
    }

    #[test]
    fn the_horizon_is_where_accuracy_falls_below_three_quarters_for_good() {
        let cases: [(&str, &[usize], f64); 4] = [
            ("a cliff", &[20, 20, 20, 10, 10], 4.5),
            ("one unlucky depth", &[20, 13, 20, 18, 10, 16, 9], 5.5),
            ("always right", &[20, 20, 20], 4.5),
            ("always guessing", &[9, 10, 11], 1.5),
        ];
        for (case, solved, depth) in cases {
            assert_eq!(horizon(solved).depth, depth, "{case}");
        }
        assert_eq!(Horizon::of(&[]), None);
    }

    #[test]
    fn a_slow_fall_has_a_wide_interval_and_a_cliff_has_none() {
        let width = |solved| horizon(solved).ci95.map(|[low, high]| high - low);
        assert_eq!(width(&[20, 20, 20]), None);
        assert_eq!(width(&[20, 20, 20, 0, 0, 0]), None);
        assert!(width(&[18, 17, 16, 14, 13, 12]) >= Some(3.0));
    }
}
