//! The life of one viewer's socket: reading it, draining its backlog, and noticing its death.

use std::{
    io::{self, ErrorKind, Read, Write},
    net::Shutdown,
    sync::Arc,
    time::Duration,
};

use snake_game::{refusal::Refusal, secret::without_keys};
use snake_shared::names::RoomName;
use socket2::SockRef;
use tokio::time::{Instant, sleep, timeout};
use tungstenite::{
    Error, Message,
    error::ProtocolError,
    protocol::{Role, WebSocketConfig, WebSocketContext, frame::coding::CloseCode},
};

use super::session::Session;
use crate::{
    relay::{MAX_MESSAGE_BYTES, Relay},
    room::{AudienceMessage, SocketWriter, frames},
    time::RateLimiter,
};

/// Under the minute after which proxies close a quiet socket.
const PING_INTERVAL: Duration = Duration::from_secs(25);
/// Viewers say little, and there may be thousands of them.
const READ_BUFFER_BYTES: usize = 128;
const READS_PER_WAKE: u32 = 64;
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);

/// Serves a socket until it closes.
pub async fn serve(
    relay: Arc<Relay>,
    writer: Arc<SocketWriter>,
    room: Result<RoomName, Refusal>,
    early: Vec<u8>,
) {
    let slot = relay.socket_slot();
    match slot.as_ref().map_err(Refusal::clone).and(room) {
        Ok(room) => {
            tracing::debug!(
                viewer = writer.viewer,
                room = without_keys(room.as_str()),
                "socket opened"
            );
            let mut socket =
                Socket::new(&relay, Some(Session::join(&relay, &room, &writer)), early);
            socket.run(&writer).await;
        }
        Err(refusal) => writer.refuse(&refusal),
    }
    drop(slot);
    close(&writer).await;
}

/// Serves a socket that is in no room, and whose messages mean nothing, until it closes.
pub async fn keep_alive(relay: &Relay, writer: &SocketWriter, early: Vec<u8>) {
    Socket::new(relay, None, early).run(writer).await;
}

pub async fn close(writer: &SocketWriter) {
    Box::pin(timeout(CLOSE_TIMEOUT, close_gracefully(writer))).await.ok();
}

/// The reading half of a viewer's socket.
struct Socket<'a> {
    relay: &'a Relay,
    session: Option<Session<'a>>,
    protocol: WebSocketContext,
    pacer: RateLimiter<100, 200>,
    /// Pings sent since the last pong. Only a viewer that reads can answer one.
    unanswered_pings: u8,
}

impl<'a> Socket<'a> {
    fn new(relay: &'a Relay, session: Option<Session<'a>>, early: Vec<u8>) -> Self {
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .max_message_size(Some(MAX_MESSAGE_BYTES))
            .max_frame_size(Some(MAX_MESSAGE_BYTES));
        let protocol = WebSocketContext::from_partially_read(early, Role::Server, Some(config));
        Self { relay, session, protocol, pacer: RateLimiter::new(), unanswered_pings: 0 }
    }

    async fn run(&mut self, writer: &SocketWriter) {
        let mut next_ping = std::pin::pin!(sleep(PING_INTERVAL));
        self.read(writer).await;
        while !writer.is_closed() {
            // The `poll_` forms keep this future, of which there is one per viewer, small.
            tokio::select! {
                _ = std::future::poll_fn(|cx| writer.stream.poll_read_ready(cx)) => self.read(writer).await,
                _ = std::future::poll_fn(|cx| writer.stream.poll_write_ready(cx)), if writer.has_backlog() => {
                    if writer.drain() && let Some(session) = &self.session {
                        session.room.notify(AudienceMessage::Resync(writer.viewer));
                    }
                }
                () = writer.wake.notified() => {}
                () = &mut next_ping => {
                    next_ping.as_mut().reset(Instant::now() + PING_INTERVAL);
                    self.ping(writer);
                }
            }
        }
    }

    async fn read(&mut self, writer: &SocketWriter) {
        let mut stream = LimitedStream { writer, reads_left: READS_PER_WAKE };
        while !writer.is_closed() {
            let text = match self.protocol.read(&mut stream) {
                Ok(_) if !self.admit() => {
                    return writer.close(CloseCode::Policy, "over 100 messages a second");
                }
                Ok(Message::Text(text)) => Some(text),
                Ok(Message::Binary(_)) => None,
                Ok(Message::Pong(_)) => {
                    self.unanswered_pings = 0;
                    continue;
                }
                Ok(Message::Close(_)) => return writer.close(CloseCode::Normal, ""),
                Ok(_) => continue,
                Err(Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => break,
                Err(Error::Capacity(_)) => {
                    return writer.close(CloseCode::Size, "a message is over 64 KiB");
                }
                Err(Error::Utf8(_)) => {
                    return writer.close(CloseCode::Invalid, "text is not UTF-8");
                }
                Err(
                    Error::Io(_) | Error::Protocol(ProtocolError::ResetWithoutClosingHandshake),
                ) => {
                    return writer.close(CloseCode::Protocol, "the connection was lost");
                }
                Err(_) => return writer.close(CloseCode::Protocol, "not a WebSocket frame"),
            };
            if let Some(session) = &mut self.session {
                Box::pin(session.receive(text.as_deref())).await;
            }
        }
    }

    fn admit(&mut self) -> bool {
        let is_within_limit = self.pacer.delay().is_zero();
        self.pacer.record(1);
        is_within_limit
    }

    /// A viewer that has stopped reading and one that has vanished look alike: neither answers.
    fn ping(&mut self, writer: &SocketWriter) {
        if self.unanswered_pings >= 2 {
            self.relay.services().metrics.dropped_viewers.add(1);
            return writer.close(CloseCode::Away, "no answer to pings");
        }
        self.unanswered_pings += 1;
        writer.tell(&frames::ping());
    }
}

/// Closing with input unread would reset the connection, and the peer could lose our last words.
async fn close_gracefully(writer: &SocketWriter) -> io::Result<()> {
    while writer.has_backlog() {
        writer.stream.writable().await?;
        writer.drain();
    }
    SockRef::from(&writer.stream).shutdown(Shutdown::Write)?;
    let mut unread = vec![0; 4096];
    loop {
        std::future::poll_fn(|cx| writer.stream.poll_read_ready(cx)).await?;
        match writer.stream.try_read(&mut unread) {
            Ok(0) => return Ok(()),
            Err(error) if error.kind() != ErrorKind::WouldBlock => return Err(error),
            _ => {}
        }
    }
}

/// The socket as tungstenite reads it. The budget stops a flood from holding the thread.
struct LimitedStream<'a> {
    writer: &'a SocketWriter,
    reads_left: u32,
}

impl Read for LimitedStream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reads_left = self.reads_left.checked_sub(1).ok_or(ErrorKind::WouldBlock)?;
        self.writer.stream.try_read(buffer)
    }
}

/// Pongs go through the writer, so that none lands in the middle of a broadcast frame.
impl Write for LimitedStream<'_> {
    fn write(&mut self, frames: &[u8]) -> io::Result<usize> {
        self.writer.tell(frames);
        Ok(frames.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
