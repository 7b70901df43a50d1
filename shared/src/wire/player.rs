//! Who plays: the driver of a classic game, and the seats of a match.

use serde::{Deserialize, Serialize};

/// How long a webhook bot may take over a move.
pub const WEBHOOK_TIMEOUT_MS: u32 = 500;

/// The name that the relay gives to a person who has chosen none.
pub const UNNAMED_PERSON: &str = "Player";
/// The name that the relay gives to an MCP client that has stated none.
pub const UNNAMED_CLIENT: &str = "MCP client";

/// The note that the relay writes for a bot that it cannot reach.
pub const UNREACHABLE_BOT_NOTE: &str = "(could not be reached, so it is not rated)";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PlayerKind {
    Person,
    /// An MCP client.
    Client,
    Autopilot,
    /// A bot in a match, built in or behind a webhook.
    Bot,
}

/// Whoever moves a snake, as viewers and rankings show them. The name is only a claim.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Player {
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub kind: PlayerKind,
    pub name: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum AutopilotState {
    #[default]
    Off,
    /// It is driving, but from a position that it cannot yet prove safe.
    Recovering,
    On,
}

/// Who drives the snake of a classic game, and how the autopilot is set.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Control {
    /// Absent if nobody is driving or the driver has left. Any page's next step then takes the
    /// snake.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub driver: Option<Player>,
    /// If a page is driving, the `viewer` number from its `welcome`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub viewer: Option<u64>,
    pub autopilot: AutopilotState,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tick_ms: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stop_at_score: Option<u32>,
}

/// The seats of a match, in the order of the position's snakes, and how its turns are timed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arena {
    pub seats: Vec<Seat>,
    pub turn_timeout_s: u32,
    /// The length of a turn in real-time play. It is absent while an MCP client is alive, because
    /// the match is then in lockstep: each turn waits for every move, up to `turn_timeout_s`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pace_ms: Option<u32>,
}

/// One snake's place in a match, and who holds it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Seat {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player: Option<Player>,
    /// Whether the seat is reserved for someone who has yet to take it.
    pub reserved: bool,
    /// Whether the lockstep turn is waiting for this seat's move.
    pub thinking: bool,
    /// Its latest note from a resolved turn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// The turn that resulted from the move which carried `note`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note_turn: Option<u32>,
}

impl Seat {
    /// Whether anyone may take it.
    pub fn is_open(&self) -> bool {
        self.player.is_none() && !self.reserved
    }
}
