//! Plays games side by side, shows and saves the progress, and hands in the results.

use std::{collections::VecDeque, io::Write, process::ExitCode, time::Duration};

use futures_util::future::join_all;
use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;
use serde::Serialize;
use tokio::{sync::watch, time::sleep};

use super::{
    budget::Budget,
    entrant::Entrant,
    folder::Folder,
    options::Options,
    report::Report,
    room::Relay,
    run::{Job, Run, Stop, tell},
    transcript::Transcript,
};
use crate::{INTERRUPTED, LocalRelay};

/// The most play that a crash can lose.
const SAVE_EVERY: Duration = Duration::from_secs(2);
const SHOW_EVERY: Duration = Duration::from_millis(250);
/// After this many tasks in a row, the cause is taken to be the model's settings.
const MAX_UNANSWERED: usize = 3;

/// An evaluation or a tournament.
pub trait Contest {
    /// One game, match or puzzle.
    type Task;
    /// The contents of `results.json`.
    type Results: Serialize;

    /// What its tasks are called, such as "games".
    fn noun(&self) -> &'static str;

    /// How the names of its rooms begin, if it is played on the relay.
    fn room_prefix(&self) -> Option<&'static str>;

    /// The tasks that are not finished, in the order in which to play them.
    fn waiting(&self) -> Vec<Self::Task>;

    fn name_of(&self, task: &Self::Task) -> String;

    fn needs(&self, task: &Self::Task, player: &str) -> bool;

    /// Plays a task to its end, from wherever it was left. Returns how it went, if that is news.
    async fn play(&self, task: &Self::Task, job: Job<'_>) -> Result<Option<String>, Stop>;

    fn progress(&self) -> Progress;

    fn results(&self) -> Self::Results;

    fn report(&self, results: &Self::Results) -> anyhow::Result<Report>;
}

/// How far the players of this run have come.
pub struct Progress {
    pub finished: usize,
    pub total: usize,
    pub moves: u64,
}

pub struct Runner<'a> {
    pub options: &'a Options,
    pub folder: &'a Folder,
    pub entrants: &'a [Entrant],
    pub budget: Option<Budget>,
}

