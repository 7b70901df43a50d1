//! The limit on concurrent requests to each model server.
//!
//! Many local servers answer one request at a time. A second request would be rejected, or would
//! wait and make the model seem slow. So only a known provider gets several requests at once,
//! unless `--jobs` is given.

use std::collections::HashMap;

use tokio::sync::{AcquireError, Semaphore, SemaphorePermit};

use super::TestedModel;

/// How many tasks are played at once, unless a server's limit or `--jobs` says otherwise.
pub const DEFAULT_JOBS: u8 = 4;

/// The limit of each server, by its host and port.
pub struct ServerLimits(HashMap<String, ServerLimit>);

struct ServerLimit {
    capacity: u8,
    slots: Semaphore,
}

impl ServerLimits {
    /// `jobs` is the value of `--jobs`.
    pub fn new(models: &[TestedModel], jobs: Option<u8>) -> Self {
        let limit = |model: &TestedModel| {
            // A job can make two requests at once, one for each seat of a match.
            let capacity = match jobs {
                Some(1) => 1,
                Some(jobs) => 2 * jobs,
                None if model.setup.profile.is_at_known_provider() => 2 * DEFAULT_JOBS,
                None => 1,
            };
            (address_of(model), ServerLimit { capacity, slots: Semaphore::new(capacity.into()) })
        };
        Self(models.iter().map(limit).collect())
    }

    /// The number of jobs that keeps the servers busy, up to [`DEFAULT_JOBS`].
    pub fn default_jobs(&self) -> u8 {
        let capacities = self.0.values().map(|limit| limit.capacity);
        capacities.reduce(u8::saturating_add).unwrap_or(DEFAULT_JOBS).min(DEFAULT_JOBS)
    }

    /// Waits for a slot at the server of `model`. A retry takes every slot, in case it was the
    /// concurrent requests that the server objected to.
    ///
    /// # Errors
    ///
    /// Never fails in practice, because the semaphores are never closed.
    pub async fn acquire(
        &self,
        model: &TestedModel,
        is_retry: bool,
    ) -> Result<SemaphorePermit<'_>, AcquireError> {
        let limit = &self.0[&address_of(model)];
        let slots = if is_retry { limit.capacity } else { 1 };
        limit.slots.acquire_many(slots.into()).await
    }
}

fn address_of(model: &TestedModel) -> String {
    snake_http_client::authority(model.client.base_url())
}
