//! A room's actor: the only task that changes its game.
//!
//! The game changes in two ways. A *command* is drafted, saved, adopted and then broadcast, so a
//! refusal or a failed save changes nothing (`commands`). A *clock event* is adopted and broadcast
//! at once, and written behind (`clock_events`, `write_behind`). In both cases:
//!
//! - A reply reports only what is saved.
//! - Nobody learns of a game's result before it is on the disk.
//! - A slow write delays commands, but not reads (`saving`).

mod accounts;
mod clock_events;
mod commands;
mod driver_timeout;
mod eviction;
mod game_log;
mod mailbox;
mod saving;
mod timers;
mod waiters;
mod wall;
mod write_behind;

use std::sync::Arc;

use snake_game::RoomGame;
use snake_shared::{names::RoomName, wire::ServerMessage};
use tokio::{sync::watch, time::Instant};

use self::{
    driver_timeout::DriverTimeout, eviction::Eviction, mailbox::Mailbox, waiters::Waiters,
    wall::WallPresence, write_behind::WriteBehind,
};
use super::{
    audience::{Audience, AudienceMessage},
    capacity::Slot,
    clock::{Clock, ClockEvent, TurnDeadline},
    cpu_scheduler::{CpuShare, Priority},
    handle::{Inbox, RoomMessage},
    services::Services,
};
use crate::{players::PostedSeats, time};

/// The state of a room while it is in memory.
struct Room {
    name: RoomName,
    services: Arc<Services>,
    mailbox: Mailbox,
    game: RoomGame,
    /// When a command or the clock last changed the game.
    played_at: Instant,
    write_behind: WriteBehind,
    waiters: Waiters,
    clock: Clock,
    cpu: CpuShare,
    audience: Audience,
    viewers: usize,
    /// The deadline that the audience was last given.
    announced_deadline: Option<TurnDeadline>,
    driver_timeout: DriverTimeout,
    slot: Slot,
    wall: WallPresence,
    posted_seats: PostedSeats,
    eviction: Eviction,
}

/// Loads the room `name`, and runs it until it is evicted or the relay stops.
pub async fn run(name: RoomName, inbox: Inbox, services: Arc<Services>) {
    let mailbox = Mailbox::new(inbox);
    // Subscribing before the load ensures that a deletion during the load is noticed.
    let outside_changes = services.store.outside_changes();
    let room_name = name.to_string();
    // Both futures are boxed, so that a running room does not keep the memory of its loading.
    match Box::pin(services.load(move |store| store.latest_game(&room_name))).await {
        Ok(game) => {
            let game = game.unwrap_or_else(|| services.empty_room(&name));
            Box::pin(Room::new(name, game, mailbox, services).run(outside_changes)).await;
        }
        Err(error) => {
            // Once the room is unregistered, the next request tries to load it again.
            services.open_rooms.lock().remove(&name);
            mailbox.refuse_everything(&error.into()).await;
        }
    }
}

impl Room {
    fn new(name: RoomName, game: RoomGame, mailbox: Mailbox, services: Arc<Services>) -> Self {
        let mut slot = Slot::new(services.capacity.clone());
        if game.has_clock() {
            // A restored autopilot or match plays on even if no slot is free.
            slot.acquire(game.state()).ok();
        }
        Self {
            audience: Audience::start(game.state().clone(), Arc::clone(&services.metrics)),
            cpu: services.cpu.share(),
            name,
            services,
            mailbox,
            game,
            played_at: Instant::now(),
            write_behind: WriteBehind::default(),
            waiters: Waiters::default(),
            clock: Clock::New,
            viewers: 0,
            announced_deadline: None,
            driver_timeout: DriverTimeout::new(),
            slot,
            wall: WallPresence::default(),
            posted_seats: PostedSeats::default(),
            eviction: Eviction::new(),
        }
    }

