//! A room's task: the one place where its game changes.

mod saving;
mod unsaved;

use std::{collections::VecDeque, sync::Arc, time::Duration};

use snake_game::{CLIENT_SILENCE, Draft, RoomGame, Sender, refusal::Refusal};
use snake_shared::{
    names::RoomName,
    wire::{PlayerKind, ServerMessage, Status},
};
use snake_store::{Change, GameUpdate, Receipt};
use tokio::{
    sync::{OwnedSemaphorePermit, oneshot, watch},
    time::Instant,
};

use self::unsaved::Unsaved;
use super::{
    audience::{Audience, AudienceMessage},
    clock::Clock,
    event::ClockEvent,
    game_log::log_change,
    handle::{Inbox, RoomMessage},
    live::Place,
    planning::{Attention, Planner},
    request::{Forwarded, Request, RoomReply, Served},
    services::Services,
    waiter::{self, Waiters},
};
use crate::time;

const IDLE_AFTER_GAME: Duration = Duration::from_secs(30);
/// How long a result stays on the wall.
const RESULT_ON_WALL: Duration = Duration::from_secs(8);
/// How long a room that holds no slot stays in memory unused. A game is costly to load again.
const GAME_LINGER: Duration = Duration::from_secs(5);
const EMPTY_LINGER: Duration = Duration::from_millis(500);

/// A room while it is in memory.
struct Room {
    services: Arc<Services>,
    inbox: Inbox,
    /// Messages that were taken from the inbox and have to wait for a save. They go first.
    postponed: VecDeque<RoomMessage>,
    game: RoomGame,
    clock: Clock,
    planner: Planner,
    audience: Audience,
    waiters: Waiters,
    viewers: usize,
    /// The room's place among the live ones, from its first change until it falls idle.
    slot: Option<OwnedSemaphorePermit>,
    wall_place: Option<Place>,
    unsaved: Option<Unsaved>,
    /// When it was last read or played.
    used_at: Instant,
    played_at: Instant,
    client_heard_at: Instant,
}

/// Loads the room `name`, and runs it until it is unused or the relay stops.
pub async fn run(name: RoomName, mut inbox: Inbox, services: Arc<Services>) {
    let room_name = name.to_string();
    let outside_changes = services.store.outside_changes();
    match Box::pin(services.load(move |store| store.latest_game(&room_name))).await {
        Ok(game) => {
            let game = game.unwrap_or_else(|| RoomGame::empty(name.as_str()));
            Box::pin(Room::new(game, inbox, services).run(&name, outside_changes)).await;
        }
        Err(fault) => {
            services.open_rooms.lock().remove(&name);
            let refusal = Refusal::from(fault);
            while let Some(message) = inbox.recv().await {
                match message {
                    RoomMessage::Request(_, reply_to) => _ = reply_to.send(refusal.clone().into()),
                    RoomMessage::Join(writer) => writer.refuse(&refusal),
                    RoomMessage::Inspect(_)
                    | RoomMessage::Leave(_)
                    | RoomMessage::ReleaseSnake(_)
                    | RoomMessage::Audience(_) => {}
                }
            }
        }
    }
}

impl Room {
    fn new(game: RoomGame, inbox: Inbox, services: Arc<Services>) -> Self {
        let slots = Arc::clone(&services.room_slots);
        Self {
            audience: Audience::start(game.state().clone(), Arc::clone(&services.metrics)),
            slot: game.has_clock().then(|| slots.try_acquire_owned().ok()).flatten(),
            planner: Planner::new(&services.cores),
            services,
            inbox,
            postponed: VecDeque::new(),
            game,
            clock: Clock::Still,
            waiters: Waiters::default(),
            viewers: 0,
            wall_place: None,
            unsaved: None,
            used_at: Instant::now(),
            played_at: Instant::now(),
            client_heard_at: Instant::now(),
        }
    }

