//! The ranking rule: a game counts for whoever made its moves, and shows what help they had.
//!
//! Classic games are *ranked* by score, and the players of matches are *rated* by their places.
//! This module decides how a finished game counts. The store keeps the lists and the ratings, apart
//! for each mode.

#[cfg(test)]
mod tests;

use std::{cmp::Reverse, time::Duration};

use snake_shared::{
    engine::{EndReason, Position, Size},
    names::NAME_SEPARATOR,
    wire::{Player, PlayerKind},
};

use crate::sender::is_named;

/// The most drivers that one game credits by name. It bounds what renaming can add to a game.
pub(crate) const MAX_NAMED_DRIVERS: usize = 16;
/// A page's step that takes longer than this is slow. It is over twice the page's slowest tick.
pub(crate) const SLOW_STEP: Duration = Duration::from_millis(500);
/// A game with more than one slow step in this many was not played against the clock.
const STEPS_PER_SLOW_STEP: u32 = 10;

/// How a game counts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RankingResult {
    Unranked,
    /// A classic game, which enters the ranking of `player`'s kind.
    Ranked {
        player: Player,
        /// Whether a person played at their own pace, and not against the clock.
        step_by_step: bool,
    },
    /// A match, which changes the ratings. The places are in order, best first.
    Rated(Vec<Place>),
}

/// Where one player finished in a match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// `None` for a player who gave no name. Two such players are never treated as the same.
    pub player: Option<Player>,
    /// The place, counted from 1. Players who tie have the same number.
    pub number: usize,
}

/// The facts that affect a classic game's ranking and do not show in its moves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RankingFlags {
    /// Whether a step came from the board in a chat, where a person cannot be told from a program.
    pub has_chat_step: bool,
    /// Whether a step came from a page that said that it waits for each key.
    pub has_unclocked_step: bool,
    /// How many steps from pages took longer than half a second.
    pub slow_steps: u32,
}

/// The facts that affect a match's rating and do not show in its moves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RatingFlags {
    /// The snakes of the bots that could not be reached on some turn.
    pub absent_bots: Vec<usize>,
    /// The snakes of the player who stopped the match, or of the entrants who left a league's duel.
    pub forfeited: Vec<usize>,
}

/// Adds `driver` to the players who are credited with a classic game.
///
/// The first driver of each kind is added even beyond the limit, since the kinds decide the
/// ranking.
pub(crate) fn add_driver(drivers: &mut Vec<Player>, driver: &Player) {
    let is_new_kind = drivers.iter().all(|known| known.kind != driver.kind);
    if is_new_kind || (drivers.len() < MAX_NAMED_DRIVERS && !drivers.contains(driver)) {
        drivers.push(driver.clone());
    }
}

/// Ranks a finished classic game, or returns `None` if it does not count.
///
/// The game needs a score and the standard board. If the autopilot was ever on, the game counts as
/// the autopilot's, under the names of the other drivers. Otherwise its drivers must be of one
/// kind.
pub(crate) fn rank(
    position: &Position,
    drivers: &[Player],
    flags: &RankingFlags,
) -> Option<RankingResult> {
    if position.board.size() != Size::STANDARD || position.score() == 0 {
        return None;
    }
    let name = listed_name(drivers)?;
    if drivers.iter().any(is_autopilot) {
        let player = Player::new(PlayerKind::Autopilot, name);
        return Some(RankingResult::Ranked { player, step_by_step: false });
    }
    let kind = drivers.first()?.kind;
    if flags.has_chat_step || drivers.iter().any(|driver| driver.kind != kind) {
        return None;
    }
    let player = Player::new(kind, name);
    let step_by_step =
        flags.has_unclocked_step || flags.slow_steps > position.turn / STEPS_PER_SLOW_STEP;
    Some(RankingResult::Ranked { player, step_by_step })
}

/// The name under which a ranking lists the game of these drivers, if there are any.
pub fn listed_name(drivers: &[Player]) -> Option<String> {
    let Some(autopilot) = drivers.iter().find(|driver| is_autopilot(driver)) else {
        return joined_names(drivers);
    };
    let owners = drivers.iter().filter(|driver| !is_autopilot(driver) && is_named(driver));
    joined_names(owners).or_else(|| Some(autopilot.name.clone()))
}

fn is_autopilot(driver: &Player) -> bool {
    driver.kind == PlayerKind::Autopilot
}

fn joined_names<'a>(players: impl IntoIterator<Item = &'a Player>) -> Option<String> {
    let names: Vec<_> = players.into_iter().map(|player| player.name.as_str()).collect();
    (!names.is_empty()).then(|| names.join(NAME_SEPARATOR))
}

/// How a snake finished a match. A greater value is a better finish.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Finish {
    DiedOnTurn(u32),
    Forfeited,
    /// It was alive when the match was stopped. Length does not count here, so that a host gains
    /// nothing by stopping while ahead.
    Unbeaten,
    SurvivedWithLength(usize),
}

impl Finish {
    fn of(position: &Position, flags: &RatingFlags, snake: usize) -> Self {
        match position.snakes[snake].death {
            Some(death) => Self::DiedOnTurn(death.turn),
            None if flags.forfeited.contains(&snake) => Self::Forfeited,
            None if position.end_reason == Some(EndReason::Stopped) => Self::Unbeaten,
            None => Self::SurvivedWithLength(position.snakes[snake].body.len()),
        }
    }
}

/// Whether a rival that counts has finished the match ahead of `snake`.
pub(crate) fn is_beaten(position: &Position, flags: &RatingFlags, snake: usize) -> bool {
    let mut rivals = (0..position.snakes.len()).filter(|rival| !flags.absent_bots.contains(rival));
    rivals.any(|rival| Finish::of(position, flags, rival) > Finish::of(position, flags, snake))
}

/// The places in a finished match, or `None` if it is not rated. `players` is in seat order.
///
/// Absent bots are left out, and a player with several snakes is placed by the best of them. The
/// match is rated if a turn was played among at least two players, of whom one has a name, unless
/// it was stopped with all of them tied, or they are one player and that player's AIs.
pub fn rate(position: &Position, players: &[Player], flags: &RatingFlags) -> Option<Vec<Place>> {
    let players = players.get(..position.snakes.len())?;
    let was_stopped = position.end_reason == Some(EndReason::Stopped);
    let finish = |snake| Finish::of(position, flags, snake);
    let is_present = |snake: &usize| !flags.absent_bots.contains(snake);
    let mut snakes: Vec<_> = (0..players.len()).filter(is_present).collect();
    snakes.sort_by_key(|&snake| Reverse(finish(snake)));

    let mut places: Vec<Place> = Vec::new();
    for &snake in &snakes {
        let player = Some(players[snake].clone()).filter(is_named);
        if player.is_none() || places.iter().all(|place| place.player != player) {
            let ahead = snakes.iter().filter(|&&other| finish(other) > finish(snake)).count();
            places.push(Place { player, number: ahead + 1 });
        }
    }
    let is_undecided = was_stopped && places.iter().all(|place| place.number == 1);
    let has_a_name = places.iter().any(|place| place.player.is_some());
    let has_rivals = places.windows(2).any(|pair| match (&pair[0].player, &pair[1].player) {
        (Some(first), Some(second)) => !first.shares_account(second),
        _ => true,
    });
    (position.turn > 0 && has_rivals && has_a_name && !is_undecided).then_some(places)
}
