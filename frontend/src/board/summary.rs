//! A game in a few words, for the wall, TV and embeds.

use std::cmp::Reverse;

use snake_shared::{
    engine::{GameKind, Position},
    wire::Player,
};

use crate::language::Phrases;

/// The name of each snake's player, or an ellipsis where there is none.
pub fn names(players: &[Option<&Player>], say: &Phrases) -> Vec<String> {
    let names = say.names_of(players.iter().copied()).into_iter().zip(players);
    names.map(|(name, player)| if player.is_some() { name } else { "…".to_owned() }).collect()
}

/// The number beside a player's name: the score of a classic game, or the length in a match.
pub fn figure(position: &Position, seat: usize) -> usize {
    let snake = &position.snakes[seat];
    match position.rules.kind() {
        GameKind::Classic => snake.score as usize,
        GameKind::Match => snake.body.len(),
    }
}

/// The word for what [`figure`] counts.
pub fn figure_label(position: &Position, say: &Phrases) -> &'static str {
    match position.rules.kind() {
        GameKind::Classic => say.score,
        GameKind::Match => say.length,
    }
}

/// How the game ended, if it has.
pub fn result(position: &Position, names: &[String], say: &Phrases) -> Option<String> {
    let reason = position.end_reason?;
    Some(match position.winner().and_then(|seat| names.get(seat)) {
        Some(winner) => (say.wins)(winner),
        None => (say.end_reason)(reason).to_owned(),
    })
}

/// The seats to name on one line, and the number of living snakes that this leaves out.
///
/// Two players are always both named. A larger match names its last two survivors, or its leader.
pub fn seats_to_name(position: &Position) -> (Vec<usize>, usize) {
    let seats = 0..position.snakes.len();
    if seats.len() <= 2 {
        return (seats.collect(), 0);
    }
    // A living snake outlasts any other, and after a draw several are level.
    let lasted_until =
        |seat: usize| position.snakes[seat].death.map_or(u32::MAX, |death| death.turn);
    let latest = seats.clone().map(lasted_until).max();
    let named: Vec<_> = seats.filter(|&seat| Some(lasted_until(seat)) == latest).collect();
    if named.len() <= 2 {
        return (named, 0);
    }
    let others = named.len() - 1;
    let leader = named.into_iter().min_by_key(|&seat| Reverse(figure(position, seat)));
    (leader.into_iter().collect(), others)
}
