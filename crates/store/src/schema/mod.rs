//! The schema, and the migrations from every earlier version.

mod room_names;
mod tallies;

use rusqlite::{Connection, Transaction};

use crate::header::Header;

/// The bytes "SNAK", which identify a store in the header of an SQLite file.
pub const APPLICATION_ID: i64 = 0x534E_414B;
pub const VERSION: usize = MIGRATIONS.len();

/// Migration `n` takes the schema from version `n` to `n + 1`. A released migration never changes.
const MIGRATIONS: [fn(&Connection) -> rusqlite::Result<()>; 9] = [
    |db| db.execute_batch(include_str!("1.sql")),
    |db| db.execute_batch(include_str!("2.sql")).and_then(|()| room_names::compose(db)),
    |db| db.execute_batch(include_str!("3.sql")).and_then(|()| tallies::count(db)),
    |db| db.execute_batch(include_str!("4.sql")),
    |db| db.execute_batch(include_str!("5.sql")),
    |db| db.execute_batch(include_str!("6.sql")),
    |db| db.execute_batch(include_str!("7.sql")),
    // No table changes. From version 8 on, `games.start` can hold a match, which a reader of
    // version 7 would report as a damaged game.
    |_| Ok(()),
    |db| db.execute_batch(include_str!("9.sql")),
];

/// Brings a store of `version` up to date, in one transaction.
pub fn migrate(db: &mut Connection, version: usize) -> rusqlite::Result<()> {
    if version == VERSION {
        return Ok(());
    }
    let transaction = db.transaction()?;
    migrate_tables(&transaction, version)?;
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    Header { version: VERSION, ..Header::read(&transaction)? }.write(&transaction)?;
    transaction.commit()
}

/// Runs the migrations without updating the header, for a caller that will roll them back.
pub fn migrate_tables(transaction: &Transaction<'_>, version: usize) -> rusqlite::Result<()> {
    MIGRATIONS[version..].iter().try_for_each(|migration| migration(transaction))
}
