//! Restoring a game from the store in chunks of turns, so that a long game delays no other room.

use snake_game::{Draft, RoomGame};
use snake_shared::names::RoomName;
use snake_store::{GameLoader, GameRow, Reader, StoreError};

use super::services::Services;

impl Services {
    /// Restores the game whose row `find` returns, if it returns one.
    pub async fn load(
        &self,
        find: impl FnOnce(Reader<'_>) -> Result<Option<GameRow>, StoreError> + Send + 'static,
    ) -> Result<Option<RoomGame>, StoreError> {
        let begin = |store: Reader<'_>| {
            let Some(row) = find(store)? else { return Ok(None) };
            GameLoader::new(row)?.advance(store).map(Some)
        };
        let Some(mut loader) = self.store.reads.run(begin).await? else { return Ok(None) };
        while !loader.is_complete() {
            let _one_chunk_at_a_time = self.long_loads.lock().await;
            loader = self.store.reads.run(|store| loader.advance(store)).await?;
        }
        Ok(Some(self.with_current_names(&loader.finish())))
    }

    /// A room that has had no game. If it is a player's home, it has its owner already.
    pub(super) fn empty_room(&self, name: &RoomName) -> RoomGame {
        self.with_current_names(&RoomGame::empty(name.as_str()))
    }

    fn with_current_names(&self, game: &RoomGame) -> RoomGame {
        let mut draft = Draft::of(game, self);
        draft.refresh_names();
        draft.game
    }
}
