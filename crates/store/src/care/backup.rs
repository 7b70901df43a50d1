//! Making a backup, and putting one back.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use anyhow::{Context, anyhow};
use rusqlite::Connection;
use snake_system::{clock, files};

use super::session::{Access, Caretaker};
use crate::{
    fault::{FILE_NAME, Fault},
    header::{self, Header},
    open,
    read::Reader,
};

impl Caretaker {
    /// Writes the whole store, as of one moment, to the empty file at `path`. Counts its games.
    pub fn back_up(&self, path: &Path) -> anyhow::Result<usize> {
        let name = path.to_str().context("a backup's path must be valid Unicode")?;
        let copied = self.run(|db| {
            db.execute("VACUUM INTO ?", [name])?;
            Ok(finish_copy(name)? as usize)
        });
        copied.map_err(|error| match error.fault {
            Fault::Damaged(_) => error.into(),
            fault => anyhow!("the backup {fault}"),
        })
    }
}

/// Whether `path` leads to the store in `folder`, or to its log.
pub fn is_part_of_store(folder: &Path, path: &Path) -> bool {
    let Ok(path) = path.canonicalize() else { return false };
    let parts = open::files_of(&folder.join(FILE_NAME));
    parts.iter().any(|part| part.canonicalize().is_ok_and(|part| part == path))
}

/// Gives a copy a mark of its own, so that no log passes for its own. Counts its games.
fn finish_copy(path: &str) -> rusqlite::Result<u32> {
    let copy = Connection::open(path)?;
    if Header::read(&copy)?.version > 1 {
        header::renew_mark(&copy)?;
    }
    copy.query_one("SELECT count(*) FROM games", [], |row| row.get(0))
}

/// A copy of a backup that has passed every check, ready to become a folder's store.
pub struct CheckedBackup {
    pub games: usize,
    staged: PathBuf,
}

impl CheckedBackup {
    /// Copies `backup` into `staging` and checks the copy. Neither it nor the store is changed.
    ///
    /// `staging` must be inside the data folder, so that a rename can finish the job.
    pub fn new(backup: &Path, staging: &Path) -> anyhow::Result<Self> {
        let cannot_copy = || format!("cannot copy {} into the data folder", backup.display());
        let staged = staging.join(FILE_NAME);
        copy(backup, &staged).with_context(cannot_copy)?;
        // A store that was copied or kept after a crash has its latest games there.
        if open::log_of(backup).exists() {
            copy(&open::log_of(backup), &open::log_of(&staged)).with_context(cannot_copy)?;
        }
        let games = check(&staged).map_err(|fault| {
            let cause = match fault {
                Fault::Damaged(cause) => format!("is damaged, or is no store ({cause})"),
                Fault::Foreign => "is another program's database".to_owned(),
                Fault::Missing => "is empty".to_owned(),
                other => other.to_string(),
            };
            anyhow!("{} {cause}. Nothing was restored", backup.display())
        })?;
        Ok(Self { games, staged })
    }

    /// Makes it the store of `folder`, and says where the one before is kept. No relay may be running.
    ///
    /// One atomic rename replaces the store, so a process that is killed here leaves a whole one.
    pub fn install(self, folder: &Path) -> anyhow::Result<Option<PathBuf>> {
        let store = folder.join(FILE_NAME);
        let kept = folder.join(format!("games.replaced-{}.sqlite", clock::for_file_name()));
        // Closing a sound store folds its log in. Any other keeps its log beside it.
        drop(Caretaker::open(folder, Access::Read, true));
        let had_store = store.exists();
        if let Err(error) = keep(&store, &kept).and_then(|()| fs::rename(&self.staged, &store)) {
            open::files_of(&kept).iter().for_each(|file| _ = fs::remove_file(file));
            return Err(error).with_context(|| format!("cannot replace {}", store.display()));
        }
        // The index goes too: a process that still has the old store open shares it.
        let [_, log, index] = open::files_of(&store);
        for file in [log, index].iter().filter(|file| file.exists()) {
            fs::remove_file(file).with_context(|| format!("cannot remove {}", file.display()))?;
        }
        snake_system::files::sync_folder(folder);
        Ok(had_store.then_some(kept))
    }
}

/// Gives each of the files of `store` a second name, as the files of `kept`.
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

/// Checks every page and plays every game, and counts them. It leaves one file, of today's version.
fn check(path: &Path) -> Result<usize, Fault> {
    open::set_aside_foreign_log(path)?;
    if open::as_it_is(path)?.1 == 0 {
        return Err(Fault::Missing);
    }
    let db = open::for_writing(path)?;
    open::check_pages(&db, "integrity_check")?;
    let games = Reader(&db).games(u32::MAX, None)?.games;
    games.iter().try_for_each(|game| Reader(&db).export(&game.game_id).map(drop))?;
    // With a mark of its own, it cannot be paired with the log of the store that it replaces.
    header::renew_mark(&db)?;
    // Closing would do this too, but would not say if it failed.
    db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?;
    Ok(games.len())
}
