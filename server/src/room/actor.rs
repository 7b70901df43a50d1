//! A room's task: the one place where its game changes.

use std::{sync::Arc, time::Duration};

use snake_shared::{
    text::RoomName,
    wire::{PlayerKind, ServerMessage, Status, Step},
};
use tokio::{
    sync::{OwnedSemaphorePermit, oneshot},
    time::Instant,
};

use super::{
    audience::{Audience, AudienceMessage},
    clock::Clock,
    event::ClockEvent,
    game_log::log_change,
    handle::{Inbox, RoomMessage},
    live::Place,
    planning::{Attention, Planner},
    request::{Forwarded, Request, RoomReply},
    rows,
    services::Services,
    waiter::{self, Waiters},
};
use crate::{
    game::{CLIENT_SILENCE, Draft, Effect, RoomGame, Sender},
    refusal::Refusal,
    store::{Change, Receipt},
    time,
};

/// How long the clock's steps may go unsaved. Any reply to a request saves them first.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);
/// How many may, since all rooms wait while the store writes them.
const MAX_UNSAVED_TURNS: usize = 512;
const IDLE_AFTER_GAME: Duration = Duration::from_secs(30);
/// How long a result stays on the wall.
const RESULT_ON_WALL: Duration = Duration::from_secs(8);
/// How long a room that holds no slot stays in memory unused. A game is costly to load again.
const GAME_LINGER: Duration = Duration::from_secs(5);
const EMPTY_LINGER: Duration = Duration::from_millis(500);

