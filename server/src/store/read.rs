//! Queries. Each uses an index, so none slows down as games pile up.

use rusqlite::{Connection, Params, Row, params, types::FromSqlError};
use snake_shared::{
    engine::{Seed, Size},
    record::{self, Outcome, Record},
    wire::{GameList, GameSummary, Leaderboard, Player, PlayerKind, RankedGame, Rating},
};

use super::{
    column::{Json, Word},
    fault::Fault,
    rows::{GameRow, SavedGame},
};

const RANKING_LENGTH: u32 = 20;
const ROOM_LIST_LENGTH: u32 = 100;

/// The queries that the store answers.
#[derive(Clone, Copy)]
pub struct Reader<'a>(pub(super) &'a Connection);

impl Reader<'_> {
    pub(super) fn rooms_with_a_clock(self) -> Result<Vec<String>, Fault> {
        self.all("SELECT room FROM games WHERE end_reason IS NULL AND has_clock", [], |r| r.get(0))
    }

    pub fn latest_game(self, room: &str) -> Result<Option<SavedGame>, Fault> {
        self.saved_game("SELECT games.* FROM rooms JOIN games ON id = game WHERE name = ?", room)
    }

    pub fn game(self, game_id: &str) -> Result<Option<SavedGame>, Fault> {
        self.saved_game("SELECT * FROM games WHERE game_id = ?", game_id)
    }

    pub fn summary(self, game_id: &str) -> Result<Option<GameSummary>, Fault> {
        Ok(self.all("SELECT * FROM games WHERE game_id = ?", [game_id], summary)?.pop())
    }

    /// The game as a file. Its seed is left out until it is over.
    pub fn export(self, game_id: &str) -> Result<Option<Record>, Fault> {
        let Some(SavedGame { row, turns }) = self.game(game_id)? else { return Ok(None) };
        let start = row.start_position()?;
        let mut game = start.clone();
        turns.iter().try_for_each(|step| step.apply(&mut game)).map_err(|e| row.fault(e))?;
        game.end_reason = row.end_reason;
        Ok(Some(Record {
            format: record::FORMAT.to_owned(),
            version: record::VERSION,
            game_id: row.game_id,
            room: row.room,
            started_at: row.started_at,
            seed: game.is_over().then_some(row.seed),
            seed_chosen: row.seed_chosen,
            players: row.players,
            result: Outcome::of(&game),
            start,
            turns,
        }))
    }

    pub fn games(self, limit: u32, before: Option<i64>) -> Result<GameList, Fault> {
        let mut page = self.all(
            "SELECT * FROM games WHERE id < ? ORDER BY id DESC LIMIT ?",
            params![before.unwrap_or(i64::MAX), limit + 1],
            |row| Ok((row.get("id")?, summary(row)?)),
        )?;
        let has_more = page.len() > limit as usize;
        page.truncate(limit as usize);
        let next = page.last().map(|&(id, _)| id).filter(|_| has_more);
        Ok(GameList { games: page.into_iter().map(|(_, game)| game).collect(), next })
    }

    /// The latest game of each room, the most recently started first.
    pub fn rooms(self) -> Result<Vec<GameSummary>, Fault> {
        let query = "SELECT games.* FROM rooms JOIN games ON id = game ORDER BY game DESC LIMIT ?";
        self.all(query, [ROOM_LIST_LENGTH], summary)
    }

    pub fn leaderboard(self) -> Result<Leaderboard, Fault> {
        Ok(Leaderboard {
            people: self.ranking(PlayerKind::Person)?,
            clients: self.ranking(PlayerKind::Client)?,
            autopilot: self.ranking(PlayerKind::Autopilot)?,
            arena: self.ratings()?,
        })
    }

    /// What the forwarded call `call_id` did, if it was applied.
    pub fn receipt(self, call_id: &str) -> Result<Option<String>, Fault> {
        Ok(self
            .all("SELECT effect FROM receipts WHERE call_id = ?", [call_id], |r| r.get(0))?
            .pop())
    }

    fn ranking(self, kind: PlayerKind) -> Result<Vec<RankedGame>, Fault> {
        let query = "SELECT * FROM games WHERE ranked_as = ? ORDER BY score DESC, turn, id LIMIT ?";
        self.all(query, params![Word(kind), RANKING_LENGTH], |row| {
            Ok(RankedGame {
                game_id: row.get("game_id")?,
                player: row.get("ranked_name")?,
                score: row.get("score")?,
                steps: row.get("turn")?,
                started_at: row.get("started_at")?,
            })
        })
    }

    /// Ordered by the rating that each player almost surely has, so one lucky match tops nothing.
    fn ratings(self) -> Result<Vec<Rating>, Fault> {
        let query = "SELECT * FROM ratings ORDER BY rating - 3 * uncertainty DESC LIMIT ?";
        self.all(query, [RANKING_LENGTH], |row| {
            Ok(Rating {
                player: Player { kind: row.get::<_, Word<_>>("kind")?.0, name: row.get("name")? },
                rating: row.get("rating")?,
                uncertainty: row.get("uncertainty")?,
                games: row.get("games")?,
            })
        })
    }

    fn saved_game(self, query: &str, key: &str) -> Result<Option<SavedGame>, Fault> {
        let found = self.all(query, [key], |row| Ok((row.get::<_, i64>("id")?, game_row(row)?)))?;
        let Some((id, row)) = found.into_iter().next() else { return Ok(None) };
        let turns =
            self.all("SELECT step FROM turns WHERE game = ? ORDER BY turn", [id], |row| {
                Ok(row.get::<_, Json<_>>(0)?.0)
            })?;
        if turns.len() != row.turn as usize {
            return Err(row.fault(format_args!(
                "{} of its {} turns remain",
                turns.len(),
                row.turn
            )));
        }
        Ok(Some(SavedGame { row, turns }))
    }

    fn all<T>(
        self,
        query: &str,
        params: impl Params,
        decode: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>, Fault> {
        Ok(self.0.prepare_cached(query)?.query_map(params, decode)?.collect::<Result<_, _>>()?)
    }
}

fn game_row(row: &Row<'_>) -> rusqlite::Result<GameRow> {
    Ok(GameRow {
        game_id: row.get("game_id")?,
        room: row.get("room")?,
        rules: row.get::<_, Word<_>>("rules")?.0,
        size: Size::new(row.get("width")?, row.get("height")?).map_err(FromSqlError::other)?,
        snakes: row.get("snakes")?,
        seed: Seed::from_bits(row.get::<_, i64>("seed")?.cast_unsigned()),
        seed_chosen: row.get("seed_chosen")?,
        started_at: row.get("started_at")?,
        players: row.get::<_, Json<_>>("players")?.0,
        turn: row.get("turn")?,
        score: row.get("score")?,
        has_clock: row.get("has_clock")?,
        live: row.get("live")?,
        end_reason: row.get::<_, Option<Word<_>>>("end_reason")?.map(|word| word.0),
    })
}

fn summary(row: &Row<'_>) -> rusqlite::Result<GameSummary> {
    let game = game_row(row)?;
    Ok(GameSummary {
        game_id: game.game_id,
        room: game.room,
        rules: game.rules,
        width: game.size.width(),
        height: game.size.height(),
        players: game.players,
        started_at: game.started_at,
        turn: game.turn,
        score: game.score,
        end_reason: game.end_reason,
    })
}
