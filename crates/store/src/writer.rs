//! The thread that does all of the relay's writing, so that a slow disk blocks no other thread.
//!
//! A game's result is flushed to the disk as part of its commit. Any other change is acknowledged
//! once it is in the write-ahead log, where it survives a crash of the process, and is flushed
//! within [`FLUSH_DELAY`].

use std::{
    io,
    sync::mpsc::{self, RecvTimeoutError},
    time::{Duration, Instant},
};

use snake_game::refusal::Refusal;
use tokio::sync::{oneshot, watch};

use crate::{
    change::Change,
    edit::Edit,
    error::StoreError,
    health::Health,
    write,
    write_connection::{Durability, WriteConnection},
};

const MAX_CHANGES_PER_COMMIT: usize = 256;
/// The longest wait before a flush. A move must be on the disk within 200 ms, and the rest of that
/// time is for the room's write-behind and for the flush itself.
const FLUSH_DELAY: Duration = Duration::from_millis(50);
/// How often the store checks its health, and whether another process has changed it.
const CHECK_INTERVAL: Duration = Duration::from_secs(1);

/// The handle to the writing thread.
pub struct Writer {
    jobs: mpsc::Sender<Job>,
    data_version: watch::Receiver<i64>,
    event_version: watch::Receiver<u64>,
}

/// What the writing thread is asked to do, with the channel for its answer.
enum Job {
    Save(Change, oneshot::Sender<Result<(), Refusal>>),
    Edit(Edit, oneshot::Sender<Result<(), Refusal>>),
    Close(oneshot::Sender<()>),
}

struct WritingThread {
    db: WriteConnection,
    health: Health,
    /// SQLite's `data_version`, which changes when another connection commits.
    data_version: watch::Sender<i64>,
    /// See [`Store::event_changes`](crate::Store::event_changes).
    event_version: watch::Sender<u64>,
    receipts_pruned_at: i64,
    /// When to flush the log. It is `None` if no commit is waiting for that.
    flush_at: Option<Instant>,
    check_at: Instant,
}

impl Writer {
    pub fn start(db: WriteConnection, health: Health) -> io::Result<Self> {
        let (version_sender, data_version) = watch::channel(db.data_version().unwrap_or_default());
        let (event_sender, event_version) = watch::channel(0);
        let (jobs, queue) = mpsc::channel();
        let thread = WritingThread {
            db,
            health,
            data_version: version_sender,
            event_version: event_sender,
            receipts_pruned_at: 0,
            flush_at: None,
            check_at: Instant::now() + CHECK_INTERVAL,
        };
        std::thread::Builder::new().name("store".into()).spawn(move || thread.run(&queue))?;
        Ok(Self { jobs, data_version, event_version })
    }

    pub async fn save(&self, change: Change) -> Result<(), Refusal> {
        let (done, result) = oneshot::channel();
        self.jobs.send(Job::Save(change, done)).or(Err(StoreError::Closed))?;
        result.await.or(Err(StoreError::Closed))?
    }

    pub async fn edit(&self, edit: Edit) -> Result<(), Refusal> {
        let (done, result) = oneshot::channel();
        self.jobs.send(Job::Edit(edit, done)).or(Err(StoreError::Closed))?;
        result.await.or(Err(StoreError::Closed))?
    }

    pub fn outside_changes(&self) -> watch::Receiver<i64> {
        let mut changes = self.data_version.clone();
        changes.mark_unchanged();
        changes
    }

    pub fn event_changes(&self) -> watch::Receiver<u64> {
        self.event_version.clone()
    }

    pub async fn close(&self) {
        let (done, closed) = oneshot::channel();
        if self.jobs.send(Job::Close(done)).is_ok() {
            closed.await.ok();
        }
    }
}

