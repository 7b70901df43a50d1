//! The schema's version and the store's mark, which share SQLite's `user_version`.
//!
//! SQLite applies whatever log lies beside a file, even when the file has been swapped for a
//! backup, which corrupts it. So each time the log has been folded into the file, the next commit
//! writes a new random mark and notes the previous one. A log belongs to a file that has either.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom},
};

use rusqlite::{Connection, ErrorCode};
use snake_system::random;

const VERSION_BITS: u32 = 8;
/// All that is left of a positive 32-bit number.
const MARK_BITS: u32 = 31 - VERSION_BITS;
/// Where SQLite's file format keeps `user_version`.
const OFFSET: u64 = 60;

/// A random number that tells one state of the file from another. In version 1 it is 0.
pub type Mark = u32;

#[derive(Clone, Copy)]
pub struct Header {
    pub version: usize,
    pub mark: Mark,
}

impl Header {
    /// As of the latest commit, which may be in the log.
    pub fn read(db: &Connection) -> rusqlite::Result<Self> {
        let bits = db.pragma_query_value(None, "user_version", |row| row.get(0));
        bits.map(i32::cast_unsigned).map(Self::from_bits)
    }

    pub fn write(self, db: &Connection) -> rusqlite::Result<()> {
        db.pragma_update(None, "user_version", self.mark << VERSION_BITS | self.version as u32)
    }

    fn from_bits(bits: u32) -> Self {
        Self { version: (bits % (1 << VERSION_BITS)) as usize, mark: bits >> VERSION_BITS }
    }
}

/// The mark in the file itself, whatever its log says. `None` if it is too short to have one.
pub fn mark_in(mut file: &File) -> Option<Mark> {
    let mut bytes = [0; 4];
    file.seek(SeekFrom::Start(OFFSET)).and_then(|_| file.read_exact(&mut bytes)).ok()?;
    Some(Header::from_bits(u32::from_be_bytes(bytes)).mark)
}

/// Writes a new mark, as part of the transaction that is open.
pub fn renew_mark(db: &Connection) -> rusqlite::Result<Mark> {
    let header = Header::read(db)?;
    let mark = random::number() % (1 << MARK_BITS);
    db.execute("UPDATE previous_mark SET mark = ?", [header.mark])?;
    Header { mark, ..header }.write(db).map(|()| mark)
}

/// Whether the log through which `db` reads was written for `file`.
pub fn log_belongs_to(db: &Connection, file: &File) -> rusqlite::Result<bool> {
    let compare = || {
        // While this is open, nothing later than it can be folded into the file.
        let snapshot = db.unchecked_transaction()?;
        let (latest, in_file) = (Header::read(&snapshot)?.mark, mark_in(file));
        let previous = || snapshot.query_one("SELECT mark FROM previous_mark", [], |r| r.get(0));
        Ok(in_file == Some(latest) || in_file == Some(previous()?))
    };
    compare().or_else(|error: rusqlite::Error| match error.sqlite_error_code() {
        // What comes of reading one file through another's log.
        None | Some(ErrorCode::Unknown | ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
            Ok(false)
        }
        Some(_) => Err(error),
    })
}
