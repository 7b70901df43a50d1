//! The tools, each written once as a thin wrapper on a room. Every transport ends up here.

mod arguments;
mod board;
mod call_log;
mod catalog;
mod forgotten_seat;
mod notices;
mod prose;
mod request;
mod slips;
mod structured;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use snake_shared::text::RoomName;

pub use self::catalog::Tool;
use self::{
    arguments::{Arguments, UnknownNames},
    call_log::LogEntry,
    forgotten_seat::ForgottenSeat,
    structured::{StructuredContent, View},
};
use crate::{
    game::game_of_key,
    random,
    refusal::{Refusal, excerpt},
    relay::{CallerId, Relay, RelayRequest},
    room::{Forwarded, RoomHandle, RoomReply},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Call {
    pub tool: Tool,
    pub arguments: Map<String, Value>,
    pub caller: Caller,
    pub forwarded: Option<Forwarded>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Caller {
    pub transport: Transport,
    /// What the client calls itself in MCP. It plays under this name unless it gives a `player`.
    pub name: Option<String>,
    pub user_agent: Option<String>,
    /// The seat key with which a guest got in, instead of the token.
    pub invitation: Option<String>,
    /// The id of its connection, on a transport that has one.
    pub connection: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Transport {
    Stdio,
    Http,
    Sse,
    Plain,
}

/// A result in both its forms, because some clients show the model only one.
#[derive(Debug, Serialize, Deserialize)]
pub struct ToolResult {
    pub text: String,
    pub structured: Value,
    pub is_error: bool,
}

impl ToolResult {
    /// A refusal that concerns no particular room.
    pub fn of_refusal(refusal: Refusal) -> Self {
        Self::new(&StructuredContent::of(&refusal.into(), None, View::Full))
    }

    fn new(content: &StructuredContent<'_>) -> Self {
        Self {
            text: prose::describe(content),
            structured: serde_json::to_value(content).unwrap_or_default(),
            is_error: content.error.is_some(),
        }
    }
}

impl Caller {
    pub fn over(transport: Transport) -> Self {
        Self { transport, name: None, user_agent: None, invitation: None, connection: None }
    }

    fn id(&self) -> CallerId {
        match (&self.connection, &self.name) {
            (Some(connection), _) => CallerId::Connection(connection.clone()),
            (None, Some(name)) => CallerId::Name(name.clone()),
            (None, None) => CallerId::UserAgent(self.user_agent.as_deref().map(excerpt)),
        }
    }
}

/// Fails only if the relay stopped before it could answer, so that the call can go elsewhere.
pub async fn run(relay: &Relay, call: &Call) -> Result<ToolResult, Refusal> {
    let mut entry = LogEntry::begin(relay, call);
    let unknown = UnknownNames::of(call.tool, &call.arguments);
    let mut forgotten = ForgottenSeat::find(relay, call).await;
    let refused = forgotten.take_if(|_| forgotten_seat::changes_a_game(call.tool));
    let (room, reply) = match refused.map(ForgottenSeat::into_refusal) {
        Some((room, refusal)) => (Some(room), refusal),
        None => match find_room(relay, call).await {
            Ok(room) => (Some(room.clone()), perform(&room, call, &unknown, &mut entry).await),
            Err(refusal) => (None, refusal.into()),
        },
    };
    if reply.refusal == Some(Refusal::Unavailable) {
        return Err(Refusal::Unavailable);
    }
    forgotten_seat::learn(relay, call, &reply);
    let view = call.arguments.get("view").and_then(View::of).unwrap_or_default();
    let mut content = StructuredContent::of(&reply, Some(relay), view);
    content.notices.extend(forgotten.map(|seat| seat.notice()));
    content.ignored_arguments = unknown.ignored();
    let result = ToolResult::new(&content);
    let metrics = &relay.services().metrics;
    metrics.tool_calls.add(1);
    metrics.tool_refusals.add(result.is_error.into());
    if let Some(room) = room {
        entry.finish(&room, &reply, &result);
    }
    Ok(result)
}

/// A room's state as `get_state` gives it, without counting as a call.
pub async fn peek(relay: &Relay, room: &RoomName) -> Result<Value, Refusal> {
    let reply = relay.rooms.open(room).look(None).await;
    let state = || serde_json::to_value(StructuredContent::of(&reply, Some(relay), View::Full));
    reply.refusal.clone().map_or_else(|| Ok(state().unwrap_or_default()), Err)
}

async fn perform(
    room: &RoomHandle,
    call: &Call,
    unknown: &UnknownNames<'_>,
    entry: &mut LogEntry<'_>,
) -> RoomReply {
    let arguments = Arguments::check(call.tool, &call.arguments, unknown);
    match arguments.and_then(|arguments| request::build(call, &arguments)) {
        Ok(request) => {
            if request.wait.is_some_and(|wait| !wait.timeout.is_zero()) {
                entry.show_waiting(room);
            }
            room.ask(request).await
        }
        Err(refusal) => {
            let seat = call.key().filter(|_| call.tool.takes("seat"));
            RoomReply { refusal: Some(refusal), ..room.look(seat).await }
        }
    }
}

/// Comes before the other arguments are checked, so that a refusal can show the room's state.
async fn find_room(relay: &Relay, call: &Call) -> Result<RoomHandle, Refusal> {
    let named = call.text("room")?.map(|name| RoomName::parse(&name)).transpose()?;
    // One that is no key at all is left to the room, whose refusal comes with its state.
    if let Some(key) = call.key().filter(|key| game_of_key(key).is_some()) {
        return relay.room_of_key(&key).await;
    }
    let room = match (named, call.tool) {
        (Some(room), _) => room,
        (None, Tool::StartMatch) => {
            // From the call's id, so that a repeated call finds its receipt in the same room.
            let id = call.forwarded.as_ref().map_or_else(random::id, |it| it.call_id.clone());
            RoomName::parse(&format!("match-{id:.8}"))?
        }
        (None, _) => RoomName::default(),
    };
    Ok(relay.rooms.open(&room))
}

impl Call {
    /// Whether its answer can depend on what others do next.
    pub fn may_wait(&self) -> bool {
        self.tool == Tool::WaitFor || (self.tool == Tool::MoveStep && self.key().is_some())
    }

    /// The seat or host key that it comes with, which also names its match.
    fn key(&self) -> Option<String> {
        let name = ["seat", "host_key"].into_iter().find(|name| self.tool.takes(name));
        self.caller.invitation.clone().or_else(|| self.text(name?).ok()?)
    }

    fn text(&self, name: &str) -> Result<Option<String>, Refusal> {
        self.arguments.get(name).map_or(Ok(None), |value| arguments::text(name, value))
    }
}

impl RelayRequest for Call {
    type Answer = ToolResult;
    const ROUTE: &'static str = "/peer/v1/call";

    async fn answer(&self, relay: &Relay) -> Result<ToolResult, Refusal> {
        run(relay, self).await
    }

    fn outlasts_its_effect(&self) -> bool {
        self.tool == Tool::MoveStep && self.may_wait()
    }

    fn prepare_to_forward(&mut self) {
        Forwarded::mark(&mut self.forwarded);
    }
}
