//! Whether the store can be written.

use tokio::sync::watch;

use crate::error::StoreError;

/// Whether the latest write succeeded. Clones share one value.
#[derive(Clone, Default)]
pub struct Health(watch::Sender<HealthState>);

#[derive(Default)]
struct HealthState {
    error: Option<StoreError>,
    recoveries: u64,
}

impl Health {
    /// Why the latest write failed, if it did.
    pub fn error(&self) -> Option<StoreError> {
        self.0.borrow().error.clone()
    }

    /// How many times a write has succeeded after one had failed.
    pub fn recoveries(&self) -> u64 {
        self.0.borrow().recoveries
    }

    /// Returns once the store can be written.
    pub async fn until_healthy(&self) {
        self.0.subscribe().wait_for(|state| state.error.is_none()).await.ok();
    }

    /// Records the result of a write. Only a change of health is logged, so that a full disk does
    /// not flood the log.
    pub(crate) fn report(&self, result: &Result<(), StoreError>) {
        self.0.send_if_modified(|state| {
            match (&state.error, result) {
                (None, Ok(())) => return false,
                (None, Err(error)) => tracing::error!("the store {error}"),
                (Some(_), Ok(())) => {
                    tracing::info!("the store can be written again");
                    state.recoveries += 1;
                }
                (Some(_), Err(_)) => {}
            }
            state.error = result.clone().err();
            true
        });
    }
}
