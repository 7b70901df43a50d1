//! The ranking rule: a game counts for whoever made its moves, and says what help they had.
//!
//! [`standing`] is all of it. The store only keeps the lists in order.

#[cfg(test)]
mod tests;

use std::{cmp::Reverse, time::Duration};

use serde::{Deserialize, Serialize};
use snake_shared::{
    engine::{EndReason, GameKind, Position, Size},
    wire::{Player, PlayerKind},
};

use super::sender::is_named;

/// What joins the names of those who shared a game.
pub const NAME_SEPARATOR: &str = " + ";
/// Enough to credit everyone in a real game, and a bound on what a prankster can add.
pub(super) const MAX_NAMED_DRIVERS: usize = 16;
/// Over twice the step of the page's slowest clock.
pub(super) const SLOW_STEP: Duration = Duration::from_millis(500);
/// A person who takes more than one slow step in this many is not playing against a clock.
const STEPS_PER_PAUSE: u32 = 10;

/// How a game counts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Standing {
    Unranked,
    /// A classic game, in the ranking of `player`'s kind.
    Ranked {
        player: Player,
        step_by_step: bool,
    },
    /// A match, best first.
    Rated(Vec<Place>),
}

/// Where one player came in a match. It is saved, so its fields keep their names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// Absent for a player with no name, who is never taken for another.
    pub player: Option<Player>,
    /// From 1. Those who tie share a number.
    pub number: usize,
}

/// What bears on a game's standing and does not show in its moves. It is saved too.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Circumstances {
    /// A step came from the board in a chat, where a person and a program look alike.
    pub has_chat_step: bool,
    /// A step came from a page that said it waits for each key.
    pub has_unclocked_step: bool,
    /// How many of a page's steps took longer than [`SLOW_STEP`].
    pub slow_steps: u32,
    /// The snakes of bots that could not be reached.
    pub absent_bots: Vec<usize>,
    /// The snakes of the player who stopped the match.
    pub forfeited: Vec<usize>,
}

/// Adds `driver` to those who have had a hand in a classic game.
///
/// A new kind of driver is always added, since the standing depends on that.
pub(super) fn credit(drivers: &mut Vec<Player>, driver: &Player) {
    let is_new_kind = drivers.iter().all(|known| known.kind != driver.kind);
    if is_new_kind || (drivers.len() < MAX_NAMED_DRIVERS && !drivers.contains(driver)) {
        drivers.push(driver.clone());
    }
}

/// How `game` counts. It must be over, and from a seed that nobody chose.
pub(super) fn standing(
    game: &Position,
    players: &[Player],
    seed_chosen: bool,
    circumstances: &Circumstances,
) -> Standing {
    let standing = match game.rules.kind() {
        _ if !game.is_over() || seed_chosen => None,
        GameKind::Classic => rank(game, players, circumstances),
        GameKind::Match => rate(game, players, circumstances).map(Standing::Rated),
    };
    standing.unwrap_or(Standing::Unranked)
}

/// A classic game with a score, on the standard board, counts for its drivers if they are of one
/// kind. Once the autopilot has been on, it counts as the autopilot's, played for them.
fn rank(game: &Position, drivers: &[Player], circumstances: &Circumstances) -> Option<Standing> {
    if game.board.size() != Size::STANDARD || game.score() == 0 {
        return None;
    }
    if let Some(autopilot) = drivers.iter().find(|it| it.kind == PlayerKind::Autopilot) {
        let owners = drivers.iter().filter(|&it| it != autopilot && is_named(it));
        let name = joined_names(owners).unwrap_or_else(|| autopilot.name.clone());
        let player = Player { kind: autopilot.kind, name };
        return Some(Standing::Ranked { player, step_by_step: false });
    }
    let kind = drivers.first()?.kind;
    if circumstances.has_chat_step || drivers.iter().any(|it| it.kind != kind) {
        return None;
    }
    let step_by_step =
        circumstances.has_unclocked_step || circumstances.slow_steps > game.turn / STEPS_PER_PAUSE;
    Some(Standing::Ranked { player: Player { kind, name: joined_names(drivers)? }, step_by_step })
}

fn joined_names<'a>(players: impl IntoIterator<Item = &'a Player>) -> Option<String> {
    let names: Vec<_> = players.into_iter().map(|player| player.name.as_str()).collect();
    (!names.is_empty()).then(|| names.join(NAME_SEPARATOR))
}

/// How well a snake did in a match, worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Merit {
    DiedOnTurn(u32),
    Forfeited,
    /// Alive when the match was stopped. Length would let a host stop while ahead.
    Unbeaten,
    SurvivedWithLength(usize),
}

/// The places of a match that nothing outside its moves had a bearing on.
pub fn places(game: &Position, players: &[Player]) -> Option<Vec<Place>> {
    rate(game, players.get(..game.snakes.len())?, &Circumstances::default())
}

/// A match is rated among those who were there to play it. A player counts their best snake.
fn rate(game: &Position, players: &[Player], circumstances: &Circumstances) -> Option<Vec<Place>> {
    let was_stopped = game.end_reason == Some(EndReason::Stopped);
    let merit = |snake: usize| match game.snakes[snake].death {
        Some(death) => Merit::DiedOnTurn(death.turn),
        None if circumstances.forfeited.contains(&snake) => Merit::Forfeited,
        None if was_stopped => Merit::Unbeaten,
        None => Merit::SurvivedWithLength(game.snakes[snake].body.len()),
    };
    let is_present = |snake: &usize| !circumstances.absent_bots.contains(snake);
    let mut snakes: Vec<_> = (0..players.len()).filter(is_present).collect();
    snakes.sort_by_key(|&snake| Reverse(merit(snake)));

    let mut places: Vec<Place> = Vec::new();
    for &snake in &snakes {
        let player = Some(players[snake].clone()).filter(is_named);
        if player.is_none() || places.iter().all(|place| place.player != player) {
            let ahead = snakes.iter().filter(|&&other| merit(other) > merit(snake)).count();
            places.push(Place { player, number: ahead + 1 });
        }
    }
    let is_undecided = was_stopped && places.iter().all(|place| place.number == 1);
    let has_a_name = places.iter().any(|place| place.player.is_some());
    (game.turn > 0 && places.len() > 1 && has_a_name && !is_undecided).then_some(places)
}
