//! `turns.step`: one turn of a game.

use serde::{Deserialize, Serialize};
use snake_shared::{
    engine::{Cell, Direction},
    wire::{Latency, Note, Step},
};

use super::{PlayerJson, convert_all};

#[derive(Serialize, Deserialize)]
pub struct StepJson {
    moves: Vec<Direction>,
    #[serde(skip_serializing_if = "Option::is_none")]
    food: Option<Vec<Cell>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hazards: Option<Vec<Cell>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    notes: Vec<NoteJson>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    missed: Vec<usize>,
    /// Each is a snake and its milliseconds.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    latencies: Vec<(usize, u32)>,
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
    fn from(step: Step) -> Self {
        // Only a log has guessed moves, and a log is never stored.
        let Step { moves, food, hazards, notes, missed, latencies, guessed: _, driver, ms } = step;
        Self {
            moves,
            food,
            hazards,
            notes: convert_all(notes),
            missed,
            latencies: latencies.into_iter().map(|Latency { snake, ms }| (snake, ms)).collect(),
            driver: driver.map(Into::into),
            ms,
        }
    }
}

impl From<StepJson> for Step {
    fn from(json: StepJson) -> Self {
        let StepJson { moves, food, hazards, notes, missed, latencies, driver, ms } = json;
        Self {
            moves,
            food,
            hazards,
            notes: convert_all(notes),
            missed,
            latencies: latencies.into_iter().map(|(snake, ms)| Latency { snake, ms }).collect(),
            guessed: Vec::new(),
            driver: driver.map(Into::into),
            ms,
        }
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
