//! What the store is given to save, and gives back.

use snake_shared::{
    engine::{EndReason, Game, Rules, Seed, Size},
    wire::{Player, Step},
};

use super::fault::Fault;
use crate::game::ranking::Standing;

/// Everything about a game but its turns.
#[derive(Clone, Debug)]
pub struct GameRow {
    pub game_id: String,
    pub room: String,
    pub rules: Rules,
    pub size: Size,
    pub snakes: u8,
    pub seed: Seed,
    pub seed_chosen: bool,
    pub started_at: i64,
    pub players: Vec<Player>,
    pub turn: u32,
    pub score: u32,
    pub has_clock: bool,
    pub live: String,
    pub end_reason: Option<EndReason>,
}

impl GameRow {
    pub fn start_position(&self) -> Result<Game, Fault> {
        match self.rules {
            Rules::Classic => Ok(self.seed.classic(self.size)),
            Rules::Arena => {
                self.seed.arena(self.size, self.snakes.into()).map_err(|e| self.fault(e))
            }
        }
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
