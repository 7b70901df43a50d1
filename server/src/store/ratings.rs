//! Weng-Lin ratings of arena players.

use rusqlite::{Connection, OptionalExtension, params};
use skillratings::{
    MultiTeamOutcome,
    weng_lin::{WengLinConfig, WengLinRating, weng_lin_multi_team},
};
use snake_shared::wire::Player;

use super::column::{Json, Word};
use crate::game::ranking::Place;

pub fn add_match(db: &Connection, game_id: &str, places: &[Place]) -> rusqlite::Result<()> {
    db.prepare_cached("INSERT INTO results (game_id, places) VALUES (?, ?)")?
        .execute(params![game_id, Json(places)])?;
    rate(db, places)
}

/// Works the ratings out again without a match. False if they have no record of it.
pub fn remove_match(db: &Connection, game_id: &str) -> rusqlite::Result<bool> {
    if db.execute("DELETE FROM results WHERE game_id = ?", [game_id])? == 0 {
        return Ok(false);
    }
    db.execute_batch("DELETE FROM ratings; INSERT INTO ratings SELECT * FROM earlier_ratings")?;
    results(db)?.iter().try_for_each(|(_, places)| rate(db, places))?;
    Ok(true)
}

/// Deletes the ratings under `name`, and says how many there were. Its rivals keep theirs.
pub fn remove_name(db: &Connection, name: &str) -> rusqlite::Result<usize> {
    for (id, mut places) in results(db)? {
        let removed = places.iter_mut().filter_map(|it| it.player.take_if(|it| it.name == name));
        if removed.count() > 0 {
            db.execute("UPDATE results SET places = ? WHERE id = ?", params![Json(places), id])?;
        }
    }
    db.execute("DELETE FROM earlier_ratings WHERE name = ?", [name])?;
    db.execute("DELETE FROM ratings WHERE name = ?", [name])
}

/// Adds one match to the wins, draws and losses of those of its players who are in `table`.
pub fn tally(db: &Connection, table: &str, places: &[Place]) -> rusqlite::Result<()> {
    let firsts = places.iter().filter(|place| place.number == 1).count();
    for Place { player, number } in places {
        let Some(player) = player else { continue };
        let column = match (number, firsts) {
            (1, 1) => "wins",
            (1, _) => "draws",
            _ => "losses",
        };
        let sql = format!("UPDATE {table} SET {column} = {column} + 1 WHERE kind = ? AND name = ?");
        db.prepare_cached(&sql)?.execute(params![Word(player.kind), player.name])?;
    }
    Ok(())
}

/// Each rated match since version 2, in the order rated.
pub fn results(db: &Connection) -> rusqlite::Result<Vec<(i64, Vec<Place>)>> {
    db.prepare("SELECT id, places FROM results ORDER BY id")?
        .query_map([], |row| Ok((row.get(0)?, row.get::<_, Json<_>>(1)?.0)))?
        .collect()
}

/// Rates one match. A player with no name counts as a newcomer, whose rating is not kept.
fn rate(db: &Connection, places: &[Place]) -> rusqlite::Result<()> {
    let rating_of = |place: &Place| place.player.as_ref().map(|player| current(db, player));
    let before: Vec<[WengLinRating; 1]> = places
        .iter()
        .map(|place| Ok([rating_of(place).transpose()?.unwrap_or_default()]))
        .collect::<rusqlite::Result<_>>()?;
    let teams: Vec<_> = before
        .iter()
        .zip(places)
        .map(|(team, place)| (team.as_slice(), MultiTeamOutcome::new(place.number)))
        .collect();
    let after = weng_lin_multi_team(&teams, &WengLinConfig::new());

    let mut save = db.prepare_cached(
        "INSERT INTO ratings (kind, name, rating, uncertainty, games) VALUES (?1, ?2, ?3, ?4, 1)
         ON CONFLICT DO UPDATE SET rating = ?3, uncertainty = ?4, games = games + 1",
    )?;
    for (place, new) in places.iter().zip(after.iter().flatten()) {
        let Some(player) = &place.player else { continue };
        save.execute(params![Word(player.kind), player.name, new.rating, new.uncertainty])?;
    }
    tally(db, "ratings", places)
}

fn current(db: &Connection, player: &Player) -> rusqlite::Result<WengLinRating> {
    db.prepare_cached("SELECT rating, uncertainty FROM ratings WHERE kind = ? AND name = ?")?
        .query_one(params![Word(player.kind), player.name], |row| {
            Ok(WengLinRating { rating: row.get(0)?, uncertainty: row.get(1)? })
        })
        .optional()
        .map(Option::unwrap_or_default)
}
