//! The rooms in which games are played, so that they can be watched and replayed.

use anyhow::{Context, ensure};
use serde_json::{Value, json};

use super::entrant::View;
use crate::{
    LocalRelay,
    mcp::{Output, Server},
    model::Tool,
};

/// A connection to the relay, with a room for each job, so that one link shows game after game.
pub struct Relay {
    server: Server,
    page: String,
    prefix: String,
}

impl Relay {
    /// The rooms' names begin with `command`.
    pub async fn connect(relay: LocalRelay, command: &str) -> anyhow::Result<Self> {
        let page = relay.url.trim_end_matches('/').to_owned();
        // Two runs may share a relay.
        let prefix = format!("{command}-{:04x}", fastrand::u16(..));
        Ok(Self { server: Server::relay(relay).await?, page, prefix })
    }

    pub fn room(&self, job: usize) -> Room<'_> {
        Room { relay: self, name: format!("{}-{job}", self.prefix) }
    }

    pub async fn close(self) {
        self.server.close().await;
    }
}

pub struct Room<'a> {
    relay: &'a Relay,
    pub name: String,
}

impl Room<'_> {
    pub fn tools(&self) -> &[Tool] {
        &self.relay.server.tools
    }

    pub fn watch_url(&self) -> String {
        format!("{}/?room={}", self.relay.page, self.name)
    }

    pub fn replay_url(&self, game_id: &str) -> String {
        format!("{}/?replay={game_id}", self.relay.page)
    }

    /// Calls a tool in this room. A refusal is no error unless its cause is the relay's own.
    pub async fn call(
        &self,
        tool: &str,
        mut arguments: Value,
        view: View,
    ) -> anyhow::Result<Output> {
        arguments["room"] = json!(self.name);
        // The relay of another process may be of a release that has no views. Any picture is drawn
        // here, as it is for a puzzle.
        if view != View::Full {
            arguments["view"] = json!(View::Brief);
        }
        let output = self.relay.server.ask(tool, arguments).await.context("the relay failed")?;
        ensure!(!output.is_outage, "the relay refused: {}", output.result.text);
        Ok(output)
    }
}