    async fn run(mut self, name: &RoomName, mut outside_changes: watch::Receiver<i64>) {
        let closing = self.services.closing.child_token();
        let mut told_deadline = None;
        self.update_wall();
        loop {
            self.planner.attention = self.attention();
            self.clock.follow(&self.game, self.played_at, &self.services, &self.planner);
            let deadline = self.clock.turn_deadline();
            if std::mem::replace(&mut told_deadline, deadline) != deadline {
                self.audience.notify(AudienceMessage::Deadline(deadline));
            }
            if let Some(message) = self.postponed.pop_front() {
                self.handle(message).await;
                continue;
            }
            let alarm = self.next_alarm();
            let is_stalled = self.is_stalled();
            let shows_saved_result = self.game.position().is_over() && self.unsaved.is_none();
            tokio::select! {
                () = closing.cancelled() => break,
                Some(message) = self.inbox.recv() => self.handle(message).await,
                Ok(()) = outside_changes.changed(), if shows_saved_result => {
                    self.clear_if_deleted(name).await;
                }
                event = self.clock.next(&self.game, &self.planner), if !is_stalled => {
                    self.advance(event).await;
                }
                () = time::until(alarm) => {
                    self.handle_alarm().await;
                    if self.unloads_at().is_some_and(|moment| moment <= Instant::now()) {
                        if self.services.remove_if_unused(name, &self.inbox) {
                            return;
                        }
                        self.used_at = Instant::now();
                    }
                }
            }
        }
        self.save_progress().await.ok();
    }

    async fn handle(&mut self, message: RoomMessage) {
        match self.handle_without_store(message) {
            Some(RoomMessage::Request(request, reply_to)) => self.serve(request, reply_to).await,
            Some(RoomMessage::ReleaseSnake(viewer))
                if self.game.state().control().viewer == Some(viewer) =>
            {
                self.advance(ClockEvent::DriverGone).await;
            }
            _ => {}
        }
    }

    /// Handles `message`, or returns it if it may need a write.
    fn handle_without_store(&mut self, message: RoomMessage) -> Option<RoomMessage> {
        match message {
            RoomMessage::Request(..) | RoomMessage::ReleaseSnake(_) => return Some(message),
            RoomMessage::Inspect(read) => read(self.visible_game()),
            RoomMessage::Join(writer) => {
                self.viewers += 1;
                self.update_wall();
                self.audience.notify(AudienceMessage::Join(writer));
            }
            RoomMessage::Leave(viewer) => {
                self.viewers -= 1;
                self.update_wall();
                self.audience.notify(AudienceMessage::Leave(viewer));
            }
            RoomMessage::Audience(message) => self.audience.notify(message),
        }
        None
    }

    /// Empties the room if the operator has deleted the finished game that it shows.
    async fn clear_if_deleted(&mut self, name: &RoomName) {
        let Some(game_id) = self.game.state().game_id.clone() else { return };
        let saved = self.services.store.reads.run(move |store| store.summary(&game_id)).await;
        if matches!(saved, Ok(None)) {
            self.game = RoomGame::empty(name.as_str());
            self.wall_place = None;
            self.slot = None;
            let state = ServerMessage::State(Box::new(self.game.state().clone()));
            self.audience.notify(AudienceMessage::Broadcast(vec![state]));
        }
    }

    /// Notes that someone is using the room, and that a client who may be driving is still there.
    fn note_request(&mut self, request: &Request) {
        if matches!(request.sender, Sender::Client { .. } | Sender::Chat) {
            self.client_heard_at = Instant::now();
        }
        self.used_at = Instant::now();
    }

