//! A call of a tool that does not exist. It is refused before it reaches a room, and the traffic
//! panel is where its author will look for it.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use snake_game::{
    refusal::{Refusal, excerpt},
    secret,
};

use super::{
    arguments::Given,
    call::{Call, Caller},
    call_log,
    definition::{SEAT, Tool},
};
use crate::{
    forwarding::{RelayClient, RelayRequest},
    relay::Relay,
    room::{AudienceMessage, RoomHandle},
};

/// The refusal needs no relay, so it does not wait for one that is stopped or of an older version.
const LISTING_TIMEOUT: Duration = Duration::from_secs(1);

/// Asks the relay to list a call that named no tool of ours.
#[derive(Clone, Serialize, Deserialize)]
pub struct UnknownCall {
    name: String,
    arguments: Given,
    caller: Caller,
}

impl Call {
    /// A call of the tool `name`. If there is none, the relay is told before the call is refused.
    pub async fn admit(
        relay: &RelayClient,
        name: &str,
        arguments: Given,
        caller: Caller,
    ) -> Result<Self, Refusal> {
        match Tool::named(name) {
            Ok(tool) => Ok(Self { tool, arguments, caller, forwarded: None }),
            Err(refusal) => {
                tracing::debug!(tool = excerpt(&secret::without_keys(name)), "unknown tool called");
                let call = UnknownCall { name: name.to_owned(), arguments, caller };
                tokio::time::timeout(LISTING_TIMEOUT, relay.ask(&call)).await.ok();
                Err(refusal)
            }
        }
    }
}

impl UnknownCall {
    /// The room that it seems to be meant for.
    async fn room(&self, relay: &Relay) -> Result<RoomHandle, Refusal> {
        if let Some(key) = self.caller.invitation.clone().or(SEAT.read(&self.arguments)?) {
            return relay.room_of_key(&key.into()).await;
        }
        Ok(relay.rooms.open(&self.caller.room_in(&self.arguments)?.unwrap_or_default()))
    }
}

impl RelayRequest for UnknownCall {
    type Answer = ();
    const ROUTE: &'static str = "/peer/v1/unknown-call";

    async fn answer(&self, relay: &Relay) -> Result<(), Refusal> {
        let call = call_log::of_unknown_tool(relay, &self.name, &self.arguments, &self.caller);
        if let Ok(room) = self.room(relay).await {
            room.notify(AudienceMessage::ToolCall(Box::new(call)));
        }
        Ok(())
    }
}
