//! The way to a room's task.

use std::sync::Arc;

use snake_game::{RoomGame, Sender, refusal::Refusal};
use snake_shared::ids::SeatKey;
use tokio::sync::{mpsc, oneshot};

use super::{
    audience::{AudienceMessage, SocketWriter},
    request::{Request, RoomReply},
};

/// Sends messages to one room, which stays in memory while any handle to it does.
#[derive(Clone)]
pub struct RoomHandle(mpsc::UnboundedSender<RoomMessage>);

/// A room's messages. Unbounded, because whoever sends a request waits before sending another.
pub(super) type Inbox = mpsc::UnboundedReceiver<RoomMessage>;

pub(super) enum RoomMessage {
    Request(Box<Request>, oneshot::Sender<RoomReply>),
    Inspect(Box<dyn FnOnce(&RoomGame) + Send>),
    Join(Arc<SocketWriter>),
    Leave(u64),
    /// Frees the snake if this viewer drives it. Unlike `Leave`, that takes a write.
    ReleaseSnake(u64),
    Audience(AudienceMessage),
}

impl RoomHandle {
    pub(super) fn new() -> (Self, Inbox) {
        let (sender, inbox) = mpsc::unbounded_channel();
        (Self(sender), inbox)
    }

    pub async fn ask(&self, request: Request) -> RoomReply {
        let (reply_to, reply) = oneshot::channel();
        self.send(RoomMessage::Request(Box::new(request), reply_to));
        reply.await.unwrap_or_else(|_| Refusal::Unavailable.into())
    }

    /// The state, once all of it is saved. While the disk is slow, it is the last saved state.
    pub async fn look(&self, seat_key: Option<SeatKey>) -> RoomReply {
        self.ask(Request::by(Sender::Observer).for_seat(seat_key)).await
    }

    /// What `read` finds in the room's game, after the requests sent before.
    pub async fn inspect<T: Send + 'static>(
        &self,
        read: impl FnOnce(&RoomGame) -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        let (reply_to, reply) = oneshot::channel();
        self.send(RoomMessage::Inspect(Box::new(|game| _ = reply_to.send(read(game)))));
        reply.await.or(Err(Refusal::Unavailable))
    }

    pub fn join(&self, writer: Arc<SocketWriter>) {
        if self.0.send(RoomMessage::Join(Arc::clone(&writer))).is_err() {
            writer.refuse(&Refusal::Unavailable);
        }
    }

    pub fn leave(&self, viewer: u64) {
        self.send(RoomMessage::Leave(viewer));
        self.send(RoomMessage::ReleaseSnake(viewer));
    }

    /// Passes `message` to the audience, in order with the room's own broadcasts.
    pub fn notify(&self, message: AudienceMessage) {
        self.send(RoomMessage::Audience(message));
    }

    pub(super) fn has_stopped(&self) -> bool {
        self.0.is_closed()
    }

    fn send(&self, message: RoomMessage) {
        // A room that has stopped drops the message, which is how its sender finds out.
        self.0.send(message).ok();
    }
}
