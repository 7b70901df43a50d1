//! The players who have joined a shared relay, as its routes and sockets describe them.
//!
//! An [`Account`] is such a player. A [`Player`](super::Player) is whoever moves one snake, which
//! may be that person, their AI, or someone who has no account.

use serde::{Deserialize, Serialize};

use super::{GameSummary, Ranking, Rating};
use crate::{
    engine::Ruleset,
    ids::{EventName, GameId, PlayerId, PlayerKey},
};

/// All that anyone may know of a player who has joined.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Account {
    pub player_id: PlayerId,
    pub name: String,
    /// Their home room, which never changes.
    pub room: String,
}

/// The body of `POST api/players`.
#[derive(Clone, Serialize, Deserialize)]
pub struct JoinRequest {
    pub code: String,
    pub name: String,
}

/// An account with its key. This is the answer to `POST api/players`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AccountWithKey {
    #[serde(flatten)]
    pub account: Account,
    pub key: PlayerKey,
}

/// The body of `POST api/me`.
#[derive(Clone, Serialize, Deserialize)]
pub struct RenameRequest {
    pub name: String,
}

/// `GET api/players`: every player, in order of their names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AccountList {
    pub players: Vec<Account>,
}

/// `GET api/me`: the player whose key the request bears.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OwnAccount {
    #[serde(flatten)]
    pub account: Account,
    /// Their best score in each mode, by hand and with no help, on any board.
    #[serde(default)]
    pub bests: Vec<BestScore>,
}

/// A best score, and the game in which it was made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BestScore {
    #[serde(serialize_with = "Ruleset::serialize_mode")]
    pub mode: Ruleset,
    pub game_id: GameId,
    pub score: u32,
}

/// `GET api/players/ID`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    #[serde(flatten)]
    pub account: Account,
    /// Their best game in each ranking in which they have one.
    pub bests: Vec<RankedBest>,
    /// The rating of the person, and that of each of their AIs, best first.
    pub ratings: Vec<Rating>,
    /// Their latest games, newest first.
    pub games: Vec<GameSummary>,
}

/// A player's best game in one ranking.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RankedBest {
    pub ranking: Ranking,
    /// The game's place in that ranking, from 1.
    pub place: u32,
    #[serde(flatten)]
    pub best: BestScore,
}

/// A seat that a player has in person, or that is kept for them, in a live match in any room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OwnSeat {
    pub room: String,
    pub game_id: GameId,
    pub stage: SeatStage,
    /// The room's owner.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub host: Option<Account>,
    /// The league whose duel this is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub event: Option<EventName>,
}

/// How far the player of an [`OwnSeat`] has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SeatStage {
    /// A challenge, a rematch or a league keeps the seat for them.
    Kept,
    /// They have taken the seat, and the lobby is not full yet.
    Waiting,
    /// The match is running, and their snake is alive.
    Playing,
}
