//! Bringing a game back from the store, a piece at a time, so that a long one delays no other room.

use snake_game::{Restoration, RoomGame};
use snake_store::{Fault, GameRow, Reader};

use super::{rows, services::Services};

/// A game that is partly read.
struct Loading {
    row: GameRow,
    game: Restoration,
}

impl Services {
    /// The game whose row `find` picks, if it picks one.
    pub async fn load(
        &self,
        find: impl FnOnce(Reader<'_>) -> Result<Option<GameRow>, Fault> + Send + 'static,
    ) -> Result<Option<RoomGame>, Fault> {
        let begin = |store: Reader<'_>| {
            let Some(row) = find(store)? else { return Ok(None) };
            Loading { game: rows::begin_restoring(&row)?, row }.advance(store).map(Some)
        };
        let Some(mut loading) = self.store.reads.run(begin).await? else { return Ok(None) };
        while loading.game.turn() < loading.row.turn {
            let _turn = self.long_loads.lock().await;
            loading = self.store.reads.run(|store| loading.advance(store)).await?;
        }
        Ok(Some(loading.game.finish()))
    }
}

impl Loading {
    fn advance(mut self, store: Reader<'_>) -> Result<Self, Fault> {
        let turns = store.turns(&self.row, self.game.turn())?;
        self.game.play(&turns).map_err(|damage| self.row.fault(damage))?;
        Ok(self)
    }
}
