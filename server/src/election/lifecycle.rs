//! Starting and stopping the relay in this process.

use std::{
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use anyhow::Context;
use futures_util::future::join3;
use snake_shared::names::RoomName;
use snake_store::Store;
use tokio::sync::watch;
use url::Url;

use super::{
    folder::{Folder, RelayContact},
    shared_ports::SharedPorts,
};
use crate::{
    ask::{Assistant, Models},
    forwarding::version,
    http::listener::{Listeners, MAX_HTTP_CONNECTIONS},
    relay::{DEFAULT_PORT, Relay, Settings},
    room::{Rooms, Roster},
};

/// File descriptors for the store, the locks and the standard streams.
const SPARE_DESCRIPTORS: usize = 64;
const STOP_TIMEOUT: Duration = Duration::from_secs(5);
/// The system frees a dead leader's lock before its port, so binding that port is retried.
const PORT_RELEASE_WAIT: Duration = Duration::from_millis(50);
const PORT_RELEASE_TRIES: u32 = 10;

/// A process's priority in the election.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// `serve` always runs the relay, with its own flags.
    Server,
    /// `stdio`, `chat`, `eval` and `tournament` run the relay only while no other process does.
    Standby,
}

/// Starts the relay and publishes its contact. The caller holds the relay lock.
///
/// `previous` is the leader that this process last knew of, whose port it takes over.
pub async fn start(
    settings: &Settings,
    models: &Models,
    folder: &Folder,
    role: Role,
    previous: Option<&RelayContact>,
) -> anyhow::Result<Arc<Relay>> {
    let mut shared_ports = SharedPorts::read(folder)?;
    if let Some(previous) = previous {
        shared_ports.inherit(folder, previous)?;
    }
    folder.remove_contact();
    let bots = Roster::new(&settings.bots)?;
    let assistant = Assistant::new(models.clone(), settings.models.budget, folder.path())?;
    let descriptors = settings.max_sockets() + MAX_HTTP_CONNECTIONS + SPARE_DESCRIPTORS;
    rlimit::increase_nofile_limit(descriptors as u64).ok();

    let listeners = bind(settings, role, previous.map(|contact| contact.address.port())).await?;
    let token = shared_ports.register(folder, settings, listeners.address.port())?;
    let url = match &settings.public_url {
        Some(url) => url.clone(),
        None => page_url(listeners.address)?,
    };
    let path = folder.path().to_owned();
    let (store, rooms_with_clocks) =
        tokio::task::spawn_blocking(move || Store::open(&path)).await??;
    let relay =
        Relay::new(Rooms::new(store, bots, settings.max_rooms()), settings.clone(), url, token);
    let contact = RelayContact {
        version: version::CURRENT.to_owned(),
        address: listeners.address,
        url: relay.url.to_string(),
        url_for_others: relay.network_links().first().map(Url::to_string),
        flags: settings.flags_without_secrets(),
        is_shared: relay.token.is_some(),
        secret: relay.peer_secret.clone(),
        pid: std::process::id(),
    };
    // Subscribing before the load ensures that no change is missed.
    let outside_changes = relay.services().store.outside_changes();
    let loaded = relay.load_players().await.context("cannot load the players");
    if let Err(error) = loaded.and_then(|()| folder.write_contact(&contact)) {
        relay.services().store.close().await;
        return Err(error);
    }
    tracing::info!(url = %relay.url, data_dir = %folder.path().display(), "the relay is listening");
    let removals = Arc::clone(&assistant).follow_removals(relay.services().players.subscribe());
    listeners.serve(&relay, assistant);
    let directed = Arc::clone(&relay);
    let director = async move { directed.events.direct().await };
    let following =
        join3(follow_outside_changes(Arc::clone(&relay), outside_changes), removals, director);
    let closing = relay.services().closing.clone();
    relay.services().tasks.spawn(closing.run_until_cancelled_owned(following));
    // Opening a room restarts its autopilot or its match.
    for room in rooms_with_clocks.iter().filter_map(|name| RoomName::parse(name).ok()) {
        relay.rooms.open(&room);
    }
    Ok(relay)
}

/// Reads the accounts again whenever another process has written to the store.
async fn follow_outside_changes(relay: Arc<Relay>, mut changes: watch::Receiver<i64>) {
    while changes.changed().await.is_ok() {
        if let Err(refusal) = relay.reload_players().await {
            tracing::warn!("the players could not be read again: {refusal}");
        }
    }
}

/// Stops the relay. On return its writes are done, its sockets are closed and its port is free.
pub async fn stop(relay: &Relay, folder: &Folder) {
    let services = relay.services();
    // If the folder has been replaced, the contact may be another leader's.
    if folder.contact().is_some_and(|contact| contact.secret == relay.peer_secret) {
        folder.remove_contact();
    }
    services.closing.cancel();
    services.tasks.close();
    tokio::time::timeout(STOP_TIMEOUT, services.tasks.wait()).await.ok();
    services.store.close().await;
    tracing::info!("the relay has stopped");
}

/// Binds the configured port, or else the inherited one. A standby falls back to any free port.
async fn bind(
    settings: &Settings,
    role: Role,
    inherited_port: Option<u16>,
) -> anyhow::Result<Listeners> {
    let listen_on = settings.listen_on.unwrap_or_default();
    let port = match (settings.location.port, inherited_port) {
        (None | Some(0), Some(inherited)) => inherited,
        (configured, _) => configured.unwrap_or(DEFAULT_PORT),
    };
    let retries = if inherited_port == Some(port) { PORT_RELEASE_TRIES } else { 0 };
    let mut bound = Listeners::bind(listen_on, port);
    for _ in 0..retries {
        if bound.is_ok() {
            break;
        }
        tokio::time::sleep(PORT_RELEASE_WAIT).await;
        bound = Listeners::bind(listen_on, port);
    }
    match bound {
        Err(error) if role == Role::Standby && port != 0 => {
            tracing::warn!("cannot listen on port {port} ({error}), so taking a free one");
            Listeners::bind(listen_on, 0).context("cannot listen on any port: check --host")
        }
        Err(error) if error.kind() == std::io::ErrorKind::AddrInUse => {
            anyhow::bail!(
                "another program is using port {port}. Choose one with --port; 0 picks a free one"
            )
        }
        bound => {
            bound.with_context(|| format!("cannot listen on port {port}: check --host and --port"))
        }
    }
}

fn page_url(address: SocketAddr) -> Result<Url, url::ParseError> {
    if address.ip() == Ipv4Addr::LOCALHOST {
        Url::parse(&format!("http://localhost:{}/", address.port()))
    } else {
        Url::parse(&format!("http://{address}/"))
    }
}
