//! A read-only connection, with a queue of queries.

use std::sync::Arc;

use rusqlite::Connection;
use tokio::sync::Mutex;

use crate::{error::StoreError, health::Health, read::Reader};

/// A connection that runs one query at a time, on the blocking pool.
pub struct ReadConnection {
    /// `None` once the store is closed.
    connection: Arc<Mutex<Option<Connection>>>,
    health: Health,
}

impl ReadConnection {
    pub(crate) fn new(connection: Connection, health: Health) -> Self {
        Self { connection: Arc::new(Mutex::new(Some(connection))), health }
    }

    /// Runs `query` on the blocking pool. Queries wait their turn first, so this connection
    /// occupies one thread at most.
    ///
    /// # Errors
    ///
    /// Fails if `query` does, if the store is closed, or if its file has been overwritten.
    pub async fn run<T: Send + 'static>(
        &self,
        query: impl FnOnce(Reader<'_>) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        // A file that has only been moved can still be read, but an overwritten one cannot be
        // trusted.
        if self.health.error() == Some(StoreError::Overwritten) {
            return Err(StoreError::Overwritten);
        }
        let connection = Arc::clone(&self.connection).lock_owned().await;
        let read = move || {
            // The transaction gives one snapshot, in which a game's row and its turns agree.
            let snapshot =
                connection.as_ref().ok_or(StoreError::Closed)?.unchecked_transaction()?;
            query(Reader(&snapshot))
        };
        tokio::task::spawn_blocking(read).await.or(Err(StoreError::Closed))?
    }

    pub(crate) async fn close(&self) {
        self.connection.lock().await.take();
    }
}
