//! Opens a store for administration.

use std::{
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use rusqlite::Connection;
use snake_game::refusal::Refusal;

use crate::{
    FILE_NAME,
    edit::Edit,
    error::{StoreError, StoreFileError},
    open,
    read::Reader,
    schema,
    write_connection::in_transaction,
};

/// Whether a [`StoreAdmin`] will change the store.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// An older store is not migrated, so that it can be backed up before an upgrade.
    Read,
    /// An older store is migrated first.
    Write,
}

/// A connection to a store that a relay may be using too.
///
/// # Errors
///
/// Every operation fails with a [`StoreFileError`] if the store cannot be read or written.
pub struct StoreAdmin {
    db: Connection,
    path: PathBuf,
}

impl StoreAdmin {
    /// Checks that `folder` has a store, without creating anything.
    ///
    /// # Errors
    ///
    /// The cause is [`StoreError::Missing`] if the file is absent or empty.
    pub fn ensure_exists(folder: &Path) -> Result<(), StoreFileError> {
        let path = folder.join(FILE_NAME);
        match fs::metadata(&path) {
            Ok(file) if file.len() > 0 => Ok(()),
            Err(error) if error.kind() != ErrorKind::NotFound => {
                Err(StoreFileError { path, cause: error.into() })
            }
            _ => Err(StoreFileError { path, cause: StoreError::Missing }),
        }
    }

    /// Opens the store in `folder`. `is_exclusive` says that the caller holds the lock which keeps
    /// relays out. Only then is the store migrated, or a WAL of another file set aside.
    ///
    /// # Errors
    ///
    /// Fails if the store is missing or unusable, or needs a migration while a relay has it open.
    pub fn open(folder: &Path, access: Access, is_exclusive: bool) -> Result<Self, StoreFileError> {
        Self::ensure_exists(folder)?;
        let path = folder.join(FILE_NAME);
        match connect(&path, access, is_exclusive) {
            Ok(db) => Ok(Self { db, path }),
            Err(cause) => Err(StoreFileError { path, cause }),
        }
    }

    /// Creates an empty store in `folder` unless it has one. The caller must hold the lock which
    /// keeps relays out.
    pub fn create(folder: &Path) -> Result<(), StoreFileError> {
        let path = folder.join(FILE_NAME);
        open::for_writing(&path).map(drop).map_err(|cause| StoreFileError { path, cause })
    }

    /// Runs `query` on one snapshot of the store.
    pub fn read<T>(
        &self,
        query: impl FnOnce(Reader<'_>) -> Result<T, StoreError>,
    ) -> Result<T, StoreFileError> {
        self.run(|db| query(Reader(&*db.unchecked_transaction()?)))
    }

    /// Makes `edit` and flushes it to the disk. The inner error says why the edit is not allowed.
    pub fn edit(&self, edit: impl Into<Edit>) -> Result<Result<(), Refusal>, StoreFileError> {
        self.run(|db| in_transaction(db, |db| edit.into().apply(db)))
    }

    /// The bytes that the store takes on the disk, including its write-ahead log.
    pub fn size(&self) -> u64 {
        let files = [fs::metadata(&self.path), fs::metadata(open::wal_of(&self.path))];
        files.into_iter().flatten().map(|file| file.len()).sum()
    }

    /// Runs `work` in a transaction.
    pub(super) fn commit<T>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, StoreFileError> {
        self.run(|db| Ok(in_transaction(db, work)?))
    }

    /// Runs `work`, and adds the store's path to its error.
    pub(super) fn run<T>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T, StoreError>,
    ) -> Result<T, StoreFileError> {
        work(&self.db).map_err(|cause| StoreFileError { path: self.path.clone(), cause })
    }
}

fn connect(path: &Path, access: Access, is_exclusive: bool) -> Result<Connection, StoreError> {
    match (is_exclusive, access) {
        (true, Access::Write) => return open::for_writing(path),
        (true, Access::Read) => open::set_aside_foreign_wal(path)?,
        (false, _) if open::has_foreign_wal(path)? => return Err(StoreError::Overwritten),
        (false, _) => {}
    }
    match open::without_migrating(path)? {
        (_, 0) => Err(StoreError::Missing),
        (_, version) if access == Access::Write && version < schema::VERSION => {
            Err(StoreError::HeldByOlder)
        }
        (db, _) => Ok(db),
    }
}
