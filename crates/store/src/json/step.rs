//! `turns.step`: one turn of a game.

use serde::{Deserialize, Serialize};
use snake_shared::{
    engine::{Cell, Direction},
    wire::{Note, Step},
};

use super::{PlayerJson, convert_all};

#[derive(Serialize, Deserialize)]
pub struct StepJson {
    moves: Vec<Direction>,
    #[serde(skip_serializing_if = "Option::is_none")]
    food: Option<Vec<Cell>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    notes: Vec<NoteJson>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    missed: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    driver: Option<PlayerJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ms: Option<u32>,
}

#[derive(Serialize, Deserialize)]
struct NoteJson {
    snake: usize,
    text: String,
}

impl From<Step> for StepJson {
    fn from(Step { moves, food, notes, missed, driver, ms }: Step) -> Self {
        Self { moves, food, notes: convert_all(notes), missed, driver: driver.map(Into::into), ms }
    }
}

impl From<StepJson> for Step {
    fn from(StepJson { moves, food, notes, missed, driver, ms }: StepJson) -> Self {
        Self { moves, food, notes: convert_all(notes), missed, driver: driver.map(Into::into), ms }
    }
}

impl From<Note> for NoteJson {
    fn from(Note { snake, text }: Note) -> Self {
        Self { snake, text }
    }
}

impl From<NoteJson> for Note {
    fn from(NoteJson { snake, text }: NoteJson) -> Self {
        Self { snake, text }
    }
}
