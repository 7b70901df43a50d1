//! The `careful` bot's one precaution: it looks for room before it looks for food.

use snake_shared::engine::{Direction, Position};

use super::moves::keep_best;
use crate::paths::{flood_fill, occupied_cells};

/// Keeps the moves that leave room for the snake's body, or else the most room. Of those it keeps
/// any that no rival can meet head to head, and then any that avoid a hazard. Where tails never
/// move, no amount of room is enough.
pub fn keep_safest(position: &Position, seat: usize, moves: &mut Vec<Direction>) {
    let snake = &position.snakes[seat];
    let risky = position.risky_moves(seat);
    let enough = if position.rules.tails_move() { snake.body.len() } else { usize::MAX };
    keep_best(moves, |direction| {
        let next = position.board.step(snake.head(), direction)?;
        let room = flood_fill(position, occupied_cells(position), next, enough);
        let is_harmless = position.board.damage_on(next) <= 0 || position.food.contains(&next);
        Some((room, !risky.contains(&direction), is_harmless))
    });
}
