//! Labels for the moves of a position, which hold wherever later food appears.
//!
//! A review knows the game's seed. A model that is shown a position does not, so a label must not
//! depend on it. A move whose fate turns on where food appears is therefore unknown.

use serde::Serialize;
use snake_shared::engine::{Direction, EndReason, Position};

use super::{
    escape::{self, Escape},
    has_way_out, longest_free_walk,
    search::Search,
};
use crate::{
    paths::occupied_cells,
    work::{OutOfWork, WorkBudget},
};

/// The work limit for proving one move lost and finding its depth.
const WORK_FOR_TRAP: usize = 1_000_000;
/// The work limit for proving one move safe, for each cell of the board.
const WORK_FOR_ESCAPE_PER_CELL: usize = 4_000;

/// What has been proved of one move in a classic game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "label", rename_all = "snake_case")]
pub enum Label {
    /// The snake can go on to a position that the autopilot cannot lose.
    Safe {
        /// One way there, which begins with this move. If new food appears on it, the snake may
        /// have to take another.
        escape: Vec<Direction>,
    },
    /// The move enters a trap: it does not die at once, but every sequence of moves after it does.
    Lost {
        /// The most steps that the snake can make before the fatal one, this move included.
        depth: u32,
    },
    /// The move dies at once, or is a reversal.
    Fatal,
    /// The work ran out, or the result depends on where food appears.
    Unknown,
}

/// Labels the move `direction` in `position`, which must be of a running classic game.
pub fn label(position: &Position, direction: Direction) -> Label {
    let Some(next) = after(position, direction) else { return Label::Fatal };
    let work = &mut WorkBudget::new(WORK_FOR_TRAP);
    match is_lost(&next, work) {
        Ok(true) => longest_free_walk(&next, work)
            .map_or(Label::Unknown, |walk| Label::Lost { depth: 1 + walk.len() as u32 }),
        Ok(false) => {
            let work = &mut WorkBudget::new(WORK_FOR_ESCAPE_PER_CELL * position.board.area());
            match find_escape(&next, work) {
                Some(rest) => Label::Safe { escape: [vec![direction], rest].concat() },
                None => Label::Unknown,
            }
        }
        Err(OutOfWork) => Label::Unknown,
    }
}

/// Whether `direction` is proved to enter a trap. This is far cheaper than its whole [`label`].
pub fn is_trap(position: &Position, direction: Direction) -> bool {
    let work = &mut WorkBudget::new(WORK_FOR_TRAP);
    after(position, direction).is_some_and(|next| is_lost(&next, work).unwrap_or(false))
}

/// The position after `direction`, unless that is fatal. If the snake has eaten, it has no food.
fn after(position: &Position, direction: Direction) -> Option<Position> {
    let mut next = position.clone();
    next.step(&[direction]).ok()?;
    next.snakes[0].is_alive().then_some(next)
}

fn is_lost(position: &Position, work: &mut WorkBudget) -> Result<bool, OutOfWork> {
    if position.is_over() || can_follow_tail(position) || has_way_out(position, work)? {
        return Ok(false);
    }
    // Without a way out the snake can still win, if it eats at every step until the board is full.
    let head = position.snakes[0].head();
    let is_beside_head = |&food| position.board.direction_between(head, food).is_some();
    let free_cells = position.board.open_area() - position.snakes[0].body.len();
    let could_win = position.food.iter().all(is_beside_head)
        && Search::for_steps(position, free_cells).find(work)?.is_some();
    Ok(!could_win)
}

/// Whether free cells without food lead from the head to the tail. That is a way out, and most
/// positions have it, so a flood fill spares them the search.
fn can_follow_tail(position: &Position) -> bool {
    let board = &position.board;
    let snake = &position.snakes[0];
    let mut is_taken = occupied_cells(position);
    for &food in &position.food {
        is_taken[board.index(food)] = true;
    }
    let mut frontier = vec![snake.head()];
    while let Some(cell) = frontier.pop() {
        for next in board.neighbours(cell) {
            // The tail's cell is not free until the snake has made a step.
            if next == snake.tail() && cell != snake.head() {
                return true;
            }
            if !std::mem::replace(&mut is_taken[board.index(next)], true) {
                frontier.push(next);
            }
        }
    }
    false
}

/// Moves that win or reach a safe position, provided that some do wherever later food appears.
fn find_escape(position: &Position, work: &mut WorkBudget) -> Option<Vec<Direction>> {
    if position.end_reason == Some(EndReason::Won) {
        return Some(Vec::new());
    }
    if position.food.is_empty() {
        return escape_for_every_food(position, work);
    }
    match escape::find(position, None, work).ok()? {
        Escape::Found(moves) => Some(moves),
        Escape::NotFound => None,
        // Every way out eats, if there is one.
        Escape::NoWayOut => Direction::ALL.into_iter().find_map(|direction| {
            Some([vec![direction], find_escape(&after(position, direction)?, work)?].concat())
        }),
    }
}

/// Finds an escape for each cell on which the next food could appear, and returns the first.
///
/// An escape that does not eat also serves for food on any other cell that it does not pass, so a
/// few searches cover the whole board.
fn escape_for_every_food(position: &Position, work: &mut WorkBudget) -> Option<Vec<Direction>> {
    let head = position.snakes[0].head();
    let mut uncovered = position.free_cells();
    // The furthest cell is tried first, because an escape is least likely to pass it.
    uncovered.sort_by_key(|&cell| position.board.distance(head, cell));
    let mut first_escape = None;
    while let Some(food) = uncovered.pop() {
        let moves = find_escape(&Position { food: vec![food], ..position.clone() }, work)?;
        let mut cell = head;
        let mut passed = Vec::new();
        for &direction in &moves {
            cell = position.board.step(cell, direction)?;
            passed.push(cell);
        }
        if !passed.contains(&food) {
            uncovered.retain(|cell| passed.contains(cell));
        }
        first_escape.get_or_insert(moves);
    }
    first_escape
}
