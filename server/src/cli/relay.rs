//! The commands that run or join a relay.

use std::{cell::OnceCell, process::ExitCode};

use snake_host::LocalRelay;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use super::stdout::say;
use crate::{
    election::{Candidate, Role},
    mcp,
    relay::{PortAndFolder, Settings},
};

pub async fn serve(settings: Settings) -> anyhow::Result<ExitCode> {
    let stopped = stop_signal()?;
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
    candidate.run_until(stopped).await.map(|()| ExitCode::SUCCESS)
}

pub async fn stdio(settings: Settings) -> anyhow::Result<ExitCode> {
    let stopped = stop_signal()?;
    let candidate = Candidate::start(settings.clone(), Role::Standby).await?;
    if settings.is_shared() && settings.token.is_none() {
        // Clients keep a server's stderr in their log files, so the token itself stays out.
        let file = candidate.folder().token_path();
        tracing::info!(file = %file.display(), "driving from a page or over HTTP needs the token");
    }
    open_page(&candidate, &settings);
    // A task, so that calls under way are still answered while the relay stops.
    let session = tokio::spawn(mcp::stdio::serve(candidate.client()));
    let finished = async {
        tokio::select! {
            () = stopped => {}
            _ = session => {}
        }
    };
    candidate.run_until(finished).await.map(|()| ExitCode::SUCCESS)
}

/// Starts or joins a relay for `chat` or `eval`, but only if they ask for one.
pub struct LazyRelay {
    location: PortAndFolder,
    finished: CancellationToken,
    candidate: OnceCell<JoinHandle<anyhow::Result<()>>>,
}

impl LazyRelay {
    pub async fn connect(&self) -> anyhow::Result<LocalRelay> {
        let candidate =
            Candidate::start(Settings::at(self.location.clone()), Role::Standby).await?;
        let (stream, url) = (mcp::stdio::connect(candidate.client()), candidate.url());
        let is_own = candidate.relay().is_some();
        self.candidate.get_or_init(|| {
            tokio::spawn(candidate.run_until(self.finished.clone().cancelled_owned()))
        });
        Ok(LocalRelay { stream, url, is_own })
    }
}

pub async fn with_lazy_relay(
    location: PortAndFolder,
    command: impl AsyncFnOnce(&LazyRelay) -> anyhow::Result<ExitCode>,
) -> anyhow::Result<ExitCode> {
    let mut relay =
        LazyRelay { location, finished: CancellationToken::new(), candidate: OnceCell::new() };
    let outcome = command(&relay).await;
    relay.finished.cancel();
    if let Some(candidate) = relay.candidate.take() {
        candidate.await??;
    }
    outcome
}

fn open_page(candidate: &Candidate, settings: &Settings) {
    let link = candidate.relay().map_or_else(|| candidate.url(), |relay| relay.play_url());
    // The error would quote the link, and with it the token.
    if settings.open && open::that_detached(link).is_err() {
        tracing::warn!("no browser could be opened");
    }
}

/// Listens from now on, so that a signal during the start is not fatal either.
#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_c, ctrl_close};
    let (mut interrupt, mut close) = (ctrl_c()?, ctrl_close()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = close.recv() => {}
        }
    })
}
