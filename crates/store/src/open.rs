//! Opening the database, and refusing one that is not ours to write.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use rusqlite::{Connection, OpenFlags, config::DbConfig};
use snake_system::{clock, files};

use super::{
    fault::Fault,
    header::{self, Header},
    schema,
};

/// Checking every page of a larger store would slow the start; its damage shows when it is read.
const FULL_CHECK_PAGES: u32 = 2048;

/// SQLite's write-ahead log, which holds the latest commits until they are folded into the file.
pub fn log_of(path: &Path) -> PathBuf {
    files::with_suffix(path, "-wal")
}

/// Where processes share the index of the log.
fn index_of(path: &Path) -> PathBuf {
    files::with_suffix(path, "-shm")
}

/// The store at `path`, with the two files that SQLite keeps beside it.
pub fn files_of(path: &Path) -> [PathBuf; 3] {
    [path.to_owned(), log_of(path), index_of(path)]
}

/// Makes or migrates the store. No relay may be running on it.
pub fn for_writing(path: &Path) -> Result<Connection, Fault> {
    set_aside_foreign_log(path)?;
    if !path.exists() {
        files::owner_only().truncate(false).open(path)?;
    }
    let (mut db, version) = as_it_is(path)?;
    if db.is_readonly(rusqlite::MAIN_DB)? {
        return Err(Fault::ReadOnly);
    }
    for file in files_of(path) {
        // Some file systems have no permissions, and the log may not be there yet.
        files::keep_to_owner(&file).ok();
    }
    if version == 0 {
        // Lets `games prune` give space back without making a second copy of the file.
        db.pragma_update(None, "auto_vacuum", "INCREMENTAL")?;
    }
    db.pragma_update(None, "journal_mode", "WAL")?;
    schema::migrate(&mut db, version)?;
    Ok(db)
}

/// A sound store as it is, with its schema's version: 0 for an empty file.
pub fn as_it_is(path: &Path) -> Result<(Connection, usize), Fault> {
    let db = untouched(path)?;
    let version = inspect(&db)?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    db.pragma_update(None, "synchronous", "FULL")?;
    // On macOS a plain fsync leaves the data in the drive's cache.
    db.pragma_update(None, "fullfsync", true)?;
    Ok((db, version))
}

pub fn for_reading(path: &Path) -> Result<Connection, Fault> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    Ok(Connection::open_with_flags(path, flags)?)
}

/// Whether the log beside `path` was written for another file.
///
/// This process must not have the store open: closing any handle drops all its locks on the file.
pub fn has_foreign_log(path: &Path) -> Result<bool, Fault> {
    if !fs::metadata(log_of(path)).is_ok_and(|log| log.len() > 0) {
        return Ok(false);
    }
    if !path.exists() {
        return Ok(true);
    }
    let file = File::open(path)?;
    // SQLite would delete the log of an empty file.
    Ok(header::mark_in(&file).is_none() || !header::log_belongs_to(&untouched(path)?, &file)?)
}

/// Renames a log that was left by a crash, if the file has been replaced since.
pub fn set_aside_foreign_log(path: &Path) -> Result<(), Fault> {
    if has_foreign_log(path)? {
        let kept =
            files::with_suffix(&log_of(path), &format!(".unused-{}", clock::for_file_name()));
        fs::rename(log_of(path), &kept)?;
        tracing::warn!(
            "{} was replaced after a crash. The log of the earlier file was not applied to it, \
             and is kept as {}",
            path.display(),
            kept.display()
        );
    }
    Ok(())
}

/// A connection that does not fold the log into the file when it closes.
fn untouched(path: &Path) -> Result<Connection, Fault> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let db = Connection::open_with_flags(path, flags)?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    Ok(db)
}

fn inspect(db: &Connection) -> Result<usize, Fault> {
    let number = |pragma| db.pragma_query_value(None, pragma, |row| row.get::<_, i64>(0));
    let has_tables: bool =
        db.query_one("SELECT count(*) > 0 FROM sqlite_schema", [], |r| r.get(0))?;
    let version = Header::read(db)?.version;
    if (has_tables || version > 0) && number("application_id")? != schema::APPLICATION_ID {
        return Err(Fault::Foreign);
    }
    if version > schema::VERSION {
        return Err(Fault::Newer { found: version, known: schema::VERSION });
    }
    if number("page_count")? <= FULL_CHECK_PAGES.into() {
        check_pages(db, "quick_check")?;
    }
    Ok(version)
}

/// Runs one of SQLite's two checks: `quick_check`, or `integrity_check`, which reads the indexes too.
pub fn check_pages(db: &Connection, check: &str) -> Result<(), Fault> {
    let verdict: String = db.query_row(&format!("PRAGMA {check}(1)"), [], |row| row.get(0))?;
    if verdict == "ok" { Ok(()) } else { Err(Fault::Damaged(verdict.replace('\n', " "))) }
}