impl WritingThread {
    /// Runs until the store is closed. Changes that queue up during one commit share the next one
    /// (group commit).
    fn run(mut self, queue: &mpsc::Receiver<Job>) {
        let mut close_reply = None;
        while close_reply.is_none() {
            let wake_at = self.flush_at.map_or(self.check_at, |at| at.min(self.check_at));
            let first = match queue.recv_timeout(wake_at.saturating_duration_since(Instant::now()))
            {
                Err(RecvTimeoutError::Disconnected) => break,
                received => received.ok(),
            };
            let mut changes = Vec::new();
            let mut callers = Vec::new();
            for job in first.into_iter().chain(queue.try_iter()).take(MAX_CHANGES_PER_COMMIT) {
                match job {
                    Job::Save(change, caller) => {
                        changes.push(change);
                        callers.push(caller);
                    }
                    Job::Edit(edit, caller) => {
                        caller.send(self.edit(&edit)).ok();
                    }
                    Job::Close(done) => close_reply = Some(done),
                }
            }
            if !changes.is_empty() {
                let result = self.commit(&changes);
                self.health.report(&result.as_ref().map(drop).map_err(Clone::clone));
                let answers = result.unwrap_or_else(|error| vec![Err(error.into()); callers.len()]);
                for (caller, answer) in callers.into_iter().zip(answers) {
                    caller.send(answer).ok();
                }
            }
            if self.flush_at.is_some_and(|at| at <= Instant::now()) {
                self.flush();
            }
            if self.check_at <= Instant::now() {
                self.check();
            }
        }
        self.flush();
        drop(self);
        if let Some(done) = close_reply {
            done.send(()).ok();
        }
    }

    /// Returns, for each change, whether it was saved or refused.
    fn commit(&mut self, changes: &[Change]) -> Result<Vec<Result<(), Refusal>>, StoreError> {
        let durability = match self.health.error() {
            // Further writes could spread the damage.
            Some(damage @ StoreError::Damaged(_)) => return Err(damage),
            // Only a successful flush shows that the disk works again.
            Some(_) => Durability::OnDisk,
            None if changes.iter().any(Change::has_result) => Durability::OnDisk,
            None => Durability::InWal,
        };
        let answers = self.db.commit(durability, |db| {
            write::prune_receipts(db, &mut self.receipts_pruned_at)?;
            changes.iter().map(|change| write::change(db, change)).collect()
        })?;
        if durability == Durability::InWal {
            self.flush_at.get_or_insert_with(|| Instant::now() + FLUSH_DELAY);
        }
        if changes.iter().any(Change::begins_or_ends_event_game) {
            self.announce_event_change();
        }
        Ok(answers)
    }

    fn edit(&mut self, edit: &Edit) -> Result<(), Refusal> {
        let result = match self.health.error() {
            Some(damage @ StoreError::Damaged(_)) => Err(damage),
            _ => self.db.commit(Durability::OnDisk, |db| edit.apply(db)),
        };
        if result == Ok(Ok(())) {
            self.announce_event_change();
        }
        // A refused edit has written nothing, so its success would not show that the disk works.
        result.inspect_err(|error| self.health.report(&Err(error.clone())))?
    }

    fn announce_event_change(&self) {
        self.event_version.send_modify(|version| *version += 1);
    }

    fn flush(&mut self) {
        if self.flush_at.take().is_some()
            && let Err(error) = self.db.flush()
            && self.health.error().is_none()
        {
            self.health.report(&Err(error));
        }
    }

    /// Checks that the file is still in place or, after a failure, whether it can be written again.
    /// It also notices commits by other processes.
    fn check(&mut self) {
        let result = match self.health.error() {
            Some(damage @ StoreError::Damaged(_)) => Err(damage),
            Some(_) => self.db.commit(Durability::OnDisk, |db| Ok(write::probe(db)?)),
            None => self.db.check(),
        };
        self.health.report(&result);
        if result.is_ok()
            && let Ok(version) = self.db.data_version()
            && self.data_version.send_if_modified(|it| std::mem::replace(it, version) != version)
        {
            self.announce_event_change();
        }
        self.check_at = Instant::now() + CHECK_INTERVAL;
    }
}
