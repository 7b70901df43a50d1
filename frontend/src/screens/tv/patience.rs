//! How long TV waits for a game's next move.

use std::collections::HashMap;

use snake_shared::{
    ids::GameId,
    wire::{LiveRoom, PlayerKind},
};

/// A pause that is longer than this was a break, and says nothing about a player's pace.
const LONGEST_PAUSE_MS: f64 = 600_000.0;

/// The pace of each room's game, as learned from the lists of live rooms.
///
/// A game is remembered after the relay stops listing it, because a very slow model comes back.
#[derive(Default)]
pub(super) struct Paces(HashMap<String, Pace>);

struct Pace {
    game_id: GameId,
    turn: u32,
    moved_at: f64,
    longest_pause_ms: f64,
}

impl Paces {
    pub fn learn(&mut self, rooms: &[LiveRoom], now: f64) {
        self.0.retain(|_, pace| now - pace.moved_at < LONGEST_PAUSE_MS);
        for room in rooms {
            let moved_at = now - f64::from(room.idle_ms);
            let longest_pause_ms = match self.0.get(&room.room) {
                Some(known) if known.game_id != room.game_id => 0.0,
                Some(known) if known.turn == room.turn => continue,
                Some(known) => known.longest_pause_ms.max(moved_at - known.moved_at),
                None => 0.0,
            };
            let game_id = room.game_id.clone();
            let pace = Pace { game_id, turn: room.turn, moved_at, longest_pause_ms };
            self.0.insert(room.room.clone(), pace);
        }
    }

    /// How long `room` may stand still before it counts as stalled, if `mover` sets its pace.
    ///
    /// That is twice its longest pause so far, within limits that suit the kind of player.
    pub fn patience_ms(&self, room: &str, mover: Option<PlayerKind>) -> f64 {
        let (least, most) = match mover {
            // The relay, too, waits two minutes before it takes an MCP client to have gone.
            Some(PlayerKind::Client) => (120_000.0, LONGEST_PAUSE_MS),
            // A webhook bot can be a model too.
            Some(_) => (30_000.0, 60_000.0),
            None => (10_000.0, 60_000.0),
        };
        let longest_pause_ms = self.0.get(room).map_or(0.0, |pace| pace.longest_pause_ms);
        (2.0 * longest_pause_ms).clamp(least, most)
    }
}

/// The kind, among `kinds`, that takes longest over a move.
pub(super) fn slowest(kinds: impl Iterator<Item = PlayerKind>) -> Option<PlayerKind> {
    kinds.max_by_key(|kind| match kind {
        PlayerKind::Client => 2,
        PlayerKind::Person => 1,
        PlayerKind::Autopilot | PlayerKind::Bot => 0,
    })
}
