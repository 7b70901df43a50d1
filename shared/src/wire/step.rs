//! One turn, as the socket, the store and exported games carry it.

use serde::{Deserialize, Serialize};

use super::Player;
use crate::{
    bounded_list::one_per_seat,
    engine::{Cell, Direction, MoveError, Position},
};

/// A player's reasons for one move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Note {
    /// The seat that wrote it; 0 in a classic game.
    pub snake: usize,
    pub text: String,
}

/// Everything that a viewer needs in order to play one turn without knowing the seed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    /// One move for each seat, including those whose snakes are dead.
    pub moves: Vec<Direction>,
    /// All the food after this turn, if that changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub food: Option<Vec<Cell>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "one_per_seat")]
    pub notes: Vec<Note>,
    /// The seats that missed the deadline and went straight on.
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "one_per_seat")]
    pub missed: Vec<usize>,
    /// Who drives a classic game from this turn on, if that changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub driver: Option<Player>,
    /// The milliseconds since the previous turn. Only saved games have this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ms: Option<u32>,
}

impl Step {
    /// Plays this turn on `position`.
    ///
    /// # Errors
    ///
    /// Fails as [`Position::step`] does.
    pub fn apply(&self, position: &mut Position) -> Result<(), MoveError> {
        position.step(&self.moves)?;
        if let Some(food) = &self.food {
            position.food.clone_from(food);
        }
        Ok(())
    }
}
