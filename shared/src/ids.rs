//! Identifiers and keys. Each is a string in JSON and a type of its own in Rust, so that one cannot
//! be passed where another is meant.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Declares a newtype around `String`. Any string converts to it, because users supply these: one
/// that the relay never issued is simply not found.
macro_rules! string_newtype {
    ($(#[$attribute:meta])* $name:ident) => {
        $(#[$attribute])*
        #[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(transparent)]
        pub struct $name(String);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl From<String> for $name {
            fn from(text: String) -> Self {
                Self(text)
            }
        }

        impl From<&str> for $name {
            fn from(text: &str) -> Self {
                Self(text.to_owned())
            }
        }
    };
}

/// Declares a key, which is written `GAME_ID.SECRET` so that a key alone finds its room.
///
/// A key has no `Display` and its `Debug` omits the secret, so it cannot reach a log by accident.
macro_rules! key_newtype {
    ($(#[$attribute:meta])* $name:ident) => {
        string_newtype!($(#[$attribute])* $name);

        impl $name {
            pub fn new(game_id: &GameId, secret: &str) -> Self {
                Self(format!("{game_id}.{secret}"))
            }

            /// The game that this key claims to belong to, or `None` if it is malformed.
            pub fn game_id(&self) -> Option<GameId> {
                self.0.split_once('.').map(|(game_id, _)| game_id.into())
            }

            /// The part that nobody can guess, or `None` if the key is malformed.
            pub fn secret(&self) -> Option<&str> {
                self.0.split_once('.').map(|(_, secret)| secret)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($name))
                    .field("game_id", &self.game_id())
                    .finish_non_exhaustive()
            }
        }
    };
}

string_newtype! {
    /// The public identifier of one game or match.
    GameId
}

string_newtype! {
    /// The public identifier of a player who has joined the relay. It outlasts any rename.
    #[derive(Debug)]
    PlayerId
}

string_newtype! {
    /// The name of a race or a league.
    #[derive(Debug)]
    EventName
}

string_newtype! {
    /// The secret with which a page or a client acts as a player. It has no `Display`, and its
    /// `Debug` omits the secret.
    PlayerKey
}

string_newtype! {
    /// The secret with which a model's provider is asked. It has no `Display`, and its `Debug`
    /// omits the secret.
    ApiKey
}

key_newtype! {
    /// The secret that moves one snake of a match. Tools and messages call it `seat`.
    SeatKey
}

key_newtype! {
    /// The secret with which whoever opened a match can end it.
    HostKey
}

impl PlayerKey {
    /// Every key begins with this, so that a revoked key can be told from a wrong token.
    const PREFIX: &str = "player_";
    /// A word of this many characters after the prefix is taken for a key, or for most of one.
    const SHORTEST_SECRET: usize = 16;

    pub fn new(secret: &str) -> Self {
        Self(format!("{}{secret}", Self::PREFIX))
    }

    /// `text` as a key, if it has the form of one.
    pub fn recognize(text: &str) -> Option<Self> {
        text.starts_with(Self::PREFIX).then(|| text.into())
    }

    /// Replaces the secret of every key in `text` with an ellipsis.
    pub(crate) fn redact(text: &str) -> String {
        let mut pieces = text.split(Self::PREFIX);
        let mut redacted = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let rest = piece.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
            redacted.push_str(Self::PREFIX);
            if piece.len() - rest.len() >= Self::SHORTEST_SECRET {
                redacted.extend(["…", rest]);
            } else {
                redacted.push_str(piece);
            }
        }
        redacted
    }
}

impl fmt::Debug for PlayerKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PlayerKey").finish_non_exhaustive()
    }
}

impl fmt::Debug for ApiKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ApiKey").finish_non_exhaustive()
    }
}

/// Writes the id in quotes, with any control characters escaped, as `str` does.
impl fmt::Debug for GameId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.0, f)
    }
}

impl fmt::Display for GameId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl EventName {
    pub const DAILY_PREFIX: &str = "daily-";

    /// The name of the daily challenge of `date`, which is written as `2027-01-31`.
    pub fn of_day(date: impl fmt::Display) -> Self {
        Self(format!("{}{date}", Self::DAILY_PREFIX))
    }

    /// The date of the daily challenge that this names, if it names one.
    pub fn date(&self) -> Option<&str> {
        self.0.strip_prefix(Self::DAILY_PREFIX)
    }
}

impl fmt::Display for EventName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_id_is_formatted_as_its_text() {
        let game_id = GameId::from("g1");
        assert_eq!(format!("{game_id} {game_id:?}"), r#"g1 "g1""#);
    }

    #[test]
    fn a_key_names_its_game_and_keeps_its_secret_out_of_debug_output() {
        let key = SeatKey::new(&"g1".into(), "hunter2");
        assert_eq!(key.as_str(), "g1.hunter2");
        assert_eq!((key.game_id(), key.secret()), (Some("g1".into()), Some("hunter2")));
        assert!(!format!("{key:?}").contains("hunter2"));
        assert_eq!(SeatKey::from("no dot").game_id(), None);
    }

    #[test]
    fn a_players_key_is_redacted_and_other_words_are_not() {
        let key = PlayerKey::new("0123456789abcdefghjkmnpqrs");
        let text = format!("player_1 has {0}, 即{0}。", key.as_str());
        assert_eq!(PlayerKey::redact(&text), "player_1 has player_…, 即player_…。");
        assert!(!format!("{key:?}").contains("0123"));
    }
}
