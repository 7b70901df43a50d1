//! `receipts.effect`: the outcome of a forwarded call.

use serde::{Deserialize, Serialize};
use snake_game::{CommandOutcome, StoppedGame};

use super::{PlayerJson, convert_all};

/// The facts that a reply reports.
///
/// An outcome is read back as the first variant that can hold its facts. So a `DriverSet` that
/// displaced nobody becomes `Done`, whose reply is the same.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ReceiptJson {
    steps_taken: Option<u32>,
    host_key: Option<String>,
    seat: Option<String>,
    snake: Option<usize>,
    awaited_turn: Option<u32>,
    stopped: Option<StoppedGameJson>,
    taken_from: Option<PlayerJson>,
    began_game: bool,
    #[serde(rename = "filled_record")]
    reached_size_limit: bool,
    puzzle: Option<u32>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    started: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    moved: bool,
}

#[derive(Serialize, Deserialize)]
struct StoppedGameJson {
    players: Vec<PlayerJson>,
    turn: u32,
    score: u32,
}

impl From<&CommandOutcome> for ReceiptJson {
    fn from(outcome: &CommandOutcome) -> Self {
        let mut json = Self {
            host_key: outcome.host_key().map(|key| key.as_str().to_owned()),
            seat: outcome.seat_key().map(|key| key.as_str().to_owned()),
            snake: outcome.snake(),
            stopped: outcome.stopped().cloned().map(Into::into),
            taken_from: outcome.taken_from().cloned().map(Into::into),
            ..Self::default()
        };
        match *outcome {
            CommandOutcome::Started { puzzle, .. } => {
                json.started = true;
                json.puzzle = puzzle;
            }
            CommandOutcome::Moved { reached_size_limit, .. } => {
                json.moved = true;
                json.reached_size_limit = reached_size_limit;
            }
            CommandOutcome::PathPlayed { steps_taken, reached_size_limit, .. } => {
                json.steps_taken = Some(steps_taken);
                json.reached_size_limit = reached_size_limit;
            }
            CommandOutcome::AutopilotBeganGame => json.began_game = true,
            CommandOutcome::MoveChosen { turn, .. } => json.awaited_turn = Some(turn),
            CommandOutcome::DriverSet { .. }
            | CommandOutcome::LobbyOpened { .. }
            | CommandOutcome::Invited { .. }
            | CommandOutcome::Joined { .. }
            | CommandOutcome::Done => {}
        }
        json
    }
}

impl From<ReceiptJson> for CommandOutcome {
    fn from(json: ReceiptJson) -> Self {
        let stopped = json.stopped.map(StoppedGame::from);
        let taken_from = json.taken_from.map(Into::into);
        let reached_size_limit = json.reached_size_limit;
        if let Some(host_key) = json.host_key {
            Self::LobbyOpened { host_key: host_key.into(), stopped }
        } else if let Some(seat_key) = json.seat {
            match json.snake {
                Some(snake) => Self::Joined { snake, seat_key: seat_key.into() },
                None => Self::Invited { seat_key: seat_key.into() },
            }
        } else if let Some((snake, turn)) = json.snake.zip(json.awaited_turn) {
            Self::MoveChosen { snake, turn }
        } else if let Some(steps_taken) = json.steps_taken {
            Self::PathPlayed { steps_taken, taken_from, reached_size_limit }
        } else if json.started || stopped.is_some() || json.puzzle.is_some() {
            Self::Started { stopped, puzzle: json.puzzle }
        } else if json.began_game {
            Self::AutopilotBeganGame
        } else if json.moved || reached_size_limit {
            Self::Moved { taken_from, reached_size_limit }
        } else if taken_from.is_some() {
            Self::DriverSet { taken_from }
        } else {
            Self::Done
        }
    }
}

impl From<StoppedGame> for StoppedGameJson {
    fn from(StoppedGame { players, turn, score }: StoppedGame) -> Self {
        Self { players: convert_all(players), turn, score }
    }
}

impl From<StoppedGameJson> for StoppedGame {
    fn from(StoppedGameJson { players, turn, score }: StoppedGameJson) -> Self {
        Self { players: convert_all(players), turn, score }
    }
}
