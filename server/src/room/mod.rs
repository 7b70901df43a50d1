//! Rooms. Each is a task that puts commands in order, saves them, and then tells its viewers.

mod actor;
mod audience;
mod bots;
mod clock;
mod pilot;
mod referee;
mod registry;
mod waiter;

use std::{sync::Arc, time::Duration};

use snake_shared::wire::RoomState;
use tokio::sync::{mpsc, oneshot};

pub use self::{
    audience::{AudienceMessage, SocketWriter, frames},
    bots::{Registration, Roster, WEBHOOK_TIMEOUT_MS, is_built_in},
    registry::{Rooms, Services},
};
use crate::{
    game::{Command, Effect, Request, Sender},
    refusal::Refusal,
};

/// Keeps its room in memory.
#[derive(Clone)]
pub struct RoomHandle(mpsc::UnboundedSender<Order>);

/// Unbounded, because whoever sends a request waits for its answer before sending another.
enum Order {
    Request(Box<Errand>),
    Join(Arc<SocketWriter>),
    Leave(u64),
    Audience(AudienceMessage),
}

struct Errand {
    request: Request,
    terms: Terms,
    answer: oneshot::Sender<Answer>,
}

#[derive(Default)]
pub struct Terms {
    /// How long the answer may wait for a goal, or for a seat's move to resolve.
    pub patience: Duration,
    pub forwarded: Option<Forwarded>,
}

/// A call that another process passed on, and will repeat if this relay dies under it.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Forwarded {
    pub call_id: String,
    pub is_repeat: bool,
}

impl Forwarded {
    /// Gives a first attempt its id, and marks any later one as a repeat.
    pub fn mark(attempt: &mut Option<Self>) {
        match attempt {
            Some(forwarded) => forwarded.is_repeat = true,
            None => *attempt = Some(Self { call_id: crate::secret::key(), is_repeat: false }),
        }
    }
}

#[derive(Default)]
pub struct Answer {
    /// The state after the command. Absent if the room is unknown, or ahead of the store.
    pub state: Option<RoomState>,
    pub refusal: Option<Refusal>,
    pub effect: Effect,
    /// The deadlines that the caller's seat has missed since its last answer.
    pub missed_turns: Vec<u32>,
    /// Present for a call that waits.
    pub timed_out: Option<bool>,
}

impl Answer {
    pub fn has_live_match(&self) -> bool {
        self.state.as_ref().is_some_and(RoomState::has_live_match)
    }
}

impl From<Refusal> for Answer {
    fn from(refusal: Refusal) -> Self {
        Self { refusal: Some(refusal), ..Self::default() }
    }
}

impl RoomHandle {
    pub async fn ask(&self, request: Request, terms: Terms) -> Answer {
        let (answer, answered) = oneshot::channel();
        self.send(Order::Request(Box::new(Errand { request, terms, answer })));
        answered.await.unwrap_or_else(|_| Refusal::Unavailable.into())
    }

    /// The state, once all of it is saved.
    pub async fn look(&self, seat: Option<String>) -> Answer {
        let request = Request { seat, ..Request::new(Sender::Observer, Command::Look) };
        self.ask(request, Terms::default()).await
    }

    pub fn join(&self, writer: Arc<SocketWriter>) {
        if let Err(mpsc::error::SendError(Order::Join(writer))) = self.0.send(Order::Join(writer)) {
            writer.refuse(&Refusal::Unavailable);
        }
    }

    pub fn leave(&self, viewer: u64) {
        self.send(Order::Leave(viewer));
    }

    /// Passes `message` on in order with the room's own messages.
    pub fn notify(&self, message: AudienceMessage) {
        self.send(Order::Audience(message));
    }

    fn send(&self, order: Order) {
        // A room that has stopped drops the order, which is how its sender finds out.
        self.0.send(order).ok();
    }
}
