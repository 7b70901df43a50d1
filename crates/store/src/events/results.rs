//! What a game does to its event. All of this runs in the transaction that saves the game, so no
//! result is lost or counted twice.

use rusqlite::{Connection, named_params, params};
use snake_events::{Attempt, Format, Outcome};
use snake_game::refusal::Refusal;
use snake_shared::ids::{EventName, GameId};
use snake_system::clock::unix_ms;

use super::IS_CLOSED;
use crate::{
    StoreError,
    change::GameUpdate,
    column::Json,
    json::{OutcomeJson, PlayerJson},
    read::Reader,
};

/// Refuses a new attempt at a race that has closed, or by an entrant who has none left.
pub fn check(db: &Connection, update: &GameUpdate) -> Result<Result<(), Refusal>, StoreError> {
    let (Some(name), Some(entrant)) = (update.event(), &update.entrant) else { return Ok(Ok(())) };
    let store = Reader(db);
    if update.turn > 0 || store.room_of_game(&update.snapshot.game_id)?.is_some() {
        return Ok(Ok(()));
    }
    let Some(event) = store.event_settings(name)? else { return Ok(Err(Refusal::no_event(name))) };
    let used: u32 = db
        .prepare_cached("SELECT count(*) FROM attempts WHERE event = ? AND entrant = ?")?
        .query_one([name.as_str(), &entrant.id.0], |row| row.get(0))?;
    Ok(event.refuse_once_closed(unix_ms()).and(match event.format {
        Format::Race(race) if used < race.attempts_allowed => Ok(()),
        Format::Race(race) => {
            Err(Refusal::NoAttempts { event: name.clone(), allowed: race.attempts_allowed })
        }
        Format::League(_) => Err(Refusal::no_event(name)),
    }))
}

/// Enters a game that has just been added as an attempt, or as the match of its room's duel.
pub fn link(db: &Connection, update: &GameUpdate) -> rusqlite::Result<()> {
    let Some(event) = update.event() else { return Ok(()) };
    let game_id = &update.snapshot.game_id;
    if let Some(entrant) = update.entrant.clone() {
        let attempt = Attempt { entrant, game_id: Some(game_id.clone()), score: 0, steps: 0 };
        return add_attempt(db, event, &attempt);
    }
    db.prepare_cached("UPDATE duels SET game_id = ? WHERE room = ? AND outcome IS NULL")?
        .execute([game_id.as_str(), &update.snapshot.room])
        .map(drop)
}

/// Records an attempt's progress, or a duel's result. Nothing counts once the event has closed.
pub fn record(db: &Connection, update: &GameUpdate) -> rusqlite::Result<()> {
    let Some(event) = update.event() else { return Ok(()) };
    let game_id = update.snapshot.game_id.as_str();
    if let Some(entrant) = &update.entrant {
        db.prepare_cached(
            "UPDATE attempts SET player = :player,
                score = iif(:is_open, :score, score), steps = iif(:is_open, :steps, steps)
             WHERE game_id = :game_id",
        )?
        .execute(named_params! {
            ":player": Json(PlayerJson::from(entrant.player.clone())),
            ":is_open": is_open(db, event)?,
            ":score": update.score,
            ":steps": update.turn,
            ":game_id": game_id,
        })?;
        if update.snapshot.end_reason.is_some() {
            db.prepare_cached("UPDATE attempts SET is_over = TRUE WHERE game_id = ?")?
                .execute([game_id])?;
        }
    } else if let Some(result) = update.duel_result {
        let outcome = if is_open(db, event)? { Outcome::Decided(result) } else { Outcome::Void };
        db.prepare_cached(
            "UPDATE duels SET outcome = ?, decided_at = ? WHERE game_id = ? AND outcome IS NULL",
        )?
        .execute(params![Json(OutcomeJson::from(outcome)), unix_ms(), game_id])?;
    }
    Ok(())
}

fn is_open(db: &Connection, event: &EventName) -> rusqlite::Result<bool> {
    db.prepare_cached(&format!("SELECT 1 FROM events WHERE name = :name AND NOT {IS_CLOSED}"))?
        .exists(named_params! {":name": event.as_str(), ":now": unix_ms()})
}

/// Forgets a deleted game. An attempt is given back, a duel keeps any result, and one that has
/// none is played again.
pub fn unlink(db: &Connection, game_id: &GameId) -> rusqlite::Result<()> {
    for sql in [
        "DELETE FROM attempts WHERE game_id = ?",
        "UPDATE duels SET game_id = NULL WHERE game_id = ?",
    ] {
        db.prepare_cached(sql)?.execute([game_id.as_str()])?;
    }
    Ok(())
}

pub(super) fn add_attempt(
    db: &Connection,
    event: &EventName,
    Attempt { entrant, game_id, score, steps }: &Attempt,
) -> rusqlite::Result<()> {
    db.prepare_cached("INSERT INTO attempts VALUES (?, ?, ?, ?, ?, ?, ?)")?
        .execute(params![
            event.as_str(),
            entrant.id.0,
            Json(PlayerJson::from(entrant.player.clone())),
            game_id.as_ref().map(GameId::as_str),
            score,
            steps,
            game_id.is_none(),
        ])
        .map(drop)
}
