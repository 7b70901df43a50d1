//! The relay's only writing connection. It refuses to commit once its file has been moved or
//! overwritten: see [`header`] for how that is detected.

use std::{
    fs::File,
    path::{Path, PathBuf},
    time::Duration,
};

use rusqlite::{Connection, config::DbConfig};
use snake_system::files::FileId;

use crate::{
    error::StoreError,
    header::{self, Header, Marker},
    open,
};

/// How long a commit waits while `snake-mcp games` is writing.
const BUSY_TIMEOUT: Duration = Duration::from_secs(5);

/// What a commit is guaranteed to survive when it returns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Durability {
    /// The commit is in the write-ahead log (WAL). It survives a crash of the process, and after
    /// [`WriteConnection::flush`] a power cut too.
    InWal,
    /// The commit survives a power cut, and no reader sees it before that is so.
    OnDisk,
}

pub struct WriteConnection {
    db: Connection,
    /// A handle for reading the marker. It must be declared after `db`, so that it is closed later:
    /// closing any handle to a file drops all of the process's POSIX locks on that file.
    file: File,
    /// A handle for flushing the WAL. SQLite takes no locks on that file, so a second handle is
    /// safe.
    wal: File,
    /// The paths of the file and its WAL, with the file that each named when it was opened.
    paths: [(PathBuf, Option<FileId>); 2],
    latest_marker: Marker,
    previous_marker: Marker,
    durability: Durability,
}

impl WriteConnection {
    /// Opens the store, and creates or migrates it if necessary. No relay may be running on it.
    pub fn open(path: &Path) -> Result<Self, StoreError> {
        let db = open::for_writing(path)?;
        db.busy_timeout(BUSY_TIMEOUT)?;
        let file = File::open(path)?;
        let latest_marker = Header::read(&db)?.marker;
        let previous_marker = header::marker_in(&file).ok_or(StoreError::Overwritten)?;
        // Windows flushes only through a handle that may write.
        let wal = File::options().read(true).write(true).open(open::wal_of(path))?;
        let paths = [path.to_owned(), open::wal_of(path)].map(|path| {
            let id = FileId::at(&path);
            (path, id)
        });
        let durability = Durability::OnDisk;
        let mut connection =
            Self { db, file, wal, paths, latest_marker, previous_marker, durability };
        connection.set_durability(Durability::InWal)?;
        // This fails on a full disk. The relay must start anyway, so that games can still be read.
        connection.replace_marker_in_file().ok();
        Ok(connection)
    }

    /// Runs `work` in a transaction.
    pub fn commit<T>(
        &mut self,
        durability: Durability,
        work: impl FnOnce(&Connection) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        self.set_durability(durability)?;
        self.check()?;
        let value = in_transaction(&self.db, work)?;
        // That commit may have filled the WAL, which makes SQLite checkpoint it.
        self.renew_marker_if_due().ok();
        Ok(value)
    }

    /// Puts every commit so far on the disk. On macOS the standard library uses `F_FULLFSYNC`.
    pub fn flush(&self) -> Result<(), StoreError> {
        Ok(self.wal.sync_data()?)
    }

    /// A number that changes when another connection commits.
    pub fn data_version(&self) -> rusqlite::Result<i64> {
        self.db.pragma_query_value(None, "data_version", |row| row.get(0))
    }

    /// Fails if the file or its WAL is not the one that was opened.
    pub fn check(&mut self) -> Result<(), StoreError> {
        if self.paths.iter().any(|(path, id)| FileId::at(path) != *id) {
            return Err(StoreError::Moved);
        }
        self.renew_marker_if_due()
    }

    fn set_durability(&mut self, durability: Durability) -> rusqlite::Result<()> {
        if durability != self.durability {
            let level = match durability {
                Durability::InWal => "NORMAL",
                Durability::OnDisk => "FULL",
            };
            self.db.pragma_update(None, "synchronous", level)?;
            self.durability = durability;
        }
        Ok(())
    }

    /// Commits a new marker if the latest one has been checkpointed into the file.
    fn renew_marker_if_due(&mut self) -> Result<(), StoreError> {
        if self.is_checkpointed()? {
            let marker = in_transaction(&self.db, header::renew_marker)?;
            self.previous_marker = std::mem::replace(&mut self.latest_marker, marker);
        }
        Ok(())
    }

    /// Whether the file has the latest marker. Fails if it has neither that nor the previous one.
    fn is_checkpointed(&self) -> Result<bool, StoreError> {
        match header::marker_in(&self.file) {
            Some(marker) if marker == self.latest_marker => Ok(true),
            Some(marker) if marker == self.previous_marker => Ok(false),
            _ => Err(StoreError::Overwritten),
        }
    }

    /// Puts a new marker in the file itself, so that no copy made while the store was closed can
    /// pass for it.
    fn replace_marker_in_file(&mut self) -> Result<(), StoreError> {
        self.renew_marker_if_due()?;
        self.db.execute_batch("PRAGMA wal_checkpoint(PASSIVE)")?;
        self.renew_marker_if_due()
    }
}

impl Drop for WriteConnection {
    fn drop(&mut self) {
        // Closing makes a checkpoint, which would corrupt a file that has replaced the store.
        let is_overwritten = self.is_checkpointed().is_err();
        self.db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, is_overwritten).ok();
    }
}

/// Runs `work` in a transaction. Unlike rusqlite's transactions, this caches its statements,
/// because it runs for every move.
pub fn in_transaction<T, E: From<rusqlite::Error>>(
    db: &Connection,
    work: impl FnOnce(&Connection) -> Result<T, E>,
) -> Result<T, E> {
    let run = |sql| db.prepare_cached(sql)?.execute([]);
    // An immediate transaction waits for another writer, where a deferred one could fail midway.
    run("BEGIN IMMEDIATE")?;
    let result = work(db).and_then(|value| Ok(run("COMMIT").map(|_| value)?));
    if !db.is_autocommit() {
        run("ROLLBACK")?;
    }
    result
}
