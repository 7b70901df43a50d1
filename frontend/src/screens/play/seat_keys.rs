//! The keys to seats and matches that the browser holds.

use serde::{Deserialize, Serialize};
use snake_shared::ids::{GameId, HostKey, SeatKey};

/// This is enough for every seat of a few matches at once.
const MAX_MATCH_KEYS: usize = 32;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SeatKeys {
    /// The key of the seat that this tab has, or that is kept for it.
    pub own: Option<SeatKey>,
    /// The key of a guest link, which is kept until the relay has said what it opens.
    pub offered: Option<SeatKey>,
    /// The keys that any tab of this browser was given, oldest first.
    pub matches: Vec<MatchKey>,
}

impl SeatKeys {
    pub(super) fn host_of(&self, wanted: &GameId) -> Option<&HostKey> {
        self.matches.iter().find_map(|key| match key {
            MatchKey::Host { game_id, key } if game_id == wanted => Some(key),
            _ => None,
        })
    }

    /// The seat keys among `matches`, oldest first, each with its game and its snake.
    pub(super) fn seats(&self) -> impl DoubleEndedIterator<Item = (&GameId, usize, &SeatKey)> {
        self.matches.iter().filter_map(|key| match key {
            MatchKey::Seat { game_id, snake, key } => Some((game_id, *snake, key)),
            MatchKey::Host { .. } => None,
        })
    }
}

/// A key that outlives the tab that was given it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "StoredKey", into = "StoredKey")]
pub enum MatchKey {
    Host { game_id: GameId, key: HostKey },
    Seat { game_id: GameId, snake: usize, key: SeatKey },
}

impl MatchKey {
    /// Makes this the newest of `keys`, and drops the oldest beyond the limit.
    pub fn add_to(self, keys: &mut Vec<Self>) {
        keys.retain(|known| *known != self);
        keys.push(self);
        keys.drain(..keys.len().saturating_sub(MAX_MATCH_KEYS));
    }
}

/// A [`MatchKey`] as local storage holds it. A host's key has no snake.
#[derive(Serialize, Deserialize)]
struct StoredKey {
    game_id: GameId,
    snake: Option<usize>,
    key: String,
}

impl From<StoredKey> for MatchKey {
    fn from(StoredKey { game_id, snake, key }: StoredKey) -> Self {
        match snake {
            Some(snake) => Self::Seat { game_id, snake, key: key.into() },
            None => Self::Host { game_id, key: key.into() },
        }
    }
}

impl From<MatchKey> for StoredKey {
    fn from(key: MatchKey) -> Self {
        match key {
            MatchKey::Host { game_id, key } => {
                Self { game_id, snake: None, key: key.as_str().to_owned() }
            }
            MatchKey::Seat { game_id, snake, key } => {
                Self { game_id, snake: Some(snake), key: key.as_str().to_owned() }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_is_read_and_written() {
        let stored = r#"[{"game_id":"g","snake":null,"key":"g.host"},{"game_id":"g","snake":1,"key":"g.seat"}]"#;
        let keys: Vec<MatchKey> = serde_json::from_str(stored).unwrap();
        assert!(matches!(keys[..], [MatchKey::Host { .. }, MatchKey::Seat { snake: 1, .. }]));
        assert_eq!(serde_json::to_string(&keys).unwrap(), stored);
    }

    #[test]
    fn only_the_latest_keys_are_kept_each_once() {
        let key =
            |game: usize| MatchKey::Host { game_id: game.to_string().into(), key: "k".into() };
        let mut keys = Vec::new();
        for game in (0..40).chain([39]) {
            key(game).add_to(&mut keys);
        }
        assert_eq!(keys, (8..40).map(key).collect::<Vec<_>>());
    }
}
