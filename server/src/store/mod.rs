//! Saved games, in SQLite. One thread writes, and reads run on the blocking pool.

mod column;
mod fault;
mod open;
mod ratings;
mod read;
mod read_connection;
mod rows;
mod write;

use std::{
    path::{Path, PathBuf},
    sync::{Arc, mpsc},
};

use tokio::sync::oneshot;

use self::{
    fault::FILE_NAME,
    write::{Health, Job},
};
pub use self::{
    fault::Fault,
    read::Reader,
    read_connection::ReadConnection,
    rows::{Change, GameRow, GameUpdate, Receipt, SavedGame},
};

#[derive(Debug, thiserror::Error)]
#[error("the store {} {fault}", path.display())]
pub struct OpenError {
    path: PathBuf,
    fault: Fault,
}

/// The open `games.sqlite`: a thread that writes it, and connections that read it.
pub struct Store {
    jobs: mpsc::Sender<Job>,
    /// For what a room or a player is waiting on.
    pub reads: ReadConnection,
    /// For whole games, which are slow to read and which any watcher may ask for.
    pub exports: ReadConnection,
    health: Arc<Health>,
}

impl Store {
    /// Opens the store in `folder`, and names the rooms whose games move by themselves.
    pub fn open(folder: &Path) -> Result<(Self, Vec<String>), OpenError> {
        let path = folder.join(FILE_NAME);
        Self::open_file(&path).map_err(|fault| OpenError { path, fault })
    }

    fn open_file(path: &Path) -> Result<(Self, Vec<String>), Fault> {
        let writer = open::for_writing(path)?;
        let reader = open::for_reading(path)?;
        let moving_rooms = Reader(&reader).rooms_with_a_clock()?;
        let (reads, exports) =
            (ReadConnection::new(reader), ReadConnection::new(open::for_reading(path)?));
        let (jobs, queue) = mpsc::channel();
        let health = Arc::new(Health::default());
        let writer_health = Arc::clone(&health);
        std::thread::Builder::new()
            .name("store".into())
            .spawn(move || write::serve(writer, &queue, &writer_health))
            .map_err(|error| Fault::Io(error.to_string()))?;
        Ok((Self { jobs, reads, exports, health }, moving_rooms))
    }

    /// Returns once `change` would survive the death of this process.
    pub async fn save(&self, change: Change) -> Result<(), Fault> {
        let (done, outcome) = oneshot::channel();
        self.jobs.send(Job::Save(change, done)).or(Err(Fault::Closed))?;
        outcome.await.or(Err(Fault::Closed))?
    }

    /// Why the latest write failed, if it did.
    pub fn trouble(&self) -> Option<Fault> {
        self.health.trouble()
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
