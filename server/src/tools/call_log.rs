//! Calls as the traffic panel and the debug log show them: without the token, keys, seeds, or a
//! move whose turn has not resolved.

use std::time::Instant;

use serde_json::{Value, json};
use snake_game::{
    refusal::excerpt,
    secret::{self, HIDDEN},
};
use snake_shared::{
    names::LABEL_SEPARATOR,
    text::one_line,
    wire::{ToolCallLog, UNNAMED_CLIENT},
};
use snake_system::clock::unix_ms;

use super::{
    arguments::{RawArguments, Secrecy},
    call::Call,
    caller::Caller,
    result::ToolResult,
    tool::Tool,
};
use crate::{
    relay::{Authority, Relay},
    room::{AudienceMessage, RoomHandle, RoomReply},
};

/// The traffic panel gets at most this much of a call's arguments, and as much of its result.
const MAX_JSON_BYTES: usize = 16 * 1024;
const MAX_LOGGED_CHARS: usize = 500;
const MAX_CLIENT_CHARS: usize = 64;

/// The record of one call, from its arrival to its result.
pub struct LogEntry<'a> {
    relay: &'a Relay,
    call: &'a Call,
    arrival: Arrival,
    began: Instant,
    /// The room whose traffic panel shows this call as waiting.
    waiting_in: Option<RoomHandle>,
}

/// The number that identifies a call in the traffic panel, and the Unix time of its arrival.
#[derive(Clone, Copy)]
struct Arrival {
    id: u64,
    at: i64,
}

impl<'a> LogEntry<'a> {
    pub fn begin(relay: &'a Relay, call: &'a Call) -> Self {
        Self { relay, call, arrival: Arrival::now(relay), began: Instant::now(), waiting_in: None }
    }

    /// Shows the call in the traffic panel of `room` before it has a result.
    pub fn show_waiting(&mut self, room: &RoomHandle) {
        show(room, self.pending(self.is_a_move()));
        self.waiting_in = Some(room.clone());
    }

    /// Logs the result. `room` is absent for a call that was refused before it reached one.
    pub fn finish(mut self, room: Option<&RoomHandle>, reply: &RoomReply, result: &ToolResult) {
        self.waiting_in = None;
        // A refused move is hidden too, since it tells rivals what its player meant to do.
        let has_resolved = reply.timed_out == Some(false);
        let may_be_in_a_match = reply.has_live_match() || reply.state.is_none();
        let hides_move = self.is_a_move() && may_be_in_a_match && !has_resolved;
        let shown = if hides_move { &HIDDEN.into() } else { &result.structured };
        let error = reply.refusal.as_ref().map(|refusal| refusal.code().to_string());
        let log = self.finished(hides_move, shown, error);
        write_to_log(&log, reply.state.as_ref().map(|state| state.room.as_str()));
        if let Some(room) = room {
            show(room, log);
        }
    }

    fn finished(&self, hides_move: bool, result: &Value, error: Option<String>) -> ToolCallLog {
        ToolCallLog {
            result: Some(scrub_json(self.relay, result)),
            error,
            duration_us: u64::try_from(self.began.elapsed().as_micros()).ok(),
            ..self.pending(hides_move)
        }
    }

    fn pending(&self, hides_move: bool) -> ToolCallLog {
        let Call { tool, arguments, caller, .. } = self.call;
        let is_hidden = |name: &str| match tool.spec.parameter(name).map(|known| known.secrecy) {
            Some(Secrecy::None) => false,
            Some(Secrecy::UntilTurnResolves) => hides_move,
            // An unknown argument may be a misspelt secret one.
            Some(Secrecy::Always) | None => true,
        };
        pending(self.relay, self.arrival, tool.spec.name, &redact(arguments, is_hidden), caller)
    }

    fn is_a_move(&self) -> bool {
        let mut parameters = self.call.tool.spec.parameters();
        parameters.any(|parameter| parameter.secrecy == Secrecy::UntilTurnResolves)
    }
}

