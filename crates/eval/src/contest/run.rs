//! What the games of one run have in common.

use std::io::Write;

use anyhow::Context;
use indicatif::ProgressBar;
use parking_lot::Mutex;
use snake_shared::text::one_line;
use snake_system::terminal::printable;
use tokio::sync::watch;

use super::{
    budget::Budget,
    faults::FaultKind,
    journal::Journal,
    metering::Servers,
    records::Records,
    room::{Relay, Room},
};

/// Why a game was left unfinished. It counts for nothing until it is resumed.
#[derive(Debug)]
pub enum Stop {
    /// The whole run is stopping: on a signal, at its budget, or since it cannot be saved.
    Run,
    /// This player's provider or webhook would fail in any other game too.
    Player(String, anyhow::Error),
    /// This model gave no answer, which may be so in this position alone.
    Position(String, FaultKind, anyhow::Error),
    /// The relay or the disk failed.
    Other(anyhow::Error),
}

impl From<anyhow::Error> for Stop {
    fn from(error: anyhow::Error) -> Self {
        Self::Other(error)
    }
}

pub(super) struct Run<'a> {
    pub relay: Option<&'a Relay>,
    pub records: &'a Records,
    pub budget: Option<&'a Budget<'a>>,
    pub servers: Servers,
    /// `conversations.jsonl`: all that is said to and by the models.
    pub transcript: Journal,
    pub bar: ProgressBar,
    pub is_stopped: watch::Sender<bool>,
    /// Sent whenever there is something new to save.
    pub changes: watch::Sender<()>,
    /// The outcomes of finished games, which are printed once they have been saved.
    pub unsaved_outcomes: Mutex<Vec<String>>,
}

impl Run<'_> {
    /// Waits for `work`, and drops it if the run is stopped first.
    pub async fn unless_stopped<T>(&self, work: impl Future<Output = T>) -> Result<T, Stop> {
        let mut is_stopped = self.is_stopped.subscribe();
        tokio::select! {
            biased;
            _ = is_stopped.wait_for(|&is_stopped| is_stopped) => Err(Stop::Run),
            done = work => Ok(done),
        }
    }

    /// Prints a line above the progress bar.
    pub fn tell(&self, text: &str) {
        self.bar.suspend(|| tell(&one_line(text, 1000).unwrap_or_default()));
    }
}

/// One of the places in which a run plays a game at a time.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub(super) run: &'a Run<'a>,
    pub(super) number: usize,
}

impl<'a> Job<'a> {
    pub fn room(self) -> anyhow::Result<Room<'a>> {
        Ok(self.run.relay.context("this run has no relay")?.room(self.number))
    }

    /// Has the results saved soon.
    pub fn mark_changed(self) {
        self.run.changes.send_replace(());
    }

    /// Waits for `work`, and drops it if the run is stopped first.
    pub async fn unless_stopped<T>(self, work: impl Future<Output = T>) -> Result<T, Stop> {
        self.run.unless_stopped(work).await
    }
}

/// As `eprintln!`, except that names stay plain text, and a closed pipe is no reason to panic.
pub fn tell(text: &str) {
    let _ = writeln!(std::io::stderr(), "{}", printable(text));
}
