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

pub use self::socket_writer::Link;
use self::{pending::News, traffic::Traffic};
use crate::{
    metrics::Metrics,
    time::{self, Pacer},
};

/// More unmerged messages than this are replaced by the state that they lead to.
const MAX_BATCH: usize = 16;
/// Writes between turns for other tasks, so that one crowded room delays no other.
const WRITES_PER_YIELD: usize = 128;
const MIN_COUNT_INTERVAL: Duration = Duration::from_millis(250);

pub enum Notice {
    News(Vec<ServerMessage>),
    Join(Arc<Link>),
    Leave(u64),
    /// Sends one viewer the whole state.
    Resync(u64),
    /// Sends one viewer a message, after the news that came before it.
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

/// Dropping it closes every socket.
pub struct Audience(mpsc::UnboundedSender<Notice>);

impl Audience {
    pub fn start(view: RoomState, metrics: Arc<Metrics>) -> Self {
        let (sender, notices) = mpsc::unbounded_channel();
        let broadcaster = Broadcaster {
            view,
            metrics,
            links: BTreeMap::new(),
            news: News::default(),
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
        tokio::spawn(broadcaster.run(notices));
        Self(sender)
    }

    pub fn notify(&self, notice: Notice) {
        self.0.send(notice).ok();
    }
}

struct Broadcaster {
    /// The room as of the last broadcast: the state from which the next one follows.
    view: RoomState,
    metrics: Arc<Metrics>,
    links: BTreeMap<u64, Arc<Link>>,
    news: News,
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

enum Reply {
    State,
    Message(Box<ServerMessage>),
}

impl Broadcaster {
    async fn run(mut self, mut notices: mpsc::UnboundedReceiver<Notice>) {
        loop {
            let due = self.next_broadcast();
            tokio::select! {
                biased;
                () = time::until(due) => {
                    // What arrived during the last broadcast goes out with this one.
                    for _ in 0..notices.len() {
                        notices.try_recv().into_iter().for_each(|notice| self.note(notice));
                    }
                    self.broadcast().await;
                }
                notice = notices.recv() => match notice {
                    Some(notice) => self.note(notice),
                    None => break,
                },
            }
        }
        self.broadcast().await;
        self.links.values().for_each(|link| link.close(CloseCode::Away, "the relay is stopping"));
    }

    fn note(&mut self, notice: Notice) {
        match notice {
            Notice::News(messages) if self.links.is_empty() && self.news.is_empty() => {
                messages.iter().for_each(|message| _ = self.view.apply(message));
            }
            Notice::News(messages) => messages.into_iter().for_each(|m| self.news.push(m)),
            Notice::Join(link) => {
                // After the news that is waiting, so that its first state is the current one.
                self.replies.push((link.viewer, Reply::State));
                self.links.insert(link.viewer, link);
                self.is_count_stale |= self.links.len() > 1;
            }
            Notice::Leave(viewer) => {
                self.links.remove(&viewer);
                self.is_count_stale = !self.links.is_empty();
                self.plan_followers.remove(&viewer);
                self.traffic_followers.remove(&viewer);
            }
            Notice::Resync(viewer) => {
                self.metrics.resyncs.add(1);
                self.replies.push((viewer, Reply::State));
            }
            Notice::Tell(viewer, message) => self.replies.push((viewer, Reply::Message(message))),
            Notice::Follow { viewer, plan, traffic } => self.follow(viewer, plan, traffic),
            Notice::Plan { turn, moves } => {
                self.plan = Some(ServerMessage::Plan { turn, moves });
                self.is_plan_new = !self.plan_followers.is_empty();
            }
            Notice::ToolCall(call) => self.traffic.record(*call),
        }
    }

    fn follow(&mut self, viewer: u64, plan: bool, traffic: bool) {
        if self.traffic_followers.is_empty() {
            self.traffic.mark_seen();
        }
        if set_membership(&mut self.traffic_followers, viewer, traffic) {
            self.replies.push((viewer, Reply::Message(self.traffic.history().into())));
        }
        if set_membership(&mut self.plan_followers, viewer, plan) && self.view.is_on_autopilot() {
            self.replies
                .extend(self.plan.clone().map(|plan| (viewer, Reply::Message(plan.into()))));
        }
    }

    fn next_broadcast(&self) -> Option<Instant> {
        let has_traffic = self.traffic.has_new() && !self.traffic_followers.is_empty();
        if !self.news.is_empty() || self.is_plan_new || has_traffic {
            Some(Instant::now() + self.pacer.delay())
        } else if !self.replies.is_empty() {
            Some(Instant::now())
        } else {
            self.next_count()
        }
    }

    /// Counts go out less often to a larger crowd, or n arrivals would cost n² messages.
    fn next_count(&self) -> Option<Instant> {
        let interval = Duration::from_millis(self.links.len() as u64).max(MIN_COUNT_INTERVAL);
        self.is_count_stale.then(|| self.counted_at + interval)
    }

    async fn broadcast(&mut self) {
        let messages = self.take_news();
        let mut sent = messages.len();
        if !messages.is_empty() {
            let frames = frames::of(&messages);
            for (written, link) in (1..).zip(self.links.values()) {
                link.broadcast(&frames);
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

    /// The next broadcast, with the view brought up to it.
    fn take_news(&mut self) -> Vec<ServerMessage> {
        let mut messages = self.news.take();
        if self.next_count().is_some_and(|due| due <= Instant::now()) {
            (self.counted_at, self.is_count_stale) = (Instant::now(), false);
            messages.push(ServerMessage::Viewers { count: self.count() });
        }
        for message in &mut messages {
            if let ServerMessage::Start(state) = message {
                state.viewers = self.count();
            }
            let followed = self.view.apply(message);
            debug_assert!(followed.is_ok(), "{message:?} does not follow from the view");
        }
        if messages.len() > MAX_BATCH { vec![self.state()] } else { messages }
    }

    fn send_replies(&mut self) {
        for (viewer, reply) in std::mem::take(&mut self.replies) {
            match (self.links.get(&viewer), reply) {
                (Some(link), Reply::State) => link.catch_up(&frames::of([&self.state()])),
                (Some(link), Reply::Message(message)) => link.tell(&frames::of([&*message])),
                (None, _) => {}
            }
        }
    }

    fn send_to(&self, viewers: &BTreeSet<u64>, frames: &[u8]) {
        viewers
            .iter()
            .filter_map(|viewer| self.links.get(viewer))
            .for_each(|l| l.broadcast(frames));
    }

    fn state(&self) -> ServerMessage {
        ServerMessage::State(Box::new(RoomState { viewers: self.count(), ..self.view.clone() }))
    }

    fn count(&self) -> u32 {
        self.links.len() as u32
    }
}

/// Returns whether `viewer` has just become a member.
fn set_membership(set: &mut BTreeSet<u64>, viewer: u64, is_member: bool) -> bool {
    if !is_member {
        set.remove(&viewer);
    }
    is_member && set.insert(viewer)
}
