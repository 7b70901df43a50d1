//! Refusals, as they travel.

use std::fmt;

use serde::{Deserialize, Serialize, de::value};

/// Why something was refused: a stable `code`, and the cause and remedy in English.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Problem {
    /// A [`RefusalCode`], as text, since a later relay may have codes that this release has not.
    pub code: String,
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
}

impl Problem {
    pub fn new(code: RefusalCode, message: impl Into<String>) -> Self {
        Self { code: code.to_string(), message: message.into() }
    }

    /// The code, if this release knows it.
    pub fn known_code(&self) -> Option<RefusalCode> {
        RefusalCode::deserialize(value::StrDeserializer::<value::Error>::new(&self.code)).ok()
    }
}

/// As it is written on the wire.
impl fmt::Display for RefusalCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_travels_as_text_and_an_unknown_one_is_kept() {
        let problem = Problem::new(RefusalCode::MatchFull, "why");
        assert_eq!(problem.code, "match_full");
        assert_eq!(problem.known_code(), Some(RefusalCode::MatchFull));
        assert_eq!(Problem { code: "added_later".into(), ..problem }.known_code(), None);
    }
}
