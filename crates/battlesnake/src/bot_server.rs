//! The server process behind a webhook, which may answer only one request at a time.
//!
//! A request can then queue behind this client's other requests, and that wait must not cost the
//! bot its move.

use std::time::Duration;

use tokio::{
    sync::{Semaphore, watch},
    time::{Instant, sleep_until},
};

use crate::pool::Pool;

/// The longest that a request is waited for, however many others the server has.
const MAX_ALLOWANCE: Duration = Duration::from_secs(10);

/// How many requests can hold the lock at once. Python's own server queues only five connections.
const MAX_SHARED: u8 = 4;

/// How a request holds its server's advisory lock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Exclusive,
    /// A few other requests may be under way.
    Shared,
}

/// The state that all the bots at one host and port share.
pub struct BotServer {
    /// The number of requests that are under way.
    in_flight: watch::Sender<u32>,
    lock: Semaphore,
    pub pool: Pool,
}

impl Default for BotServer {
    fn default() -> Self {
        Self {
            in_flight: watch::Sender::default(),
            lock: Semaphore::new(MAX_SHARED.into()),
            pool: Pool::default(),
        }
    }
}

/// Counts one request while it is under way.
struct InFlight<'a>(&'a watch::Sender<u32>);

impl Drop for InFlight<'_> {
    fn drop(&mut self) {
        self.0.send_modify(|count| *count -= 1);
    }
}

impl BotServer {
    /// Takes the server's advisory lock.
    pub async fn lock(&self, access: Access) -> impl Sized {
        let permits = if access == Access::Exclusive { MAX_SHARED } else { 1 };
        self.lock.acquire_many(permits.into()).await
    }

    /// Runs `request` with a timeout of `limit` times the most requests that were in flight at once
    /// while it ran. It returns `None` if the timeout passes.
    pub async fn within<T>(&self, limit: Duration, request: impl Future<Output = T>) -> Option<T> {
        self.in_flight.send_modify(|count| *count += 1);
        let _in_flight = InFlight(&self.in_flight);
        let started = Instant::now();
        let mut count = self.in_flight.subscribe();
        let mut peak = 1;
        let mut request = std::pin::pin!(request);
        loop {
            peak = peak.max(*count.borrow_and_update());
            let allowance = (limit * peak).min(MAX_ALLOWANCE.max(limit));
            tokio::select! {
                biased;
                done = &mut request => return Some(done),
                () = sleep_until(started + allowance) => return None,
                _ = count.changed() => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::sleep;

    use super::*;

    const LIMIT: Duration = Duration::from_millis(500);

    /// Whether a request that takes `milliseconds` is answered in time.
    async fn is_in_time(server: &BotServer, milliseconds: u64) -> bool {
        server.within(LIMIT, sleep(Duration::from_millis(milliseconds))).await.is_some()
    }

    #[tokio::test(start_paused = true)]
    async fn a_request_gets_one_limit_for_each_request_that_overlaps_it() {
        let server = BotServer::default();
        assert_eq!(tokio::join!(is_in_time(&server, 990), is_in_time(&server, 400)), (true, true));
        assert_eq!(tokio::join!(is_in_time(&server, 1010), is_in_time(&server, 1)), (false, true));
        assert!(is_in_time(&server, 490).await);
        assert!(!is_in_time(&server, 510).await);
    }

    #[tokio::test(start_paused = true)]
    async fn the_allowance_is_capped() {
        let server = BotServer::default();
        server.in_flight.send_replace(100);
        assert!(is_in_time(&server, 9990).await);
        assert!(!is_in_time(&server, 10_010).await);
    }
}
