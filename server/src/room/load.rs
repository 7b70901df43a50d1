//! Bringing a game back from the store, a piece at a time, so that a long one delays no other room.

use snake_game::RoomGame;
use snake_store::{GameLoader, GameRow, Reader, StoreError};

use super::services::Services;

impl Services {
    /// The game whose row `find` picks, if it picks one.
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
            let _turn = self.long_loads.lock().await;
            loader = self.store.reads.run(|store| loader.advance(store)).await?;
        }
        Ok(Some(loader.finish()))
    }
}
