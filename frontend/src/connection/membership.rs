//! The player that this browser is, if it has joined the relay.

use serde::{Deserialize, Serialize};
use snake_shared::{
    ids::PlayerKey,
    wire::{Account, OwnSeat, RoomState},
};

use crate::bests::Bests;

/// What the browser keeps of its player. The field names are a stored format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Login {
    pub key: PlayerKey,
    /// The player's home room. It is `None` once the relay has refused the key.
    ///
    /// A refused key is kept and offered again, because another data folder may have been served at
    /// this address for a while.
    pub room: Option<String>,
}

/// The stored login, and what the relay has said about its player.
#[derive(Debug, Default)]
pub struct Membership {
    pub login: Option<Login>,
    /// Absent until the relay has accepted the key.
    pub account: Option<Account>,
    /// The player's seats in all rooms. Absent until the relay has first listed them.
    pub seats: Option<Vec<OwnSeat>>,
    pub bests: Bests,
}

impl Membership {
    pub fn of(login: Option<Login>) -> Self {
        Self { login, ..Self::default() }
    }

    /// The home room of a player whose key has not been refused.
    pub fn home(&self) -> Option<&str> {
        self.login.as_ref()?.room.as_deref()
    }

    pub fn is_player(&self) -> bool {
        self.home().is_some()
    }

    /// The key of a player whose key has not been refused.
    pub fn key(&self) -> Option<&PlayerKey> {
        self.login.as_ref().filter(|login| login.room.is_some()).map(|login| &login.key)
    }

    /// Whether `account` is this browser's player.
    pub fn is(&self, account: &Account) -> bool {
        self.home() == Some(&account.room)
    }

    /// Whether this browser's player is the owner of `room`.
    pub fn owns(&self, room: &RoomState) -> bool {
        room.owner.as_ref().is_some_and(|owner| self.is(owner))
    }

    /// Records whom the relay has welcomed. Returns the login if that has changed it.
    pub(super) fn welcome(&mut self, account: Option<Account>) -> Option<Login> {
        let room = account.as_ref().map(|account| account.room.clone());
        if account.is_none() {
            self.seats = None;
            self.bests = Bests::default();
        }
        self.account = account;
        let login = self.login.as_mut().filter(|login| login.room != room)?;
        login.room = room;
        Some(login.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_is_read_and_written() {
        let stored = r#"{"key":"player_k","room":"home-1"}"#;
        let login: Login = serde_json::from_str(stored).unwrap();
        assert_eq!(serde_json::to_string(&login).unwrap(), stored);
        assert_eq!(Membership::of(Some(login)).home(), Some("home-1"));
    }
}
