//! Whether the store can be written.

use tokio::sync::watch;

use super::fault::Fault;

/// How the latest write went, for anyone to read or wait on.
#[derive(Clone, Default)]
pub struct Health(watch::Sender<Condition>);

#[derive(Default)]
struct Condition {
    trouble: Option<Fault>,
    recoveries: u64,
}

impl Health {
    /// Why the latest write failed, if it did.
    pub fn trouble(&self) -> Option<Fault> {
        self.0.borrow().trouble.clone()
    }

    /// How often a write has succeeded after one had failed.
    pub fn recoveries(&self) -> u64 {
        self.0.borrow().recoveries
    }

    /// Returns once the store can be written.
    pub async fn until_sound(&self) {
        self.0.subscribe().wait_for(|condition| condition.trouble.is_none()).await.ok();
    }

    /// Logs only a change of health, so that a full disk does not flood the log as well.
    pub(super) fn report(&self, outcome: &Result<(), Fault>) {
        self.0.send_if_modified(|condition| {
            match (&condition.trouble, outcome) {
                (None, Ok(())) => return false,
                (None, Err(fault)) => tracing::error!("the store {fault}"),
                (Some(_), Ok(())) => {
                    tracing::info!("the store can be written again");
                    condition.recoveries += 1;
                }
                (Some(_), Err(_)) => {}
            }
            condition.trouble = outcome.clone().err();
            true
        });
    }
}
