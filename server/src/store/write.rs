//! The writing thread. Changes that queue up while it commits share the next transaction.

use std::sync::mpsc;

use parking_lot::Mutex;
use rusqlite::{Connection, OptionalExtension, params};
use tokio::sync::oneshot;

use super::{
    column::{Json, Word},
    fault::Fault,
    ratings,
    rows::{Change, GameRow, GameUpdate, Receipt},
};
use crate::time::unix_ms;

const MAX_CHANGES_PER_COMMIT: usize = 256;
/// Far longer than a forwarded call is retried for.
const RECEIPT_LIFETIME_MS: i64 = 5 * 60 * 1000;

/// What the writing thread is asked to do, with where to answer.
pub enum Job {
    Save(Change, oneshot::Sender<Result<(), Fault>>),
    Close(oneshot::Sender<()>),
}

/// Why the latest write failed, if it did.
#[derive(Default)]
pub struct Health(Mutex<Option<Fault>>);

impl Health {
    pub fn trouble(&self) -> Option<Fault> {
        self.0.lock().clone()
    }

    /// Logs only a change of health, so that a full disk does not flood the log as well.
    fn report(&self, outcome: &Result<(), Fault>) {
        let mut trouble = self.0.lock();
        match (&*trouble, outcome) {
            (None, Err(fault)) => tracing::error!("the store {fault}"),
            (Some(_), Ok(())) => tracing::info!("the store can be written again"),
            _ => {}
        }
        *trouble = outcome.clone().err();
    }
}

pub fn serve(mut db: Connection, queue: &mpsc::Receiver<Job>, health: &Health) {
    let mut receipts_pruned_at = 0;
    while let Ok(first) = queue.recv() {
        let (mut changes, mut callers, mut closer) = (Vec::new(), Vec::new(), None);
        for job in std::iter::once(first).chain(queue.try_iter()).take(MAX_CHANGES_PER_COMMIT) {
            match job {
                Job::Save(change, caller) => {
                    changes.push(change);
                    callers.push(caller);
                }
                Job::Close(done) => closer = Some(done),
            }
        }
        if !changes.is_empty() {
            let outcome = match health.trouble() {
                // Writing on could spread the damage.
                Some(damage @ Fault::Damaged(_)) => Err(damage),
                _ => commit(&mut db, &changes, &mut receipts_pruned_at).map_err(Fault::from),
            };
            health.report(&outcome);
            for caller in callers {
                caller.send(outcome.clone()).ok();
            }
        }
        if let Some(done) = closer {
            drop(db);
            done.send(()).ok();
            return;
        }
    }
}

fn commit(db: &mut Connection, changes: &[Change], pruned_at: &mut i64) -> rusqlite::Result<()> {
    let transaction = db.transaction()?;
    for change in changes {
        for update in &change.games {
            update_game(&transaction, update)?;
        }
        if let Some(receipt) = &change.receipt {
            add_receipt(&transaction, receipt, pruned_at)?;
        }
    }
    transaction.commit()
}

fn update_game(db: &Connection, update: &GameUpdate) -> rusqlite::Result<()> {
    let row = &update.row;
    let known = db
        .prepare_cached("SELECT id, end_reason IS NOT NULL FROM games WHERE game_id = ?")?
        .query_one([&row.game_id], |found| Ok((found.get(0)?, found.get(1)?)))
        .optional()?;
    let (id, was_over) = match known {
        Some(known) => known,
        None => (add_game(db, row)?, false),
    };
    db.prepare_cached(
        "UPDATE games SET players = ?, turn = ?, score = ?, has_clock = ?, live = ? WHERE id = ?",
    )?
    .execute(params![Json(&row.players), row.turn, row.score, row.has_clock, row.live, id])?;

    let mut add_turn = db.prepare_cached("INSERT OR REPLACE INTO turns VALUES (?, ?, ?)")?;
    let first_turn = row.turn + 1 - update.new_turns.len() as u32;
    for (turn, step) in (first_turn..).zip(&update.new_turns) {
        add_turn.execute(params![id, turn, Json(step)])?;
    }

    if let Some(end_reason) = row.end_reason.filter(|_| !was_over) {
        let (kind, name) = update.ranked_as.as_ref().map(|p| (Word(p.kind), &p.name)).unzip();
        db.prepare_cached(
            "UPDATE games SET end_reason = ?, ranked_as = ?, ranked_name = ? WHERE id = ?",
        )?
        .execute(params![Word(end_reason), kind, name, id])?;
        ratings::update(db, &update.places)?;
    }
    Ok(())
}

fn add_game(db: &Connection, row: &GameRow) -> rusqlite::Result<i64> {
    let id = db
        .prepare_cached(
            "INSERT INTO games (game_id, room, rules, width, height, snakes, seed, seed_chosen,
                                started_at, players, turn, score, has_clock, live)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, '[]', 0, 0, 0, '{}')",
        )?
        .insert(params![
            row.game_id,
            row.room,
            Word(row.rules),
            row.size.width(),
            row.size.height(),
            row.snakes,
            row.seed.get().cast_signed(),
            row.seed_chosen,
            row.started_at,
        ])?;
    db.prepare_cached("INSERT OR REPLACE INTO rooms VALUES (?, ?)")?
        .execute(params![row.room, id])?;
    Ok(id)
}

fn add_receipt(db: &Connection, receipt: &Receipt, pruned_at: &mut i64) -> rusqlite::Result<()> {
    let now = unix_ms();
    if now - *pruned_at > RECEIPT_LIFETIME_MS {
        db.execute("DELETE FROM receipts WHERE at < ?", [now - RECEIPT_LIFETIME_MS])?;
        *pruned_at = now;
    }
    db.prepare_cached("INSERT OR REPLACE INTO receipts VALUES (?, ?, ?)")?.execute(params![
        receipt.call_id,
        receipt.effect,
        now
    ])?;
    Ok(())
}
