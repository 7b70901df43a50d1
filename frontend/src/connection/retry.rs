//! Exponential backoff, for a download that the page made without being asked.

const FIRST_DELAY_MS: f64 = 1000.0;
const LONGEST_DELAY_MS: f64 = 30_000.0;

/// When to repeat one request.
#[derive(Debug, Default)]
pub struct Retry {
    delay_ms: f64,
    /// The time of the next attempt, if the last one failed.
    due: Option<f64>,
}

impl Retry {
    /// Records a failure, and schedules the next attempt.
    pub fn schedule(&mut self, now: f64) {
        self.delay_ms = (self.delay_ms * 2.0).clamp(FIRST_DELAY_MS, LONGEST_DELAY_MS);
        self.due = Some(now + self.delay_ms);
    }

    /// Returns true once for each failure, when it is time for the next attempt.
    pub fn take_if_due(&mut self, now: f64) -> bool {
        self.due.take_if(|due| *due <= now).is_some()
    }
}
