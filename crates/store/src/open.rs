//! Opens the database, and refuses a file that is damaged, another program's or too new.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use rusqlite::{Connection, OpenFlags, config::DbConfig};
use snake_system::{clock, files};

use crate::{
    error::StoreError,
    header::{self, Header},
    schema,
};

/// A store of up to this many pages is checked when it is opened. Checking a larger one would slow
/// the start, so damage to it is found only when it is read.
const FULL_CHECK_PAGES: u32 = 2048;

/// The path of SQLite's write-ahead log (WAL), which holds the commits since the last checkpoint.
pub fn wal_of(path: &Path) -> PathBuf {
    files::with_suffix(path, "-wal")
}

/// The path of the shared memory in which processes keep the WAL's index.
fn wal_index_of(path: &Path) -> PathBuf {
    files::with_suffix(path, "-shm")
}

/// The store at `path`, with the two files that SQLite keeps beside it.
pub fn files_of(path: &Path) -> [PathBuf; 3] {
    [path.to_owned(), wal_of(path), wal_index_of(path)]
}

/// Opens the store, and creates or migrates it if necessary. No relay may be running on it.
pub fn for_writing(path: &Path) -> Result<Connection, StoreError> {
    set_aside_foreign_wal(path)?;
    if !path.exists() {
        files::owner_only().truncate(false).open(path)?;
    }
    let (mut db, version) = without_migrating(path)?;
    if db.is_readonly(rusqlite::MAIN_DB)? {
        return Err(StoreError::ReadOnly);
    }
    for file in files_of(path) {
        // Some file systems have no permissions, and the WAL may not be there yet.
        files::keep_to_owner(&file).ok();
    }
    if version == 0 {
        // This lets `games prune` free space without making a second copy of the file.
        db.pragma_update(None, "auto_vacuum", "INCREMENTAL")?;
    }
    db.pragma_update(None, "journal_mode", "WAL")?;
    schema::migrate(&mut db, version)?;
    Ok(db)
}

/// Opens and checks an existing store. It also returns the schema version, or 0 for an empty file.
pub fn without_migrating(path: &Path) -> Result<(Connection, usize), StoreError> {
    let db = without_checkpoint(path)?;
    let version = inspect(&db)?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    db.pragma_update(None, "synchronous", "FULL")?;
    // On macOS a plain fsync leaves the data in the drive's cache.
    db.pragma_update(None, "fullfsync", true)?;
    Ok((db, version))
}

pub fn for_reading(path: &Path) -> Result<Connection, StoreError> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    Ok(Connection::open_with_flags(path, flags)?)
}

/// Whether the WAL beside `path` was written for another file.
///
/// This process must not have the store open: closing any handle drops all its locks on the file.
pub fn has_foreign_wal(path: &Path) -> Result<bool, StoreError> {
    if !fs::metadata(wal_of(path)).is_ok_and(|wal| wal.len() > 0) {
        return Ok(false);
    }
    if !path.exists() {
        return Ok(true);
    }
    let file = File::open(path)?;
    // SQLite would delete the WAL of an empty file.
    Ok(header::marker_in(&file).is_none()
        || !header::wal_belongs_to(&without_checkpoint(path)?, &file)?)
}

/// Renames the WAL that a crash left behind if the file has been replaced since, so that SQLite
/// does not apply it.
pub fn set_aside_foreign_wal(path: &Path) -> Result<(), StoreError> {
    if has_foreign_wal(path)? {
        let kept =
            files::with_suffix(&wal_of(path), &format!(".unused-{}", clock::for_file_name()));
        fs::rename(wal_of(path), &kept)?;
        tracing::warn!(
            "{} was replaced after a crash. The log of the earlier file was not applied to it, \
             and is kept as {}",
            path.display(),
            kept.display()
        );
    }
    Ok(())
}

/// Opens a connection that does not checkpoint when it closes, and so leaves the file unchanged.
fn without_checkpoint(path: &Path) -> Result<Connection, StoreError> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let db = Connection::open_with_flags(path, flags)?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    Ok(db)
}

/// Returns the schema version if this is a store that this program can use.
fn inspect(db: &Connection) -> Result<usize, StoreError> {
    let number = |pragma| db.pragma_query_value(None, pragma, |row| row.get::<_, i64>(0));
    let has_tables: bool =
        db.query_one("SELECT count(*) > 0 FROM sqlite_schema", [], |row| row.get(0))?;
    let version = Header::read(db)?.version;
    if (has_tables || version > 0) && number("application_id")? != schema::APPLICATION_ID {
        return Err(StoreError::Foreign);
    }
    if version > schema::VERSION {
        return Err(StoreError::Newer { found: version, known: schema::VERSION });
    }
    if number("page_count")? <= FULL_CHECK_PAGES.into() {
        check_pages(db, "quick_check")?;
    }
    Ok(version)
}

/// Runs one of SQLite's two checks: `quick_check`, or `integrity_check`, which reads the indexes
/// too.
pub fn check_pages(db: &Connection, check: &str) -> Result<(), StoreError> {
    let verdict: String = db.query_row(&format!("PRAGMA {check}(1)"), [], |row| row.get(0))?;
    if verdict == "ok" { Ok(()) } else { Err(StoreError::Damaged(verdict.replace('\n', " "))) }
}
