//! The schema version and the marker, which share SQLite's `user_version`.
//!
//! SQLite applies whatever write-ahead log (WAL) lies beside a file. If the file has been swapped
//! for a backup, that corrupts it. The marker detects this: after each checkpoint, the next commit
//! writes a new random marker, and records the previous one in the table `previous_mark`. A WAL
//! belongs to a file only if the file itself has one of those two markers.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom},
};

use rusqlite::{Connection, ErrorCode};
use snake_system::random;

const VERSION_BITS: u32 = 8;
/// The marker has the remaining bits of a positive 32-bit number.
const MARKER_BITS: u32 = 31 - VERSION_BITS;
/// The byte offset of `user_version` in an SQLite file.
const OFFSET: u64 = 60;

/// A random number that tells one state of the file from another. It is 0 in schema version 1.
pub type Marker = u32;

#[derive(Clone, Copy)]
pub struct Header {
    pub version: usize,
    pub marker: Marker,
}

impl Header {
    /// Reads the header as of the latest commit, which may still be in the WAL.
    pub fn read(db: &Connection) -> rusqlite::Result<Self> {
        let bits = db.pragma_query_value(None, "user_version", |row| row.get(0));
        bits.map(i32::cast_unsigned).map(Self::from_bits)
    }

    pub fn write(self, db: &Connection) -> rusqlite::Result<()> {
        db.pragma_update(None, "user_version", self.marker << VERSION_BITS | self.version as u32)
    }

    fn from_bits(bits: u32) -> Self {
        Self { version: (bits % (1 << VERSION_BITS)) as usize, marker: bits >> VERSION_BITS }
    }
}

/// The marker in the file itself, ignoring its WAL, or `None` if the file is too short to have one.
pub fn marker_in(mut file: &File) -> Option<Marker> {
    let mut bytes = [0; 4];
    file.seek(SeekFrom::Start(OFFSET)).and_then(|_| file.read_exact(&mut bytes)).ok()?;
    Some(Header::from_bits(u32::from_be_bytes(bytes)).marker)
}

/// Writes a new marker, as part of the transaction that is open.
pub fn renew_marker(db: &Connection) -> rusqlite::Result<Marker> {
    let header = Header::read(db)?;
    let marker = random::number() % (1 << MARKER_BITS);
    db.execute("UPDATE previous_mark SET mark = ?", [header.marker])?;
    Header { marker, ..header }.write(db).map(|()| marker)
}

/// Whether the WAL through which `db` reads was written for `file`.
pub fn wal_belongs_to(db: &Connection, file: &File) -> rusqlite::Result<bool> {
    let compare = || {
        // While this transaction is open, no later commit can be checkpointed into the file.
        let snapshot = db.unchecked_transaction()?;
        let latest = Header::read(&snapshot)?.marker;
        let in_file = marker_in(file);
        let previous =
            || snapshot.query_one("SELECT mark FROM previous_mark", [], |row| row.get(0));
        Ok(in_file == Some(latest) || in_file == Some(previous()?))
    };
    compare().or_else(|error: rusqlite::Error| match error.sqlite_error_code() {
        // Reading one file through another file's WAL causes these errors.
        None | Some(ErrorCode::Unknown | ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
            Ok(false)
        }
        Some(_) => Err(error),
    })
}
