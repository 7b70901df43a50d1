//! The data folder's advisory file locks. The system frees a lock when its process ends, however
//! it ends, so a lock is never stale.

use std::{
    fs::{File, TryLockError},
    io::ErrorKind,
    path::PathBuf,
    time::Duration,
};

use anyhow::{Context, bail};
use snake_system::files::{self, FileId};

use super::folder::{Folder, cannot_write};

/// [`Folder::is_locked`] holds a lock for an instant, so a claim is retried.
const CLAIM_TRIES: u32 = 20;
const CLAIM_INTERVAL: Duration = Duration::from_millis(10);

/// What a lock's holder is doing.
#[derive(Clone, Copy)]
pub enum Purpose {
    /// Running the relay.
    Relay,
    /// Running `serve`. A standby that leads steps down for it.
    Serve,
    /// Replacing the store with a backup. Any leader steps down for it.
    Restore,
}

/// A lock that is held until it is dropped.
pub struct Lock {
    file: File,
    path: PathBuf,
}

impl Folder {
    /// Creates any missing lock file. Trying a lock never does, so a deleted folder is noticed.
    pub(super) fn create_locks(&self) -> anyhow::Result<()> {
        for purpose in [Purpose::Relay, Purpose::Serve, Purpose::Restore] {
            let path = self.lock_path(purpose);
            files::owner_only().truncate(false).open(&path).with_context(|| cannot_write(&path))?;
        }
        Ok(())
    }

    /// Takes a lock, or returns `None` if another process holds it. The file is opened each time,
    /// because the folder may have been replaced.
    pub(super) fn try_lock(&self, purpose: Purpose) -> anyhow::Result<Option<Lock>> {
        let path = self.lock_path(purpose);
        let file = match files::owner_only().create(false).open(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => bail!(
                "the data folder {} was deleted, moved or emptied while snake-mcp ran: put it \
                 back, or restart snake-mcp",
                self.path().display()
            ),
            opened => opened.with_context(|| cannot_write(&path))?,
        };
        match file.try_lock() {
            Ok(()) => Ok(Some(Lock { file, path })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error).context("cannot lock the data folder"),
        }
    }

    /// Takes a lock that other processes probe, or returns `None` if one of them keeps holding it.
    pub(super) async fn claim(&self, purpose: Purpose) -> anyhow::Result<Option<Lock>> {
        for _ in 0..CLAIM_TRIES {
            if let Some(lock) = self.try_lock(purpose)? {
                return Ok(Some(lock));
            }
            tokio::time::sleep(CLAIM_INTERVAL).await;
        }
        Ok(None)
    }

    /// Probes a lock by taking it shared for an instant.
    pub(super) fn is_locked(&self, purpose: Purpose) -> bool {
        File::open(self.lock_path(purpose))
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    fn lock_path(&self, purpose: Purpose) -> PathBuf {
        self.path().join(match purpose {
            Purpose::Relay => "relay.lock",
            Purpose::Serve => "serve.lock",
            Purpose::Restore => "restore.lock",
        })
    }
}

impl Lock {
    /// Whether another file has replaced the locked one, in which case this lock excludes nobody.
    pub fn is_replaced(&self) -> bool {
        let held = self.file.metadata().ok().as_ref().map(FileId::of);
        FileId::at(&self.path).is_some_and(|there| Some(there) != held)
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing the file would not unlock it while a child process that is being spawned has a
        // copy of the descriptor.
        self.file.unlock().ok();
    }
}
