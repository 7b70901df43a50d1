//! PNG previews of rooms and saved games, and GIF replays.

mod render_pool;

use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

use axum::body::Bytes;
use snake_game::refusal::Refusal;
use snake_render::Theme;
use snake_shared::{engine::Position, ids::GameId, names::RoomName, record::Record};

use self::render_pool::RenderPool;
use crate::{
    room::Rooms,
    saved_games::{Requester, SavedGames},
};

/// The pictures of one relay's games.
pub struct Pictures {
    rooms: Rooms,
    saved_games: SavedGames,
    /// Previews have a pool of their own, so that none waits for a GIF.
    previews: RenderPool<Subject>,
    animations: RenderPool<Subject>,
}

/// Everything that a picture depends on, which makes it the key of the cache.
#[derive(Clone, PartialEq, Eq)]
enum Subject {
    Position(Position),
    SavedTurn { game_id: GameId, turn: u32 },
    Animation { game_id: GameId, from: u32, to: u32, theme: Theme },
}

/// Hashes only the fields that are cheap and usually differ. Equality compares the rest.
impl Hash for Subject {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Position(position) => (position.turn, &position.food).hash(state),
            Self::SavedTurn { game_id, turn } => (game_id, turn).hash(state),
            Self::Animation { game_id, from, to, .. } => (game_id, from, to).hash(state),
        }
    }
}

impl Pictures {
    pub fn new(rooms: Rooms, saved_games: SavedGames) -> Self {
        let pool = || RenderPool::new(Arc::clone(&rooms.services().metrics));
        Self { previews: pool(), animations: pool(), rooms, saved_games }
    }

    /// A PNG of the position that `room` is in.
    pub async fn room_preview(&self, room: &RoomName) -> Result<Bytes, Refusal> {
        let position = self.rooms.open(room).inspect(|game| game.position().clone()).await?;
        let subject = Subject::Position(position.clone());
        let draw = |position| snake_render::preview_png(&position);
        self.previews.render(subject, async { Ok(position) }, draw).await
    }

    /// A PNG of a saved game on `turn`, clamped to the turns that it has. The default is its last.
    pub async fn game_preview(
        &self,
        game_id: &GameId,
        turn: Option<u32>,
    ) -> Result<Bytes, Refusal> {
        let (first, last) = self.saved_games.turns(game_id).await?.into_inner();
        let turn = turn.unwrap_or(last).clamp(first, last);
        let subject = Subject::SavedTurn { game_id: game_id.clone(), turn };
        let draw = move |record: Record| {
            let position = record.state_on(turn).map_or(record.start, |state| state.position);
            snake_render::preview_png(&position)
        };
        self.previews
            .render(subject, self.saved_games.record(game_id, Requester::Viewer), draw)
            .await
    }

    /// A GIF of the turns `from` to `to`, as far as the game has them. The default is every turn.
    pub async fn animation(
        &self,
        game_id: &GameId,
        (from, to): (Option<u32>, Option<u32>),
        theme: Theme,
    ) -> Result<Bytes, Refusal> {
        let (first, last) = self.saved_games.turns(game_id).await?.into_inner();
        let from = from.unwrap_or(first).max(first);
        let to = to.unwrap_or(last).min(last);
        if from > to {
            return Err(Refusal::BadArgument(format!(
                "from and to leave no turn to show. That game has turns {first} to {last}."
            )));
        }
        let subject = Subject::Animation { game_id: game_id.clone(), from, to, theme };
        let load = self.saved_games.record(game_id, Requester::Viewer);
        let draw = move |record| snake_render::gif(&record, from..=to, theme);
        self.animations.render(subject, load, draw).await
    }
}
