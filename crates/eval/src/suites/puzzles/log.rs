//! One player's answer to one puzzle, as `results.json` stores it.

use serde::{Deserialize, Serialize};
use snake_shared::{
    engine::{Direction, Seed},
    text::name_of,
};
use snake_solver::puzzle::Puzzle;

use crate::{
    cost::Usage,
    runner::Repeat,
    suites::{settings::Trial, suite::SeedLog},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Grade {
    Solved,
    /// The move does not die at once, but it enters a trap.
    Trapped,
    /// The move dies at once.
    Blunder,
    /// The reply had no call, an invalid call or a reversal.
    NoMove,
}

impl Grade {
    pub fn label(self) -> &'static str {
        match self {
            Self::Solved => "solved",
            Self::Trapped => "trapped",
            Self::Blunder => "blunder",
            Self::NoMove => "no move",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PuzzleLog {
    pub number: u32,
    #[serde(default, skip_serializing_if = "Repeat::is_first")]
    pub repeat: Repeat,
    pub depth: u32,
    /// How many moves do not die at once.
    pub choices: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub played: Option<Direction>,
    /// Absent until the player has answered.
    #[serde(rename = "outcome", default, skip_serializing_if = "Option::is_none")]
    pub grade: Option<Grade>,
    /// The model's reason for its move.
    #[serde(rename = "words", default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(rename = "effort", default, skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
}

impl PuzzleLog {
    pub fn unanswered(puzzle: &Puzzle) -> Self {
        Self {
            number: puzzle.number,
            repeat: Repeat::FIRST,
            depth: puzzle.depth(),
            choices: puzzle.position.safe_moves(0).len() as u32,
            played: None,
            grade: None,
            reason: None,
            usage: None,
        }
    }

    /// Grades an answer. `played` is `None` if the answer had no valid move.
    pub fn answered(puzzle: &Puzzle, played: Option<Direction>) -> Self {
        let grade = match played {
            None => Grade::NoMove,
            Some(played) if played == puzzle.answer() => Grade::Solved,
            Some(played) if puzzle.position.safe_moves(0).contains(&played) => Grade::Trapped,
            Some(_) => Grade::Blunder,
        };
        Self { played, grade: Some(grade), ..Self::unanswered(puzzle) }
    }

    pub fn is_solved(&self) -> bool {
        self.grade == Some(Grade::Solved)
    }

    /// The probability that a guess among the moves that do not die at once is right.
    pub fn chance(&self) -> f64 {
        1.0 / f64::from(self.choices)
    }
}

impl SeedLog for PuzzleLog {
    const COLUMNS: &'static [&'static str] = &["score", "depth", "choices", "played", "outcome"];

    fn trial(&self) -> Trial {
        Trial { seed: Seed::from_bits(self.number.into()), repeat: self.repeat }
    }

    fn cells(&self) -> Vec<String> {
        vec![
            self.score().unwrap_or_default().to_string(),
            self.depth.to_string(),
            self.choices.to_string(),
            name_of(self.played),
            name_of(self.grade),
        ]
    }

    fn has_moved(&self) -> bool {
        self.played.is_some()
    }

    fn score(&self) -> Option<f64> {
        self.grade.is_some().then(|| f64::from(self.is_solved()) * 100.0)
    }

    fn move_count(&self) -> u32 {
        self.grade.is_some().into()
    }

    fn usage(&self) -> Option<Usage> {
        self.usage
    }
}
