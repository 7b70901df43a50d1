//! What a script can tell the mock to answer, and the HTTP response for each.

use axum::{
    Json,
    body::Body,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};

use super::{
    Api,
    wire::{self, End},
};

#[derive(Clone)]
pub enum Answer {
    /// A complete reply: its text, and the name and arguments of each call.
    Reply(String, Vec<(String, String)>),
    /// A reply's stream that is closed cleanly before its last events.
    Unfinished(Box<Answer>),
    /// A reply's stream that stays open and never sends its last events.
    Hang(Box<Answer>),
    /// An error event in a stream with status 200.
    Overloaded,
    /// An error response: its status, its message and any `Retry-After`.
    Reject(u16, String, Option<&'static str>),
    /// A reply that is truncated at the token limit.
    AtLimit(Box<Answer>),
    /// A status and a whole body.
    Json(u16, Value),
    /// A stream of exactly these events.
    Events(Vec<Value>),
    /// A content type, and text that is repeated for as long as the client listens.
    KeepAlive(&'static str, &'static str),
}

/// A Chat Completions stream of `deltas`, which ends with the finish reason `reason`.
pub fn chunks(deltas: impl IntoIterator<Item = Value>, reason: &str) -> Answer {
    let choices = deltas.into_iter().map(|delta| json!({ "delta": delta }));
    let choices = choices.chain([json!({ "delta": {}, "finish_reason": reason })]);
    Answer::Events(choices.map(|choice| json!({ "choices": [choice] })).collect())
}

/// A reply with only text.
pub fn say(text: &str) -> Answer {
    Answer::Reply(text.into(), Vec::new())
}

/// A reply with only one tool call.
pub fn call(name: &str, arguments: Value) -> Answer {
    Answer::Reply(String::new(), vec![(name.into(), arguments.to_string())])
}

pub fn respond(api: Api, answer: Answer, request: &Value) -> Response {
    let events = |answer: &Answer, end| {
        let Answer::Reply(text, calls) = answer else { panic!("only a reply has a stream") };
        wire::write(api, request, text, calls, end)
    };
    let events = match &answer {
        Answer::Reject(status, message, wait) => return rejection(*status, message, *wait),
        Answer::Reply(..) => events(&answer, End::Complete),
        Answer::AtLimit(reply) => events(reply, End::AtLimit),
        Answer::Events(events) => events.iter().map(|event| format!("data: {event}\n\n")).collect(),
        Answer::Json(status, body) => {
            return (StatusCode::from_u16(*status).unwrap(), Json(body)).into_response();
        }
        &Answer::KeepAlive(kind, text) => {
            let beats = stream::repeat(text).then(async |text| {
                tokio::time::sleep(std::time::Duration::from_millis(50)).await;
                std::io::Result::Ok(text)
            });
            return ([("content-type", kind)], Body::from_stream(beats)).into_response();
        }
        Answer::Unfinished(reply) | Answer::Hang(reply) => events(reply, End::Missing),
        Answer::Overloaded => {
            let error = json!({ "type": "overloaded_error", "message": "Overloaded" });
            format!("event: error\ndata: {}\n\n", json!({ "type": "error", "error": error }))
        }
    };
    // Chunks of an odd size end in the middle of events, and of characters.
    let chunks = events.as_bytes().chunks(211).map(|chunk| std::io::Result::Ok(chunk.to_vec()));
    let rest = stream::pending().take(usize::from(matches!(answer, Answer::Hang(_))));
    let body = Body::from_stream(stream::iter(Vec::from_iter(chunks)).chain(rest));
    ([("content-type", "text/event-stream")], body).into_response()
}

pub fn rejection(status: u16, message: &str, wait: Option<&'static str>) -> Response {
    let body = Json(json!({ "error": { "message": message } }));
    let wait = wait.map(|wait| [("retry-after", wait)]);
    (StatusCode::from_u16(status).unwrap(), wait, body).into_response()
}
