//! A connection that only reads, and the queue for it.

use std::sync::Arc;

use rusqlite::Connection;
use tokio::sync::Mutex;

use super::{fault::Fault, health::Health, read::Reader};

/// A connection that runs one query at a time, on the blocking pool.
pub struct ReadConnection {
    connection: Arc<Mutex<Option<Connection>>>,
    health: Health,
}

impl ReadConnection {
    pub(super) fn new(connection: Connection, health: Health) -> Self {
        Self { connection: Arc::new(Mutex::new(Some(connection))), health }
    }

    /// Runs `query` on the blocking pool. Queries queue here, so they take one thread at most.
    pub async fn run<T: Send + 'static>(
        &self,
        query: impl FnOnce(Reader<'_>) -> Result<T, Fault> + Send + 'static,
    ) -> Result<T, Fault> {
        // A file that has only been moved can still be read, but this one would give nonsense.
        if self.health.trouble() == Some(Fault::Overwritten) {
            return Err(Fault::Overwritten);
        }
        let connection = Arc::clone(&self.connection).lock_owned().await;
        let read = move || {
            // One snapshot, so that a game's row and its turns agree.
            let snapshot = connection.as_ref().ok_or(Fault::Closed)?.unchecked_transaction()?;
            query(Reader(&snapshot))
        };
        tokio::task::spawn_blocking(read).await.or(Err(Fault::Closed))?
    }

    pub(super) async fn close(&self) {
        self.connection.lock().await.take();
    }
}
