//! Saved games, in SQLite. One thread writes, and reads run on the blocking pool.

mod column;
mod open;
mod ratings;
mod read;
mod read_connection;
mod write;

use std::{
    path::{Path, PathBuf},
    sync::{Arc, mpsc},
};

use rusqlite::ErrorCode;
use snake_shared::{
    engine::{EndReason, Game, Rules, Seed, Size},
    wire::{Player, Step},
};
use tokio::sync::oneshot;

use self::write::{Health, Job};
pub use self::{read::Reader, read_connection::ReadConnection};
use crate::refusal::Refusal;

const FILE_NAME: &str = "games.sqlite";

/// Everything about a game but its turns.
#[derive(Clone, Debug)]
pub struct GameRow {
    pub game_id: String,
    pub room: String,
    pub rules: Rules,
    pub size: Size,
    pub snakes: u8,
    pub seed: Seed,
    pub seed_chosen: bool,
    pub started_at: i64,
    pub players: Vec<Player>,
    pub turn: u32,
    pub score: u32,
    pub has_clock: bool,
    pub live: String,
    pub end_reason: Option<EndReason>,
}

impl GameRow {
    pub fn start_position(&self) -> Result<Game, Fault> {
        match self.rules {
            Rules::Classic => Ok(self.seed.classic(self.size)),
            Rules::Arena => {
                self.seed.arena(self.size, self.snakes.into()).map_err(|e| self.fault(e))
            }
        }
    }

    pub fn fault(&self, cause: impl std::fmt::Display) -> Fault {
        Fault::Damaged(format!("game {}: {cause}", self.game_id))
    }
}

pub struct SavedGame {
    pub row: GameRow,
    pub turns: Vec<Step>,
}

/// A game's progress since it was last saved.
pub struct GameUpdate {
    pub row: GameRow,
    /// The turns that lead up to `row.turn`.
    pub new_turns: Vec<Step>,
    /// Whose name a finished classic game is ranked under.
    pub ranked_as: Option<Player>,
    /// The players of a finished, rated match, each with a place counted from 1.
    pub places: Vec<(Player, usize)>,
}

pub struct Receipt {
    pub call_id: String,
    pub effect: String,
}

/// What is saved together or not at all.
pub struct Change {
    pub games: Vec<GameUpdate>,
    pub receipt: Option<Receipt>,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum Fault {
    #[error("is damaged ({0}) and was left as it is: restore a backup, or move it away")]
    Damaged(String),
    #[error("is another program's database and was left as it is: choose another --data-dir")]
    Foreign,
    #[error(
        "has schema version {found}, from a newer snake-mcp; this one reads up to {known}. \
         It was left as it is: upgrade snake-mcp"
    )]
    Newer { found: usize, known: usize },
    #[error("cannot be written: the disk is full")]
    Full,
    #[error("cannot be written: the file or its disk is read-only")]
    ReadOnly,
    #[error("cannot be used ({0}): the disk may be full, read-only or failing")]
    Io(String),
    #[error("is closed")]
    Closed,
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => Self::Full,
            Some(ErrorCode::ReadOnly) => Self::ReadOnly,
            // Without a code, SQLite was content and it is the value that cannot be decoded.
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) | None => {
                Self::Damaged(error.to_string())
            }
            Some(_) => Self::Io(error.to_string()),
        }
    }
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Closed => Self::Unavailable,
            _ => Self::Storage(format!("The store {FILE_NAME} {fault}")),
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the store {} {fault}", path.display())]
pub struct OpenError {
    path: PathBuf,
    fault: Fault,
}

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
