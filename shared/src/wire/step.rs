//! One turn, as the socket, the store and exported games carry it.

use serde::{Deserialize, Serialize};

use super::Player;
use crate::{
    bounded_list::one_per_seat,
    engine::{Cell, Direction, MoveError, Position, Seed},
};

/// A player's reasons for one move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Note {
    /// The seat that wrote it; 0 in a classic game.
    pub snake: usize,
    pub text: String,
}

/// How long a Battlesnake bot took over one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Latency {
    pub snake: usize,
    pub ms: u32,
}

/// Everything that a viewer needs in order to play one turn without knowing the seed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    /// One move for each seat, including those whose snakes are dead.
    pub moves: Vec<Direction>,
    /// All the food after this turn, if that changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub food: Option<Vec<Cell>>,
    /// All the hazards after this turn, if they changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hazards: Option<Vec<Cell>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "one_per_seat")]
    pub notes: Vec<Note>,
    /// The seats whose move was made for them, because they gave no valid one in time.
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "one_per_seat")]
    pub missed: Vec<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "one_per_seat")]
    pub latencies: Vec<Latency>,
    /// The seats whose fatal move is a guess, because a Battlesnake log does not record it.
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "one_per_seat")]
    pub guessed: Vec<usize>,
    /// Who drives a classic game from this turn on, if that changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub driver: Option<Player>,
    /// The milliseconds since the previous turn. Only saved games have this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ms: Option<u32>,
}

impl Step {
    /// Plays this step's moves as the owner of the game does, and fills in what `seed` then places.
    ///
    /// # Errors
    ///
    /// Fails as [`Position::step`] does.
    pub fn play(&mut self, seed: Seed, position: &mut Position) -> Result<(), MoveError> {
        let before = position.board.clone();
        self.food = seed.play(position, &self.moves)?;
        let hazards = position.board.hazards();
        self.hazards = (hazards != before.hazards()).then(|| hazards.to_vec());
        Ok(())
    }

    /// Plays this turn on `position`, as a viewer does.
    ///
    /// # Errors
    ///
    /// Fails as [`Position::step`] does.
    pub fn apply(&self, position: &mut Position) -> Result<(), MoveError> {
        position.step(&self.moves)?;
        if let Some(food) = &self.food {
            position.food.clone_from(food);
        }
        if let Some(hazards) = &self.hazards {
            position.board.set_hazards(hazards);
        }
        Ok(())
    }
}
