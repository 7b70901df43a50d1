//! The actor that batches a room's messages and writes them to its viewers' sockets.

use std::{collections::BTreeMap, sync::Arc};

use snake_shared::wire::{RoomState, ServerMessage};
use tokio::{sync::mpsc, time::Instant};
use tungstenite::protocol::frame::coding::CloseCode;

use super::{
    AudienceMessage, SocketWriter, ViewerId, countdown::Countdown, frames,
    pending::PendingBroadcast, plan::PlanFeed, viewer_count::ViewerCount,
};
use crate::{
    metrics::Metrics,
    time::{self, RateLimiter},
};

const MESSAGES_PER_SECOND: u32 = 60;
const MESSAGE_BURST: u32 = 4;
/// A batch of more messages than this is replaced by the state that they lead to.
const MAX_BATCH: usize = 16;
/// The task yields after this many writes, so that one crowded room delays no other.
const WRITES_PER_YIELD: usize = 128;

/// Sends a room's messages at a limited rate. Those that arrive meanwhile join the next batch.
pub struct Broadcaster {
    /// The room as of the last batch. The next batch follows from this state.
    state: RoomState,
    writers: BTreeMap<ViewerId, Arc<SocketWriter>>,
    pending: PendingBroadcast,
    /// These are sent after the pending broadcast, so that none overtakes an earlier message.
    unicasts: Vec<(ViewerId, Unicast)>,
    rate_limit: RateLimiter<MESSAGES_PER_SECOND, MESSAGE_BURST>,
    viewer_count: ViewerCount,
    countdown: Countdown,
    plan: PlanFeed,
    metrics: Arc<Metrics>,
}

/// A message for one viewer.
enum Unicast {
    State,
    /// The latest plan, for a new follower, if the autopilot is driving.
    Plan,
    Frames(Vec<u8>),
}

impl Broadcaster {
    pub fn new(state: RoomState, metrics: Arc<Metrics>) -> Self {
        Self {
            state,
            writers: BTreeMap::new(),
            pending: PendingBroadcast::default(),
            unicasts: Vec::new(),
            rate_limit: RateLimiter::new(),
            viewer_count: ViewerCount::new(),
            countdown: Countdown::default(),
            plan: PlanFeed::default(),
            metrics,
        }
    }

    /// Runs until the room drops its handle, and then closes every socket.
    pub async fn run(mut self, mut inbox: mpsc::UnboundedReceiver<AudienceMessage>) {
        loop {
            let due = self.next_batch_at();
            tokio::select! {
                biased;
                () = time::until(due) => {
                    self.handle_queued(&mut inbox);
                    self.send_batch().await;
                }
                message = inbox.recv() => match message {
                    Some(message) => self.handle(message),
                    None => break,
                },
            }
        }
        self.send_batch().await;
        for writer in self.writers.values() {
            writer.close(CloseCode::Away, "the relay is stopping");
        }
    }

    /// Handles only the messages that are queued already, so that a fast room cannot delay a batch.
    fn handle_queued(&mut self, inbox: &mut mpsc::UnboundedReceiver<AudienceMessage>) {
        for _ in 0..inbox.len() {
            let Ok(message) = inbox.try_recv() else { break };
            self.handle(message);
        }
    }

    fn handle(&mut self, message: AudienceMessage) {
        match message {
            AudienceMessage::Broadcast(messages) => self.enqueue(messages),
            AudienceMessage::Join(writer) => {
                self.unicasts.push((writer.viewer, Unicast::State));
                self.writers.insert(writer.viewer, writer);
                self.viewer_count.joined(self.viewers());
            }
            AudienceMessage::Leave(viewer) => {
                self.writers.remove(&viewer);
                self.viewer_count.left(self.viewers());
                self.plan.unfollow(viewer);
            }
            AudienceMessage::Resync(viewer) => {
                self.metrics.resyncs.add(1);
                self.unicasts.push((viewer, Unicast::State));
            }
            AudienceMessage::Tell(viewer, frames) => {
                self.unicasts.push((viewer, Unicast::Frames(frames)));
            }
            AudienceMessage::Deadline(deadline) => self.countdown.set(deadline, self.viewers() > 0),
            AudienceMessage::FollowPlan(viewer, follows) => {
                if !follows {
                    self.plan.unfollow(viewer);
                } else if self.plan.follow(viewer) {
                    self.unicasts.push((viewer, Unicast::Plan));
                }
            }
            AudienceMessage::Plan { turn, moves } => self.plan.publish(turn, moves),
        }
    }

