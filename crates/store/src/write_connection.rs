//! The relay's one connection that writes. It commits nothing to a file that is no longer the store.

use std::{
    fs::File,
    path::{Path, PathBuf},
    time::Duration,
};

use rusqlite::{Connection, config::DbConfig};
use snake_system::files::FileId;

use super::{
    fault::Fault,
    header::{self, Header, Mark},
    open,
};

/// How long a commit waits while `snake-mcp games` is writing.
const BUSY_TIMEOUT: Duration = Duration::from_secs(5);

/// How far a commit has come when it returns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Durability {
    /// It survives a crash of the process, and a power cut after [`WriteConnection::flush`].
    InLog,
    /// It survives a power cut, and no reader sees it sooner.
    OnDisk,
}

pub struct WriteConnection {
    db: Connection,
    /// After `db`, so that it closes later: closing any handle drops the process's locks on the file.
    file: File,
    /// The write-ahead log. SQLite takes no locks on it, so a second handle is safe.
    log: File,
    /// The file and its log, with what each path led to when they were opened.
    paths: [(PathBuf, Option<FileId>); 2],
    latest_mark: Mark,
    previous_mark: Mark,
    durability: Durability,
}

impl WriteConnection {
    /// Makes or migrates the store. No relay may be running on it.
    pub fn open(path: &Path) -> Result<Self, Fault> {
        let db = open::for_writing(path)?;
        db.busy_timeout(BUSY_TIMEOUT)?;
        let file = File::open(path)?;
        let latest_mark = Header::read(&db)?.mark;
        let previous_mark = header::mark_in(&file).ok_or(Fault::Overwritten)?;
        // Windows flushes only through a handle that may write.
        let log = File::options().read(true).write(true).open(open::log_of(path))?;
        let paths = [path.to_owned(), open::log_of(path)].map(|path| {
            let id = FileId::at(&path);
            (path, id)
        });
        let durability = Durability::OnDisk;
        let mut connection = Self { db, file, log, paths, latest_mark, previous_mark, durability };
        connection.set_durability(Durability::InLog)?;
        // On a full disk this fails, and the relay starts all the same, to be read.
        connection.mark_as_new().ok();
        Ok(connection)
    }

    /// Runs `work` in a transaction.
    pub fn commit(
        &mut self,
        durability: Durability,
        work: impl FnOnce(&Connection) -> rusqlite::Result<()>,
    ) -> Result<(), Fault> {
        self.set_durability(durability)?;
        self.check()?;
        in_transaction(&self.db, work)?;
        // That commit may have filled the log, which SQLite then folds into the file.
        self.renew_mark_if_due().ok();
        Ok(())
    }

    /// Puts every commit so far on the disk. On macOS the standard library uses `F_FULLFSYNC`.
    pub fn flush(&self) -> Result<(), Fault> {
        Ok(self.log.sync_data()?)
    }

    /// A number that changes when another connection commits.
    pub fn data_version(&self) -> rusqlite::Result<i64> {
        self.db.pragma_query_value(None, "data_version", |row| row.get(0))
    }

    /// Fails if the file or its log is no longer the one that was opened.
    pub fn check(&mut self) -> Result<(), Fault> {
        if self.paths.iter().any(|(path, id)| FileId::at(path) != *id) {
            return Err(Fault::Moved);
        }
        self.renew_mark_if_due()
    }

    fn set_durability(&mut self, durability: Durability) -> rusqlite::Result<()> {
        if durability != self.durability {
            let level = match durability {
                Durability::InLog => "NORMAL",
                Durability::OnDisk => "FULL",
            };
            self.db.pragma_update(None, "synchronous", level)?;
            self.durability = durability;
        }
        Ok(())
    }

    /// Marks the log if the file has caught up with it. Fails if the file has neither mark.
    fn renew_mark_if_due(&mut self) -> Result<(), Fault> {
        if self.is_folded()? {
            let mark = in_transaction(&self.db, header::renew_mark)?;
            self.previous_mark = std::mem::replace(&mut self.latest_mark, mark);
        }
        Ok(())
    }

    fn is_folded(&self) -> Result<bool, Fault> {
        match header::mark_in(&self.file) {
            Some(mark) if mark == self.latest_mark => Ok(true),
            Some(mark) if mark == self.previous_mark => Ok(false),
            _ => Err(Fault::Overwritten),
        }
    }

    /// Puts a new mark in the file itself, so that a copy made while it was closed has neither.
    fn mark_as_new(&mut self) -> Result<(), Fault> {
        self.renew_mark_if_due()?;
        self.db.execute_batch("PRAGMA wal_checkpoint(PASSIVE)")?;
        self.renew_mark_if_due()
    }
}

impl Drop for WriteConnection {
    fn drop(&mut self) {
        // Closing folds the log into the file, which would ruin someone else's.
        let is_overwritten = self.is_folded().is_err();
        self.db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, is_overwritten).ok();
    }
}

/// As rusqlite's transactions, but with cached statements, since every move has one.
pub fn in_transaction<T>(
    db: &Connection,
    work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
) -> rusqlite::Result<T> {
    let run = |sql| db.prepare_cached(sql)?.execute([]);
    // Immediate, so that it waits its turn while `snake-mcp games` is writing.
    run("BEGIN IMMEDIATE")?;
    let outcome = work(db).and_then(|value| run("COMMIT").map(|_| value));
    if !db.is_autocommit() {
        run("ROLLBACK")?;
    }
    outcome
}
