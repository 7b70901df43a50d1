//! Writing to the store: flushing the write-behind buffer, and serving reads during a slow write.

use std::{pin::pin, sync::Arc, time::Duration};

use snake_game::refusal::Refusal;
use snake_shared::wire::ServerMessage;
use snake_store::{Change, GameUpdate};

use super::Room;
use crate::{
    room::{
        handle::RoomMessage,
        reply::{ReplyTo, Served},
        request::Request,
    },
    time,
};

/// Once a write has taken this long, reads stop waiting for it and get the last saved state.
const SLOW_WRITE: Duration = Duration::from_millis(250);

impl Room {
    /// Flushes, and then replies to the waiters that are due.
    ///
    /// If the flush fails, every waiter and every postponed request is refused, because its reply
    /// would report steps that are not saved.
    pub(super) async fn flush_and_reply(&mut self) {
        match self.flush().await {
            Ok(()) => self.waiters.reply_to_due(&mut self.game, self.viewers),
            Err(refusal) => {
                self.waiters.refuse_all(&refusal);
                self.mailbox.refuse_postponed_requests(&refusal);
            }
        }
    }

    /// Saves the write-behind buffer, and then publishes any result that it withheld.
    ///
    /// A failure stalls the clock. Viewers are told the cause once for each outage.
    pub(super) async fn flush(&mut self) -> Result<(), Refusal> {
        let Some(turns) = self.write_behind.unsaved_turns() else { return Ok(()) };
        let games = GameUpdate::of(&self.game, turns.to_vec()).into_iter().collect();
        if let Err(refusal) = self.save(Change { games, receipt: None }).await {
            if !self.write_behind.is_stalled() {
                self.audience.broadcast(vec![ServerMessage::Error(refusal.problem())]);
            }
            self.write_behind.mark_failed();
            return Err(refusal);
        }
        let withheld = self.write_behind.mark_saved();
        if !withheld.is_empty() {
            self.publish(withheld);
        }
        Ok(())
    }

    /// Saves `change`. If that is slow, the room meanwhile handles every message that needs no
    /// write, and postpones the others.
    pub(super) async fn save(&mut self, change: Change) -> Result<(), Refusal> {
        let services = Arc::clone(&self.services);
        let mut saving = pin!(services.store.save(change));
        if let Ok(result) = tokio::time::timeout(SLOW_WRITE, &mut saving).await {
            return result;
        }
        for message in self.mailbox.take_all_postponed() {
            self.handle_during_write(message);
        }
        loop {
            let saved = self.write_behind.last_saved(&self.game);
            self.waiters.reply_to_due_as_observers(saved, self.viewers);
            tokio::select! {
                biased;
                result = &mut saving => return result,
                Some(message) = self.mailbox.receive() => self.handle_during_write(message),
                () = time::until(self.waiters.next_timeout()) => {}
            }
        }
    }

    fn handle_during_write(&mut self, message: RoomMessage) {
        match self.handle_without_writing(message) {
            Some(RoomMessage::Request(request, reply_to)) if request.is_read_only() => {
                self.serve_from_saved(&request, reply_to);
            }
            Some(needs_write) => self.mailbox.postpone(needs_write),
            None => {}
        }
    }

    /// Serves a read from the last saved state. Reporting a seat's missed deadlines clears them,
    /// and the game must not change during its write, so a later reply reports those.
    fn serve_from_saved(&mut self, request: &Request, reply_to: ReplyTo) {
        self.note_request(request);
        let saved = self.write_behind.last_saved(&self.game);
        let reply = |snake| Served::read(snake).reply_to_observer(saved, self.viewers);
        match (request.admit(saved, &self.services.players.accounts()), request.wait) {
            (Ok(snake), Some(wait)) => self.waiters.add(saved, Served::read(snake), wait, reply_to),
            (Ok(snake), None) => {
                reply_to.send(reply(snake)).ok();
            }
            (Err(refusal), _) => {
                reply_to.send(reply(None).refused(refusal)).ok();
            }
        }
    }
}
