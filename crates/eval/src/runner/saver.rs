//! Writes `results.json` behind the workers.

use std::{sync::atomic::Ordering::Relaxed, time::Duration};

use tokio::time::{Instant, sleep};

use super::{Contest, Progress, RunContext};
use crate::storage::ResultsFolder;

/// The shortest pause between two saves, and so about the most play that a crash can lose.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);

pub struct Saver<'a, C> {
    pub contest: &'a C,
    pub run: &'a RunContext<'a>,
    pub folder: &'a ResultsFolder,
    /// The contest's progress before this run.
    pub earlier_progress: Progress,
}

/// Results that are on disk.
pub struct Saved<Results> {
    pub results: Results,
    pub json: String,
}

impl<C: Contest> Saver<'_, C> {
    /// Saves after each change until the run stops. A write is never cancelled, because a later
    /// write could then overtake it.
    pub async fn save_until_stopped(&self) -> anyhow::Result<()> {
        let mut changes = self.run.changes.subscribe();
        while self.run.unless_stopped(changes.changed()).await.is_ok() {
            let started = Instant::now();
            self.save().await?;
            // Very large results are saved less often, so that most of the time goes to playing.
            let pause = SAVE_INTERVAL.max(4 * started.elapsed());
            let _ = self.run.unless_stopped(sleep(pause)).await;
        }
        Ok(())
    }

    /// Makes the results durable, and only then prints the summaries of the tasks that they add.
    pub async fn save(&self) -> anyhow::Result<Saved<C::Results>> {
        let summaries = std::mem::take(&mut *self.run.unsaved_summaries.lock());
        let has_played = self.contest.progress() != self.earlier_progress;
        self.run.bookkeeping.has_played.store(has_played, Relaxed);
        let results = self.contest.results(self.run.bookkeeping);
        // The spending log goes first, so that it always has every token that the results have.
        self.run.bookkeeping.spending.sync().await?;
        let json = self.folder.write_results(&results).await?;
        for summary in &summaries {
            self.run.tell(summary);
        }
        Ok(Saved { results, json })
    }
}
