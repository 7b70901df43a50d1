//! Running the binary in a folder and an environment of its own.

use std::path::PathBuf;

use serde_json::Value;
use tempfile::TempDir;
use tokio::process::Command;

use super::{Finished, KEY, Model, Running, get};

pub const BINARY: &str = env!("CARGO_BIN_EXE_snake-mcp");

/// A temporary folder that is the binary's home folder and its working directory.
pub struct Home(TempDir);

impl Home {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    /// The binary, with none of the developer's keys or settings.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let kept = ["PATH", "SYSTEMROOT", "LLVM_PROFILE_FILE"];
        let kept = kept.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
        let mut command = Command::new(BINARY);
        command.args(arguments).current_dir(self.0.path()).env_clear().envs(kept);
        command.env("HOME", self.0.path());
        command
    }

    /// The subcommand `name`, with a relay on a free port and on this home's data folder.
    pub fn relay_command(&self, name: &str) -> Command {
        self.command(&[name, "--port", "0", "--data-dir", "data"])
    }

    /// A run whose results go to `out`. `arguments` is `eval` or `tournament`, and then its flags.
    pub fn contest(&self, arguments: &str) -> Command {
        let mut arguments = arguments.split(' ');
        let mut command = self.relay_command(arguments.next().unwrap());
        command.args(arguments).args(["--out", "out"]);
        command
    }

    /// The results that a run has written to `out`.
    pub fn results(&self) -> Value {
        serde_json::from_str(&self.read("out/results.json")).unwrap()
    }

    /// Starts the subcommand `name` with the flags and the key of `model`.
    pub fn start(&self, name: &str, model: &Model, arguments: &[&str]) -> Running {
        let mut command = self.relay_command(name);
        command.args(["--base-url", &model.url, "--model", "scripted", "--api", model.api.name()]);
        Running::start(command.args(arguments).env("SNAKE_MCP_API_KEY", KEY))
    }

    /// Runs `chat` to its end, with an empty standard input.
    pub async fn chat(&self, model: &Model, arguments: &[&str]) -> Finished {
        self.start("chat", model, arguments).finish().await
    }

    /// Starts `serve`, and returns it with its address.
    pub async fn serve(&self) -> (Running, String) {
        let mut relay = Running::start(&mut self.relay_command("serve"));
        let line = relay.read_until("http://").await;
        let url = line.split_whitespace().find(|word| word.starts_with("http://")).unwrap();
        (relay, url.trim_end_matches('/').to_owned())
    }

    /// Starts a relay on this home's data folder, and returns the JSON that it serves at `path`.
    pub async fn fetch_saved(&self, path: &str) -> Value {
        let (_relay, url) = self.serve().await;
        get(&format!("{url}{path}")).await
    }
}
