//! A call as the traffic panel and the debug log show it: without keys, seeds, or a move that is
//! still secret.

use std::time::Instant;

use serde_json::{Map, Value, json};
use snake_game::{
    refusal::excerpt,
    secret::{self, HIDDEN},
};
use snake_shared::{text::one_line, wire::ToolCallLog};
use snake_system::clock::unix_ms;

use super::{
    arguments::{Given, Secrecy},
    call::{Call, Caller, Transport},
    definition::Tool,
    result::ToolResult,
};
use crate::{
    relay::Relay,
    room::{AudienceMessage, RoomHandle, RoomReply},
};

const MAX_JSON_BYTES: usize = 16 * 1024;
const MAX_LOGGED_CHARS: usize = 500;

/// One call, from its arrival to its result.
pub struct LogEntry<'a> {
    relay: &'a Relay,
    call: &'a Call,
    id: u64,
    at: i64,
    began: Instant,
    /// The room that has been told that this call is waiting.
    waiting_in: Option<RoomHandle>,
}

impl<'a> LogEntry<'a> {
    pub fn begin(relay: &'a Relay, call: &'a Call) -> Self {
        let (id, at, began) = (relay.next_serial(), unix_ms(), Instant::now());
        Self { relay, call, id, at, began, waiting_in: None }
    }

    pub fn show_waiting(&mut self, room: &RoomHandle) {
        room.notify(AudienceMessage::ToolCall(Box::new(self.begun(self.is_a_move()))));
        self.waiting_in = Some(room.clone());
    }

    /// `room` is absent for a call that was refused before it reached one.
    pub fn finish(mut self, room: Option<&RoomHandle>, reply: &RoomReply, result: &ToolResult) {
        self.waiting_in = None;
        // Even a refused move tells what its player meant to do.
        let has_resolved = reply.timed_out == Some(false);
        let may_be_in_a_match = reply.has_live_match() || reply.state.is_none();
        let hides_move = self.is_a_move() && may_be_in_a_match && !has_resolved;
        let shown = if hides_move { &HIDDEN.into() } else { &result.structured };
        let result = serde_json::to_string(shown).unwrap_or_default();
        let error = reply.refusal.as_ref().map(|refusal| refusal.code().to_string());
        let call = self.concluded(hides_move, result, error);
        write_to_log(&call, reply.state.as_ref().map(|state| state.room.as_str()));
        if let Some(room) = room {
            room.notify(AudienceMessage::ToolCall(Box::new(call)));
        }
    }

    fn concluded(&self, hides_move: bool, result: String, error: Option<String>) -> ToolCallLog {
        ToolCallLog {
            result: Some(scrub(self.relay, result)),
            error,
            duration_us: u64::try_from(self.began.elapsed().as_micros()).ok(),
            ..self.begun(hides_move)
        }
    }

    fn begun(&self, hides_move: bool) -> ToolCallLog {
        let Call { tool, arguments, caller, .. } = self.call;
        let shown = arguments.iter().map(|(name, value)| {
            let is_hidden = match tool.parameter(name).map(|parameter| parameter.secrecy) {
                Some(Secrecy::None) => false,
                Some(Secrecy::UntilTurnResolves) => hides_move,
                // An unknown argument may be a misspelt secret one.
                Some(Secrecy::Always | Secrecy::Key) | None => true,
            };
            (name.clone(), if is_hidden { HIDDEN.into() } else { value.clone() })
        });
        ToolCallLog {
            id: self.id,
            at: self.at,
            ..begun(self.relay, tool.spec.name, shown.collect(), caller)
        }
    }

    fn is_a_move(&self) -> bool {
        self.call.tool.parameters().any(|it| it.secrecy == Secrecy::UntilTurnResolves)
    }
}

/// A call that is dropped while it waits would otherwise look as if it were waiting for ever.
impl Drop for LogEntry<'_> {
    fn drop(&mut self) {
        if let Some(room) = self.waiting_in.take() {
            let (result, error) = ("\"cancelled\"".to_owned(), Some("cancelled".to_owned()));
            let call = self.concluded(self.is_a_move(), result, error);
            write_to_log(&call, None);
            room.notify(AudienceMessage::ToolCall(Box::new(call)));
        }
    }
}

/// A call of a tool that does not exist. Any of its values may be a secret, so all are hidden.
pub fn of_unknown_tool(
    relay: &Relay,
    name: &str,
    arguments: &Given,
    caller: &Caller,
) -> ToolCallLog {
    let hidden = arguments.keys().map(|name| (name.clone(), HIDDEN.into())).collect();
    let name = excerpt(&scrub(relay, name.to_owned()));
    ToolCallLog {
        id: relay.next_serial(),
        at: unix_ms(),
        result: Tool::named(&name).err().map(|refusal| json!(refusal.problem()).to_string()),
        error: Some("unknown_tool".to_owned()),
        duration_us: Some(0),
        ..begun(relay, &name, hidden, caller)
    }
}

/// A call with no result, and with its id and its time left to fill in.
fn begun(relay: &Relay, tool: &str, arguments: Map<String, Value>, caller: &Caller) -> ToolCallLog {
    let client = caller.name.as_ref().or(caller.user_agent.as_ref());
    let transport = match caller.transport {
        Transport::Stdio => "stdio",
        Transport::Http => "http",
        Transport::Sse => "sse",
        Transport::Plain => "plain",
    };
    ToolCallLog {
        id: 0,
        at: 0,
        client: client.and_then(|name| one_line(name, 64)).unwrap_or_else(|| "MCP client".into()),
        transport: transport.to_owned(),
        tool: tool.to_owned(),
        arguments: scrub(relay, Value::Object(arguments).to_string()),
        result: None,
        error: None,
        duration_us: None,
    }
}

/// Hides keys wherever they are, since models paste them into the wrong arguments too.
fn scrub(relay: &Relay, mut json: String) -> String {
    if let Some(token) = relay.token.as_ref().filter(|token| json.contains(*token)) {
        json = json.replace(token, HIDDEN);
    }
    secret::hide_keys(&mut json);
    if json.len() > MAX_JSON_BYTES {
        let end = (0..=MAX_JSON_BYTES).rfind(|&end| json.is_char_boundary(end));
        json = format!("{}…", &json[..end.unwrap_or_default()]);
    }
    json
}

fn write_to_log(call: &ToolCallLog, room: Option<&str>) {
    tracing::debug!(
        tool = call.tool,
        room = room.map(secret::without_keys),
        client = call.client,
        transport = call.transport,
        refused = call.error,
        duration_us = call.duration_us,
        arguments = %one_line(&call.arguments, MAX_LOGGED_CHARS).unwrap_or_default(),
        "tool called"
    );
}
