//! The relay's rooms, in which games are played so that they can be watched and replayed.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Context, ensure};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use snake_mcp_client::{Connection, LocalRelay, ToolOutput};
use snake_shared::ids::{GameId, HostKey};
use snake_system::{format::Format, journal::Journal};

use crate::models::View;

const OPEN_GAMES_FORMAT: Format =
    Format { name: "snake-mcp-open-games", version: 1, noun: "list of games" };

/// `.open-games.jsonl`: the games that a run has started on the relay. If the run is killed, the
/// next one ends them.
pub struct OpenGames {
    journal: Journal,
    /// The latest game of each room. Starting a game ends the one before it.
    by_room: Mutex<BTreeMap<String, OpenGame>>,
}

/// One line of the journal, which is also the arguments with which `end_game` ends the game.
#[derive(Serialize, Deserialize)]
struct OpenGame {
    room: String,
    game_id: GameId,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    host_key: Option<HostKey>,
}

impl OpenGames {
    /// Reads the games that an earlier run left in `folder`.
    pub fn load(folder: &Path) -> anyhow::Result<Self> {
        let journal = Journal::private(folder.join(".open-games.jsonl"), &OPEN_GAMES_FORMAT);
        let games = journal.read::<OpenGame>()?.into_iter().map(|game| (game.room.clone(), game));
        Ok(Self { by_room: Mutex::new(games.collect()), journal })
    }

    pub fn is_empty(&self) -> bool {
        self.by_room.lock().is_empty()
    }

    fn add(&self, game: OpenGame) -> anyhow::Result<()> {
        self.journal.append(&json!(game).to_string())?;
        self.by_room.lock().insert(game.room.clone(), game);
        Ok(())
    }
}

/// An MCP connection to the relay, on which each worker has a room.
pub struct Relay {
    connection: Connection,
    page_url: String,
    room_prefix: String,
    open_games: OpenGames,
}

impl Relay {
    /// Connects, and ends the games that a killed run left open.
    pub async fn connect(
        relay: LocalRelay,
        room_prefix: &str,
        open_games: OpenGames,
    ) -> anyhow::Result<Self> {
        let page_url = relay.url.trim_end_matches('/').to_owned();
        // The random part keeps apart the rooms of two runs that share a relay.
        let room_prefix = format!("{room_prefix}-{:04x}", fastrand::u16(..));
        let connection = Connection::to_relay(relay).await?;
        let leftovers = std::mem::take(&mut *open_games.by_room.lock());
        for game in leftovers.into_values() {
            // A refusal is ignored: it means that the game has ended, or that this relay never had
            // it.
            connection.call_json("end_game", json!(game)).await.context("the relay failed")?;
        }
        open_games.journal.remove();
        Ok(Self { connection, page_url, room_prefix, open_games })
    }

    pub fn room(&self, worker: usize) -> Room<'_> {
        Room { relay: self, name: format!("{}-{worker}", self.room_prefix) }
    }

    pub async fn close(self) {
        if self.open_games.is_empty() {
            self.open_games.journal.remove();
        }
        self.connection.close().await;
    }
}

pub struct Room<'a> {
    relay: &'a Relay,
    pub name: String,
}

impl Room<'_> {
    pub fn watch_url(&self) -> String {
        format!("{}/?room={}", self.relay.page_url, self.name)
    }

    pub fn replay_url(&self, game_id: &GameId) -> String {
        format!("{}/?replay={game_id}", self.relay.page_url)
    }

    /// Calls a tool that starts a game or a match. [`Self::end_game`] must follow.
    ///
    /// # Errors
    ///
    /// Fails if the relay fails or refuses, or the game cannot be added to the open games.
    pub async fn start_game(
        &self,
        tool: &str,
        arguments: Value,
        view: View,
    ) -> anyhow::Result<(GameId, ToolOutput)> {
        let output = self.call(tool, arguments, view).await?;
        let state = output.accepted()?;
        let game_id = state.game_id.clone().context("the relay started no game")?;
        self.relay.open_games.add(OpenGame {
            room: self.name.clone(),
            game_id: game_id.clone(),
            host_key: state.host_key.clone(),
        })?;
        Ok((game_id, output))
    }

    /// Ends the game that was started in this room, if it is still running. If the relay fails, the
    /// game stays among the open games.
    pub async fn end_game(&self) {
        let games = &self.relay.open_games.by_room;
        let Some(game) = games.lock().get(&self.name).map(|game| json!(game)) else { return };
        if self.call("end_game", game, View::Brief).await.is_ok() {
            games.lock().remove(&self.name);
        }
    }

    /// Calls a tool in this room. A call that the relay refuses is returned like any other.
    ///
    /// # Errors
    ///
    /// Fails if the relay itself is at fault, for example because it cannot save.
    pub async fn call(
        &self,
        tool: &str,
        mut arguments: Value,
        view: View,
    ) -> anyhow::Result<ToolOutput> {
        arguments["room"] = json!(self.name);
        // The image view's picture is drawn in this process, so that it is the same in every suite.
        if view != View::Full {
            arguments["view"] = json!(View::Brief);
        }
        let output =
            self.relay.connection.call_json(tool, arguments).await.context("the relay failed")?;
        ensure!(!output.is_outage, "the relay refused: {}", output.result.text);
        Ok(output)
    }
}
