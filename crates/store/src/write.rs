//! The statements that save a [`Change`]. The caller supplies the transaction.

use rusqlite::{Connection, OptionalExtension, params};
use snake_game::{ranking::RankingResult, refusal::Refusal, snapshot::Snapshot};

use snake_system::clock::unix_ms;

use crate::{
    StoreError,
    change::{Change, GameUpdate, Receipt},
    column::{EnumText, Json},
    events::results,
    json::{PlayerJson, PositionJson, ReceiptJson, SessionJson, StepJson, convert_all},
    ratings,
};

/// How long a receipt is kept. A forwarded call is retried for far less time than this.
const RECEIPT_LIFETIME_MS: i64 = 5 * 60 * 1000;

/// Saves `change`, or writes nothing and returns why its event does not allow it.
pub fn change(db: &Connection, change: &Change) -> Result<Result<(), Refusal>, StoreError> {
    for update in &change.games {
        if let Err(refusal) = results::check(db, update)? {
            return Ok(Err(refusal));
        }
    }
    for update in &change.games {
        update_game(db, update)?;
    }
    if let Some(receipt) = &change.receipt {
        add_receipt(db, receipt)?;
    }
    Ok(Ok(()))
}

/// Tests whether the disk has space again, with a write that is larger than a move's.
///
/// The row is an expired receipt, so [`prune_receipts`] removes it.
pub fn probe(db: &Connection) -> rusqlite::Result<()> {
    db.execute_batch("INSERT OR REPLACE INTO receipts VALUES ('', hex(randomblob(16384)), 0)")
}

/// Deletes expired receipts, at most once in a receipt's lifetime.
pub fn prune_receipts(db: &Connection, pruned_at: &mut i64) -> rusqlite::Result<()> {
    let now = unix_ms();
    if now - *pruned_at > RECEIPT_LIFETIME_MS {
        db.execute("DELETE FROM receipts WHERE at < ?", [now - RECEIPT_LIFETIME_MS])?;
        *pruned_at = now;
    }
    Ok(())
}

fn update_game(db: &Connection, update: &GameUpdate) -> rusqlite::Result<()> {
    let Snapshot { game_id, players, end_reason, session, .. } = &update.snapshot;
    let saved: Option<(i64, bool)> = db
        .prepare_cached("SELECT id, end_reason IS NOT NULL FROM games WHERE game_id = ?")?
        .query_one([game_id.as_str()], |row| row.try_into())
        .optional()?;
    let (id, was_over) = match saved {
        Some(saved) => saved,
        None if update.has_every_turn() => (add_game(db, update)?, false),
        // The operator has deleted this finished game, and its room has not noticed yet.
        None => return Ok(()),
    };

    link_to_players(db, id, update)?;
    results::record(db, update)?;
    let players: Vec<PlayerJson> = convert_all(players.iter().cloned());
    let session = SessionJson::from(session.clone());
    db.prepare_cached(
        "UPDATE games SET players = ?, turn = ?, score = ?, has_clock = ?, live = ? WHERE id = ?",
    )?
    .execute(params![
        Json(players),
        update.turn,
        update.score,
        update.has_clock,
        Json(session),
        id
    ])?;

    let mut add_turn = db.prepare_cached("INSERT OR REPLACE INTO turns VALUES (?, ?, ?)")?;
    for (turn, step) in (update.first_new_turn()..).zip(&update.new_turns) {
        add_turn.execute(params![id, turn, Json(StepJson::from(step.clone()))])?;
    }

    if let Some(end_reason) = end_reason
        && !was_over
    {
        db.prepare_cached("UPDATE games SET end_reason = ? WHERE id = ?")?
            .execute(params![EnumText(end_reason), id])?;
        rank(db, update)?;
    } else if let RankingResult::Ranked { player, .. } = &update.ranking_result {
        // The player has given a name after the end. A game that the operator unranked stays so.
        db.prepare_cached("UPDATE games SET ranked_name = ? WHERE id = ? AND ranked_as NOTNULL")?
            .execute(params![player.name, id])?;
    }
    Ok(())
}

/// Makes `player_games` say who is credited with the game that has this row id.
fn link_to_players(db: &Connection, game: i64, update: &GameUpdate) -> rusqlite::Result<()> {
    // Only a match can lose a player, who leaves its lobby.
    if update.rules.is_match() && update.turn == update.start_turn() {
        db.prepare_cached("DELETE FROM player_games WHERE game = ?")?.execute([game])?;
    }
    for player_id in update.snapshot.players.iter().filter_map(|player| player.player_id.as_ref()) {
        let is_unaided = update.unaided_player.as_ref() == Some(player_id);
        db.prepare_cached(
            "INSERT INTO player_games VALUES (?1, ?2, ?3)
             ON CONFLICT DO UPDATE SET is_unaided = ?3 WHERE is_unaided != ?3",
        )?
        .execute(params![player_id.as_str(), game, is_unaided])?;
    }
    Ok(())
}

/// Enters a game that has just ended in its ranking, or in the ratings.
fn rank(db: &Connection, update: &GameUpdate) -> rusqlite::Result<()> {
    let game_id = &update.snapshot.game_id;
    let mut enter = db.prepare_cached(
        "UPDATE games SET ranked_as = ?, ranked_name = ?, step_by_step = ? WHERE game_id = ?",
    )?;
    match &update.ranking_result {
        RankingResult::Unranked => {}
        RankingResult::Ranked { player, step_by_step } => {
            let ranking = EnumText(player.kind);
            enter.execute(params![ranking, player.name, step_by_step, game_id.as_str()])?;
        }
        RankingResult::Rated(places) => {
            enter.execute(params![ratings::RANKED_AS, None::<&str>, false, game_id.as_str()])?;
            ratings::add_match(db, game_id, update.rules, places)?;
        }
    }
    Ok(())
}

/// Inserts the columns that never change, makes the game its room's latest, and returns its row id.
fn add_game(db: &Connection, update: &GameUpdate) -> rusqlite::Result<i64> {
    let Snapshot { room, game_id, origin, .. } = &update.snapshot;
    let start = origin.start.as_deref().cloned().map(PositionJson::from);
    let id = db
        .prepare_cached(
            "INSERT INTO games (game_id, room, rules, width, height, snakes, seed, seed_chosen,
                                start, started_at, players, turn, score, has_clock, live)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, '[]', 0, 0, 0, '{}')",
        )?
        .insert(params![
            game_id.as_str(),
            room,
            EnumText(update.rules),
            update.size.width(),
            update.size.height(),
            update.snakes,
            origin.seed.get().cast_signed(),
            origin.seed_chosen,
            start.map(Json),
            origin.started_at,
        ])?;
    db.prepare_cached("INSERT OR REPLACE INTO rooms VALUES (?, ?)")?.execute(params![room, id])?;
    results::link(db, update)?;
    Ok(id)
}

fn add_receipt(db: &Connection, receipt: &Receipt) -> rusqlite::Result<()> {
    let outcome = Json(ReceiptJson::from(&receipt.outcome));
    db.prepare_cached("INSERT OR REPLACE INTO receipts VALUES (?, ?, ?)")?.execute(params![
        receipt.call_id,
        outcome,
        unix_ms()
    ])?;
    Ok(())
}
