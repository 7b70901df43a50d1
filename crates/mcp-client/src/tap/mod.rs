//! `snake-mcp tap`: sits between an MCP client and a stdio server, and logs what passes.

mod log;
mod pump;
mod signals;

use std::{
    ffi::OsString,
    io::ErrorKind,
    path::PathBuf,
    process::{ExitCode, Stdio},
    sync::Arc,
};

use anyhow::Context;
use serde_json::json;
use snake_system::exit_code;
use tokio::{io, sync::watch};

use self::{
    log::{LineLogger, Log, Source},
    signals::Signals,
};

/// The command line of `snake-mcp tap`.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Options {
    /// The JSON Lines file to append to
    #[arg(long, value_name = "FILE", value_parser = snake_system::path::parser())]
    log: PathBuf,
    /// The server's command and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

/// Runs the server to its end, and returns its exit code.
///
/// # Errors
///
/// Fails if the log cannot be opened, or if signals or the server cannot be waited for. A server
/// that cannot start is not an error, and gives the exit code that a shell would.
pub async fn run(options: Options) -> anyhow::Result<ExitCode> {
    let (program, arguments) = options.command.split_first().context("no command was given")?;
    let log = Log::open(&options.log, &program.to_string_lossy())
        .map(Arc::new)
        .with_context(|| format!("cannot open the log {}", options.log.display()))?;
    let mut signals = Signals::listen().context("cannot listen for signals")?;

    let mut command = crate::process::command(program);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut server = match command.spawn() {
        Ok(server) => server,
        Err(error) => {
            eprintln!("snake-mcp tap: cannot run {}: {error}", program.display());
            let code = match error.kind() {
                ErrorKind::NotFound => exit_code::NOT_FOUND,
                _ => exit_code::CANNOT_RUN,
            };
            log.event(Source::Tap, "exit", json!({ "code": code, "error": error.to_string() }));
            return Ok(ExitCode::from(code));
        }
    };
    let stdin = server.stdin.take().context("the server has no stdin")?;
    let stdout = server.stdout.take().context("the server has no stdout")?;
    let stderr = server.stderr.take().context("the server has no stderr")?;

    let lines = |source| LineLogger::new(log.clone(), source);
    let (exit_sender, has_exited) = watch::channel(false);
    tokio::spawn(pump::copy_input(stdin, lines(Source::Client)));
    let stdout = tokio::spawn(pump::copy_output(
        stdout,
        io::stdout(),
        lines(Source::Server),
        has_exited.clone(),
    ));
    let stderr =
        tokio::spawn(pump::copy_output(stderr, io::stderr(), lines(Source::Stderr), has_exited));

    let status = loop {
        tokio::select! {
            status = server.wait() => break status.context("cannot wait for the server")?,
            signal = signals.next() => {
                log.event(Source::Tap, "signal", json!({ "signal": signal.as_str() }));
                signals::forward(&server, signal);
            }
        }
    };
    exit_sender.send_replace(true);
    // The remaining output is copied before the tap exits, unless another signal comes first.
    tokio::select! {
        _ = async { tokio::join!(stdout, stderr) } => {}
        _ = signals.next() => {}
    }
    let code = exit_code::of(status);
    log.event(Source::Tap, "exit", json!({ "code": code }));
    // Windows has exit codes that `ExitCode` cannot hold.
    Ok(u8::try_from(code).map_or_else(|_| std::process::exit(code), ExitCode::from))
}
