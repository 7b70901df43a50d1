//! Starts the binary, and talks to it over each of its transports.

#[cfg(target_os = "linux")]
mod disk;
mod stdio;
mod viewer;

use std::{
    path::Path,
    process::{ExitStatus, Output, Stdio},
    time::Duration,
};

use serde_json::{Value, json};
use snake_shared::record::Record;
use snake_solver::puzzle::Puzzle;
use tempfile::TempDir;
use tokio::{
    io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader},
    process::{Child, Command},
    task::JoinHandle,
};

#[cfg(target_os = "linux")]
pub use self::disk::Disk;
pub use self::{stdio::StdioClient, viewer::Viewer};

pub const BINARY: &str = env!("CARGO_BIN_EXE_snake-mcp");
pub const STORE: &str = "games.sqlite";
/// How long a test waits for anything. Only a failing test waits this long.
const TIMEOUT: Duration = Duration::from_secs(60);

pub fn folder() -> TempDir {
    TempDir::new().unwrap()
}

/// A command that runs the binary without the settings of whoever runs the tests.
pub fn command(arguments: &[&str]) -> Command {
    let mut command = isolated(BINARY);
    command.args(arguments);
    command
}

/// A command that runs the shell code `set_up`, and then the binary's `subcommand` in that process.
fn command_after(set_up: &str, subcommand: &str) -> Command {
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

/// Awaits `future`, and fails the test if that takes longer than [`TIMEOUT`].
pub async fn soon<T>(future: impl Future<Output = T>) -> T {
    tokio::time::timeout(TIMEOUT, future).await.expect("it never happened")
}

/// Polls `condition` until it holds, and fails the test if that takes longer than [`TIMEOUT`].
pub async fn eventually(mut condition: impl AsyncFnMut() -> bool) {
    soon(async {
        while !condition().await {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    })
    .await;
}

pub fn http() -> reqwest::Client {
    #[expect(deprecated, reason = "the provider that the binary uses")]
    rustls::crypto::ring::default_provider().install_default().ok();
    reqwest::Client::builder().no_proxy().tls_certs_only([]).timeout(TIMEOUT).build().unwrap()
}

/// Reads `stream` to its end in the background, so that the child never blocks on a full pipe.
fn collect(mut stream: impl AsyncRead + Send + Unpin + 'static) -> JoinHandle<String> {
    tokio::spawn(async move {
        let mut text = String::new();
        stream.read_to_string(&mut text).await.ok();
        text
    })
}

/// A running `snake-mcp serve`.
pub struct Relay {
    pub api: Api,
    /// What it printed on starting.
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

/// A relay's HTTP routes.
#[derive(Clone)]
pub struct Api {
    pub port: u16,
    pub token: Option<String>,
    pub client: reqwest::Client,
}

impl Api {
    /// The relay that now holds `folder`.
    pub fn of(folder: &Path) -> Self {
        let port = contact(folder)["address"].as_str().unwrap().parse::<std::net::SocketAddr>();
        Self { port: port.unwrap().port(), token: None, client: http() }
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    pub async fn get(&self, path: &str) -> Value {
        self.client.get(self.url(path)).send().await.unwrap().json().await.unwrap()
    }

    pub async fn metric(&self, name: &str) -> u64 {
        let text =
            self.client.get(self.url("/metrics")).send().await.unwrap().text().await.unwrap();
        let value = text.lines().find_map(|line| line.strip_prefix(&format!("snake_{name} ")));
        value.unwrap().parse().unwrap()
    }

    pub async fn try_result(&self, tool: &str, arguments: Value) -> reqwest::Result<Value> {
        let mut request = self.client.post(self.url("/tools/call"));
        if let Some(token) = &self.token {
            request = request.bearer_auth(token);
        }
        let response = request.json(&json!({"name": tool, "arguments": arguments})).send().await?;
        response.error_for_status()?.json().await
    }

    /// Calls a tool, and returns its whole result even if the call is refused.
    pub async fn result(&self, tool: &str, arguments: Value) -> Value {
        self.try_result(tool, arguments).await.unwrap()
    }

    /// Calls a tool that must succeed, and returns its structured content.
    pub async fn call(&self, tool: &str, arguments: Value) -> Value {
        accepted(self.result(tool, arguments).await)
    }

    /// Calls a tool that must be refused with `code`, and returns its structured content. The
    /// result's text must carry the same message.
    pub async fn refused(&self, tool: &str, arguments: Value, code: &str) -> Value {
        let mut result = self.result(tool, arguments).await;
        assert_eq!(result["isError"], true, "{result}");
        let error = &result["structuredContent"]["error"];
        assert_eq!(error["code"], code, "{error}");
        assert!(text_of(&result).contains(error["message"].as_str().unwrap()));
        result["structuredContent"].take()
    }

    pub async fn state(&self) -> Value {
        self.call("get_state", json!({})).await
    }

    /// Starts a classic game whose seed is random, and so ranked, but whose first food lies beyond
    /// the 12×12 corner in which the snake starts. A test's fixed moves then cannot eat by chance.
    pub async fn start_with_food_out_of_reach(&self, arguments: Value) -> Value {
        loop {
            let state = self.call("start_game", arguments.clone()).await;
            if ["x", "y"].iter().all(|axis| state["food"][0][axis].as_u64().unwrap() >= 12) {
                return state;
            }
        }
    }

    pub async fn step(&self, direction: &str) -> Value {
        self.call("move_step", json!({"direction": direction})).await
    }

    /// Exports a game, and checks that the export verifies.
    pub async fn export(&self, game_id: &Value) -> Record {
        let record = self.get(&format!("/api/games/{}", game_id.as_str().unwrap())).await;
        let record: Record = serde_json::from_value(record).unwrap();
        record.verify().unwrap();
        record
    }

    /// Starts a game with the arguments `start`, eats one food, and returns the final state.
    pub async fn play_game(&self, start: Value) -> Value {
        self.call("start_game", start).await;
        self.eat("main").await;
        self.call("end_game", json!({})).await
    }

    /// Has `player` open a match against a bot and forfeit after one turn. Returns the final state.
    pub async fn lose_match(&self, player: &str) -> Value {
        let opened = self.call("start_match", json!({"bots": ["greedy"]})).await;
        let seated =
            self.call("join_match", json!({"room": opened["room"], "player": player})).await;
        self.call("move_step", json!({"seat": seated["seat"], "direction": seated["direction"]}))
            .await;
        self.call("end_game", json!({"host_key": opened["host_key"]})).await
    }

    /// Plays puzzle 3 into its trap, and returns the final state. The move "right" loses the game
    /// on turn 0, and the snake dies on turn 6.
    pub async fn fail_puzzle(&self, room: &str) -> Value {
        self.call("start_game", json!({"room": room, "puzzle": 3, "player": "Ada"})).await;
        let mut state = Value::Null;
        let trap = Puzzle::numbered(3).traps.into_iter().max_by_key(Vec::len).unwrap();
        for (turn, direction) in trap.iter().chain(trap.last()).enumerate() {
            let note = (turn == 0).then_some("这边宽敞");
            let step = json!({"room": room, "direction": direction, "note": note});
            state = self.call("move_step", step).await;
        }
        state
    }

    /// The names in one ranking, best first.
    pub async fn ranked(&self, ranking: &str) -> Vec<String> {
        let entries = self.get("/api/leaderboard").await[ranking].take();
        let name = |entry: &Value| {
            entry["player"].as_str().or(entry["player"]["name"].as_str()).map(str::to_owned)
        };
        entries.as_array().unwrap().iter().map(|entry| name(entry).unwrap()).collect()
    }

    /// Each rated player's name, wins, draws and losses, best first.
    pub async fn tallies(&self) -> Value {
        let tally =
            |row: &Value| json!([row["player"]["name"], row["wins"], row["draws"], row["losses"]]);
        self.get("/api/leaderboard").await["arena"].as_array().unwrap().iter().map(tally).collect()
    }

    /// The ids of the latest games, newest first.
    pub async fn game_ids(&self) -> Vec<Value> {
        let games = self.get("/api/games?limit=100").await["games"].take();
        games.as_array().unwrap().iter().map(|game| game["game_id"].clone()).collect()
    }

    /// Steers the room's snake to its next food.
    pub async fn eat(&self, room: &str) -> Value {
        let mut state = self.call("get_state", json!({"room": room})).await;
        let score = state["score"].clone();
        while state["score"] == score {
            let direction = toward_food(&state);
            state = self.call("move_step", json!({"room": room, "direction": direction})).await;
        }
        state
    }
}

/// The file in which the relay that holds `folder` publishes its address and its secret.
pub fn contact(folder: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(folder.join("relay.json")).unwrap()).unwrap()
}

/// Gives `folder` the store that version 1 wrote, from its dump, and opens it.
pub fn version_1_store(folder: &Path) -> rusqlite::Connection {
    store_from_dump(folder, include_str!("../fixtures/store-v1.sql"))
}

pub fn store_from_dump(folder: &Path, dump: &str) -> rusqlite::Connection {
    let db = rusqlite::Connection::open(folder.join(STORE)).unwrap();
    db.execute_batch(dump).unwrap();
    db
}

/// The structured content of a result, which must not be a refusal.
pub fn accepted(mut result: Value) -> Value {
    assert_eq!(result["isError"], false, "{result}");
    result["structuredContent"].take()
}

pub fn text_of(result: &Value) -> &str {
    result["content"][0]["text"].as_str().unwrap()
}

pub fn message_of(refusal: &Value) -> &str {
    refusal["error"]["message"].as_str().unwrap()
}

/// The safe move that gets nearest to the first food.
pub fn toward_food(state: &Value) -> String {
    let gap = |axis: &str| {
        state["food"][0][axis].as_i64().unwrap() - state["snake"][0][axis].as_i64().unwrap()
    };
    let gain = |direction: &&str| match *direction {
        "up" => -gap("y"),
        "down" => gap("y"),
        "left" => -gap("x"),
        _ => gap("x"),
    };
    let safe = state["safe_moves"].as_array().unwrap().iter().map(|name| name.as_str().unwrap());
    safe.max_by_key(gain).unwrap_or(state["direction"].as_str().unwrap()).to_owned()
}

/// The move that makes `turn` when a new classic snake circles a square of 40 cells. The snake
/// survives that even if it eats by chance on the way.
pub fn circling(turn: u64) -> &'static str {
    ["right", "down", "left", "up"][((turn - 1) / 10 % 4) as usize]
}
