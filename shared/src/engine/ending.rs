//! How a snake dies, and how a game ends.

use serde::{Deserialize, Serialize};

/// Why a game is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EndReason {
    Wall,
    #[serde(rename = "self")]
    OwnBody,
    /// The board is full.
    Won,
    /// The autopilot reached the score that it was asked for.
    Target,
    /// A player or a new game ended it, or it reached the size limit of a saved game.
    Stopped,
    /// The autopilot found no move that leads to the food.
    Stuck,
    /// One snake of a match is left.
    LastAlive,
    /// The last snakes died on the same turn.
    Draw,
    /// No snake is left in a match that goes on until then, as a solo match does.
    Eliminated,
    /// A match reached [`ARENA_MAX_TURNS`](super::ARENA_MAX_TURNS).
    TurnLimit,
    /// The lobby never filled.
    Expired,
}

impl EndReason {
    /// Whether something other than the rules ended the game. A replay of the moves cannot
    /// reproduce such an ending.
    pub fn is_external(self) -> bool {
        matches!(self, Self::Target | Self::Stopped | Self::Stuck | Self::Expired)
    }

    /// Whether the snake of a classic game died.
    pub fn is_death(self) -> bool {
        matches!(self, Self::Wall | Self::OwnBody)
    }
}

/// Why a snake died.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Wall,
    #[serde(rename = "self")]
    OwnBody,
    /// Another snake's body.
    Body,
    HeadToHead,
    Starved,
    /// A hazard took the last of its health.
    Hazard,
}

/// When and why a snake died.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Death {
    pub cause: Cause,
    pub turn: u32,
    /// The seat of the other snake in a collision.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<usize>,
}
