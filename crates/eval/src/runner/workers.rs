//! The workers that play a run's tasks, and the progress bar that follows them.

use std::{convert::Infallible, pin::pin, time::Duration};

use futures_util::future::join_all;
use parking_lot::Mutex;
use snake_shared::text::one_line;
use snake_system::exit_code::INTERRUPTED;
use tokio::{
    sync::Notify,
    time::{sleep, timeout},
};

use super::{
    Contest, Fault, FaultKind, Progress, RunContext, TaskError, Worker,
    queue::{QueuedTask, TaskQueue},
    tell,
};
use crate::{
    cost::{Budget, Forecast, Pacer},
    models::DEFAULT_JOBS,
};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(250);
/// How long a run that was stopped by a signal waits for its games to be ended on the relay.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(10);

/// Plays every task that can be played. `jobs` is the value of `--jobs`. Returns the exit code of
/// the signal that stopped the run, if one did.
pub async fn play_all(
    contest: &impl Contest,
    run: &RunContext<'_>,
    jobs: Option<u8>,
    forecasts: &[Forecast],
    terminated: impl Future<Output = u8>,
) -> Option<u8> {
    let tasks = contest.unfinished_tasks().into_iter().map(|task| (contest.id_of(&task), task));
    let queue = TaskQueue::new(tasks, &run.bookkeeping.faults.lock());
    let default_jobs = run.server_limits.default_jobs();
    if jobs.is_none() && default_jobs < DEFAULT_JOBS && queue.len() > 1 {
        tell("Each server gets one request at a time. If it can take more, add --jobs 4.");
    }
    let count = queue.len().min(jobs.unwrap_or(default_jobs).into());
    let workers = (1..=count).map(|number| Worker { run, number });
    for room in workers.clone().filter_map(|worker| worker.room().ok()) {
        tell(&format!("Watch at {}", room.watch_url()));
    }

    let dispatcher = Dispatcher {
        queue: Mutex::new(queue),
        pacer: run.budget.map(|budget| Mutex::new(Pacer::new(budget, forecasts))),
        task_ended: Notify::new(),
    };
    let mut working = pin!(join_all(workers.map(|worker| work(contest, &dispatcher, worker))));
    let signal = tokio::select! {
        biased;
        _ = tokio::signal::ctrl_c() => INTERRUPTED,
        code = terminated => code,
        never = show_progress(contest, run) => match never {},
        _ = &mut working => return None,
    };
    run.stop();
    // If the relay hangs, its games stay open, and the next run ends them.
    let _ = timeout(SHUTDOWN_TIMEOUT, working).await;
    Some(signal)
}

/// Hands tasks to the workers.
struct Dispatcher<'a, T> {
    queue: Mutex<TaskQueue<T>>,
    pacer: Option<Mutex<Pacer<'a>>>,
    task_ended: Notify,
}

impl<T> Dispatcher<'_, T> {
    /// Waits until the next task may begin. Returns `None` if no task is left that can be played.
    async fn begin_task(&self, run: &RunContext<'_>) -> Option<QueuedTask<T>> {
        while !run.is_stopped() && !run.budget.is_some_and(Budget::is_reached) {
            let players = self.queue.lock().peek()?.players.clone();
            if self.pacer.as_ref().is_none_or(|pacer| pacer.lock().admits(&players)) {
                if let Some(pacer) = &self.pacer {
                    pacer.lock().begin(&players);
                }
                return self.queue.lock().pop();
            }
            self.task_ended.notified().await;
        }
        None
    }

    fn end_task(&self, entry: &QueuedTask<T>, is_finished: bool) {
        if let Some(pacer) = &self.pacer {
            pacer.lock().end(&entry.id.players, is_finished);
        }
        self.task_ended.notify_waiters();
    }
}

/// Plays tasks until none is left that can be played, or the run stops.
async fn work<C: Contest>(contest: &C, dispatcher: &Dispatcher<'_, C::Task>, worker: Worker<'_>) {
    let run = worker.run;
    while let Some(entry) = dispatcher.begin_task(run).await {
        let name = contest.name_of(&entry.task);
        let result = contest.play(&entry.task, worker).await;
        worker.request_save();
        dispatcher.end_task(&entry, result.is_ok());

        let mut queue = dispatcher.queue.lock();
        let mut faults = run.bookkeeping.faults.lock();
        let (player, kind, cause) = match result {
            Ok(summary) => {
                if let Some(summary) = summary {
                    run.unsaved_summaries.lock().push(format!("{name}: {summary}"));
                }
                faults.remove(&entry.id);
                for task in queue.record_success(&entry) {
                    faults.mark_isolated(&task);
                }
                continue;
            }
            Err(TaskError::RunStopped) => return,
            // Only this game may have been touched. If the relay is down, the next ones fail too.
            Err(TaskError::Infrastructure(cause)) => {
                let player = entry.id.players[0].clone();
                queue.record_failure(&entry, &player, FaultKind::Outage);
                (player, FaultKind::Outage, cause)
            }
            Err(TaskError::PlayerUnavailable { player, cause }) => {
                queue.give_up(&player);
                (player, FaultKind::Outage, cause)
            }
            Err(TaskError::NoAnswer { player, kind, cause }) => {
                queue.record_failure(&entry, &player, kind);
                (player, kind, cause)
            }
        };
        let cause = one_line(&format!("{cause:#}"), 1000).unwrap_or_default();
        run.tell(&format!("{name} is not scored: {cause}"));
        faults.record(Fault { task: entry.id, player, kind, cause });
    }
}

async fn show_progress(contest: &impl Contest, run: &RunContext<'_>) -> Infallible {
    loop {
        let Progress { finished, total, moves } = contest.progress();
        let spent = run.budget.map(|budget| format!(", {budget}")).unwrap_or_default();
        run.progress.set(finished, total, &format!("{moves} moves{spent}"));
        sleep(PROGRESS_INTERVAL).await;
    }
}
