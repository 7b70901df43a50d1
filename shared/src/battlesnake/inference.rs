//! Recovering the moves of a turn from a log, which has only the board before and after it.
//!
//! A survivor's move shows in its body. A snake that is eliminated just disappears, so its move is
//! found by trying each. Often several would have killed it, and the likeliest is then a guess.

use std::cmp::Reverse;

use super::format::{Battlesnake, Point};
use crate::engine::{Cause, Cell, Direction, Position};

/// What a log shows of one snake after a turn.
#[derive(Clone, Copy)]
pub(super) enum Sighting<'a> {
    Alive(&'a Battlesnake),
    /// It is off the board. If it is the request's `you`, the log still has its head.
    Gone(Option<Point>),
}

/// The moves that explain a turn.
pub(super) struct Explanation {
    pub moves: Vec<Direction>,
    /// The snakes for which another move would explain it too.
    pub guessed: Vec<usize>,
}

/// Finds moves that lead from `before` to the `sightings`, of which there is one for each snake.
/// `food` is the food after the turn.
///
/// # Errors
///
/// If there are no such moves, returns the first snake that the rules do not agree with.
pub(super) fn explain(
    before: &Position,
    sightings: &[Sighting<'_>],
    food: &[Cell],
) -> Result<Explanation, usize> {
    let mut candidates = vec![Vec::new()];
    for (snake, &sighting) in sightings.iter().enumerate() {
        let options = possible_moves(before, snake, sighting);
        if options.is_empty() {
            return Err(snake);
        }
        let extend = |moves: &Vec<_>| {
            Vec::from_iter(options.iter().map(|&next| [&moves[..], &[next]].concat()))
        };
        candidates = candidates.iter().flat_map(extend).collect();
    }

    let mut fitting = Vec::new();
    // The snake that a candidate disagrees on last is the one to blame if none fits.
    let mut misfit = 0;
    for moves in candidates {
        let mut after = before.clone();
        after.step(&moves).map_err(|_| misfit)?;
        match (0..sightings.len()).find(|&snake| !agrees(&after, snake, sightings[snake])) {
            Some(snake) => misfit = misfit.max(snake),
            None => fitting.push((plausibility(before, &after, food), moves)),
        }
    }
    let (best, moves) = fitting.iter().max_by_key(|(merit, _)| *merit).ok_or(misfit)?;
    let is_guess = |&snake: &usize| {
        fitting.iter().any(|(merit, other)| {
            merit.unexplained_food == best.unexplained_food && other[snake] != moves[snake]
        })
    };
    Ok(Explanation { guessed: (0..moves.len()).filter(is_guess).collect(), moves: moves.clone() })
}

fn possible_moves(before: &Position, snake: usize, sighting: Sighting<'_>) -> Vec<Direction> {
    let Position { board, snakes, .. } = before;
    let head = match sighting {
        _ if !snakes[snake].is_alive() => return vec![snakes[snake].direction],
        Sighting::Alive(seen) => seen.body.first().copied(),
        Sighting::Gone(head) => head,
    };
    let from = Point::of(snakes[snake].head(), board);
    let leads_to = |direction: Direction, head: Point| {
        let (dx, dy) = direction.offset();
        let beyond_the_edge = Point { x: from.x + i64::from(dx), y: from.y - i64::from(dy) };
        let next = before.next_cell(snake, direction);
        head == next.map_or(beyond_the_edge, |cell| Point::of(cell, board))
    };
    let mut moves = Direction::ALL.to_vec();
    match (sighting, head) {
        // The exports of this program leave a snake that hit a wall where it was.
        (Sighting::Gone(_), Some(head)) if head == from => {
            moves.retain(|&direction| before.next_cell(snake, direction).is_none());
        }
        (_, Some(head)) => moves.retain(|&direction| leads_to(direction, head)),
        (_, None) => {}
    }
    moves
}

fn agrees(after: &Position, snake: usize, sighting: Sighting<'_>) -> bool {
    let snake = &after.snakes[snake];
    match sighting {
        Sighting::Gone(_) => !snake.is_alive(),
        Sighting::Alive(seen) => {
            snake.is_alive()
                && seen.health == i64::from(snake.health)
                && seen.body == Point::all_of(&snake.body, &after.board)
        }
    }
}

/// How likely an explanation is. The fields are in order of importance, and more is likelier.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Plausibility {
    /// The foods that nobody ate and yet are gone, plus those that were eaten and are still there.
    unexplained_food: Reverse<usize>,
    /// The deaths that a bot could not have been sure of. Bots seldom choose certain death.
    unforeseeable_deaths: usize,
    reversals: Reverse<usize>,
    /// A bot that has no good move, or gives no answer, most often goes straight on.
    straight_moves: usize,
}

fn plausibility(before: &Position, after: &Position, food: &[Cell]) -> Plausibility {
    let count = |holds: &dyn Fn(usize, Direction) -> bool| {
        before.living().filter(|&(snake, _)| holds(snake, after.snakes[snake].direction)).count()
    };
    let is_unexplained = |cell: &&Cell| after.food.contains(cell) != food.contains(cell);
    Plausibility {
        unexplained_food: Reverse(before.food.iter().filter(is_unexplained).count()),
        unforeseeable_deaths: count(&|snake, _| {
            after.snakes[snake].death.is_some_and(|death| death.cause == Cause::HeadToHead)
        }),
        reversals: Reverse(count(&|snake, direction| before.is_reversal(snake, direction))),
        straight_moves: count(&|snake, direction| before.snakes[snake].direction == direction),
    }
}
