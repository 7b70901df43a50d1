//! A room's write-behind buffer.

use snake_game::RoomGame;
use snake_shared::wire::{ServerMessage, Step};
use tokio::time::Instant;

/// Bounds the size of a write, since every room's writes queue behind it.
const MAX_TURNS: usize = 512;

/// Progress made by the clock, which the room's game has and the store has not.
pub(super) struct Unsaved {
    /// The game as the store has it.
    pub saved: Box<RoomGame>,
    pub turns: Vec<Step>,
    /// The messages that announce the game's end. Viewers get them once the result is on the disk.
    pub withheld: Vec<ServerMessage>,
    pub due: Instant,
    /// Whether the last save failed. The clock stops until one succeeds, so nothing piles up.
    pub has_failed: bool,
}

impl Unsaved {
    pub fn after(saved: RoomGame, due: Instant) -> Self {
        Self {
            saved: Box::new(saved),
            turns: Vec::new(),
            withheld: Vec::new(),
            due,
            has_failed: false,
        }
    }

    pub fn is_full(&self) -> bool {
        self.turns.len() >= MAX_TURNS
    }
}
