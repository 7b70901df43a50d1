//! The data folder's lock files. The system frees a lock when its process dies, however that happens.

use std::{
    fs::{File, TryLockError},
    io::ErrorKind,
    path::PathBuf,
    time::Duration,
};

use anyhow::{Context, bail};
use snake_system::files::{self, FileId};

use super::folder::{Folder, cannot_write};

/// Whoever looks at a lock holds it for an instant.
const CLAIM_TRIES: u32 = 20;
const CLAIM_INTERVAL: Duration = Duration::from_millis(10);

/// What a lock's holder is doing.
#[derive(Clone, Copy)]
pub enum Purpose {
    /// Running the relay.
    Relay,
    /// Being `serve`, for which a standby steps aside.
    Serve,
    /// Replacing the store, for which every relay steps aside.
    Restore,
}

/// A lock that is held until it is dropped.
pub struct Lock {
    file: File,
    path: PathBuf,
}

impl Folder {
    /// Makes any lock file that is missing. Nothing that polls does, or the folder could not be deleted.
    pub fn create_locks(&self) -> anyhow::Result<()> {
        [Purpose::Relay, Purpose::Serve, Purpose::Restore].into_iter().try_for_each(|purpose| {
            let path = self.lock_path(purpose);
            let file = files::owner_only().truncate(false).open(&path);
            file.map(drop).with_context(|| cannot_write(&path))
        })
    }

    /// Takes a lock, unless another has it. The file is opened anew, since the folder may be too.
    pub fn try_lock(&self, purpose: Purpose) -> anyhow::Result<Option<Lock>> {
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

    /// Takes a lock that others look at, unless another has it for longer than a look.
    pub async fn claim(&self, purpose: Purpose) -> anyhow::Result<Option<Lock>> {
        for _ in 0..CLAIM_TRIES {
            if let Some(lock) = self.try_lock(purpose)? {
                return Ok(Some(lock));
            }
            tokio::time::sleep(CLAIM_INTERVAL).await;
        }
        Ok(None)
    }

    pub fn is_locked(&self, purpose: Purpose) -> bool {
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
    /// Whether another file has taken its place, so that it keeps nobody out.
    pub fn is_replaced(&self) -> bool {
        let held = self.file.metadata().ok().as_ref().map(FileId::of);
        FileId::at(&self.path).is_some_and(|there| Some(there) != held)
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough while a child that is being spawned has a copy of the handle.
        self.file.unlock().ok();
    }
}