    async fn serve(&mut self, request: Box<Request>, reply_to: oneshot::Sender<RoomReply>) {
        self.note_request(&request);
        if self.unsaved.is_some() {
            // A reply reports only what is saved.
            self.postponed.push_front(RoomMessage::Request(request, reply_to));
            return self.save_and_reply().await;
        }
        let wait = request.wait;
        let is_observer = matches!(request.sender, Sender::Observer);
        let snake = request.seat_key().and_then(|key| self.game.snake_of(key).ok());
        match (self.apply(*request).await, wait) {
            (Ok(served), Some(wait)) => self.waiters.add(&self.game, served, wait, reply_to),
            (Ok(served), None) if is_observer => {
                reply_to.send(waiter::observer_reply(&self.game, served, self.viewers)).ok();
            }
            (Ok(served), None) => {
                reply_to.send(waiter::player_reply(&mut self.game, served, self.viewers)).ok();
            }
            (Err(refusal), _) => {
                let served = Served::read(snake);
                let reply = waiter::player_reply(&mut self.game, served, self.viewers);
                reply_to.send(RoomReply { refusal: Some(refusal), ..reply }).ok();
            }
        }
        self.waiters.release(&mut self.game, self.viewers);
    }

    /// Carries out a request's command, if it has one and has not been carried out before.
    async fn apply(&mut self, request: Request) -> Result<Served, Refusal> {
        if let Some(Forwarded { call_id, is_repeat: true }) = request.forwarded.clone()
            && let Some(outcome) =
                self.services.store.reads.run(move |s| s.receipt(&call_id)).await?
        {
            return Ok(Served::command(None, outcome));
        }
        let snake = request.snake_in(&self.game)?;
        let Request { sender, command, forwarded, .. } = request;
        let Some(command) = command else { return Ok(Served::read(snake)) };

        let services = Arc::clone(&self.services);
        let mut draft = Draft::of(&self.game, &*services);
        let outcome = draft.apply(&sender, snake, command)?;
        if draft.is_changed() {
            let receipt = forwarded
                .map(|Forwarded { call_id, .. }| Receipt { call_id, outcome: outcome.clone() });
            self.save_and_adopt(draft, receipt).await?;
        }
        Ok(Served::command(snake, outcome))
    }

    /// Makes `draft` the room's game, but only once it is saved: a refusal changes nothing.
    async fn save_and_adopt(
        &mut self,
        draft: Draft<'_>,
        receipt: Option<Receipt>,
    ) -> Result<(), Refusal> {
        self.take_slot()?;
        let steps = draft.changes.turns.len();
        let ended = draft.replaced.as_ref().and_then(|game| GameUpdate::of(game, Vec::new()));
        let games =
            ended.into_iter().chain(GameUpdate::of(&draft.game, draft.changes.turns)).collect();
        self.save(Change { games, receipt }).await?;

        self.services.metrics.steps.add(steps);
        if let Some(mut ended) = draft.replaced {
            log_change(&self.game, &ended);
            self.waiters.release(&mut ended, self.viewers);
        }
        log_change(&self.game, &draft.game);
        (self.game, self.played_at) = (draft.game, self.used_at);
        self.update_wall();
        self.audience.notify(AudienceMessage::Broadcast(draft.changes.messages));
        Ok(())
    }

    /// Applies an event of the clock. It can be saved later, since no reply has promised it yet.
    async fn advance(&mut self, event: ClockEvent) {
        let services = Arc::clone(&self.services);
        let mut draft = Draft::of(&self.game, &*services);
        if let ClockEvent::Planned { moves, .. } = &event {
            let (turn, moves) = (self.game.position().turn, moves.clone());
            self.audience.notify(AudienceMessage::Plan { turn, moves });
        }
        let is_play = !matches!(event, ClockEvent::DriverGone);
        event.apply(&mut draft);
        if !draft.is_changed() {
            return;
        }
        self.services.metrics.steps.add(draft.changes.turns.len());
        log_change(&self.game, &draft.game);
        let previous = std::mem::replace(&mut self.game, draft.game);
        if is_play {
            self.used_at = Instant::now();
            self.played_at = self.used_at;
        }
        let due = Instant::now() + self.write_behind_delay();
        let unsaved = self.unsaved.get_or_insert_with(|| Unsaved::after(previous, due));
        unsaved.turns.append(&mut draft.changes.turns);
        let is_full = unsaved.is_full();

        let is_over = self.game.position().is_over();
        if is_over {
            unsaved.withheld = draft.changes.messages;
        } else {
            self.update_wall();
            self.audience.notify(AudienceMessage::Broadcast(draft.changes.messages));
        }
        if is_over || is_full || !is_play || self.waiters.any_ready(&self.game) {
            self.save_and_reply().await;
        }
    }

