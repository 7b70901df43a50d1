//! The JSON objects of Battlesnake's API, version 1.

use serde::{Deserialize, Serialize};

use crate::{
    engine::{Board, Cell},
    text::one_line,
};

/// The longest colour, head or tail that is kept.
const MAX_CUSTOMIZATION_CHARS: usize = 40;

/// The body of a request to `/start`, `/move` or `/end`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Request {
    pub(super) game: Game,
    pub(super) turn: u32,
    pub(super) board: Field,
    pub(super) you: Battlesnake,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Game {
    pub id: String,
    pub ruleset: GameRules,
    pub map: String,
    pub timeout: u32,
    pub source: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct GameRules {
    pub name: String,
    pub version: String,
    pub settings: Settings,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Settings {
    pub food_spawn_chance: u32,
    pub minimum_food: u32,
    pub hazard_damage_per_turn: i16,
    // The API has deprecated these two and `squad`, but bots with strict parsers need them.
    #[serde(skip_deserializing)]
    pub hazard_map: &'static str,
    #[serde(skip_deserializing)]
    pub hazard_map_author: &'static str,
    pub royale: RoyaleSettings,
    #[serde(skip_deserializing)]
    pub squad: SquadSettings,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct RoyaleSettings {
    pub shrink_every_n_turns: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SquadSettings {
    allow_body_collisions: bool,
    shared_elimination: bool,
    shared_health: bool,
    shared_length: bool,
}

/// The API's `board`. Only living snakes are on it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Field {
    pub height: i64,
    pub width: i64,
    pub snakes: Vec<Battlesnake>,
    pub food: Vec<Point>,
    #[serde(default)]
    pub hazards: Vec<Point>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Battlesnake {
    pub id: String,
    pub name: String,
    pub latency: String,
    pub health: i64,
    pub body: Vec<Point>,
    pub head: Point,
    pub length: usize,
    pub shout: String,
    #[serde(skip_deserializing)]
    pub squad: &'static str,
    pub customizations: Customizations,
}

/// How a bot says that it looks, in its answer to `GET /`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Customizations {
    pub color: String,
    pub head: String,
    pub tail: String,
}

impl Customizations {
    /// Each part is cut to one short line, and one that is absent or blank takes its default.
    pub fn new(color: Option<&str>, head: Option<&str>, tail: Option<&str>) -> Self {
        let clean = |given: Option<&str>, default: &str| {
            let given = given.and_then(|text| one_line(text, MAX_CUSTOMIZATION_CHARS));
            given.unwrap_or_else(|| default.to_owned())
        };
        Self {
            color: clean(color, "#888888"),
            head: clean(head, "default"),
            tail: clean(tail, "default"),
        }
    }
}

impl Default for Customizations {
    fn default() -> Self {
        Self::new(None, None, None)
    }
}

/// Coordinates from the bottom left. In a log they can be off the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Point {
    pub x: i64,
    pub y: i64,
}

impl Point {
    pub fn of(cell: Cell, board: &Board) -> Self {
        Self { x: cell.x.into(), y: i64::from(board.height()) - 1 - i64::from(cell.y) }
    }

    pub fn all_of<'a>(cells: impl IntoIterator<Item = &'a Cell>, board: &Board) -> Vec<Self> {
        cells.into_iter().map(|&cell| Self::of(cell, board)).collect()
    }

    /// The cell at this point, or `None` if it is off the board.
    pub fn cell(self, board: &Board) -> Option<Cell> {
        let y = (board.height() - 1).checked_sub(self.y.try_into().ok()?)?;
        Some(Cell::new(self.x.try_into().ok()?, y)).filter(|&cell| board.contains(cell))
    }
}

/// The last line of a log. The winner is the snake that is left, if there is one.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct LogResult {
    pub winner_id: String,
    pub winner_name: String,
    pub is_draw: bool,
}
