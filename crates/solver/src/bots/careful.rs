//! The `careful` bot's one precaution: it looks for room before it looks for food.

use snake_shared::engine::{Cell, Direction, Game};

use super::moves::keep_best;

/// Keeps the moves that leave room for the snake's body, or else the most room. Of those it keeps
/// any that no rival can meet head to head.
pub fn keep_safest(game: &Game, seat: usize, moves: &mut Vec<Direction>) {
    let (snake, risky) = (&game.snakes[seat], game.risky_moves(seat));
    keep_best(moves, |direction| {
        let next = game.size.step(snake.head(), direction)?;
        Some((room(game, next, snake.body.len()), !risky.contains(&direction)))
    });
}

/// How many cells a flood fill from `start` reaches with every body standing still, up to `enough`.
fn room(game: &Game, start: Cell, enough: usize) -> usize {
    let size = game.size;
    let mut is_taken = vec![false; size.area()];
    for &cell in game.living().flat_map(|(_, snake)| &snake.body).chain([&start]) {
        is_taken[size.index(cell)] = true;
    }
    let (mut reached, mut frontier) = (0, vec![start]);
    while reached < enough
        && let Some(cell) = frontier.pop()
    {
        reached += 1;
        let around = Direction::ALL.into_iter().filter_map(|way| size.step(cell, way));
        frontier.extend(
            around.filter(|&next| !std::mem::replace(&mut is_taken[size.index(next)], true)),
        );
    }
    reached
}
