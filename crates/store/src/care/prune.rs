//! Deleting old games, and giving their space back.

use std::time::Duration;

use rusqlite::{Connection, named_params};

use super::{removal::delete_rows, session::Caretaker};
use crate::{fault::StoreError, header::Header, schema};

/// The turns that one transaction deletes: a few milliseconds' work, since a relay may be waiting.
const TURNS_PER_COMMIT: u32 = 5000;
/// A game's own rows cost about as much as this many turns.
const TURNS_PER_GAME: u32 = 20;
/// SQLite has no queue for writers: one that waits only tries again now and then.
const PAUSE: Duration = Duration::from_millis(10);
const INCREMENTAL_VACUUM: u32 = 2;

/// Which finished games to keep. One that any part of the rule keeps is kept.
pub struct PruneRule {
    /// Unix time in milliseconds.
    pub keep_since: Option<i64>,
    pub keep_newest: u32,
    /// How many of each ranking's best; `None` for every ranked game and rated match.
    pub keep_best: Option<u32>,
}

/// What a rule would do.
#[derive(Default)]
pub struct PrunePlan {
    /// The id and the number of turns of each game to delete, oldest first.
    pub games: Vec<(String, u32)>,
    /// The games that only their ranking keeps.
    pub kept_as_ranked: usize,
    /// The games that are kept only because they are not over.
    pub kept_as_running: usize,
}

impl Caretaker {
    /// Changes nothing, even in an older store, which it sees as it will be once migrated.
    pub fn plan_prune(&self, rule: &PruneRule) -> Result<PrunePlan, StoreError> {
        self.run(|db| {
            let version = Header::read(db)?.version;
            let never_committed = db.unchecked_transaction()?;
            schema::migrate_tables(&never_committed, version)?;
            Ok(plan(&never_committed, rule)?)
        })
    }

    /// Deletes the games of `plan`, and shrinks the file. The ratings stay as they are.
    pub fn prune(&self, plan: &PrunePlan) -> Result<(), StoreError> {
        let mut games = plan.games.iter().peekable();
        while games.peek().is_some() {
            self.commit(|db| {
                let mut work = 0;
                while let Some((game_id, turns)) = games.next_if(|_| work < TURNS_PER_COMMIT) {
                    delete_rows(db, &game_id.as_str().into())?;
                    work += turns + TURNS_PER_GAME;
                }
                release_free_pages(db)
            })?;
            std::thread::sleep(PAUSE);
        }
        self.shrink()
    }

    /// Gives the space of all deleted games back to the disk.
    fn shrink(&self) -> Result<(), StoreError> {
        self.run(|db| {
            let number = |pragma| db.pragma_query_value(None, pragma, |row| row.get::<_, u32>(0));
            if number("auto_vacuum")? == INCREMENTAL_VACUUM {
                release_free_pages(db)?;
            } else if number("freelist_count")? > 0 {
                // A file that version 1 made has to be written anew, once.
                db.pragma_update(None, "auto_vacuum", INCREMENTAL_VACUUM)?;
                db.execute_batch("VACUUM")?;
            }
            // The first does the work without holding up a relay, which the second does hold up.
            Ok(db
                .execute_batch("PRAGMA wal_checkpoint(PASSIVE); PRAGMA wal_checkpoint(TRUNCATE)")?)
        })
    }
}

fn plan(db: &Connection, rule: &PruneRule) -> rusqlite::Result<PrunePlan> {
    let mut query = db.prepare(
        "SELECT game_id, turn, end_reason IS NULL,
                ranked_as NOTNULL AND (:best IS NULL OR (rules = 'classic' AND place <= :best))
         FROM (SELECT id, game_id, turn, end_reason, ranked_as, rules, started_at,
                      row_number() OVER (ORDER BY id DESC) AS age,
                      row_number() OVER (PARTITION BY ranked_as ORDER BY score DESC, turn, id) AS place
               FROM games)
         WHERE age > :newest AND (:since IS NULL OR started_at < :since)
         ORDER BY id",
    )?;
    let mut rows = query.query(
        named_params! { ":best": rule.keep_best, ":newest": rule.keep_newest, ":since": rule.keep_since },
    )?;
    let mut plan = PrunePlan::default();
    while let Some(row) = rows.next()? {
        match (row.get(2)?, row.get(3)?) {
            (true, _) => plan.kept_as_running += 1,
            (_, true) => plan.kept_as_ranked += 1,
            _ => plan.games.push((row.get(0)?, row.get(1)?)),
        }
    }
    Ok(plan)
}

/// The pragma frees one page for each row that is read from it.
fn release_free_pages(db: &Connection) -> rusqlite::Result<()> {
    db.pragma_query(None, "incremental_vacuum", |_| Ok(()))
}
