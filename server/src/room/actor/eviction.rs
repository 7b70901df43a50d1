//! Evicting an unused room from memory.
//!
//! A room is evicted only when all of its game is saved, so loading it again restores it whole.

use std::time::Duration;

use snake_game::RoomGame;
use tokio::time::Instant;

use super::Room;

/// A room that has a game stays longer, because loading that again is costly.
const LINGER_WITH_GAME: Duration = Duration::from_secs(5);
const LINGER_WHEN_EMPTY: Duration = Duration::from_millis(500);

/// When a room was last read or played.
pub struct Eviction {
    used_at: Instant,
}

impl Eviction {
    pub fn new() -> Self {
        Self { used_at: Instant::now() }
    }

    pub fn note_use(&mut self) {
        self.used_at = Instant::now();
    }

    fn due_at(&self, game: &RoomGame) -> Instant {
        self.used_at + if game.id().is_some() { LINGER_WITH_GAME } else { LINGER_WHEN_EMPTY }
    }
}

impl Room {
    /// When to try evicting the room, or `None` while something pins it in memory.
    pub(super) fn evicts_at(&self) -> Option<Instant> {
        let is_pinned = self.slot.is_held()
            || self.wall.is_shown()
            || self.viewers > 0
            || self.game.has_clock()
            || self.driver_timeout.due_at(self.game.state().control()).is_some()
            || !self.write_behind.is_empty();
        (!is_pinned).then(|| self.eviction.due_at(&self.game))
    }

    /// Unregisters the room, unless someone holds its handle or it has messages. Returns whether it
    /// did, in which case the actor must stop.
    pub(super) fn try_evict(&mut self) -> bool {
        // Handles are given out under this lock, so no message can reach an unregistered room.
        let mut open_rooms = self.services.open_rooms.lock();
        let is_evicted = self.mailbox.is_unused() && open_rooms.remove(&self.name).is_some();
        if !is_evicted {
            self.eviction.note_use();
        }
        is_evicted
    }
}
