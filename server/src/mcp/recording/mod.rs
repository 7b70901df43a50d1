//! Records every message of a connection for the protocol view.
//!
//! A [`Recorder`] sits on the transport, so it sees the text that was really sent. It pairs each
//! request with its response, hides their secrets, and passes the exchange to a [`Reporter`], which
//! delivers it in the background to whichever process runs the relay.

mod redaction;
mod reporter;

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Instant,
};

use serde_json::{Value, json};
use snake_shared::{
    ids::SeatKey,
    names::{RoomName, player_name},
    wire::{BOARD_TOOL, RpcExchange, RpcPeer},
};
use snake_system::clock::unix_us;
use tokio_util::task::AbortOnDropHandle;

use self::reporter::Report;
pub use self::reporter::{PendingReport, Reporter, Reports};
use super::batch::split_batch;
use crate::tools::{Caller, LoggedCall, Transport, shown_tool_name};

/// With more requests than this in progress, the oldest is no longer waited for.
const MAX_OPEN_REQUESTS: usize = 256;

/// The recorder of one connection, or of one HTTP request. Dropping it records the requests that
/// are still open as cancelled.
pub struct Recorder {
    reporter: Reporter,
    caller: Caller,
    open: Vec<OpenRequest>,
}

/// A request that has had no response yet.
struct OpenRequest {
    report: Report,
    request: Value,
    call: Option<LoggedCall>,
    began: Instant,
    /// Keeps the request listed as pending, until this is dropped.
    _listing: Option<AbortOnDropHandle<()>>,
}

impl Recorder {
    pub fn new(reporter: Reporter, caller: Caller) -> Self {
        Self { reporter, caller, open: Vec::new() }
    }

    /// Records a message, or a batch of them, from the client.
    pub fn client_sent(&mut self, text: &str) {
        for text in split_batch(text).unwrap_or_else(|| vec![text]) {
            match serde_json::from_str(text) {
                Ok(message) => self.record_from_client(message),
                Err(_) => self.client_sent_unreadable(text.len()),
            }
        }
    }

    /// Records a message that is too long, or is not JSON. Its secrets cannot be told from the rest
    /// of it, so only its length is shown.
    pub fn client_sent_unreadable(&mut self, bytes: usize) {
        let text = format!("({bytes} bytes that could not be read as JSON)");
        self.reporter.send(self.report(RpcPeer::Client, &Value::Null, text));
    }

    /// Records a message, or a batch of them, from the server.
    pub fn server_sent(&mut self, text: &str) {
        for text in split_batch(text).unwrap_or_else(|| vec![text]) {
            // rmcp rejects some HTTP requests with a body of plain text.
            let message = serde_json::from_str(text).unwrap_or_else(|_| json!({"error": {}}));
            self.record_from_server(&message, text);
        }
    }

    fn record_from_client(&mut self, request: Value) {
        if let Some(name) = RpcExchange::client_name_in(&request) {
            self.caller.name = player_name(name);
        }
        let call = tool_call_in(&request);
        let text = redaction::request(&request, call.as_ref(), &Value::Null);
        let mut report = self.report(RpcPeer::Client, &request, text);
        if let Some(call) = &call {
            report.exchange.subject = report.exchange.subject.as_deref().map(shown_tool_name);
            report.room = call.room(&self.caller);
        }
        let known_call = call.as_ref().and_then(|call| call.to_call(&self.caller));
        if let Some(call) = &known_call {
            report.game_id = call.match_of_key();
        }
        if request["method"] == "notifications/cancelled"
            && let Some(index) = self.position_of(&request["params"]["requestId"])
        {
            report.follow(&self.open[index].report);
            self.cancel(index);
        }
        if !report.exchange.is_pending {
            return self.reporter.send(report);
        }

        // Other requests are answered at once, so they are reported only with their response.
        let may_wait = known_call.is_some_and(|call| call.may_wait());
        let is_listed = may_wait || request["method"] == "subscriptions/listen";
        let _listing = is_listed.then(|| self.reporter.list_as_pending(report.clone()));
        if self.open.len() == MAX_OPEN_REQUESTS {
            self.cancel(0);
        }
        self.open.push(OpenRequest { report, request, call, began: Instant::now(), _listing });
    }