    async fn run(mut self, mut outside_changes: watch::Receiver<i64>) {
        let closing = self.services.closing.child_token();
        let mut accounts = self.services.players.subscribe();
        // The game's driver may have been removed since the game was saved.
        accounts.mark_changed();
        self.publish_summary();
        loop {
            self.sync_clock();
            if let Some(message) = self.mailbox.take_postponed() {
                self.handle(message).await;
                continue;
            }
            let next_timer = self.next_timer();
            let may_advance = !self.write_behind.is_stalled();
            let shows_saved_result = self.game.position().is_over() && self.write_behind.is_empty();
            let holds_result = self.write_behind.holds_result(&self.game);
            tokio::select! {
                () = closing.cancelled() => break,
                Some(message) = self.mailbox.receive() => self.handle(message).await,
                event = self.clock.next_event(&self.game, &self.cpu), if may_advance => {
                    self.apply_event(event).await;
                }
                Ok(()) = outside_changes.changed(), if shows_saved_result => {
                    self.clear_if_deleted().await;
                }
                Ok(()) = accounts.changed(), if !holds_result => self.follow_accounts().await,
                () = time::until(next_timer) => {
                    if self.fire_timers().await.is_break() {
                        return;
                    }
                }
            }
        }
        self.flush().await.ok();
    }

    async fn handle(&mut self, message: RoomMessage) {
        match self.handle_without_writing(message) {
            Some(RoomMessage::Request(request, reply_to)) => self.serve(request, reply_to).await,
            Some(RoomMessage::ReleaseSnake(viewer))
                if self.game.state().control().viewer == Some(viewer) =>
            {
                self.apply_event(ClockEvent::DriverGone).await;
            }
            _ => {}
        }
    }

    /// Handles `message`, or returns it if it may need a write.
    fn handle_without_writing(&mut self, message: RoomMessage) -> Option<RoomMessage> {
        match message {
            RoomMessage::Request(..) | RoomMessage::ReleaseSnake(_) => return Some(message),
            RoomMessage::Inspect(read) => read(self.write_behind.visible(&self.game)),
            RoomMessage::Join(writer) => {
                self.viewers += 1;
                self.publish_summary();
                self.audience.notify(AudienceMessage::Join(writer));
            }
            RoomMessage::Leave(viewer) => {
                self.viewers -= 1;
                self.publish_summary();
                self.audience.notify(AudienceMessage::Leave(viewer));
            }
            RoomMessage::Audience(message) => self.audience.notify(message),
        }
        None
    }

    /// Brings the clock, its CPU priority and the viewers' countdown up to date with the game.
    fn sync_clock(&mut self) {
        self.cpu.priority = if self.game.is_latency_sensitive() {
            Priority::Played
        } else if self.viewers > 0 || !self.waiters.is_empty() {
            Priority::Watched
        } else {
            Priority::Unattended
        };
        self.clock.sync(&self.game, self.played_at, &self.services, &self.cpu);
        let deadline = self.clock.turn_deadline();
        if deadline != self.announced_deadline {
            self.announced_deadline = deadline;
            self.audience.notify(AudienceMessage::Deadline(deadline));
        }
    }

    /// Shows a change of the game to the wall and to the viewers.
    fn publish(&mut self, messages: Vec<ServerMessage>) {
        self.publish_summary();
        self.audience.broadcast(messages);
    }

    /// Updates what is known of this room outside it: its board on the wall, and its players'
    /// seats.
    fn publish_summary(&mut self) {
        if !self.write_behind.holds_result(&self.game) {
            let is_live = self.slot.is_held() || self.game.has_clock();
            self.wall.update(&self.services.live, &self.game, self.viewers, is_live);
            self.posted_seats.update(&self.services.seats, &self.game);
        }
    }

    /// Empties the room if the operator has deleted the finished game that it shows.
    async fn clear_if_deleted(&mut self) {
        let Some(game_id) = self.game.id().cloned() else { return };
        let saved = self.services.store.reads.run(move |store| store.summary(&game_id)).await;
        if matches!(saved, Ok(None)) {
            self.game = self.services.empty_room(&self.name);
            self.wall.leave();
            self.slot.release();
            self.audience
                .broadcast(vec![ServerMessage::State(Box::new(self.game.state().clone()))]);
        }
    }
}
