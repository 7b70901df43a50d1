//! One room of a relay on another machine: its tools, and its socket.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use reqwest::{Client, RequestBuilder, Upgraded, Url, header};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use snake_http_client::root_cause;
use snake_shared::{
    ids::{EventName, GameId, PlayerKey, SeatKey},
    names::RoomName,
    wire::{
        Account, ClientMessage, EventReport, Problem, RefusalCode, RelayInfo, RoomState,
        ServerMessage,
    },
};
use tokio::time::timeout;
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{Message, handshake::client::generate_key, protocol::Role},
};

/// A tool answers within 25 seconds, and the relay pings a socket that often.
const SILENCE_LIMIT: Duration = Duration::from_secs(60);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);

const KEY_ADVICE: &str =
    "Copy the link under \"Use another device\" on your profile, and pass it as --relay";

/// Why the relay did not do what it was asked.
#[derive(Debug, thiserror::Error)]
pub enum RelayError {
    #[error("{0}")]
    Unreachable(String),
    #[error("{}", .0.message)]
    Refused(Problem),
}

impl RelayError {
    /// Whether the same request may succeed later.
    pub fn is_transient(&self) -> bool {
        match self {
            Self::Unreachable(_) => true,
            Self::Refused(problem) => !is_about_the_caller(problem),
        }
    }
}

fn is_about_the_caller(problem: &Problem) -> bool {
    use RefusalCode::{BadArgument, BadRoom, Forbidden, NameTaken, Unauthorized};
    matches!(problem.code, BadArgument | BadRoom | Forbidden | NameTaken | Unauthorized)
}

impl From<reqwest::Error> for RelayError {
    fn from(error: reqwest::Error) -> Self {
        Self::Unreachable(root_cause(&error.without_url()))
    }
}

/// The fields of a tool's result that the bridge reads.
#[derive(Deserialize)]
pub struct ToolContent {
    pub error: Option<Problem>,
    #[serde(default)]
    pub notices: Vec<String>,
    pub room: Option<RoomName>,
    pub game_id: Option<GameId>,
    #[serde(default)]
    pub mode: String,
    pub seat: Option<SeatKey>,
    pub you: Option<usize>,
}

#[derive(Clone)]
pub struct RemoteRoom {
    client: Client,
    /// The address of the relay's page, ending in a slash.
    base: Url,
    key: Option<PlayerKey>,
    name: RoomName,
}

impl RemoteRoom {
    /// Checks that `link` leads to a relay that takes `key`, and chooses the room.
    pub async fn find(
        link: Url,
        key: Option<PlayerKey>,
        chosen: Option<RoomName>,
    ) -> anyhow::Result<Self> {
        // A personal link ends with its player's key.
        let key = key.or_else(|| Some(link.fragment()?.strip_prefix("key=")?.into()));
        let linked = link.query_pairs().find(|(name, _)| name == "room");
        let linked = linked.map(|(_, room)| RoomName::parse(&room)).transpose()?;
        let mut base = link.join("./")?;
        base.set_path(&format!("{}/", link.path().trim_end_matches('/')));
        let client = snake_http_client::client_for(&base, |builder| {
            builder.http1_only().read_timeout(SILENCE_LIMIT)
        })?;
        let mut room = Self { client, base, key, name: RoomName::default() };

        let info: RelayInfo = room.send(room.client.get(room.url("api/info"))).await?;
        anyhow::ensure!(
            room.key.is_some() || !info.protected,
            "it is shared, so the bot needs a player's key. {KEY_ADVICE}"
        );
        if let Some(name) = chosen.or(linked) {
            room.name = name;
        } else if room.key.is_some() {
            let account: Account = match room.send(room.client.get(room.url("api/me"))).await {
                Err(RelayError::Refused(problem)) if is_about_the_caller(&problem) => {
                    anyhow::bail!("no player has that key. {KEY_ADVICE}")
                }
                answer => answer?,
            };
            room.name = RoomName::parse(&account.room)?;
        }
        Ok(room)
    }

    /// Another room of the same relay.
    pub fn other_room(&self, name: RoomName) -> Self {
        Self { name, ..self.clone() }
    }

