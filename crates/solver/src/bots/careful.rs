//! The `careful` bot's one precaution: it looks for room before it looks for food.

use snake_shared::engine::{Direction, Position};

use super::moves::keep_best;
use crate::paths::{flood_fill, occupied_cells};

/// Keeps the moves that leave room for the snake's body, or else the most room. Of those it keeps
/// any that no rival can meet head to head.
pub fn keep_safest(game: &Position, seat: usize, moves: &mut Vec<Direction>) {
    let (snake, risky) = (&game.snakes[seat], game.risky_moves(seat));
    keep_best(moves, |direction| {
        let next = game.board.step(snake.head(), direction)?;
        let room = flood_fill(game, occupied_cells(game), next, snake.body.len());
        Some((room, !risky.contains(&direction)))
    });
}
