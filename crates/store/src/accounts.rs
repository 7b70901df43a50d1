//! The accounts of the players who have joined, and the join code.

use rusqlite::{Connection, OptionalExtension, Row, params};
use snake_game::{Accounts, KeyHash, refusal::Refusal};
use snake_shared::{
    ids::PlayerId,
    names::LABEL_SEPARATOR,
    wire::{Account, Player},
};

use crate::{error::StoreError, read::Reader};

/// A change to the accounts. It is checked in the transaction that makes it, because the relay and
/// `snake-mcp players` both write.
#[derive(Clone, Debug)]
pub enum AccountEdit {
    /// Adds a player, unless there are `max_players` already.
    Add {
        account: Account,
        key_hash: KeyHash,
        max_players: usize,
    },
    Rename {
        player_id: PlayerId,
        name: String,
    },
    ReplaceKey {
        player_id: PlayerId,
        key_hash: KeyHash,
    },
    Remove(PlayerId),
    SetJoinCode(String),
}

impl AccountEdit {
    /// Makes the change, or returns the refusal for a taken name, an unknown player or a full
    /// relay.
    pub(crate) fn apply(&self, db: &Connection) -> rusqlite::Result<Result<(), Refusal>> {
        if let Err(refusal) = self.check(&load(db)?) {
            return Ok(Err(refusal));
        }
        match self {
            Self::Add { account: Account { player_id, name, room }, key_hash, .. } => db.execute(
                "INSERT INTO accounts VALUES (?, ?, ?, ?)",
                params![player_id.as_str(), name, room, key_hash.0],
            ),
            Self::Rename { player_id, name } => db.execute(
                "UPDATE accounts SET name = ? WHERE player_id = ?",
                [name, player_id.as_str()],
            ),
            Self::ReplaceKey { player_id, key_hash } => db.execute(
                "UPDATE accounts SET key_hash = ? WHERE player_id = ?",
                params![key_hash.0, player_id.as_str()],
            ),
            Self::Remove(player_id) => db.execute(
                "UPDATE accounts SET key_hash = NULL WHERE player_id = ?",
                [player_id.as_str()],
            ),
            Self::SetJoinCode(code) => {
                db.execute("INSERT OR REPLACE INTO join_code (rowid, code) VALUES (1, ?)", [code])
            }
        }?;
        Ok(Ok(()))
    }

    fn check(&self, accounts: &Accounts) -> Result<(), Refusal> {
        let exists = |player_id| match accounts.active(player_id) {
            Some(_) => Ok(()),
            None => Err(Refusal::NotFound("That player has been removed.".to_owned())),
        };
        let may_have = |player_id: &PlayerId, name: &str| match accounts.named(name) {
            Some(other) if other.player_id != *player_id => {
                Err(Refusal::NameTaken(name.to_owned()))
            }
            _ => Ok(()),
        };
        match self {
            Self::Add { max_players, .. } if accounts.count() >= *max_players => {
                Err(Refusal::PlayerLimit(*max_players))
            }
            Self::Add { account, .. } => may_have(&account.player_id, &account.name),
            Self::Rename { player_id, name } => exists(player_id).and(may_have(player_id, name)),
            Self::ReplaceKey { player_id, .. } | Self::Remove(player_id) => exists(player_id),
            Self::SetJoinCode(_) => Ok(()),
        }
    }
}

impl Reader<'_> {
    pub fn accounts(self) -> Result<Accounts, StoreError> {
        Ok(load(self.0)?)
    }

    /// The code that admits new players. There is none until the relay has been shared.
    pub fn join_code(self) -> Result<Option<String>, StoreError> {
        self.optional("SELECT code FROM join_code", [], |row| row.get(0))
    }

    /// Replaces the names that `players` were saved under with those that their accounts have now.
    ///
    /// A player without an id needs no query, so this also works on a store that has no accounts.
    pub(crate) fn refresh_names<'a>(
        self,
        players: impl IntoIterator<Item = &'a mut Player>,
    ) -> rusqlite::Result<()> {
        for player in players {
            let Some(player_id) = &player.player_id else { continue };
            let mut query = self.0.prepare_cached("SELECT * FROM accounts WHERE player_id = ?")?;
            if let Some(account) =
                query.query_one([player_id.as_str()], decode_account).optional()?
            {
                *player = Player::of(&account, player.kind, player.label());
            }
        }
        Ok(())
    }
}

/// The SQL condition that a player matches the parameter `:name`, ignoring the case of ASCII
/// letters. A player's name alone matches their AIs too.
///
/// The arguments are SQL expressions: the player's id, which is '' without an account, the name
/// that they claim without one, and their label with one.
pub fn matches_name(player_id: &str, claimed_name: &str, label: &str) -> String {
    format!(
        "CASE {player_id} WHEN '' THEN {claimed_name} = :name COLLATE NOCASE
         ELSE EXISTS (
             SELECT 1 FROM accounts AS owner WHERE owner.player_id = {player_id}
             AND :name COLLATE NOCASE IN (owner.name, owner.name || '{LABEL_SEPARATOR}' || {label})
         ) END"
    )
}

pub fn decode_account(row: &Row<'_>) -> rusqlite::Result<Account> {
    Ok(Account {
        player_id: row.get::<_, String>("player_id")?.into(),
        name: row.get("name")?,
        room: row.get("room")?,
    })
}

fn load(db: &Connection) -> rusqlite::Result<Accounts> {
    let decode = |row: &Row<'_>| {
        Ok((decode_account(row)?, row.get::<_, Option<_>>("key_hash")?.map(KeyHash)))
    };
    db.prepare_cached("SELECT * FROM accounts")?.query_map([], decode)?.collect()
}
