//! Version 2 kept no wins and losses, so they are counted from the matches that it rated.

use rusqlite::Connection;
use snake_game::ranking::{self, Place};
use snake_shared::ids::GameId;

use crate::{Reader, ratings};

pub fn count(db: &Connection) -> rusqlite::Result<()> {
    // Version 1 kept no places either, so its matches are played again.
    let mut earlier = db.prepare(
        "SELECT game_id FROM games
         WHERE ranked_as = 'arena' AND game_id NOT IN (SELECT game_id FROM results)",
    )?;
    for game_id in earlier.query_map([], |row| row.get::<_, String>(0))? {
        // A damaged match must not keep the rest of the store from opening.
        let places = places(db, &game_id?.into()).unwrap_or_default();
        ratings::tally(db, "earlier_ratings", &places)?;
        ratings::tally(db, "ratings", &places)?;
    }
    ratings::results(db)?.iter().try_for_each(|(_, places)| ratings::tally(db, "ratings", places))
}

fn places(db: &Connection, game_id: &GameId) -> Option<Vec<Place>> {
    let record = Reader(db).export(game_id).ok()??;
    let mut game = record.start;
    record.turns.iter().try_for_each(|step| step.apply(&mut game)).ok()?;
    ranking::places(&game, &record.players)
}
