//! Which process runs a data folder's relay.
//!
//! Each either holds the folder's lock and runs the relay, or forwards to the one that does and
//! stands ready to take over.

pub mod folder;
mod lifecycle;

use std::{sync::Arc, time::Duration};

use anyhow::{Context, bail};
use tokio::{
    sync::watch,
    time::{Instant, sleep},
};

use self::folder::{Folder, Lock, RelayContact, checked_token};
pub use self::lifecycle::Role;
use crate::relay::{Destination, Peer, Relay, RelayClient, Settings};

/// Locks are polled because no portable call waits on two of them and can be cancelled.
const POLL_INTERVAL: Duration = Duration::from_millis(100);
const START_POLL_INTERVAL: Duration = Duration::from_millis(10);
const START_TIMEOUT: Duration = Duration::from_secs(20);
/// A standby holds `serve.lock` for an instant whenever it looks at it.
const SERVE_LOCK_TRIES: u32 = 20;

/// This process's part in the election.
pub struct Candidate {
    settings: Settings,
    role: Role,
    folder: Folder,
    /// Held by whoever runs the relay.
    relay_lock: Lock,
    /// Held by `serve`, which tells a standby to step aside.
    serve_lock: Lock,
    destination: watch::Sender<Destination>,
    /// The relay last seen in another process.
    followed: Option<RelayContact>,
}

impl Candidate {
    /// Returns once this process runs the relay, or knows who does.
    pub async fn start(mut settings: Settings, role: Role) -> anyhow::Result<Self> {
        // Now, even if it is not needed until this process takes over.
        settings.token =
            settings.token.as_deref().map(checked_token).transpose().context("--token")?;
        let folder = Folder::at(settings.location.folder()?);
        folder.create()?;
        let (relay_lock, serve_lock) = (folder.lock("relay.lock")?, folder.lock("serve.lock")?);
        let destination = watch::Sender::default();
        let mut candidate =
            Self { settings, role, folder, relay_lock, serve_lock, destination, followed: None };
        if role == Role::Server {
            candidate.claim_folder().await?;
        }
        let deadline = Instant::now() + START_TIMEOUT;
        loop {
            candidate.check().await?;
            if !matches!(*candidate.destination.borrow(), Destination::Nobody) {
                return Ok(candidate);
            }
            if Instant::now() > deadline {
                bail!(
                    "another snake-mcp holds {} and does not answer",
                    candidate.folder.path().display()
                );
            }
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

    /// The page's address, whoever serves it.
    pub fn url(&self) -> String {
        let followed = || self.followed.as_ref().map(|contact| contact.url.clone());
        self.relay().map(|relay| relay.url.to_string()).or_else(followed).unwrap_or_default()
    }

    /// Keeps the relay running somewhere until `stopped`, and then leaves it to the others.
    pub async fn run_until(mut self, stopped: impl Future<Output = ()>) -> anyhow::Result<()> {
        let mut stopped = std::pin::pin!(stopped);
        loop {
            tokio::select! {
                () = &mut stopped => break,
                () = sleep(POLL_INTERVAL), if self.role == Role::Standby => self.check().await?,
            }
        }
        self.step_down().await;
        Ok(())
    }

    async fn claim_folder(&self) -> anyhow::Result<()> {
        for _ in 0..SERVE_LOCK_TRIES {
            if self.serve_lock.try_take()? {
                return Ok(());
            }
            sleep(START_POLL_INTERVAL).await;
        }
        let address = self.folder.contact().map(|it| format!(" at {}", it.url)).unwrap_or_default();
        bail!(
            "snake-mcp is already serving {}{address}. For a second relay, pass another --data-dir",
            self.folder.path().display()
        )
    }

    async fn check(&mut self) -> anyhow::Result<()> {
        if self.role == Role::Standby && self.serve_lock.is_held_by_another()? {
            self.step_down().await;
        } else if self.relay().is_some() {
            return Ok(());
        } else if self.relay_lock.try_take()? {
            let port = self.followed.take().map(|contact| contact.address.port());
            let relay = lifecycle::start(&self.settings, &self.folder, self.role, port).await?;
            self.destination.send_replace(Destination::Here(relay));
            return Ok(());
        }
        match self.folder.contact().filter(|contact| Some(contact) != self.followed.as_ref()) {
            Some(contact) if self.role == Role::Standby => self.follow(contact),
            _ => Ok(()),
        }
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
        let peer = Peer::new(contact.address, contact.secret.clone())?;
        self.destination.send_replace(Destination::Peer(Arc::new(peer)));
        self.followed = Some(contact);
        Ok(())
    }

    async fn step_down(&mut self) {
        if let Some(relay) = self.relay() {
            self.followed = self.folder.contact();
            self.destination.send_replace(Destination::Nobody);
            lifecycle::stop(&relay, &self.folder).await;
            self.relay_lock.release();
        }
    }
}
