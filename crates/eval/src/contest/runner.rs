//! Plays games side by side, shows and saves the progress, and hands in the results.

use std::{io::Write, pin::pin, process::ExitCode, time::Duration};

use futures_util::future::join_all;
use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;
use serde::Serialize;
use snake_mcp_client::LocalRelay;
use snake_shared::text::one_line;
use snake_system::exit_code::INTERRUPTED;
use tokio::time::{Instant, sleep, timeout};

use super::{
    budget::Budget,
    entrant::Entrant,
    faults::{Fault, FaultKind, TaskId},
    folder::{Folder, Format},
    journal::Journal,
    metering::{Servers, USUAL_JOBS},
    options::Options,
    queue::Queue,
    records::Records,
    report::Report,
    room::{OpenGames, Relay},
    run::{Job, Run, Stop, tell},
};

const TRANSCRIPT: Format =
    Format { name: "snake-mcp-conversations", version: 1, noun: "transcript" };
/// About the most play that a crash can lose.
const SAVE_EVERY: Duration = Duration::from_secs(1);
const SHOW_EVERY: Duration = Duration::from_millis(250);
/// How long a stopped run waits for its games to be ended on the relay.
const TIME_TO_STOP: Duration = Duration::from_secs(10);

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

    fn id_of(&self, task: &Self::Task) -> TaskId;

    fn name_of(&self, task: &Self::Task) -> String;

    /// Plays a task to its end, from wherever it was left. Returns how it went, if that is news.
    async fn play(&self, task: &Self::Task, job: Job<'_>) -> Result<Option<String>, Stop>;

    fn progress(&self) -> Progress;

    fn results(&self, records: &Records) -> Self::Results;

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
    pub records: Records,
}

impl Runner<'_> {
    /// Plays what is left, and writes and prints the results. `relay` is called only if needed.
    ///
    /// `terminated` stops the run as Ctrl-C does, and gives the exit code.
    pub async fn run<C: Contest>(
        self,
        contest: &C,
        relay: impl AsyncFnOnce() -> anyhow::Result<LocalRelay>,
        terminated: impl Future<Output = u8>,
    ) -> anyhow::Result<ExitCode> {
        let spending = &self.records.spending;
        for entrant in self.entrants {
            spending.account(&entrant.setup)?;
        }
        let budget = self.options.budget.map(|limit| Budget::new(limit, self.entrants, spending));
        let budget = budget.transpose()?;

        let Progress { finished, total, .. } = contest.progress();
        let noun = contest.noun();
        if finished > 0 && finished < total {
            tell(&format!("Resuming: {} of {total} {noun} are left.", total - finished));
        } else if finished > 0 {
            tell(&format!(
                "All {noun} have been played already. To play anew, choose another --out."
            ));
        }
        let open_games = OpenGames::in_folder(&self.folder.path)?;
        let relay = match contest.room_prefix() {
            Some(prefix) if finished < total || open_games.has_leftovers() => {
                Some(Relay::connect(relay().await?, prefix, open_games).await?)
            }
            _ => None,
        };
        let mut signal = Ok(None);
        if finished < total {
            signal = self.play(contest, relay.as_ref(), budget.as_ref(), terminated).await;
        }
        if let Some(relay) = relay {
            relay.close().await;
        }
        let signal = signal?;
        self.hand_in(contest).await?;

        let faults = self.records.faults.lock();
        let is_declined = |task| faults.kind_of(&contest.id_of(task)) == Some(FaultKind::Declined);
        let has_scores = contest.progress().finished > 0 || total == 0;
        // Running again would not get an answer to a position that was declined.
        if has_scores && contest.waiting().iter().all(is_declined) {
            return Ok(ExitCode::SUCCESS);
        }
        match budget.as_ref().filter(|budget| budget.is_reached()) {
            Some(budget) => tell(&budget.explain_stop()),
            None => tell("Run the same command again to go on from here."),
        }
        Ok(signal.map_or(ExitCode::FAILURE, ExitCode::from))
    }

    /// Returns the exit code of the signal that stopped it, if one did.
    async fn play(
        &self,
        contest: &impl Contest,
        relay: Option<&Relay>,
        budget: Option<&Budget<'_>>,
        terminated: impl Future<Output = u8>,
    ) -> anyhow::Result<Option<u8>> {
        self.entrants.iter().filter_map(|it| it.model.key_warning()).for_each(|it| tell(&it));
        let look = ProgressStyle::with_template("{bar:24.green/dim} {msg} {elapsed:.dim}")?;
        let run = Run {
            relay,
            budget,
            records: &self.records,
            servers: Servers::of(self.entrants, self.options.jobs),
            transcript: Journal::at(self.folder.path.join("conversations.jsonl"), &TRANSCRIPT),
            bar: ProgressBar::no_length().with_style(look.progress_chars("━╸─")),
            is_stopped: Default::default(),
            changes: Default::default(),
            unsaved_outcomes: Default::default(),
        };
        let playing = async {
            let signal = self.supervise(contest, &run, terminated).await;
            run.is_stopped.send_replace(true);
            signal
        };
        let saving = async {
            let saved = self.keep_saving(contest, &run).await;
            run.is_stopped.send_replace(true);
            saved
        };
        let (signal, saved) = tokio::join!(playing, saving);
        run.bar.finish_and_clear();
        saved?;
        self.save(contest, &run).await?;
        Ok(signal)
    }

    async fn supervise(
        &self,
        contest: &impl Contest,
        run: &Run<'_>,
        terminated: impl Future<Output = u8>,
    ) -> Option<u8> {
        let tasks = contest.waiting().into_iter().map(|task| {
            let id = contest.id_of(&task);
            (task, id)
        });
        let queue = Queue::new(tasks, &self.records.faults.lock());
        let wanted = self.options.jobs.unwrap_or(run.servers.useful_jobs());
        if self.options.jobs.is_none() && wanted < USUAL_JOBS && queue.len() > 1 {
            tell("Each server gets one request at a time. If it can take more, add --jobs 4.");
        }
        let jobs = (1..=queue.len().min(wanted.into())).map(|number| Job { run, number });
        for room in jobs.clone().filter_map(|job| job.room().ok()) {
            tell(&format!("Watch at {}", room.watch_url()));
        }
        let queue = Mutex::new(queue);
        let mut work = pin!(join_all(jobs.map(|job| work(contest, &queue, job))));
        let signal = tokio::select! {
            biased;
            _ = tokio::signal::ctrl_c() => INTERRUPTED,
            code = terminated => code,
            never = keep_showing(contest, run) => match never {},
            _ = &mut work => return None,
        };
        run.is_stopped.send_replace(true);
        // If the relay hangs, its games stay open, and the next run ends them.
        let _ = timeout(TIME_TO_STOP, work).await;
        Some(signal)
    }

    /// Saves after each change until the run stops. A write is never cancelled, since a later one
    /// could then overtake it.
    async fn keep_saving(&self, contest: &impl Contest, run: &Run<'_>) -> anyhow::Result<()> {
        let mut changes = run.changes.subscribe();
        while run.unless_stopped(changes.changed()).await.is_ok() {
            let started = Instant::now();
            self.save(contest, run).await?;
            // Very large results are saved less often, so that most of the time goes to playing.
            let _ = run.unless_stopped(sleep(SAVE_EVERY.max(4 * started.elapsed()))).await;
        }
        Ok(())
    }

    /// Makes the results durable, and only then prints the outcomes that they hold.
    async fn save(&self, contest: &impl Contest, run: &Run<'_>) -> anyhow::Result<()> {
        let outcomes = std::mem::take(&mut *run.unsaved_outcomes.lock());
        self.write_results(&contest.results(&self.records)).await?;
        outcomes.iter().for_each(|outcome| run.tell(outcome));
        Ok(())
    }

    /// Flushes the spending record first, so that it has every token that the results have.
    /// Returns the JSON that it wrote.
    async fn write_results(&self, results: &impl Serialize) -> anyhow::Result<String> {
        self.records.spending.sync().await?;
        self.folder.write_results(results).await
    }

    async fn hand_in(&self, contest: &impl Contest) -> anyhow::Result<()> {
        let results = contest.results(&self.records);
        let json = self.write_results(&results).await?;
        let report = contest.report(&results)?;
        let path = self.folder.write_report(report.html()).await?;
        let printed = if self.options.json { json } else { report.text() };
        // The files are written, so a reader that has left loses nothing.
        let _ = std::io::stdout().write_all(printed.as_bytes());
        tell(&format!("\nReport: {}", path.display()));
        Ok(())
    }
}

