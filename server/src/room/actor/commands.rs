//! Serving a request: draft its command, save the draft, adopt it, broadcast it, and reply.

use std::sync::Arc;

use snake_game::{CommandOutcome, Draft, Sender, refusal::Refusal};
use snake_store::{Change, GameUpdate, Receipt};
use tokio::time::Instant;

use super::{Room, game_log::log_change};
use crate::room::{
    handle::RoomMessage,
    reply::{ReplyTo, Served},
    request::{IdempotencyKey, Request},
};

impl Room {
    pub(super) async fn serve(&mut self, request: Box<Request>, reply_to: ReplyTo) {
        self.note_request(&request);
        if !self.write_behind.is_empty() {
            // A reply reports only what is saved, so the request is served again after a flush.
            self.mailbox.put_back(RoomMessage::Request(request, reply_to));
            return self.flush_and_reply().await;
        }
        let wait = request.wait;
        let is_observer = matches!(request.sender, Sender::Observer);
        let snake = request.seat_key().and_then(|key| self.game.snake_of(key).ok());
        match (self.apply(*request).await, wait) {
            (Ok(served), Some(wait)) => self.waiters.add(&self.game, served, wait, reply_to),
            (Ok(served), None) if is_observer => {
                reply_to.send(served.reply_to_observer(&self.game, self.viewers)).ok();
            }
            (Ok(served), None) => {
                reply_to.send(served.reply_to_player(&mut self.game, self.viewers)).ok();
            }
            (Err(refusal), _) => {
                let reply = Served::read(snake).reply_to_player(&mut self.game, self.viewers);
                reply_to.send(reply.refused(refusal)).ok();
            }
        }
        self.waiters.reply_to_due(&mut self.game, self.viewers);
    }

    /// Restarts the timeouts that any request postpones, even one that only reads.
    pub(super) fn note_request(&mut self, request: &Request) {
        self.driver_timeout.note_request(&request.sender);
        self.eviction.note_use();
    }

    /// Applies a request's command, if it has one and an earlier attempt has not applied it.
    async fn apply(&mut self, request: Request) -> Result<Served, Refusal> {
        let received_at = Instant::now();
        if let Some(outcome) = self.earlier_outcome(request.idempotency_key.clone()).await? {
            return Ok(Served::command(None, outcome));
        }
        let snake = request.admit(&self.game, &self.services.players.accounts())?;
        let Request { sender, command, idempotency_key, .. } = request;
        let Some(command) = command else { return Ok(Served::read(snake)) };

        let services = Arc::clone(&self.services);
        let mut draft = Draft::of(&self.game, &*services);
        let outcome = draft.apply(&sender, snake, command)?;
        if draft.is_changed() {
            let receipt = idempotency_key.map(|IdempotencyKey { call_id, .. }| Receipt {
                call_id,
                outcome: outcome.clone(),
            });
            self.save_and_adopt(draft, receipt).await?;
            self.played_at = received_at;
        }
        Ok(Served::command(snake, outcome))
    }

    /// The outcome that is saved under the idempotency key of a retried request. A receipt is saved
    /// in the same transaction as its command, so it exists exactly if the command took effect.
    async fn earlier_outcome(
        &mut self,
        idempotency_key: Option<IdempotencyKey>,
    ) -> Result<Option<CommandOutcome>, Refusal> {
        let Some(IdempotencyKey { call_id, is_retry: true }) = idempotency_key else {
            return Ok(None);
        };
        Ok(self.services.store.reads.run(move |store| store.receipt(&call_id)).await?)
    }

    /// Saves `draft`, and only then makes it the room's game.
    async fn save_and_adopt(
        &mut self,
        draft: Draft<'_>,
        receipt: Option<Receipt>,
    ) -> Result<(), Refusal> {
        // A running game is restored after a restart even if that exceeds `--max-rooms`. It then
        // has a clock but holds none of the limit's slots, and its commands are still accepted.
        if !self.game.has_clock() {
            self.slot.acquire(draft.game.state())?;
        }
        let Draft { game, changes, replaced, .. } = draft;
        let steps = changes.turns.len();
        let ended = replaced.as_ref().and_then(|replaced| GameUpdate::of(replaced, Vec::new()));
        let games = ended.into_iter().chain(GameUpdate::of(&game, changes.turns)).collect();
        self.save(Change { games, receipt }).await?;

        self.services.metrics.steps.add(steps);
        if let Some(mut replaced) = replaced {
            log_change(&self.game, &replaced);
            // Those who waited on the replaced game are told how that one ended.
            self.waiters.reply_to_due(&mut replaced, self.viewers);
        }
        log_change(&self.game, &game);
        self.game = game;
        self.publish(changes.messages);
        Ok(())
    }
}
