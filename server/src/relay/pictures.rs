//! The pictures of rooms and saved games.

use axum::body::Bytes;
use snake_picture::Theme;
use snake_shared::{record::Record, text::RoomName};

use super::{
    painters::{Painter, Subject},
    running::Relay,
};
use crate::refusal::Refusal;

impl Relay {
    pub async fn room_preview(&self, room: &RoomName) -> Result<Bytes, Refusal> {
        let position = async { self.rooms.open(room).inspect(|it| it.position().clone()).await };
        self.painters.stills.paint(position, |game| snake_picture::preview_png(&game)).await
    }

    /// The position on `turn`, or on the nearest that the game has; by default its last.
    pub async fn game_preview(&self, game_id: &str, turn: Option<u32>) -> Result<Bytes, Refusal> {
        let (first, last) = self.turns_of(game_id).await?;
        let turn = turn.unwrap_or(last).clamp(first, last);
        let subject = Subject { game_id: game_id.to_owned(), turns: (turn, turn), theme: None };
        let draw = move |Record { mut start, turns, .. }| {
            turns.iter().take((turn - first) as usize).for_each(|step| _ = step.apply(&mut start));
            snake_picture::preview_png(&start)
        };
        self.picture(&self.painters.stills, subject, draw).await
    }

    /// The turns `from` to `to`, as far as the game has them; by default all.
    pub async fn animation(
        &self,
        game_id: &str,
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
        let subject =
            Subject { game_id: game_id.to_owned(), turns: (from, to), theme: Some(theme) };
        let draw = move |record| snake_picture::gif(&record, from..=to, theme);
        self.picture(&self.painters.animations, subject, draw).await
    }

    async fn picture(
        &self,
        painter: &Painter,
        subject: Subject,
        draw: impl FnOnce(Record) -> Vec<u8> + Send + 'static,
    ) -> Result<Bytes, Refusal> {
        if let Some(known) = self.painters.drawn.get(&subject) {
            return Ok(known);
        }
        let picture = painter.paint(self.record(&subject.game_id), draw).await?;
        Ok(self.painters.drawn.add(subject, picture))
    }
}
