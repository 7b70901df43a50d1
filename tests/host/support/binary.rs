//! Running the binary in a folder and an environment of its own.

use std::{path::PathBuf, process::Stdio, time::Duration};

use serde_json::Value;
use tempfile::TempDir;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    process::{Child, ChildStdin, ChildStdout, Command},
    task::JoinHandle,
    time::timeout,
};

use super::{KEY, Model};

pub const BINARY: &str = env!("CARGO_BIN_EXE_snake-mcp");
/// Reached only by a test that hangs.
pub const TIMEOUT: Duration = Duration::from_secs(600);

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

    /// A command that has a relay, in this home's data folder.
    pub fn relay_command(&self, name: &str) -> Command {
        self.command(&[name, "--port", "0", "--data-dir", "data"])
    }

    /// `eval` or `tournament`, and then its flags, with the results in `out`.
    pub fn contest(&self, arguments: &str) -> Command {
        let mut arguments = arguments.split(' ');
        let mut command = self.relay_command(arguments.next().unwrap());
        command.args(arguments).args(["--out", "out"]);
        command
    }

    pub fn results(&self) -> Value {
        serde_json::from_str(&self.read("out/results.json")).unwrap()
    }

    pub fn start(&self, name: &str, model: &Model, arguments: &[&str]) -> Running {
        let mut command = self.relay_command(name);
        command.args(["--base-url", &model.url, "--model", "scripted", "--api", model.api.name()]);
        Running::start(command.args(arguments).env("SNAKE_MCP_API_KEY", KEY))
    }

    pub async fn chat(&self, model: &Model, arguments: &[&str]) -> Finished {
        self.start("chat", model, arguments).finish().await
    }

    /// Starts `serve`, and returns it with its address.
    pub async fn serve(&self) -> (Running, String) {
        let mut relay = Running::start(&mut self.relay_command("serve"));
        let line = relay.until("http://").await;
        let url = line.split_whitespace().find(|word| word.starts_with("http://")).unwrap();
        (relay, url.trim_end_matches('/').to_owned())
    }

    /// What a relay on this home's data folder answers at `path`.
    pub async fn saved(&self, path: &str) -> Value {
        let (_relay, url) = self.serve().await;
        get(&format!("{url}{path}")).await
    }
}

pub fn client() -> reqwest::Client {
    #[expect(deprecated, reason = "it is the provider that the binary uses")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap()
}

pub async fn get(url: &str) -> Value {
    let response = client().get(url).send().await.unwrap();
    response.error_for_status().unwrap().json().await.unwrap()
}

pub struct Running {
    pub child: Child,
    stdin: Option<ChildStdin>,
    stdout: BufReader<ChildStdout>,
    read: Vec<u8>,
    stderr: JoinHandle<String>,
}

#[derive(Debug)]
pub struct Finished {
    pub code: Option<i32>,
    #[cfg_attr(not(unix), expect(dead_code, reason = "only tap's tests read it"))]
    pub bytes: Vec<u8>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    #[track_caller]
    pub fn with_code(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.kill_on_drop(true).spawn().unwrap();
        let mut stderr = child.stderr.take().unwrap();
        let stderr = tokio::spawn(async move {
            let mut text = String::new();
            stderr.read_to_string(&mut text).await.unwrap();
            text
        });
        let stdout = BufReader::new(child.stdout.take().unwrap());
        Self { stdin: child.stdin.take(), child, stdout, read: Vec::new(), stderr }
    }

    pub async fn send(&mut self, input: impl AsRef<[u8]>) {
        self.stdin.as_mut().unwrap().write_all(input.as_ref()).await.unwrap();
    }

    /// Reads up to the next line with `part` in it, and returns that line.
    pub async fn until(&mut self, part: &str) -> String {
        loop {
            let start = self.read.len();
            let count = timeout(TIMEOUT, self.stdout.read_until(b'\n', &mut self.read)).await;
            let so_far = || String::from_utf8_lossy(&self.read);
            assert!(matches!(count, Ok(Ok(1..))), "{part:?} never came after:\n{}", so_far());
            let line = String::from_utf8_lossy(&self.read[start..]);
            if line.contains(part) {
                return line.into_owned();
            }
        }
    }

    #[cfg(unix)]
    pub fn signal(&self, signal: nix::sys::signal::Signal) {
        let id = nix::unistd::Pid::from_raw(self.child.id().unwrap().try_into().unwrap());
        nix::sys::signal::kill(id, signal).unwrap();
    }

    /// Closes the input and waits for the end.
    pub async fn finish(mut self) -> Finished {
        self.stdin = None;
        self.wait().await
    }

    /// Waits for the end, with the input still open.
    pub async fn wait(mut self) -> Finished {
        let finish = async {
            self.stdout.read_to_end(&mut self.read).await.unwrap();
            let code = self.child.wait().await.unwrap().code();
            let stdout = String::from_utf8_lossy(&self.read).into_owned();
            Finished { code, bytes: self.read, stdout, stderr: self.stderr.await.unwrap() }
        };
        timeout(TIMEOUT, finish).await.expect("the program ends")
    }
}
