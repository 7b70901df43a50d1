//! Timers and rate limits on the async runtime's monotonic clock.

use std::time::Duration;

use tokio::time::Instant;

/// Sleeps until `moment`, or for ever if there is none.
pub async fn until(moment: Option<Instant>) {
    match moment {
        // The timer would round a past moment up to its next millisecond. Spending the task's
        // budget instead returns at once, and still lets other tasks run.
        Some(moment) if moment <= Instant::now() => tokio::task::coop::consume_budget().await,
        Some(moment) => tokio::time::sleep_until(moment).await,
        None => std::future::pending().await,
    }
}

/// A leaky bucket that allows `PER_SECOND` events on average, and `BURST` at once after a pause.
pub struct RateLimiter<const PER_SECOND: u32, const BURST: u32> {
    /// When the bucket will be empty, if no more events are recorded.
    empty_at: Instant,
}

impl<const PER_SECOND: u32, const BURST: u32> RateLimiter<PER_SECOND, BURST> {
    const INTERVAL: Duration = Duration::from_nanos(1_000_000_000 / PER_SECOND as u64);

    pub fn new() -> Self {
        Self { empty_at: Instant::now() }
    }

    /// How long the next event has to wait.
    pub fn delay(&self) -> Duration {
        self.empty_at.saturating_duration_since(Instant::now() + Self::INTERVAL * (BURST - 1))
    }

    pub fn record(&mut self, events: u32) {
        self.empty_at = self.empty_at.max(Instant::now()) + Self::INTERVAL * events;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_rate_limiter_allows_a_burst_and_then_the_average() {
        let mut limiter = RateLimiter::<100, 3>::new();
        limiter.record(2);
        assert_eq!(limiter.delay(), Duration::ZERO);
        limiter.record(1);
        assert_eq!(limiter.delay(), Duration::from_millis(10));

        tokio::time::advance(Duration::from_secs(60)).await;
        limiter.record(3);
        assert_eq!(limiter.delay(), Duration::from_millis(10), "idle time is not saved up");
    }
}
