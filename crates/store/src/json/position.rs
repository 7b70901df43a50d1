//! `games.start`: the position in which a retry or a puzzle began.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use snake_shared::engine::{
    Cause, Cell, Death, Direction, EndReason, Position, Ruleset, Size, SizeError, Snake,
};

use super::convert_all;

#[derive(Serialize, Deserialize)]
pub struct PositionJson {
    rules: Ruleset,
    width: i64,
    height: i64,
    turn: u32,
    snakes: Vec<SnakeJson>,
    food: Vec<Cell>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    walls: Vec<Cell>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    hazards: Vec<Cell>,
    #[serde(skip_serializing_if = "Option::is_none")]
    end_reason: Option<EndReason>,
}

#[derive(Serialize, Deserialize)]
struct SnakeJson {
    body: VecDeque<Cell>,
    direction: Direction,
    health: u8,
    score: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    death: Option<DeathJson>,
}

#[derive(Serialize, Deserialize)]
struct DeathJson {
    cause: Cause,
    turn: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    by: Option<usize>,
}

impl From<Position> for PositionJson {
    fn from(Position { rules, board, turn, snakes, food, end_reason, .. }: Position) -> Self {
        Self {
            rules,
            width: board.width().into(),
            height: board.height().into(),
            turn,
            snakes: convert_all(snakes),
            food,
            walls: board.walls().to_vec(),
            hazards: board.hazards().to_vec(),
            end_reason,
        }
    }
}

impl TryFrom<PositionJson> for Position {
    type Error = SizeError;

    fn try_from(json: PositionJson) -> Result<Self, SizeError> {
        let PositionJson { rules, width, height, turn, snakes, food, walls, hazards, end_reason } =
            json;
        let size = Size::new(width, height)?;
        let mut position = Self::new(rules, size, convert_all(snakes), food);
        position.board.set_walls(&walls);
        position.board.set_hazards(&hazards);
        Ok(Self { turn, end_reason, ..position })
    }
}

impl From<Snake> for SnakeJson {
    fn from(Snake { body, direction, health, score, death }: Snake) -> Self {
        let death = death.map(|Death { cause, turn, by }| DeathJson { cause, turn, by });
        Self { body, direction, health, score, death }
    }
}

impl From<SnakeJson> for Snake {
    fn from(SnakeJson { body, direction, health, score, death }: SnakeJson) -> Self {
        let death = death.map(|DeathJson { cause, turn, by }| Death { cause, turn, by });
        Self { body, direction, health, score, death }
    }
}