/// Marks a call that is cancelled while it waits, which the panel would otherwise show as waiting
/// for ever.
impl Drop for LogEntry<'_> {
    fn drop(&mut self) {
        if let Some(room) = self.waiting_in.take() {
            let error = Some("cancelled".to_owned());
            let log = self.finished(self.is_a_move(), &json!("cancelled"), error);
            write_to_log(&log, None);
            show(&room, log);
        }
    }
}

impl Arrival {
    fn now(relay: &Relay) -> Self {
        Self { id: relay.next_serial(), at: unix_ms() }
    }
}

/// Shows a call of a tool that does not exist. Any of its values may be a secret, so all are
/// hidden.
pub fn show_unknown_tool(
    relay: &Relay,
    room: &RoomHandle,
    name: &str,
    arguments: &RawArguments,
    caller: &Caller,
) {
    let name = excerpt(&scrub(relay, name.to_owned()));
    let log = ToolCallLog {
        result: Tool::named(&name).err().map(|refusal| json!(refusal.problem()).to_string()),
        error: Some("unknown_tool".to_owned()),
        duration_us: Some(0),
        ..pending(relay, Arrival::now(relay), &name, &redact(arguments, |_| true), caller)
    };
    show(room, log);
}

/// The log of a call that has no result yet.
fn pending(
    relay: &Relay,
    arrival: Arrival,
    tool: &str,
    arguments: &Value,
    caller: &Caller,
) -> ToolCallLog {
    let client = caller.name.as_ref().or(caller.user_agent.as_ref());
    let client = client.and_then(|name| one_line(&scrub(relay, name.clone()), MAX_CLIENT_CHARS));
    let mut client = client.unwrap_or_else(|| UNNAMED_CLIENT.to_owned());
    if let Ok(Authority { account: Some(account), .. }) = relay.authenticate(&caller.credential) {
        client = [account.name, client].join(LABEL_SEPARATOR);
    }
    ToolCallLog {
        id: arrival.id,
        at: arrival.at,
        client,
        transport: caller.transport.name().to_owned(),
        tool: tool.to_owned(),
        arguments: scrub_json(relay, arguments),
        result: None,
        error: None,
        duration_us: None,
    }
}

/// The arguments, with a placeholder for the value of each whose name `is_hidden`.
fn redact(arguments: &RawArguments, is_hidden: impl Fn(&str) -> bool) -> Value {
    let shown = |name, value: &Value| if is_hidden(name) { HIDDEN.into() } else { value.clone() };
    arguments.iter().map(|(name, value)| (name.clone(), shown(name.as_str(), value))).collect()
}

fn scrub_json(relay: &Relay, value: &Value) -> String {
    scrub(relay, serde_json::to_string(value).unwrap_or_default())
}

/// Hides the token and keys anywhere in `text`, since models paste them into the wrong arguments,
/// and then cuts it to length.
fn scrub(relay: &Relay, mut text: String) -> String {
    if let Some(token) = &relay.token {
        text = text.replace(token, HIDDEN);
    }
    secret::redact(&mut text);
    if text.len() > MAX_JSON_BYTES {
        let end = (0..=MAX_JSON_BYTES).rfind(|&end| text.is_char_boundary(end));
        text.truncate(end.unwrap_or_default());
        text.push('…');
    }
    text
}

fn show(room: &RoomHandle, log: ToolCallLog) {
    room.notify(AudienceMessage::ToolCall(Box::new(log)));
}

fn write_to_log(call: &ToolCallLog, room: Option<&str>) {
    tracing::debug!(
        tool = call.tool,
        room = room.map(secret::redacted),
        client = call.client,
        transport = call.transport,
        refused = call.error,
        duration_us = call.duration_us,
        arguments = %one_line(&call.arguments, MAX_LOGGED_CHARS).unwrap_or_default(),
        "tool called"
    );
}