    fn take_slot(&mut self) -> Result<(), Refusal> {
        if self.slot.is_none() && !self.game.has_clock() {
            let slot = Arc::clone(&self.services.room_slots).try_acquire_owned();
            self.slot = Some(slot.or(Err(Refusal::RoomLimit(self.services.max_rooms)))?);
        }
        Ok(())
    }

    async fn handle_alarm(&mut self) {
        let now = Instant::now();
        let is_due = |moment: Option<Instant>| moment.is_some_and(|moment| moment <= now);
        if is_due(self.client_goes_at()) {
            self.advance(ClockEvent::DriverGone).await;
        }
        if is_due(self.saves_at()) || is_due(self.waiters.next_deadline()) {
            self.save_and_reply().await;
        }
        if is_due(self.idles_at()) {
            self.slot = None;
        }
        if is_due(self.leaves_wall_at()) {
            self.wall_place = None;
        }
    }

    fn update_wall(&mut self) {
        if self.has_unsaved_result() {
            return;
        }
        let is_live = self.slot.is_some() || self.game.has_clock();
        match &self.wall_place {
            Some(place) if !place.is_better_left_for(&self.game) => {
                place.show(&self.game, self.viewers);
            }
            _ if is_live && !self.game.position().is_over() => {
                self.wall_place = Some(self.services.live.enter(&self.game, self.viewers));
            }
            _ => self.wall_place = None,
        }
    }

    fn next_alarm(&self) -> Option<Instant> {
        let deadline = self.waiters.next_deadline();
        let of_game = [self.saves_at(), deadline, self.client_goes_at()];
        let of_room = [self.idles_at(), self.leaves_wall_at(), self.unloads_at()];
        of_game.into_iter().chain(of_room).flatten().min()
    }

    fn attention(&self) -> Attention {
        if self.game.is_latency_sensitive() {
            Attention::Played
        } else if self.viewers > 0 || !self.waiters.is_empty() {
            Attention::Watched
        } else {
            Attention::Unattended
        }
    }

    fn client_goes_at(&self) -> Option<Instant> {
        let control = self.game.state().control();
        let is_over_mcp =
            control.driver.as_ref()?.kind != PlayerKind::Autopilot && control.viewer.is_none();
        is_over_mcp.then(|| self.client_heard_at + CLIENT_SILENCE)
    }

    fn idles_at(&self) -> Option<Instant> {
        let is_running = self.game.state().status == Status::Running;
        let quiet = if is_running { CLIENT_SILENCE } else { IDLE_AFTER_GAME };
        (self.slot.is_some() && !self.game.has_clock()).then(|| self.played_at + quiet)
    }

    fn leaves_wall_at(&self) -> Option<Instant> {
        let quiet = if self.game.position().is_over() { RESULT_ON_WALL } else { CLIENT_SILENCE };
        (self.wall_place.is_some() && !self.game.has_clock()).then(|| self.played_at + quiet)
    }

    fn unloads_at(&self) -> Option<Instant> {
        let is_needed = self.slot.is_some()
            || self.wall_place.is_some()
            || self.viewers > 0
            || self.game.has_clock()
            || self.client_goes_at().is_some()
            || self.unsaved.is_some()
            || !self.postponed.is_empty();
        let linger = if self.game.state().game_id.is_some() { GAME_LINGER } else { EMPTY_LINGER };
        (!is_needed).then(|| self.used_at + linger)
    }
}
