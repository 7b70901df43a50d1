//! Taking a game out of the store, or a game or a name out of the rankings.

use rusqlite::{Connection, OptionalExtension};
use snake_game::ranking::NAME_SEPARATOR;
use snake_shared::ids::GameId;

use super::session::Caretaker;
use crate::{fault::StoreError, ratings};

const UNRANK: &str = "UPDATE games SET ranked_as = NULL, ranked_name = NULL";

/// What came of taking a game out of the rankings.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unranking {
    Done,
    WasNotRanked,
    /// A match from a version 1 store, which did not keep what undoing it would take.
    RatingsStay,
}

impl Caretaker {
    /// Deletes a game, with its place in the rankings or its effect on the ratings.
    pub fn delete(&self, game_id: &GameId) -> Result<Unranking, StoreError> {
        self.commit(|db| {
            let unranking = unrank(db, game_id)?;
            delete_rows(db, game_id).map(|()| unranking)
        })
    }

    pub fn unrank_game(&self, game_id: &GameId) -> Result<Unranking, StoreError> {
        self.commit(|db| unrank(db, game_id))
    }

    /// Unranks all that counts for `name`, alone or with others. Counts the games and the ratings.
    pub fn unrank_name(&self, name: &str) -> Result<(usize, usize), StoreError> {
        let sql = format!("{UNRANK} WHERE instr(?1 || ranked_name || ?1, ?1 || ?2 || ?1)");
        self.commit(|db| {
            Ok((db.execute(&sql, [NAME_SEPARATOR, name])?, ratings::remove_name(db, name)?))
        })
    }
}

fn unrank(db: &Connection, game_id: &GameId) -> rusqlite::Result<Unranking> {
    let query = "SELECT ranked_as FROM games WHERE game_id = ?";
    let ranking: Option<String> =
        db.query_one(query, [game_id.as_str()], |row| row.get(0)).optional()?.flatten();
    let was_rated = ratings::remove_match(db, game_id)?;
    match ranking.as_deref() {
        None if !was_rated => Ok(Unranking::WasNotRanked),
        Some("arena") if !was_rated => Ok(Unranking::RatingsStay),
        _ => db
            .execute(&format!("{UNRANK} WHERE game_id = ?"), [game_id.as_str()])
            .map(|_| Unranking::Done),
    }
}

pub(super) fn delete_rows(db: &Connection, game_id: &GameId) -> rusqlite::Result<()> {
    let statements = [
        "INSERT OR REPLACE INTO deleted_matches
         SELECT game_id, room FROM games WHERE game_id = ? AND rules = 'arena'",
        "DELETE FROM turns WHERE game = (SELECT id FROM games WHERE game_id = ?)",
        "DELETE FROM rooms WHERE game = (SELECT id FROM games WHERE game_id = ?)",
        "DELETE FROM games WHERE game_id = ?",
    ];
    statements
        .iter()
        .try_for_each(|sql| db.prepare_cached(sql)?.execute([game_id.as_str()]).map(drop))
}
