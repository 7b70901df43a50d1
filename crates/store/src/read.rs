//! Queries for games, rooms, rankings and ratings.

use rusqlite::{Connection, Params, Row, params, types::FromSqlError};
use snake_shared::{
    engine::{Position, Seed, Size},
    ids::GameId,
    record::{self, GameResult, Record},
    wire::{
        GameList, GameSummary, Player, PlayerKind, RankedGame, Ranking, Rankings, Rating, Step,
    },
};

use super::{
    column::{Json, Word},
    fault::Fault,
    rows::GameRow,
};

const RANKING_LENGTH: u32 = 20;
const ROOM_LIST_LENGTH: u32 = 100;
/// About half a millisecond's reading.
const TURNS_AT_ONCE: u32 = 1000;

/// The queries that the store answers.
#[derive(Clone, Copy)]
pub struct Reader<'a>(pub(super) &'a Connection);

impl Reader<'_> {
    pub(super) fn rooms_with_a_clock(self) -> Result<Vec<String>, Fault> {
        self.all("SELECT room FROM games WHERE end_reason IS NULL AND has_clock", [], |r| r.get(0))
    }

    pub fn latest_game(self, room: &str) -> Result<Option<GameRow>, Fault> {
        let query = "SELECT games.* FROM rooms JOIN games ON id = game WHERE name = ?";
        Ok(self.all(query, [room], game_row)?.pop())
    }

    pub fn game(self, game_id: &GameId) -> Result<Option<GameRow>, Fault> {
        Ok(self.all("SELECT * FROM games WHERE game_id = ?", [game_id.as_str()], game_row)?.pop())
    }

    /// The room in which a game was played. A match's is known even after it has been deleted.
    pub fn room_of_game(self, game_id: &GameId) -> Result<Option<String>, Fault> {
        let query = "SELECT room FROM games WHERE game_id = ?1
             UNION ALL SELECT room FROM deleted_matches WHERE game_id = ?1";
        Ok(self.all(query, [game_id.as_str()], |row| row.get(0))?.pop())
    }

    /// The next few of `game`'s turns, after the turn `done`.
    pub fn turns(self, game: &GameRow, done: u32) -> Result<Vec<Step>, Fault> {
        let last = game.turn.min(done.saturating_add(TURNS_AT_ONCE));
        let turns = self.all(
            "SELECT step FROM turns WHERE game = (SELECT id FROM games WHERE game_id = ?)
             AND turn > ? AND turn <= ? ORDER BY turn",
            params![game.game_id.as_str(), done, last],
            |row| Ok(row.get::<_, Json<_>>(0)?.0),
        )?;
        if turns.len() != (last - done) as usize {
            return Err(game.fault(format_args!("some of its {} turns are missing", game.turn)));
        }
        Ok(turns)
    }

    pub fn summary(self, game_id: &GameId) -> Result<Option<GameSummary>, Fault> {
        Ok(self.all("SELECT * FROM games WHERE game_id = ?", [game_id.as_str()], summary)?.pop())
    }

    /// The game as a file. Its seed is left out until it is over.
    pub fn export(self, game_id: &GameId) -> Result<Option<Record>, Fault> {
        let Some(row) = self.game(game_id)? else { return Ok(None) };
        let (start, mut turns) = (row.start_position()?, Vec::new());
        for done in (start.turn..row.turn).step_by(TURNS_AT_ONCE as usize) {
            turns.extend(self.turns(&row, done)?);
        }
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
            result: GameResult::of(&game),
            start,
            turns,
        }))
    }

    /// As [`Self::export`], for work that would go wrong on a game that has been damaged.
    pub fn verified(self, game_id: &GameId) -> Result<Option<Record>, Fault> {
        let record = self.export(game_id)?;
        let fault = |error| Fault::Damaged(format!("game {game_id}: {error}"));
        record.iter().try_for_each(|record| record.verify().map(drop).map_err(fault))?;
        Ok(record)
    }

    pub fn games(self, limit: u32, before: Option<i64>) -> Result<GameList, Fault> {
        let mut page = self.all(
            "SELECT * FROM games WHERE id < ? ORDER BY id DESC LIMIT ?",
            params![before.unwrap_or(i64::MAX), i64::from(limit) + 1],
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

    pub fn leaderboard(self) -> Result<Rankings, Fault> {
        Ok(Rankings {
            people: self.ranking(PlayerKind::Person)?,
            clients: self.ranking(PlayerKind::Client)?,
            autopilot: self.ranking(PlayerKind::Autopilot)?,
            arena: self.ratings(None, RANKING_LENGTH)?,
        })
    }

    /// Where a classic game comes in its ranking, however far below those that are listed.
    pub fn place_of_game(self, game_id: &GameId) -> Result<Option<(Ranking, u32)>, Fault> {
        let query = "SELECT ranked_as,
             1 + (SELECT count(*) FROM games WHERE ranked_as = own.ranked_as AND score > own.score)
               + (SELECT count(*) FROM games WHERE ranked_as = own.ranked_as AND score = own.score
                  AND (turn, id) < (own.turn, own.id))
             FROM games AS own WHERE game_id = ? AND ranked_name NOTNULL";
        let mut places = self.all(query, [game_id.as_str()], |row| {
            let ranking = match row.get::<_, Word<_>>(0)?.0 {
                PlayerKind::Person => Ranking::People,
                PlayerKind::Client => Ranking::Clients,
                PlayerKind::Autopilot | PlayerKind::Bot => Ranking::Autopilot,
            };
            Ok((ranking, row.get(1)?))
        })?;
        Ok(places.pop())
    }

    /// Where a player comes in the arena's ratings.
    pub fn place_of_player(self, player: &Player) -> Result<Option<(Ranking, u32)>, Fault> {
        let query = "SELECT 1 + (SELECT count(*) FROM ratings
                 WHERE rating - 3 * uncertainty > own.rating - 3 * own.uncertainty)
             FROM ratings AS own WHERE kind = ? AND name = ?";
        let who = params![Word(player.kind), player.name];
        Ok(self.all(query, who, |row| Ok((Ranking::Arena, row.get(0)?)))?.pop())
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
                game_id: row.get::<_, String>("game_id")?.into(),
                player: row.get("ranked_name")?,
                score: row.get("score")?,
                steps: row.get("turn")?,
                started_at: row.get("started_at")?,
                step_by_step: row.get("step_by_step")?,
            })
        })
    }

    /// Ordered by the rating that each player almost surely has, so one lucky match tops nothing.
    pub fn ratings(self, player: Option<&str>, limit: u32) -> Result<Vec<Rating>, Fault> {
        let query = "SELECT * FROM ratings WHERE ?1 IS NULL OR name = ?1 COLLATE NOCASE
             ORDER BY rating - 3 * uncertainty DESC LIMIT ?2";
        self.all(query, params![player, limit], |row| {
            Ok(Rating {
                player: Player { kind: row.get::<_, Word<_>>("kind")?.0, name: row.get("name")? },
                rating: row.get("rating")?,
                uncertainty: row.get("uncertainty")?,
                games: row.get("games")?,
                wins: row.get("wins")?,
                draws: row.get("draws")?,
                losses: row.get("losses")?,
            })
        })
    }

    pub(super) fn all<T>(
        self,
        query: &str,
        params: impl Params,
        decode: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>, Fault> {
        Ok(self.0.prepare_cached(query)?.query_map(params, decode)?.collect::<Result<_, _>>()?)
    }
}

pub(super) fn game_row(row: &Row<'_>) -> rusqlite::Result<GameRow> {
    let start: Option<Json<Position>> = match row.get("start") {
        // An older store is read as it is by `games`, and in the course of its migration.
        Err(rusqlite::Error::InvalidColumnName(_)) => None,
        start => start?,
    };
    Ok(GameRow {
        game_id: row.get::<_, String>("game_id")?.into(),
        room: row.get("room")?,
        rules: row.get::<_, Word<_>>("rules")?.0,
        size: Size::new(row.get("width")?, row.get("height")?).map_err(FromSqlError::other)?,
        snakes: row.get("snakes")?,
        seed: Seed::from_bits(row.get::<_, i64>("seed")?.cast_unsigned()),
        seed_chosen: row.get("seed_chosen")?,
        start: start.map(|start| start.0.into()),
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
