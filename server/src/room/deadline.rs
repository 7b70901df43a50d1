//! A match's deadline, which never passes while its players cannot be heard.

use std::time::Duration;

use tokio::time::Instant;

use crate::{store::Health, time};

/// A relay that wakes later than this was suspended, or its machine slept.
const MAX_LATENESS: Duration = Duration::from_secs(2);
/// How often it wakes, so that a suspension is seen even if it ends just before the time is up.
const WAKE_INTERVAL: Duration = Duration::from_secs(1);

/// The end of the time that players are given.
pub struct Deadline {
    due: Instant,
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
        Self { due, wakes_at, after_outage, health, recoveries_seen }
    }

    /// Returns once the time has run out with no outage in it. Dropping the wait loses nothing.
    pub async fn pass(&mut self) {
        loop {
            time::until(Some(self.wakes_at)).await;
            self.health.until_sound().await;
            let was_sound = self.health.recoveries() == self.recoveries_seen;
            if !was_sound || self.wakes_at.elapsed() > MAX_LATENESS {
                *self = Self::new(self.after_outage, self.after_outage, &self.health);
            } else if self.wakes_at < self.due {
                self.wakes_at = self.due.min(Instant::now() + WAKE_INTERVAL);
            } else {
                return;
            }
        }
    }
}
