//! Keeps the Weng-Lin ratings of the players of matches.
//!
//! The table `results` logs each rated match in order, and `earlier_ratings` holds the ratings from
//! before that log began. `ratings` can be recomputed from those two, which is how a match is
//! removed.

use std::collections::HashSet;

use rusqlite::{Connection, OptionalExtension, params};
use skillratings::{
    MultiTeamOutcome,
    weng_lin::{WengLinConfig, WengLinRating, weng_lin_multi_team},
};
use snake_game::ranking::Place;
use snake_shared::{ids::GameId, wire::Player};
use snake_system::random;

use crate::{
    column::{EnumText, Json},
    json::{PlaceJson, convert_all},
};

/// The value of `games.ranked_as` for a rated match.
pub const RANKED_AS: &str = "arena";
/// The start of an unranked player's pseudonym. No real name has a control character.
const PSEUDONYM_PREFIX: &str = "\u{1}";

/// Logs a match, and updates the ratings of its players.
pub fn add_match(db: &Connection, game_id: &GameId, places: &[Place]) -> rusqlite::Result<()> {
    db.prepare_cached("INSERT INTO results (game_id, places) VALUES (?, ?)")?
        .execute(params![game_id.as_str(), to_column(places)])?;
    rate(db, places)
}

/// Recomputes the ratings without a match. Returns false if they have no record of it.
///
/// Only the ratings that the match had an influence on can change.
pub fn remove_match(db: &Connection, game_id: &GameId) -> rusqlite::Result<bool> {
    let delete = "DELETE FROM results WHERE game_id = ? RETURNING id, places";
    let removed: Option<(i64, Json<Vec<PlaceJson>>)> =
        db.query_one(delete, [game_id.as_str()], |row| row.try_into()).optional()?;
    let Some((removed_id, Json(removed_places))) = removed else { return Ok(false) };
    let removed_places: Vec<Place> = convert_all(removed_places);

    let remaining = results(db)?;
    let later = remaining.iter().filter(|(id, _)| *id > removed_id).map(|(_, places)| &places[..]);
    let influenced = influenced_by(&removed_places, later);
    let before = all_ratings(db)?;

    db.execute_batch("DELETE FROM ratings; INSERT INTO ratings SELECT * FROM earlier_ratings")?;
    for (_, places) in &remaining {
        rate(db, places)?;
    }
    db.execute("DELETE FROM ratings WHERE instr(name, ?) = 1", [PSEUDONYM_PREFIX])?;

    // Up to schema version 4, unranking erased the name from the results. Recomputing from those
    // gives other numbers even for players whom the removed match never touched.
    let mut put_back =
        db.prepare("UPDATE ratings SET rating = ?, uncertainty = ? WHERE kind = ? AND name = ?")?;
    for (player, old) in before.iter().filter(|(player, _)| !influenced.contains(&key(player))) {
        put_back.execute(params![
            old.rating,
            old.uncertainty,
            EnumText(player.kind),
            player.name
        ])?;
    }
    Ok(true)
}

/// Deletes the ratings under `name`, and returns how many there were.
///
/// The name's matches stay in the results under a pseudonym, so that its rivals' ratings come out
/// the same whenever they are recomputed.
pub fn remove_name(db: &Connection, name: &str) -> rusqlite::Result<usize> {
    let pseudonym = format!("{PSEUDONYM_PREFIX}{}", random::id());
    for (id, mut places) in results(db)? {
        let mut is_changed = false;
        for player in places.iter_mut().filter_map(|place| place.player.as_mut()) {
            if player.name == name {
                player.name.clone_from(&pseudonym);
                is_changed = true;
            }
        }
        if is_changed {
            db.execute(
                "UPDATE results SET places = ? WHERE id = ?",
                params![to_column(&places), id],
            )?;
        }
    }
    db.execute("UPDATE earlier_ratings SET name = ? WHERE name = ?", [&pseudonym, name])?;
    db.execute("DELETE FROM ratings WHERE name = ?", [name])
}

/// The players of `first`, and everyone who met one of them in a `later` match, transitively.
fn influenced_by<'a>(
    first: &'a [Place],
    later: impl Iterator<Item = &'a [Place]>,
) -> HashSet<(u8, &'a str)> {
    let players =
        |places: &'a [Place]| places.iter().filter_map(|place| place.player.as_ref()).map(key);
    let mut influenced: HashSet<_> = players(first).collect();
    for places in later {
        if players(places).any(|player| influenced.contains(&player)) {
            influenced.extend(players(places));
        }
    }
    influenced
}

/// What identifies a player in the ratings.
fn key(player: &Player) -> (u8, &str) {
    (player.kind as u8, &player.name)
}

fn all_ratings(db: &Connection) -> rusqlite::Result<Vec<(Player, WengLinRating)>> {
    db.prepare("SELECT kind, name, rating, uncertainty FROM ratings")?
        .query_map([], |row| {
            let player = Player { kind: row.get::<_, EnumText<_>>(0)?.0, name: row.get(1)? };
            Ok((player, WengLinRating { rating: row.get(2)?, uncertainty: row.get(3)? }))
        })?
        .collect()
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
        db.prepare_cached(&sql)?.execute(params![EnumText(player.kind), player.name])?;
    }
    Ok(())
}

/// The log of rated matches, with the id of each entry. It begins with schema version 2.
pub fn results(db: &Connection) -> rusqlite::Result<Vec<(i64, Vec<Place>)>> {
    db.prepare("SELECT id, places FROM results ORDER BY id")?
        .query_map([], |row| {
            Ok((row.get(0)?, convert_all(row.get::<_, Json<Vec<PlaceJson>>>(1)?.0)))
        })?
        .collect()
}

fn to_column(places: &[Place]) -> Json<Vec<PlaceJson>> {
    Json(convert_all(places.iter().cloned()))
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
        save.execute(params![EnumText(player.kind), player.name, new.rating, new.uncertainty])?;
    }
    tally(db, "ratings", places)
}

/// A player's rating, or that of a newcomer.
fn current(db: &Connection, player: &Player) -> rusqlite::Result<WengLinRating> {
    db.prepare_cached("SELECT rating, uncertainty FROM ratings WHERE kind = ? AND name = ?")?
        .query_one(params![EnumText(player.kind), player.name], |row| {
            Ok(WengLinRating { rating: row.get(0)?, uncertainty: row.get(1)? })
        })
        .optional()
        .map(Option::unwrap_or_default)
}
