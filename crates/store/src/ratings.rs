//! Keeps the Weng-Lin ratings of the players of matches, one for each mode.
//!
//! The table `results` logs each rated match in order, and `earlier_ratings` holds the ratings from
//! before that log began. `ratings` can be recomputed from those two, which is how a match is
//! removed.

use std::collections::HashSet;

use rusqlite::{Connection, OptionalExtension, Row, params};
use skillratings::{
    MultiTeamOutcome,
    weng_lin::{WengLinConfig, WengLinRating, weng_lin_multi_team},
};
use snake_game::ranking::Place;
use snake_shared::{
    engine::Ruleset,
    ids::{GameId, PlayerId},
    wire::{Player, PlayerKind},
};
use snake_system::random;

use crate::{
    column::{EnumText, Json},
    json::{PlaceJson, convert_all},
};

/// The value of `games.ranked_as` for a rated match.
pub const RANKED_AS: &str = "arena";
/// The start of an unranked player's pseudonym. No real name or id has a control character.
const PSEUDONYM_PREFIX: &str = "\u{1}";

/// The primary key of a rating. For a player who has joined it leaves out their name, which can
/// change.
#[derive(PartialEq, Eq, Hash)]
pub struct RatingKey {
    /// This is empty for someone who has no account.
    player_id: String,
    kind: PlayerKind,
    /// With a `player_id`, this is the label of the player's AI, or is empty for the person.
    name: String,
    /// The name of the ruleset.
    rules: &'static str,
}

impl RatingKey {
    /// The condition that selects the key's row, given [`Self::params`].
    pub const CONDITION: &str = "player_id = ?1 AND kind = ?2 AND name = ?3 AND rules = ?4";

    pub fn of(player: &Player, rules: Ruleset) -> Self {
        let (player_id, name) = match &player.player_id {
            Some(player_id) => (player_id.as_str(), player.label().unwrap_or_default()),
            None => ("", player.name.as_str()),
        };
        Self {
            player_id: player_id.to_owned(),
            kind: player.kind,
            name: name.to_owned(),
            rules: rules.name(),
        }
    }

    pub fn params(&self) -> (&str, EnumText<PlayerKind>, &str, &str) {
        (&self.player_id, EnumText(self.kind), &self.name, self.rules)
    }

    fn decode(row: &Row<'_>) -> rusqlite::Result<Self> {
        let EnumText(kind) = row.get("kind")?;
        let EnumText::<Ruleset>(rules) = row.get("rules")?;
        Ok(Self {
            player_id: row.get("player_id")?,
            kind,
            name: row.get("name")?,
            rules: rules.name(),
        })
    }
}

/// Logs a match, and updates the ratings of its players.
pub fn add_match(
    db: &Connection,
    game_id: &GameId,
    rules: Ruleset,
    places: &[Place],
) -> rusqlite::Result<()> {
    db.prepare_cached("INSERT INTO results (game_id, rules, places) VALUES (?, ?, ?)")?
        .execute(params![game_id.as_str(), EnumText(rules), to_column(places)])?;
    rate(db, rules, places)
}

/// Recomputes the ratings without a match. Returns false if they have no record of it.
///
/// Only the ratings that the match had an influence on can change.
pub fn remove_match(db: &Connection, game_id: &GameId) -> rusqlite::Result<bool> {
    let delete = "DELETE FROM results WHERE game_id = ? RETURNING id, rules, places";
    let removed: Option<(i64, EnumText<Ruleset>, Json<Vec<PlaceJson>>)> =
        db.query_one(delete, [game_id.as_str()], |row| row.try_into()).optional()?;
    let Some((removed_id, EnumText(rules), Json(removed_places))) = removed else {
        return Ok(false);
    };
    let removed_places: Vec<Place> = convert_all(removed_places);

    let remaining = results_of(db, rules)?;
    let later = remaining.iter().filter(|(id, _)| *id > removed_id).map(|(_, places)| &places[..]);
    let influenced = influenced_by(&removed_places, later, rules);
    let before = all_ratings(db)?;

    db.execute("DELETE FROM ratings WHERE rules = ?", [EnumText(rules)])?;
    db.execute(
        "INSERT INTO ratings SELECT * FROM earlier_ratings WHERE rules = ?",
        [EnumText(rules)],
    )?;
    for (_, places) in &remaining {
        rate(db, rules, places)?;
    }
    db.execute("DELETE FROM ratings WHERE instr(player_id || name, ?) = 1", [PSEUDONYM_PREFIX])?;

    // Up to schema version 4, unranking erased the name from the results. Recomputing from those
    // gives other numbers even for players whom the removed match never touched.
    let mut put_back = db.prepare(&format!(
        "UPDATE ratings SET rating = ?5, uncertainty = ?6 WHERE {}",
        RatingKey::CONDITION
    ))?;
    for (key, old) in before.iter().filter(|(key, _)| !influenced.contains(key)) {
        let (player_id, kind, name, rules) = key.params();
        put_back.execute((player_id, kind, name, rules, old.rating, old.uncertainty))?;
    }
    Ok(true)
}

/// Deletes the ratings under `name` that belong to no account. Returns how many there were.
pub fn remove_name(db: &Connection, name: &str) -> rusqlite::Result<usize> {
    let pseudonym = new_pseudonym();
    edit_results(db, |player| {
        if player.player_id.is_none() && player.name == name {
            player.name.clone_from(&pseudonym);
        }
    })?;
    db.execute("UPDATE earlier_ratings SET name = ? WHERE name = ?", [&pseudonym, name])?;
    db.execute("DELETE FROM ratings WHERE player_id = '' AND name = ?", [name])
}

