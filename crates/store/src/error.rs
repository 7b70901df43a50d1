//! The store's errors.

use std::{io, path::PathBuf};

use rusqlite::ErrorCode;
use snake_game::refusal::Refusal;

use crate::FILE_NAME;

/// Why the store cannot be used. Each message completes a sentence that begins "the store".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StoreError {
    #[error(
        "is damaged ({0}) and was left as it is: put a backup in its place with \
         `snake-mcp games restore`, or move it away"
    )]
    Damaged(String),
    #[error("is another program's database and was left as it is: choose another --data-dir")]
    Foreign,
    #[error(
        "has schema version {found}, from a newer snake-mcp; this one reads up to {known}. \
         It was left as it is: upgrade snake-mcp"
    )]
    Newer { found: usize, known: usize },
    #[error("is in use by an older snake-mcp: stop that one first")]
    HeldByOlder,
    #[error("does not exist: no game has been played with this --data-dir, or it was deleted")]
    Missing,
    #[error(
        "or its log was deleted, moved or replaced while the relay ran: put it back, or restart \
         snake-mcp"
    )]
    Moved,
    #[error("was overwritten while the relay ran: restart snake-mcp")]
    Overwritten,
    #[error("is locked by another program")]
    Locked,
    #[error("cannot be written: the disk is full")]
    Full,
    #[error("cannot be written: the file or its disk is read-only")]
    ReadOnly,
    #[error("cannot be used ({0}): the disk may be full, read-only or failing")]
    Io(String),
    #[error("is closed")]
    Closed,
}

/// A [`StoreError`] with the path of the file, for messages to the operator.
#[derive(Debug, thiserror::Error)]
#[error("the store {} {cause}", path.display())]
pub struct StoreFileError {
    pub(crate) path: PathBuf,
    pub cause: StoreError,
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => Self::Full,
            Some(ErrorCode::ReadOnly) => Self::ReadOnly,
            Some(ErrorCode::DatabaseBusy) => Self::Locked,
            // An error without a code is not from SQLite: it is a value that cannot be decoded.
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) | None => {
                Self::Damaged(error.to_string())
            }
            Some(_) => Self::Io(error.to_string()),
        }
    }
}

impl From<io::Error> for StoreError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::StorageFull => Self::Full,
            io::ErrorKind::ReadOnlyFilesystem => Self::ReadOnly,
            _ => Self::Io(error.to_string()),
        }
    }
}

impl From<StoreError> for Refusal {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Closed => Self::Unavailable,
            _ => Self::Storage(format!("The store {FILE_NAME} {error}")),
        }
    }
}
