//! How a room saves: write-behind for its clock's steps, and serving reads while a write is slow.

use std::{pin::pin, sync::Arc, time::Duration};

use snake_game::{RoomGame, refusal::Refusal};
use snake_shared::wire::ServerMessage;
use snake_store::{Change, GameUpdate, StoreError};
use tokio::{sync::oneshot, time::Instant};

use super::{Room, unsaved::Unsaved};
use crate::{
    room::{
        audience::AudienceMessage,
        handle::RoomMessage,
        request::{Request, RoomReply, Served},
        waiter,
    },
    time,
};

/// With the store's own delay before a flush, this puts a watched step on the disk within 200 ms.
const MIN_WRITE_BEHIND: Duration = Duration::from_millis(50);
const MAX_WRITE_BEHIND: Duration = Duration::from_secs(1);
/// Keeps the autopilots of all rooms together to about 1,000 saves a second.
const WRITE_BEHIND_PER_ROOM: Duration = Duration::from_millis(1);
/// Once a write has taken this long, reads stop waiting for it and get the last saved state.
const SLOW_WRITE: Duration = Duration::from_millis(250);

impl Room {
    /// How long the clock's steps may go unsaved. Any reply to a request saves them first.
    pub(super) fn write_behind_delay(&self) -> Duration {
        // The autopilot would make the same steps again after a crash, but a match's players may not.
        if self.game.state().is_match() {
            return MIN_WRITE_BEHIND;
        }
        if self.viewers == 0 {
            return MAX_WRITE_BEHIND;
        }
        let live_rooms = u32::try_from(self.services.live_rooms()).unwrap_or(u32::MAX);
        (WRITE_BEHIND_PER_ROOM * live_rooms).clamp(MIN_WRITE_BEHIND, MAX_WRITE_BEHIND)
    }

    pub(super) fn is_stalled(&self) -> bool {
        self.unsaved.as_ref().is_some_and(|unsaved| unsaved.has_failed)
    }

    pub(super) fn saves_at(&self) -> Option<Instant> {
        self.unsaved.as_ref().map(|unsaved| unsaved.due)
    }

    pub(super) fn has_unsaved_result(&self) -> bool {
        self.unsaved.is_some() && self.game.position().is_over()
    }

    /// The game as viewers may see it: with the clock's latest steps, but no unsaved result.
    pub(super) fn visible_game(&self) -> &RoomGame {
        if self.has_unsaved_result() { last_saved(&self.game, &self.unsaved) } else { &self.game }
    }

    /// Saves the clock's progress, and answers the waiters that it satisfies.
    ///
    /// If the save fails, every request that depends on it is refused.
    pub(super) async fn save_and_reply(&mut self) {
        let Err(refusal) = self.save_progress().await else {
            return self.waiters.release(&mut self.game, self.viewers);
        };
        self.waiters.refuse_all(&refusal);
        for message in std::mem::take(&mut self.postponed) {
            match message {
                RoomMessage::Request(_, reply_to) => _ = reply_to.send(refusal.clone().into()),
                other => self.postponed.push_back(other),
            }
        }
    }

    pub(super) async fn save_progress(&mut self) -> Result<(), Refusal> {
        let Some(unsaved) = &self.unsaved else { return Ok(()) };
        let games = GameUpdate::of(&self.game, unsaved.turns.clone()).into_iter().collect();
        if let Err(fault) = self.save(Change { games, receipt: None }).await {
            let refusal = Refusal::from(fault);
            self.stall(&refusal);
            return Err(refusal);
        }
        let withheld = self.unsaved.take().map(|unsaved| unsaved.withheld).unwrap_or_default();
        if !withheld.is_empty() {
            self.update_wall();
            self.audience.notify(AudienceMessage::Broadcast(withheld));
        }
        Ok(())
    }

    /// Stops the clock until the next attempt to save, and tells viewers why the first time.
    fn stall(&mut self, refusal: &Refusal) {
        let Some(unsaved) = &mut self.unsaved else { return };
        unsaved.due = Instant::now() + MAX_WRITE_BEHIND;
        if !std::mem::replace(&mut unsaved.has_failed, true) {
            let error = ServerMessage::Error(refusal.problem());
            self.audience.notify(AudienceMessage::Broadcast(vec![error]));
        }
    }

    /// Saves `change`. While that is slow, the room serves every message that needs no write.
    pub(super) async fn save(&mut self, change: Change) -> Result<(), StoreError> {
        let services = Arc::clone(&self.services);
        let mut saving = pin!(services.store.save(change));
        if let Ok(outcome) = tokio::time::timeout(SLOW_WRITE, &mut saving).await {
            return outcome;
        }
        for message in std::mem::take(&mut self.postponed) {
            self.handle_during_write(message);
        }
        loop {
            let saved = last_saved(&self.game, &self.unsaved);
            self.waiters.release_unchanged(saved, self.viewers);
            tokio::select! {
                biased;
                outcome = &mut saving => return outcome,
                Some(message) = self.inbox.recv() => self.handle_during_write(message),
                () = time::until(self.waiters.next_deadline()) => {}
            }
        }
    }

    fn handle_during_write(&mut self, message: RoomMessage) {
        match self.handle_without_store(message) {
            Some(RoomMessage::Request(request, reply_to)) if request.command.is_none() => {
                self.serve_from_saved(&request, reply_to);
            }
            needs_write => self.postponed.extend(needs_write),
        }
    }

    /// Answers a read from the last saved state. Missed deadlines are left for a later reply.
    fn serve_from_saved(&mut self, request: &Request, reply_to: oneshot::Sender<RoomReply>) {
        self.note_request(request);
        let saved = last_saved(&self.game, &self.unsaved);
        let snake = request.snake_in(saved);
        let served = Served::read(snake.clone().ok().flatten());
        match (snake.err(), request.wait) {
            (None, Some(wait)) => self.waiters.add(saved, served, wait, reply_to),
            (refusal, _) => {
                let reply = waiter::observer_reply(saved, served, self.viewers);
                reply_to.send(RoomReply { refusal, ..reply }).ok();
            }
        }
    }
}

/// `game` without the clock's unsaved progress.
fn last_saved<'a>(game: &'a RoomGame, unsaved: &'a Option<Unsaved>) -> &'a RoomGame {
    unsaved.as_ref().map_or(game, |unsaved| &unsaved.saved)
}
