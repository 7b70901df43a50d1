//! Saved games, players, events, rankings and ratings, in one SQLite file.
//!
//! The relay uses a [`Store`], which writes on a thread of its own and reads on the blocking pool.
//! The operator's commands use [`admin`], from another process.
//!
//! ```
//! use snake_store::Store;
//!
//! # tokio::runtime::Builder::new_current_thread().build()?.block_on(async {
//! let folder = tempfile::tempdir()?;
//! let (store, rooms_to_resume) = Store::open(folder.path())?;
//! assert!(rooms_to_resume.is_empty());
//!
//! let latest = store.reads.run(|reader| reader.latest_game("main")).await?;
//! assert!(latest.is_none());
//! store.close().await;
//! # anyhow::Ok(())
//! # })?;
//! # anyhow::Ok(())
//! ```
//!
//! A room saves its game as a [`GameUpdate`] in a [`Change`], and gets it back with a
//! [`GameLoader`].

mod accounts;
pub mod admin;
mod change;
mod column;
mod edit;
mod error;
mod events;
mod game_row;
mod header;
mod health;
mod json;
mod loader;
mod open;
mod profile;
mod rankings;
mod ratings;
mod read;
mod read_connection;
mod schema;
mod search;
mod write;
mod write_connection;
mod writer;

use std::path::Path;

use snake_game::refusal::Refusal;
use tokio::sync::watch;

pub use self::{
    accounts::AccountEdit,
    change::{Change, GameUpdate, Receipt},
    edit::Edit,
    error::{StoreError, StoreFileError},
    events::{EventEdit, UnfinishedGame},
    game_row::GameRow,
    health::Health,
    loader::GameLoader,
    read::Reader,
    read_connection::ReadConnection,
    search::{FoundGame, Selection},
};
use self::{write_connection::WriteConnection, writer::Writer};

/// The name of the store's file in a data folder.
const FILE_NAME: &str = "games.sqlite";

/// The relay's open store: one connection that writes, and three that read.
pub struct Store {
    writer: Writer,
    /// The connection for short reads, which a room or a player is waiting for.
    pub reads: ReadConnection,
    /// The connection for the slow reads of MCP clients: whole games, reviews and searches.
    pub tool_reads: ReadConnection,
    /// The connection for slow reads that any viewer can ask for, so that they delay no tool.
    pub viewer_reads: ReadConnection,
    pub health: Health,
}

impl Store {
    /// Opens the store in `folder`, creating or migrating it if necessary. The caller must be the
    /// folder's only relay.
    ///
    /// It also returns the rooms whose games advance by themselves, which the relay must resume.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be written. Fails, and leaves the file as it is, if it is damaged,
    /// is another program's, or has a newer schema.
    pub fn open(folder: &Path) -> Result<(Self, Vec<String>), StoreFileError> {
        let path = folder.join(FILE_NAME);
        Self::open_file(&path).map_err(|cause| StoreFileError { path, cause })
    }

    fn open_file(path: &Path) -> Result<(Self, Vec<String>), StoreError> {
        let db = WriteConnection::open(path)?;
        let reader = open::for_reading(path)?;
        let rooms_to_resume = Reader(&reader).rooms_with_a_clock()?;
        let health = Health::default();
        let reads = ReadConnection::new(reader, health.clone());
        let tool_reads = ReadConnection::new(open::for_reading(path)?, health.clone());
        let viewer_reads = ReadConnection::new(open::for_reading(path)?, health.clone());
        let writer = Writer::start(db, health.clone())?;
        Ok((Self { writer, reads, tool_reads, viewer_reads, health }, rooms_to_resume))
    }

    /// Saves `change`, and returns once it would survive a crash of the process. If it ends a game,
    /// it would then survive a power cut too.
    ///
    /// # Errors
    ///
    /// Fails, and saves none of `change`, if the store cannot be written or is closed, or if it
    /// begins an attempt that its race does not allow.
    pub async fn save(&self, change: Change) -> Result<(), Refusal> {
        self.writer.save(change).await
    }

    /// Makes `edit`, and returns once it would survive a power cut.
    ///
    /// # Errors
    ///
    /// Fails if the edit is not allowed, or if the store cannot be written.
    pub async fn edit(&self, edit: impl Into<Edit>) -> Result<(), Refusal> {
        self.writer.edit(edit.into()).await
    }

    /// A count that goes up after an edit, after a commit by another process, and when a game of an
    /// event begins or ends. It goes up before the caller who made the change is answered.
    pub fn event_changes(&self) -> watch::Receiver<u64> {
        self.writer.event_changes()
    }

    /// A receiver that is notified within a second of a commit by another process, such as
    /// `games delete`.
    pub fn outside_changes(&self) -> watch::Receiver<i64> {
        self.writer.outside_changes()
    }

    /// Finishes the queued writes, and checkpoints the write-ahead log.
    pub async fn close(&self) {
        self.reads.close().await;
        self.tool_reads.close().await;
        self.viewer_reads.close().await;
        self.writer.close().await;
    }
}
