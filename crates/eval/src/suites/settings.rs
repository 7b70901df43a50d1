//! What an evaluation measures. Two results are comparable only if their settings agree.

use std::fmt;

use serde::{Deserialize, Serialize};
use snake_shared::engine::{Position, Ruleset, Seed, Size};
use snake_solver::puzzle;

use crate::{
    report::{seed_range, times_each},
    runner::{Repeat, TaskId, resume::first_change},
};

const DEFAULT_CLASSIC_STEPS: u32 = 200;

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
    pub const ALL: [Self; 3] = [Self::Survival, Self::Puzzles, Self::Classic];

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
    /// The number of seeds.
    pub games: u16,
    /// How often a model plays each seed. A baseline plays it once.
    #[serde(default)]
    pub repeats: Repeat,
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

/// One playing of one seed.
#[derive(Clone, Copy)]
pub struct Trial {
    pub seed: Seed,
    pub repeat: Repeat,
}

impl Trial {
    pub fn first(seed: Seed) -> Self {
        Self { seed, repeat: Repeat::FIRST }
    }

    pub fn task_id(self, player: &str) -> TaskId {
        TaskId { seed: self.seed.get(), repeat: self.repeat, players: vec![player.to_owned()] }
    }
}

impl EvalSettings {
    /// What `suite` measures if no flag changes it.
    pub fn standard(suite: SuiteName) -> Self {
        let (games, side) = match suite {
            SuiteName::Survival => (25, 6),
            SuiteName::Puzzles => (200, puzzle::SIDE),
            SuiteName::Classic => (10, 20),
        };
        let size = Size::new(side, side).expect("each suite's board is valid");
        Self { games, ..Self::on_board(suite, Ruleset::CLASSIC, size) }
    }

    /// One game of `suite` on another board, with the default limits on its steps.
    pub fn on_board(suite: SuiteName, mode: Ruleset, size: Size) -> Self {
        Self {
            suite,
            mode,
            size,
            seed: Seed::from_bits(1),
            games: 1,
            repeats: Repeat::FIRST,
            max_steps: (suite == SuiteName::Classic).then_some(DEFAULT_CLASSIC_STEPS),
            max_steps_per_food: (suite == SuiteName::Survival).then(|| 2 * size.area() as u32),
            safe_moves: true,
        }
    }

    /// The start position of the game on `seed`.
    pub fn start(&self, seed: Seed) -> Position {
        self.mode.start(seed, self.size, 1).expect("a classic mode fits every size")
    }

    pub fn seeds(&self) -> impl Iterator<Item = Seed> {
        (0..self.games).map(|game| Seed::from_bits(self.seed.get() + u64::from(game)))
    }

    pub fn has_seed(&self, seed: Seed) -> bool {
        seed.get().checked_sub(self.seed.get()).is_some_and(|index| index < self.games.into())
    }

    /// What each model plays. Every seed is played before any is repeated, because a new seed tells
    /// more than a repeat does.
    pub fn trials(&self) -> impl Iterator<Item = Trial> {
        let on_each_seed = |repeat| self.seeds().map(move |seed| Trial { seed, repeat });
        self.repeats.and_earlier().flat_map(on_each_seed)
    }

    pub fn trial_count(&self) -> usize {
        usize::from(self.games) * self.repeats.count()
    }

    /// How these settings differ from `saved`, other than by having more games or repeats.
    pub fn change_from(&self, saved: &Self) -> Option<String> {
        let extended = Self {
            games: saved.games.max(self.games),
            repeats: saved.repeats.max(self.repeats),
            ..saved.clone()
        };
        first_change(&extended, self)
    }
}

impl fmt::Display for EvalSettings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seeds = seed_range(self.suite.seed_noun(), self.seed, self.games);
        write!(f, "{seeds}{} on {}", times_each(self.repeats), self.size)?;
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
        let settings = Self::on_board(SuiteName::Survival, Ruleset::CLASSIC, Size::STANDARD);
        Self { games: 2, max_steps_per_food: None, ..settings }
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
            (EvalSettings { repeats: Repeat(2), ..saved() }, None),
            (
                EvalSettings { games: 1, ..saved() },
                Some("games was 2 and is now 1. To go on, pass --games 2 or more"),
            ),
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
