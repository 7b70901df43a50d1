//! Saved games, in SQLite. One connection writes, and reads run on the blocking pool.

pub mod care;
mod column;
mod fault;
mod header;
mod health;
mod open;
mod ratings;
mod read;
mod read_connection;
mod rows;
mod schema;
mod search;
mod write;
mod write_connection;
mod writer;

use std::path::Path;

use self::{fault::FILE_NAME, write_connection::WriteConnection, writer::Writer};
pub use self::{
    fault::{Fault, StoreError},
    health::Health,
    read::Reader,
    read_connection::ReadConnection,
    rows::{Change, GameRow, GameUpdate, Receipt},
    search::{FoundGame, Selection},
};

/// The open `games.sqlite`: a connection that writes it, and two that read it.
pub struct Store {
    writer: Writer,
    /// For what a room or a player is waiting on. No query here takes long.
    pub reads: ReadConnection,
    /// For whole games and searches, which are slow, and some of which any watcher may ask for.
    pub exports: ReadConnection,
    pub health: Health,
}

impl Store {
    /// Opens the store in `folder`, and names the rooms whose games move by themselves.
    pub fn open(folder: &Path) -> Result<(Self, Vec<String>), StoreError> {
        let path = folder.join(FILE_NAME);
        Self::open_file(&path).map_err(|fault| StoreError { path, fault })
    }

    fn open_file(path: &Path) -> Result<(Self, Vec<String>), Fault> {
        let db = WriteConnection::open(path)?;
        let reader = open::for_reading(path)?;
        let moving_rooms = Reader(&reader).rooms_with_a_clock()?;
        let health = Health::default();
        let reads = ReadConnection::new(reader, health.clone());
        let exports = ReadConnection::new(open::for_reading(path)?, health.clone());
        let writer = Writer::start(db, health.clone())?;
        Ok((Self { writer, reads, exports, health }, moving_rooms))
    }

    /// Returns once `change` would survive the death of this process.
    pub async fn save(&self, change: Change) -> Result<(), Fault> {
        self.writer.save(change).await
    }

    /// Finishes the queued writes and folds the log into the file.
    pub async fn close(&self) {
        self.reads.close().await;
        self.exports.close().await;
        self.writer.close().await;
    }
}
