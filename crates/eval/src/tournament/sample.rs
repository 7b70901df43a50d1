//! One player's results against one other, by seed.
//!
//! The two matches on a seed are not independent, and draws vary less than wins and losses. So
//! intervals use the spread that the seeds show, and not that of coin tosses.

use crate::contest::{Estimate, per};

/// For each seed, the player's points and the number of matches. A draw is half a point.
#[derive(Clone, Default)]
pub struct Sample(pub Vec<(f64, f64)>);

impl Sample {
    pub fn points(&self) -> f64 {
        self.0.iter().map(|(points, _)| points).sum()
    }

    pub fn matches(&self) -> f64 {
        self.0.iter().map(|(_, matches)| matches).sum()
    }

    /// The variance of the points, over that of as many independent wins and losses.
    ///
    /// Both get the variance of one more seed, which keeps a few equal results from claiming
    /// certainty. At worst, the matches on a seed count as one.
    pub fn design_effect(&self) -> f64 {
        let share = per(self.points(), self.matches()).unwrap_or_default();
        let seeds = self.0.len() as f64;
        let squares: f64 =
            self.0.iter().map(|(points, matches)| (points - matches * share).powi(2)).sum();
        let observed = squares * seeds / (seeds - 1.0).max(1.0);
        let independent = self.matches() * share * (1.0 - share);
        let largest_cluster = self.0.iter().map(|&(_, matches)| matches).fold(1.0, f64::max);
        ((observed + 1.0) / (independent + 0.5)).min(largest_cluster)
    }

    /// In percent, with Wilson's interval for the effective number of matches. `None` without any.
    pub fn win_rate(&self) -> Option<Estimate> {
        let effect = self.design_effect();
        let ci95 = Estimate::of_share(self.points() / effect, self.matches() / effect)?.ci95;
        Some(Estimate { mean: self.points() * 100.0 / self.matches(), ci95 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The share of 2,000 tournaments whose interval holds the true rate, and its mean half-width.
    /// A seed gives 0, ½, 1, 1½ or 2 points with the probabilities `odds`.
    fn coverage(odds: [f64; 5], seeds: usize) -> (f64, f64) {
        let truth: f64 =
            (0..).zip(odds).map(|(halves, odds)| f64::from(halves) * 25.0 * odds).sum();
        let mut random = fastrand::Rng::with_seed(1);
        let mut seed = || {
            let mut draw = random.f64();
            let halves = odds.iter().position(|odds| {
                draw -= odds;
                draw < 0.0
            });
            (halves.unwrap_or(4) as f64 / 2.0, 2.0)
        };
        let interval =
            |_| Sample((0..seeds).map(|_| seed()).collect()).win_rate().unwrap().ci95.unwrap();
        let intervals = Vec::from_iter((0..2000).map(interval));
        let hits = intervals.iter().filter(|[low, high]| (low..=high).contains(&&truth)).count();
        (hits as f64 / 2000.0, intervals.iter().map(|[low, high]| high - low).sum::<f64>() / 4000.0)
    }

    #[test]
    fn intervals_cover_the_true_rate_and_are_no_wider_than_they_must_be() {
        let cases = [
            ("independent", [0.25, 0.0, 0.5, 0.0, 0.25], 6.9),
            ("the seed decides both", [0.5, 0.0, 0.0, 0.0, 0.5], 9.8),
            ("mostly draws", [0.03, 0.2, 0.54, 0.2, 0.03], 3.9),
            ("lopsided", [0.0, 0.0, 0.18, 0.0, 0.82], 3.8),
        ];
        for (case, odds, exact_margin) in cases {
            let (covered, margin) = coverage(odds, 100);
            assert!(covered > 0.93, "{case}: {covered}");
            assert!((margin / exact_margin - 1.0).abs() < 0.07, "{case}: {margin}");
            assert!(coverage(odds, 10).0 > 0.92, "{case}: {:?}", coverage(odds, 10));
        }
    }

    #[test]
    fn equal_results_do_not_claim_certainty() {
        for points in [0.0, 1.0, 2.0] {
            let [low, high] = Sample(vec![(points, 2.0); 2]).win_rate().unwrap().ci95.unwrap();
            assert!(high - low > 50.0, "{points}");
        }
    }
}