/// Plays tasks from `queue` until it has none left that can be played.
async fn work<C: Contest>(contest: &C, queue: &Mutex<Queue<C::Task>>, job: Job<'_>) {
    let run = job.run;
    let next = || if *run.is_stopped.borrow() { None } else { queue.lock().next() };
    while let Some(entry) = next() {
        let name = contest.name_of(&entry.task);
        let outcome = contest.play(&entry.task, job).await;
        job.mark_changed();
        let (player, kind, error) = match outcome {
            Ok(outcome) => {
                run.unsaved_outcomes.lock().extend(outcome.map(|it| format!("{name}: {it}")));
                let mut faults = run.records.faults.lock();
                faults.clear(&entry.id);
                queue.lock().finished(&entry).iter().for_each(|task| faults.narrow_outage(task));
                continue;
            }
            Err(Stop::Run) => return,
            // Someone may have touched just this game. If the relay is down, the next ones fail too.
            Err(Stop::Other(error)) => {
                let player = entry.id.players[0].clone();
                queue.lock().failed(&entry, &player, FaultKind::Outage);
                (player, FaultKind::Outage, error)
            }
            Err(Stop::Player(player, error)) => {
                queue.lock().give_up(&player);
                (player, FaultKind::Outage, error)
            }
            Err(Stop::Position(player, kind, error)) => {
                queue.lock().failed(&entry, &player, kind);
                (player, kind, error)
            }
        };
        let cause = one_line(&format!("{error:#}"), 1000).unwrap_or_default();
        run.tell(&format!("{name} is not scored: {cause}"));
        let mut faults = run.records.faults.lock();
        // A task that was already known to fail by itself has not become an outage by failing again.
        let is_known =
            kind == FaultKind::Outage && faults.kind_of(&entry.id) == Some(FaultKind::Failed);
        let kind = if is_known { FaultKind::Failed } else { kind };
        faults.insert(Fault { task: entry.id, player, kind, cause });
    }
}

async fn keep_showing(contest: &impl Contest, run: &Run<'_>) -> std::convert::Infallible {
    loop {
        let Progress { finished, total, moves } = contest.progress();
        let spent = run.budget.map(|budget| format!(", {budget}")).unwrap_or_default();
        run.bar.set_length(total as u64);
        run.bar.set_position(finished as u64);
        run.bar.set_message(format!("{finished}/{total} {}, {moves} moves{spent}", contest.noun()));
        sleep(SHOW_EVERY).await;
    }
}
