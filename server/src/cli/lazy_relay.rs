//! The relay of `chat`, `eval` and `tournament`, which is started or joined only on demand.

use std::{cell::OnceCell, io::Write, process::ExitCode};

use anyhow::Context;
use futures_util::future::BoxFuture;
use snake_eval::{PlayedTurns, TurnSink};
use snake_mcp_client::LocalRelay;
use snake_shared::{ids::GameId, wire::Step};
use snake_system::terminal::printable;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;
use url::{Url, form_urlencoded::Serializer};

use super::{client_options::ClientOptions, signals};
use crate::{
    ask::Models,
    election::{Candidate, Role},
    forwarding::{RelayClient, SavedTurns},
    mcp,
    relay::{PortAndFolder, Settings},
};

/// A relay that is not started or joined until [`Self::connect`] is called.
pub struct LazyRelay {
    location: PortAndFolder,
    finished: CancellationToken,
    candidate: OnceCell<JoinHandle<()>>,
    client: OnceCell<RelayClient>,
    /// The page's address, if the relay runs in this process and so stops with it.
    own_url: OnceCell<String>,
}

impl LazyRelay {
    /// Joins the election, and opens an in-memory MCP connection as `client`.
    pub async fn connect(&self, client: ClientOptions) -> anyhow::Result<LocalRelay> {
        let settings = Settings::at(self.location.clone());
        // The command's own models, keys and budget are not for its page.
        let candidate = Candidate::start(settings, Models::default(), Role::Standby).await?;
        if let Some(refusal) = candidate.obstacle() {
            return Err(refusal.into());
        }
        let relay = candidate.client();
        let mut url = candidate.url().unwrap_or_default();
        let is_in_process = candidate.relay().is_some();
        self.candidate.get_or_init(|| {
            tokio::spawn(candidate.run_until(self.finished.clone().cancelled_owned()))
        });
        self.client.get_or_init(|| relay.clone());
        if is_in_process {
            self.own_url.get_or_init(|| url.clone());
        }

        let caller = client.caller(&relay).await?;
        if let Some(room) = &caller.room {
            url.push('?');
            let start = url.len();
            Serializer::for_suffix(&mut url, start).append_pair("room", room.as_str());
        }
        Ok(LocalRelay { stream: mcp::stdio::connect(relay, caller), url, is_in_process })
    }

    /// Says how to open the links that a run has printed, if they die with this process.
    pub fn explain_links(&self) {
        let Some(url) = self.own_url.get() else { return };
        let port = Url::parse(url).ok().and_then(|url| url.port_or_known_default());
        let mut command = format!("snake-mcp serve --port {}", port.unwrap_or_default());
        if let Some(folder) = &self.location.folder.data_dir {
            command += &format!(" --data-dir \"{}\"", folder.display());
        }
        let advice =
            format!("The games are saved. To open their replay links, first run: {command}");
        let _ = writeln!(std::io::stderr(), "{}", printable(&advice));
    }
}

impl TurnSink for LazyRelay {
    fn saved_turns(&self, game_id: GameId) -> BoxFuture<'_, Vec<Step>> {
        let client = self.client.get().cloned();
        Box::pin(async move {
            let Some(client) = client else { return Vec::new() };
            client.ask(&SavedTurns(game_id)).await.unwrap_or_default()
        })
    }

    fn send(&self, turns: PlayedTurns) -> BoxFuture<'_, anyhow::Result<()>> {
        let client = self.client.get().cloned();
        Box::pin(async move {
            match client.context("there is no relay")?.ask(&turns).await? {
                Some(problem) => anyhow::bail!("the relay refused: {}", problem.message),
                None => Ok(()),
            }
        })
    }
}

/// Runs a command that may need a relay, and afterwards shuts that relay down gracefully.
///
/// The command handles signals itself. Its second argument completes on a termination signal, with
/// the exit code for that signal.
pub async fn with_lazy_relay(
    location: PortAndFolder,
    command: impl AsyncFnOnce(&LazyRelay, BoxFuture<'static, u8>) -> anyhow::Result<ExitCode>,
) -> anyhow::Result<ExitCode> {
    let mut relay = LazyRelay {
        location,
        finished: CancellationToken::new(),
        candidate: OnceCell::new(),
        client: OnceCell::new(),
        own_url: OnceCell::new(),
    };
    let exit_code = command(&relay, Box::pin(signals::termination()?)).await;
    relay.finished.cancel();
    if let Some(candidate) = relay.candidate.take() {
        candidate.await?;
    }
    exit_code
}
