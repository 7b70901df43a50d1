//! A match's deadline, which never passes while its players cannot be heard.

use std::time::Duration;

use tokio::time::Instant;

use crate::{store::Health, time};

/// A relay that wakes later than this was suspended, or its machine slept.
const MAX_LATENESS: Duration = Duration::from_secs(2);

/// The end of the time that players are given.
pub struct Deadline {
    due: Instant,
    /// The time that they get once they can be heard again.
    after_outage: Duration,
    health: Health,
    recoveries_seen: u64,
}

impl Deadline {
    pub fn new(length: Duration, after_outage: Duration, health: &Health) -> Self {
        let (health, recoveries_seen) = (health.clone(), health.recoveries());
        Self { due: Instant::now() + length, after_outage, health, recoveries_seen }
    }

    /// Returns once the time has run out with no outage in it. Dropping the wait loses nothing.
    pub async fn pass(&mut self) {
        loop {
            time::until(Some(self.due)).await;
            self.health.until_sound().await;
            let was_sound = self.health.recoveries() == self.recoveries_seen;
            if was_sound && self.due.elapsed() <= MAX_LATENESS {
                return;
            }
            *self = Self::new(self.after_outage, self.after_outage, &self.health);
        }
    }
}
