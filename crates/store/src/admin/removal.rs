//! Deletes a game, or takes a game or a name out of the rankings.

use rusqlite::{Connection, OptionalExtension};
use snake_shared::{
    engine::GameKind,
    ids::{GameId, PlayerId},
    names::NAME_SEPARATOR,
};

use super::connection::StoreAdmin;
use crate::{column::is_of_kind, error::StoreFileError, events::results, ratings};

const UNRANK: &str = "UPDATE games SET ranked_as = NULL, ranked_name = NULL";

/// The result of taking a game out of the rankings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnrankOutcome {
    Done,
    WasNotRanked,
    /// The match was rated under schema version 1, which kept no log to recompute the ratings from.
    RatingsStay,
}

/// How much was taken out of the rankings with a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnrankedCounts {
    pub games: usize,
    pub ratings: usize,
}

impl StoreAdmin {
    /// Deletes a game, with its place in the rankings or its effect on the ratings.
    pub fn delete(&self, game_id: &GameId) -> Result<UnrankOutcome, StoreFileError> {
        self.commit(|db| {
            let outcome = unrank(db, game_id)?;
            delete_rows(db, game_id)?;
            Ok(outcome)
        })
    }

    /// Takes a game out of the rankings or the ratings, and keeps the game itself.
    pub fn unrank_game(&self, game_id: &GameId) -> Result<UnrankOutcome, StoreFileError> {
        self.commit(|db| unrank(db, game_id))
    }

    /// Unranks every classic game that counts for `name`, alone or with others, and deletes the
    /// ratings under that name. If it is a player's name or id, that includes their AIs. A
    /// removed player is meant only if nobody has taken their name since.
    pub fn unrank_name(&self, name: &str) -> Result<UnrankedCounts, StoreFileError> {
        // With a separator added at both ends, only a whole name in the list can match.
        let of_claimed_name = format!(
            "{UNRANK} WHERE instr(?1 || ranked_name || ?1, ?1 || ?2 || ?1)
             AND EXISTS (SELECT 1 FROM json_each(players) WHERE value ->> 'player_id' IS NULL)"
        );
        let of_player = format!(
            "{UNRANK} WHERE ranked_name NOTNULL
             AND id IN (SELECT game FROM player_games WHERE player_id = ?)"
        );
        self.commit(|db| {
            let mut games = db.execute(&of_claimed_name, [NAME_SEPARATOR, name])?;
            let mut ratings = ratings::remove_name(db, name)?;
            let mut accounts = db.prepare(
                "SELECT player_id FROM accounts WHERE player_id = ?1 OR (name = ?1 AND (
                     key_hash NOTNULL
                     OR NOT EXISTS (SELECT 1 FROM accounts WHERE name = ?1 AND key_hash NOTNULL)
                 ))",
            )?;
            for player_id in accounts.query_map([name], |row| row.get::<_, String>(0))? {
                let player_id = PlayerId::from(player_id?);
                games += db.execute(&of_player, [player_id.as_str()])?;
                ratings += ratings::remove_player(db, &player_id)?;
            }
            Ok(UnrankedCounts { games, ratings })
        })
    }
}

fn unrank(db: &Connection, game_id: &GameId) -> rusqlite::Result<UnrankOutcome> {
    let query = "SELECT ranked_as FROM games WHERE game_id = ?";
    let ranking: Option<String> =
        db.query_one(query, [game_id.as_str()], |row| row.get(0)).optional()?.flatten();
    let was_rated = ratings::remove_match(db, game_id)?;
    match ranking.as_deref() {
        None if !was_rated => Ok(UnrankOutcome::WasNotRanked),
        Some(ratings::RANKED_AS) if !was_rated => Ok(UnrankOutcome::RatingsStay),
        _ => db
            .execute(&format!("{UNRANK} WHERE game_id = ?"), [game_id.as_str()])
            .map(|_| UnrankOutcome::Done),
    }
}

/// Deletes a game and its turns. The room of a match is remembered, for the sake of its seat keys.
pub(super) fn delete_rows(db: &Connection, game_id: &GameId) -> rusqlite::Result<()> {
    let remember_room = format!(
        "INSERT OR REPLACE INTO deleted_matches
         SELECT game_id, room FROM games WHERE game_id = ? AND {}",
        is_of_kind(GameKind::Match)
    );
    let statements = [
        remember_room.as_str(),
        "DELETE FROM turns WHERE game = (SELECT id FROM games WHERE game_id = ?)",
        "DELETE FROM player_games WHERE game = (SELECT id FROM games WHERE game_id = ?)",
        "DELETE FROM rooms WHERE game = (SELECT id FROM games WHERE game_id = ?)",
        "DELETE FROM games WHERE game_id = ?",
    ];
    for sql in statements {
        db.prepare_cached(sql)?.execute([game_id.as_str()])?;
    }
    results::unlink(db, game_id)
}
