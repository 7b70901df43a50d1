//! A position: everything that a player can see.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::{Cell, Direction, FULL_HEALTH, Size};

/// Which of the two games is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rules {
    /// One snake; the cell that its tail is about to leave still kills.
    Classic,
    /// Battlesnake's standard rules.
    Arena,
}

/// Why a game is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EndReason {
    Wall,
    #[serde(rename = "self")]
    OwnBody,
    /// The board is full.
    Won,
    /// The autopilot reached the score that it was asked for.
    Target,
    Stopped,
    /// The autopilot can get no further.
    Stuck,
    LastAlive,
    /// The last snakes died on the same turn.
    Draw,
    TurnLimit,
    /// The lobby never filled.
    Expired,
}

impl EndReason {
    /// Whether this comes from outside the rules, so that replaying the moves cannot produce it.
    pub fn is_called(self) -> bool {
        matches!(self, Self::Target | Self::Stopped | Self::Stuck | Self::Expired)
    }

    /// Whether the snake of a classic game died.
    pub fn is_death(self) -> bool {
        matches!(self, Self::Wall | Self::OwnBody)
    }
}

/// Why a snake died.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Wall,
    #[serde(rename = "self")]
    OwnBody,
    /// Another snake's body.
    Body,
    HeadToHead,
    Starved,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Death {
    pub cause: Cause,
    pub turn: u32,
    /// The other snake in a collision.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snake {
    /// Head first, never empty. Arena segments can share a cell.
    pub body: VecDeque<Cell>,
    pub direction: Direction,
    /// Falls only in the arena.
    pub health: u8,
    pub score: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub death: Option<Death>,
}

impl Snake {
    pub fn new(body: impl IntoIterator<Item = Cell>, direction: Direction) -> Self {
        let body = body.into_iter().collect();
        Self { body, direction, health: FULL_HEALTH, score: 0, death: None }
    }

    pub fn head(&self) -> Cell {
        self.body[0]
    }

    pub fn is_alive(&self) -> bool {
        self.death.is_none()
    }

    /// Whether `direction` leads into the neck. A snake stacked on one cell has none.
    pub fn reverses(&self, direction: Direction) -> bool {
        self.body.get(1).is_some_and(|&neck| self.head().direction_to(neck) == Some(direction))
    }
}

/// A position: the board, its snakes and its food.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Game {
    pub rules: Rules,
    #[serde(flatten)]
    pub size: Size,
    pub turn: u32,
    /// One in a classic game. Eliminated snakes keep their place, so an index names a seat.
    pub snakes: Vec<Snake>,
    pub food: Vec<Cell>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end_reason: Option<EndReason>,
}

impl Game {
    /// The classic start position, before any food is placed.
    pub fn classic(size: Size) -> Self {
        let (x, y) = (5.min(size.width() / 2), 5.min(size.height() / 2));
        let snake = Snake::new((0..3).map(|back| Cell::new(x - back, y)), Direction::Right);
        Self::new(Rules::Classic, size, vec![snake], Vec::new())
    }

    /// A game on turn 0 with the given snakes and food.
    pub fn new(rules: Rules, size: Size, snakes: Vec<Snake>, food: Vec<Cell>) -> Self {
        Self { rules, size, turn: 0, snakes, food, end_reason: None }
    }

    pub fn is_over(&self) -> bool {
        self.end_reason.is_some()
    }

    /// The snake's score; in the arena, the best one.
    pub fn score(&self) -> u32 {
        self.snakes.iter().map(|snake| snake.score).max().unwrap_or(0)
    }

    /// The living snakes, with their seats.
    pub fn living(&self) -> impl Iterator<Item = (usize, &Snake)> {
        self.snakes.iter().enumerate().filter(|(_, snake)| snake.is_alive())
    }

    /// The seat that won a match: the last one alive, or the longest at the turn limit.
    pub fn winner(&self) -> Option<usize> {
        if !matches!(self.end_reason, Some(EndReason::LastAlive | EndReason::TurnLimit)) {
            return None;
        }
        let longest = self.living().map(|(_, snake)| snake.body.len()).max()?;
        let mut leaders = self.living().filter(|(_, snake)| snake.body.len() == longest);
        let (seat, _) = leaders.next()?;
        leaders.next().is_none().then_some(seat)
    }

    /// The directions in which `seat` is not certain to die on the next step.
    ///
    /// In the arena a rival's head may still arrive on the same cell.
    pub fn safe_moves(&self, seat: usize) -> Vec<Direction> {
        let Some(snake) = self.snakes.get(seat).filter(|s| s.is_alive() && !self.is_over()) else {
            return Vec::new();
        };
        let vacated = usize::from(self.rules == Rules::Arena);
        let is_blocked = |cell: Cell| {
            self.living().any(|(_, s)| s.body.iter().rev().skip(vacated).any(|&part| part == cell))
        };
        let is_safe =
            |cell: Cell| !is_blocked(cell) && (snake.health > 1 || self.food.contains(&cell));
        Direction::ALL
            .into_iter()
            .filter(|&direction| self.size.step(snake.head(), direction).is_some_and(is_safe))
            .collect()
    }

    /// Those of the safe moves whose cell a rival at least as long can also reach, and so kill.
    pub fn risky_moves(&self, seat: usize) -> Vec<Direction> {
        let cell = |snake: &Snake, direction| self.size.step(snake.head(), direction);
        let is_risky = |&direction: &Direction| {
            let own = &self.snakes[seat];
            let mut threats = self
                .living()
                .filter(|&(other, rival)| other != seat && rival.body.len() >= own.body.len());
            threats.any(|(other, rival)| {
                self.safe_moves(other).into_iter().any(|it| cell(rival, it) == cell(own, direction))
            })
        };
        self.safe_moves(seat).into_iter().filter(is_risky).collect()
    }

    /// The cells with no living snake and no food, row by row.
    pub fn free_cells(&self) -> Vec<Cell> {
        let mut taken = vec![false; self.size.area()];
        for &cell in self.living().flat_map(|(_, snake)| &snake.body).chain(&self.food) {
            taken[self.size.index(cell)] = true;
        }
        self.size.cells().filter(|&cell| !taken[self.size.index(cell)]).collect()
    }
}
