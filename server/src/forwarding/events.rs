//! The request that `snake-mcp events` makes of the relay.

use serde::{Deserialize, Serialize};
use snake_game::refusal::Refusal;

use super::RelayRequest;
use crate::relay::Relay;

/// Tells the relay that the store's events have changed. It would notice that within a second, but
/// an event's games must be over by the time that the operator is told it is closed.
#[derive(Clone, Serialize, Deserialize)]
pub struct ReconcileEvents;

impl RelayRequest for ReconcileEvents {
    type Answer = ();
    const ROUTE: &'static str = "/peer/v1/reconcile-events";

    async fn answer(&self, relay: &Relay) -> Result<(), Refusal> {
        relay.events.forget_cached().await;
        relay.events.reconcile().await.map(drop)
    }
}
