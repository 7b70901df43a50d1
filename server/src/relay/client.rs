//! Reaching the relay, whether this process runs it or another does.

use std::{borrow::Cow, sync::Arc, time::Duration};

use serde::{Serialize, de::DeserializeOwned};
use snake_game::refusal::Refusal;
use tokio::{
    sync::watch,
    time::{Instant, timeout},
};

use super::{peer::Peer, running::Relay};

/// How long a request waits for some process to take the relay over.
const HAND_OVER: Duration = Duration::from_secs(15);
const RETRY_INTERVAL: Duration = Duration::from_millis(100);

/// Something that only the relay can answer.
pub trait RelayRequest: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {
    type Answer: Serialize + DeserializeOwned + Send;
    /// The route by which another process asks it.
    const ROUTE: &'static str;

    /// Answers it. This fails only if the relay stops first.
    fn answer(&self, relay: &Relay) -> impl Future<Output = Result<Self::Answer, Refusal>> + Send;

    /// The tool that it calls, if it is a call.
    fn tool_name(&self) -> Option<&'static str> {
        None
    }

    /// Makes it safe to ask again if this attempt goes unanswered.
    fn prepare_to_forward(&mut self) {}

    /// Whether it goes on waiting once it has taken effect. Any other is answered even by a
    /// relay that is stopping, so within one process it needs no receipt.
    fn outlasts_its_effect(&self) -> bool {
        false
    }
}

/// Which process has the relay.
#[derive(Clone, Default)]
pub enum Destination {
    #[default]
    Nobody,
    Here(Arc<Relay>),
    Peer(Arc<Peer>),
    /// None has, and this is why this one cannot start it.
    Blocked(Refusal),
}

/// Sends requests to the relay, wherever it is.
#[derive(Clone)]
pub struct RelayClient(watch::Receiver<Destination>);

impl RelayClient {
    pub fn following(destinations: watch::Receiver<Destination>) -> Self {
        Self(destinations)
    }

    pub fn of(relay: Arc<Relay>) -> Self {
        Self(watch::channel(Destination::Here(relay)).1)
    }

    /// Asks whoever has the relay, and again if that changes hands meanwhile.
    pub async fn ask<R: RelayRequest>(&self, request: &R) -> Result<R::Answer, Refusal> {
        let (mut destinations, mut request) = (self.0.clone(), Cow::Borrowed(request));
        let mut failing_since = None;
        loop {
            let destination = destinations.borrow_and_update().clone();
            let answer = match destination {
                Destination::Nobody => None,
                Destination::Here(relay) => {
                    if failing_since.is_some() || request.outlasts_its_effect() {
                        request.to_mut().prepare_to_forward();
                    }
                    // Boxed, as is the next: a caller's future is copied whole when it is spawned.
                    Box::pin(request.answer(&relay)).await.ok()
                }
                Destination::Peer(peer) => {
                    request.to_mut().prepare_to_forward();
                    if let Some(tool) = request.tool_name() {
                        tracing::debug!(tool, relay = %peer.address, "call passed to the process with the relay");
                    }
                    Box::pin(peer.ask(R::ROUTE, &*request)).await?
                }
                Destination::Blocked(refusal) => return Err(refusal),
            };
            if let Some(answer) = answer {
                return Ok(answer);
            }
            let is_overdue = failing_since.get_or_insert_with(Instant::now).elapsed() > HAND_OVER;
            if is_overdue
                || matches!(timeout(RETRY_INTERVAL, destinations.changed()).await, Ok(Err(_)))
            {
                return Err(Refusal::Unavailable);
            }
        }
    }
}
