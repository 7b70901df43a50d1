//! The commands that run or join a relay.

use std::{cell::OnceCell, process::ExitCode};

use snake_host::LocalRelay;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use super::say;
use crate::{
    election::{Node, Role},
    mcp,
    relay::{Place, Settings},
};

pub async fn serve(settings: Settings) -> anyhow::Result<ExitCode> {
    let stopped = stop_signal()?;
    let node = Node::start(settings.clone(), Role::Server).await?;
    if let Some(relay) = node.relay() {
        // Stdout, not the log: the play link holds the token.
        let mut lines = vec![format!("Play:   {}", relay.play_url())];
        lines.extend(relay.token.as_ref().map(|_| format!("Watch:  {}", relay.url)));
        lines.extend(relay.network_links().iter().map(|link| format!("        {link}")));
        lines.push(format!("MCP:    {}mcp", relay.url));
        lines.extend(relay.token.as_ref().map(|token| format!("Token:  {token}")));
        say(lines.join("\n"));
    }
    open_page(&node, &settings);
    node.run_until(stopped).await.map(|()| ExitCode::SUCCESS)
}

pub async fn stdio(settings: Settings) -> anyhow::Result<ExitCode> {
    let stopped = stop_signal()?;
    let node = Node::start(settings.clone(), Role::Guest).await?;
    if settings.is_shared() && settings.token.is_none() {
        // Clients keep a server's stderr in their log files, so the token itself stays out.
        let file = node.folder().token_path();
        tracing::info!(file = %file.display(), "driving from a page or over HTTP needs the token");
    }
    open_page(&node, &settings);
    // A task, so that calls under way are still answered while the relay stops.
    let client = tokio::spawn(mcp::stdio::serve(node.desk()));
    let finished = async {
        tokio::select! {
            () = stopped => {}
            _ = client => {}
        }
    };
    node.run_until(finished).await.map(|()| ExitCode::SUCCESS)
}

/// Starts or joins a relay for `chat` or `eval`, but only if they ask for one.
pub struct Lender {
    place: Place,
    finished: CancellationToken,
    node: OnceCell<JoinHandle<anyhow::Result<()>>>,
}

impl Lender {
    pub async fn connect(&self) -> anyhow::Result<LocalRelay> {
        let node = Node::start(Settings::at(self.place.clone()), Role::Guest).await?;
        let (stream, url) = (mcp::stdio::connect(node.desk()), node.url());
        let is_own = node.relay().is_some();
        self.node
            .get_or_init(|| tokio::spawn(node.run_until(self.finished.clone().cancelled_owned())));
        Ok(LocalRelay { stream, url, is_own })
    }
}

pub async fn lend(
    place: Place,
    command: impl AsyncFnOnce(&Lender) -> anyhow::Result<ExitCode>,
) -> anyhow::Result<ExitCode> {
    let mut lender = Lender { place, finished: CancellationToken::new(), node: OnceCell::new() };
    let outcome = command(&lender).await;
    lender.finished.cancel();
    if let Some(node) = lender.node.take() {
        node.await??;
    }
    outcome
}

fn open_page(node: &Node, settings: &Settings) {
    let link = node.relay().map_or_else(|| node.url(), |relay| relay.play_url());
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
