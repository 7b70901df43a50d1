//! The commands that run or join a relay.

use std::{cell::OnceCell, process::ExitCode};

use futures_util::future::BoxFuture;
use snake_mcp_client::LocalRelay;
use snake_shared::names::RoomName;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;
use url::form_urlencoded::Serializer;

use super::{signals, stdout::say};
use crate::{
    election::{Candidate, Role, folder::Folder, upkeep},
    mcp,
    relay::{DataFolder, PortAndFolder, Settings},
};

pub async fn serve(settings: Settings) -> anyhow::Result<ExitCode> {
    let stopped = signals::any_stop()?;
    let candidate = Candidate::start(settings.clone(), Role::Server).await?;
    if let Some(relay) = candidate.relay() {
        // Stdout, not the log: the play link holds the token.
        let mut lines = vec![format!("Play:   {}", relay.play_url())];
        lines.extend(relay.token.as_ref().map(|_| format!("Watch:  {}", relay.url)));
        lines.extend(relay.network_links().iter().map(|link| format!("        {link}")));
        lines.push(format!("MCP:    {}mcp", relay.url));
        lines.extend(relay.token.as_ref().map(|token| format!("Token:  {token}")));
        say(lines.join("\n"));
    }
    open_page(&candidate, &settings);
    candidate.run_until(stopped).await;
    Ok(ExitCode::SUCCESS)
}

pub async fn stdio(settings: Settings, room: Option<RoomName>) -> anyhow::Result<ExitCode> {
    let stopped = signals::any_stop()?;
    let candidate = Candidate::start(settings.clone(), Role::Standby).await?;
    if settings.is_shared() && settings.token.is_none() {
        // Clients keep a server's stderr in their log files, so the token itself stays out.
        let file = candidate.folder().token_path();
        tracing::info!(file = %file.display(), "driving from a page or over HTTP needs the token");
    }
    open_page(&candidate, &settings);
    // A task, so that calls under way are still answered while the relay stops.
    let session = tokio::spawn(mcp::stdio::serve(candidate.client(), room));
    let finished = async {
        tokio::select! {
            () = stopped => {}
            _ = session => {}
        }
    };
    candidate.run_until(finished).await;
    Ok(ExitCode::SUCCESS)
}

/// Lets the ports that have been shared drive without a token again.
pub fn unshare(folder: &DataFolder) -> anyhow::Result<ExitCode> {
    let ports = upkeep::unshare(&Folder::at(folder.path()?))?;
    for port in &ports {
        say(format!("Port {port} no longer needs a token, unless it is shared again."));
    }
    if ports.is_empty() {
        say("No port is on record as shared.");
    }
    Ok(ExitCode::SUCCESS)
}

/// Starts or joins a relay for `chat`, `eval` or `tournament`, but only if they ask for one.
pub struct LazyRelay {
    location: PortAndFolder,
    finished: CancellationToken,
    candidate: OnceCell<JoinHandle<()>>,
}

impl LazyRelay {
    pub async fn connect(&self, room: Option<RoomName>) -> anyhow::Result<LocalRelay> {
        let candidate =
            Candidate::start(Settings::at(self.location.clone()), Role::Standby).await?;
        candidate.obstacle().map_or(Ok(()), Err)?;
        let mut url = candidate.url().unwrap_or_default();
        if let Some(room) = &room {
            url.push('?');
            let start = url.len();
            Serializer::for_suffix(&mut url, start).append_pair("room", room.as_str());
        }
        let stream = mcp::stdio::connect(candidate.client(), room);
        let is_in_process = candidate.relay().is_some();
        self.candidate.get_or_init(|| {
            tokio::spawn(candidate.run_until(self.finished.clone().cancelled_owned()))
        });
        Ok(LocalRelay { stream, url, is_in_process })
    }
}

/// Runs a command that may need a relay, and stops that relay in good order afterwards.
///
/// Signals are the command's to handle. It is given the termination signal, with its exit code.
pub async fn with_lazy_relay(
    location: PortAndFolder,
    command: impl AsyncFnOnce(&LazyRelay, BoxFuture<'static, u8>) -> anyhow::Result<ExitCode>,
) -> anyhow::Result<ExitCode> {
    let mut relay =
        LazyRelay { location, finished: CancellationToken::new(), candidate: OnceCell::new() };
    let outcome = command(&relay, Box::pin(signals::termination()?)).await;
    relay.finished.cancel();
    if let Some(candidate) = relay.candidate.take() {
        candidate.await?;
    }
    outcome
}

fn open_page(candidate: &Candidate, settings: &Settings) {
    let link = candidate.relay().map(|relay| relay.play_url()).or_else(|| candidate.url());
    // The error would quote the link, and with it the token.
    if settings.open && link.is_none_or(|link| open::that_detached(link).is_err()) {
        tracing::warn!("no browser could be opened");
    }
}
