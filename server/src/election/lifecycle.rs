//! Starting and stopping the relay in this process.

use std::{
    net::{IpAddr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use anyhow::Context;
use snake_shared::names::RoomName;
use snake_store::Store;
use url::Url;

use super::{
    folder::{Folder, RelayContact},
    shared_ports::SharedPorts,
};
use crate::{
    http::listener::{Listeners, MAX_HTTP_CONNECTIONS},
    relay::{DEFAULT_PORT, Relay, Settings},
    room::{Rooms, Roster},
};

/// For the store, the locks and the standard streams.
const SPARE_DESCRIPTORS: usize = 64;
const STOP_TIMEOUT: Duration = Duration::from_secs(5);
/// The system frees a dead relay's lock and its port one after the other.
const PORT_RELEASE_WAIT: Duration = Duration::from_millis(50);
const PORT_RELEASE_TRIES: u32 = 10;

/// How much a process wants the relay.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// `serve`: always runs the relay, with its own flags.
    Server,
    /// `stdio`, `chat` and `eval`: run it only while nobody else does.
    Standby,
}

/// Starts the relay. The caller holds the folder's lock, which it may have had from `earlier`.
pub async fn start(
    settings: &Settings,
    folder: &Folder,
    role: Role,
    earlier: Option<&RelayContact>,
) -> anyhow::Result<Arc<Relay>> {
    let mut shared_ports = SharedPorts::read(folder)?;
    let left_by_a_crash = folder.contact();
    for relay in earlier.into_iter().chain(&left_by_a_crash) {
        shared_ports.add_earlier(folder, relay)?;
    }
    folder.remove_contact();
    let bots = Roster::new(&settings.bots)?;
    let descriptors = settings.max_sockets() + MAX_HTTP_CONNECTIONS + SPARE_DESCRIPTORS;
    rlimit::increase_nofile_limit(descriptors as u64).ok();

    let listeners = bind(settings, role, earlier.map(|relay| relay.address.port())).await?;
    let token = shared_ports.token_for(folder, settings, listeners.address.port())?;
    let url = settings.public_url.clone().map_or_else(|| page_url(listeners.address), Ok)?;
    let path = folder.path().to_owned();
    let (store, moving_rooms) = tokio::task::spawn_blocking(move || Store::open(&path)).await??;
    let relay =
        Relay::new(Rooms::new(store, bots, settings.max_rooms()), settings.clone(), url, token);
    let published = folder.write_contact(&RelayContact {
        version: env!("CARGO_PKG_VERSION").to_owned(),
        address: listeners.address,
        url: relay.url.to_string(),
        flags: settings.summary(),
        is_shared: relay.token.is_some(),
        secret: relay.peer_secret.clone(),
        pid: Some(std::process::id()),
    });
    if let Err(error) = published {
        relay.services().store.close().await;
        return Err(error);
    }
    tracing::info!(url = %relay.url, data_dir = %folder.path().display(), "the relay is listening");
    listeners.serve(&relay);
    for room in moving_rooms.iter().filter_map(|name| RoomName::parse(name).ok()) {
        relay.rooms.open(&room);
    }
    Ok(relay)
}

/// Returns once the writes are done, the sockets are closed and the port is free.
pub async fn stop(relay: &Relay, folder: &Folder) {
    let services = relay.services();
    // In a folder that has been replaced, it may be another's.
    if folder.contact().is_some_and(|contact| contact.secret == relay.peer_secret) {
        folder.remove_contact();
    }
    services.closing.cancel();
    services.tasks.close();
    tokio::time::timeout(STOP_TIMEOUT, services.tasks.wait()).await.ok();
    services.store.close().await;
    tracing::info!("the relay has stopped");
}

async fn bind(
    settings: &Settings,
    role: Role,
    inherited_port: Option<u16>,
) -> anyhow::Result<Listeners> {
    let (listen_on, asked) = (settings.listen_on.unwrap_or_default(), settings.location.port);
    let port = match (asked, inherited_port) {
        (None | Some(0), Some(inherited)) => inherited,
        _ => asked.unwrap_or(DEFAULT_PORT),
    };
    let mut bound = Listeners::bind(listen_on, port);
    for _ in 0..if inherited_port == Some(port) { PORT_RELEASE_TRIES } else { 0 } {
        if bound.is_err() {
            tokio::time::sleep(PORT_RELEASE_WAIT).await;
            bound = Listeners::bind(listen_on, port);
        }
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
    if address.ip() == IpAddr::from([127, 0, 0, 1]) {
        Url::parse(&format!("http://localhost:{}/", address.port()))
    } else {
        Url::parse(&format!("http://{address}/"))
    }
}
