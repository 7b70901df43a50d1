//! A row of the `games` table.

use std::{fmt::Display, sync::Arc};

use rusqlite::{Row, types::FromSqlError};
use snake_shared::{
    engine::{EndReason, Position, Ruleset, Seed, Size},
    ids::GameId,
    record::start_position_error,
    wire::{GameSummary, Player},
};

use crate::{
    column::{EnumText, Json},
    error::StoreError,
    json::{PlayerJson, PositionJson, convert_all},
};

/// A saved game without its turns.
#[derive(Clone, Debug)]
pub struct GameRow {
    pub game_id: GameId,
    pub room: String,
    pub rules: Ruleset,
    pub size: Size,
    pub snakes: u8,
    pub seed: Seed,
    /// Whether a player chose the seed or the first position, or the seed is a race's.
    pub seed_chosen: bool,
    /// The first position, unless it is the one that the seed gives.
    pub start: Option<Arc<Position>>,
    /// Unix time in milliseconds.
    pub started_at: i64,
    pub players: Vec<Player>,
    /// The latest saved turn.
    pub turn: u32,
    pub score: u32,
    pub end_reason: Option<EndReason>,
    /// The column `live`. It is parsed only to resume the game, so damage to it does not affect
    /// lists and exports.
    pub(crate) session_json: String,
}

impl GameRow {
    /// Decodes a row of `SELECT * FROM games`.
    pub(crate) fn decode(row: &Row<'_>) -> rusqlite::Result<Self> {
        let start: Option<Json<PositionJson>> = match row.get("start") {
            // The column dates from version 4. Migrations and `snake-mcp games` read older stores.
            Err(rusqlite::Error::InvalidColumnName(_)) => None,
            start => start?,
        };
        let start = start.map(|Json(start)| Position::try_from(start)).transpose();
        let Json::<Vec<PlayerJson>>(players) = row.get("players")?;
        Ok(Self {
            game_id: row.get::<_, String>("game_id")?.into(),
            room: row.get("room")?,
            rules: row.get::<_, EnumText<_>>("rules")?.0,
            size: Size::new(row.get("width")?, row.get("height")?).map_err(FromSqlError::other)?,
            snakes: row.get("snakes")?,
            seed: Seed::from_bits(row.get::<_, i64>("seed")?.cast_unsigned()),
            seed_chosen: row.get("seed_chosen")?,
            start: start.map_err(FromSqlError::other)?.map(Arc::new),
            started_at: row.get("started_at")?,
            players: convert_all(players),
            turn: row.get("turn")?,
            score: row.get("score")?,
            end_reason: row.get::<_, Option<EnumText<_>>>("end_reason")?.map(|text| text.0),
            session_json: row.get("live")?,
        })
    }

    /// The position before the first turn. It is validated, so that replaying from it cannot panic.
    pub(crate) fn start_position(&self) -> Result<Position, StoreError> {
        let Some(start) = self.start.as_deref() else {
            let start = self.rules.start(self.seed, self.size, self.snakes.into());
            return start.map_err(|error| self.damaged(error));
        };
        match start_position_error(start) {
            Some(error) => Err(self.damaged(error)),
            None if start.turn > self.turn => Err(self.damaged("it ends before it starts")),
            None => Ok(start.clone()),
        }
    }

    /// The error for damage to this game.
    pub(crate) fn damaged(&self, cause: impl Display) -> StoreError {
        StoreError::Damaged(format!("game {}: {cause}", self.game_id))
    }
}

impl From<GameRow> for GameSummary {
    fn from(row: GameRow) -> Self {
        Self {
            game_id: row.game_id,
            room: row.room,
            rules: row.rules,
            width: row.size.width(),
            height: row.size.height(),
            players: row.players,
            started_at: row.started_at,
            turn: row.turn,
            score: row.score,
            end_reason: row.end_reason,
        }
    }
}
