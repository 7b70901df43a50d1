//! How long a snake of a match lasts, by playing every move of every snake on the plain engine.

use snake_shared::engine::{Direction, Position};

/// Whether `seat` lasts `turns` after `first`, against rivals who see each of its moves.
pub fn is_safe(position: &Position, seat: usize, first: Direction, turns: u32) -> bool {
    replies(position, seat).into_iter().all(|reply| {
        lasts(position, seat, first, reply, turns, |next| {
            Direction::ALL.into_iter().any(|direction| is_safe(next, seat, direction, turns - 1))
        })
    })
}

/// Whether the rivals can kill `seat` within `turns` although it sees each of their moves.
pub fn is_forced(position: &Position, seat: usize, turns: u32) -> bool {
    replies(position, seat).into_iter().any(|reply| {
        !Direction::ALL.into_iter().any(|direction| {
            lasts(position, seat, direction, reply.clone(), turns, |next| {
                !is_forced(next, seat, turns - 1)
            })
        })
    })
}

/// Plays one turn, and leaves any further ones to `lasts_from`.
fn lasts(
    position: &Position,
    seat: usize,
    direction: Direction,
    mut moves: Vec<Direction>,
    turns: u32,
    lasts_from: impl FnOnce(&Position) -> bool,
) -> bool {
    moves[seat] = direction;
    let mut next = position.clone();
    next.step(&moves).unwrap();
    next.snakes[seat].is_alive() && (turns == 1 || next.is_over() || lasts_from(&next))
}

fn replies(position: &Position, seat: usize) -> Vec<Vec<Direction>> {
    let mut replies = vec![vec![Direction::Up; position.snakes.len()]];
    for (rival, _) in position.living().filter(|&(rival, _)| rival != seat) {
        let with_each_move = |reply: Vec<Direction>| {
            Direction::ALL.map(|direction| {
                let mut reply = reply.clone();
                reply[rival] = direction;
                reply
            })
        };
        replies = replies.into_iter().flat_map(with_each_move).collect();
    }
    replies
}
