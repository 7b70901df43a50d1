//! The bodies of the read-only HTTP routes, and the tool calls of `traffic` messages.

use serde::{Deserialize, Serialize};

use super::Player;
use crate::{
    engine::{EndReason, Ruleset},
    ids::{GameId, PlayerId},
};

/// `GET api/games?limit=&before=`: saved games, newest first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameList {
    pub games: Vec<GameSummary>,
    /// The `before` that gives the next page.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next: Option<i64>,
}

/// A saved game, without its turns.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameSummary {
    pub game_id: GameId,
    pub room: String,
    pub rules: Ruleset,
    pub width: u8,
    pub height: u8,
    pub players: Vec<Player>,
    /// Unix time in milliseconds.
    pub started_at: i64,
    pub turn: u32,
    pub score: u32,
    /// Absent until the game is over.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end_reason: Option<EndReason>,
}

/// `GET api/leaderboard?mode=`: best first. A mode fills only the lists of its kind of game, and
/// with no mode each kind has its default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rankings {
    pub people: Vec<RankedGame>,
    pub clients: Vec<RankedGame>,
    /// Each game is listed under the name of whoever the autopilot played for, or else `autopilot`.
    pub autopilot: Vec<RankedGame>,
    pub arena: Vec<Rating>,
}

/// Names one of the lists of [`Rankings`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ranking {
    People,
    Clients,
    Autopilot,
    Arena,
}

/// A classic game in a ranking.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RankedGame {
    pub game_id: GameId,
    pub player: String,
    /// The player to whom the whole game belongs, if there is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub player_id: Option<PlayerId>,
    pub score: u32,
    pub steps: u32,
    /// Unix time in milliseconds.
    pub started_at: i64,
    /// Whether a person played it at their own pace, and not against the clock.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub step_by_step: bool,
}

/// A player's Weng-Lin rating in one mode, and how their matches ended. A shared first place is a
/// draw.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rating {
    #[serde(serialize_with = "Ruleset::serialize_mode")]
    pub mode: Ruleset,
    pub player: Player,
    pub rating: f64,
    pub uncertainty: f64,
    pub games: u32,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
}

/// `GET api/info`: what the page needs to know about its relay.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RelayInfo {
    pub version: String,
    /// Whether driving needs the token or a player's key.
    pub protected: bool,
    /// Whether anyone has joined. The bare address takes a player home, and not to `main`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_players: bool,
    /// The address at which other machines reach the page, if they can.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub public_url: Option<String>,
    /// The bots that a match can seat.
    pub bots: Vec<String>,
    /// The binary's absolute path. It is sent only to the operator.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// The arguments with which that binary joins this relay over stdio.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
    /// The link that admits new players to a shared relay. It is sent only to the operator.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub join_link: Option<String>,
}

/// One MCP tool call, with every secret removed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ToolCallLog {
    pub id: u64,
    /// Unix time in milliseconds.
    pub at: i64,
    pub client: String,
    /// `stdio`, `http`, `sse`, `plain` or `in-process`.
    pub transport: String,
    pub tool: String,
    /// Indented JSON.
    pub arguments: String,
    /// Indented JSON. Absent while the call is in progress.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result: Option<String>,
    /// The code of a refusal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub duration_us: Option<u64>,
}
