//! The changes that are not a game's.

use rusqlite::Connection;
use snake_game::refusal::Refusal;

use crate::{AccountEdit, EventEdit, StoreError};

/// A change that is checked and made in one transaction, and is on the disk before it is reported.
#[derive(Clone, Debug)]
pub enum Edit {
    Account(AccountEdit),
    Event(EventEdit),
}

impl Edit {
    /// Makes the change, or returns why it is not allowed.
    pub(crate) fn apply(&self, db: &Connection) -> Result<Result<(), Refusal>, StoreError> {
        match self {
            Self::Account(edit) => Ok(edit.apply(db)?),
            Self::Event(edit) => edit.apply(db),
        }
    }
}

impl From<AccountEdit> for Edit {
    fn from(edit: AccountEdit) -> Self {
        Self::Account(edit)
    }
}

impl From<EventEdit> for Edit {
    fn from(edit: EventEdit) -> Self {
        Self::Event(edit)
    }
}
