//! Applying a clock event: adopt it, broadcast it, and write it behind.

use std::sync::Arc;

use snake_game::Draft;
use tokio::time::Instant;

use super::{Room, game_log::log_change, write_behind};
use crate::room::{audience::AudienceMessage, clock::ClockEvent};

impl Room {
    pub(super) async fn apply_event(&mut self, event: ClockEvent) {
        if let ClockEvent::Planned { moves, .. } = &event {
            let turn = self.game.position().turn;
            self.audience.notify(AudienceMessage::Plan { turn, moves: moves.clone() });
        }
        // A driver's departure is not play, so it must not keep the room live.
        let is_play = !matches!(event, ClockEvent::DriverGone);
        let services = Arc::clone(&self.services);
        let mut draft = Draft::of(&self.game, &*services);
        event.apply(&mut draft);
        if !draft.is_changed() {
            return;
        }

        let Draft { game, changes, .. } = draft;
        services.metrics.steps.add(changes.turns.len());
        log_change(&self.game, &game);
        let previous = std::mem::replace(&mut self.game, game);
        if is_play {
            self.played_at = Instant::now();
            self.eviction.note_use();
        }
        let kind = self.game.position().rules.kind();
        let delay = write_behind::delay(kind, self.viewers, services.capacity.in_use());
        self.write_behind.record(previous, changes.turns, Instant::now() + delay);

        let is_over = self.game.position().is_over();
        if is_over {
            self.write_behind.withhold(changes.messages);
        } else {
            self.publish(changes.messages);
        }
        if is_over || !is_play || self.write_behind.is_full() || self.waiters.any_ready(&self.game)
        {
            self.flush_and_reply().await;
        }
    }
}
