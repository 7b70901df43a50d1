//! The relay of `chat`, `eval` and `tournament`, which is started or joined only on demand.

use std::{cell::OnceCell, process::ExitCode};

use futures_util::future::BoxFuture;
use snake_mcp_client::LocalRelay;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;
use url::form_urlencoded::Serializer;

use super::{client_options::ClientOptions, signals};
use crate::{
    ask::Models,
    election::{Candidate, Role},
    mcp,
    relay::{PortAndFolder, Settings},
};

/// A relay that is not started or joined until [`Self::connect`] is called.
pub struct LazyRelay {
    location: PortAndFolder,
    finished: CancellationToken,
    candidate: OnceCell<JoinHandle<()>>,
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
        let caller = client.caller(&relay).await?;
        if let Some(room) = &caller.room {
            url.push('?');
            let start = url.len();
            Serializer::for_suffix(&mut url, start).append_pair("room", room.as_str());
        }
        Ok(LocalRelay { stream: mcp::stdio::connect(relay, caller), url, is_in_process })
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
    let mut relay =
        LazyRelay { location, finished: CancellationToken::new(), candidate: OnceCell::new() };
    let exit_code = command(&relay, Box::pin(signals::termination()?)).await;
    relay.finished.cancel();
    if let Some(candidate) = relay.candidate.take() {
        candidate.await?;
    }
    exit_code
}
