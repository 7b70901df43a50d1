//! The load client's WebSocket, which is the same for every server.

use std::{
    net::SocketAddr,
    ops::Range,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    time::Duration,
};

use anyhow::{Context, Result, bail};
use futures_util::{SinkExt, StreamExt, TryStreamExt, stream};
use serde::{Deserialize, de::IgnoredAny};
use snake_shared::{
    ids::GameId,
    wire::{ClientMessage, OwnEntry},
};
use tokio::{
    net::TcpStream,
    time::{Instant, timeout_at},
};
use tokio_tungstenite::{
    WebSocketStream, client_async_with_config,
    tungstenite::{Message, protocol::WebSocketConfig},
};

/// This is below every server's listen backlog, so that no handshake waits for a retransmission.
const HANDSHAKES_AT_ONCE: usize = 100;

pub struct Socket(WebSocketStream<TcpStream>);

/// The fields of a server's message that the benchmarks read.
#[derive(Deserialize)]
pub struct Received {
    #[serde(rename = "type")]
    pub kind: MessageType,
    #[serde(default)]
    pub turn: u32,
    #[serde(default)]
    steps: Vec<IgnoredAny>,
    pub game_id: Option<GameId>,
    #[serde(default)]
    pub you: OwnEntry,
    /// The size of its WebSocket frame, including the header.
    #[serde(skip)]
    pub bytes: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MessageType {
    State,
    Start,
    Step,
    Steps,
    End,
    Event,
    Error,
    #[serde(other)]
    Other,
}

impl Received {
    /// The turns whose steps it carries.
    pub fn turns(&self) -> Range<u32> {
        let count = if self.kind == MessageType::Step { 1 } else { self.steps.len() as u32 };
        self.turn..self.turn + count
    }
}

/// What one viewer received of a game.
#[derive(Default)]
pub struct Deliveries {
    /// Each step that came in order, with its time of arrival.
    pub steps: Vec<(u32, Instant)>,
    /// The frames that carried them.
    pub frames: usize,
}

impl Socket {
    pub async fn join(address: SocketAddr, room: &str) -> Result<Self> {
        Self::open(address, &format!("ws?room={room}")).await
    }

    /// Keeps a wall open until it is dropped, and counts the messages.
    pub async fn watch_wall(
        address: SocketAddr,
        route: &str,
        messages: &AtomicUsize,
    ) -> Result<()> {
        let Self(mut socket) = Self::open(address, route).await?;
        while socket.try_next().await?.is_some() {
            messages.fetch_add(1, Relaxed);
        }
        bail!("the relay closed a wall")
    }

    async fn open(address: SocketAddr, route: &str) -> Result<Self> {
        let stream = TcpStream::connect(address).await?;
        stream.set_nodelay(true)?;
        let config = WebSocketConfig::default().read_buffer_size(1024);
        let url = format!("ws://{address}/{route}");
        Ok(Self(client_async_with_config(url, stream, Some(config)).await?.0))
    }

    /// Opens one socket for each of `rooms`, which may repeat.
    pub async fn join_all(
        address: SocketAddr,
        rooms: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Vec<Self>> {
        let joins = stream::iter(rooms).map(async |room| Self::join(address, room.as_ref()).await);
        joins.buffered(HANDSHAKES_AT_ONCE).try_collect().await
    }

    pub async fn send(&mut self, message: &ClientMessage) -> Result<()> {
        Ok(self.0.send(Message::text(serde_json::to_string(message)?)).await?)
    }

    /// Hands the snake to the autopilot, in a new game if none is running.
    pub async fn start_autopilot(
        &mut self,
        tick: Duration,
        stop_at_score: Option<u32>,
    ) -> Result<()> {
        let tick_ms = Some(tick.as_millis().try_into()?);
        self.send(&ClientMessage::Autopilot { enabled: true, tick_ms, stop_at_score }).await
    }

    pub async fn next(&mut self) -> Result<Received> {
        loop {
            let text = match self.0.next().await.context("the socket has closed")?? {
                Message::Text(text) => text,
                Message::Close(frame) => bail!("the server closed the socket: {frame:?}"),
                _ => continue,
            };
            let received: Received = serde_json::from_str(&text)?;
            if received.kind == MessageType::Error {
                bail!("refused: {text}");
            }
            let header = if text.len() < 126 { 2 } else { 4 };
            return Ok(Received { bytes: header + text.len(), ..received });
        }
    }

    pub async fn next_of(&mut self, kind: MessageType) -> Result<Received> {
        loop {
            let received = self.next().await?;
            if received.kind == kind {
                return Ok(received);
            }
        }
    }

    /// Watches a game until `last_turn` arrives or `deadline` passes.
    pub async fn watch(&mut self, last_turn: u32, deadline: Instant) -> Result<Deliveries> {
        let mut seen = Deliveries { steps: Vec::with_capacity(last_turn as usize), frames: 0 };
        let watching = async {
            let mut latest = 0;
            while latest < last_turn {
                let turns = self.next().await?.turns();
                let now = Instant::now();
                seen.frames += usize::from(!turns.is_empty());
                for turn in turns.filter(|&turn| turn <= last_turn) {
                    anyhow::ensure!(turn > latest, "turn {turn} came after turn {latest}");
                    seen.steps.push((turn, now));
                    latest = turn;
                }
            }
            Ok(())
        };
        timeout_at(deadline, watching).await.unwrap_or(Ok(()))?;
        Ok(seen)
    }
}
