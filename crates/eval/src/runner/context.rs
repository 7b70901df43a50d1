//! The state that the workers of one run share.

use std::{io::Write, time::Duration};

use anyhow::Context;
use parking_lot::Mutex;
use snake_shared::text::one_line;
use snake_system::{progress::ProgressDisplay, terminal::printable};
use tokio::sync::watch;

use super::{Bookkeeping, Room, TaskError, relay::Relay};
use crate::{
    cost::Budget,
    models::{ServerLimits, Transcript},
    storage::ResultsFolder,
};

/// How long a run that is stopping still waits for work that tidies up.
const GRACE: Duration = Duration::from_secs(2);

pub struct RunContext<'a> {
    pub bookkeeping: &'a Bookkeeping,
    pub budget: Option<&'a Budget<'a>>,
    pub server_limits: ServerLimits,
    pub transcript: Transcript,
    pub(super) progress: ProgressDisplay,
    /// Notifies the saver that the results have changed.
    pub(super) changes: watch::Sender<()>,
    /// The summaries of finished tasks, which are printed once those tasks are on disk.
    pub(super) unsaved_summaries: Mutex<Vec<String>>,
    relay: Option<&'a Relay>,
    is_stopped: watch::Sender<bool>,
}

impl<'a> RunContext<'a> {
    pub(super) fn new(
        folder: &ResultsFolder,
        bookkeeping: &'a Bookkeeping,
        server_limits: ServerLimits,
        relay: Option<&'a Relay>,
        budget: Option<&'a Budget<'a>>,
        task_noun: &str,
    ) -> Self {
        Self {
            bookkeeping,
            budget,
            server_limits,
            transcript: Transcript::in_folder(folder.path()),
            progress: ProgressDisplay::new(0, task_noun),
            changes: watch::Sender::new(()),
            unsaved_summaries: Mutex::default(),
            relay,
            is_stopped: watch::Sender::new(false),
        }
    }

    pub(super) fn stop(&self) {
        self.is_stopped.send_replace(true);
    }

    pub(super) fn is_stopped(&self) -> bool {
        *self.is_stopped.borrow()
    }

    /// Waits for `work`.
    ///
    /// # Errors
    ///
    /// Cancels `work` and returns [`TaskError::RunStopped`] if the run stops first.
    pub async fn unless_stopped<T>(&self, work: impl Future<Output = T>) -> Result<T, TaskError> {
        let mut is_stopped = self.is_stopped.subscribe();
        tokio::select! {
            biased;
            _ = is_stopped.wait_for(|&is_stopped| is_stopped) => Err(TaskError::RunStopped),
            output = work => Ok(output),
        }
    }

    /// Waits for `work`, but once the run has stopped only briefly. Returns `None` if it gave up.
    pub async fn with_grace<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let mut work = std::pin::pin!(work);
        match self.unless_stopped(&mut work).await {
            Ok(output) => Some(output),
            Err(_) => tokio::time::timeout(GRACE, work).await.ok(),
        }
    }

    /// Prints a line above the progress bar.
    pub fn tell(&self, text: &str) {
        self.progress.suspend(|| tell(&one_line(text, 1000).unwrap_or_default()));
    }
}

/// One of a run's `--jobs`. It plays one task at a time, always in the same room, so that one link
/// shows game after game.
#[derive(Clone, Copy)]
pub struct Worker<'a> {
    pub run: &'a RunContext<'a>,
    pub(super) number: usize,
}

impl<'a> Worker<'a> {
    /// # Errors
    ///
    /// Fails if the contest is not played on a relay.
    pub fn room(self) -> anyhow::Result<Room<'a>> {
        Ok(self.run.relay.context("this run has no relay")?.room(self.number))
    }

    /// Asks for the results to be saved soon.
    pub fn request_save(self) {
        self.run.changes.send_replace(());
    }
}

/// Prints the command's output. Nothing is lost if the reader has closed the pipe.
pub fn print(text: &str) {
    let _ = std::io::stdout().write_all(text.as_bytes());
}

/// Prints a line to stderr, without any control characters that a name may hold. Unlike
/// `eprintln!`, it does not panic on a closed pipe.
pub fn tell(text: &str) {
    let _ = writeln!(std::io::stderr(), "{}", printable(text));
}
