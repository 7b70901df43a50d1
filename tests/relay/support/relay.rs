//! A `snake-mcp serve` process.

use std::{path::Path, process::ExitStatus};

use tempfile::TempDir;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
    task::JoinHandle,
};

use super::{
    Api, command, folder,
    process::{collect, command_after},
    send_signal, soon,
};

/// A running `snake-mcp serve`.
pub struct Relay {
    pub api: Api,
    /// What the relay printed on starting.
    pub banner: String,
    child: Child,
    log: JoinHandle<String>,
    _folder: Option<TempDir>,
}

impl Relay {
    pub async fn start() -> Self {
        Self::with(&[]).await
    }

    pub async fn with(flags: &[&str]) -> Self {
        let folder = folder();
        let relay = Self::in_folder(folder.path(), flags).await;
        Self { _folder: Some(folder), ..relay }
    }

    pub async fn in_folder(folder: &Path, flags: &[&str]) -> Self {
        Self::launch(command(&["serve"]), folder, flags).await
    }

    /// Starts a relay after running the shell code `set_up`, such as `ulimit -n 64`.
    pub async fn after(set_up: &str, folder: &Path) -> Self {
        Self::launch(command_after(set_up, "serve"), folder, &[]).await
    }

    async fn launch(mut command: Command, folder: &Path, flags: &[&str]) -> Self {
        command.env("SNAKE_MCP_PORT", "0").arg("--data-dir").arg(folder).args(flags);
        let mut child = command.spawn().unwrap();
        let log = collect(child.stderr.take().unwrap());
        let mut stdout = BufReader::new(child.stdout.take().unwrap());
        let mut banner = String::new();
        let last_line = |banner: &str| if banner.contains("#token=") { "Token:" } else { "MCP:" };
        while !banner.contains(last_line(&banner)) {
            if soon(stdout.read_line(&mut banner)).await.unwrap() == 0 {
                panic!("the relay did not start: {}", log.await.unwrap());
            }
        }
        let token = banner.lines().find_map(|line| line.strip_prefix("Token:"));
        let api = Api { token: token.map(|token| token.trim().to_owned()), ..Api::of(folder) };
        Self { api, banner, child, log, _folder: None }
    }

    pub fn pid(&self) -> u32 {
        self.child.id().unwrap()
    }

    pub async fn kill(mut self) {
        self.child.kill().await.unwrap();
    }

    /// Sends a signal, and returns how the process ended and all that it logged.
    pub async fn stop(mut self, signal: &str) -> (ExitStatus, String) {
        send_signal(self.pid(), signal).await;
        (soon(self.child.wait()).await.unwrap(), self.log.await.unwrap())
    }
}

impl std::ops::Deref for Relay {
    type Target = Api;

    fn deref(&self) -> &Api {
        &self.api
    }
}
