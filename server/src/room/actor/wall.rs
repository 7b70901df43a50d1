//! When a room is shown on the wall, which is the screen that has a board for each live room.
//!
//! A room enters the wall while it is live and its game is unfinished. It leaves shortly after the
//! game ends, or once the game has been idle for long.

use std::time::Duration;

use snake_game::{CLIENT_IDLE_TIMEOUT, RoomGame};
use tokio::time::Instant;

use crate::room::live::{LiveRooms, Place};

/// How long a finished game stays on the wall.
const RESULT_SHOWN_FOR: Duration = Duration::from_secs(8);

/// A room's place on the wall, if it has one.
#[derive(Default)]
pub struct WallPresence(Option<Place>);

impl WallPresence {
    pub fn is_shown(&self) -> bool {
        self.0.is_some()
    }

    /// Publishes `game` in the room's place, first taking or changing that place if necessary.
    pub fn update(&mut self, wall: &LiveRooms, game: &RoomGame, viewers: usize, is_live: bool) {
        match &self.0 {
            Some(place) if !place.should_move_forward(game) => place.publish(game, viewers),
            _ if is_live && !game.position().is_over() => self.0 = wall.enter(game, viewers),
            _ => self.leave(),
        }
    }

    pub fn leave(&mut self) {
        self.0 = None;
    }

    /// When a room that last changed at `played_at` leaves the wall. One with a clock never does.
    pub fn leaves_at(&self, game: &RoomGame, played_at: Instant) -> Option<Instant> {
        let idle_limit =
            if game.position().is_over() { RESULT_SHOWN_FOR } else { CLIENT_IDLE_TIMEOUT };
        (self.is_shown() && !game.has_clock()).then(|| played_at + idle_limit)
    }
}
