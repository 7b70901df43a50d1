//! How a position's moves look to a player who does not search.

use snake_shared::engine::{Cell, Direction, Position};

use crate::paths::{flood_fill, occupied_cells};

/// Room is counted no further than this, or than the snake is long.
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

pub fn of(game: &Position) -> Vec<Move> {
    let snake = &game.snakes[0];
    let mut is_taken = occupied_cells(game);
    is_taken[game.board.index(snake.tail())] = false;
    let enough = snake.body.len().max(AMPLE_ROOM);
    let measure = |direction| {
        let cell = game.board.step(snake.head(), direction)?;
        Some(Move { direction, cell, room: flood_fill(game, is_taken.clone(), cell, enough) })
    };
    game.safe_moves(0).into_iter().filter_map(measure).collect()
}
