//! Which players to name where there is little room.

use std::cmp::Reverse;

use snake_shared::engine::Position;

/// The score of a classic game, or a snake's length in a match.
pub fn figure(game: &Position, seat: usize) -> usize {
    let snake = &game.snakes[seat];
    if game.rules.is_classic() { snake.score as usize } else { snake.body.len() }
}

/// The seats to name on one line, and the number of living snakes that this leaves out.
///
/// Two players are always both named. Of more, it is the last two alive, or else the leader.
pub fn seats_to_name(game: &Position) -> (Vec<usize>, usize) {
    let seats = 0..game.snakes.len();
    if seats.len() <= 2 {
        return (seats.collect(), 0);
    }
    // A living snake outlasts any other, and after a draw several are level.
    let lasted_until = |seat: usize| game.snakes[seat].death.map_or(u32::MAX, |death| death.turn);
    let latest = seats.clone().map(lasted_until).max();
    let mut named = Vec::from_iter(seats.filter(|&seat| Some(lasted_until(seat)) == latest));
    if named.len() <= 2 {
        return (named, 0);
    }
    let others = named.len() - 1;
    named.sort_by_key(|&seat| Reverse(figure(game, seat)));
    named.truncate(1);
    (named, others)
}
