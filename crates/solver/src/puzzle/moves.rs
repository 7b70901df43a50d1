//! Measuring each move of a position by flood fill, as a player who does not search would.

use snake_shared::engine::{Cell, Direction, Position};

use crate::paths::{flood_fill, occupied_cells};

/// A move with this much room is in open space. Counting stops here, or at the snake's length if
/// that is more.
const AMPLE_ROOM: usize = 33;

/// A move that does not die at once.
#[derive(Clone, Copy)]
pub struct Move {
    pub direction: Direction,
    pub cell: Cell,
    /// The cells that a flood fill reaches from there, once the tail has taken its step.
    pub room: usize,
}

impl Move {
    pub fn has_ample_room(&self) -> bool {
        self.room >= AMPLE_ROOM
    }
}

pub fn of(position: &Position) -> Vec<Move> {
    let snake = &position.snakes[0];
    let mut is_taken = occupied_cells(position);
    is_taken[position.board.index(snake.tail())] = false;
    let enough = snake.body.len().max(AMPLE_ROOM);
    let measure = |direction| {
        let cell = position.board.step(snake.head(), direction)?;
        Some(Move { direction, cell, room: flood_fill(position, is_taken.clone(), cell, enough) })
    };
    position.safe_moves(0).into_iter().filter_map(measure).collect()
}
