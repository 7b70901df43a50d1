//! Maintenance of a data folder by a process that runs no relay. Each task takes the locks that
//! keep a relay from interfering.

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, ensure};
use snake_store::admin::{Access, CheckedBackup, StoreAdmin};
use tokio::time::{Instant, sleep};

use super::{
    folder::Folder,
    lock::{Lock, Purpose},
    shared_ports::SharedPorts,
};
use crate::forwarding::{Peer, RelayRequest};

/// This is longer than a relay takes to stop.
const STEP_DOWN_TIMEOUT: Duration = Duration::from_secs(8);
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// A store that is open for administration.
pub struct OpenStore {
    pub admin: StoreAdmin,
    /// Whether a relay was running on the store when it was opened.
    pub has_relay: bool,
}

/// Opens the folder's store, whether or not a relay is running on it.
pub fn open_store(folder: &Folder, access: Access) -> anyhow::Result<OpenStore> {
    StoreAdmin::ensure_exists(folder.path())?;
    // Opening may migrate the store, so relays are locked out for that. One may start afterwards.
    let lock = lock_out_relays(folder)?;
    let admin = StoreAdmin::open(folder.path(), access, lock.is_some())?;
    Ok(OpenStore { admin, has_relay: lock.is_none() })
}

/// Gives the folder an empty store, unless it has one.
pub fn create_store(folder: &Folder) -> anyhow::Result<()> {
    folder.create()?;
    // A relay that holds the lock has made the store itself.
    if let Some(_no_relay) = lock_out_relays(folder)? {
        StoreAdmin::create(folder.path())?;
    }
    Ok(())
}

/// Tells the running relay of a change to its store, and waits until it has acted on that.
///
/// A failure is ignored, because a relay also notices such a change by itself.
pub async fn announce(folder: &Folder, change: &impl RelayRequest) {
    let Some(contact) = folder.contact() else { return };
    if let Ok(peer) = Peer::new(contact.process(), contact.secret) {
        peer.forward(change).await.ok();
    }
}

/// Makes any leader step down, and installs `backup`. Returns where the old store is kept.
pub async fn restore(folder: &Folder, backup: CheckedBackup) -> anyhow::Result<Option<PathBuf>> {
    folder.create_locks()?;
    let _restoring =
        folder.claim(Purpose::Restore).await?.context("another restore is under way")?;
    let deadline = Instant::now() + STEP_DOWN_TIMEOUT;
    loop {
        if let Some(_no_relay) = folder.try_lock(Purpose::Relay)? {
            return backup.install(folder.path());
        }
        ensure!(
            Instant::now() < deadline,
            "{} has the store open and does not let go: stop it first. Nothing was restored",
            folder.describe_leader()
        );
        sleep(POLL_INTERVAL).await;
    }
}

/// Forgets which ports have been shared, and returns them.
pub fn unshare(folder: &Folder) -> anyhow::Result<Vec<u16>> {
    ensure!(folder.path().is_dir(), "there is no data folder {}", folder.path().display());
    let is_running = || format!("{} is running the relay: stop it first", folder.describe_leader());
    let _no_relay = lock_out_relays(folder)?.with_context(is_running)?;
    SharedPorts::forget(folder)
}

fn lock_out_relays(folder: &Folder) -> anyhow::Result<Option<Lock>> {
    folder.create_locks()?;
    folder.try_lock(Purpose::Relay)
}
