//! `snake-mcp chat`: the terminal front end of the [`ChatLoop`].

mod autopilot;
mod input;
mod screen;
mod session;

use std::{path::PathBuf, process::ExitCode};

use anyhow::{bail, ensure};
use snake_llm::{MODEL_VARIABLE, Model, Provider, SETUP_HELP};
use tokio::signal::ctrl_c;

use self::{
    screen::Screen,
    session::{ChatStatus, Session},
};
use crate::{ChatLoop, Connection, LocalRelay, Toolbox, config};

const SETTING: &str = "You are an assistant in a terminal.";

/// The command line of `snake-mcp chat`.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Options {
    /// Say this, wait for the answer, and exit
    prompt: Vec<String>,
    /// Use the MCP servers in this `mcpServers` JSON file, in place of the relay
    #[arg(long, value_name = "FILE", value_parser = snake_system::path::parser())]
    config: Option<PathBuf>,
    /// The most tool calls in answer to one message
    #[arg(long, value_name = "N", default_value_t = 2000)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    max_tool_calls: u32,
    /// The model's name at its provider
    #[arg(long, env = MODEL_VARIABLE, value_name = "NAME", help_heading = "Model")]
    model: Option<String>,
    #[command(flatten)]
    provider: Provider,
}

/// Chats until the user leaves. `connect_to_relay` is called only if there is no settings file.
///
/// # Errors
///
/// Fails if the model or the settings file is unusable, if no server can be reached, or if the
/// input cannot be read. A failed turn is not an error, and only sets the exit code.
pub async fn run(
    options: Options,
    connect_to_relay: impl AsyncFnOnce() -> anyhow::Result<LocalRelay>,
) -> anyhow::Result<ExitCode> {
    let Some(name) = options.model.as_deref().map(str::trim).filter(|name| !name.is_empty()) else {
        options.provider.check_without_model()?;
        bail!("no model is set. {SETUP_HELP}");
    };
    let model = Model::new(name, &options.provider)?;
    let prompt = options.prompt.join(" ");
    ensure!(options.prompt.is_empty() || !prompt.trim().is_empty(), "the prompt is empty");

    let mut screen = Screen::default();
    if let Some(warning) = model.key_warning() {
        screen.warn(&warning);
    }
    let toolbox = if let Some(path) = &options.config {
        let entries = config::read(path)?;
        screen.show_spinner("Connecting");
        let toolbox = tokio::select! {
            toolbox = Toolbox::connect(entries, |warning| screen.warn(warning)) => toolbox,
            _ = ctrl_c() => return Ok(ChatStatus::Interrupted.into()),
        };
        ensure!(!toolbox.servers().is_empty(), "no server in {} is available", path.display());
        for server in toolbox.servers() {
            screen.note(&format!("Connected to {}: {} tools", server.name(), server.tools().len()));
        }
        toolbox
    } else {
        let relay = connect_to_relay().await?;
        screen.show_link(&relay.url);
        Toolbox::of_relay(Connection::to_relay(relay).await?)
    };

    let chat = ChatLoop::new(model.into(), toolbox, SETTING, options.max_tool_calls);
    let mut session = Session::new(chat, screen);
    let status = if prompt.is_empty() {
        session.converse().await
    } else {
        Ok(session.answer_once(&prompt).await)
    };
    session.close().await;
    status.map(ExitCode::from)
}
