//! A match's deadline, which never passes while its players cannot be heard.

use std::time::Duration;

use snake_store::Health;
use tokio::time::Instant;

use crate::time;

/// A relay that wakes later than this was suspended, or its machine slept.
const MAX_LATENESS: Duration = Duration::from_secs(2);
/// How often it wakes, so that a suspension is seen even if it ends just before the time is up.
const WAKE_INTERVAL: Duration = Duration::from_secs(1);

/// The moment until which a match stays on `turn`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TurnDeadline {
    pub turn: u32,
    pub due: Instant,
}

/// How a wait for a deadline ended.
#[derive(PartialEq, Eq)]
pub enum Outcome {
    Passed,
    /// There was an outage, so the time has begun again.
    Renewed,
}

/// The end of the time that players are given.
pub struct Deadline {
    pub length: Duration,
    pub due: Instant,
    wakes_at: Instant,
    /// The time that they get once they can be heard again.
    after_outage: Duration,
    health: Health,
    recoveries_seen: u64,
}

impl Deadline {
    pub fn new(length: Duration, after_outage: Duration, health: &Health) -> Self {
        let (health, recoveries_seen) = (health.clone(), health.recoveries());
        let now = Instant::now();
        let (due, wakes_at) = (now + length, now + length.min(WAKE_INTERVAL));
        Self { length, due, wakes_at, after_outage, health, recoveries_seen }
    }

    /// Waits until the time runs out or begins again. Dropping the wait loses nothing.
    pub async fn wait(&mut self) -> Outcome {
        loop {
            time::until(Some(self.wakes_at)).await;
            self.health.until_healthy().await;
            let was_sound = self.health.recoveries() == self.recoveries_seen;
            if !was_sound || self.wakes_at.elapsed() > MAX_LATENESS {
                *self = Self::new(self.after_outage, self.after_outage, &self.health);
                return Outcome::Renewed;
            } else if self.wakes_at < self.due {
                self.wakes_at = self.due.min(Instant::now() + WAKE_INTERVAL);
            } else {
                return Outcome::Passed;
            }
        }
    }
}
