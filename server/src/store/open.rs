//! Opening the database: refusing one that is not ours to write, and migrating one that is.

use std::path::Path;

use rusqlite::{Connection, OpenFlags, config::DbConfig};

use super::fault::Fault;

/// Step `n` takes the schema from version `n` to `n + 1`. Released steps never change.
const MIGRATIONS: &[&str] = &[include_str!("schema.sql")];
/// "SNAK" in the file's header.
const APPLICATION_ID: u32 = 0x534E_414B;
/// Checking every page of a larger store would slow the start; its damage shows when it is read.
const FULL_CHECK_PAGES: u32 = 2048;

pub fn for_writing(path: &Path) -> Result<Connection, Fault> {
    let mut db = Connection::open(path)?;
    // Closing would otherwise fold the log into a file that we have promised to leave alone.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    let version = inspect(&db)?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    if db.is_readonly(rusqlite::MAIN_DB)? {
        return Err(Fault::ReadOnly);
    }

    // A commit is then one write to the log: it outlives the process without waiting for the disk.
    db.pragma_update(None, "journal_mode", "WAL")?;
    db.pragma_update(None, "synchronous", "NORMAL")?;
    for (done, migration) in (1u32..).zip(MIGRATIONS).skip(version) {
        let transaction = db.transaction()?;
        transaction.execute_batch(migration)?;
        transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
        transaction.pragma_update(None, "user_version", done)?;
        transaction.commit()?;
    }
    Ok(db)
}

pub fn for_reading(path: &Path) -> Result<Connection, Fault> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    Ok(Connection::open_with_flags(path, flags)?)
}

/// The schema version of a sound store; 0 for a new one.
fn inspect(db: &Connection) -> Result<usize, Fault> {
    let number = |pragma| db.pragma_query_value(None, pragma, |row| row.get::<_, u32>(0));
    let has_tables: bool =
        db.query_one("SELECT count(*) > 0 FROM sqlite_schema", [], |r| r.get(0))?;
    let version = number("user_version")? as usize;
    if (has_tables || version > 0) && number("application_id")? != APPLICATION_ID {
        return Err(Fault::Foreign);
    }
    if version > MIGRATIONS.len() {
        return Err(Fault::Newer { found: version, known: MIGRATIONS.len() });
    }
    if number("page_count")? <= FULL_CHECK_PAGES {
        let verdict: String = db.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
        if verdict != "ok" {
            return Err(Fault::Damaged(verdict.replace('\n', " ")));
        }
    }
    Ok(version)
}
