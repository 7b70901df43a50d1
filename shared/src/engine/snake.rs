//! One snake.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::{Cell, Death, Direction, FULL_HEALTH};

/// A snake, living or dead. A dead one keeps the body that it had.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snake {
    /// The cells from head to tail, of which there is at least one. In a match several segments
    /// share a cell at the start and after eating.
    pub body: VecDeque<Cell>,
    /// The direction of its last move.
    pub direction: Direction,
    /// The turns that it can live without eating. It stays full in a classic game.
    pub health: u8,
    pub score: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub death: Option<Death>,
}

impl Snake {
    /// A living snake with full health and no score. `body` begins with the head.
    pub fn new(body: impl IntoIterator<Item = Cell>, direction: Direction) -> Self {
        let body = body.into_iter().collect();
        Self { body, direction, health: FULL_HEALTH, score: 0, death: None }
    }

    pub fn head(&self) -> Cell {
        self.body[0]
    }

    pub fn tail(&self) -> Cell {
        self.body[self.body.len() - 1]
    }

    /// The body from the head to the tail, without the further segments on the tail's cell.
    pub fn cells(&self) -> impl DoubleEndedIterator<Item = Cell> + Clone {
        let stacked = self.body.iter().rev().skip(1).take_while(|&&cell| cell == self.tail());
        self.body.range(..self.body.len() - stacked.count()).copied()
    }

    pub fn is_alive(&self) -> bool {
        self.death.is_none()
    }
}