    pub async fn event(&self, name: &str) -> Result<EventReport, RelayError> {
        let mut url = self.url("api/events");
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.push(name);
        }
        self.send(self.client.get(url)).await
    }

    pub fn event_url(&self, name: &EventName) -> Url {
        self.url_with("", "event", name.as_str())
    }

    pub fn watch_url(&self) -> Url {
        self.url_with("", "room", self.name.as_str())
    }

    pub fn replay_url(&self, game_id: &GameId) -> String {
        self.url_with("", "replay", game_id.as_str()).into()
    }

    /// Calls a tool in this room. A refusal that comes from the state of the game is not an error.
    pub async fn call(&self, tool: &str, mut arguments: Value) -> Result<ToolContent, RelayError> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct ToolResult {
            structured_content: ToolContent,
        }

        arguments["room"] = self.name.as_str().into();
        arguments["view"] = "brief".into();
        let body = json!({ "name": tool, "arguments": arguments });
        let result: ToolResult =
            self.send(self.client.post(self.url("tools/call")).json(&body)).await?;
        let mut content = result.structured_content;
        match content.error.take_if(|it| is_about_the_caller(it) || it.code.is_outage()) {
            Some(problem) => Err(RelayError::Refused(problem)),
            None => Ok(content),
        }
    }

    /// Opens the room's socket, as a viewer.
    pub async fn watch(&self) -> Result<RoomSocket, RelayError> {
        let request = self
            .client
            .get(self.url_with("ws", "room", self.name.as_str()))
            .header(header::CONNECTION, "Upgrade")
            .header(header::UPGRADE, "websocket")
            .header(header::SEC_WEBSOCKET_VERSION, "13")
            .header(header::SEC_WEBSOCKET_KEY, generate_key());
        let stream = request.send().await?.error_for_status()?.upgrade().await?;
        let frames = WebSocketStream::from_raw_socket(stream, Role::Client, None).await;
        Ok(RoomSocket { frames, state: RoomState::empty(self.name.as_str()) })
    }

    /// Gives up a seat, which no tool does. The relay refuses this if the match has begun.
    pub async fn leave_match(&self, socket: RoomSocket, game_id: GameId, seat: SeatKey) {
        let mut frames = socket.frames;
        // Until it has presented the key, the socket may only watch a shared relay.
        let token = self.key.as_ref().map(|key| key.as_str().to_owned());
        let hello = ClientMessage::Hello { token, key: None, player: None };
        for message in [hello, ClientMessage::LeaveMatch { game_id, seat: Some(seat) }] {
            let _ = frames.send(Message::text(json!(message).to_string())).await;
        }
        // The relay handles a socket's messages in order, so it has handled these when it closes.
        let _ = frames.close(None).await;
        let _ = timeout(CLOSE_TIMEOUT, frames.count()).await;
    }

    async fn send<T: DeserializeOwned>(
        &self,
        mut request: RequestBuilder,
    ) -> Result<T, RelayError> {
        #[derive(Deserialize)]
        struct Refusal {
            error: Problem,
        }

        if let Some(key) = &self.key {
            request = request.bearer_auth(key.as_str());
        }
        let response = request.send().await?;
        let status = response.status();
        let body = response.bytes().await?;
        if let Ok(Refusal { error }) = serde_json::from_slice(&body) {
            return Err(RelayError::Refused(error));
        }
        serde_json::from_slice(&body).map_err(|_| {
            RelayError::Unreachable(format!(
                "its answer (HTTP {status}) is not that of a snake-mcp relay"
            ))
        })
    }

    fn url(&self, path: &str) -> Url {
        let mut url = self.base.clone();
        url.set_path(&format!("{}{path}", self.base.path()));
        url
    }

    fn url_with(&self, path: &str, name: &str, value: &str) -> Url {
        let mut url = self.url(path);
        url.query_pairs_mut().append_pair(name, value);
        url
    }
}

/// A room's socket, and the state that its messages have given so far.
pub struct RoomSocket {
    frames: WebSocketStream<Upgraded>,
    state: RoomState,
}

impl RoomSocket {
    /// Waits for a message, and returns the state after it.
    pub async fn next_state(&mut self) -> Result<&RoomState, RelayError> {
        let lost = |cause: &str| RelayError::Unreachable(cause.to_owned());
        loop {
            let frame = timeout(SILENCE_LIMIT, self.frames.next()).await;
            let frame = frame.map_err(|_| lost("it has gone silent"))?;
            let Some(Ok(frame)) = frame else { return Err(lost("its socket has closed")) };
            let Message::Text(text) = frame else { continue };
            let message: ServerMessage = serde_json::from_str(&text)
                .map_err(|_| lost("it sent a message that this version cannot read"))?;
            self.state.apply(&message).map_err(|_| lost("its socket skipped a turn"))?;
            return Ok(&self.state);
        }
    }
}
