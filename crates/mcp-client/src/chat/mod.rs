//! `snake-mcp chat`: a model and its tools, in the terminal.

mod games;
mod input;
mod outcome;
mod screen;
mod session;

use std::{path::PathBuf, process::ExitCode};

use anyhow::{bail, ensure};
use snake_llm::{MODEL_VARIABLE, Model, Provider, SETUP_HELP};
use snake_system::exit_code::INTERRUPTED;
use tokio::signal::ctrl_c;

use self::{
    input::{Input, Line},
    outcome::Outcome,
    screen::Screen,
    session::Session,
};
use crate::{Connection, LocalRelay, Toolbox, config};

const HELP: &str = "\
Try: Start a game of snake, move automatically, and stop at 100 points.
Ctrl-C stops a turn. /tools lists the tools, /clear forgets the conversation, quit leaves.";

#[derive(Debug, clap::Args)]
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

/// Chats until the user leaves. `relay` is called only if there is no settings file.
pub async fn run(
    options: Options,
    relay: impl AsyncFnOnce() -> anyhow::Result<LocalRelay>,
) -> anyhow::Result<ExitCode> {
    let Some(name) = options.model.as_deref().map(str::trim).filter(|name| !name.is_empty()) else {
        options.provider.check_without_model()?;
        bail!("no model is set. {SETUP_HELP}");
    };
    let model = Model::new(name, &options.provider)?;
    let prompt = options.prompt.join(" ");
    ensure!(options.prompt.is_empty() || !prompt.trim().is_empty(), "the prompt is empty");

    let mut screen = Screen::default();
    model.key_warning().into_iter().for_each(|warning| screen.warn(&warning));
    let toolbox = match &options.config {
        Some(path) => {
            let entries = config::read(path)?;
            screen.wait("Connecting");
            let toolbox = tokio::select! {
                toolbox = Toolbox::connect(entries, |warning| screen.warn(&warning)) => toolbox,
                _ = ctrl_c() => return Ok(INTERRUPTED.into()),
            };
            ensure!(!toolbox.servers().is_empty(), "no server in {} is available", path.display());
            for server in toolbox.servers() {
                screen.note(&format!("Connected to {}: {} tools", server.name, server.tools.len()));
            }
            toolbox
        }
        None => {
            let relay = relay().await?;
            screen.link(&relay.url);
            Toolbox::of_relay(Connection::to_relay(relay).await?)
        }
    };

    let mut session = Session::new(model, toolbox, screen, options.max_tool_calls);
    let ending = match prompt.is_empty() {
        true => converse(&mut session).await,
        false => {
            let ending = session.answer(&prompt).await;
            Ok(session.see_games_out(ending).await)
        }
    };
    session.toolbox.close().await;
    Ok(match ending? {
        Outcome::Answered => ExitCode::SUCCESS,
        Outcome::Failed => ExitCode::FAILURE,
        Outcome::Interrupted => INTERRUPTED.into(),
    })
}

async fn converse(session: &mut Session) -> anyhow::Result<Outcome> {
    let mut input = Input::open()?;
    if input.is_typed {
        session.screen.note(HELP);
    }
    // A script that pipes its messages in learns of a failure from the exit code.
    let mut outcome = Outcome::Answered;
    loop {
        let line = match input.read().await? {
            Line::Text(line) => line,
            Line::Cancelled if input.is_typed => {
                session.screen.note("Type quit, or press Ctrl-D, to leave.");
                continue;
            }
            Line::Cancelled => return Ok(Outcome::Interrupted),
            Line::End if input.is_typed => return Ok(outcome),
            Line::End => return Ok(session.see_games_out(outcome).await),
        };
        match line.trim().to_lowercase().as_str() {
            "" => {}
            "quit" | "exit" | "/quit" | "/exit" | "退出" => return Ok(outcome),
            "/help" => session.screen.note(HELP),
            "/tools" => session.screen.tools(session.toolbox.tools()),
            "/clear" => {
                session.conversation.clear();
                session.screen.note("The conversation is forgotten.");
            }
            _ => {
                if session.answer(line.trim()).await == Outcome::Failed && !input.is_typed {
                    outcome = Outcome::Failed;
                }
            }
        }
    }
}
