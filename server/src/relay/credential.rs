//! Authentication: what a caller has presented, and who that makes it.

use serde::{Deserialize, Serialize};
use snake_game::{KeyHash, permission::Role, refusal::Refusal, secret};
use snake_shared::{
    ids::{PlayerKey, SeatKey},
    wire::Account,
};

use super::running::Relay;

/// What a client has presented. A key is checked again on every call, so revoking it takes effect
/// on connections that are already open.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Credential {
    /// The token, or nothing where no token is needed.
    Operator,
    Player(PlayerKey),
    /// The key of one seat in a match.
    Guest(SeatKey),
    None,
}

/// Who a caller has proved to be.
pub struct Authority {
    pub role: Role,
    pub account: Option<Account>,
}

impl Credential {
    /// The credential of a process on the relay's own data folder. It could read the token there,
    /// so it is the operator unless it asks to be a player.
    pub fn local(key: Option<PlayerKey>) -> Self {
        key.map_or(Self::Operator, Self::Player)
    }

    pub fn role(&self) -> Role {
        if matches!(self, Self::Operator) { Role::Operator } else { Role::User }
    }

    pub fn seat_key(&self) -> Option<&SeatKey> {
        if let Self::Guest(key) = self { Some(key) } else { None }
    }

    /// The hash of a player's key.
    pub fn key_hash(&self) -> Option<KeyHash> {
        if let Self::Player(key) = self { Some(KeyHash::of(key)) } else { None }
    }
}

impl Relay {
    /// What a bearer token claims to be. A player's key and a seat key have yet to be checked.
    ///
    /// A player's key is never the operator's, even where no token is needed. Otherwise a revoked
    /// key would gain rights.
    pub fn classify(&self, offered: Option<&str>) -> Credential {
        let is_token = self
            .token
            .as_ref()
            .zip(offered)
            .is_some_and(|(token, offered)| secret::matches(token, offered));
        match offered.and_then(PlayerKey::recognize) {
            _ if is_token => Credential::Operator,
            Some(key) => Credential::Player(key),
            None if self.token.is_none() => Credential::Operator,
            None => offered.map_or(Credential::None, |key| Credential::Guest(key.into())),
        }
    }

    /// Checks a player's key. A guest's seat key is left for its room to check.
    pub fn authenticate(&self, credential: &Credential) -> Result<Authority, Refusal> {
        let players = &self.services().players;
        let account = credential.key_hash().map(|hash| players.authenticate(&hash)).transpose()?;
        Ok(Authority { role: credential.role(), account })
    }
}
