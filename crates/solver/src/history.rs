//! Random access to the positions of a saved classic game, without replaying it.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use snake_shared::{
    engine::{Cell, EndReason, FOOD_SCORE, Position, Snake},
    record::{MAX_TURNS, Record},
};

use crate::paths::steps_to_food;

/// The positions of a classic game in which its snake could move.
#[derive(Debug)]
pub struct History {
    start: Position,
    /// The starting body from its tail to its head, followed by each cell that the head moved to.
    /// The body on any turn is a slice of this.
    trail: Vec<Cell>,
    /// Each food, with the turn on which it appeared.
    foods: Vec<(u32, Cell)>,
    /// The last turn that began with the snake alive and the board not full.
    last_turn: u32,
    /// The turn on which the snake filled the board.
    won_on: Option<u32>,
}

/// One food that was eaten, and how directly the snake reached it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Meal {
    /// The turn on which it was eaten.
    pub turn: u32,
    /// How many more steps the snake took than [`steps_to_food`] gives.
    pub wasted_steps: u32,
}

impl History {
    /// Builds the history of a record that has been verified. A match has none.
    pub fn of(record: &Record) -> Option<Self> {
        if !record.start.rules.is_classic() {
            return None;
        }
        let start = record.start.clone();
        let mut trail = Vec::from_iter(start.snakes.first()?.body.iter().rev().copied());
        let mut foods = vec![(start.turn, *start.food.first()?)];
        let is_ended_by_a_step = record.result.end_reason.is_some_and(|end| !end.is_external());
        let lived = record.turns.len().checked_sub(is_ended_by_a_step.into())?;
        let mut last_turn = start.turn;
        for step in &record.turns[..lived] {
            last_turn += 1;
            trail.push(start.board.step(*trail.last()?, *step.moves.first()?)?);
            foods.extend(step.food.iter().flatten().map(|&food| (last_turn, food)));
        }
        let has_won = record.result.end_reason == Some(EndReason::Won);
        Some(Self { start, trail, foods, last_turn, won_on: has_won.then_some(last_turn + 1) })
    }

    /// The turns from which a game could go on.
    pub fn turns(&self) -> RangeInclusive<u32> {
        self.start.turn..=self.last_turn.min(MAX_TURNS - 1)
    }

    /// The running game as it stood on `turn`.
    pub fn position(&self, turn: u32) -> Option<Position> {
        if turn > self.last_turn {
            return None;
        }
        let steps = turn.checked_sub(self.start.turn)? as usize;
        let eaten = self.foods.partition_point(|&(appeared, _)| appeared <= turn) - 1;
        let first = &self.start.snakes[0];
        let body = self.trail.get(steps.checked_sub(eaten)?..steps + first.body.len())?;
        let mut snake = Snake::new(body.iter().rev().copied(), first.direction);
        snake.direction = self.start.board.direction_between(*snake.body.get(1)?, snake.head())?;
        snake.score = first.score + eaten as u32 * FOOD_SCORE;
        let food = vec![self.foods[eaten].1];
        Some(Position { turn, snakes: vec![snake], food, ..self.start.clone() })
    }

    /// Each food that was eaten, in order.
    pub fn meals(&self) -> impl Iterator<Item = Meal> {
        let eaten_on = self.foods.iter().skip(1).map(|&(turn, _)| turn).chain(self.won_on);
        self.foods.iter().zip(eaten_on).map(|(&(appeared, _), turn)| {
            let shortest = self.position(appeared).map(|position| steps_to_food(&position));
            let wasted_steps = shortest.map_or(0, |steps| (turn - appeared).saturating_sub(steps));
            Meal { turn, wasted_steps }
        })
    }
}
