//! Narrowing a snake's moves down to the best by some measure.

use std::cmp::Reverse;

use snake_shared::engine::{Direction, Position};

pub fn open_moves(game: &Position, seat: usize) -> Vec<Direction> {
    let mut moves = game.safe_moves(seat);
    moves.retain(|&direction| !game.is_reversal(seat, direction));
    moves
}

pub fn greediest(game: &Position, seat: usize, moves: &mut Vec<Direction>) {
    keep_best(moves, |direction| {
        let next = game.next_cell(seat, direction)?;
        game.food.iter().map(|&food| Reverse(game.board.distance(next, food))).max()
    });
}

pub fn keep_best<T: Ord>(moves: &mut Vec<Direction>, value: impl Fn(Direction) -> T) {
    let best = moves.iter().map(|&direction| value(direction)).max();
    moves.retain(|&direction| Some(value(direction)) == best);
}
