//! What can go wrong with the store's file.

use rusqlite::ErrorCode;

use crate::refusal::Refusal;

pub const FILE_NAME: &str = "games.sqlite";

/// Why the store cannot be used, in words that follow its name.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Fault {
    #[error("is damaged ({0}) and was left as it is: restore a backup, or move it away")]
    Damaged(String),
    #[error("is another program's database and was left as it is: choose another --data-dir")]
    Foreign,
    #[error(
        "has schema version {found}, from a newer snake-mcp; this one reads up to {known}. \
         It was left as it is: upgrade snake-mcp"
    )]
    Newer { found: usize, known: usize },
    #[error("cannot be written: the disk is full")]
    Full,
    #[error("cannot be written: the file or its disk is read-only")]
    ReadOnly,
    #[error("cannot be used ({0}): the disk may be full, read-only or failing")]
    Io(String),
    #[error("is closed")]
    Closed,
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => Self::Full,
            Some(ErrorCode::ReadOnly) => Self::ReadOnly,
            // Without a code, SQLite was content and it is the value that cannot be decoded.
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) | None => {
                Self::Damaged(error.to_string())
            }
            Some(_) => Self::Io(error.to_string()),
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
