//! One process's part in the leader election.

use std::{io, sync::Arc, time::Duration};

use anyhow::{Context, bail, ensure};
use snake_game::refusal::Refusal;
use snake_store::{StoreError, StoreFileError, admin::Staging};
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
use crate::{
    ask::Models,
    forwarding::{Destination, Peer, RelayClient, version},
    relay::{Relay, Settings},
};

/// Locks are polled because no portable call waits on several of them and can be cancelled.
const POLL_INTERVAL: Duration = Duration::from_millis(100);
const START_POLL_INTERVAL: Duration = Duration::from_millis(10);
const START_TIMEOUT: Duration = Duration::from_secs(9);
/// The slower interval at which the locks are polled while this process is blocked.
const RETRY_INTERVAL: Duration = Duration::from_millis(500);

/// This process, as a candidate for running the folder's relay.
pub struct Candidate {
    settings: Settings,
    models: Models,
    role: Role,
    folder: Folder,
    /// Held exactly while this process is the leader.
    relay_lock: Option<Lock>,
    /// Held for as long as `serve` runs.
    serve_lock: Option<Lock>,
    destination: watch::Sender<Destination>,
    /// The latest leader that this process knows of, which may be itself. When this process takes
    /// over, it reuses that leader's port.
    last_leader: Option<RelayContact>,
}

