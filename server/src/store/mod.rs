//! Saved games, in SQLite. One thread writes, and reads run on the blocking pool.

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

use std::{path::Path, sync::mpsc};

use tokio::sync::oneshot;

use self::{fault::FILE_NAME, write::Job, write_connection::WriteConnection};
pub use self::{
    fault::{Fault, StoreError},
    health::Health,
    read::Reader,
    read_connection::ReadConnection,
    rows::{Change, GameRow, GameUpdate, Receipt},
    search::{FoundGame, Selection},
};

/// The open `games.sqlite`: a thread that writes it, and connections that read it.
pub struct Store {
    jobs: mpsc::Sender<Job>,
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
        let writer = WriteConnection::open(path)?;
        let reader = open::for_reading(path)?;
        let moving_rooms = Reader(&reader).rooms_with_a_clock()?;
        let health = Health::default();
        let reads = ReadConnection::new(reader, health.clone());
        let exports = ReadConnection::new(open::for_reading(path)?, health.clone());
        let (jobs, queue) = mpsc::channel();
        let writer_health = health.clone();
        std::thread::Builder::new()
            .name("store".into())
            .spawn(move || write::serve(writer, &queue, &writer_health))?;
        Ok((Self { jobs, reads, exports, health }, moving_rooms))
    }

    /// Returns once `change` would survive the death of this process.
    pub async fn save(&self, change: Change) -> Result<(), Fault> {
        let (done, outcome) = oneshot::channel();
        self.jobs.send(Job::Save(change, done)).or(Err(Fault::Closed))?;
        outcome.await.or(Err(Fault::Closed))?
    }

    /// Finishes the queued writes and folds the log into the file.
    pub async fn close(&self) {
        self.reads.close().await;
        self.exports.close().await;
        let (done, closed) = oneshot::channel();
        if self.jobs.send(Job::Close(done)).is_ok() {
            closed.await.ok();
        }
    }
}
