//! The task of one WebSocket: it reads frames, drains the backlog of writes, and detects a dead
//! peer.
//!
//! There may be thousands of these tasks, so their futures are kept small. That is why large
//! sub-futures are boxed, and why readiness is awaited with the `poll_` methods.

use std::{
    future::poll_fn,
    io::{self, ErrorKind, Read, Write},
    net::Shutdown,
    time::Duration,
};

use snake_game::{refusal::Refusal, secret::redacted};
use socket2::SockRef;
use tokio::time::{Instant, sleep, timeout};
use tungstenite::{
    Error, Message,
    error::ProtocolError,
    protocol::{Role, WebSocketConfig, WebSocketContext, frame::coding::CloseCode},
};

use super::{
    Upgraded,
    session::{Session, SessionEvent, Site},
};
use crate::{
    relay::{MAX_MESSAGE_BYTES, Relay},
    room::{SocketWriter, frames},
    time::RateLimiter,
};

/// Proxies commonly close a socket that has been quiet for a minute.
const PING_INTERVAL: Duration = Duration::from_secs(25);
const MAX_UNANSWERED_PINGS: u8 = 2;
/// The buffer is small because viewers send little, and it grows for a larger message.
const READ_BUFFER_BYTES: usize = 128;
const READS_PER_WAKE: u32 = 64;
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);

/// Serves a viewer of a room until its socket closes.
pub async fn serve(upgraded: Upgraded, site: Result<Box<Site>, Refusal>) {
    let Upgraded { relay, writer, read_ahead } = upgraded;
    match (relay.socket_slot(), site) {
        (Ok(_slot), Ok(site)) => {
            let viewer = writer.viewer;
            tracing::debug!(viewer, room = redacted(site.room.as_str()), "socket opened");
            let session = Session::join(&relay, &site, &writer);
            Socket::new(&relay, Some(session), read_ahead).run(&writer).await;
        }
        (Err(refusal), _) | (_, Err(refusal)) => writer.refuse(&refusal),
    }
    close(&writer).await;
}

/// Handles the control frames of a socket that is in no room, until it closes.
pub async fn keep_alive(relay: &Relay, writer: &SocketWriter, read_ahead: Vec<u8>) {
    Socket::new(relay, None, read_ahead).run(writer).await;
}

/// Gives the last frames a moment to reach the peer.
pub async fn close(writer: &SocketWriter) {
    Box::pin(timeout(CLOSE_TIMEOUT, close_gracefully(writer))).await.ok();
}

/// The reading half of a socket.
struct Socket<'a> {
    relay: &'a Relay,
    /// Absent for a wall, whose messages are ignored.
    session: Option<Session<'a>>,
    protocol: WebSocketContext,
    /// Allows 100 messages a second, in bursts of up to 200.
    rate_limiter: RateLimiter<100, 200>,
    /// The number of pings sent since the last pong.
    unanswered_pings: u8,
}

impl<'a> Socket<'a> {
    fn new(relay: &'a Relay, session: Option<Session<'a>>, read_ahead: Vec<u8>) -> Self {
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .max_message_size(Some(MAX_MESSAGE_BYTES))
            .max_frame_size(Some(MAX_MESSAGE_BYTES));
        let protocol =
            WebSocketContext::from_partially_read(read_ahead, Role::Server, Some(config));
        Self { relay, session, protocol, rate_limiter: RateLimiter::new(), unanswered_pings: 0 }
    }

    async fn run(&mut self, writer: &SocketWriter) {
        let mut next_ping = std::pin::pin!(sleep(PING_INTERVAL));
        self.read(writer).await;
        while !writer.is_closed() {
            tokio::select! {
                _ = poll_fn(|cx| writer.stream.poll_read_ready(cx)) => self.read(writer).await,
                _ = poll_fn(|cx| writer.stream.poll_write_ready(cx)), if writer.has_backlog() => {
                    if writer.drain() && let Some(session) = &self.session {
                        session.resync();
                    }
                }
                event = next_event(&mut self.session, !writer.has_backlog()) => {
                    if let Some(session) = &mut self.session {
                        Box::pin(session.react(event, writer)).await;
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
                Ok(_) if !self.count_message() => {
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

    /// Counts a message against the rate limit, and returns whether it is within that.
    fn count_message(&mut self) -> bool {
        let is_within_limit = self.rate_limiter.delay().is_zero();
        self.rate_limiter.record(1);
        is_within_limit
    }

    /// Sends a ping, or drops a viewer that has not answered the last ones. This catches both a
    /// viewer that has vanished and one that has stopped reading.
    fn ping(&mut self, writer: &SocketWriter) {
        if self.unanswered_pings >= MAX_UNANSWERED_PINGS {
            self.relay.services().metrics.dropped_viewers.add(1);
            return writer.close(CloseCode::Away, "no answer to pings");
        }
        self.unanswered_pings += 1;
        writer.tell(&frames::ping());
    }
}

async fn next_event(session: &mut Option<Session<'_>>, has_capacity: bool) -> SessionEvent {
    match session {
        Some(session) => session.next_event(has_capacity).await,
        None => std::future::pending().await,
    }
}

/// Writes the backlog, and then reads until the peer closes. Closing with input unread would reset
/// the connection, and the peer could lose the last frames.
async fn close_gracefully(writer: &SocketWriter) -> io::Result<()> {
    while writer.has_backlog() {
        writer.stream.writable().await?;
        writer.drain();
    }
    SockRef::from(&writer.stream).shutdown(Shutdown::Write)?;
    let mut unread = vec![0; 4096];
    loop {
        poll_fn(|cx| writer.stream.poll_read_ready(cx)).await?;
        match writer.stream.try_read(&mut unread) {
            Ok(0) => return Ok(()),
            Err(error) if error.kind() != ErrorKind::WouldBlock => return Err(error),
            _ => {}
        }
    }
}

/// The stream that tungstenite uses. Its budget of reads stops a flood from monopolising the
/// thread.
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

/// tungstenite's pongs go through the writer, so that none lands in the middle of a broadcast
/// frame.
impl Write for LimitedStream<'_> {
    fn write(&mut self, frames: &[u8]) -> io::Result<usize> {
        self.writer.tell(frames);
        Ok(frames.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
