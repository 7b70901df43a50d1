//! The client that sends each request to whichever process runs the relay.

use std::{borrow::Cow, sync::Arc, time::Duration};

use snake_game::refusal::Refusal;
use tokio::{
    sync::watch,
    time::{Instant, timeout},
};

use super::{peer::Peer, request::RelayRequest};
use crate::relay::Relay;

/// How long a request waits for some process to take the relay over.
const HAND_OVER_TIMEOUT: Duration = Duration::from_secs(15);
const RETRY_INTERVAL: Duration = Duration::from_millis(100);

/// Where requests go at present.
#[derive(Clone, Default)]
pub enum Destination {
    /// No leader is known, as during a hand-over. Requests wait for one.
    #[default]
    Nobody,
    /// This process is the leader.
    Here(Arc<Relay>),
    /// Another process is the leader.
    Peer(Arc<Peer>),
    /// This process can neither run the relay nor use the leader's. Requests fail at once.
    Blocked(Refusal),
}

/// Sends requests to the relay, wherever it runs.
#[derive(Clone)]
pub struct RelayClient(watch::Receiver<Destination>);

impl RelayClient {
    /// A client that follows the relay from one leader to the next.
    pub fn following(destinations: watch::Receiver<Destination>) -> Self {
        Self(destinations)
    }

    /// A client of this process's own relay.
    pub fn of(relay: Arc<Relay>) -> Self {
        Self(watch::channel(Destination::Here(relay)).1)
    }

    /// Sends `request` to the leader, and retries with the next leader if that one stops first.
    ///
    /// # Errors
    /// Fails if the destination is blocked, if the leader is unresponsive, or if no process takes
    /// the relay over in time.
    pub async fn ask<R: RelayRequest>(&self, request: &R) -> Result<R::Answer, Refusal> {
        let mut destinations = self.0.clone();
        let mut request = Cow::Borrowed(request);
        let mut failing_since = None;
        loop {
            let destination = destinations.borrow_and_update().clone();
            // Both futures are boxed, because a caller's future is copied whole when it is spawned.
            let answer = match destination {
                Destination::Nobody => None,
                Destination::Here(relay) => {
                    let is_retry = failing_since.is_some();
                    if is_retry || request.waits_after_taking_effect() {
                        request.to_mut().prepare_to_forward();
                    }
                    Box::pin(request.answer(&relay)).await.ok()
                }
                Destination::Peer(peer) => {
                    request.to_mut().prepare_to_forward();
                    Box::pin(peer.forward(&*request)).await?
                }
                Destination::Blocked(refusal) => return Err(refusal),
            };
            if let Some(answer) = answer {
                return Ok(answer);
            }

            if failing_since.get_or_insert_with(Instant::now).elapsed() > HAND_OVER_TIMEOUT {
                return Err(Refusal::Unavailable);
            }
            // A closed channel means that this process has left the election.
            if let Ok(Err(_closed)) = timeout(RETRY_INTERVAL, destinations.changed()).await {
                return Err(Refusal::Unavailable);
            }
        }
    }
}
