//! Starting a server as a child process, and connecting over its standard input and output.

use std::{io::ErrorKind, process::Stdio, time::Duration};

use anyhow::{Context, anyhow, bail};
use rmcp::{
    service::{ClientInitializeError, ClientLifecycleMode, ClientServiceExt},
    transport::TokioChildProcess,
};
use tokio::{
    io::AsyncReadExt,
    process::{ChildStderr, Command},
    time::timeout,
};

use super::handler::{Handler, Service, discover_lifecycle};
use crate::{config::StdioServer, process};

/// How much of the end of a server's standard error is kept, to say why it did not start.
const STDERR_TAIL_BYTES: usize = 300;
/// How long a server that failed to start has to close its standard error.
const STDERR_TIMEOUT: Duration = Duration::from_secs(2);

/// Starts the server. If it rejects `initialize`, it is started again for `server/discover`.
pub async fn connect(server: &StdioServer) -> anyhow::Result<Service> {
    if let Some(cwd) = server.cwd.as_ref().filter(|cwd| !cwd.is_dir()) {
        bail!("its \"cwd\" {} is not a folder", cwd.display());
    }
    match start(server, ClientLifecycleMode::Initialize).await {
        Err(error) if is_rejection(&error) => start(server, discover_lifecycle()).await,
        started => started,
    }
}

fn is_rejection(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(ClientInitializeError::JsonRpcError(_)))
}

fn command_for(server: &StdioServer) -> Command {
    let mut command = process::command(&server.command);
    // A server does not inherit the model's API key, though its own `env` may pass one on.
    for variable in snake_llm::key_variables() {
        command.env_remove(variable);
    }
    command.args(&server.args).envs(&server.env);
    if let Some(cwd) = &server.cwd {
        command.current_dir(cwd);
    }
    command
}

async fn start(server: &StdioServer, lifecycle: ClientLifecycleMode) -> anyhow::Result<Service> {
    let command = command_for(server);
    let program = command.as_std().get_program().display().to_string();
    let (transport, stderr) = TokioChildProcess::builder(command)
        .stderr(Stdio::piped())
        .spawn()
        .map_err(|error| match error.kind() {
            ErrorKind::NotFound if program.contains(' ') => anyhow!(
                "there is no program named \"{program}\": \"command\" is the program alone, and \
                 its arguments go in \"args\""
            ),
            _ => anyhow!("cannot run {program}: {error}"),
        })?;
    let stderr_tail = tokio::spawn(read_tail(stderr.context("it has no stderr")?));
    match Handler::default().serve_with_lifecycle(transport, lifecycle).await {
        Ok(service) => Ok(service),
        Err(rejection @ ClientInitializeError::JsonRpcError(_)) => Err(rejection.into()),
        Err(error) => match timeout(STDERR_TIMEOUT, stderr_tail).await {
            Ok(Ok(tail)) if !tail.trim().is_empty() => Err(anyhow!("it stopped, saying: {tail}")),
            _ => Err(error.into()),
        },
    }
}

/// Drains `stderr`, so that a talkative server neither blocks nor writes over the chat, and returns
/// its last bytes.
async fn read_tail(mut stderr: ChildStderr) -> String {
    let mut tail = Vec::new();
    while let Ok(1..) = stderr.read_buf(&mut tail).await {
        tail.drain(..tail.len().saturating_sub(STDERR_TAIL_BYTES));
        tail.reserve(4096);
    }
    String::from_utf8_lossy(&tail).into_owned()
}
