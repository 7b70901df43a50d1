//! The relay's one connection that writes. It commits nothing to a file that is no longer the store.

use std::{
    fs::File,
    path::{Path, PathBuf},
    time::Duration,
};

use rusqlite::{Connection, config::DbConfig};

use super::{
    fault::Fault,
    header::{self, Header, Mark},
    open,
};
use crate::files::FileId;

/// How long a commit waits while `snake-mcp games` is writing.
const BUSY_TIMEOUT: Duration = Duration::from_secs(5);
/// The log's length at which a commit folds it into the file, and waits for the disk.
const FOLD_AT_PAGES: u32 = 1000;

pub struct WriteConnection {
    db: Connection,
    /// After `db`, so that it closes later: closing any handle drops the process's locks on the file.
    file: File,
    /// The file and its log, with what each path led to when they were opened.
    paths: [(PathBuf, Option<FileId>); 2],
    latest_mark: Mark,
    previous_mark: Mark,
    may_wait: bool,
}

impl WriteConnection {
    /// Makes or migrates the store. No relay may be running on it.
    pub fn open(path: &Path) -> Result<Self, Fault> {
        let db = open::for_writing(path)?;
        let file = File::open(path)?;
        let latest_mark = Header::read(&db)?.mark;
        let previous_mark = header::mark_in(&file).ok_or(Fault::Overwritten)?;
        let paths = [path.to_owned(), open::log_of(path)].map(|path| {
            let id = FileId::at(&path);
            (path, id)
        });
        let mut connection = Self { db, file, paths, latest_mark, previous_mark, may_wait: true };
        // On a full disk this fails, and the relay starts all the same, to be read.
        connection.mark_as_new().ok();
        Ok(connection)
    }

    /// Runs `work` in a transaction. Once this returns, it would survive the death of the process.
    pub fn commit(
        &mut self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<()>,
    ) -> Result<(), Fault> {
        self.check()?;
        in_transaction(&self.db, work)?;
        // That commit may have filled the log, which SQLite then folds into the file.
        self.renew_mark_if_due().ok();
        Ok(())
    }

    /// As [`Self::commit`], but it fails if another process is writing, and never folds the log.
    pub fn commit_without_waiting(
        &mut self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<()>,
    ) -> Result<(), Fault> {
        self.allow_waiting(false)?;
        self.check_files()?;
        Ok(in_transaction(&self.db, work)?)
    }

    /// Fails if the file or its log is no longer the one that was opened.
    pub fn check(&mut self) -> Result<(), Fault> {
        self.allow_waiting(true)?;
        self.check_files()
    }

    fn allow_waiting(&mut self, may_wait: bool) -> rusqlite::Result<()> {
        if may_wait != self.may_wait {
            // To SQLite, 0 means never.
            let (timeout, pages) =
                if may_wait { (BUSY_TIMEOUT, FOLD_AT_PAGES) } else { (Duration::ZERO, 0) };
            self.db.busy_timeout(timeout)?;
            self.db.pragma_update(None, "wal_autocheckpoint", pages)?;
            self.may_wait = may_wait;
        }
        Ok(())
    }

    fn check_files(&mut self) -> Result<(), Fault> {
        if self.paths.iter().any(|(path, id)| FileId::at(path) != *id) {
            return Err(Fault::Moved);
        }
        self.renew_mark_if_due()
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
