//! What an evaluation measures. Results are comparable only if these agree.

use serde::{Deserialize, Serialize};
use snake_shared::engine::{Seed, Size};

use crate::contest::{first_difference, report::range};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum SuiteName {
    /// Small boards, played to the end
    Survival,
    /// One request a position, in which one move survives
    Puzzles,
    /// The first steps of a game on a large board, in one conversation
    #[default]
    Classic,
}

impl SuiteName {
    pub fn name(self) -> &'static str {
        match self {
            Self::Survival => "survival",
            Self::Puzzles => "puzzles",
            Self::Classic => "classic",
        }
    }
}

/// What is the same for every player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// Version 1 may name none, and had only `classic`.
    #[serde(default)]
    pub suite: SuiteName,
    #[serde(flatten)]
    pub size: Size,
    /// Game `i` has seed `seed + i`. A puzzle's seed is its number.
    pub seed: Seed,
    pub games: u16,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_steps: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_steps_per_food: Option<u32>,
    /// Whether a model is told which moves do not die at once.
    pub safe_moves: bool,
}

impl Settings {
    pub fn seeds(&self) -> impl Iterator<Item = Seed> {
        (0..self.games).map(|game| Seed::from_bits(self.seed.get() + u64::from(game)))
    }

    /// What each player has `games` of.
    pub fn noun(&self) -> &'static str {
        if self.suite == SuiteName::Puzzles { "puzzles" } else { "games" }
    }

    /// What a seed is called.
    pub fn seed_noun(&self) -> &'static str {
        if self.suite == SuiteName::Puzzles { "Puzzle" } else { "Seed" }
    }

    /// Why a run with these settings cannot go on from an `earlier` one. It may add games.
    pub fn conflict_with(&self, earlier: &Self) -> Option<String> {
        first_difference(&Self { games: earlier.games.max(self.games), ..earlier.clone() }, self)
    }
}

impl std::fmt::Display for Settings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} on {}", range(self.seed_noun(), self.seed, self.games), self.size)?;
        self.max_steps.map_or(Ok(()), |steps| write!(f, ", at most {steps} steps a game"))?;
        self.max_steps_per_food.map_or(Ok(()), |steps| write!(f, ", at most {steps} steps a food"))
    }
}