impl Candidate {
    /// Joins the election, and returns once this process leads, follows or is blocked.
    ///
    /// # Errors
    /// Fails if the relay cannot be started, or if the lock's holder does not publish its contact.
    /// A standby that finds the disk full is blocked instead.
    pub async fn start(mut settings: Settings, models: Models, role: Role) -> anyhow::Result<Self> {
        // A bad token is reported at the start, although a follower needs it only on taking over.
        settings.token =
            settings.token.as_deref().map(checked_token).transpose().context("--token")?;
        let folder = Folder::at(settings.location.folder.path()?);
        folder.create()?;
        folder.create_locks()?;
        Staging::remove_abandoned(folder.path());
        let mut candidate = Self {
            settings,
            models,
            role,
            folder,
            relay_lock: None,
            serve_lock: None,
            destination: watch::Sender::default(),
            last_leader: None,
        };
        let deadline = Instant::now() + START_TIMEOUT;
        loop {
            match candidate.poll().await {
                // An AI application would neither restart this process nor show why it exited.
                Err(error) if role == Role::Standby && may_be_full_disk(&error) => {
                    candidate.block(&error);
                }
                polled => polled?,
            }
            if !matches!(*candidate.destination.borrow(), Destination::Nobody) {
                return Ok(candidate);
            }
            ensure!(
                Instant::now() < deadline,
                "{} holds {} and does not answer. \
                 If it was suspended (Ctrl-Z), resume it or end it",
                candidate.folder.describe_leader(),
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

    /// Why this process can neither run the relay nor use another's, if it is blocked.
    pub fn obstacle(&self) -> Option<Refusal> {
        if let Destination::Blocked(refusal) = &*self.destination.borrow() {
            Some(refusal.clone())
        } else {
            None
        }
    }

    /// The page's address, whichever process serves it.
    pub fn url(&self) -> Option<String> {
        self.last_leader.as_ref().map(|contact| contact.url.clone())
    }

    /// Takes part in the election until `stopped` completes, and then steps down if it leads.
    pub async fn run_until(self, stopped: impl Future<Output = ()>) {
        let stop = CancellationToken::new();
        let election = self.run(stop.clone());
        // The election polls lock files. It has its own thread, so that a hung disk blocks no task.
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
            if let Err(error) = self.poll().await {
                self.block(&error);
                // Deleted lock files are recreated only on a second failure in a row. By then a
                // leader whose lock was deleted has stepped down.
                if was_blocked {
                    self.folder.create_locks().ok();
                }
            }
        }
        self.step_down().await;
    }

    /// Runs one round of the election: steps down, takes over, or follows a new leader.
    async fn poll(&mut self) -> anyhow::Result<()> {
        if self.must_step_down() {
            self.step_down().await;
        } else if self.relay_lock.is_some() {
            return Ok(());
        } else if let Some(lock) = self.take_locks().await? {
            let previous = self.last_leader.as_ref();
            let relay =
                lifecycle::start(&self.settings, &self.models, &self.folder, self.role, previous)
                    .await?;
            self.relay_lock = Some(lock);
            self.last_leader = self.folder.contact();
            self.destination.send_replace(Destination::Here(relay));
            return Ok(());
        }
        if self.role == Role::Standby
            && let Some(contact) = self.folder.contact()
            && (self.last_leader.as_ref() != Some(&contact) || self.obstacle().is_some())
        {
            self.follow(&contact)?;
            self.last_leader = Some(contact);
        }
        Ok(())
    }

    fn must_step_down(&self) -> bool {
        self.relay_lock.as_ref().is_some_and(Lock::is_replaced)
            || self.folder.is_locked(Purpose::Restore)
            || (self.role == Role::Standby && self.folder.is_locked(Purpose::Serve))
    }

    /// Takes the serve lock if this process is `serve`, and returns the relay lock if that is free.
    async fn take_locks(&mut self) -> anyhow::Result<Option<Lock>> {
        if self.role == Role::Server && self.serve_lock.as_ref().is_none_or(Lock::is_replaced) {
            let Some(lock) = self.folder.claim(Purpose::Serve).await? else {
                let address = self.folder.contact().map(|contact| format!(" at {}", contact.url));
                bail!(
                    "snake-mcp is already serving {}{}. \
                     For a second relay, pass another --data-dir",
                    self.folder.path().display(),
                    address.unwrap_or_default()
                );
            };
            self.serve_lock = Some(lock);
        }
        self.folder.try_lock(Purpose::Relay)
    }

    /// Forwards requests to the leader at `contact`, or refuses them if it is another version.
    fn follow(&self, contact: &RelayContact) -> anyhow::Result<()> {
        if contact.version != version::CURRENT {
            let refusal = contact.process().version_mismatch(&contact.version);
            if self.refuse_requests(&refusal) {
                tracing::error!("{refusal}");
            }
            return Ok(());
        }
        tracing::info!(url = contact.url, "joined the relay that is already running");
        let own_flags = self.settings.flags_without_secrets();
        if contact.flags != own_flags {
            tracing::warn!(
                "that relay has other flags, which apply while it runs: [{}], not [{}]",
                contact.flags.join(" "),
                own_flags.join(" ")
            );
        }
        let peer = Peer::new(contact.process(), contact.secret.clone())?;
        self.destination.send_replace(Destination::Peer(Arc::new(peer)));
        Ok(())
    }

    /// Refuses every request with `error`, until a relay can be started.
    fn block(&self, error: &anyhow::Error) {
        let refusal = Refusal::Storage(format!("The relay cannot run, because {error:#}"));
        if self.refuse_requests(&refusal) {
            tracing::error!("the relay cannot run for now: {error:#}");
        }
    }

    /// Blocks the destination. Returns whether `refusal` is new, so that it is logged only once.
    fn refuse_requests(&self, refusal: &Refusal) -> bool {
        let is_new = self.obstacle().as_ref() != Some(refusal);
        if is_new {
            self.destination.send_replace(Destination::Blocked(refusal.clone()));
        }
        is_new
    }

    async fn step_down(&mut self) {
        if let Some(relay) = self.relay() {
            self.destination.send_replace(Destination::Nobody);
            lifecycle::stop(&relay, &self.folder).await;
            self.relay_lock = None;
        }
    }
}

/// Whether a full disk could have caused `error`. Any I/O error of the store counts, because SQLite
/// reports some writes to a full disk that way.
fn may_be_full_disk(error: &anyhow::Error) -> bool {
    use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    let of_store = error.downcast_ref::<StoreFileError>().map(|error| &error.cause);
    let of_file = error.downcast_ref::<io::Error>().map(io::Error::kind);
    matches!(of_store, Some(StoreError::Full | StoreError::Io(_)))
        || matches!(of_file, Some(StorageFull | QuotaExceeded | FileTooLarge))
}