/// A room while it is in memory.
struct Room {
    services: Arc<Services>,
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

/// Progress made by the clock, which the game has and the store has not.
struct Unsaved {
    turns: Vec<Step>,
    due: Instant,
    /// The clock stops until the store takes these, so nothing piles up.
    has_failed: bool,
}

/// Loads the room `name`, and runs it until it is unused or the relay stops.
pub async fn run(name: RoomName, mut inbox: Inbox, services: Arc<Services>) {
    let room_name = name.to_string();
    match Box::pin(services.load(move |store| store.latest_game(&room_name))).await {
        Ok(game) => {
            let game = game.unwrap_or_else(|| RoomGame::empty(name.as_str()));
            Box::pin(Room::new(game, services).run(&name, inbox)).await;
        }
        Err(fault) => {
            services.open_rooms.lock().remove(&name);
            let refusal = Refusal::from(fault);
            while let Some(message) = inbox.recv().await {
                match message {
                    RoomMessage::Request(_, reply_to) => _ = reply_to.send(refusal.clone().into()),
                    RoomMessage::Join(writer) => writer.refuse(&refusal),
                    RoomMessage::Inspect(_) | RoomMessage::Leave(_) | RoomMessage::Audience(_) => {}
                }
            }
        }
    }
}

impl Room {
    fn new(game: RoomGame, services: Arc<Services>) -> Self {
        let slots = Arc::clone(&services.room_slots);
        Self {
            audience: Audience::start(game.state().clone(), Arc::clone(&services.metrics)),
            slot: game.has_clock().then(|| slots.try_acquire_owned().ok()).flatten(),
            planner: Planner::new(&services.cores),
            services,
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

    async fn run(mut self, name: &RoomName, mut inbox: Inbox) {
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
            let (alarm, is_stalled) = (self.next_alarm(), self.is_stalled());
            tokio::select! {
                () = closing.cancelled() => break,
                Some(message) = inbox.recv() => self.handle(message).await,
                event = self.clock.next(&self.game, &self.planner), if !is_stalled => {
                    self.advance(event).await;
                }
                () = time::until(alarm) => {
                    self.handle_alarm().await;
                    if self.unloads_at().is_some_and(|moment| moment <= Instant::now()) {
                        if self.services.remove_if_unused(name, &inbox) {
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
        match message {
            RoomMessage::Request(request, reply_to) => self.serve(*request, reply_to).await,
            RoomMessage::Inspect(read) => read(&self.game),
            RoomMessage::Join(writer) => {
                self.viewers += 1;
                self.update_wall();
                self.audience.notify(AudienceMessage::Join(writer));
            }
            RoomMessage::Leave(viewer) => {
                self.viewers -= 1;
                self.update_wall();
                self.audience.notify(AudienceMessage::Leave(viewer));
                if self.game.state().control.viewer == Some(viewer) {
                    self.advance(ClockEvent::DriverGone).await;
                }
            }
            RoomMessage::Audience(message) => self.audience.notify(message),
        }
    }

    async fn serve(&mut self, request: Request, reply_to: oneshot::Sender<RoomReply>) {
        if matches!(request.sender, Sender::Client { .. } | Sender::Chat) {
            self.client_heard_at = Instant::now();
        }
        self.used_at = Instant::now();
        if let Err(refusal) = self.save_progress().await {
            reply_to.send(refusal.into()).ok();
            return;
        }
        let (wait, is_observer) = (request.wait, matches!(request.sender, Sender::Observer));
        let snake = request.seat_key.as_ref().and_then(|key| self.game.snake_of(key).ok());
        match (self.apply(request).await, wait) {
            (Ok(effect), Some(wait)) => self.waiters.add(&self.game, effect, wait, reply_to),
            (Ok(effect), None) if is_observer => {
                reply_to.send(waiter::observer_reply(&self.game, effect, self.viewers)).ok();
            }
            (Ok(effect), None) => {
                reply_to.send(waiter::player_reply(&mut self.game, effect, self.viewers)).ok();
            }
            (Err(refusal), _) => {
                let effect = Effect { snake, ..Effect::default() };
                let reply = waiter::player_reply(&mut self.game, effect, self.viewers);
                reply_to.send(RoomReply { refusal: Some(refusal), ..reply }).ok();
            }
        }
        self.waiters.release(&mut self.game, self.viewers);
    }

    /// Carries out a request's command, if it has one and has not been carried out before.
    async fn apply(&mut self, request: Request) -> Result<Effect, Refusal> {
        let Request { sender, game_id, seat_key, command, forwarded, .. } = request;
        if let Some(Forwarded { call_id, is_repeat: true }) = forwarded.clone()
            && let Some(effect) =
                self.services.store.reads.run(move |s| s.receipt(&call_id)).await?
        {
            return Ok(serde_json::from_str(&effect).unwrap_or_default());
        }
        if game_id.is_some() && game_id != self.game.state().game_id {
            return Err(Refusal::StaleGame);
        }
        let snake = seat_key.map(|key| self.game.snake_of(&key)).transpose()?;
        let Some(command) = command else { return Ok(Effect { snake, ..Effect::default() }) };

        let services = Arc::clone(&self.services);
        let mut draft = Draft::of(&self.game, &*services);
        let effect = draft.apply(&sender, snake, command)?;
        if draft.is_changed() {
            let receipt = forwarded.map(|Forwarded { call_id, .. }| Receipt {
                call_id,
                effect: serde_json::to_string(&effect).unwrap_or_default(),
            });
            self.save_and_adopt(draft, receipt).await?;
        }
        Ok(effect)
    }

    /// Makes `draft` the room's game, but only once it is saved: a refusal changes nothing.
    async fn save_and_adopt(
        &mut self,
        draft: Draft<'_>,
        receipt: Option<Receipt>,
    ) -> Result<(), Refusal> {
        self.take_slot()?;
        let steps = draft.turns.len();
        let ended = draft.replaced.as_ref().map(|game| rows::update(game, Vec::new()));
        let games = ended.into_iter().chain([rows::update(&draft.game, draft.turns)]).collect();
        self.services.store.save(Change { games, receipt }).await?;

        self.services.metrics.steps.add(steps);
        if let Some(mut ended) = draft.replaced {
            log_change(&self.game, &ended);
            self.waiters.release(&mut ended, self.viewers);
        }
        log_change(&self.game, &draft.game);
        (self.game, self.played_at) = (draft.game, self.used_at);
        self.update_wall();
        self.audience.notify(AudienceMessage::Broadcast(draft.messages));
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
        self.services.metrics.steps.add(draft.turns.len());
        log_change(&self.game, &draft.game);
        self.game = draft.game;
        if is_play {
            (self.used_at, self.played_at) = (Instant::now(), Instant::now());
        }
        self.update_wall();
        let due = Instant::now() + SAVE_INTERVAL;
        let unsaved =
            self.unsaved.get_or_insert(Unsaved { turns: Vec::new(), due, has_failed: false });
        unsaved.turns.append(&mut draft.turns);

        // A page that hears of the end asks for the rankings at once.
        let is_awaited = self.game.position().is_over() || self.waiters.any_ready(&self.game);
        if is_awaited || !is_play || unsaved.turns.len() >= MAX_UNSAVED_TURNS {
            self.save_and_reply().await;
        }
        self.audience.notify(AudienceMessage::Broadcast(draft.messages));
    }

    async fn save_and_reply(&mut self) {
        match self.save_progress().await {
            Ok(()) => self.waiters.release(&mut self.game, self.viewers),
            Err(refusal) => self.waiters.refuse_all(&refusal),
        }
    }

    async fn save_progress(&mut self) -> Result<(), Refusal> {
        let Some(unsaved) = &mut self.unsaved else { return Ok(()) };
        let games = vec![rows::update(&self.game, unsaved.turns.clone())];
        let Err(fault) = self.services.store.save(Change { games, receipt: None }).await else {
            self.unsaved = None;
            return Ok(());
        };
        let refusal = Refusal::from(fault);
        if !std::mem::replace(&mut unsaved.has_failed, true) {
            self.audience
                .notify(AudienceMessage::Broadcast(vec![ServerMessage::Error(refusal.problem())]));
        }
        unsaved.due = Instant::now() + SAVE_INTERVAL;
        Err(refusal)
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
        if self.game.has_a_pace_to_keep() {
            Attention::Played
        } else if self.viewers > 0 || !self.waiters.is_empty() {
            Attention::Watched
        } else {
            Attention::Unattended
        }
    }

    fn is_stalled(&self) -> bool {
        self.unsaved.as_ref().is_some_and(|unsaved| unsaved.has_failed)
    }

    fn saves_at(&self) -> Option<Instant> {
        self.unsaved.as_ref().map(|unsaved| unsaved.due)
    }

    fn client_goes_at(&self) -> Option<Instant> {
        let control = &self.game.state().control;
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
            || self.unsaved.is_some();
        let linger = if self.game.state().game_id.is_some() { GAME_LINGER } else { EMPTY_LINGER };
        (!is_needed).then(|| self.used_at + linger)
    }
}
