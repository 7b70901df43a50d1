//! Deletes old games, and frees their space.

use std::time::Duration;

use rusqlite::{Connection, named_params};
use snake_shared::{engine::GameKind, ids::GameId};

use super::{connection::StoreAdmin, removal::delete_rows};
use crate::{column::is_of_kind, error::StoreFileError, header::Header, schema};

/// The turns that one transaction deletes. That takes only a few milliseconds, because a relay's
/// writes wait for it.
const TURNS_PER_COMMIT: u32 = 5000;
/// Deleting a game's other rows takes about as long as deleting this many turns.
const TURNS_PER_GAME: u32 = 20;
/// The pause between transactions. A waiting SQLite writer polls instead of queueing, so without a
/// pause the relay could starve.
const PAUSE: Duration = Duration::from_millis(10);
/// The value of `PRAGMA auto_vacuum` that means incremental.
const INCREMENTAL_VACUUM: u32 = 2;

/// Which finished games to keep. A game is kept if any one of the fields keeps it.
pub struct PruneRule {
    /// Keeps the games that began at or after this Unix time in milliseconds.
    pub keep_since: Option<i64>,
    /// Keeps this many of the newest games.
    pub keep_newest: u32,
    /// Keeps this many of each ranking's best. `None` keeps every ranked game and rated match.
    pub keep_best: Option<u32>,
}

/// What a rule would do.
#[derive(Default)]
pub struct PrunePlan {
    /// The id and the number of turns of each game to delete, oldest first.
    pub games: Vec<(GameId, u32)>,
    /// How many games are kept only because they are ranked.
    pub kept_as_ranked: usize,
    /// How many games are kept only because they are not over.
    pub kept_as_running: usize,
    /// How many games are kept only because they belong to an event.
    pub kept_for_events: usize,
}

impl StoreAdmin {
    /// Works out what `rule` would delete, and changes nothing. An older store is migrated in a
    /// transaction that is then rolled back.
    pub fn plan_prune(&self, rule: &PruneRule) -> Result<PrunePlan, StoreFileError> {
        self.run(|db| {
            let version = Header::read(db)?.version;
            let never_committed = db.unchecked_transaction()?;
            schema::migrate_tables(&never_committed, version)?;
            Ok(plan(&never_committed, rule)?)
        })
    }

    /// Deletes the games of `plan`, and shrinks the file. The ratings stay as they are.
    pub fn prune(&self, plan: &PrunePlan) -> Result<(), StoreFileError> {
        let mut games = plan.games.iter().peekable();
        while games.peek().is_some() {
            self.commit(|db| {
                let mut work = 0;
                while work < TURNS_PER_COMMIT
                    && let Some((game_id, turns)) = games.next()
                {
                    delete_rows(db, game_id)?;
                    work += turns + TURNS_PER_GAME;
                }
                release_free_pages(db)
            })?;
            std::thread::sleep(PAUSE);
        }
        self.shrink()
    }

    /// Gives the space of all deleted games back to the disk.
    fn shrink(&self) -> Result<(), StoreFileError> {
        self.run(|db| {
            let number = |pragma| db.pragma_query_value(None, pragma, |row| row.get::<_, u32>(0));
            if number("auto_vacuum")? == INCREMENTAL_VACUUM {
                release_free_pages(db)?;
            } else if number("freelist_count")? > 0 {
                // A file that schema version 1 created has no incremental vacuum until it is
                // rewritten.
                db.pragma_update(None, "auto_vacuum", INCREMENTAL_VACUUM)?;
                db.execute_batch("VACUUM")?;
            }
            // The passive checkpoint does most of the work without blocking a relay. The second one
            // blocks it, but only to truncate the WAL.
            db.execute_batch("PRAGMA wal_checkpoint(PASSIVE); PRAGMA wal_checkpoint(TRUNCATE)")?;
            Ok(())
        })
    }
}

fn plan(db: &Connection, rule: &PruneRule) -> rusqlite::Result<PrunePlan> {
    let is_classic = is_of_kind(GameKind::Classic);
    let mut query = db.prepare(&format!(
        "SELECT game_id, turn, end_reason IS NULL,
             EXISTS (SELECT 1 FROM attempts WHERE game_id = old.game_id)
                 OR EXISTS (SELECT 1 FROM duels WHERE game_id = old.game_id),
                ranked_as NOTNULL AND (:best IS NULL OR ({is_classic} AND place <= :best))
         FROM (SELECT id, game_id, turn, end_reason, ranked_as, rules, started_at,
                      row_number() OVER (ORDER BY id DESC) AS age,
                      row_number() OVER (PARTITION BY ranked_as, rules
                                         ORDER BY score DESC, turn, id) AS place
               FROM games) AS old
         WHERE age > :newest AND (:since IS NULL OR started_at < :since)
         ORDER BY id"
    ))?;
    let mut rows = query.query(named_params! {
        ":best": rule.keep_best,
        ":newest": rule.keep_newest,
        ":since": rule.keep_since,
    })?;
    let mut plan = PrunePlan::default();
    while let Some(row) = rows.next()? {
        let (game_id, turns, is_running, is_of_event, is_kept_as_ranked): (String, u32, _, _, _) =
            row.try_into()?;
        if is_running {
            plan.kept_as_running += 1;
        } else if is_of_event {
            plan.kept_for_events += 1;
        } else if is_kept_as_ranked {
            plan.kept_as_ranked += 1;
        } else {
            plan.games.push((game_id.into(), turns));
        }
    }
    Ok(plan)
}

/// Returns free pages to the file system. The pragma frees one for each row that is read from it.
fn release_free_pages(db: &Connection) -> rusqlite::Result<()> {
    db.pragma_query(None, "incremental_vacuum", |_| Ok(()))
}
