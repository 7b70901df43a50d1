//! Opening a store beside its relay, or in its absence.

use std::{
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use rusqlite::Connection;

use crate::{
    fault::{FILE_NAME, Fault, StoreError},
    open,
    read::Reader,
    schema,
    write_connection::in_transaction,
};

/// What a caretaker means to do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Leaves an older store at its version, so that a backup can be made before an upgrade.
    Read,
    Write,
}

/// A connection to a store that a relay may be using too.
pub struct Caretaker {
    db: Connection,
    path: PathBuf,
}

impl Caretaker {
    /// Fails if `folder` has no store, which opening it must not make.
    pub fn expect_store(folder: &Path) -> Result<(), StoreError> {
        let path = folder.join(FILE_NAME);
        match fs::metadata(&path) {
            Ok(file) if file.len() > 0 => Ok(()),
            Err(error) if error.kind() != ErrorKind::NotFound => {
                Err(StoreError { path, fault: error.into() })
            }
            _ => Err(StoreError { path, fault: Fault::Missing }),
        }
    }

    /// Opens the store in `folder`. `is_alone` means that the caller has shut relays out for now.
    pub fn open(folder: &Path, access: Access, is_alone: bool) -> Result<Self, StoreError> {
        Self::expect_store(folder)?;
        let path = folder.join(FILE_NAME);
        match connect(&path, access, is_alone) {
            Ok(db) => Ok(Self { db, path }),
            Err(fault) => Err(StoreError { path, fault }),
        }
    }

    pub fn read<T>(
        &self,
        query: impl FnOnce(Reader<'_>) -> Result<T, Fault>,
    ) -> Result<T, StoreError> {
        self.run(|db| query(Reader(&*db.unchecked_transaction()?)))
    }

    /// The bytes that the store takes on the disk, with its log.
    pub fn size(&self) -> u64 {
        let files = [fs::metadata(&self.path), fs::metadata(open::log_of(&self.path))];
        files.into_iter().flatten().map(|file| file.len()).sum()
    }

    pub(super) fn commit<T>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, StoreError> {
        self.run(|db| Ok(in_transaction(db, work)?))
    }

    pub(super) fn run<T>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T, Fault>,
    ) -> Result<T, StoreError> {
        work(&self.db).map_err(|fault| StoreError { path: self.path.clone(), fault })
    }
}

fn connect(path: &Path, access: Access, is_alone: bool) -> Result<Connection, Fault> {
    match (is_alone, access) {
        (true, Access::Write) => return open::for_writing(path),
        (true, Access::Read) => open::set_aside_foreign_log(path)?,
        (false, _) if open::has_foreign_log(path)? => return Err(Fault::Overwritten),
        (false, _) => {}
    }
    match open::as_it_is(path)? {
        (_, 0) => Err(Fault::Missing),
        (_, version) if access == Access::Write && version < schema::VERSION => {
            Err(Fault::HeldByOlder)
        }
        (db, _) => Ok(db),
    }
}
