//! A refusal, as tool results, sockets and HTTP responses carry it.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Why something was refused: a stable `code`, and the cause and remedy in English.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Problem {
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub code: RefusalCode,
    pub message: String,
}

/// The kinds of refusal that programs tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RefusalCode {
    BadMessage,
    BadArgument,
    BadRoom,
    Unauthorized,
    Forbidden,
    NoGame,
    GameOver,
    StaleGame,
    WrongTurn,
    Reversal,
    NotDriver,
    MatchInProgress,
    NoMatch,
    MatchFull,
    NotStarted,
    BadSeat,
    Eliminated,
    AlreadyMoved,
    NotHost,
    UnknownBot,
    RoomLimit,
    SocketLimit,
    TooLarge,
    TooSlow,
    Storage,
    NotFound,
    Unavailable,
    GameRunning,
    NotOwner,
    NameTaken,
    BadName,
    BadCode,
    PlayerLimit,
    RateLimited,
    NoModel,
    EventOpen,
    EventStarted,
    EventClosed,
    AlreadyEntered,
    NoAttempts,
    EventFull,
}

impl Problem {
    pub fn new(code: RefusalCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }
}

/// Writes the code as it is on the wire, such as `match_full`.
impl fmt::Display for RefusalCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl RefusalCode {
    /// Whether the relay is at fault and not the request, so that a retry may succeed.
    pub fn is_outage(self) -> bool {
        matches!(self, Self::Storage | Self::Unavailable)
    }
}
