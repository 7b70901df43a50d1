//! Narrowing a snake's moves down to the best by some measure.

use std::cmp::Reverse;

use snake_shared::engine::{Direction, Position};

/// The moves that neither die at once nor reverse.
pub fn open_moves(position: &Position, seat: usize) -> Vec<Direction> {
    let mut moves = position.safe_moves(seat);
    moves.retain(|&direction| !position.is_reversal(seat, direction));
    moves
}

pub fn keep_nearest_to_food(position: &Position, seat: usize, moves: &mut Vec<Direction>) {
    keep_best(moves, |direction| {
        let next = position.next_cell(seat, direction)?;
        position.food.iter().map(|&food| Reverse(position.board.distance(next, food))).max()
    });
}

/// Keeps the moves that have the highest `value`.
pub fn keep_best<T: Ord>(moves: &mut Vec<Direction>, value: impl Fn(Direction) -> T) {
    let best = moves.iter().map(|&direction| value(direction)).max();
    moves.retain(|&direction| Some(value(direction)) == best);
}
