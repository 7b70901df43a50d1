//! Sharing the cores among rooms, for their bots and autopilots.
//!
//! This is weighted fair queueing. A room's *virtual time* is the CPU time that it has used,
//! divided by its weight. A free core goes to the job with the earliest virtual finish time. So no
//! room starves another, and under overload it is unattended play that slows down.

use std::{
    collections::BTreeMap,
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use tokio::sync::oneshot;

/// Who would notice if a room were slow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Priority {
    #[default]
    Unattended,
    /// Someone watches the room, or waits for it.
    Watched,
    /// Someone has a live snake in the room, or has asked its autopilot for a pace.
    Played,
}

impl Priority {
    fn weight(self) -> u32 {
        match self {
            Self::Unattended => 1,
            Self::Watched => 8,
            Self::Played => 64,
        }
    }
}

/// A relay's cores, and the jobs that wait for one.
pub struct CpuScheduler(Mutex<Queue>);

#[derive(Default)]
struct Queue {
    idle_cores: usize,
    /// Ordered by virtual finish time, and then by arrival.
    waiting: BTreeMap<(Duration, u64), oneshot::Sender<CorePermit>>,
    arrivals: u64,
    /// The latest virtual time at which a job has started. No job starts earlier, so a room cannot
    /// save up credit by being idle.
    virtual_now: Duration,
}

/// The use of one core. Dropping it passes the core to the next job.
struct CorePermit(Option<Arc<CpuScheduler>>);

/// One room's share of the cores. Clones run their jobs on the same account.
#[derive(Clone)]
pub struct CpuShare {
    scheduler: Arc<CpuScheduler>,
    /// Locked for the whole of each job, so that a room runs one job at a time.
    account: Arc<tokio::sync::Mutex<Account>>,
    pub priority: Priority,
}

#[derive(Default)]
struct Account {
    virtual_time: Duration,
    /// The real duration of the room's last job, which is the estimate for its next one.
    last_job: Duration,
}

impl CpuScheduler {
    pub fn new(cores: usize) -> Arc<Self> {
        Arc::new(Self(Mutex::new(Queue { idle_cores: cores, ..Queue::default() })))
    }

    /// Opens an account for one room.
    pub fn share(self: &Arc<Self>) -> CpuShare {
        CpuShare {
            scheduler: Arc::clone(self),
            account: Arc::default(),
            priority: Priority::default(),
        }
    }

    /// Waits for a core, for a job that would run from `start` to `finish` in virtual time.
    async fn acquire(self: &Arc<Self>, start: Duration, finish: Duration) -> Option<CorePermit> {
        let (grant, granted) = oneshot::channel();
        {
            let mut queue = self.0.lock();
            if queue.idle_cores > 0 {
                queue.idle_cores -= 1;
                grant.send(CorePermit(Some(Arc::clone(self)))).ok();
            } else {
                queue.arrivals += 1;
                let order = (finish, queue.arrivals);
                queue.waiting.insert(order, grant);
            }
        }
        let permit = granted.await.ok()?;
        let mut queue = self.0.lock();
        queue.virtual_now = queue.virtual_now.max(start);
        Some(permit)
    }
}

impl Drop for CorePermit {
    fn drop(&mut self) {
        let Some(scheduler) = self.0.take() else { return };
        let mut queue = scheduler.0.lock();
        while let Some((_, job)) = queue.waiting.pop_first() {
            match job.send(Self(Some(Arc::clone(&scheduler)))) {
                Ok(()) => return,
                // That job was cancelled. Its permit is disarmed, or dropping it would pass the
                // same core on a second time.
                Err(mut returned) => returned.0 = None,
            }
        }
        queue.idle_cores += 1;
    }
}

impl CpuShare {
    /// Runs `job` on the blocking pool when its turn comes. Returns `None` if it panics.
    pub async fn run<T: Send + 'static>(
        self,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Option<T> {
        let weight = self.priority.weight();
        let mut account = self.account.lock_owned().await;
        let start = account.virtual_time.max(self.scheduler.0.lock().virtual_now);
        let permit = self.scheduler.acquire(start, start + account.last_job / weight).await?;
        let run_and_charge = move || {
            let _permit = permit;
            let began = Instant::now();
            let result = job();
            account.last_job = began.elapsed();
            account.virtual_time = start + account.last_job / weight;
            result
        };
        tokio::task::spawn_blocking(run_and_charge).await.ok()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use tokio::task::{JoinSet, yield_now};

    use super::{Priority::*, *};

    /// The share of a room whose jobs take 64 ms, and whose virtual time is `used_ms`.
    fn share(scheduler: &Arc<CpuScheduler>, priority: Priority, used_ms: u64) -> CpuShare {
        let account = Account {
            virtual_time: Duration::from_millis(used_ms),
            last_job: Duration::from_millis(64),
        };
        CpuShare { account: Arc::new(account.into()), priority, ..scheduler.share() }
    }

    /// The order in which one core serves `rooms`, which arrive in order at virtual time `now_ms`.
    async fn order_served(now_ms: u64, rooms: &[(Priority, u64)]) -> Vec<usize> {
        let scheduler = CpuScheduler::new(1);
        let now = Duration::from_millis(now_ms);
        let busy = scheduler.acquire(now, now).await;
        let (served, order) = mpsc::channel();
        let mut jobs = JoinSet::new();
        for (index, &(priority, used_ms)) in rooms.iter().enumerate() {
            let served = served.clone();
            jobs.spawn(share(&scheduler, priority, used_ms).run(move || served.send(index)));
            yield_now().await;
        }
        drop(busy);
        jobs.join_all().await;
        order.try_iter().collect()
    }

    #[tokio::test]
    async fn a_free_core_goes_to_the_job_with_the_earliest_virtual_finish_time() {
        let cases = [
            ("weight decides", 0, [(Unattended, 0), (Watched, 0), (Played, 0)], [2, 1, 0]),
            ("equals keep their order", 0, [(Watched, 0); 3], [0, 1, 2]),
            (
                "heavy use outweighs priority",
                0,
                [(Played, 100), (Unattended, 0), (Played, 0)],
                [2, 1, 0],
            ),
            (
                "idleness earns no credit",
                500,
                [(Watched, 500), (Watched, 0), (Played, 500)],
                [2, 0, 1],
            ),
        ];
        for (name, now_ms, rooms, expected) in cases {
            assert_eq!(order_served(now_ms, &rooms).await, expected, "{name}");
        }
    }

    #[tokio::test]
    async fn a_job_that_is_cancelled_or_panics_gives_its_core_back() {
        let scheduler = CpuScheduler::new(1);
        let busy = scheduler.acquire(Duration::ZERO, Duration::ZERO).await;
        let cancelled = tokio::spawn(scheduler.share().run(|| ()));
        yield_now().await;
        cancelled.abort();
        assert!(cancelled.await.is_err());
        drop(busy);
        assert_eq!(scheduler.share().run(|| panic!("on purpose")).await, None::<()>);
        assert_eq!(scheduler.0.lock().idle_cores, 1);
    }
}