/// Deletes the ratings of a player and of their AIs. Returns how many there were.
pub fn remove_player(db: &Connection, player_id: &PlayerId) -> rusqlite::Result<usize> {
    let pseudonym = PlayerId::from(new_pseudonym());
    edit_results(db, |player| {
        if player.player_id.as_ref() == Some(player_id) {
            player.player_id = Some(pseudonym.clone());
        }
    })?;
    db.execute("DELETE FROM ratings WHERE player_id = ?", [player_id.as_str()])
}

/// The matches of someone who is unranked stay in the results under a pseudonym, so that their
/// rivals' ratings come out the same whenever they are recomputed.
fn new_pseudonym() -> String {
    format!("{PSEUDONYM_PREFIX}{}", random::id())
}

/// Applies `edit` to every player in the log of rated matches.
fn edit_results(db: &Connection, edit: impl Fn(&mut Player)) -> rusqlite::Result<()> {
    for (id, before) in results(db)? {
        let mut places = before.clone();
        places.iter_mut().filter_map(|place| place.player.as_mut()).for_each(&edit);
        if places != before {
            db.execute(
                "UPDATE results SET places = ? WHERE id = ?",
                params![to_column(&places), id],
            )?;
        }
    }
    Ok(())
}

/// The players of `first`, and everyone who met one of them in a `later` match, transitively.
fn influenced_by<'a>(
    first: &'a [Place],
    later: impl Iterator<Item = &'a [Place]>,
    rules: Ruleset,
) -> HashSet<RatingKey> {
    let players = |places: &'a [Place]| {
        places
            .iter()
            .filter_map(|place| place.player.as_ref())
            .map(move |player| RatingKey::of(player, rules))
    };
    let mut influenced: HashSet<_> = players(first).collect();
    for places in later {
        if players(places).any(|player| influenced.contains(&player)) {
            influenced.extend(players(places));
        }
    }
    influenced
}

fn all_ratings(db: &Connection) -> rusqlite::Result<Vec<(RatingKey, WengLinRating)>> {
    db.prepare("SELECT * FROM ratings")?
        .query_map([], |row| Ok((RatingKey::decode(row)?, decode_rating(row)?)))?
        .collect()
}

fn decode_rating(row: &Row<'_>) -> rusqlite::Result<WengLinRating> {
    Ok(WengLinRating { rating: row.get("rating")?, uncertainty: row.get("uncertainty")? })
}

/// The column of `ratings` that counts `place`, which is one of the `places` of a match.
pub fn tally_column(place: &Place, places: &[Place]) -> &'static str {
    let firsts = places.iter().filter(|place| place.number == 1).count();
    match (place.number, firsts) {
        (1, 1) => "wins",
        (1, _) => "draws",
        _ => "losses",
    }
}

/// The log of rated matches, with the id of each entry. It begins with schema version 2.
pub fn results(db: &Connection) -> rusqlite::Result<Vec<(i64, Vec<Place>)>> {
    db.prepare("SELECT id, places FROM results ORDER BY id")?
        .query_map([], decode_result)?
        .collect()
}

fn results_of(db: &Connection, rules: Ruleset) -> rusqlite::Result<Vec<(i64, Vec<Place>)>> {
    let mut query = db.prepare("SELECT id, places FROM results WHERE rules = ? ORDER BY id")?;
    query.query_map([EnumText(rules)], decode_result)?.collect()
}

fn decode_result(row: &Row<'_>) -> rusqlite::Result<(i64, Vec<Place>)> {
    Ok((row.get(0)?, convert_all(row.get::<_, Json<Vec<PlaceJson>>>(1)?.0)))
}

fn to_column(places: &[Place]) -> Json<Vec<PlaceJson>> {
    Json(convert_all(places.iter().cloned()))
}

/// Rates one match. A player with no name counts as a newcomer, whose rating is not kept.
fn rate(db: &Connection, rules: Ruleset, places: &[Place]) -> rusqlite::Result<()> {
    let rating_of = |place: &Place| {
        place.player.as_ref().map(|player| current(db, &RatingKey::of(player, rules)))
    };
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

    for (place, new) in places.iter().zip(after.iter().flatten()) {
        let Some(player) = &place.player else { continue };
        let key = RatingKey::of(player, rules);
        let (player_id, kind, name, rules) = key.params();
        let tally = tally_column(place, places);
        db.prepare_cached(&format!(
            "INSERT INTO ratings (player_id, kind, name, rules, rating, uncertainty, games, {tally})
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, 1, 1)
             ON CONFLICT DO UPDATE
             SET rating = ?5, uncertainty = ?6, games = games + 1, {tally} = {tally} + 1"
        ))?
        .execute((player_id, kind, name, rules, new.rating, new.uncertainty))?;
    }
    Ok(())
}

/// A player's rating, or that of a newcomer.
fn current(db: &Connection, key: &RatingKey) -> rusqlite::Result<WengLinRating> {
    db.prepare_cached(&format!("SELECT * FROM ratings WHERE {}", RatingKey::CONDITION))?
        .query_one(key.params(), decode_rating)
        .optional()
        .map(Option::unwrap_or_default)
}
