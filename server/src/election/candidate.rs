//! One process's part in the election.

use std::{io, sync::Arc, time::Duration};

use anyhow::{Context, bail, ensure};
use snake_game::refusal::Refusal;
use snake_store::{Fault, StoreError, care::Staging};
use tokio::{
    runtime::Handle,
    sync::watch,
    task::spawn_blocking,
    time::{Instant, sleep},
};
use tokio_util::sync::CancellationToken;

use super::{
    folder::{Folder, RelayContact, checked_token},
    lifecycle::{self, Role},
    lock::{Lock, Purpose},
};
use crate::relay::{Destination, Peer, Relay, RelayClient, Settings};

/// Locks are polled because no portable call waits on several of them and can be cancelled.
const POLL_INTERVAL: Duration = Duration::from_millis(100);
const START_POLL_INTERVAL: Duration = Duration::from_millis(10);
const START_TIMEOUT: Duration = Duration::from_secs(9);
/// Between attempts to start a relay that cannot be started.
const RETRY_INTERVAL: Duration = Duration::from_millis(500);

/// This process, as one of those that could run the folder's relay.
pub struct Candidate {
    settings: Settings,
    role: Role,
    folder: Folder,
    relay_lock: Option<Lock>,
    serve_lock: Option<Lock>,
    destination: watch::Sender<Destination>,
    /// The latest relay that it knows of, whose port it takes over.
    latest: Option<RelayContact>,
}

impl Candidate {
    /// Returns once this process runs the relay or knows who does, or a standby finds the disk full.
    pub async fn start(mut settings: Settings, role: Role) -> anyhow::Result<Self> {
        // Now, even if it is not needed until this process takes over.
        settings.token =
            settings.token.as_deref().map(checked_token).transpose().context("--token")?;
        let folder = Folder::at(settings.location.folder.path()?);
        folder.create()?;
        folder.create_locks()?;
        Staging::remove_abandoned(folder.path());
        let (relay_lock, serve_lock, destination, latest) = Default::default();
        let mut candidate =
            Self { settings, role, folder, relay_lock, serve_lock, destination, latest };
        let deadline = Instant::now() + START_TIMEOUT;
        loop {
            match candidate.check().await {
                // An application would not start it again, nor show why it had gone.
                Err(error) if role == Role::Standby && may_be_full_disk(&error) => {
                    candidate.block(&error);
                }
                checked => checked?,
            }
            if !matches!(*candidate.destination.borrow(), Destination::Nobody) {
                return Ok(candidate);
            }
            ensure!(
                Instant::now() < deadline,
                "{} holds {} and does not answer. If it was suspended (Ctrl-Z), resume it or end it",
                candidate.folder.holder(),
                candidate.folder.path().display()
            );
            sleep(START_POLL_INTERVAL).await;
        }
    }

    pub fn client(&self) -> RelayClient {
        RelayClient::following(self.destination.subscribe())
    }

    pub fn folder(&self) -> &Folder {
        &self.folder
    }

    /// The relay, if this process runs it.
    pub fn relay(&self) -> Option<Arc<Relay>> {
        if let Destination::Here(relay) = &*self.destination.borrow() {
            Some(Arc::clone(relay))
        } else {
            None
        }
    }

    /// Why no relay can be started, if that is so.
    pub fn obstacle(&self) -> Option<Refusal> {
        if let Destination::Blocked(refusal) = &*self.destination.borrow() {
            Some(refusal.clone())
        } else {
            None
        }
    }

    /// The page's address, whoever serves it.
    pub fn url(&self) -> Option<String> {
        self.latest.as_ref().map(|contact| contact.url.clone())
    }

    /// Keeps the relay running somewhere until `stopped`, and then leaves it to the others.
    pub async fn run_until(self, stopped: impl Future<Output = ()>) {
        let stop = CancellationToken::new();
        let election = self.run(stop.clone());
        // It polls lock files, so it gets a thread of its own, where a hung disk blocks no task.
        let runtime = Handle::current();
        let thread = spawn_blocking(move || runtime.block_on(election));
        let stop_on_drop = stop.drop_guard();
        stopped.await;
        drop(stop_on_drop);
        thread.await.ok();
    }

