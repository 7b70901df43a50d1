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

use tokio::sync::watch;

use self::{fault::FILE_NAME, write_connection::WriteConnection, writer::Writer};
pub use self::{
    fault::{Fault, StoreError},
    health::Health,
    read::Reader,
    read_connection::ReadConnection,
    rows::{Change, GameRow, GameUpdate, Receipt},
    search::{FoundGame, Selection},
};

/// The open `games.sqlite`: a connection that writes it, and three that read it.
pub struct Store {
    writer: Writer,
    /// For what a room or a player is waiting on. No query here takes long.
    pub reads: ReadConnection,
    /// For the slow reads of MCP clients: whole games, reviews and searches.
    pub tool_reads: ReadConnection,
    /// For the slow reads that any viewer may ask for, so that a crowd of them delays no tool.
    pub viewer_reads: ReadConnection,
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
        let tool_reads = ReadConnection::new(open::for_reading(path)?, health.clone());
        let viewer_reads = ReadConnection::new(open::for_reading(path)?, health.clone());
        let writer = Writer::start(db, health.clone())?;
        Ok((Self { writer, reads, tool_reads, viewer_reads, health }, moving_rooms))
    }

    /// Returns once `change` would survive a crash, and if it has a result, a power cut too.
    pub async fn save(&self, change: Change) -> Result<(), Fault> {
        self.writer.save(change).await
    }

    /// Changes within a second of each commit by another process, such as `games delete`.
    pub fn outside_changes(&self) -> watch::Receiver<i64> {
        self.writer.outside_changes()
    }

    /// Finishes the queued writes and folds the log into the file.
    pub async fn close(&self) {
        self.reads.close().await;
        self.tool_reads.close().await;
        self.viewer_reads.close().await;
        self.writer.close().await;
    }
}