    fn record_from_server(&mut self, message: &Value, text: &str) {
        if let Some(index) = self.request_answered_by(message) {
            return self.reporter.send(self.open.remove(index).answered(message, text));
        }
        let mut report = self.report(RpcPeer::Server, message, text.to_owned());
        if let Some(token) = message["params"].get("progressToken")
            && let Some(open) =
                self.open.iter().find(|it| it.request["params"]["_meta"]["progressToken"] == *token)
        {
            report.follow(&open.report);
        }
        self.reporter.send(report);
    }

    fn request_answered_by(&self, message: &Value) -> Option<usize> {
        if message.get("method").is_some() {
            return None;
        }
        // An HTTP response answers its own request, even if it could not repeat the id.
        let is_only_request = self.caller.transport == Transport::Http && self.open.len() == 1;
        self.position_of(&message["id"]).or(is_only_request.then_some(0))
    }

    fn position_of(&self, id: &Value) -> Option<usize> {
        self.open.iter().position(|open| open.request["id"] == *id)
    }

    fn cancel(&mut self, index: usize) {
        let OpenRequest { mut report, began, .. } = self.open.remove(index);
        report.exchange.cancel(microseconds_since(began));
        self.reporter.send(report);
    }

    /// The report of a `message` that is shown as `text`, for the caller's own room.
    fn report(&self, from: RpcPeer, message: &Value, text: String) -> Report {
        let id = next_id();
        let exchange = RpcExchange {
            id,
            at: (id / 1000) as i64,
            transport: self.caller.transport.name().to_owned(),
            from,
            message: text,
            ..RpcExchange::describing(message)
        };
        Report {
            exchange,
            caller: self.caller.clone(),
            room: self.caller.room.clone(),
            game_id: self.caller.credential.seat_key().and_then(SeatKey::game_id),
        }
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        while !self.open.is_empty() {
            self.cancel(0);
        }
    }
}

impl OpenRequest {
    fn answered(self, response: &Value, text: &str) -> Report {
        let Self { mut report, request, call, began, .. } = self;
        let result = &response["result"]["structuredContent"];
        let is_secret = call.as_ref().is_some_and(|call| call.hides_move(result))
            || redaction::is_malformed(&request);
        let text = if is_secret { redaction::response(response) } else { text.to_owned() };
        report.exchange.answer(response, text, microseconds_since(began));
        if let Some(call) = &call {
            report.exchange.message = redaction::request(&request, Some(call), result);
            if !call.is_of_a_known_tool() {
                report.exchange.error = Some("unknown_tool".to_owned());
            }
        }
        // The room in the result takes precedence, since a call may open a room of its own.
        if let Some(room) = result["room"].as_str().and_then(|room| RoomName::parse(room).ok()) {
            report.room = Some(room);
            report.game_id = None;
        }
        report
    }
}

/// The call in `request`, if it is one that a model might make.
fn tool_call_in(request: &Value) -> Option<LoggedCall> {
    let params = &request["params"];
    if request["method"] != "tools/call" || params["name"] == BOARD_TOOL {
        return None;
    }
    let arguments = params["arguments"].as_object().cloned().unwrap_or_default();
    Some(LoggedCall::new(params["name"].as_str().unwrap_or_default(), arguments))
}

/// The Unix time in microseconds, raised if need be so that this process never repeats it. Such ids
/// put the messages of all processes in order.
fn next_id() -> u64 {
    static LATEST: AtomicU64 = AtomicU64::new(0);
    LATEST.fetch_max(unix_us(), Relaxed);
    LATEST.fetch_add(1, Relaxed)
}

fn microseconds_since(began: Instant) -> u64 {
    u64::try_from(began.elapsed().as_micros()).unwrap_or(u64::MAX)
}
