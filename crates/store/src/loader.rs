//! Turns a saved game back into a room's game.

use snake_game::{
    RoomGame,
    snapshot::{Origin, Restorer, Session, Snapshot},
};
use snake_system::clock::unix_ms;

use crate::{error::StoreError, game_row::GameRow, json::SessionJson, read::Reader};

/// Loads a game by replaying its turns in batches, so that other reads can run in between.
pub struct GameLoader {
    row: GameRow,
    restorer: Restorer,
}

impl GameLoader {
    /// Prepares to load the game of `row`. No turn is read yet.
    ///
    /// # Errors
    ///
    /// Returns [`StoreError::Damaged`] if the row does not describe a game.
    pub fn new(row: GameRow) -> Result<Self, StoreError> {
        let session: SessionJson =
            serde_json::from_str(&row.session_json).map_err(|error| row.damaged(error))?;
        let snapshot = Snapshot {
            room: row.room.clone(),
            game_id: row.game_id.clone(),
            origin: Origin {
                seed: row.seed,
                seed_chosen: row.seed_chosen,
                start: row.start.clone(),
                started_at: row.started_at,
            },
            players: row.players.clone(),
            end_reason: row.end_reason,
            session: Session::try_from(session).map_err(|error| row.damaged(error))?,
        };
        let restorer = Restorer::new(snapshot, row.start_position()?, unix_ms())
            .map_err(|error| row.damaged(error))?;
        Ok(Self { row, restorer })
    }

    /// Whether every turn has been replayed.
    pub fn is_complete(&self) -> bool {
        self.restorer.turn() >= self.row.turn
    }

    /// Reads and replays the next batch of turns.
    ///
    /// # Errors
    ///
    /// Returns [`StoreError::Damaged`] if a turn is missing or cannot be played, and any error of
    /// the read itself.
    pub fn advance(mut self, store: Reader<'_>) -> Result<Self, StoreError> {
        let turns = store.turns_after(&self.row, self.restorer.turn())?;
        self.restorer.play(&turns).map_err(|error| self.row.damaged(error))?;
        Ok(self)
    }

    /// Returns the game. The loader must be [complete](Self::is_complete).
    pub fn finish(self) -> RoomGame {
        self.restorer.finish()
    }
}
