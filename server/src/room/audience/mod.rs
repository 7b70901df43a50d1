//! Fan-out to a room's viewers.
//!
//! Each room has a second actor, the broadcaster, which encodes a broadcast once and writes it to
//! every socket. Viewers exert no backpressure on the room: for one who reads too slowly, steps are
//! dropped and later replaced by the whole state.

mod broadcaster;
mod countdown;
pub mod frames;
mod pending;
mod plan;
mod socket_writer;
mod viewer_count;

use std::sync::Arc;

use snake_shared::{
    engine::Direction,
    wire::{RoomState, ServerMessage},
};
use tokio::sync::mpsc;

use self::broadcaster::Broadcaster;
pub use self::socket_writer::SocketWriter;
use super::clock::TurnDeadline;
use crate::metrics::Metrics;

/// Identifies one socket among all that a relay has accepted.
pub type ViewerId = u64;

/// A message to a room's broadcaster.
pub enum AudienceMessage {
    /// Sends these messages to every viewer. They must follow from the state so far.
    Broadcast(Vec<ServerMessage>),
    Join(Arc<SocketWriter>),
    Leave(ViewerId),
    /// Sends one viewer the whole state.
    Resync(ViewerId),
    /// Sends one viewer these frames, after the broadcasts that came before them.
    Tell(ViewerId, Vec<u8>),
    /// Sets or clears the deadline that viewers count down to.
    Deadline(Option<TurnDeadline>),
    /// Sets whether a viewer subscribes to the autopilot's plans.
    FollowPlan(ViewerId, bool),
    /// The moves that the autopilot has planned from `turn` on.
    Plan {
        turn: u32,
        moves: Vec<Direction>,
    },
}

/// The handle of a room's broadcaster. Dropping it closes every viewer's socket.
pub struct Audience(mpsc::UnboundedSender<AudienceMessage>);

impl Audience {
    /// Spawns the broadcaster of a room that is in `state`.
    pub fn start(state: RoomState, metrics: Arc<Metrics>) -> Self {
        let (sender, inbox) = mpsc::unbounded_channel();
        tokio::spawn(Broadcaster::new(state, metrics).run(inbox));
        Self(sender)
    }

    pub fn notify(&self, message: AudienceMessage) {
        self.0.send(message).ok();
    }

    pub fn broadcast(&self, messages: Vec<ServerMessage>) {
        self.notify(AudienceMessage::Broadcast(messages));
    }
}
