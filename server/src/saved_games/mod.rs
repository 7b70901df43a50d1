//! Slow reads of saved games: exports, reviews, searches, and positions to start a game from.
//!
//! Tools and viewers each have a queue, with its own connection to the store and one thread at
//! most, however many callers ask or hang up. So no room waits for this work, and no tool waits
//! for a viewer.

mod openings;
mod review;

use std::{ops::RangeInclusive, sync::Arc};

use hashlink::LruCache;
use parking_lot::Mutex;
use snake_game::refusal::{Refusal, excerpt};
use snake_shared::{
    battlesnake::{Request, RequestError},
    ids::GameId,
    names::RoomName,
    record::Record,
    wire::{GameSummary, RoomState},
};
use snake_store::{GameRow, Reader, Store, StoreError};

pub use self::review::ReviewedGame;
use crate::room::Rooms;

/// This many reviews take a few megabytes at most.
const CACHED_REVIEWS: usize = 1000;

/// Whose queue a slow read joins.
#[derive(Clone, Copy)]
pub enum Requester {
    Tool,
    Viewer,
}

/// The saved games of one relay. Clones share one cache of reviews.
#[derive(Clone)]
pub struct SavedGames {
    rooms: Rooms,
    /// An entry is never stale, because the moves of a finished game do not change.
    reviews: Arc<Mutex<LruCache<GameId, Arc<ReviewedGame>>>>,
}

impl SavedGames {
    pub fn new(rooms: Rooms) -> Self {
        Self { rooms, reviews: Arc::new(Mutex::new(LruCache::new(CACHED_REVIEWS))) }
    }

    /// Runs a slow `query`, such as a search, in the queue of `requester`.
    pub async fn query<T: Send + 'static>(
        &self,
        requester: Requester,
        query: impl FnOnce(Reader<'_>) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, Refusal> {
        let queue = match requester {
            Requester::Tool => &self.store().tool_reads,
            Requester::Viewer => &self.store().viewer_reads,
        };
        Ok(queue.run(query).await?)
    }

    /// A game's export as JSON, up to its latest step.
    pub async fn export(&self, game_id: &GameId, requester: Requester) -> Result<String, Refusal> {
        self.flushed_row(game_id).await?;
        self.query_game(game_id, requester, |store, game_id| {
            Ok(store.export(&game_id)?.and_then(|record| serde_json::to_string(&record).ok()))
        })
        .await
    }

    /// The request that `snake` had on `turn` of a match. See [`Record::find_snake`] for how it is
    /// named.
    pub async fn request(
        &self,
        game_id: &GameId,
        turn: u32,
        snake: String,
    ) -> Result<Request, Refusal> {
        // This is checked first, because a classic game can take seconds to load.
        if self.flushed_row(game_id).await?.rules.is_classic() {
            return Err(RequestError::NotAMatch.into());
        }
        let request = self.query_game(game_id, Requester::Viewer, move |store, game_id| {
            let record = store.verified_export(&game_id)?;
            Ok(record.map(|record| record.request(turn, record.find_snake(&snake)?)))
        });
        Ok(request.await??)
    }

    /// The turns that a game has had. All of them are in the store once this returns.
    pub async fn turns(&self, game_id: &GameId) -> Result<RangeInclusive<u32>, Refusal> {
        let row = self.flushed_row(game_id).await?;
        let first = row.start.map_or(0, |start| start.turn);
        Ok(first.min(row.turn)..=row.turn)
    }

    /// A game's record, which has been replayed to check it.
    pub async fn record(&self, game_id: &GameId, requester: Requester) -> Result<Record, Refusal> {
        self.query_game(game_id, requester, |store, game_id| store.verified_export(&game_id)).await
    }

