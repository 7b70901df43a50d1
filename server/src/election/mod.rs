//! One relay to a data folder. Each process either holds the folder's lock and runs the relay,
//! or forwards to the one that does and stands ready to take over.

pub mod folder;
mod lifecycle;

use std::{sync::Arc, time::Duration};

use anyhow::{Context, bail};
use tokio::{
    sync::watch,
    time::{Instant, sleep},
};

use self::folder::{Beacon, Folder, Lock, checked_token};
use crate::relay::{Desk, Peer, Relay, Settings, Target};

/// Locks are polled because no portable call waits on two of them and can be cancelled.
const POLL_INTERVAL: Duration = Duration::from_millis(100);
const START_POLL_INTERVAL: Duration = Duration::from_millis(10);
const START_TIMEOUT: Duration = Duration::from_secs(20);
/// A guest holds `serve.lock` for an instant whenever it looks at it.
const SERVE_LOCK_TRIES: u32 = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// `serve`: always runs the relay, with its own flags.
    Server,
    /// `stdio`, `chat` and `eval`: run it only while nobody else does.
    Guest,
}

pub struct Node {
    settings: Settings,
    role: Role,
    folder: Folder,
    /// Held by whoever runs the relay.
    relay_lock: Lock,
    /// Held by `serve`, which tells a guest to step aside.
    serve_lock: Lock,
    target: watch::Sender<Target>,
    /// The relay last seen in another process.
    followed: Option<Beacon>,
}

impl Node {
    /// Returns once this process runs the relay, or knows who does.
    pub async fn start(mut settings: Settings, role: Role) -> anyhow::Result<Self> {
        // Now, even if it is not needed until this process takes over.
        settings.token =
            settings.token.as_deref().map(checked_token).transpose().context("--token")?;
        let folder = Folder::at(settings.place.folder()?);
        folder.create()?;
        let (relay_lock, serve_lock) = (folder.lock("relay.lock")?, folder.lock("serve.lock")?);
        let target = watch::Sender::default();
        let mut node =
            Self { settings, role, folder, relay_lock, serve_lock, target, followed: None };
        if role == Role::Server {
            node.claim_folder().await?;
        }
        let deadline = Instant::now() + START_TIMEOUT;
        loop {
            node.check().await?;
            if !matches!(*node.target.borrow(), Target::Nobody) {
                return Ok(node);
            }
            if Instant::now() > deadline {
                bail!(
                    "another snake-mcp holds {} and does not answer",
                    node.folder.path().display()
                );
            }
            sleep(START_POLL_INTERVAL).await;
        }
    }

    pub fn desk(&self) -> Desk {
        Desk::following(self.target.subscribe())
    }

    pub fn folder(&self) -> &Folder {
        &self.folder
    }

    /// The relay, if this process runs it.
    pub fn relay(&self) -> Option<Arc<Relay>> {
        if let Target::Here(relay) = &*self.target.borrow() {
            Some(Arc::clone(relay))
        } else {
            None
        }
    }

    /// The page's address, whoever serves it.
    pub fn url(&self) -> String {
        let followed = || self.followed.as_ref().map(|beacon| beacon.url.clone());
        self.relay().map(|relay| relay.url.to_string()).or_else(followed).unwrap_or_default()
    }

    /// Keeps the relay running somewhere until `stopped`, and then leaves it to the others.
    pub async fn run_until(mut self, stopped: impl Future<Output = ()>) -> anyhow::Result<()> {
        let mut stopped = std::pin::pin!(stopped);
        loop {
            tokio::select! {
                () = &mut stopped => break,
                () = sleep(POLL_INTERVAL), if self.role == Role::Guest => self.check().await?,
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
        let place = self.folder.beacon().map(|it| format!(" at {}", it.url)).unwrap_or_default();
        bail!(
            "snake-mcp is already serving {}{place}. For a second relay, pass another --data-dir",
            self.folder.path().display()
        )
    }

    async fn check(&mut self) -> anyhow::Result<()> {
        if self.role == Role::Guest && self.serve_lock.is_held_by_another()? {
            self.step_down().await;
        } else if self.relay().is_some() {
            return Ok(());
        } else if self.relay_lock.try_take()? {
            let port = self.followed.take().map(|beacon| beacon.address.port());
            let relay = lifecycle::start(&self.settings, &self.folder, self.role, port).await?;
            self.target.send_replace(Target::Here(relay));
            return Ok(());
        }
        match self.folder.beacon().filter(|beacon| Some(beacon) != self.followed.as_ref()) {
            Some(beacon) if self.role == Role::Guest => self.follow(beacon),
            _ => Ok(()),
        }
    }

    fn follow(&mut self, beacon: Beacon) -> anyhow::Result<()> {
        tracing::info!(url = beacon.url, "joined the relay that is already running");
        if beacon.version != env!("CARGO_PKG_VERSION") {
            let (theirs, ours) = (&beacon.version, env!("CARGO_PKG_VERSION"));
            tracing::warn!("that relay is another version of snake-mcp: {theirs}, not {ours}");
        }
        if beacon.flags != self.settings.summary() {
            let (theirs, ours) = (beacon.flags.join(" "), self.settings.summary().join(" "));
            tracing::warn!(
                "that relay has other flags, which apply while it runs: [{theirs}], not [{ours}]"
            );
        }
        let peer = Peer::new(beacon.address, beacon.secret.clone())?;
        self.target.send_replace(Target::Peer(Arc::new(peer)));
        self.followed = Some(beacon);
        Ok(())
    }

    async fn step_down(&mut self) {
        if let Some(relay) = self.relay() {
            self.followed = self.folder.beacon();
            self.target.send_replace(Target::Nobody);
            lifecycle::stop(&relay, &self.folder).await;
            self.relay_lock.release();
        }
    }
}
