//! The course of one call.

use serde_json::Value;
use snake_game::refusal::Refusal;
use snake_shared::{ids::SeatKey, names::RoomName};
use snake_system::random;

use super::{
    call::Call,
    call_log::LogEntry,
    definition::{Action, Impact, Scope},
    forgotten_seat::{self, ForgottenSeat},
    result::{StructuredContent, ToolResult, View},
    unknown_names::UnknownNames,
};
use crate::{
    forwarding::RelayRequest,
    relay::{Links, Relay},
    room::{Forwarded, Request, RoomHandle, RoomReply},
};

/// Runs `call`. This fails only if the relay stopped first, so that the call can go elsewhere.
pub async fn run(relay: &Relay, call: &Call) -> Result<ToolResult, Refusal> {
    let mut entry = LogEntry::begin(relay, call);
    let unknown = UnknownNames::of(call.tool, &call.arguments);
    let checked = unknown.refuse_slips().and_then(|()| call.refuse_guests());
    let links = relay.links(call.caller.links.as_ref());
    let (room, reply, result) = match call.tool.action {
        Action::Request(complete) => {
            let request = async {
                checked?;
                let request = complete(&call.arguments, call.base_request()?, relay).await?;
                call.view().and(Ok(request))
            };
            let (room, reply, notice) = ask_room(relay, call, request, &mut entry).await;
            let view = call.view().unwrap_or_default();
            let mut content = StructuredContent::of(&reply, Some(&links), view);
            content.notices.extend(notice);
            content.ignored_arguments = unknown.ignored();
            let mut result = ToolResult::new(&content);
            if let Some(state) = reply.state.as_ref().filter(|_| view == View::Image) {
                result.add_picture(state.position.clone()).await;
            }
            (room, reply, result)
        }
        Action::Lookup(look_up) => {
            let report = async {
                checked?;
                look_up(&call.arguments, call.caller.default_room(), &links, relay).await
            }
            .await;
            let reply = report.as_ref().err().cloned().map(RoomReply::from).unwrap_or_default();
            let room = find_room(relay, call).await.ok();
            (room, reply, ToolResult::of_report(report, unknown.ignored()))
        }
    };
    if reply.refusal == Some(Refusal::Unavailable) {
        return Err(Refusal::Unavailable);
    }
    let metrics = &relay.services().metrics;
    metrics.tool_calls.add(1);
    metrics.tool_refusals.add(result.is_error.into());
    entry.finish(room.as_ref(), &reply, &result);
    Ok(result)
}

/// A room's state as `get_state` gives it, without counting as a call.
pub async fn peek(relay: &Relay, links: &Links, room: &RoomName) -> Result<Value, Refusal> {
    let reply = relay.rooms.open(room).look(None).await;
    let state = || serde_json::to_value(StructuredContent::of(&reply, Some(links), View::Full));
    reply.refusal.clone().map_or_else(|| Ok(state().unwrap_or_default()), Err)
}

/// The room that was reached, its reply, and a notice for a caller who has forgotten their seat.
async fn ask_room(
    relay: &Relay,
    call: &Call,
    request: impl Future<Output = Result<Request, Refusal>>,
    entry: &mut LogEntry<'_>,
) -> (Option<RoomHandle>, RoomReply, Option<String>) {
    let mut forgotten = ForgottenSeat::find(relay, call).await;
    let refused = forgotten.take_if(|_| forgotten_seat::changes_a_game(call.tool));
    let (room, reply) = match refused.map(|seat| seat.into_refusal(call)) {
        Some((room, refusal)) => (Some(room), refusal),
        None => match find_room(relay, call).await {
            Ok(room) => (Some(room.clone()), perform(&room, call, request.await, entry).await),
            Err(refusal) => (None, refusal.into()),
        },
    };
    forgotten_seat::learn(relay, call, &reply);
    (room, reply, forgotten.map(|seat| seat.notice()))
}

async fn perform(
    room: &RoomHandle,
    call: &Call,
    request: Result<Request, Refusal>,
    entry: &mut LogEntry<'_>,
) -> RoomReply {
    match request {
        Ok(request) => {
            if request.may_wait() {
                entry.show_waiting(room);
            }
            room.ask(request).await
        }
        Err(refusal) => {
            let seat_key = call.key().filter(|_| call.takes_a_seat()).map(SeatKey::from);
            RoomReply { refusal: Some(refusal), ..room.look(seat_key).await }
        }
    }
}

/// The room that `call` is for. It is found first, so that a refusal can show its state.
async fn find_room(relay: &Relay, call: &Call) -> Result<RoomHandle, Refusal> {
    let named = call.room()?;
    // One that is no key at all is left to the room, whose refusal comes with its state.
    if let Some(key) = call.key().map(SeatKey::from).filter(|key| key.game_id().is_some()) {
        return relay.room_of_key(&key).await;
    }
    let room = match (named, call.tool.spec.scope) {
        (Some(room), _) => room,
        (None, Scope::NewMatch) => {
            // From the call's id, so that a repeated call finds its receipt in the same room.
            let id = call.forwarded.as_ref().map_or_else(random::id, |it| it.call_id.clone());
            RoomName::parse(&format!("match-{id:.8}"))?
        }
        (None, _) => RoomName::default(),
    };
    Ok(relay.rooms.open(&room))
}

impl RelayRequest for Call {
    type Answer = ToolResult;
    const ROUTE: &'static str = "/peer/v1/call";

    async fn answer(&self, relay: &Relay) -> Result<ToolResult, Refusal> {
        run(relay, self).await
    }

    fn waits_after_taking_effect(&self) -> bool {
        self.tool.spec.impact != Impact::Reads && self.may_wait()
    }

    fn prepare_to_forward(&mut self) {
        Forwarded::mark(&mut self.forwarded);
    }

    fn tool_name(&self) -> Option<&'static str> {
        Some(self.tool.spec.name)
    }
}
