//! Makes and restores backups.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use anyhow::{Context, anyhow};
use rusqlite::Connection;
use snake_system::{clock, files};

use super::connection::{Access, StoreAdmin};
use crate::{
    FILE_NAME,
    error::StoreError,
    header::{self, Header},
    open,
    read::Reader,
};

impl StoreAdmin {
    /// Writes a snapshot of the store to the empty file at `path`, and returns the number of games.
    ///
    /// # Errors
    ///
    /// Fails if the store is damaged, or if the backup cannot be written.
    pub fn back_up(&self, path: &Path) -> anyhow::Result<usize> {
        let name = path.to_str().context("a backup's path must be valid Unicode")?;
        let copied = self.run(|db| {
            db.execute("VACUUM INTO ?", [name])?;
            Ok(finish_copy(name)? as usize)
        });
        copied.map_err(|error| match error.cause {
            StoreError::Damaged(_) => error.into(),
            cause => anyhow!("the backup {cause}"),
        })
    }
}

/// Whether `path` leads to the store in `folder`, or to one of the files that SQLite keeps beside
/// it.
pub fn is_part_of_store(folder: &Path, path: &Path) -> bool {
    let Ok(path) = path.canonicalize() else { return false };
    let parts = open::files_of(&folder.join(FILE_NAME));
    parts.iter().any(|part| part.canonicalize().is_ok_and(|part| part == path))
}

/// Gives a copy a new marker, so that the store's WAL is never applied to it. Returns the number of
/// its games.
fn finish_copy(path: &str) -> rusqlite::Result<u32> {
    let copy = Connection::open(path)?;
    if Header::read(&copy)?.version > 1 {
        header::renew_marker(&copy)?;
    }
    copy.query_one("SELECT count(*) FROM games", [], |row| row.get(0))
}

/// A copy of a backup that has passed every check, ready to become a folder's store.
pub struct CheckedBackup {
    pub games: usize,
    staged: PathBuf,
}

impl CheckedBackup {
    /// Copies `backup` into `staging` and checks the copy. The backup and the store are unchanged.
    ///
    /// `staging` must be inside the data folder, so that a rename can install the copy.
    ///
    /// # Errors
    ///
    /// Fails if `backup` cannot be copied, is not a store, or has a game that cannot be replayed.
    pub fn new(backup: &Path, staging: &Path) -> anyhow::Result<Self> {
        let cannot_copy = || format!("cannot copy {} into the data folder", backup.display());
        let staged = staging.join(FILE_NAME);
        copy(backup, &staged).with_context(cannot_copy)?;
        // A store that was copied or kept after a crash has its latest games in its WAL.
        if open::wal_of(backup).exists() {
            copy(&open::wal_of(backup), &open::wal_of(&staged)).with_context(cannot_copy)?;
        }
        let games = check(&staged).map_err(|error| {
            let cause = match error {
                StoreError::Damaged(cause) => format!("is damaged, or is no store ({cause})"),
                StoreError::Foreign => "is another program's database".to_owned(),
                StoreError::Missing => "is empty".to_owned(),
                other => other.to_string(),
            };
            anyhow!("{} {cause}. Nothing was restored", backup.display())
        })?;
        Ok(Self { games, staged })
    }

    /// Makes this the store of `folder`, and returns where the previous store is kept. No relay may
    /// be running.
    ///
    /// One atomic rename replaces the store, so a process that is killed here leaves a whole one.
    ///
    /// # Errors
    ///
    /// Fails if the store's files cannot be kept, replaced or removed.
    pub fn install(self, folder: &Path) -> anyhow::Result<Option<PathBuf>> {
        let store = folder.join(FILE_NAME);
        let kept = folder.join(format!("games.replaced-{}.sqlite", clock::for_file_name()));
        // Opening and closing a healthy store checkpoints it. Any other is kept with its WAL.
        drop(StoreAdmin::open(folder, Access::Read, true));
        let had_store = store.exists();
        if let Err(error) = keep(&store, &kept).and_then(|()| fs::rename(&self.staged, &store)) {
            for file in open::files_of(&kept) {
                fs::remove_file(file).ok();
            }
            return Err(error).with_context(|| format!("cannot replace {}", store.display()));
        }
        // The WAL's index is removed too, because a process with the old store open still uses it.
        let [_, wal, index] = open::files_of(&store);
        for file in [wal, index].iter().filter(|file| file.exists()) {
            fs::remove_file(file).with_context(|| format!("cannot remove {}", file.display()))?;
        }
        files::sync_folder(folder);
        Ok(had_store.then_some(kept))
    }
}

/// Links or copies each file of `store` to the corresponding file of `kept`.
fn keep(store: &Path, kept: &Path) -> io::Result<()> {
    for (from, to) in open::files_of(store).iter().zip(&open::files_of(kept)) {
        if from.exists() {
            // FAT and some network file systems have no hard links.
            fs::hard_link(from, to).or_else(|_| copy(from, to))?;
            files::keep_to_owner(to).ok();
        }
    }
    Ok(())
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    let mut copy = files::owner_only().truncate(true).open(to)?;
    io::copy(&mut File::open(from)?, &mut copy)?;
    copy.sync_all()
}

/// Checks every page, replays every game, and returns the number of games. Afterwards the store is
/// a single file with the current schema.
fn check(path: &Path) -> Result<usize, StoreError> {
    open::set_aside_foreign_wal(path)?;
    let (_, version) = open::without_migrating(path)?;
    if version == 0 {
        return Err(StoreError::Missing);
    }
    let db = open::for_writing(path)?;
    open::check_pages(&db, "integrity_check")?;
    let games = Reader(&db).games(u32::MAX, None)?.games;
    for game in &games {
        Reader(&db).export(&game.game_id)?;
    }
    // With a new marker, the copy cannot be paired with the WAL of the store that it replaces.
    header::renew_marker(&db)?;
    // Closing would checkpoint too, but would not report a failure.
    db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?;
    Ok(games.len())
}
