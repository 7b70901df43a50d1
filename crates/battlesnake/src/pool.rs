//! The idle connections to one server, which are kept only where that helps.

use std::{convert::Infallible, time::Duration};

use parking_lot::Mutex;
use tokio::time::sleep;

use crate::plain_http::Connection;

/// A connection is kept only after an answer this quick. A slower bot gains nothing from it.
const QUICK: Duration = Duration::from_millis(25);
/// Some servers delay each answer on a kept connection by 40 ms (Nagle's algorithm). None is kept
/// once the slow answers on kept connections outnumber the quick ones by this many.
const MAX_SLOW_EXCESS: i64 = 3;
/// A new connection that has had no answer for this long may be blocked by an idle one.
const BLOCKED_AFTER: Duration = Duration::from_millis(10);

#[derive(Default)]
pub struct Pool(Mutex<State>);

#[derive(Default)]
struct State {
    idle: Vec<Connection>,
    /// The number of slow answers on kept connections, minus the number of quick ones.
    slow_excess: i64,
}

impl Pool {
    pub fn take(&self) -> Option<Connection> {
        self.0.lock().idle.pop()
    }

    /// Keeps or closes a new connection whose answer took `elapsed`.
    pub fn offer(&self, connection: Connection, elapsed: Duration) {
        let mut state = self.0.lock();
        if elapsed < QUICK && state.slow_excess < MAX_SLOW_EXCESS {
            state.idle.push(connection);
        }
    }

    /// Keeps or closes a connection that was [taken](Self::take), and whose answer took `elapsed`.
    pub fn put_back(&self, connection: Connection, elapsed: Duration) {
        self.0.lock().slow_excess += if elapsed < QUICK { -1 } else { 1 };
        self.offer(connection, elapsed);
    }

    /// Closes the idle connections at intervals, and never returns. Race it against a request on a
    /// new connection, because some servers accept no connection while another is open.
    pub async fn keep_closing_idle(&self) -> Infallible {
        loop {
            sleep(BLOCKED_AFTER).await;
            self.0.lock().idle.clear();
        }
    }
}
