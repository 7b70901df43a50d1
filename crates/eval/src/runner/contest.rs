//! What the runner needs from an evaluation or a tournament.

use serde::Serialize;

use super::{Bookkeeping, FaultKind, TaskId, Worker};
use crate::report::Report;

/// An evaluation or a tournament: a set of tasks, and the results that they add up to.
pub trait Contest {
    /// One game, puzzle or match.
    type Task;
    /// The content of `results.json`.
    type Results: Serialize;

    /// The plural noun for the tasks, such as "games".
    fn task_noun(&self) -> &'static str;

    /// The start of the names of the contest's rooms, or `None` if it needs no relay.
    fn room_prefix(&self) -> Option<&'static str>;

    /// The tasks that are left, in the order in which to play them. Any that were begun go first.
    fn unfinished_tasks(&self) -> Vec<Self::Task>;

    fn id_of(&self, task: &Self::Task) -> TaskId;

    /// What progress messages call the task, such as "Seed 3".
    fn name_of(&self, task: &Self::Task) -> String;

    /// Plays a task to its end, from wherever it was left. Returns a summary if one is worth
    /// printing.
    ///
    /// # Errors
    ///
    /// Fails if the task is left unfinished. Its moves so far are kept.
    async fn play(
        &self,
        task: &Self::Task,
        worker: Worker<'_>,
    ) -> Result<Option<String>, TaskError>;

    fn progress(&self) -> Progress;

    fn results(&self, bookkeeping: &Bookkeeping) -> Self::Results;

    /// # Errors
    ///
    /// Fails if a stored game cannot be replayed.
    fn report(&self, results: &Self::Results) -> anyhow::Result<Report>;

    /// The content of `games.csv`.
    fn spreadsheet(&self, results: &Self::Results) -> Vec<u8>;
}

/// How far the players of this run have come, including their tasks from earlier runs.
#[derive(PartialEq)]
pub struct Progress {
    pub finished: usize,
    pub total: usize,
    pub moves: u64,
}

impl Progress {
    pub fn is_complete(&self) -> bool {
        self.finished >= self.total
    }
}

/// Why a task was left unfinished. It is not scored until a later run finishes it.
#[derive(Debug)]
pub enum TaskError {
    /// The whole run is stopping: on a signal, at its budget, or because it cannot be saved.
    RunStopped,
    /// The player's provider or webhook would fail in every other task too.
    PlayerUnavailable { player: String, cause: anyhow::Error },
    /// The model gave no answer, perhaps only in this position.
    NoAnswer { player: String, kind: FaultKind, cause: anyhow::Error },
    /// The relay or the disk failed, or someone else touched the game.
    Infrastructure(anyhow::Error),
}

impl From<anyhow::Error> for TaskError {
    fn from(error: anyhow::Error) -> Self {
        Self::Infrastructure(error)
    }
}
