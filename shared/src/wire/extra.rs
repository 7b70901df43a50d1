//! More of the socket's messages. Each reads as `Unknown` in [`ClientMessage`] or [`ServerMessage`].
//!
//! New messages go here, since programs may match on every variant of those two enums.
//!
//! [`ClientMessage`]: super::ClientMessage
//! [`ServerMessage`]: super::ServerMessage

use serde::{Deserialize, Serialize};

use super::Player;
use crate::engine::{Position, Seed};

/// More that a page sends to the relay.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ExtraClientMessage {
    /// Whether this page's steps from now on each wait for a key. The rankings mark such games.
    Pace {
        step_by_step: bool,
    },
    /// Random words by which this page's play stays its own: `id` lasts through reloads, and
    /// `browser` is the same in all the tabs of one browser.
    Tab {
        id: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        browser: Option<String>,
    },
    /// Asks for a `pong`.
    Ping,
    /// Asks how the room's game counts for this page, or for a `seat` of its match.
    GetStanding {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        seat: Option<String>,
    },
    /// Halts the autopilot without taking its snake, or lets it go on.
    PauseAutopilot {
        game_id: String,
        paused: bool,
    },
    /// As `invite`, for an MCP client.
    InviteClient,
    GetKeptSeats,
    /// Asks for `seated` again, if this tab took a seat and the answer was lost.
    FindSeat,
    /// Opens a lobby's seat that a bot has or that is kept. Its invitation stops working.
    FreeSeat {
        game_id: String,
        snake: usize,
    },
    /// Ends a match whose host key this page has not got.
    EndMatch {
        game_id: String,
    },
    /// Opens a lobby like that of a finished match, with its bots in it and its players' seats kept.
    Rematch {
        game_id: String,
    },
    /// As `start`, for an unranked game that goes on from `position` with the food of `seed`.
    StartFrom {
        position: Position,
        seed: Seed,
        #[serde(default)]
        take_over: bool,
    },
    #[serde(other)]
    Unknown,
}

/// More that the relay sends to a viewer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ExtraServerMessage {
    /// Answers `ping`, after all that came of this socket's earlier messages.
    Pong,
    /// How long a match stays on `turn`: a lockstep turn at most, or the countdown to real time.
    Deadline { turn: u32, ms_left: u32 },
    /// Answers `get_kept_seats`.
    KeptSeats { seats: Vec<KeptSeat> },
    /// Answers `get_standing`.
    Standing(PageStanding),
    #[serde(other)]
    Unknown,
}

/// A seat of a lobby that waits for someone in particular.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KeptSeat {
    pub snake: usize,
    #[serde(flatten)]
    pub kept_for: KeptFor,
}

/// Whom a seat waits for. A `seat` is the key that they are to be sent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "for", rename_all = "snake_case")]
pub enum KeptFor {
    Person {
        seat: String,
    },
    Client {
        seat: String,
    },
    /// The player who had it in the match before, whose key still opens it.
    Rematch {
        player: Player,
    },
}

/// How a room's game counts for the page that asks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct PageStanding {
    pub game_id: String,
    /// Whether this tab has driven it, or switched its autopilot on.
    pub has_played: bool,
    /// Whether it is a second try that this browser started and that nobody else has played.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_own_retry: bool,
    /// Its score, if every move came from this browser and the autopilot was never on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unaided_score: Option<u32>,
    /// Once it is over: the place of a classic game, or of the seat's player, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<(Ranking, u32)>,
}

/// One of the lists of [`Rankings`](super::Rankings).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ranking {
    People,
    Clients,
    Autopilot,
    Arena,
}
