//! The players who have joined a relay.

use std::collections::HashMap;

use sha2::{Digest, Sha256};
use snake_shared::{
    ids::{PlayerId, PlayerKey},
    names::{LABEL_SEPARATOR, folded},
    wire::{Account, Player},
};

/// The SHA-256 digest of a [`PlayerKey`], which is all that the relay keeps of it.
///
/// A key has 130 random bits, so its hash needs neither a salt nor to be slow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KeyHash(pub [u8; 32]);

impl KeyHash {
    pub fn of(key: &PlayerKey) -> Self {
        Self(Sha256::digest(key.as_str()).into())
    }
}

/// An immutable snapshot of every account.
///
/// A removed player has no key, and their name is free again. They are still found by their id,
/// because their games keep their last name.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Accounts {
    by_id: HashMap<PlayerId, Account>,
    by_home_room: HashMap<String, PlayerId>,
    by_key: HashMap<KeyHash, PlayerId>,
    by_folded_name: HashMap<String, PlayerId>,
}

/// Collects accounts, each with the hash of its key unless the player has been removed.
impl FromIterator<(Account, Option<KeyHash>)> for Accounts {
    fn from_iter<T: IntoIterator<Item = (Account, Option<KeyHash>)>>(rows: T) -> Self {
        let mut accounts = Self::default();
        for (account, key_hash) in rows {
            let id = account.player_id.clone();
            if let Some(key_hash) = key_hash {
                accounts.by_key.insert(key_hash, id.clone());
                accounts.by_folded_name.insert(folded(&account.name), id.clone());
            }
            accounts.by_home_room.insert(account.room.clone(), id.clone());
            accounts.by_id.insert(id, account);
        }
        accounts
    }
}

impl Accounts {
    /// The account with this id, even if its player has been removed.
    pub fn get(&self, player_id: &PlayerId) -> Option<&Account> {
        self.by_id.get(player_id)
    }

    /// The account with this id, unless its player has been removed.
    pub fn active(&self, player_id: &PlayerId) -> Option<&Account> {
        let account = self.get(player_id)?;
        self.named(&account.name).filter(|namesake| namesake.player_id == *player_id)
    }

    pub fn with_key(&self, key_hash: &KeyHash) -> Option<&Account> {
        self.get(self.by_key.get(key_hash)?)
    }

    /// The player whose name is `name`, once both are [`folded`].
    pub fn named(&self, name: &str) -> Option<&Account> {
        self.get(self.by_folded_name.get(&folded(name))?)
    }

    /// Every player who has not been removed, in order of their names.
    pub fn list(&self) -> Vec<Account> {
        let ids = self.by_key.values();
        let mut accounts: Vec<_> = ids.filter_map(|id| self.get(id)).cloned().collect();
        accounts.sort_by_cached_key(|account| folded(&account.name));
        accounts
    }

    /// How many players there are, apart from the removed ones.
    pub fn count(&self) -> usize {
        self.by_key.len()
    }

    pub(crate) fn at_home_in(&self, room: &str) -> Option<&Account> {
        self.get(self.by_home_room.get(room)?)
    }

    /// Whether someone who called themselves `name` would pass for a player, or for their AI.
    pub(crate) fn is_impersonated_by(&self, name: &str) -> bool {
        let before_label = name.split(LABEL_SEPARATOR.trim()).next();
        [name].into_iter().chain(before_label).any(|name| self.named(name).is_some())
    }

    /// Gives `player` the current name of their account, and returns whether that is a change.
    pub fn refresh_name(&self, player: &mut Player) -> bool {
        let Some(account) = player.player_id.as_ref().and_then(|id| self.get(id)) else {
            return false;
        };
        let current = Player::of(account, player.kind, player.label());
        std::mem::replace(player, current) != *player
    }
}
