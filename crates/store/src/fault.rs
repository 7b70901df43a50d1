//! What can go wrong with the store's file.

use std::{io, path::PathBuf};

use rusqlite::ErrorCode;
use snake_game::refusal::Refusal;

pub const FILE_NAME: &str = "games.sqlite";

/// Why the store cannot be used, in words that follow its name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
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

/// A fault, with the file that has it.
#[derive(Debug, thiserror::Error)]
#[error("the store {} {fault}", path.display())]
pub struct StoreError {
    pub(super) path: PathBuf,
    pub fault: Fault,
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => Self::Full,
            Some(ErrorCode::ReadOnly) => Self::ReadOnly,
            Some(ErrorCode::DatabaseBusy) => Self::Locked,
            // Without a code, SQLite was content and it is the value that cannot be decoded.
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) | None => {
                Self::Damaged(error.to_string())
            }
            Some(_) => Self::Io(error.to_string()),
        }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::StorageFull => Self::Full,
            io::ErrorKind::ReadOnlyFilesystem => Self::ReadOnly,
            _ => Self::Io(error.to_string()),
        }
    }
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Closed => Self::Unavailable,
            _ => Self::Storage(format!("The store {FILE_NAME} {fault}")),
        }
    }
}