    async fn run(mut self, stop: CancellationToken) {
        loop {
            let was_blocked = self.obstacle().is_some();
            tokio::select! {
                () = stop.cancelled() => break,
                () = sleep(if was_blocked { RETRY_INTERVAL } else { POLL_INTERVAL }) => {}
            }
            if let Err(error) = self.check().await {
                self.block(&error);
                // Before the next attempt, a relay whose lock was deleted will have stepped down.
                if was_blocked {
                    self.folder.create_locks().ok();
                }
            }
        }
        self.step_down().await;
    }

    async fn check(&mut self) -> anyhow::Result<()> {
        if self.must_step_aside() {
            self.step_down().await;
        } else if self.relay_lock.is_some() {
            return Ok(());
        } else if let Some(lock) = self.take_locks().await? {
            let Self { settings, folder, role, latest, .. } = self;
            let relay = lifecycle::start(settings, folder, *role, latest.as_ref()).await?;
            (self.relay_lock, self.latest) = (Some(lock), self.folder.contact());
            self.destination.send_replace(Destination::Here(relay));
            return Ok(());
        }
        let is_news = |contact: &RelayContact| {
            Some(contact) != self.latest.as_ref() || self.obstacle().is_some()
        };
        match self.folder.contact().filter(is_news) {
            Some(contact) if self.role == Role::Standby => self.follow(contact),
            _ => Ok(()),
        }
    }

    fn must_step_aside(&self) -> bool {
        self.relay_lock.as_ref().is_some_and(Lock::is_replaced)
            || self.folder.is_locked(Purpose::Restore)
            || (self.role == Role::Standby && self.folder.is_locked(Purpose::Serve))
    }

    /// Takes what its role needs, and returns the relay's lock if that is free.
    async fn take_locks(&mut self) -> anyhow::Result<Option<Lock>> {
        if self.role == Role::Server && self.serve_lock.as_ref().is_none_or(Lock::is_replaced) {
            let Some(lock) = self.folder.claim(Purpose::Serve).await? else {
                let address = self.folder.contact().map(|it| format!(" at {}", it.url));
                bail!(
                    "snake-mcp is already serving {}{}. For a second relay, pass another --data-dir",
                    self.folder.path().display(),
                    address.unwrap_or_default()
                );
            };
            self.serve_lock = Some(lock);
        }
        self.folder.try_lock(Purpose::Relay)
    }

    fn follow(&mut self, contact: RelayContact) -> anyhow::Result<()> {
        tracing::info!(url = contact.url, "joined the relay that is already running");
        if contact.version != env!("CARGO_PKG_VERSION") {
            let (theirs, ours) = (&contact.version, env!("CARGO_PKG_VERSION"));
            tracing::warn!("that relay is another version of snake-mcp: {theirs}, not {ours}");
        }
        if contact.flags != self.settings.summary() {
            let (theirs, ours) = (contact.flags.join(" "), self.settings.summary().join(" "));
            tracing::warn!(
                "that relay has other flags, which apply while it runs: [{theirs}], not [{ours}]"
            );
        }
        let peer = Peer::new(contact.address, contact.secret.clone(), contact.process())?;
        self.destination.send_replace(Destination::Peer(Arc::new(peer)));
        self.latest = Some(contact);
        Ok(())
    }

    /// Has every call refused with `error`, until a relay can be started.
    fn block(&self, error: &anyhow::Error) {
        let refusal = Refusal::Storage(format!("The relay cannot run, because {error:#}"));
        if self.obstacle().as_ref() != Some(&refusal) {
            tracing::error!("the relay cannot run for now: {error:#}");
            self.destination.send_replace(Destination::Blocked(refusal));
        }
    }

    async fn step_down(&mut self) {
        if let Some(relay) = self.relay() {
            self.destination.send_replace(Destination::Nobody);
            lifecycle::stop(&relay, &self.folder).await;
            self.relay_lock = None;
        }
    }
}

/// SQLite reports some writes to a full disk only as errors of I/O.
fn may_be_full_disk(error: &anyhow::Error) -> bool {
    use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    let of_store = error.downcast_ref::<StoreError>().map(|error| &error.fault);
    let of_file = error.downcast_ref::<io::Error>().map(io::Error::kind);
    matches!(of_store, Some(Fault::Full | Fault::Io(_)))
        || matches!(of_file, Some(StorageFull | QuotaExceeded | FileTooLarge))
}
