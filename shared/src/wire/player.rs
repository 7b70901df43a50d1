//! Who plays: the driver of a classic game, and the seats of a match.

use serde::{Deserialize, Serialize};

use super::Account;
use crate::{battlesnake::Customizations, ids::PlayerId, names::LABEL_SEPARATOR};

/// How long a webhook bot may take over a move, unless a tournament says otherwise.
pub const WEBHOOK_TIMEOUT_MS: u32 = 500;

/// The name that the relay gives to a person who has chosen none.
pub const UNNAMED_PERSON: &str = "Player";
/// The name that the relay gives to an MCP client that has stated none.
pub const UNNAMED_CLIENT: &str = "MCP client";
/// The autopilot's name, or its label when it plays for a player who has joined.
pub const AUTOPILOT_NAME: &str = "autopilot";

/// The note that the relay writes for a bot that it cannot reach.
pub const UNREACHABLE_BOT_NOTE: &str = "(could not be reached, so it is not rated)";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PlayerKind {
    Person,
    /// An MCP client.
    Client,
    Autopilot,
    /// A bot in a match, built in or behind a webhook.
    Bot,
}

/// Whoever moves a snake, as viewers and rankings show them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Player {
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub kind: PlayerKind,
    /// Without a `player_id` this is unverified. With one it is that player's name, followed for
    /// an AI or the autopilot by a [label](Self::label).
    pub name: String,
    /// The player who gets the credit, if this is one who has joined the relay, or plays for one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub player_id: Option<PlayerId>,
    /// For an autopilot that has no `player_id`, the name of whoever switched it on.
    #[serde(default, rename = "for", skip_serializing_if = "Option::is_none")]
    pub plays_for: Option<String>,
}

impl Player {
    /// Someone who has not joined the relay, and is known only by `name`.
    pub fn new(kind: PlayerKind, name: impl Into<String>) -> Self {
        Self { kind, name: name.into(), player_id: None, plays_for: None }
    }

    /// The player of `account` in person or, with a `label`, something that plays for them.
    pub fn of(account: &Account, kind: PlayerKind, label: Option<&str>) -> Self {
        let name = match label {
            Some(label) => [&account.name, label].join(LABEL_SEPARATOR),
            None => account.name.clone(),
        };
        Self { player_id: Some(account.player_id.clone()), ..Self::new(kind, name) }
    }

    /// Whether both belong to one account, as a player and their AI do.
    pub fn shares_account(&self, other: &Self) -> bool {
        self.player_id.is_some() && self.player_id == other.player_id
    }

    /// What tells a player's AIs apart, such as `Claude` in `Amy · Claude`.
    pub fn label(&self) -> Option<&str> {
        self.owner_and_label().map(|(_, label)| label)
    }

    /// The name of whomever this AI or autopilot plays for.
    pub fn owner_name(&self) -> Option<&str> {
        self.owner_and_label().map(|(owner, _)| owner).or(self.plays_for.as_deref())
    }

    /// An account's name never holds the separator, so the first one is where the label begins.
    fn owner_and_label(&self) -> Option<(&str, &str)> {
        self.player_id.as_ref().and(self.name.split_once(LABEL_SEPARATOR))
    }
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
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arena {
    pub seats: Vec<Seat>,
    pub turn_timeout_s: u32,
    /// The length of a turn in real-time play. It is absent while an MCP client is alive, because
    /// the match is then in lockstep: each turn waits for every move, up to `turn_timeout_s`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pace_ms: Option<u32>,
    /// The time that a tournament gives a Battlesnake bot for a move, if that is not
    /// [`WEBHOOK_TIMEOUT_MS`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub move_timeout_ms: Option<u32>,
    /// The turn on which a retry of another match begins. Any other match begins on turn 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from_turn: Option<u32>,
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
    /// Whether its latest move was made for it. A note on that move is not the player's own.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub missed: bool,
    /// How long its Battlesnake bot took over its latest move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub latency_ms: Option<u32>,
    /// How its Battlesnake bot says that it looks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub customizations: Option<Customizations>,
}

impl Seat {
    /// Whether anyone may take it.
    pub fn is_open(&self) -> bool {
        self.player.is_none() && !self.reserved
    }
}
