//! Calls of tools that do not exist.
//!
//! Such a call is refused before it reaches a room. It is still shown in the traffic panel, because
//! that is where the author of a client will look for it.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use snake_game::{
    refusal::{Refusal, excerpt},
    secret,
};

use super::{
    arguments::{RawArguments, common::SEAT},
    call::Call,
    call_log,
    caller::Caller,
    tool::Tool,
};
use crate::{
    forwarding::{RelayClient, RelayRequest},
    relay::Relay,
    room::RoomHandle,
};

/// The refusal does not depend on the relay, so it waits only this long for one that is not
/// answering.
const REPORT_TIMEOUT: Duration = Duration::from_secs(1);

/// Asks the relay to show a call of an unknown tool in the traffic panel.
#[derive(Clone, Serialize, Deserialize)]
pub struct UnknownCall {
    name: String,
    arguments: RawArguments,
    caller: Caller,
}

impl Call {
    /// Makes a call of the tool `name`. If there is no such tool, this reports the attempt to the
    /// relay and then fails.
    pub async fn admit(
        relay: &RelayClient,
        name: &str,
        arguments: RawArguments,
        caller: Caller,
    ) -> Result<Self, Refusal> {
        match Tool::named(name) {
            Ok(tool) => Ok(Self { tool, arguments, caller, idempotency_key: None }),
            Err(refusal) => {
                tracing::debug!(tool = excerpt(&secret::redacted(name)), "unknown tool called");
                let call = UnknownCall { name: name.to_owned(), arguments, caller };
                tokio::time::timeout(REPORT_TIMEOUT, relay.ask(&call)).await.ok();
                Err(refusal)
            }
        }
    }
}

impl UnknownCall {
    /// The room that the call seems to be meant for.
    async fn room(&self, relay: &Relay) -> Result<RoomHandle, Refusal> {
        if let Some(key) =
            self.caller.credential.seat_key().cloned().or(SEAT.read(&self.arguments)?)
        {
            return relay.room_of_key(&key).await;
        }
        Ok(relay.rooms.open(&self.caller.chosen_room(&self.arguments)?.unwrap_or_default()))
    }
}

impl RelayRequest for UnknownCall {
    type Answer = ();
    const ROUTE: &'static str = "/peer/v1/unknown-call";

    async fn answer(&self, relay: &Relay) -> Result<(), Refusal> {
        if relay.authenticate(&self.caller.credential).is_ok()
            && let Ok(room) = self.room(relay).await
        {
            call_log::show_unknown_tool(relay, &room, &self.name, &self.arguments, &self.caller);
        }
        Ok(())
    }
}
