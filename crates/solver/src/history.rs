//! A classic game laid out so that any of its positions can be had without playing up to it.

use std::ops::RangeInclusive;

use snake_shared::{
    engine::{Cell, Direction, EndReason, FOOD_SCORE, Game, Rules, Snake},
    record::{MAX_TURNS, Record},
};

use crate::prover::Board;

/// The positions of a classic game in which its snake could move.
#[derive(Debug)]
pub struct History {
    start: Game,
    /// The first body from its tail up, and then each cell that the head came to.
    trail: Vec<Cell>,
    /// Each food, with the turn on which it appeared.
    foods: Vec<(u32, Cell)>,
    /// The last turn that began with the snake alive and the board not full.
    last_turn: u32,
    /// The turn on which the snake filled the board.
    won_on: Option<u32>,
}

/// The way to one food.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Meal {
    /// The turn on which it was eaten.
    pub turn: u32,
    /// How many steps longer the way was than a shortest one.
    pub wasted_steps: u32,
}

impl History {
    /// The history of a record that has been verified. `None` for a match.
    pub fn of(record: &Record) -> Option<Self> {
        let start = Some(record.start.clone()).filter(|start| start.rules == Rules::Classic)?;
        let mut trail = Vec::from_iter(start.snakes.first()?.body.iter().rev().copied());
        let mut foods = vec![(start.turn, *start.food.first()?)];
        let is_ended_by_a_step = record.result.end_reason.is_some_and(|end| !end.is_called());
        let lived = record.turns.len().checked_sub(is_ended_by_a_step.into())?;
        let mut last_turn = start.turn;
        for step in &record.turns[..lived] {
            last_turn += 1;
            trail.push(start.size.step(*trail.last()?, *step.moves.first()?)?);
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
    pub fn position(&self, turn: u32) -> Option<Game> {
        let steps = turn.checked_sub(self.start.turn).filter(|_| turn <= self.last_turn)? as usize;
        let eaten = self.foods.partition_point(|&(appeared, _)| appeared <= turn) - 1;
        let first = &self.start.snakes[0];
        let body = self.trail.get(steps.checked_sub(eaten)?..steps + first.body.len())?;
        let mut snake = Snake::new(body.iter().rev().copied(), first.direction);
        snake.direction = heading(&snake).unwrap_or(first.direction);
        snake.score = first.score + eaten as u32 * FOOD_SCORE;
        let food = vec![self.foods[eaten].1];
        Some(Game { turn, ..Game::new(Rules::Classic, self.start.size, vec![snake], food) })
    }

    /// Each food that was eaten, in order.
    pub fn meals(&self) -> impl Iterator<Item = Meal> {
        let eaten_on = self.foods.iter().skip(1).map(|&(turn, _)| turn).chain(self.won_on);
        self.foods.iter().zip(eaten_on).map(|(&(appeared, _), turn)| {
            let shortest = self.position(appeared).and_then(|game| steps_to_food(&game));
            let wasted_steps = shortest.map_or(0, |steps| (turn - appeared).saturating_sub(steps));
            Meal { turn, wasted_steps }
        })
    }
}

fn heading(snake: &Snake) -> Option<Direction> {
    snake.body.get(1)?.direction_to(snake.head())
}

/// A breadth-first search, in which the tail moves on. It leaves out ways that wait for the tail.
fn steps_to_food(game: &Game) -> Option<u32> {
    let (mut board, snake) = (Board::of(game), &game.snakes[0]);
    let (food, mut from_tail) = (board.place(*game.food.first()?), snake.body.iter().rev());
    let (mut front, mut steps) = (vec![board.place(snake.head())], 0);
    while !front.is_empty() {
        if front.contains(&food) {
            return Some(steps);
        }
        front = front.into_iter().flat_map(|place| board.around(place)).collect();
        front.retain(|&place| std::mem::take(&mut board.is_free[place]));
        from_tail.next().into_iter().for_each(|&cell| board.set_free(cell, true));
        steps += 1;
    }
    None
}
