//! What an evaluation measures. Two results are comparable only if their settings agree.

use std::fmt;

use serde::{Deserialize, Serialize};
use snake_shared::engine::{Position, Ruleset, Seed, Size};

use crate::{report::seed_range, runner::resume::first_change};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum SuiteName {
    /// Small boards, played to the end
    Survival,
    /// One request a position, in which one move survives
    Puzzles,
    /// The first steps of a game on a large board, in one conversation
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

    /// The plural noun for the suite's tasks.
    pub fn task_noun(self) -> &'static str {
        match self {
            Self::Survival | Self::Classic => "games",
            Self::Puzzles => "puzzles",
        }
    }

    /// The capitalised word that goes before the number of a seed.
    pub fn seed_noun(self) -> &'static str {
        match self {
            Self::Survival | Self::Classic => "Seed",
            Self::Puzzles => "Puzzle",
        }
    }

    /// Results of version 1 may name no suite, because `classic` was the only one.
    fn of_version_1() -> Self {
        Self::Classic
    }
}

/// The settings that are the same for every player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EvalSettings {
    #[serde(default = "SuiteName::of_version_1")]
    pub suite: SuiteName,
    /// Results before version 3 have only the mode `classic`.
    #[serde(default = "classic_rules", serialize_with = "Ruleset::serialize_mode")]
    pub mode: Ruleset,
    #[serde(flatten)]
    pub size: Size,
    /// Game `i` has seed `seed + i`. A puzzle's seed is its number.
    pub seed: Seed,
    /// The number of games or puzzles for each player.
    pub games: u16,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_steps: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_steps_per_food: Option<u32>,
    /// Whether a model is told which moves do not die at once.
    pub safe_moves: bool,
}

fn classic_rules() -> Ruleset {
    Ruleset::CLASSIC
}

impl EvalSettings {
    /// The start position of the game on `seed`.
    pub fn start(&self, seed: Seed) -> Position {
        self.mode.start(seed, self.size, 1).expect("a classic mode fits every size")
    }

    pub fn seeds(&self) -> impl Iterator<Item = Seed> {
        (0..self.games).map(|game| Seed::from_bits(self.seed.get() + u64::from(game)))
    }

    /// How these settings differ from `saved`, other than by having more games.
    pub fn change_from(&self, saved: &Self) -> Option<String> {
        let extended = Self { games: saved.games.max(self.games), ..saved.clone() };
        first_change(&extended, self)
    }
}

impl fmt::Display for EvalSettings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seeds = seed_range(self.suite.seed_noun(), self.seed, self.games);
        write!(f, "{seeds} on {}", self.size)?;
        if !self.mode.is_default() {
            write!(f, ", {}", self.mode.mode())?;
        }
        if let Some(steps) = self.max_steps {
            write!(f, ", at most {steps} steps a game")?;
        }
        if let Some(steps) = self.max_steps_per_food {
            write!(f, ", at most {steps} steps a food")?;
        }
        Ok(())
    }
}

#[cfg(test)]
impl EvalSettings {
    /// Two games of `survival` on the standard board, with no caps.
    pub fn example() -> Self {
        Self {
            suite: SuiteName::Survival,
            mode: Ruleset::CLASSIC,
            size: Size::STANDARD,
            seed: Seed::from_bits(1),
            games: 2,
            max_steps: None,
            max_steps_per_food: None,
            safe_moves: true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_change_but_more_games_is_named() {
        let saved = EvalSettings::example;
        let cases = [
            (saved(), None),
            (EvalSettings { games: 3, ..saved() }, None),
            (EvalSettings { games: 1, ..saved() }, Some("games was 2 and is now 1")),
            (
                EvalSettings { max_steps: Some(9), ..saved() },
                Some("max_steps was null and is now 9"),
            ),
            (
                EvalSettings { suite: SuiteName::Puzzles, ..saved() },
                Some(r#"suite was "survival" and is now "puzzles""#),
            ),
        ];
        for (current, change) in cases {
            assert_eq!(current.change_from(&saved()).as_deref(), change);
        }
    }
}
