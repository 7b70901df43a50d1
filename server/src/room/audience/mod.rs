//! A room's viewers. A task of its own encodes each broadcast once and writes it to every socket,
//! so the room never waits for them.

pub mod frames;
mod pending;
mod socket_writer;
mod traffic;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::Duration,
};

use snake_shared::{
    engine::Direction,
    wire::{RoomState, ServerMessage, ToolCallLog},
};
use tokio::{sync::mpsc, time::Instant};
use tungstenite::protocol::frame::coding::CloseCode;

pub use self::socket_writer::SocketWriter;
use self::{pending::PendingBroadcast, traffic::Traffic};
use crate::{
    metrics::Metrics,
    time::{self, Pacer},
};

/// More unmerged messages than this are replaced by the state that they lead to.
const MAX_PENDING: usize = 16;
/// Writes between turns for other tasks, so that one crowded room delays no other.
const WRITES_PER_YIELD: usize = 128;
const MIN_COUNT_INTERVAL: Duration = Duration::from_millis(250);

/// What a room's audience can be told.
pub enum AudienceMessage {
    Broadcast(Vec<ServerMessage>),
    Join(Arc<SocketWriter>),
    Leave(u64),
    /// Sends one viewer the whole state.
    Resync(u64),
    /// Sends one viewer a message, after the broadcasts that came before it.
    Tell(u64, Box<ServerMessage>),
    Follow {
        viewer: u64,
        plan: bool,
        traffic: bool,
    },
    Plan {
        turn: u32,
        moves: Vec<Direction>,
    },
    ToolCall(Box<ToolCallLog>),
}

/// The way to a room's viewers. Dropping it closes every socket.
pub struct Audience(mpsc::UnboundedSender<AudienceMessage>);

impl Audience {
    pub fn start(state: RoomState, metrics: Arc<Metrics>) -> Self {
        let (sender, inbox) = mpsc::unbounded_channel();
        let broadcaster = Broadcaster {
            state,
            metrics,
            writers: BTreeMap::new(),
            pending: PendingBroadcast::default(),
            replies: Vec::new(),
            pacer: Pacer::new(),
            counted_at: Instant::now(),
            is_count_stale: false,
            plan: None,
            is_plan_new: false,
            plan_followers: BTreeSet::new(),
            traffic: Traffic::default(),
            traffic_followers: BTreeSet::new(),
        };
        tokio::spawn(broadcaster.run(inbox));
        Self(sender)
    }

    pub fn notify(&self, message: AudienceMessage) {
        self.0.send(message).ok();
    }
}

/// The audience's task.
struct Broadcaster {
    /// The room as of the last broadcast: the state from which the next one follows.
    state: RoomState,
    metrics: Arc<Metrics>,
    writers: BTreeMap<u64, Arc<SocketWriter>>,
    pending: PendingBroadcast,
    replies: Vec<(u64, Reply)>,
    pacer: Pacer<60, 4>,
    counted_at: Instant,
    is_count_stale: bool,
    plan: Option<ServerMessage>,
    is_plan_new: bool,
    plan_followers: BTreeSet<u64>,
    traffic: Traffic,
    traffic_followers: BTreeSet<u64>,
}

/// Something for one viewer alone.
enum Reply {
    State,
    Message(Box<ServerMessage>),
}

impl Broadcaster {
    async fn run(mut self, mut inbox: mpsc::UnboundedReceiver<AudienceMessage>) {
        loop {
            let due = self.next_broadcast();
            tokio::select! {
                biased;
                () = time::until(due) => {
                    // What arrived during the last broadcast goes out with this one.
                    for _ in 0..inbox.len() {
                        inbox.try_recv().into_iter().for_each(|message| self.handle(message));
                    }
                    self.broadcast().await;
                }
                message = inbox.recv() => match message {
                    Some(message) => self.handle(message),
                    None => break,
                },
            }
        }
        self.broadcast().await;
        self.writers
            .values()
            .for_each(|writer| writer.close(CloseCode::Away, "the relay is stopping"));
    }

