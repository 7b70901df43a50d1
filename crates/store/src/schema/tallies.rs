//! Part of the migration to version 3, which counts the wins, draws and losses of earlier matches.

use rusqlite::{Connection, params};
use snake_game::ranking::{self, Place, RatingFlags};
use snake_shared::ids::GameId;

use crate::{Reader, column::EnumText, ratings};

pub fn count(db: &Connection) -> rusqlite::Result<()> {
    // Version 1 did not store the places, so its matches are replayed.
    let mut earlier = db.prepare(
        "SELECT game_id FROM games
         WHERE ranked_as = 'arena' AND game_id NOT IN (SELECT game_id FROM results)",
    )?;
    for game_id in earlier.query_map([], |row| row.get::<_, String>(0))? {
        // A damaged match must not keep the rest of the store from opening.
        let places = places(db, &game_id?.into()).unwrap_or_default();
        tally(db, "earlier_ratings", &places)?;
        tally(db, "ratings", &places)?;
    }
    for (_, places) in ratings::results(db)? {
        tally(db, "ratings", &places)?;
    }
    Ok(())
}

/// Adds one match to the wins, draws and losses of those of its players who are in `table`.
fn tally(db: &Connection, table: &str, places: &[Place]) -> rusqlite::Result<()> {
    for place in places {
        let Some(player) = &place.player else { continue };
        let column = ratings::tally_column(place, places);
        let sql = format!("UPDATE {table} SET {column} = {column} + 1 WHERE kind = ? AND name = ?");
        db.prepare_cached(&sql)?.execute(params![EnumText(player.kind), player.name])?;
    }
    Ok(())
}

fn places(db: &Connection, game_id: &GameId) -> Option<Vec<Place>> {
    let record = Reader(db).export(game_id).ok()??;
    let mut position = record.start;
    record.turns.iter().try_for_each(|step| step.apply(&mut position)).ok()?;
    ranking::rate(&position, &record.players, &RatingFlags::default())
}
