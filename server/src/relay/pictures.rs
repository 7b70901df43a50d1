//! The pictures of rooms and saved games.

use std::sync::Arc;

use axum::body::Bytes;
use snake_game::refusal::Refusal;
use snake_render::Theme;
use snake_shared::{ids::GameId, names::RoomName, record::Record};

use super::{painters::Subject, running::Relay};

impl Relay {
    pub async fn room_preview(&self, room: &RoomName) -> Result<Bytes, Refusal> {
        let position = self.rooms.open(room).inspect(|it| it.position().clone()).await?;
        let subject = Subject::Position(position.clone());
        self.picture(subject, async { Ok(position) }, |game| snake_render::preview_png(&game)).await
    }

    /// The position on `turn`, or on the nearest that the game has; by default its last.
    pub async fn game_preview(
        &self,
        game_id: &GameId,
        turn: Option<u32>,
    ) -> Result<Bytes, Refusal> {
        let (first, last) = self.turns_of(game_id).await?;
        let turn = turn.unwrap_or(last).clamp(first, last);
        let subject = Subject::SavedTurn { game_id: game_id.to_owned(), turn };
        let draw = move |Record { mut start, turns, .. }| {
            turns.iter().take((turn - first) as usize).for_each(|step| _ = step.apply(&mut start));
            snake_render::preview_png(&start)
        };
        self.picture(subject, self.record(game_id), draw).await
    }

    /// The turns `from` to `to`, as far as the game has them; by default all.
    pub async fn animation(
        &self,
        game_id: &GameId,
        (from, to): (Option<u32>, Option<u32>),
        theme: Theme,
    ) -> Result<Bytes, Refusal> {
        let (first, last) = self.turns_of(game_id).await?;
        let (from, to) = (from.unwrap_or(first).max(first), to.unwrap_or(last).min(last));
        if from > to {
            return Err(Refusal::BadArgument(format!(
                "from and to leave no turn to show. That game has turns {first} to {last}."
            )));
        }
        let subject = Subject::Animation { game_id: game_id.to_owned(), from, to, theme };
        let draw = move |record| snake_render::gif(&record, from..=to, theme);
        self.picture(subject, self.record(game_id), draw).await
    }

    async fn picture<T: Send + 'static>(
        &self,
        subject: Subject,
        load: impl Future<Output = Result<T, Refusal>>,
        draw: impl FnOnce(T) -> Vec<u8> + Send + 'static,
    ) -> Result<Bytes, Refusal> {
        let metrics = Arc::clone(&self.services().metrics);
        let draw_and_count = move |loaded| {
            metrics.pictures_drawn.add(1);
            draw(loaded)
        };
        self.painters.picture(subject, load, draw_and_count).await
    }
}
