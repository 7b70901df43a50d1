//! A rate of success, from trials that are clustered by seed.
//!
//! The trials on one seed are not independent, whether they are the matches from each seat or the
//! repeats of a puzzle. Draws also vary less than wins and losses. So intervals use the variance
//! that is observed between seeds, and not the binomial variance.

use super::{Estimate, ratio};

/// What a player scored on one seed. A success is one point, and a draw is half a point.
#[derive(Clone, Copy)]
pub struct SeedPoints {
    pub points: f64,
    pub trials: f64,
}

#[derive(Clone, Default)]
pub struct Proportion(pub Vec<SeedPoints>);

impl Proportion {
    pub fn points(&self) -> f64 {
        self.0.iter().map(|seed| seed.points).sum()
    }

    pub fn trials(&self) -> f64 {
        self.0.iter().map(|seed| seed.trials).sum()
    }

    /// The variance of the points, divided by the variance of as many independent wins and losses.
    ///
    /// Both variances are increased by that of one more seed, which keeps a few equal results from
    /// claiming certainty. The result is capped so that, at worst, a seed's trials count as one.
    pub fn design_effect(&self) -> f64 {
        let rate = ratio(self.points(), self.trials()).unwrap_or_default();
        let seeds = self.0.len() as f64;
        let squares: f64 =
            self.0.iter().map(|seed| (seed.points - seed.trials * rate).powi(2)).sum();
        let observed = squares * seeds / (seeds - 1.0).max(1.0);
        let binomial = self.trials() * rate * (1.0 - rate);
        let largest_cluster = self.0.iter().map(|seed| seed.trials).fold(1.0, f64::max);
        // The added seed is an even chance, with all of its trials alike.
        let added_binomial = largest_cluster / 4.0;
        let added_observed = largest_cluster * added_binomial;
        ((observed + added_observed) / (binomial + added_binomial)).min(largest_cluster)
    }

    /// The rate in percent, with Wilson's interval for the effective sample size. It is `None` if
    /// there are no trials.
    pub fn estimate(&self) -> Option<Estimate> {
        let effect = self.design_effect();
        let ci95 = Estimate::of_proportion(self.points() / effect, self.trials() / effect)?.ci95;
        Some(Estimate { mean: self.points() * 100.0 / self.trials(), ci95 })
    }

    /// The exact two-sided p-value of the hypothesis that a player and their rival are equal. Each
    /// seed's result would then have been as likely the other way round, so this is the share of
    /// those sign flips that give a lead at least as large.
    pub fn p_value_against_even(&self) -> f64 {
        let margin = |seed: &SeedPoints| (2.0 * seed.points - seed.trials).round() as isize;
        let margins = Vec::from_iter(self.0.iter().map(margin));
        let total: usize = margins.iter().map(|margin| margin.unsigned_abs()).sum();
        let conceded = (total - margins.iter().sum::<isize>().unsigned_abs()) / 2;
        // The chance that the seeds which are lost have margins that add up to each index.
        let mut chances = vec![0.0_f64; conceded + 1];
        chances[0] = 1.0;
        for margin in margins.iter().map(|margin| margin.unsigned_abs()) {
            for sum in (0..=conceded).rev() {
                let if_lost = sum.checked_sub(margin).map_or(0.0, |rest| chances[rest]);
                chances[sum] = chances[sum].midpoint(if_lost);
            }
        }
        (2.0 * chances.iter().sum::<f64>()).min(1.0)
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
            SeedPoints { points: halves.unwrap_or(4) as f64 / 2.0, trials: 2.0 }
        };
        let mut covered = 0;
        let mut total_width = 0.0;
        for _ in 0..TOURNAMENTS {
            let sample = Proportion((0..seeds).map(|_| play_seed()).collect());
            let [low, high] = sample.estimate().unwrap().ci95.unwrap();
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
    fn intervals_cover_the_true_rate_when_each_seed_is_repeated() {
        let mut random = fastrand::Rng::with_seed(1);
        // Each case draws a puzzle's own chance of being solved. Its mean is the true rate.
        type Chance = fn(f64) -> f64;
        let cases: [(_, Chance, _); 4] = [
            ("equal puzzles", |_| 0.7, 70.0),
            ("mixed puzzles", |draw| draw, 50.0),
            ("a deterministic model", |draw| f64::from(draw < 0.7), 70.0),
            ("a nearly perfect model", |draw| f64::from(draw < 0.95), 95.0),
        ];
        for (case, chance, true_rate) in cases {
            for (seeds, repeats) in [(20, 5), (200, 3)] {
                let mut play_seed = |_| {
                    let chance = chance(random.f64());
                    let points = (0..repeats).filter(|_| random.f64() < chance).count();
                    SeedPoints { points: points as f64, trials: repeats.into() }
                };
                let mut covered = 0;
                for _ in 0..TOURNAMENTS {
                    let sample = Proportion((0..seeds).map(&mut play_seed).collect());
                    let [low, high] = sample.estimate().unwrap().ci95.unwrap();
                    covered += usize::from((low..=high).contains(&true_rate));
                }
                let coverage = covered as f64 / TOURNAMENTS as f64;
                println!("{case}, {seeds} puzzles, {repeats} repeats: {coverage:.3}");
                assert!((0.92..0.99).contains(&coverage), "{case}, {seeds}: {coverage}");
            }
        }
    }

    #[test]
    fn the_p_value_is_the_share_of_sign_flips_with_as_large_a_lead() {
        let sample = |halves: &[i32]| {
            let seed = |&halves: &i32| SeedPoints { points: f64::from(halves) / 2.0, trials: 2.0 };
            Proportion(halves.iter().map(seed).collect())
        };
        assert_eq!(sample(&[4; 4]).p_value_against_even(), 0.125);

        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let halves = Vec::from_iter((0..8).map(|_| random.i32(0..=4)));
            let lead = |flips: u32| {
                let sign = |index: u32| if flips >> index & 1 == 1 { -1 } else { 1 };
                (0..).zip(&halves).map(|(index, it)| sign(index) * (it - 2)).sum::<i32>().abs()
            };
            let as_large = (0..256).filter(|&flips| lead(flips) >= lead(0)).count();
            assert_eq!(sample(&halves).p_value_against_even(), as_large as f64 / 256.0);
        }
    }

    #[test]
    fn equal_results_do_not_claim_certainty() {
        for points in [0.0, 1.0, 2.0] {
            let sample = Proportion(vec![SeedPoints { points, trials: 2.0 }; 2]);
            let [low, high] = sample.estimate().unwrap().ci95.unwrap();
            assert!(high - low > 50.0, "{points}");
        }
    }
}
