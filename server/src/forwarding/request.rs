//! The requests that one process can forward to another.

use serde::{Serialize, de::DeserializeOwned};
use snake_game::refusal::Refusal;

use crate::relay::Relay;

/// A request that only the relay can answer.
///
/// The request and its answer cross between processes as JSON. After changing the shape of either,
/// raise the protocol revision in [`super::version`].
pub trait RelayRequest: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {
    type Answer: Serialize + DeserializeOwned + Send;
    /// The route to which another process posts this request.
    const ROUTE: &'static str;

    /// Answers the request. A refusal that the caller should see belongs in the answer.
    ///
    /// # Errors
    /// Fails only if the relay stops first. The client then retries with the next leader.
    fn answer(&self, relay: &Relay) -> impl Future<Output = Result<Self::Answer, Refusal>> + Send;

    /// The name of the tool, for the log, if this request is a tool call.
    fn tool_name(&self) -> Option<&'static str> {
        None
    }

    /// Called before each attempt whose answer could be lost. A request that changes a game gives
    /// itself an idempotency key here, so that a retry does not change the game twice.
    fn prepare_to_forward(&mut self) {}

    /// Whether the request can change a game and then wait, as a move in a match does.
    ///
    /// Such a request needs an idempotency key even within one process, because the relay may stop
    /// during the wait. A stopping relay still answers every other request that it has applied.
    fn waits_after_taking_effect(&self) -> bool {
        false
    }
}

/// Turns a refusal into `None`, for a request that can do without the value.
///
/// # Errors
///
/// Keeps [`Refusal::Unavailable`], so that the request is retried after a hand-over.
pub fn unless_refused<T>(result: Result<T, Refusal>) -> Result<Option<T>, Refusal> {
    match result {
        Err(Refusal::Unavailable) => Err(Refusal::Unavailable),
        result => Ok(result.ok()),
    }
}
