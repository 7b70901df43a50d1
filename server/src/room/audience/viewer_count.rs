//! Throttling the announcements of how many viewers a room has.

use std::time::Duration;

use tokio::time::Instant;

const MIN_INTERVAL: Duration = Duration::from_millis(250);
/// A larger crowd is told less often, because otherwise n arrivals would cost n² messages.
const INTERVAL_PER_VIEWER: Duration = Duration::from_millis(1);

/// Decides when viewers are next told their number.
pub struct ViewerCount {
    announced_at: Instant,
    is_stale: bool,
}

impl ViewerCount {
    pub fn new() -> Self {
        Self { announced_at: Instant::now(), is_stale: false }
    }

    /// Notes an arrival, after which there are `viewers`. The first viewer needs no announcement,
    /// because the state that it gets on joining has the number.
    pub fn joined(&mut self, viewers: u32) {
        self.is_stale |= viewers > 1;
    }

    /// Notes a departure, after which there are `viewers`.
    pub fn left(&mut self, viewers: u32) {
        self.is_stale = viewers > 0;
    }

    pub fn due_at(&self, viewers: u32) -> Option<Instant> {
        let interval = (INTERVAL_PER_VIEWER * viewers).max(MIN_INTERVAL);
        self.is_stale.then(|| self.announced_at + interval)
    }

    /// Returns whether an announcement is due, and if so counts it as made.
    pub fn take_due(&mut self, viewers: u32) -> bool {
        let is_due = self.due_at(viewers).is_some_and(|due| due <= Instant::now());
        if is_due {
            *self = Self::new();
        }
        is_due
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_larger_crowd_is_told_its_number_less_often() {
        for (viewers, delay_ms) in [(1, None), (2, Some(250)), (250, Some(250)), (9000, Some(9000))]
        {
            let mut count = ViewerCount::new();
            count.joined(viewers);
            let delay = count.due_at(viewers).map(|due| due - count.announced_at);
            assert_eq!(delay, delay_ms.map(Duration::from_millis), "{viewers} viewers");
        }
    }
}
