//! The sending half of a viewer's socket. A write never blocks: what the kernel will not take is
//! kept in a bounded backlog.

use std::{fmt::Display, io::ErrorKind};

use parking_lot::Mutex;
use snake_game::refusal::Refusal;
use snake_shared::wire::ServerMessage;
use socket2::SockRef;
use tokio::{net::TcpStream, sync::Notify};
use tungstenite::protocol::frame::coding::CloseCode;

use super::{ViewerId, frames};

/// A viewer with a larger backlog is behind: it is sent no broadcasts, and it gets the whole state
/// once it has read the backlog.
const BEHIND_BYTES: usize = 16 * 1024;
/// A viewer with a larger backlog is disconnected. Only one that sends requests and does not read
/// the replies gets this far.
const STUCK_BYTES: usize = 512 * 1024;

/// Writes to one viewer, and keeps what the kernel will not take yet.
pub struct SocketWriter {
    pub viewer: ViewerId,
    pub stream: TcpStream,
    /// Wakes the socket's task when there is a backlog to drain or the writer has closed.
    pub wake: Notify,
    outbox: Mutex<Outbox>,
}

/// What a viewer has yet to be sent, and whether to go on sending.
#[derive(Default)]
struct Outbox {
    /// The bytes that the kernel would not take. A viewer that keeps up never allocates this.
    backlog: Vec<u8>,
    is_behind: bool,
    is_closed: bool,
}

impl SocketWriter {
    pub fn new(viewer: ViewerId, stream: TcpStream) -> Self {
        // A new viewer counts as behind, because it cannot apply a broadcast before it has a state.
        let outbox = Mutex::new(Outbox { is_behind: true, ..Outbox::default() });
        Self { viewer, stream, wake: Notify::new(), outbox }
    }

    /// Sends a broadcast, unless the viewer is behind.
    pub fn broadcast(&self, frames: &[u8]) {
        let mut outbox = self.outbox.lock();
        outbox.is_behind |= outbox.backlog.len() > BEHIND_BYTES;
        if !outbox.is_behind {
            self.write(&mut outbox, frames);
        }
    }

    /// Sends the whole state, from which broadcasts follow again.
    pub fn catch_up(&self, state: &[u8]) {
        self.outbox.lock().is_behind = false;
        self.broadcast(state);
    }

    /// Sends frames even to a viewer that is behind, because a fresh state would not replace them.
    pub fn tell(&self, frames: &[u8]) {
        let mut outbox = self.outbox.lock();
        if outbox.backlog.len() > STUCK_BYTES {
            self.abandon(&mut outbox, "it stopped reading");
        }
        self.write(&mut outbox, frames);
    }

    /// Sends `refusal`, and closes with a code that says whether reconnecting could help.
    pub fn refuse(&self, refusal: &Refusal) {
        self.tell(&frames::of([&ServerMessage::Error(refusal.problem())]));
        let is_permanent = matches!(refusal, Refusal::BadRoom(_) | Refusal::RevokedKey);
        let code = if is_permanent { CloseCode::Policy } else { CloseCode::Again };
        self.close(code, &refusal.code().to_string());
    }

    pub fn close(&self, code: CloseCode, reason: &str) {
        let mut outbox = self.outbox.lock();
        self.write(&mut outbox, &frames::close(code, reason));
        self.log_close(&outbox, code, reason);
        outbox.is_closed = true;
        self.wake.notify_one();
    }

    /// Writes what the kernel will take. Returns whether the viewer is ready for a fresh state.
    pub fn drain(&self) -> bool {
        let mut outbox = self.outbox.lock();
        match self.stream.try_write(&outbox.backlog) {
            Ok(written) => outbox.backlog = outbox.backlog.split_off(written),
            Err(error) if error.kind() == ErrorKind::WouldBlock => {}
            Err(error) => self.abandon(&mut outbox, error.kind()),
        }
        outbox.backlog.is_empty() && outbox.is_behind
    }

    pub fn has_backlog(&self) -> bool {
        !self.outbox.lock().backlog.is_empty()
    }

    pub fn is_closed(&self) -> bool {
        self.outbox.lock().is_closed
    }

    fn write(&self, outbox: &mut Outbox, frames: &[u8]) {
        if outbox.is_closed {
            return;
        }
        if !outbox.backlog.is_empty() {
            return outbox.backlog.extend_from_slice(frames);
        }
        // This bypasses `try_write`, whose readiness check costs a CPU cache miss for each socket.
        let written = match SockRef::from(&self.stream).send(frames) {
            Ok(written) => written,
            Err(error) if error.kind() == ErrorKind::WouldBlock => 0,
            Err(error) => return self.abandon(outbox, error.kind()),
        };
        if written < frames.len() {
            outbox.backlog.extend_from_slice(&frames[written..]);
            self.wake.notify_one();
        }
    }

    fn log_close(&self, outbox: &Outbox, code: CloseCode, reason: impl Display) {
        if !outbox.is_closed {
            let code = u16::from(code);
            tracing::debug!(
                viewer = self.viewer,
                code,
                reason = reason.to_string(),
                "socket closed"
            );
        }
    }

    /// Closes without a close frame, which could not be delivered.
    fn abandon(&self, outbox: &mut Outbox, reason: impl Display) {
        self.log_close(outbox, CloseCode::Abnormal, reason);
        *outbox = Outbox { is_closed: true, ..Outbox::default() };
        self.wake.notify_one();
    }
}