impl Runner<'_> {
    /// Plays what is left, and writes and prints the results. `relay` is called only if needed.
    pub async fn run<C: Contest>(
        mut self,
        contest: &C,
        relay: impl AsyncFnOnce() -> anyhow::Result<LocalRelay>,
    ) -> anyhow::Result<ExitCode> {
        let (Progress { finished, total, .. }, noun) = (contest.progress(), contest.noun());
        if finished > 0 && finished < total {
            tell(&format!("Resuming: {} of {total} {noun} are left.", total - finished));
        } else if finished > 0 {
            tell(&format!(
                "All {noun} have been played already. To play anew, choose another --out."
            ));
        }
        let mut is_interrupted = false;
        if finished < total {
            self.entrants.iter().filter_map(|it| it.model.key_warning()).for_each(tell);
            let relay = match contest.room_prefix() {
                Some(prefix) => Some(Relay::connect(relay().await?, prefix).await?),
                None => None,
            };
            is_interrupted = self.play(contest, relay).await?;
        }
        self.hand_in(contest)?;

        let Progress { finished, total, .. } = contest.progress();
        if finished == total {
            return Ok(ExitCode::SUCCESS);
        }
        match self.budget.filter(Budget::is_reached) {
            Some(budget) => tell(&format!(
                "Stopped at the budget, with {budget}. A higher --budget goes on from here."
            )),
            None => tell("Run the same command again to go on from here."),
        }
        Ok(if is_interrupted { INTERRUPTED.into() } else { ExitCode::FAILURE })
    }

    /// Returns whether Ctrl-C stopped it.
    async fn play(&mut self, contest: &impl Contest, relay: Option<Relay>) -> anyhow::Result<bool> {
        let look = ProgressStyle::with_template("{bar:24.green/dim} {msg} {elapsed:.dim}")?;
        let run = Run {
            relay,
            budget: self.budget.take(),
            transcript: Transcript::in_folder(&self.folder.path),
            bar: ProgressBar::no_length().with_style(look.progress_chars("━╸─")),
            is_stopped: watch::Sender::new(false),
            changes: watch::Sender::new(()),
        };
        let outcome = self.supervise(contest, &run).await;
        run.bar.finish_and_clear();
        self.budget = run.budget;
        if let Some(relay) = run.relay {
            relay.close().await;
        }
        outcome
    }

    async fn supervise(&self, contest: &impl Contest, run: &Run) -> anyhow::Result<bool> {
        let waiting = Mutex::new(VecDeque::from(contest.waiting()));
        let count = waiting.lock().len().min(self.options.jobs.into());
        let jobs = (1..=count).map(|number| Job { run, number });
        for room in jobs.clone().filter_map(|job| job.room().ok()) {
            tell(&format!("Watch at {}", room.watch_url()));
        }
        let mut work = std::pin::pin!(join_all(jobs.map(|job| work(contest, &waiting, job))));
        let outcome = tokio::select! {
            biased;
            _ = tokio::signal::ctrl_c() => Ok(true),
            failed = self.keep_saving(contest, run) => failed.map(|()| false),
            () = keep_showing(contest, run) => Ok(false),
            _ = &mut work => return Ok(false),
        };
        run.is_stopped.send_replace(true);
        work.await;
        outcome
    }

    async fn keep_saving(&self, contest: &impl Contest, run: &Run) -> anyhow::Result<()> {
        let mut changes = run.changes.subscribe();
        while changes.changed().await.is_ok() {
            self.folder.write_results(&contest.results())?;
            sleep(SAVE_EVERY).await;
        }
        Ok(())
    }

    fn hand_in(&self, contest: &impl Contest) -> anyhow::Result<()> {
        let results = contest.results();
        let json = self.folder.write_results(&results)?;
        let report = contest.report(&results)?;
        let path = self.folder.write_report(&report.html())?;
        let printed = if self.options.json { json } else { report.text() };
        // The files are written, so a reader that has left loses nothing.
        let _ = std::io::stdout().write_all(printed.as_bytes());
        tell(&format!("\nReport: {}", path.display()));
        Ok(())
    }
}

/// A job gives up on a player at its first outage, since later games would meet the same.
async fn work<C: Contest>(contest: &C, waiting: &Mutex<VecDeque<C::Task>>, job: Job<'_>) {
    let mut failed = Vec::<String>::new();
    // A name for each task that its model has left unanswered since it last finished one.
    let mut unanswered = Vec::<String>::new();
    let next = |failed: &[String]| {
        let mut waiting = waiting.lock();
        let is_playable = |task: &C::Task| !failed.iter().any(|player| contest.needs(task, player));
        waiting.iter().position(is_playable).and_then(|place| waiting.remove(place))
    };
    while let Some(task) = next(&failed) {
        let name = contest.name_of(&task);
        let tell_failure = |error| job.tell(&format!("{name} is not scored: {error:#}"));
        match contest.play(&task, job).await {
            Ok(outcome) => {
                outcome.iter().for_each(|it| job.tell(&format!("{name}: {it}")));
                unanswered.retain(|player| !contest.needs(&task, player));
            }
            Err(Stop::Run) => return,
            Err(Stop::Other(error)) => return tell_failure(error),
            Err(Stop::Player(player, error)) => {
                tell_failure(error);
                failed.push(player);
            }
            Err(Stop::Position(player, error)) => {
                tell_failure(error);
                unanswered.push(player.clone());
                if unanswered.iter().filter(|&it| *it == player).count() == MAX_UNANSWERED {
                    failed.push(player);
                }
            }
        }
    }
}

async fn keep_showing(contest: &impl Contest, run: &Run) {
    loop {
        let Progress { finished, total, moves } = contest.progress();
        let spent = run.budget.as_ref().map(|budget| format!(", {budget}")).unwrap_or_default();
        run.bar.set_length(total as u64);
        run.bar.set_position(finished as u64);
        run.bar.set_message(format!("{finished}/{total} {}, {moves} moves{spent}", contest.noun()));
        sleep(SHOW_EVERY).await;
    }
}
