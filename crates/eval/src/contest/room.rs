//! The rooms in which games are played, so that they can be watched and replayed.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Context, ensure};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use snake_llm::Tool;
use snake_mcp_client::{Connection, LocalRelay, ToolOutput};
use snake_shared::ids::{GameId, HostKey};

use super::{entrant::View, folder::Format, journal::Journal};

const OPEN_GAMES: Format =
    Format { name: "snake-mcp-open-games", version: 1, noun: "list of games" };

/// The games that a run has started on the relay. If the run is killed, the next one ends them.
pub struct OpenGames {
    journal: Journal,
    /// The last game of each room. Starting a game ends the one before it.
    games: Mutex<BTreeMap<String, OpenGame>>,
}

/// The arguments with which `end_game` ends a game.
#[derive(Serialize, Deserialize)]
struct OpenGame {
    room: String,
    game_id: GameId,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    host_key: Option<HostKey>,
}

impl OpenGames {
    pub fn in_folder(folder: &Path) -> anyhow::Result<Self> {
        let journal = Journal::private(folder.join(".open-games.jsonl"), &OPEN_GAMES);
        let games = journal.read::<OpenGame>()?.into_iter().map(|game| (game.room.clone(), game));
        Ok(Self { games: Mutex::new(games.collect()), journal })
    }

    pub fn has_leftovers(&self) -> bool {
        !self.games.lock().is_empty()
    }

    fn add(&self, game: OpenGame) -> anyhow::Result<()> {
        self.journal.add(&json!(game).to_string())?;
        self.games.lock().insert(game.room.clone(), game);
        Ok(())
    }
}

/// A connection to the relay, with a room for each job, so that one link shows game after game.
pub struct Relay {
    server: Connection,
    page: String,
    prefix: String,
    open_games: OpenGames,
}

impl Relay {
    /// Connects, and ends the games that a killed run left. The rooms' names begin with `command`.
    pub async fn connect(
        relay: LocalRelay,
        command: &str,
        open_games: OpenGames,
    ) -> anyhow::Result<Self> {
        let page = relay.url.trim_end_matches('/').to_owned();
        // Two runs may share a relay.
        let prefix = format!("{command}-{:04x}", fastrand::u16(..));
        let server = Connection::to_relay(relay).await?;
        let leftovers = std::mem::take(&mut *open_games.games.lock());
        for game in leftovers.into_values() {
            // The relay refuses a game that has ended or that it never had, which is as good.
            server.call_json("end_game", json!(game)).await.context("the relay failed")?;
        }
        open_games.journal.remove();
        Ok(Self { server, page, prefix, open_games })
    }

    pub fn room(&self, job: usize) -> Room<'_> {
        Room { relay: self, name: format!("{}-{job}", self.prefix) }
    }

    pub async fn close(self) {
        if !self.open_games.has_leftovers() {
            self.open_games.journal.remove();
        }
        self.server.close().await;
    }
}

pub struct Room<'a> {
    relay: &'a Relay,
    pub name: String,
}

impl Room<'_> {
    pub fn tools(&self) -> &[Tool] {
        self.relay.server.tools()
    }

    pub fn watch_url(&self) -> String {
        format!("{}/?room={}", self.relay.page, self.name)
    }

    pub fn replay_url(&self, game_id: &GameId) -> String {
        format!("{}/?replay={game_id}", self.relay.page)
    }

    /// Calls a tool that starts a game, which [`Self::end_game`] must follow.
    pub async fn start_game(
        &self,
        tool: &str,
        arguments: Value,
        view: View,
    ) -> anyhow::Result<ToolOutput> {
        let output = self.call(tool, arguments, view).await?;
        let state = output.accepted()?;
        let game_id = state.game_id.clone().context("the relay started no game")?;
        let host_key = state.host_key.clone();
        self.relay.open_games.add(OpenGame { room: self.name.clone(), game_id, host_key })?;
        Ok(output)
    }

    /// Ends the game that was started here, unless it has ended.
    pub async fn end_game(&self) {
        let games = &self.relay.open_games.games;
        let Some(game) = games.lock().get(&self.name).map(|game| json!(game)) else { return };
        if self.call("end_game", game, View::Brief).await.is_ok() {
            games.lock().remove(&self.name);
        }
    }

    /// Calls a tool in this room. A refusal is no error unless its cause is the relay's own.
    pub async fn call(
        &self,
        tool: &str,
        mut arguments: Value,
        view: View,
    ) -> anyhow::Result<ToolOutput> {
        arguments["room"] = json!(self.name);
        // The relay of another process may be of a release that has no views. Any picture is drawn
        // here, as it is for a puzzle.
        if view != View::Full {
            arguments["view"] = json!(View::Brief);
        }
        let output =
            self.relay.server.call_json(tool, arguments).await.context("the relay failed")?;
        ensure!(!output.is_outage, "the relay refused: {}", output.result.text);
        Ok(output)
    }
}
