//! Narrowing a snake's moves down to the best by some measure.

use std::cmp::Reverse;

use snake_shared::engine::{Direction, Game};

pub fn open_moves(game: &Game, seat: usize) -> Vec<Direction> {
    let mut moves = game.safe_moves(seat);
    moves.retain(|&direction| !game.snakes[seat].reverses(direction));
    moves
}

pub fn greediest(game: &Game, seat: usize, moves: &mut Vec<Direction>) {
    keep_best(moves, |direction| {
        let next = game.size.step(game.snakes[seat].head(), direction)?;
        game.food.iter().map(|&food| Reverse(next.distance(food))).max()
    });
}

pub fn keep_best<T: Ord>(moves: &mut Vec<Direction>, value: impl Fn(Direction) -> T) {
    let best = moves.iter().map(|&direction| value(direction)).max();
    moves.retain(|&direction| Some(value(direction)) == best);
}
