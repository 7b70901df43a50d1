//! `--sprt`: the test that ends a tournament of two players once its answer is clear.

use std::fmt;

use serde::Serialize;

use super::{results::MatchHistory, schedule::Pairing};
use crate::{
    report::display_name,
    stats::{Sprt, SprtVerdict},
};

/// What is being tested.
#[derive(Clone, Serialize)]
pub struct SprtQuestion {
    pub baseline: String,
    pub candidate: String,
    /// The win rate in percent at which the candidate counts as better.
    pub better_rate: u8,
}

#[derive(Serialize)]
pub struct SprtResult {
    #[serde(flatten)]
    question: SprtQuestion,
    #[serde(flatten)]
    test: Sprt,
}

impl SprtQuestion {
    /// Runs the test on the seeds of `schedule`, in order, up to the first that is unfinished.
    /// Short matches finish first, so going past it would bias the test.
    pub fn answer(&self, schedule: &[Pairing], history: &MatchHistory) -> SprtResult {
        let points = |pairing: &Pairing| {
            let log = history.matches.get(pairing).filter(|log| log.is_finished())?;
            Some(log.winner.as_ref().map_or(0.5, |winner| f64::from(*winner == self.candidate)))
        };
        let score = |seed: &[Pairing]| Some(points(&seed[0])?.midpoint(points(&seed[1])?));
        let scores = schedule.chunks_exact(2).map_while(score);
        SprtResult {
            question: self.clone(),
            test: Sprt::of(scores, f64::from(self.better_rate) / 100.0),
        }
    }
}

impl SprtResult {
    pub fn is_decided(&self) -> bool {
        self.test.verdict != SprtVerdict::Undecided
    }

    /// The verdict and its evidence, as labelled facts.
    pub fn facts(&self) -> Vec<(String, String)> {
        let Sprt { seeds, llr, bound, .. } = self.test;
        vec![
            ("Verdict".into(), self.to_string()),
            ("Matches up to the verdict".into(), (2 * seeds).to_string()),
            ("Log-likelihood ratio".into(), format!("{llr:.2}; the test ends at ±{bound:.2}")),
        ]
    }
}

impl fmt::Display for SprtResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let baseline = display_name(&self.question.baseline);
        let candidate = display_name(&self.question.candidate);
        let rate = self.question.better_rate;
        match self.test.verdict {
            SprtVerdict::Better => write!(f, "{candidate} is better than {baseline}"),
            SprtVerdict::NotBetter => write!(
                f,
                "{candidate} is not clearly better than {baseline}: it wins less than {rate}%"
            ),
            SprtVerdict::Undecided => {
                write!(f, "It is undecided whether {candidate} is better than {baseline}")
            }
        }
    }
}
