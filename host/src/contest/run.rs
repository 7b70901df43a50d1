//! What the games of one run have in common.

use std::io::Write;

use anyhow::Context;
use indicatif::ProgressBar;
use snake_shared::text::one_line;
use tokio::sync::watch;

use super::{
    budget::Budget,
    room::{Relay, Room},
    transcript::Transcript,
};

/// Why a game was left unfinished. It counts for nothing until it is resumed.
#[derive(Debug)]
pub enum Stop {
    /// The whole run is stopping: by Ctrl-C, at its budget, or since it cannot be saved.
    Run,
    /// This player's provider or webhook failed.
    Player(String, anyhow::Error),
    /// This model's replies keep being cut or empty, which may be so in this position alone.
    Position(String, anyhow::Error),
    /// The relay or the disk failed.
    Other(anyhow::Error),
}

impl From<anyhow::Error> for Stop {
    fn from(error: anyhow::Error) -> Self {
        Self::Other(error)
    }
}

pub(super) struct Run {
    pub relay: Option<Relay>,
    pub budget: Option<Budget>,
    pub transcript: Transcript,
    pub bar: ProgressBar,
    pub is_stopped: watch::Sender<bool>,
    /// Sent whenever there is something new to save.
    pub changes: watch::Sender<()>,
}

/// One of the places in which a run plays a game at a time.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub(super) run: &'a Run,
    pub(super) number: usize,
}

impl<'a> Job<'a> {
    pub fn room(self) -> anyhow::Result<Room<'a>> {
        Ok(self.run.relay.as_ref().context("this run has no relay")?.room(self.number))
    }

    /// Has the results saved soon.
    pub fn mark_changed(self) {
        self.run.changes.send_replace(());
    }

    /// Waits for `work`, and drops it if the run is stopped first.
    pub async fn unless_stopped<T>(self, work: impl Future<Output = T>) -> Result<T, Stop> {
        let mut is_stopped = self.run.is_stopped.subscribe();
        tokio::select! {
            biased;
            _ = is_stopped.wait_for(|&is_stopped| is_stopped) => Err(Stop::Run),
            done = work => Ok(done),
        }
    }

    /// Prints a line above the progress bar.
    pub fn tell(self, text: &str) {
        self.run.bar.suspend(|| tell(&one_line(text, 1000).unwrap_or_default()));
    }
}

/// As `eprintln!`, except that a closed pipe is no reason to panic.
pub fn tell(text: &str) {
    let _ = writeln!(std::io::stderr(), "{text}");
}
