//! `snake-mcp serve` and `snake-mcp stdio`.

use std::process::ExitCode;

use super::{client_options::ClientOptions, signals, stdout::say};
use crate::{
    ask::Models,
    election::{Candidate, Role},
    mcp,
    relay::{Relay, Settings},
};

pub async fn serve(settings: Settings) -> anyhow::Result<ExitCode> {
    let stopped = signals::any_stop()?;
    let models = Models::of(&settings.models)?;
    let candidate = Candidate::start(settings.clone(), models, Role::Server).await?;
    if let Some(relay) = candidate.relay() {
        // The banner holds the token, so it goes to stdout and never to the log.
        say(banner(&relay));
    }
    if settings.open {
        open_page(&candidate);
    }
    candidate.run_until(stopped).await;
    Ok(ExitCode::SUCCESS)
}

pub async fn stdio(settings: Settings, client: ClientOptions) -> anyhow::Result<ExitCode> {
    let stopped = signals::any_stop()?;
    let models = Models::of(&settings.models)?;
    let candidate = Candidate::start(settings.clone(), models, Role::Standby).await?;
    if settings.is_shared() && settings.token.is_none() {
        // Clients keep a server's stderr in their log files, so the token itself stays out.
        let file = candidate.folder().token_path();
        tracing::info!(file = %file.display(), "driving from a page or over HTTP needs the token");
    }
    if settings.open {
        open_page(&candidate);
    }
    let relay = candidate.client();
    // The session is a task of its own, so that calls in flight are answered while the relay stops.
    let session = tokio::spawn(async move {
        // An AI application would not show why this process exited, but it shows each refused call.
        let caller = client.caller(&relay).await.unwrap_or_else(|refusal| {
            tracing::error!("--key: {refusal}");
            client.unchecked_caller()
        });
        mcp::stdio::serve(relay, caller).await;
    });
    let finished = async {
        tokio::select! {
            () = stopped => {}
            _ = session => {}
        }
    };
    candidate.run_until(finished).await;
    Ok(ExitCode::SUCCESS)
}

/// The links that `serve` prints on starting.
fn banner(relay: &Relay) -> String {
    let mut lines = vec![format!("Play:   {}", relay.play_url())];
    if relay.token.is_some() {
        lines.push(format!("Watch:  {}", relay.url));
    }
    lines.extend(relay.network_links().iter().map(|link| format!("        {link}")));
    lines.extend(relay.join_link().map(|link| format!("Join:   {link}")));
    lines.push(format!("MCP:    {}mcp", relay.url));
    if let Some(token) = &relay.token {
        lines.push(format!("Token:  {token}"));
    }
    lines.join("\n")
}

fn open_page(candidate: &Candidate) {
    let link = candidate.relay().map(|relay| relay.play_url()).or_else(|| candidate.url());
    // The error is not logged, because it would quote the link and with it the token.
    if link.is_none_or(|link| open::that_detached(link).is_err()) {
        tracing::warn!("no browser could be opened");
    }
}
