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
use super::deadline::TurnDeadline;
use crate::{
    metrics::Metrics,
    time::{self, RateLimiter},
};

/// More unmerged messages than this are replaced by the state that they lead to.
const MAX_PENDING: usize = 16;
/// Writes between turns for other tasks, so that one crowded room delays no other.
const WRITES_PER_YIELD: usize = 128;
const MIN_COUNT_INTERVAL: Duration = Duration::from_millis(250);
/// How soon to look again at a viewer who has yet to read the last tool calls.
const TRAFFIC_RETRY: Duration = Duration::from_millis(50);

/// What a room's audience can be told.
pub enum AudienceMessage {
    Broadcast(Vec<ServerMessage>),
    Join(Arc<SocketWriter>),
    Leave(u64),
    /// Sends one viewer the whole state.
    Resync(u64),
    /// Sends one viewer these frames, after the broadcasts that came before them.
    Tell(u64, Vec<u8>),
    Deadline(Option<TurnDeadline>),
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
            pacer: RateLimiter::new(),
            counted_at: Instant::now(),
            is_count_stale: false,
            plan: None,
            is_plan_new: false,
            plan_followers: BTreeSet::new(),
            traffic: Traffic::default(),
            deadline: None,
            is_deadline_new: false,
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
    pacer: RateLimiter<60, 4>,
    counted_at: Instant,
    is_count_stale: bool,
    plan: Option<ServerMessage>,
    is_plan_new: bool,
    plan_followers: BTreeSet<u64>,
    traffic: Traffic,
    deadline: Option<TurnDeadline>,
    is_deadline_new: bool,
}

/// Something for one viewer alone.
enum Reply {
    State,
    Frames(Vec<u8>),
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
                self.traffic.set_follower(viewer, false);
            }
            AudienceMessage::Resync(viewer) => {
                self.metrics.resyncs.add(1);
                self.replies.push((viewer, Reply::State));
            }
            AudienceMessage::Tell(viewer, frames) => {
                self.replies.push((viewer, Reply::Frames(frames)))
            }
            AudienceMessage::Deadline(deadline) => {
                self.deadline = deadline;
                self.is_deadline_new = deadline.is_some() && !self.writers.is_empty();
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
        self.traffic.set_follower(viewer, traffic);
        if !plan {
            self.plan_followers.remove(&viewer);
        } else if self.plan_followers.insert(viewer) && self.state.is_on_autopilot() {
            self.replies.push((viewer, Reply::Frames(frames::of(&self.plan))));
        }
    }

    fn next_broadcast(&self) -> Option<Instant> {
        let has_news = !self.pending.is_empty() || self.is_plan_new || self.is_deadline_new;
        if has_news || self.ready_for_traffic().next().is_some() {
            Some(Instant::now() + self.pacer.delay())
        } else if !self.replies.is_empty() {
            Some(Instant::now())
        } else if self.traffic.waiting_followers().next().is_some() {
            let retry = Instant::now() + TRAFFIC_RETRY;
            Some(self.next_count().map_or(retry, |count| count.min(retry)))
        } else {
            self.next_count()
        }
    }

    /// Calls are never skipped as steps are, so a slow viewer gets them only as it reads them.
    fn ready_for_traffic(&self) -> impl Iterator<Item = &Arc<SocketWriter>> {
        let waiting = self.traffic.waiting_followers();
        waiting.filter_map(|viewer| self.writers.get(&viewer)).filter(|it| !it.has_backlog())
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
        let mut frames = frames::of(&messages);
        if std::mem::take(&mut self.is_deadline_new) {
            frames.extend(frames::of(self.time_left()));
        }
        if !frames.is_empty() {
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
        self.send_replies();
        let ready = Vec::from_iter(self.ready_for_traffic().cloned());
        for writer in &ready {
            writer.tell(&frames::of([self.traffic.next_message(writer.viewer)]));
        }
        self.pacer.record((sent + usize::from(!ready.is_empty())) as u32);
    }

    /// The next broadcast, with the state brought up to it.
    fn take_pending(&mut self) -> Vec<ServerMessage> {
        let mut messages = self.pending.take();
        if self.next_count().is_some_and(|due| due <= Instant::now()) {
            (self.counted_at, self.is_count_stale) = (Instant::now(), false);
            messages.push(ServerMessage::Viewers { count: self.count() });
        }
        for message in &mut messages {
            if let ServerMessage::Start(state) | ServerMessage::State(state) = message {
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
                (Some(writer), Reply::State) => {
                    writer.catch_up(
                        &[frames::of([self.state()]), frames::of(self.time_left())].concat(),
                    );
                }
                (Some(writer), Reply::Frames(frames)) => writer.tell(&frames),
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

    fn time_left(&self) -> Option<ServerMessage> {
        let TurnDeadline { turn, due } = self.deadline?;
        let ms_left = due.saturating_duration_since(Instant::now()).as_millis() as u32;
        Some(ServerMessage::Deadline { turn, ms_left })
    }

    fn count(&self) -> u32 {
        self.writers.len() as u32
    }
}
