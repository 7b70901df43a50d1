//! Slow work: exports and reviews of saved games, and positions to start from.
//!
//! Tools and viewers each have a queue, with its own connection to the store and one thread at
//! most, however many ask or hang up. So no room waits for this work, and no tool for a viewer.

use std::sync::Arc;

use snake_game::{
    Opening,
    refusal::{Refusal, excerpt},
};
use snake_shared::{ids::GameId, names::RoomName, record::Record, wire::GameSummary};
use snake_solver::{history::History, puzzle::Puzzle};
use snake_store::{Fault, GameRow, Reader};

use super::{reviews::ReviewedGame, running::Relay};

/// Whose queue a slow read joins.
#[derive(Clone, Copy)]
pub enum Requester {
    Tool,
    Viewer,
}

impl Relay {
    /// A game's file, up to its latest step.
    pub async fn export(&self, game_id: &GameId, requester: Requester) -> Result<String, Refusal> {
        let game = self.row(game_id).await?;
        if game.end_reason.is_none() {
            self.save_progress(&game).await?;
        }
        let file = self.find(game_id, requester, |store, id| {
            Ok(store.export(&id)?.and_then(|record| serde_json::to_string(&record).ok()))
        });
        file.await
    }

    /// A game's first turn and its latest, up to which it is then saved.
    pub(super) async fn turns_of(&self, game_id: &GameId) -> Result<(u32, u32), Refusal> {
        let mut game = self.row(game_id).await?;
        if game.end_reason.is_none() {
            self.save_progress(&game).await?;
            game = self.row(game_id).await?;
        }
        Ok((game.start.map_or(0, |start| start.turn).min(game.turn), game.turn))
    }

    async fn row(&self, game_id: &GameId) -> Result<GameRow, Refusal> {
        let id = game_id.to_owned();
        self.read(move |store| store.game(&id)).await?.ok_or_else(|| missing(game_id))
    }

    /// A room saves its clock's steps before it answers a look.
    async fn save_progress(&self, game: &GameRow) -> Result<(), Refusal> {
        self.rooms.open(&RoomName::parse(&game.room)?).look(None).await;
        Ok(())
    }

    pub(super) async fn record(&self, game_id: &GameId) -> Result<Record, Refusal> {
        self.find(game_id, Requester::Viewer, |store, id| store.verified(&id)).await
    }

    pub async fn review(
        &self,
        game_id: &GameId,
        requester: Requester,
    ) -> Result<(GameSummary, Arc<ReviewedGame>), Refusal> {
        let game = self.finished_game(game_id).await?;
        if let Some(known) = self.reviews.get(&game.game_id) {
            return Ok((game, known));
        }
        let cache = self.reviews.clone();
        let reviewed = self.find(game_id, requester, move |store, id| {
            // A request further up the queue may have made it since.
            if let Some(known) = cache.get(&id) {
                return Ok(Some(known));
            }
            let reviewed = store.verified(&id)?.as_ref().and_then(ReviewedGame::of);
            Ok(reviewed.map(|reviewed| cache.add(id, reviewed.into())))
        });
        Ok((game, reviewed.await?))
    }

    /// A finished classic game as it stood on `turn`: by default its last safe one, or its first.
    pub async fn opening(&self, game_id: &GameId, turn: Option<u32>) -> Result<Opening, Refusal> {
        let turn = match turn {
            Some(turn) => self.finished_game(game_id).await.map(|_| Some(turn))?,
            None => self.review(game_id, Requester::Tool).await?.1.review.last_safe_turn,
        };
        let game = self.find(game_id, Requester::Tool, |store, id| {
            Ok(store.verified(&id)?.map(|record| History::of(&record).zip(record.seed)))
        });
        let is_a_match = "That game is a match. Only a classic game can be tried again.";
        let (history, seed) = game.await?.ok_or(Refusal::BadArgument(is_a_match.into()))?;
        let (first, last) = history.turns().into_inner();
        let turn = turn.unwrap_or(first);
        let position = history.position(turn).filter(|_| turn <= last).ok_or_else(|| {
            Refusal::BadArgument(format!(
                "from_turn must be from {first} to {last} in that game, not {turn}."
            ))
        })?;
        Ok(Opening::Position(position, seed))
    }

    pub async fn puzzle(&self, number: u32) -> Result<Opening, Refusal> {
        let puzzle =
            self.services().store.tool_reads.run(move |_| Ok(Puzzle::numbered(number))).await?;
        Ok(Opening::Puzzle(puzzle.into()))
    }

    /// A running game's review would be help, and its copy would tell its seed.
    async fn finished_game(&self, game_id: &GameId) -> Result<GameSummary, Refusal> {
        let id = game_id.to_owned();
        let game = self.read(move |store| store.summary(&id)).await?;
        let game = game.ok_or_else(|| missing(game_id))?;
        if game.end_reason.is_some() { Ok(game) } else { Err(Refusal::GameRunning) }
    }

    async fn find<T: Send + 'static>(
        &self,
        game_id: &GameId,
        requester: Requester,
        read: impl FnOnce(Reader<'_>, GameId) -> Result<Option<T>, Fault> + Send + 'static,
    ) -> Result<T, Refusal> {
        let id = game_id.to_owned();
        let queue = match requester {
            Requester::Tool => &self.services().store.tool_reads,
            Requester::Viewer => &self.services().store.viewer_reads,
        };
        let found = queue.run(move |store| read(store, id));
        found.await?.ok_or_else(|| missing(game_id))
    }
}

fn missing(game_id: &GameId) -> Refusal {
    let id = excerpt(game_id.as_str());
    Refusal::NotFound(format!("No saved game has the id {id}. list_games names those there are."))
}
