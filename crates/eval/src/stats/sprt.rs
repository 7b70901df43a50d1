//! A sequential probability ratio test (SPRT) of whether one player beats another.
//!
//! It weighs two hypotheses about the candidate's true win rate: that it is 50%, and that it is a
//! stated higher rate. One observation is the candidate's score on a seed that was played from both
//! seats. The likelihood is that of a normal distribution with the observed variance, so draws and
//! seeds that favour a seat shorten the test.

use serde::Serialize;

/// The chance of each wrong verdict, when the other hypothesis is true.
const ERROR_RATE: f64 = 0.05;
/// This is added to the sum of squares, as if two more seeds had been won and two lost. Without it,
/// the first few equal scores would have no variance, and would end the test.
const PRIOR_SQUARES: f64 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SprtVerdict {
    /// The candidate wins more than half.
    Better,
    /// The candidate does not reach the stated rate.
    NotBetter,
    Undecided,
}

/// The state of a test.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Sprt {
    pub verdict: SprtVerdict,
    /// The seeds that the test has used. It uses none after its verdict.
    pub seeds: usize,
    /// The log-likelihood ratio. The test ends when it reaches `bound` or its negative.
    pub llr: f64,
    pub bound: f64,
}

impl Sprt {
    /// Runs the test on `scores`, each from 0 to 1, against the hypothesis `better_rate`.
    pub fn of(scores: impl IntoIterator<Item = f64>, better_rate: f64) -> Self {
        let bound = ((1.0 - ERROR_RATE) / ERROR_RATE).ln();
        let mut test = Self { verdict: SprtVerdict::Undecided, seeds: 0, llr: 0.0, bound };
        let mut sum = 0.0;
        let mut sum_of_squares = 0.0;
        for score in scores {
            test.seeds += 1;
            sum += score;
            sum_of_squares += score * score;
            let count = test.seeds as f64;
            let variance = (sum_of_squares - sum * sum / count + PRIOR_SQUARES) / count;
            test.llr = (better_rate - 0.5) * (sum - count * better_rate.midpoint(0.5)) / variance;
            if test.llr.abs() >= bound {
                test.verdict =
                    if test.llr > 0.0 { SprtVerdict::Better } else { SprtVerdict::NotBetter };
                break;
            }
        }
        test
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RUNS: usize = 4000;

    /// The score on one seed, of a player whose true win rate is the first argument.
    type Seed = fn(f64, &mut fastrand::Rng) -> f64;

    fn win(rate: f64, random: &mut fastrand::Rng) -> f64 {
        f64::from(random.f64() < rate)
    }

    /// The share of the runs that end in the verdict `Better`, and their mean number of matches.
    fn simulate(seed: Seed, true_rate: f64, better_rate: f64) -> (f64, f64) {
        let mut random = fastrand::Rng::with_seed(1);
        let mut run =
            |_| Sprt::of(std::iter::repeat_with(|| seed(true_rate, &mut random)), better_rate);
        let tests: Vec<_> = (0..RUNS).map(&mut run).collect();
        let better = tests.iter().filter(|test| test.verdict == SprtVerdict::Better).count();
        let seeds: usize = tests.iter().map(|test| test.seeds).sum();
        (better as f64 / RUNS as f64, 2.0 * seeds as f64 / RUNS as f64)
    }

    #[test]
    fn each_wrong_verdict_is_about_as_rare_as_promised() {
        let kinds: [(&str, Seed); 3] = [
            ("independent", |rate, random| win(rate, random).midpoint(win(rate, random))),
            ("the seed decides both", win),
            ("half draws", |rate, random| {
                let mut play = || if random.bool() { 0.5 } else { win(2.0 * rate - 0.5, random) };
                play().midpoint(play())
            }),
        ];
        for (kind, seed) in kinds {
            for better_rate in [0.55, 0.6, 0.75] {
                let (false_alarms, matches) = simulate(seed, 0.5, better_rate);
                let misses = 1.0 - simulate(seed, better_rate, better_rate).0;
                let summary = format!(
                    "{kind} at {better_rate}: {false_alarms:.3}, {misses:.3}, {matches:.0} matches"
                );
                println!("{summary}");
                assert!(false_alarms.max(misses) < ERROR_RATE + 0.01, "{summary}");
            }
        }
    }

    #[test]
    fn a_sweep_or_a_twin_is_decided_soon() {
        for (score, verdict, seeds) in [
            (1.0, SprtVerdict::Better, 9),
            (0.0, SprtVerdict::NotBetter, 8),
            (0.5, SprtVerdict::NotBetter, 25),
        ] {
            let test = Sprt::of(std::iter::repeat(score), 0.6);
            assert_eq!((test.verdict, test.seeds), (verdict, seeds), "{score}");
        }
        assert_eq!(Sprt::of([1.0; 8], 0.6).verdict, SprtVerdict::Undecided);
    }
}
