//! Running the binary as a child process.

use std::{
    path::Path,
    process::{Output, Stdio},
};

use tokio::{
    io::{AsyncRead, AsyncReadExt},
    process::Command,
    task::JoinHandle,
};

use super::soon;

pub const BINARY: &str = env!("CARGO_BIN_EXE_snake-mcp");

/// A command that runs the binary without the settings of whoever runs the tests.
pub fn command(arguments: &[&str]) -> Command {
    let mut command = isolated(BINARY);
    command.args(arguments);
    command
}

/// A command that runs the shell code `set_up`, and then the binary's `subcommand` in that process.
pub fn command_after(set_up: &str, subcommand: &str) -> Command {
    let mut shell = isolated("sh");
    shell.args(["-c", &format!("{set_up}; exec \"$0\" \"$@\""), BINARY, subcommand]);
    shell
}

/// A command with piped output and no `SNAKE_MCP_` variables, which is killed when dropped.
pub fn isolated(program: &str) -> Command {
    let mut command = Command::new(program);
    for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("SNAKE_MCP_")) {
        command.env_remove(name);
    }
    command.kill_on_drop(true).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub async fn run(arguments: &[&str]) -> Output {
    soon(command(arguments).output()).await.unwrap()
}

/// The stderr of a command that must fail.
pub async fn failure_of(arguments: &[&str]) -> String {
    let output = run(arguments).await;
    assert!(!output.status.success(), "{arguments:?} succeeded");
    String::from_utf8(output.stderr).unwrap()
}

/// Runs the binary on the data folder `folder`, with the words of `line` as its arguments. Returns
/// its stdout if it succeeds, and its stderr if it fails.
pub async fn on_folder(folder: &Path, line: &str) -> Result<String, String> {
    let arguments: Vec<&str> = line.split(' ').collect();
    let mut command = command(&arguments);
    let output = soon(command.arg("--data-dir").arg(folder).output()).await.unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

pub async fn send_signal(pid: u32, signal: &str) {
    let kill = format!("kill -s {signal} {pid}");
    assert!(isolated("sh").args(["-c", &kill]).status().await.unwrap().success());
}

/// Reads `stream` to its end in the background, so that the child never blocks on a full pipe.
pub fn collect(mut stream: impl AsyncRead + Send + Unpin + 'static) -> JoinHandle<String> {
    tokio::spawn(async move {
        let mut text = String::new();
        stream.read_to_string(&mut text).await.ok();
        text
    })
}
