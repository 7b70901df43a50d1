//! Runs a contest: plays its tasks concurrently, saves the progress, and publishes the results.
//!
//! Everything here runs on one thread. Each worker is a future that takes tasks from a shared
//! queue, and a saver writes `results.json` behind them.

mod bookkeeping;
mod contest;
mod context;
mod faults;
mod options;
mod participant;
mod provenance;
mod queue;
mod relay;
pub mod resume;
mod saver;
mod task;
mod workers;

use std::{collections::BTreeSet, process::ExitCode};

use snake_mcp_client::LocalRelay;

pub use self::{
    bookkeeping::Bookkeeping,
    contest::{Contest, Progress, TaskError},
    context::{RunContext, Worker, tell},
    faults::{Fault, FaultKind, Faults, TaskState},
    options::{CommonOptions, first_seed},
    participant::{Participant, ParticipantKind},
    provenance::{Run, describe_runs},
    relay::Room,
    task::{Repeat, TaskId},
};
use self::{
    context::print,
    relay::{OpenGames, Relay},
    saver::{Saved, Saver},
};
use crate::{
    cost::{Budget, Forecast},
    models::{ServerLimits, SystemFile, TestedModel},
    storage::ResultsFolder,
};

pub struct Runner<'a> {
    pub options: &'a CommonOptions,
    pub folder: &'a ResultsFolder,
    pub models: &'a [TestedModel],
    pub forecasts: &'a [Forecast],
    pub bookkeeping: Bookkeeping,
}

impl Runner<'_> {
    /// Plays the tasks that are left, then writes and prints the results.
    ///
    /// `connect` is called only if a relay is needed. `terminated` stops the run as Ctrl-C does,
    /// and gives the exit code.
    ///
    /// # Errors
    ///
    /// Fails if the budget cannot be kept, the relay cannot be reached, or a file cannot be
    /// written.
    pub async fn run(
        self,
        contest: &impl Contest,
        connect: impl AsyncFnOnce() -> anyhow::Result<LocalRelay>,
        terminated: impl Future<Output = u8>,
    ) -> anyhow::Result<ExitCode> {
        self.bookkeeping.open_accounts(self.models)?;
        let spending = &self.bookkeeping.spending;
        let budget =
            self.options.model_flags.budget.map(|limit| Budget::new(limit, self.models, spending));
        let budget = budget.transpose()?;

        announce_resumption(contest);
        let open_games = OpenGames::load(self.folder.path())?;
        let needs_relay = !contest.progress().is_complete() || !open_games.is_empty();
        let relay = match contest.room_prefix() {
            Some(prefix) if needs_relay => {
                Some(Relay::connect(connect().await?, prefix, open_games).await?)
            }
            _ => None,
        };
        let run = RunContext::new(
            self.folder,
            &self.bookkeeping,
            ServerLimits::new(self.models, self.options.jobs),
            relay.as_ref(),
            budget.as_ref(),
            contest.task_noun(),
        );
        let played = self.play_and_save(contest, &run, terminated).await;
        if let Some(relay) = relay {
            relay.close().await;
        }
        let (signal, saved) = played?;
        self.publish(contest, saved).await?;

        if self.is_done(contest) {
            return Ok(ExitCode::SUCCESS);
        }
        match budget.as_ref().filter(|budget| budget.is_reached()) {
            Some(budget) => tell(&budget.explain_stop()),
            None => tell("Run the same command again to go on from here."),
        }
        Ok(signal.map_or(ExitCode::FAILURE, ExitCode::from))
    }

    /// Returns the exit code of the signal that stopped the run, if any, and the final results.
    async fn play_and_save<C: Contest>(
        &self,
        contest: &C,
        run: &RunContext<'_>,
        terminated: impl Future<Output = u8>,
    ) -> anyhow::Result<(Option<u8>, Saved<C::Results>)> {
        let saver =
            Saver { contest, run, folder: self.folder, earlier_progress: contest.progress() };
        if saver.earlier_progress.is_complete() {
            return Ok((None, saver.save().await?));
        }
        let notices = self.models.iter().flat_map(|TestedModel { setup, client }| {
            [client.key_warning(), setup.variant.system.as_ref().and_then(SystemFile::notice)]
        });
        for notice in BTreeSet::from_iter(notices.flatten()) {
            tell(&notice);
        }
        // Each of these two stops the other when it ends.
        let playing = async {
            let jobs = self.options.jobs;
            let signal = workers::play_all(contest, run, jobs, self.forecasts, terminated).await;
            run.stop();
            signal
        };
        let saving = async {
            let result = saver.save_until_stopped().await;
            run.stop();
            result
        };
        let (signal, result) = tokio::join!(playing, saving);
        run.progress.clear();
        result?;
        Ok((signal, saver.save().await?))
    }

    /// Writes the report and the spreadsheet, and prints the tables or the JSON.
    async fn publish<C: Contest>(
        &self,
        contest: &C,
        saved: Saved<C::Results>,
    ) -> anyhow::Result<()> {
        let report = contest.report(&saved.results)?;
        let path = self.folder.write_report(report.html()).await?;
        print(&if self.options.json { saved.json } else { report.text() });
        tell(&format!("\nReport: {}", path.display()));
        // This goes last, because Windows refuses it while a spreadsheet has the file open.
        let path = self.folder.write_spreadsheet(contest.spreadsheet(&saved.results)).await?;
        tell(&format!("Games:  {}", path.display()));
        Ok(())
    }

    /// Whether the run has scores and a further run could add none. A task that was declined would
    /// only be declined again.
    fn is_done(&self, contest: &impl Contest) -> bool {
        let Progress { finished, total, .. } = contest.progress();
        let faults = self.bookkeeping.faults.lock();
        let is_declined = |task| faults.kind_of(&contest.id_of(task)) == Some(FaultKind::Declined);
        (finished > 0 || total == 0) && contest.unfinished_tasks().iter().all(is_declined)
    }
}

fn announce_resumption(contest: &impl Contest) {
    let Progress { finished, total, .. } = contest.progress();
    let tasks = contest.task_noun();
    if finished == 0 {
        return;
    }
    if finished < total {
        tell(&format!("Resuming: {} of {total} {tasks} are left.", total - finished));
    } else {
        tell(&format!("All {tasks} have been played already. To play anew, choose another --out."));
    }
}
