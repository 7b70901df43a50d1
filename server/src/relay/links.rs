//! Links into the page.

use serde::{Deserialize, Serialize};
use snake_shared::{
    ids::{EventName, GameId},
    names::RoomName,
};
use url::{Url, form_urlencoded::byte_serialize};

/// The page's address as one caller reaches it, and the links that follow from that.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Links {
    page: String,
    /// Whether the bare address would take some readers to their own room, and not to `main`.
    #[serde(skip)]
    pub(super) has_players: bool,
}

impl Links {
    pub fn under(page: &Url) -> Self {
        Self { page: page.to_string(), has_players: false }
    }

    /// The link to a room's page.
    pub fn watch(&self, room: &str) -> String {
        if room == RoomName::default().as_str() && !self.has_players {
            self.page.clone()
        } else {
            self.with_query("room", room)
        }
    }

    pub fn replay(&self, game_id: &GameId) -> String {
        self.with_query("replay", game_id.as_str())
    }

    /// The link to a game's replay, paused on `turn`.
    pub fn turn(&self, game_id: &GameId, turn: u32) -> String {
        format!("{}&turn={turn}", self.replay(game_id))
    }

    /// The address of the `/move` request that `snake` had on `turn`.
    pub fn request(&self, game_id: &GameId, turn: u32, snake: usize) -> String {
        format!("{}api/games/{game_id}/request?turn={turn}&snake={snake}", self.page)
    }

    pub fn event(&self, name: &EventName) -> String {
        self.with_query("event", name.as_str())
    }

    pub fn wall(&self) -> String {
        self.with_query("view", "live")
    }

    fn with_query(&self, name: &str, value: &str) -> String {
        let value: String = byte_serialize(value.as_bytes()).collect();
        format!("{}?{name}={value}", self.page)
    }
}
