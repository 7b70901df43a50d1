//! What the store is given to save, and gives back.

use std::sync::Arc;

use snake_game::ranking::Standing;
use snake_shared::{
    engine::{EndReason, Position, Ruleset, Seed, Size},
    ids::GameId,
    record::start_position_error,
    wire::{Player, Step},
};

use super::fault::Fault;

/// Everything about a game but its turns.
#[derive(Clone, Debug)]
pub struct GameRow {
    pub game_id: GameId,
    pub room: String,
    pub rules: Ruleset,
    pub size: Size,
    pub snakes: u8,
    pub seed: Seed,
    pub seed_chosen: bool,
    /// The position that it began in, if its seed does not give that.
    pub start: Option<Arc<Position>>,
    pub started_at: i64,
    pub players: Vec<Player>,
    pub turn: u32,
    pub score: u32,
    pub has_clock: bool,
    pub live: String,
    pub end_reason: Option<EndReason>,
}

impl GameRow {
    pub fn start_position(&self) -> Result<Position, Fault> {
        match self.start.as_deref() {
            Some(start) => match start_position_error(start) {
                None if start.turn <= self.turn => Ok(start.clone()),
                fault => Err(self.fault(fault.unwrap_or("it ends before it starts"))),
            },
            None => self
                .rules
                .start(self.seed, self.size, self.snakes.into())
                .map_err(|e| self.fault(e)),
        }
    }

    pub fn start_turn(&self) -> u32 {
        self.start.as_ref().map_or(0, |start| start.turn)
    }

    pub fn fault(&self, cause: impl std::fmt::Display) -> Fault {
        Fault::Damaged(format!("game {}: {cause}", self.game_id))
    }
}

/// A game's progress since it was last saved.
pub struct GameUpdate {
    pub row: GameRow,
    /// The turns that lead up to `row.turn`.
    pub new_turns: Vec<Step>,
    pub standing: Standing,
}

/// What a forwarded call did, kept so that a repeat of the call does not do it again.
pub struct Receipt {
    pub call_id: String,
    pub effect: String,
}

/// What is saved together or not at all.
pub struct Change {
    pub games: Vec<GameUpdate>,
    pub receipt: Option<Receipt>,
}

impl Change {
    /// Whether it saves a finished game, and with it any ranking or rating.
    pub(super) fn has_result(&self) -> bool {
        self.games.iter().any(|update| update.row.end_reason.is_some())
    }
}
