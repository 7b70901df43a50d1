//! One game, as `results.json` stores it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use snake_shared::{
    engine::{Direction, Seed},
    ids::GameId,
    text::name_of,
};
use snake_system::spreadsheet::text_cell;

use super::death::DeathReview;
use crate::{
    cost::Usage,
    runner::Repeat,
    storage::{letters, spreadsheet::optional_cell},
    suites::{settings::Trial, suite::SeedLog},
};

/// How an evaluated game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Wall,
    #[serde(rename = "self")]
    OwnBody,
    /// The player stopped moving.
    Stalled,
    /// The snake was alive at `--max-steps`.
    StepCap,
    /// The snake was alive at `--max-steps-per-food`.
    Starved,
    Won,
}

impl Ending {
    pub fn label(self) -> &'static str {
        match self {
            Self::Wall => "wall",
            Self::OwnBody => "self",
            Self::Stalled => "stalled",
            Self::StepCap => "step cap",
            Self::Starved => "starved",
            Self::Won => "won",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameLog {
    pub seed: Seed,
    #[serde(default, skip_serializing_if = "Repeat::is_first")]
    pub repeat: Repeat,
    /// Absent while the game is unfinished.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ending: Option<Ending>,
    pub score: u32,
    pub steps: u32,
    /// The steps up to the last food that was eaten.
    pub food_steps: u32,
    /// The fewest steps in which the same foods could have been reached.
    pub shortest_steps: u32,
    /// A letter for each step: `U`, `D`, `L` or `R`.
    pub moves: String,
    /// The game's id on the relay. A baseline's game has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game_id: Option<GameId>,
    #[serde(rename = "effort", default, skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
    /// The optional parts of a request that the provider rejected.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sent_without: Option<String>,
    /// The model's reasons, by the turn from which it moved. A finished game keeps only those from
    /// the losing move on; the relay and the transcript have the rest.
    #[serde(rename = "words", default, skip_serializing_if = "BTreeMap::is_empty")]
    pub reasons: BTreeMap<u32, String>,
    /// This is never read from a file. Replaying the moves proves it again.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub death: Option<DeathReview>,
}

impl GameLog {
    /// The log of a game that has no moves yet.
    pub fn new(Trial { seed, repeat }: Trial) -> Self {
        Self {
            seed,
            repeat,
            ending: None,
            score: 0,
            steps: 0,
            food_steps: 0,
            shortest_steps: 0,
            moves: String::new(),
            game_id: None,
            usage: None,
            sent_without: None,
            reasons: BTreeMap::new(),
            death: None,
        }
    }

    pub fn directions(&self) -> impl Iterator<Item = Direction> {
        letters::directions(&self.moves)
    }

    /// The verdict on the snake's death, or else how the game ended.
    pub fn ending_label(&self) -> String {
        match (&self.death, self.ending) {
            (Some(death), _) => death.label(),
            (None, Some(ending)) => ending.label().into(),
            (None, None) => String::new(),
        }
    }
}

impl SeedLog for GameLog {
    const COLUMNS: &'static [&'static str] =
        &["score", "steps", "ending", "verdict", "trap_depth", "game_id"];

    fn trial(&self) -> Trial {
        Trial { seed: self.seed, repeat: self.repeat }
    }

    fn cells(&self) -> Vec<String> {
        let death = self.death.as_ref();
        vec![
            self.score.to_string(),
            self.steps.to_string(),
            name_of(self.ending),
            name_of(death.map(|death| death.review.verdict)),
            optional_cell(death.and_then(|death| death.depth)),
            text_cell(self.game_id.as_ref().map_or("", GameId::as_str)),
        ]
    }

    fn has_moved(&self) -> bool {
        self.steps > 0
    }

    fn score(&self) -> Option<f64> {
        self.ending.is_some().then_some(self.score.into())
    }

    fn move_count(&self) -> u32 {
        self.steps
    }

    fn usage(&self) -> Option<Usage> {
        self.usage
    }
}