    /// A finished game's summary and review.
    pub async fn review(
        &self,
        game_id: &GameId,
        requester: Requester,
    ) -> Result<(GameSummary, Arc<ReviewedGame>), Refusal> {
        // The store is asked first, so that the cache never serves a game that has been deleted.
        let summary = self.finished_game(game_id).await?;
        if let Some(cached) = self.reviews.lock().get(game_id) {
            return Ok((summary, Arc::clone(cached)));
        }
        let cache = Arc::clone(&self.reviews);
        let reviewed = self.query_game(game_id, requester, move |store, game_id| {
            // A request that was ahead in the queue may have reviewed the game meanwhile.
            if let Some(cached) = cache.lock().get(&game_id) {
                return Ok(Some(Arc::clone(cached)));
            }
            let reviewed = store.verified_export(&game_id)?.as_ref().and_then(ReviewedGame::of);
            let Some(reviewed) = reviewed.map(Arc::new) else { return Ok(None) };
            cache.lock().insert(game_id, Arc::clone(&reviewed));
            Ok(Some(reviewed))
        });
        Ok((summary, reviewed.await?))
    }

    /// A game as it stood on `turn`. The game may still be running.
    pub async fn state_on(&self, game_id: &GameId, turn: u32) -> Result<RoomState, Refusal> {
        let (first, last) = self.turns(game_id).await?.into_inner();
        let state = self.query_game(game_id, Requester::Tool, move |store, game_id| {
            Ok(store.verified_export(&game_id)?.map(|record| record.state_on(turn)))
        });
        let state = state.await?.ok_or_else(|| {
            let cause = format!("turn must be from {first} to {last} in that game, not {turn}.");
            Refusal::BadArgument(cause)
        })?;
        if state.seats().iter().any(|seat| seat.player.is_none()) {
            return Err(Refusal::BadArgument(
                "That match has not begun, so it has no turns.".into(),
            ));
        }
        Ok(state)
    }

    fn store(&self) -> &Store {
        &self.rooms.services().store
    }

    /// A game's row, after its room has flushed any steps that it was writing behind.
    async fn flushed_row(&self, game_id: &GameId) -> Result<GameRow, Refusal> {
        let row = self.row(game_id).await?;
        if row.end_reason.is_some() {
            return Ok(row);
        }
        // A room flushes before it answers any request. If that fails, the store still has the
        // earlier steps, so the reply is ignored.
        let _ = self.rooms.open(&RoomName::parse(&row.room)?).look(None).await;
        self.row(game_id).await
    }

    async fn row(&self, game_id: &GameId) -> Result<GameRow, Refusal> {
        let id = game_id.clone();
        let row = self.store().reads.run(move |store| store.game(&id)).await?;
        row.ok_or_else(|| not_found(game_id))
    }

    /// Refuses a game whose seed is still secret, because a review would help its player and a
    /// retry would reveal the seed.
    async fn finished_game(&self, game_id: &GameId) -> Result<GameSummary, Refusal> {
        let id = game_id.clone();
        let found = self
            .store()
            .reads
            .run(move |store| Ok((store.summary(&id)?, store.open_race_of(&id)?)));
        match found.await? {
            (None, _) => Err(not_found(game_id)),
            (Some(_), Some(race)) => Err(Refusal::EventOpen(race)),
            (Some(summary), None) if summary.end_reason.is_some() => Ok(summary),
            (Some(_), None) => Err(Refusal::GameRunning),
        }
    }

    /// Runs a slow query about one game, and turns `None` into the refusal for an unknown id.
    async fn query_game<T: Send + 'static>(
        &self,
        game_id: &GameId,
        requester: Requester,
        query: impl FnOnce(Reader<'_>, GameId) -> Result<Option<T>, StoreError> + Send + 'static,
    ) -> Result<T, Refusal> {
        let id = game_id.clone();
        self.query(requester, move |store| query(store, id))
            .await?
            .ok_or_else(|| not_found(game_id))
    }
}

fn not_found(game_id: &GameId) -> Refusal {
    let id = excerpt(game_id.as_str());
    Refusal::NotFound(format!("No saved game has the id {id}. list_games names those there are."))
}
