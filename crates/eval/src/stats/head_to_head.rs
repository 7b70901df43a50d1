//! One player's results against one rival, as a sample that is clustered by seed.
//!
//! The two matches on a seed are not independent, and draws vary less than wins and losses. So
//! intervals use the variance that is observed between seeds, and not the binomial variance.

use super::{Estimate, ratio};

/// What a player scored on one seed. A win is one point, and a draw is half a point.
#[derive(Clone, Copy)]
pub struct SeedPoints {
    pub points: f64,
    pub matches: f64,
}

#[derive(Clone, Default)]
pub struct HeadToHead(pub Vec<SeedPoints>);

impl HeadToHead {
    pub fn points(&self) -> f64 {
        self.0.iter().map(|seed| seed.points).sum()
    }

    pub fn matches(&self) -> f64 {
        self.0.iter().map(|seed| seed.matches).sum()
    }

    /// The variance of the points, divided by the variance of as many independent wins and losses.
    ///
    /// Both variances are increased by that of one more seed, which keeps a few equal results from
    /// claiming certainty. The result is capped so that, at worst, a seed's matches count as one.
    pub fn design_effect(&self) -> f64 {
        let win_rate = ratio(self.points(), self.matches()).unwrap_or_default();
        let seeds = self.0.len() as f64;
        let squares: f64 =
            self.0.iter().map(|seed| (seed.points - seed.matches * win_rate).powi(2)).sum();
        let observed = squares * seeds / (seeds - 1.0).max(1.0);
        let binomial = self.matches() * win_rate * (1.0 - win_rate);
        let largest_cluster = self.0.iter().map(|seed| seed.matches).fold(1.0, f64::max);
        ((observed + 1.0) / (binomial + 0.5)).min(largest_cluster)
    }

    /// The win rate in percent, with Wilson's interval for the effective sample size. It is `None`
    /// if the two have not met.
    pub fn win_rate(&self) -> Option<Estimate> {
        let effect = self.design_effect();
        let ci95 = Estimate::of_proportion(self.points() / effect, self.matches() / effect)?.ci95;
        Some(Estimate { mean: self.points() * 100.0 / self.matches(), ci95 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TOURNAMENTS: usize = 2000;

    struct Simulation {
        /// The share of the tournaments whose interval holds the true win rate.
        coverage: f64,
        mean_half_width: f64,
    }

    /// A seed gives 0, ½, 1, 1½ or 2 points with these `probabilities`.
    fn simulate(probabilities: [f64; 5], seeds: usize) -> Simulation {
        let true_rate: f64 =
            (0..).zip(probabilities).map(|(halves, p)| f64::from(halves) * 25.0 * p).sum();
        let mut random = fastrand::Rng::with_seed(1);
        let mut play_seed = || {
            let mut draw = random.f64();
            let halves = probabilities.iter().position(|probability| {
                draw -= probability;
                draw < 0.0
            });
            SeedPoints { points: halves.unwrap_or(4) as f64 / 2.0, matches: 2.0 }
        };
        let mut covered = 0;
        let mut total_width = 0.0;
        for _ in 0..TOURNAMENTS {
            let sample = HeadToHead((0..seeds).map(|_| play_seed()).collect());
            let [low, high] = sample.win_rate().unwrap().ci95.unwrap();
            covered += usize::from((low..=high).contains(&true_rate));
            total_width += high - low;
        }
        Simulation {
            coverage: covered as f64 / TOURNAMENTS as f64,
            mean_half_width: total_width / 2.0 / TOURNAMENTS as f64,
        }
    }

    #[test]
    fn intervals_cover_the_true_rate_and_are_no_wider_than_they_must_be() {
        let cases = [
            ("independent", [0.25, 0.0, 0.5, 0.0, 0.25], 6.9),
            ("the seed decides both", [0.5, 0.0, 0.0, 0.0, 0.5], 9.8),
            ("mostly draws", [0.03, 0.2, 0.54, 0.2, 0.03], 3.9),
            ("lopsided", [0.0, 0.0, 0.18, 0.0, 0.82], 3.8),
        ];
        for (case, probabilities, exact_half_width) in cases {
            let Simulation { coverage, mean_half_width } = simulate(probabilities, 100);
            assert!(coverage > 0.93, "{case}: {coverage}");
            let error = (mean_half_width / exact_half_width - 1.0).abs();
            assert!(error < 0.07, "{case}: {mean_half_width}");

            let coverage = simulate(probabilities, 10).coverage;
            assert!(coverage > 0.92, "{case}, 10 seeds: {coverage}");
        }
    }

    #[test]
    fn equal_results_do_not_claim_certainty() {
        for points in [0.0, 1.0, 2.0] {
            let sample = HeadToHead(vec![SeedPoints { points, matches: 2.0 }; 2]);
            let [low, high] = sample.win_rate().unwrap().ci95.unwrap();
            assert!(high - low > 50.0, "{points}");
        }
    }
}
