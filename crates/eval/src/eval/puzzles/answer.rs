//! One player's answer to one puzzle.

use serde::{Deserialize, Serialize};
use snake_shared::engine::{Direction, Seed};
use snake_solver::puzzle::Puzzle;

use crate::{contest::Effort, eval::suite::Log};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Solved,
    /// The move lives for now, and is lost.
    Trapped,
    /// The move dies at once.
    Blunder,
    /// The reply had no call, one that could not be read, or a reversal.
    NoMove,
}

impl Outcome {
    pub fn label(self) -> &'static str {
        match self {
            Self::Solved => "solved",
            Self::Trapped => "trapped",
            Self::Blunder => "blunder",
            Self::NoMove => "no move",
        }
    }
}

/// An answer, as `results.json` keeps it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub number: u32,
    pub depth: u32,
    /// How many moves do not die at once.
    pub choices: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub played: Option<Direction>,
    /// Absent until the player has answered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Outcome>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub words: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effort: Option<Effort>,
}

impl Answer {
    pub fn new(puzzle: &Puzzle, played: Option<Direction>) -> Self {
        let choices = puzzle.position.safe_moves(0);
        let outcome = match played {
            None => Outcome::NoMove,
            Some(played) if played == puzzle.answer() => Outcome::Solved,
            Some(played) if choices.contains(&played) => Outcome::Trapped,
            Some(_) => Outcome::Blunder,
        };
        Self {
            number: puzzle.number,
            depth: puzzle.depth(),
            choices: choices.len() as u32,
            played,
            outcome: Some(outcome),
            words: None,
            effort: None,
        }
    }

    /// 1 or 0.
    pub fn hit(&self) -> f64 {
        (self.outcome == Some(Outcome::Solved)).into()
    }

    /// How often a guess among the moves that do not die at once is right.
    pub fn chance(&self) -> f64 {
        1.0 / f64::from(self.choices)
    }
}

impl Log for Answer {
    fn seed(&self) -> Seed {
        Seed::from_bits(self.number.into())
    }

    fn score(&self) -> Option<f64> {
        self.outcome.map(|_| self.hit() * 100.0)
    }

    fn moves(&self) -> u32 {
        self.outcome.is_some().into()
    }

    fn effort(&self) -> Option<Effort> {
        self.effort
    }
}