    fn enqueue(&mut self, messages: Vec<ServerMessage>) {
        // With nobody to send them to, the messages only keep the state up to date.
        let is_unwatched = self.writers.is_empty() && self.pending.is_empty();
        for message in messages {
            if is_unwatched {
                self.state.apply(&message).ok();
            } else {
                self.pending.push(message);
            }
        }
    }

    fn next_batch_at(&self) -> Option<Instant> {
        let has_broadcast =
            !self.pending.is_empty() || self.plan.is_unsent() || self.countdown.is_unsent();
        if has_broadcast {
            return Some(Instant::now() + self.rate_limit.delay());
        }
        if !self.unicasts.is_empty() {
            return Some(Instant::now());
        }
        self.viewer_count.due_at(self.viewers())
    }

    async fn send_batch(&mut self) {
        let mut sent = self.send_pending().await;
        sent += self.send_plan();
        self.send_unicasts();
        self.rate_limit.record(sent);
    }

    /// Writes the pending messages to every socket, and returns how many messages there were.
    async fn send_pending(&mut self) -> u32 {
        let messages = self.take_pending();
        let mut frames = frames::of(&messages);
        frames.extend(self.countdown.take_unsent());
        if !frames.is_empty() {
            for (written, writer) in (1..).zip(self.writers.values()) {
                writer.broadcast(&frames);
                if written % WRITES_PER_YIELD == 0 {
                    tokio::task::yield_now().await;
                }
            }
        }
        messages.len() as u32
    }

    /// Takes the pending messages, and applies them to the state.
    fn take_pending(&mut self) -> Vec<ServerMessage> {
        let viewers = self.viewers();
        let mut messages = self.pending.take();
        if self.viewer_count.take_due(viewers) {
            messages.push(ServerMessage::Viewers { count: viewers });
        }
        for message in &mut messages {
            if let ServerMessage::Start(state) | ServerMessage::State(state) = message {
                state.viewers = viewers;
            }
            let applied = self.state.apply(message);
            debug_assert!(applied.is_ok(), "{message:?} does not follow from the state");
        }
        if messages.len() > MAX_BATCH { vec![self.state_message()] } else { messages }
    }

    /// Writes a new plan to its followers, and returns how many messages each was sent.
    fn send_plan(&mut self) -> u32 {
        let Some(frames) = self.plan.take_unsent() else { return 0 };
        for writer in self.plan.followers().filter_map(|viewer| self.writers.get(viewer)) {
            writer.broadcast(&frames);
        }
        1
    }

    fn send_unicasts(&mut self) {
        for (viewer, unicast) in std::mem::take(&mut self.unicasts) {
            let Some(writer) = self.writers.get(&viewer) else { continue };
            match unicast {
                Unicast::State => {
                    let mut frames = frames::of([self.state_message()]);
                    frames.extend(self.countdown.frames());
                    writer.catch_up(&frames);
                }
                Unicast::Plan if self.state.is_on_autopilot() => writer.tell(&self.plan.frames()),
                Unicast::Plan => {}
                Unicast::Frames(frames) => writer.tell(&frames),
            }
        }
    }

    fn state_message(&self) -> ServerMessage {
        ServerMessage::State(Box::new(RoomState { viewers: self.viewers(), ..self.state.clone() }))
    }

    fn viewers(&self) -> u32 {
        self.writers.len() as u32
    }
}
