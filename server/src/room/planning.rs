//! Sharing the cores among rooms, for bots and autopilots to think on.
//!
//! This is weighted fair queueing. Each room has an account of the time that it has used, divided
//! by its weight, and a free core goes to the job that would leave its account lowest.

use std::{
    collections::BTreeMap,
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use tokio::sync::oneshot;

/// Who notices when a room is slow. Its number is the room's weight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Attention {
    #[default]
    Unattended = 1,
    /// Someone watches it, or waits for it.
    Watched = 8,
    /// Someone has a live snake in it, or has asked the autopilot for a pace.
    Played = 64,
}

/// A relay's cores, and the jobs that wait for one.
pub struct Cores(Mutex<Queue>);

struct Queue {
    idle: usize,
    /// By the account that each would leave, and then in order of arrival.
    waiting: BTreeMap<(Duration, u64), oneshot::Sender<Core>>,
    arrivals: u64,
    /// The highest account at which a job has begun. No room lags it, so idleness is not saved up.
    floor: Duration,
}

/// The use of one core, which passes to the next job when it is dropped.
struct Core(Option<Arc<Cores>>);

/// One room's way to the cores.
#[derive(Clone)]
pub struct Planner {
    cores: Arc<Cores>,
    /// Held through each job, so that a room has one at a time.
    account: Arc<tokio::sync::Mutex<Account>>,
    pub attention: Attention,
}

#[derive(Default)]
struct Account {
    used: Duration,
    /// What its next job is expected to take.
    last_job: Duration,
}

impl Cores {
    pub fn new(count: usize) -> Arc<Self> {
        let (waiting, arrivals, floor) = Default::default();
        Arc::new(Self(Mutex::new(Queue { idle: count, waiting, arrivals, floor })))
    }

    /// Waits for a core, for a job that would take a room's account from `start` to `end`.
    async fn take(self: &Arc<Self>, start: Duration, end: Duration) -> Option<Core> {
        let (give, given) = oneshot::channel();
        {
            let mut queue = self.0.lock();
            if queue.idle > 0 {
                queue.idle -= 1;
                give.send(Core(Some(Arc::clone(self)))).ok();
            } else {
                queue.arrivals += 1;
                let place = (end, queue.arrivals);
                queue.waiting.insert(place, give);
            }
        }
        let core = given.await.ok()?;
        let mut queue = self.0.lock();
        queue.floor = queue.floor.max(start);
        Some(core)
    }
}

impl Drop for Core {
    fn drop(&mut self) {
        let Some(cores) = self.0.take() else { return };
        let mut queue = cores.0.lock();
        while let Some((_, job)) = queue.waiting.pop_first() {
            match job.send(Self(Some(Arc::clone(&cores)))) {
                Ok(()) => return,
                // That job was cancelled. Emptied, the core that came back is not passed on twice.
                Err(mut unwanted) => unwanted.0 = None,
            }
        }
        queue.idle += 1;
    }
}

impl Planner {
    pub fn new(cores: &Arc<Cores>) -> Self {
        Self { cores: Arc::clone(cores), account: Arc::default(), attention: Attention::default() }
    }

    /// Runs `work` in its turn, off the threads that serve sockets. `None` if it panics.
    pub async fn run<T: Send + 'static>(
        self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Option<T> {
        let weight = self.attention as u32;
        let mut account = self.account.lock_owned().await;
        let start = account.used.max(self.cores.0.lock().floor);
        let core = self.cores.take(start, start + account.last_job / weight).await?;
        let work_on_core = move || {
            let (_held, began) = (core, Instant::now());
            let result = work();
            account.last_job = began.elapsed();
            account.used = start + account.last_job / weight;
            result
        };
        tokio::task::spawn_blocking(work_on_core).await.ok()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use tokio::task::{JoinSet, yield_now};

    use super::{Attention::*, *};

    /// A room whose jobs take 64 ms, and which has used `used_ms`.
    fn room(cores: &Arc<Cores>, attention: Attention, used_ms: u64) -> Planner {
        let (used, last_job) = (Duration::from_millis(used_ms), Duration::from_millis(64));
        let account = Arc::new(Account { used, last_job }.into());
        Planner { cores: Arc::clone(cores), account, attention }
    }

    #[tokio::test]
    async fn a_free_core_goes_to_the_room_that_has_had_least_for_its_weight() {
        let cores = Cores::new(1);
        let busy = cores.take(Duration::ZERO, Duration::ZERO).await;
        let rooms = [
            ("a played room that has had more than its share", Played, 100),
            ("an unattended room", Unattended, 0),
            ("a later unattended room", Unattended, 0),
            ("a watched room", Watched, 0),
            ("a played room", Played, 0),
        ];
        let ((ran, order), mut jobs) = (mpsc::channel(), JoinSet::new());
        for (name, attention, used_ms) in rooms {
            let ran = ran.clone();
            jobs.spawn(room(&cores, attention, used_ms).run(move || ran.send(name)));
            yield_now().await;
        }
        drop(busy);
        jobs.join_all().await;
        assert_eq!(Vec::from_iter(order.try_iter()), [4, 3, 1, 2, 0].map(|at| rooms[at].0));
    }

    #[tokio::test]
    async fn a_job_that_is_cancelled_or_panics_gives_its_core_back() {
        let cores = Cores::new(1);
        let busy = cores.take(Duration::ZERO, Duration::ZERO).await;
        let cancelled = tokio::spawn(room(&cores, Played, 0).run(|| ()));
        yield_now().await;
        cancelled.abort();
        assert!(cancelled.await.is_err());
        drop(busy);
        assert_eq!(room(&cores, Played, 0).run(|| panic!("on purpose")).await, None::<()>);
        assert_eq!(cores.0.lock().idle, 1);
    }
}
