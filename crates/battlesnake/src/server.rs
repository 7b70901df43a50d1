//! The process behind a webhook, which may answer only one request at a time.
//!
//! A request can then wait behind our own others, and that wait must not cost the bot its move.

use std::{sync::Arc, time::Duration};

use tokio::{
    sync::{Mutex, OwnedMutexGuard, watch},
    time::{Instant, sleep_until},
};

/// The longest that a request is waited for, however many others the server has.
const LONGEST_ALLOWANCE: Duration = Duration::from_secs(10);

/// Shared by all the bots at one host and port.
#[derive(Default)]
pub struct Server {
    in_flight: watch::Sender<u32>,
    queue: Arc<Mutex<()>>,
}

/// Counts one request while it is under way.
struct InFlight<'a>(&'a watch::Sender<u32>);

impl Drop for InFlight<'_> {
    fn drop(&mut self) {
        self.0.send_modify(|count| *count -= 1);
    }
}

impl Server {
    /// Waits until no other holder of this guard is using the server.
    pub async fn exclusive(&self) -> OwnedMutexGuard<()> {
        Arc::clone(&self.queue).lock_owned().await
    }

    /// Runs `request`, and allows it `limit` for each request that the server had at once meanwhile.
    /// Returns `None` if that runs out.
    pub async fn within<T>(&self, limit: Duration, request: impl Future<Output = T>) -> Option<T> {
        self.in_flight.send_modify(|count| *count += 1);
        let _in_flight = InFlight(&self.in_flight);
        let started = Instant::now();
        let mut count = self.in_flight.subscribe();
        let mut peak = 1;
        let mut request = std::pin::pin!(request);
        loop {
            peak = peak.max(*count.borrow_and_update());
            let allowance = (limit * peak).min(LONGEST_ALLOWANCE.max(limit));
            tokio::select! {
                biased;
                done = &mut request => return Some(done),
                () = sleep_until(started + allowance) => return None,
                _ = count.changed() => {}
            }
        }
    }
}
