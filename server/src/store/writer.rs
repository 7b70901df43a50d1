//! Who commits a change: its caller if that is quick, or else the writing thread.
//!
//! Waking a thread and being woken by it takes longer than saving one move. Whatever may take long
//! is still the thread's: large changes, waiting for another process, and flushing the log.

use std::{
    io,
    sync::{
        Arc,
        mpsc::{self, RecvTimeoutError},
    },
    time::Duration,
};

use parking_lot::Mutex;
use tokio::sync::oneshot;

use super::{fault::Fault, health::Health, rows::Change, write, write_connection::WriteConnection};

const MAX_CHANGES_PER_COMMIT: usize = 256;
/// After this many the thread takes a change, and with it folds the log into the file if that is due.
const MAX_QUICK_COMMITS: u32 = 256;
/// How often an idle store looks at its health.
const CHECK_INTERVAL: Duration = Duration::from_secs(1);

/// The way to the one connection that writes.
pub struct Writer {
    /// Empty once the store has closed.
    open: Arc<Mutex<Option<OpenWriter>>>,
    jobs: mpsc::Sender<Job>,
}

struct OpenWriter {
    db: WriteConnection,
    health: Health,
    /// How many callers have committed since the thread last did.
    quick_commits: u32,
    receipts_pruned_at: i64,
}

/// What the writing thread is asked to do, with where to answer.
enum Job {
    Save(Change, oneshot::Sender<Result<(), Fault>>),
    Close(oneshot::Sender<()>),
}

impl Writer {
    pub fn start(db: WriteConnection, health: Health) -> io::Result<Self> {
        let writer = OpenWriter { db, health, quick_commits: 0, receipts_pruned_at: 0 };
        let (open, (jobs, queue)) = (Arc::new(Mutex::new(Some(writer))), mpsc::channel());
        let shared = Arc::clone(&open);
        std::thread::Builder::new().name("store".into()).spawn(move || serve(&shared, &queue))?;
        Ok(Self { open, jobs })
    }

    pub async fn save(&self, change: Change) -> Result<(), Fault> {
        if self.try_quickly(&change).is_some() {
            return Ok(());
        }
        let (done, outcome) = oneshot::channel();
        self.jobs.send(Job::Save(change, done)).or(Err(Fault::Closed))?;
        outcome.await.or(Err(Fault::Closed))?
    }

    pub async fn close(&self) {
        let (done, closed) = oneshot::channel();
        if self.jobs.send(Job::Close(done)).is_ok() {
            closed.await.ok();
        }
    }

    /// Commits one move on this thread. A failure is left for the writing thread to meet and report.
    fn try_quickly(&self, change: &Change) -> Option<()> {
        let is_one_move = matches!(&change.games[..], [game] if game.new_turns.len() == 1);
        let mut open = self.open.try_lock().filter(|_| is_one_move)?;
        let writer = open.as_mut()?;
        if writer.quick_commits >= MAX_QUICK_COMMITS || writer.health.trouble().is_some() {
            return None;
        }
        writer.quick_commits += 1;
        writer.db.commit_without_waiting(|db| write::change(db, change)).ok()
    }
}

/// The writing thread. Changes that queue up while it commits share the next transaction.
fn serve(open: &Mutex<Option<OpenWriter>>, queue: &mpsc::Receiver<Job>) {
    loop {
        let first = match queue.recv_timeout(CHECK_INTERVAL) {
            Err(RecvTimeoutError::Disconnected) => return,
            received => received.ok(),
        };
        let (mut changes, mut callers, mut closer) = (Vec::new(), Vec::new(), None);
        for job in first.into_iter().chain(queue.try_iter()).take(MAX_CHANGES_PER_COMMIT) {
            match job {
                Job::Save(change, caller) => {
                    changes.push(change);
                    callers.push(caller);
                }
                Job::Close(done) => closer = Some(done),
            }
        }
        let outcome = open.lock().as_mut().map_or(Err(Fault::Closed), |it| it.commit(&changes));
        for caller in callers {
            caller.send(outcome.clone()).ok();
        }
        if let Some(done) = closer {
            *open.lock() = None;
            done.send(()).ok();
            return;
        }
    }
}

impl OpenWriter {
    /// With no changes, it only looks at the store's health.
    fn commit(&mut self, changes: &[Change]) -> Result<(), Fault> {
        let outcome = match self.health.trouble() {
            // Writing on could spread the damage.
            Some(damage @ Fault::Damaged(_)) => Err(damage),
            _ if !changes.is_empty() => {
                self.quick_commits = 0;
                self.db.commit(|db| {
                    write::prune_receipts(db, &mut self.receipts_pruned_at)?;
                    changes.iter().try_for_each(|change| write::change(db, change))
                })
            }
            Some(_) => self.db.commit(write::trial),
            None => self.db.check(),
        };
        self.health.report(&outcome);
        outcome
    }
}
