//! `snake-mcp tap`: sits between an MCP client and a stdio server, and logs what passes.

mod log;
mod pump;
mod signals;

use std::{
    ffi::OsString,
    io::ErrorKind,
    path::PathBuf,
    process::{ExitCode, ExitStatus, Stdio},
    sync::Arc,
};

use anyhow::Context;
use serde_json::json;
use tokio::{io, sync::watch};

use self::{
    log::{Lines, Log, Source},
    signals::Signals,
};

#[derive(Debug, clap::Args)]
pub struct Options {
    /// The JSON Lines file to append to
    #[arg(long, value_name = "FILE", value_parser = snake_system::path::parser())]
    log: PathBuf,
    /// The server's command and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

/// Runs the server to its end, and returns its exit code.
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
            // The codes that a shell gives.
            let code = if error.kind() == ErrorKind::NotFound { 127 } else { 126 };
            log.event(Source::Tap, "exit", json!({ "code": code, "error": error.to_string() }));
            return Ok(ExitCode::from(code));
        }
    };
    let pipes = server.stdin.take().zip(server.stdout.take()).zip(server.stderr.take());
    let ((stdin, stdout), stderr) = pipes.context("the server has no pipes")?;

    let lines = |source| Lines::new(log.clone(), source);
    let (exit, exited) = watch::channel(false);
    tokio::spawn(pump::input(stdin, lines(Source::Client)));
    let stdout =
        tokio::spawn(pump::output(stdout, io::stdout(), lines(Source::Server), exited.clone()));
    let stderr = tokio::spawn(pump::output(stderr, io::stderr(), lines(Source::Stderr), exited));

    let status = loop {
        tokio::select! {
            status = server.wait() => break status.context("cannot wait for the server")?,
            signal = signals.next() => {
                log.event(Source::Tap, "signal", json!({ "signal": signal.as_str() }));
                signals::send(&server, signal);
            }
        }
    };
    exit.send_replace(true);
    tokio::select! {
        _ = async { tokio::join!(stdout, stderr) } => {}
        _ = signals.next() => {}
    }
    let code = exit_code(status);
    log.event(Source::Tap, "exit", json!({ "code": code }));
    // Windows has exit codes that `ExitCode` cannot hold.
    Ok(u8::try_from(code).map_or_else(|_| std::process::exit(code), ExitCode::from))
}

fn exit_code(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap_or(1)
}
