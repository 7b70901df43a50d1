//! A deadline that never passes during an outage.
//!
//! An outage is a time in which players' moves cannot be accepted: the store cannot be written, or
//! this process is suspended. After one, the players get their time again.

use std::time::Duration;

use snake_store::Health;
use tokio::time::Instant;

use crate::time;

/// A timer that fires later than this shows that the process was suspended or the machine slept.
const MAX_LATENESS: Duration = Duration::from_secs(2);
/// A wait wakes this often, so that it notices a suspension that ends before the deadline.
const WAKE_INTERVAL: Duration = Duration::from_secs(1);

/// How much time players are given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeLimit {
    pub length: Duration,
    /// The time that players get afresh when an outage ends.
    pub after_outage: Duration,
}

impl TimeLimit {
    /// A limit that is as long after an outage as before it.
    pub const fn fixed(length: Duration) -> Self {
        Self { length, after_outage: length }
    }
}

/// How a wait for a [`Deadline`] ended.
#[derive(Debug, PartialEq, Eq)]
pub enum DeadlineEvent {
    Passed,
    /// There was an outage, so the time has begun again.
    Renewed,
}

/// A [`TimeLimit`] that is running.
pub struct Deadline {
    pub limit: TimeLimit,
    pub due: Instant,
    wakes_at: Instant,
    health: Health,
    /// The store's count of recoveries when the time began. A higher one shows an outage since.
    recoveries_at_start: u64,
}

impl Deadline {
    pub fn start(limit: TimeLimit, health: &Health) -> Self {
        let now = Instant::now();
        Self {
            limit,
            due: now + limit.length,
            wakes_at: now + limit.length.min(WAKE_INTERVAL),
            health: health.clone(),
            recoveries_at_start: health.recoveries(),
        }
    }

    /// Waits until the time runs out or begins again. This is cancel safe.
    pub async fn wait(&mut self) -> DeadlineEvent {
        loop {
            time::until(Some(self.wakes_at)).await;
            self.health.until_healthy().await;
            let store_failed = self.health.recoveries() != self.recoveries_at_start;
            let was_suspended = self.wakes_at.elapsed() > MAX_LATENESS;
            if store_failed || was_suspended {
                *self = Self::start(TimeLimit::fixed(self.limit.after_outage), &self.health);
                return DeadlineEvent::Renewed;
            }
            if self.wakes_at >= self.due {
                return DeadlineEvent::Passed;
            }
            self.wakes_at = self.due.min(Instant::now() + WAKE_INTERVAL);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{DeadlineEvent::*, *};

    #[tokio::test(start_paused = true)]
    async fn a_deadline_passes_on_time_unless_the_process_was_suspended() {
        let seconds = Duration::from_secs;
        let limit = TimeLimit { length: seconds(10), after_outage: seconds(4) };
        // The seconds suspended, then the first event, then the second at which the time is up.
        let cases = [(0, Passed, 10), (3, Passed, 10), (4, Renewed, 8), (60, Renewed, 64)];
        for (suspended, first_event, passes_at) in cases {
            let began = Instant::now();
            let mut deadline = Deadline::start(limit, &Health::default());
            tokio::time::advance(seconds(suspended)).await;
            assert_eq!(deadline.wait().await, first_event, "suspended for {suspended} s");
            assert_eq!(deadline.wait().await, Passed);
            assert_eq!(began.elapsed(), seconds(passes_at), "suspended for {suspended} s");
        }
    }
}
