//! The handle of a room's actor, and the messages that the actor receives.

use std::sync::Arc;

use snake_game::{RoomGame, Sender, refusal::Refusal};
use snake_shared::ids::SeatKey;
use tokio::sync::{mpsc, oneshot};

use super::{
    audience::{AudienceMessage, SocketWriter, ViewerId},
    reply::{ReplyTo, RoomReply},
    request::Request,
};

/// Sends messages to one room, which stays in memory while any handle to it does.
#[derive(Clone)]
pub struct RoomHandle(mpsc::UnboundedSender<RoomMessage>);

/// A room's queue of messages. It needs no bound, because each sender awaits the reply to one
/// request before it sends the next, which is the backpressure.
pub(super) type Inbox = mpsc::UnboundedReceiver<RoomMessage>;

pub(super) enum RoomMessage {
    Request(Box<Request>, ReplyTo),
    Inspect(Box<dyn FnOnce(&RoomGame) + Send>),
    Join(Arc<SocketWriter>),
    Leave(ViewerId),
    /// Frees the snake if this viewer drives it. Unlike `Leave`, this may need a write.
    ReleaseSnake(ViewerId),
    Audience(AudienceMessage),
}

impl RoomHandle {
    pub(super) fn new() -> (Self, Inbox) {
        let (sender, inbox) = mpsc::unbounded_channel();
        (Self(sender), inbox)
    }

    /// Sends a request. If the room stops first, the reply is [`Refusal::Unavailable`].
    pub async fn ask(&self, request: Request) -> RoomReply {
        let (reply_to, reply) = oneshot::channel();
        self.send(RoomMessage::Request(Box::new(request), reply_to));
        reply.await.unwrap_or_else(|_| Refusal::Unavailable.into())
    }

    /// [Asks](Self::ask), for a caller that needs no state with a refusal.
    pub async fn try_ask(&self, request: Request) -> Result<RoomReply, Refusal> {
        let mut reply = self.ask(request).await;
        reply.refusal.take().map_or(Ok(reply), Err)
    }

    /// Reads the state as an observer, after flushing it. While the disk is slow, the reply has the
    /// last saved state.
    pub async fn look(&self, seat_key: Option<SeatKey>) -> RoomReply {
        self.ask(Request::by(Sender::Observer).for_seat(seat_key)).await
    }

    /// Runs `read` on the game as viewers see it, which may include steps that are not saved yet.
    pub async fn inspect<T: Send + 'static>(
        &self,
        read: impl FnOnce(&RoomGame) -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        let (reply_to, reply) = oneshot::channel();
        self.send(RoomMessage::Inspect(Box::new(|game| {
            reply_to.send(read(game)).ok();
        })));
        reply.await.or(Err(Refusal::Unavailable))
    }

    /// Adds a viewer, who is sent the state and then every broadcast until [`Self::leave`].
    pub fn join(&self, writer: Arc<SocketWriter>) {
        if self.0.send(RoomMessage::Join(Arc::clone(&writer))).is_err() {
            writer.refuse(&Refusal::Unavailable);
        }
    }

    pub fn leave(&self, viewer: ViewerId) {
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
