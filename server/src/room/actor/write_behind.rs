//! The write-behind buffer for the steps that a room's clock makes.
//!
//! Viewers see those steps before they are saved, so a crash can lose the latest few. The buffer is
//! flushed before any reply reports them, and the end of a game is withheld until it is saved.

use std::time::Duration;

use snake_game::RoomGame;
use snake_shared::{
    engine::GameKind,
    wire::{ServerMessage, Step},
};
use tokio::time::Instant;

/// Together with the store's delay before it syncs, this puts a step on the disk within 200 ms.
const MIN_DELAY: Duration = Duration::from_millis(50);
const MAX_DELAY: Duration = Duration::from_secs(1);
/// This keeps the autopilots of all rooms together to about 1,000 saves a second.
const DELAY_PER_LIVE_ROOM: Duration = Duration::from_millis(1);
const RETRY_DELAY: Duration = Duration::from_secs(1);
/// This bounds the size of one write, because every other room's writes queue behind it.
const MAX_TURNS: usize = 512;

/// How long a step may stay unsaved in a room with `viewers`, on a relay with `live_rooms`.
pub fn delay(kind: GameKind, viewers: usize, live_rooms: usize) -> Duration {
    match kind {
        // After a crash the autopilot would make the same steps again, but players might not.
        GameKind::Match => MIN_DELAY,
        GameKind::Classic if viewers == 0 => MAX_DELAY,
        GameKind::Classic => {
            let live_rooms = u32::try_from(live_rooms).unwrap_or(u32::MAX);
            (DELAY_PER_LIVE_ROOM * live_rooms).clamp(MIN_DELAY, MAX_DELAY)
        }
    }
}

/// The difference between a room's game and the store's copy. It is empty when they are the same.
#[derive(Default)]
pub struct WriteBehind(Option<Unsaved>);

struct Unsaved {
    /// The game as the store has it.
    saved: Box<RoomGame>,
    turns: Vec<Step>,
    /// The messages that announce the end of the game.
    withheld: Vec<ServerMessage>,
    flush_at: Instant,
    has_failed: bool,
}

impl WriteBehind {
    /// Buffers a change that was made to `previous` and that played `turns`. The oldest unsaved
    /// change decides when the flush is due.
    pub fn record(&mut self, previous: RoomGame, turns: Vec<Step>, flush_at: Instant) {
        let unsaved = self.0.get_or_insert_with(|| Unsaved {
            saved: Box::new(previous),
            turns: Vec::new(),
            withheld: Vec::new(),
            flush_at,
            has_failed: false,
        });
        unsaved.turns.extend(turns);
    }

    /// Keeps the `messages` of the change that was just recorded until that change is saved.
    pub fn withhold(&mut self, messages: Vec<ServerMessage>) {
        if let Some(unsaved) = &mut self.0 {
            unsaved.withheld = messages;
        }
    }

    /// Empties the buffer after a flush, and returns the messages that were withheld.
    pub fn mark_saved(&mut self) -> Vec<ServerMessage> {
        self.0.take().map(|unsaved| unsaved.withheld).unwrap_or_default()
    }

    /// Schedules a retry after a failed flush. The buffer is stalled until a flush succeeds.
    pub fn mark_failed(&mut self) {
        if let Some(unsaved) = &mut self.0 {
            unsaved.has_failed = true;
            unsaved.flush_at = Instant::now() + RETRY_DELAY;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn is_full(&self) -> bool {
        self.unsaved_turns().is_some_and(|turns| turns.len() >= MAX_TURNS)
    }

    /// Whether the last flush failed. The room then stops its clock, which is the backpressure
    /// that keeps the buffer bounded.
    pub fn is_stalled(&self) -> bool {
        self.0.as_ref().is_some_and(|unsaved| unsaved.has_failed)
    }

    pub fn flush_at(&self) -> Option<Instant> {
        self.0.as_ref().map(|unsaved| unsaved.flush_at)
    }

    /// The turns to save, or `None` if the buffer is empty. A change need not have played a turn.
    pub fn unsaved_turns(&self) -> Option<&[Step]> {
        self.0.as_ref().map(|unsaved| unsaved.turns.as_slice())
    }

    /// Whether `game` has ended and the store does not have that yet.
    pub fn holds_result(&self, game: &RoomGame) -> bool {
        !self.is_empty() && game.position().is_over()
    }

    /// `game` as the store has it, which is what a reply may report.
    pub fn last_saved<'a>(&'a self, game: &'a RoomGame) -> &'a RoomGame {
        self.0.as_ref().map_or(game, |unsaved| &unsaved.saved)
    }

    /// `game` as viewers may see it: with unsaved steps, but never with an unsaved result.
    pub fn visible<'a>(&'a self, game: &'a RoomGame) -> &'a RoomGame {
        if self.holds_result(game) { self.last_saved(game) } else { game }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_delay_depends_on_what_a_crash_would_lose_and_on_the_load() {
        // Each case has the kind of game, the viewers, the live rooms, and the delay in ms.
        let cases = [
            (GameKind::Match, 0, 5000, 50),
            (GameKind::Classic, 0, 1, 1000),
            (GameKind::Classic, 1, 1, 50),
            (GameKind::Classic, 1, 300, 300),
            (GameKind::Classic, 1, 5000, 1000),
        ];
        for (kind, viewers, live_rooms, expected_ms) in cases {
            let delay = delay(kind, viewers, live_rooms);
            assert_eq!(delay.as_millis(), expected_ms, "{kind:?} {viewers} {live_rooms}");
        }
    }

    #[test]
    fn the_buffer_keeps_its_oldest_game_and_its_turns_until_a_flush_succeeds() {
        let [first, second, third] = ["first", "second", "third"].map(RoomGame::empty);
        let due = Instant::now();
        let mut buffer = WriteBehind::default();
        buffer.record(first, vec![Step::default(); MAX_TURNS - 1], due);
        assert!(!buffer.is_full());
        buffer.record(second, vec![Step::default()], due + MAX_DELAY);
        buffer.withhold(vec![ServerMessage::Pong]);
        assert_eq!(buffer.flush_at(), Some(due));

        buffer.mark_failed();
        assert!(buffer.is_stalled() && buffer.is_full());
        assert_eq!(buffer.last_saved(&third).state().room, "first");

        assert_eq!(buffer.mark_saved(), [ServerMessage::Pong]);
        assert!(buffer.is_empty() && !buffer.is_stalled());
        assert_eq!(buffer.last_saved(&third).state().room, "third");
    }
}
