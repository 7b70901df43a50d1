//! The secrets that a page holds.

use serde::{Deserialize, Serialize};
use snake_shared::{
    ids::{GameId, SeatKey},
    text::without_sentence_end,
};

/// Enough for every seat of a few matches at once.
const MAX_MATCH_KEYS: usize = 32;

/// The secrets that this page holds. The first three are the browser's, and the rest the tab's.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Keys {
    /// What the relay knows this browser by.
    pub browser: String,
    /// The last token that the relay accepted.
    pub token: Option<String>,
    /// Oldest first.
    pub matches: Vec<MatchKey>,
    /// What the relay knows this tab by, when it connects again.
    pub tab: String,
    /// A link's token, until the relay has accepted one.
    pub offered_token: Option<String>,
    /// The key of the seat that this tab has, or that is kept for it.
    pub seat: Option<SeatKey>,
    /// A guest link's key, until the relay has said what it opens.
    pub offered_seat: Option<SeatKey>,
}

/// A key that outlives the tab that was given it. It is stored, so its fields keep their names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchKey {
    pub game_id: GameId,
    /// The snake that it moves. The host's key has none.
    pub snake: Option<usize>,
    pub key: String,
}

impl Keys {
    /// The tokens to present, in order. A relay has only one, so no link replaces one that works.
    pub(super) fn tokens(&self) -> Vec<String> {
        let offered = self.offered_token.as_deref();
        let tokens = [self.token.as_deref(), offered, offered.map(without_sentence_end)];
        let mut tokens = Vec::from_iter(tokens.into_iter().flatten().map(str::to_owned));
        tokens.dedup();
        tokens
    }
}

/// The same room every time, so that an AI that was set up for it goes on playing there.
pub fn own_room(browser: &str) -> String {
    // The id is a long random number, whose first and last digits are the least even.
    format!("room-{}", browser.get(2..8).unwrap_or(browser))
}

impl MatchKey {
    pub fn add_to(self, keys: &mut Vec<Self>) {
        keys.retain(|known| *known != self);
        keys.push(self);
        keys.drain(..keys.len().saturating_sub(MAX_MATCH_KEYS));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_is_read_and_written() {
        let stored = r#"[{"game_id":"g","snake":null,"key":"g.host"},{"game_id":"g","snake":1,"key":"g.seat"}]"#;
        let keys: Vec<MatchKey> = serde_json::from_str(stored).unwrap();
        assert_eq!(serde_json::to_string(&keys).unwrap(), stored);
    }

    #[test]
    fn only_the_latest_keys_are_kept_each_once() {
        let key = |game: usize| MatchKey {
            game_id: game.to_string().into(),
            snake: None,
            key: "k".into(),
        };
        let mut keys = Vec::new();
        (0..40).chain([39]).for_each(|game| key(game).add_to(&mut keys));
        assert_eq!(keys, Vec::from_iter((8..40).map(key)));
    }
}
