//! [`Reader`], and its queries for games, rooms and receipts.
//!
//! Its other queries are in `accounts.rs`, `events/`, `profile.rs`, `rankings.rs` and `search.rs`.

use rusqlite::{Connection, Params, Row, params};
use snake_game::CommandOutcome;
use snake_shared::{
    ids::GameId,
    record::{self, GameResult, Record},
    wire::{GameList, GameSummary, Player, PlayerKind, Step, UNNAMED_PERSON},
};

use crate::{
    column::Json,
    error::StoreError,
    game_row::GameRow,
    json::{ReceiptJson, SessionJson, StepJson},
};

const ROOM_LIST_LENGTH: u32 = 100;
/// The turns that one query reads, which takes about half a millisecond.
const TURNS_PER_BATCH: u32 = 1000;

/// Runs queries on one consistent snapshot of the store.
///
/// # Errors
///
/// Every query fails with [`StoreError::Damaged`] if a row that it reads cannot be decoded, and
/// with another [`StoreError`] if SQLite cannot read the file. Something that is not there is
/// `None`.
#[derive(Clone, Copy)]
pub struct Reader<'a>(pub(crate) &'a Connection);

impl Reader<'_> {
    /// The rooms whose games advance by themselves, and so must resume when the relay starts.
    pub(crate) fn rooms_with_a_clock(self) -> Result<Vec<String>, StoreError> {
        let query = "SELECT room FROM games WHERE end_reason IS NULL AND has_clock";
        self.all(query, [], |row| row.get(0))
    }

    pub fn latest_game(self, room: &str) -> Result<Option<GameRow>, StoreError> {
        let query = "SELECT games.* FROM rooms JOIN games ON id = game WHERE name = ?";
        self.optional(query, [room], |row| self.decode_game(row))
    }

    pub fn game(self, game_id: &GameId) -> Result<Option<GameRow>, StoreError> {
        self.optional("SELECT * FROM games WHERE game_id = ?", [game_id.as_str()], |row| {
            self.decode_game(row)
        })
    }

    pub fn summary(self, game_id: &GameId) -> Result<Option<GameSummary>, StoreError> {
        Ok(self.game(game_id)?.map(GameSummary::from))
    }

    /// The room in which a game was played. A match's room is known even after its deletion,
    /// because its seat keys stay valid in its rematches.
    pub fn room_of_game(self, game_id: &GameId) -> Result<Option<String>, StoreError> {
        let query = "SELECT room FROM games WHERE game_id = ?1
             UNION ALL SELECT room FROM deleted_matches WHERE game_id = ?1";
        self.optional(query, [game_id.as_str()], |row| row.get(0))
    }

    /// The next batch of `game`'s turns that follow `turn`.
    pub(crate) fn turns_after(self, game: &GameRow, turn: u32) -> Result<Vec<Step>, StoreError> {
        let last = game.turn.min(turn.saturating_add(TURNS_PER_BATCH));
        let turns = self.all(
            "SELECT step FROM turns WHERE game = (SELECT id FROM games WHERE game_id = ?)
             AND turn > ? AND turn <= ? ORDER BY turn",
            params![game.game_id.as_str(), turn, last],
            |row| Ok(row.get::<_, Json<StepJson>>(0)?.0.into()),
        )?;
        if turns.len() != (last - turn) as usize {
            return Err(game.damaged(format_args!("some of its {} turns are missing", game.turn)));
        }
        Ok(turns)
    }

    /// The game in the export format. Its seed is left out until it is over, and until any
    /// race that it belongs to has closed.
    pub fn export(self, game_id: &GameId) -> Result<Option<Record>, StoreError> {
        let Some(row) = self.game(game_id)? else { return Ok(None) };
        let start = row.start_position()?;
        let mut turns = Vec::new();
        for turn in (start.turn..row.turn).step_by(TURNS_PER_BATCH as usize) {
            turns.extend(self.turns_after(&row, turn)?);
        }
        self.refresh_names(turns.iter_mut().filter_map(|step| step.driver.as_mut()))?;
        follow_rename(&mut turns, &row.players);
        let mut position = start.clone();
        for step in &turns {
            step.apply(&mut position).map_err(|error| row.damaged(error))?;
        }
        position.end_reason = row.end_reason;
        // A damaged session must not keep the moves from being exported.
        let session = serde_json::from_str::<SessionJson>(&row.session_json).ok();
        let event = session.as_ref().and_then(|session| session.event.clone());
        // The attempts decide this, so that a damaged session cannot give a race's seed away.
        let open_race = self.open_race_of(&row.game_id)?;
        let arena = session.and_then(SessionJson::into_arena).unwrap_or_default();
        let mut customizations: Vec<_> =
            arena.seats.into_iter().map(|seat| seat.customizations).collect();
        if customizations.iter().all(Option::is_none) {
            customizations.clear();
        }
        Ok(Some(Record {
            format: record::FORMAT.to_owned(),
            version: record::VERSION,
            game_id: row.game_id,
            room: row.room,
            started_at: row.started_at,
            seed: (position.is_over() && open_race.is_none()).then_some(row.seed),
            event: open_race.or(event),
            seed_chosen: row.seed_chosen,
            players: row.players,
            customizations,
            move_timeout_ms: arena.move_timeout_ms,
            log: None,
            result: GameResult::of(&position),
            start,
            turns,
        }))
    }

    /// The game's [export](Self::export), once it has passed [`Record::verify`]. Code that assumes
    /// a legal game, such as a review or a picture, must use this.
    pub fn verified_export(self, game_id: &GameId) -> Result<Option<Record>, StoreError> {
        let Some(record) = self.export(game_id)? else { return Ok(None) };
        record.verify().map_err(|error| StoreError::Damaged(format!("game {game_id}: {error}")))?;
        Ok(Some(record))
    }

    /// A page of games, newest first. `before` is the `next` of the previous page.
    pub fn games(self, limit: u32, before: Option<i64>) -> Result<GameList, StoreError> {
        let mut page: Vec<(i64, GameRow)> = self.all(
            "SELECT * FROM games WHERE id < ? ORDER BY id DESC LIMIT ?",
            params![before.unwrap_or(i64::MAX), i64::from(limit) + 1],
            |row| Ok((row.get("id")?, self.decode_game(row)?)),
        )?;
        let has_more = page.len() > limit as usize;
        page.truncate(limit as usize);
        let next = if has_more { page.last().map(|&(id, _)| id) } else { None };
        Ok(GameList { games: page.into_iter().map(|(_, game)| game.into()).collect(), next })
    }

    /// The latest game of each room, the most recently started first, for up to 100 rooms.
    pub fn rooms(self) -> Result<Vec<GameSummary>, StoreError> {
        let query = "SELECT games.* FROM rooms JOIN games ON id = game ORDER BY game DESC LIMIT ?";
        self.all(query, [ROOM_LIST_LENGTH], |row| self.decode_game(row).map(GameSummary::from))
    }

    /// The outcome of the forwarded call `call_id`, if that call has been applied.
    pub fn receipt(self, call_id: &str) -> Result<Option<CommandOutcome>, StoreError> {
        self.optional("SELECT effect FROM receipts WHERE call_id = ?", [call_id], |row| {
            // Even a receipt that cannot be parsed shows that the call must not be applied again.
            let text: String = row.get(0)?;
            Ok(serde_json::from_str::<ReceiptJson>(&text).unwrap_or_default().into())
        })
    }

    /// Decodes a row of `SELECT * FROM games`, with its players under their current names.
    pub(crate) fn decode_game(self, row: &Row<'_>) -> rusqlite::Result<GameRow> {
        let mut game = GameRow::decode(row)?;
        self.refresh_names(&mut game.players)?;
        Ok(game)
    }

    pub(crate) fn all<T>(
        self,
        query: &str,
        params: impl Params,
        decode: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>, StoreError> {
        Ok(self.0.prepare_cached(query)?.query_map(params, decode)?.collect::<Result<_, _>>()?)
    }

    /// Runs a query that finds one row at most.
    pub(crate) fn optional<T>(
        self,
        query: &str,
        params: impl Params,
        decode: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Option<T>, StoreError> {
        Ok(self.all(query, params, decode)?.pop())
    }
}

/// Puts the latest name of a person who has no account on the turns that they played under an
/// earlier one. That is possible only if no other person is `credited`.
fn follow_rename(turns: &mut [Step], credited: &[Player]) {
    let mut people = credited.iter().filter(|player| player.kind == PlayerKind::Person);
    let (Some(person), None) = (people.next(), people.next()) else { return };
    let is_credited = |name: &String| credited.iter().any(|player| player.name == *name);
    // Whoever has a name when they switch the autopilot on is credited before it.
    let was_named_later = credited.len() == 2
        && credited[0].kind == PlayerKind::Autopilot
        && person.name != UNNAMED_PERSON;
    for driver in turns.iter_mut().filter_map(|step| step.driver.as_mut()) {
        let has_former_name =
            driver.plays_for.as_ref().map_or(was_named_later, |name| !is_credited(name));
        if driver.kind == PlayerKind::Person {
            driver.clone_from(person);
        } else if driver.kind == PlayerKind::Autopilot && has_former_name {
            driver.plays_for = Some(person.name.clone());
        }
    }
}