    fn handle(&mut self, message: AudienceMessage) {
        match message {
            AudienceMessage::Broadcast(messages)
                if self.writers.is_empty() && self.pending.is_empty() =>
            {
                messages.iter().for_each(|message| _ = self.state.apply(message));
            }
            AudienceMessage::Broadcast(messages) => {
                messages.into_iter().for_each(|m| self.pending.push(m))
            }
            AudienceMessage::Join(writer) => {
                // After the pending broadcast, so that its first state is the current one.
                self.replies.push((writer.viewer, Reply::State));
                self.writers.insert(writer.viewer, writer);
                self.is_count_stale |= self.writers.len() > 1;
            }
            AudienceMessage::Leave(viewer) => {
                self.writers.remove(&viewer);
                self.is_count_stale = !self.writers.is_empty();
                self.plan_followers.remove(&viewer);
                self.traffic_followers.remove(&viewer);
            }
            AudienceMessage::Resync(viewer) => {
                self.metrics.resyncs.add(1);
                self.replies.push((viewer, Reply::State));
            }
            AudienceMessage::Tell(viewer, message) => {
                self.replies.push((viewer, Reply::Message(message)))
            }
            AudienceMessage::Follow { viewer, plan, traffic } => self.follow(viewer, plan, traffic),
            AudienceMessage::Plan { turn, moves } => {
                self.plan = Some(ServerMessage::Plan { turn, moves });
                self.is_plan_new = !self.plan_followers.is_empty();
            }
            AudienceMessage::ToolCall(call) => self.traffic.record(*call),
        }
    }

    fn follow(&mut self, viewer: u64, plan: bool, traffic: bool) {
        if self.traffic_followers.is_empty() {
            self.traffic.mark_seen();
        }
        if set_membership(&mut self.traffic_followers, viewer, traffic) {
            self.replies.push((viewer, Reply::Message(self.traffic.history().into())));
        }
        if set_membership(&mut self.plan_followers, viewer, plan) && self.state.is_on_autopilot() {
            self.replies
                .extend(self.plan.clone().map(|plan| (viewer, Reply::Message(plan.into()))));
        }
    }

    fn next_broadcast(&self) -> Option<Instant> {
        let has_traffic = self.traffic.has_new() && !self.traffic_followers.is_empty();
        if !self.pending.is_empty() || self.is_plan_new || has_traffic {
            Some(Instant::now() + self.pacer.delay())
        } else if !self.replies.is_empty() {
            Some(Instant::now())
        } else {
            self.next_count()
        }
    }

    /// When the number of viewers next goes out: less often to a larger crowd, or n arrivals
    /// would cost n² messages.
    fn next_count(&self) -> Option<Instant> {
        let interval = Duration::from_millis(self.writers.len() as u64).max(MIN_COUNT_INTERVAL);
        self.is_count_stale.then(|| self.counted_at + interval)
    }

    async fn broadcast(&mut self) {
        let messages = self.take_pending();
        let mut sent = messages.len();
        if !messages.is_empty() {
            let frames = frames::of(&messages);
            for (written, writer) in (1..).zip(self.writers.values()) {
                writer.broadcast(&frames);
                if written % WRITES_PER_YIELD == 0 {
                    tokio::task::yield_now().await;
                }
            }
        }
        if std::mem::take(&mut self.is_plan_new) {
            self.send_to(&self.plan_followers, &frames::of(&self.plan));
            sent += 1;
        }
        if self.traffic.has_new() && !self.traffic_followers.is_empty() {
            let calls = frames::of([&self.traffic.take_new()]);
            self.send_to(&self.traffic_followers, &calls);
            sent += 1;
        }
        self.pacer.record(sent as u32);
        self.send_replies();
    }

    /// The next broadcast, with the state brought up to it.
    fn take_pending(&mut self) -> Vec<ServerMessage> {
        let mut messages = self.pending.take();
        if self.next_count().is_some_and(|due| due <= Instant::now()) {
            (self.counted_at, self.is_count_stale) = (Instant::now(), false);
            messages.push(ServerMessage::Viewers { count: self.count() });
        }
        for message in &mut messages {
            if let ServerMessage::Start(state) = message {
                state.viewers = self.count();
            }
            let followed = self.state.apply(message);
            debug_assert!(followed.is_ok(), "{message:?} does not follow from the state");
        }
        if messages.len() > MAX_PENDING { vec![self.state()] } else { messages }
    }

    fn send_replies(&mut self) {
        for (viewer, reply) in std::mem::take(&mut self.replies) {
            match (self.writers.get(&viewer), reply) {
                (Some(writer), Reply::State) => writer.catch_up(&frames::of([&self.state()])),
                (Some(writer), Reply::Message(message)) => writer.tell(&frames::of([&*message])),
                (None, _) => {}
            }
        }
    }

    fn send_to(&self, viewers: &BTreeSet<u64>, frames: &[u8]) {
        viewers
            .iter()
            .filter_map(|viewer| self.writers.get(viewer))
            .for_each(|writer| writer.broadcast(frames));
    }

    fn state(&self) -> ServerMessage {
        ServerMessage::State(Box::new(RoomState { viewers: self.count(), ..self.state.clone() }))
    }

    fn count(&self) -> u32 {
        self.writers.len() as u32
    }
}

/// Returns whether `viewer` has just become a member.
fn set_membership(set: &mut BTreeSet<u64>, viewer: u64, is_member: bool) -> bool {
    if !is_member {
        set.remove(&viewer);
    }
    is_member && set.insert(viewer)
}
