//! Making a backup, and putting one back.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use anyhow::{Context, anyhow};
use rusqlite::Connection;
use tempfile::TempDir;

use super::session::{Access, Caretaker};
use crate::{
    files,
    store::{
        fault::{FILE_NAME, Fault},
        header::{self, Header},
        open,
        read::Reader,
    },
    time,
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
    /// Inside the data folder, so that a rename can finish the job.
    staging: TempDir,
    folder: PathBuf,
}

impl CheckedBackup {
    /// Copies `backup` into `folder` and checks the copy. Neither it nor the store is changed.
    pub fn new(backup: &Path, folder: &Path) -> anyhow::Result<Self> {
        let cannot_copy = || format!("cannot copy {} to {}", backup.display(), folder.display());
        let staging = TempDir::with_prefix_in("restoring-", folder).with_context(cannot_copy)?;
        let staged = staging.path().join(FILE_NAME);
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
        Ok(Self { games, staging, folder: folder.to_owned() })
    }

    /// Makes it the store, and says where the one before is kept. No relay may be running.
    pub fn install(self) -> anyhow::Result<Option<PathBuf>> {
        let store = self.folder.join(FILE_NAME);
        let kept = self.folder.join(format!("games.replaced-{}.sqlite", time::for_file_name()));
        // Closing a sound store folds its log in. Any other keeps its log beside it.
        drop(Caretaker::open(&self.folder, Access::Read, true));
        let had_store = store.exists();
        let swap = || {
            // The index goes too: a process that still has the old store open shares it.
            for (from, to) in open::files_of(&store).into_iter().zip(open::files_of(&kept)) {
                if from.exists() {
                    fs::rename(from, &to)?;
                    files::keep_to_owner(&to).ok();
                }
            }
            fs::rename(self.staging.path().join(FILE_NAME), &store)
        };
        swap().with_context(|| format!("cannot replace {}", store.display()))?;
        Ok(had_store.then_some(kept))
    }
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
    // Closing would do this too, but would not say if it failed.
    db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?;
    Ok(games.len())
}
