//! The schema, and the steps by which a store of any earlier version reaches it.

mod room_names;
mod tallies;

use rusqlite::{Connection, Transaction};

use super::header::Header;

/// "SNAK" in the file's header.
pub const APPLICATION_ID: i64 = 0x534E_414B;
pub const VERSION: usize = MIGRATIONS.len();

/// Step `n` takes the schema from version `n` to `n + 1`. Released steps never change.
const MIGRATIONS: [fn(&Connection) -> rusqlite::Result<()>; 5] = [
    |db| db.execute_batch(include_str!("1.sql")),
    |db| db.execute_batch(include_str!("2.sql")).and_then(|()| room_names::compose(db)),
    |db| db.execute_batch(include_str!("3.sql")).and_then(|()| tallies::count(db)),
    |db| db.execute_batch(include_str!("4.sql")),
    |db| db.execute_batch(include_str!("5.sql")),
];

/// Brings a store of `version` up to date, wholly or not at all.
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

/// The steps alone, for a transaction that may be rolled back.
pub fn migrate_tables(transaction: &Transaction<'_>, version: usize) -> rusqlite::Result<()> {
    MIGRATIONS[version..].iter().try_for_each(|migration| migration(transaction))
}
