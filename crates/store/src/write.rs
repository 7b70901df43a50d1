//! The statements that save a change.

use rusqlite::{Connection, OptionalExtension, params};
use snake_game::ranking::Standing;
use snake_shared::ids::GameId;
use snake_system::clock::unix_ms;

use super::{
    column::{Json, Word},
    ratings,
    rows::{Change, GameRow, GameUpdate, Receipt},
};

/// Far longer than a forwarded call is retried for.
const RECEIPT_LIFETIME_MS: i64 = 5 * 60 * 1000;

pub fn change(db: &Connection, change: &Change) -> rusqlite::Result<()> {
    change.games.iter().try_for_each(|update| update_game(db, update))?;
    change.receipt.iter().try_for_each(|receipt| add_receipt(db, receipt))
}

/// A write larger than a move's, which shows that there is room again. It is pruned as an old receipt.
pub fn trial(db: &Connection) -> rusqlite::Result<()> {
    db.execute_batch("INSERT OR REPLACE INTO receipts VALUES ('', hex(randomblob(16384)), 0)")
}

/// Deletes the old receipts, unless that was done lately.
pub fn prune_receipts(db: &Connection, pruned_at: &mut i64) -> rusqlite::Result<()> {
    let now = unix_ms();
    if now - *pruned_at > RECEIPT_LIFETIME_MS {
        db.execute("DELETE FROM receipts WHERE at < ?", [now - RECEIPT_LIFETIME_MS])?;
        *pruned_at = now;
    }
    Ok(())
}

fn update_game(db: &Connection, update: &GameUpdate) -> rusqlite::Result<()> {
    let row = &update.row;
    let first_turn = row.turn + 1 - update.new_turns.len() as u32;
    let known = db
        .prepare_cached("SELECT id, end_reason IS NOT NULL FROM games WHERE game_id = ?")?
        .query_one([row.game_id.as_str()], |found| Ok((found.get(0)?, found.get(1)?)))
        .optional()?;
    let (id, was_over) = match known {
        Some(known) => known,
        None if first_turn == row.start_turn() + 1 => (add_game(db, row)?, false),
        // The operator has deleted this finished game, and its room has yet to notice.
        None => return Ok(()),
    };
    db.prepare_cached(
        "UPDATE games SET players = ?, turn = ?, score = ?, has_clock = ?, live = ? WHERE id = ?",
    )?
    .execute(params![Json(&row.players), row.turn, row.score, row.has_clock, row.live, id])?;

    let mut add_turn = db.prepare_cached("INSERT OR REPLACE INTO turns VALUES (?, ?, ?)")?;
    for (turn, step) in (first_turn..).zip(&update.new_turns) {
        add_turn.execute(params![id, turn, Json(step)])?;
    }

    match (row.end_reason, &update.standing) {
        (Some(end_reason), standing) if !was_over => {
            db.prepare_cached("UPDATE games SET end_reason = ? WHERE id = ?")?
                .execute(params![Word(end_reason), id])?;
            rank(db, &row.game_id, standing)
        }
        // Its player has given a name since. One that the operator has unranked stays so.
        (_, Standing::Ranked { player, .. }) => db
            .prepare_cached("UPDATE games SET ranked_name = ? WHERE id = ? AND ranked_as NOTNULL")?
            .execute(params![player.name, id])
            .map(drop),
        _ => Ok(()),
    }
}

fn rank(db: &Connection, game_id: &GameId, standing: &Standing) -> rusqlite::Result<()> {
    let mut enter = db.prepare_cached(
        "UPDATE games SET ranked_as = ?, ranked_name = ?, step_by_step = ? WHERE game_id = ?",
    )?;
    match standing {
        Standing::Unranked => Ok(()),
        Standing::Ranked { player, step_by_step } => enter
            .execute(params![Word(player.kind), player.name, step_by_step, game_id.as_str()])
            .map(drop),
        Standing::Rated(places) => {
            enter.execute(params!["arena", None::<&str>, false, game_id.as_str()])?;
            ratings::add_match(db, game_id, places)
        }
    }
}

fn add_game(db: &Connection, row: &GameRow) -> rusqlite::Result<i64> {
    let id = db
        .prepare_cached(
            "INSERT INTO games (game_id, room, rules, width, height, snakes, seed, seed_chosen,
                                start, started_at, players, turn, score, has_clock, live)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, '[]', 0, 0, 0, '{}')",
        )?
        .insert(params![
            row.game_id.as_str(),
            row.room,
            Word(row.rules),
            row.size.width(),
            row.size.height(),
            row.snakes,
            row.seed.get().cast_signed(),
            row.seed_chosen,
            row.start.as_deref().map(Json),
            row.started_at,
        ])?;
    db.prepare_cached("INSERT OR REPLACE INTO rooms VALUES (?, ?)")?
        .execute(params![row.room, id])?;
    Ok(id)
}

fn add_receipt(db: &Connection, receipt: &Receipt) -> rusqlite::Result<()> {
    db.prepare_cached("INSERT OR REPLACE INTO receipts VALUES (?, ?, ?)")?
        .execute(params![receipt.call_id, receipt.effect, unix_ms()])
        .map(drop)
}
