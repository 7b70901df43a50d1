//! Validating requests and writing streams, in whichever API the mock speaks.

use axum::http::HeaderMap;
use serde_json::Value;

use super::{Api, KEY, Received, anthropic, chat_completions, responses};

/// The reasoning with which every reply starts.
pub const THOUGHT: &str = "Thinking it over.";

/// How a reply's stream ends.
#[derive(Clone, Copy, PartialEq)]
pub enum End {
    Complete,
    AtLimit,
    Missing,
}

/// The events of one reply.
pub struct Events {
    pub content: Vec<Value>,
    /// The last events, which carry the finish reason and the token counts.
    pub ending: [Value; 2],
}

/// Reads a request, or says why a real provider would reject it.
pub fn read(api: Api, headers: &HeaderMap, body: &Value) -> Result<Received, String> {
    let header = |name| headers.get(name).and_then(|value| value.to_str().ok());
    require(body["model"] == "scripted" && body["stream"] == true, "wrong model, or no stream")?;
    let seen = match api {
        Api::Openai => {
            require(header("authorization") == Some(&format!("Bearer {KEY}")), "wrong key")?;
            chat_completions::read(body)?
        }
        Api::Responses => {
            require(header("authorization") == Some(&format!("Bearer {KEY}")), "wrong key")?;
            responses::read(body)?
        }
        Api::Anthropic => {
            require(header("x-api-key") == Some(KEY), "wrong key")?;
            require(header("anthropic-version").is_some(), "no version")?;
            require(body["max_tokens"].is_u64(), "no max_tokens")?;
            anthropic::read(body)?
        }
    };
    for (index, name) in seen.tools.iter().enumerate() {
        let is_plain = name.bytes().all(|b| b.is_ascii_alphanumeric() || b"_-".contains(&b));
        require(is_plain && name.len() <= 64 && !seen.tools[..index].contains(name), name)?;
    }
    Ok(seen)
}

/// A reply as server-sent events. Every reply reports 100 input tokens and 10 output tokens.
pub fn write(
    api: Api,
    request: &Value,
    text: &str,
    calls: &[(String, String)],
    end: End,
) -> String {
    let has_ending = end != End::Missing;
    let Events { content: mut events, ending } = match api {
        Api::Openai => chat_completions::write(text, calls, end),
        Api::Anthropic => anthropic::write(request, text, calls, end),
        Api::Responses => responses::write(request, text, calls, end),
    };
    if has_ending {
        events.extend(ending);
    }
    let events = events.iter().map(|event| match event["type"].as_str() {
        Some(kind) => format!("event: {kind}\r\ndata: {event}\r\n\r\n"),
        None => format!(": keep-alive\n\ndata: {event}\n\n"),
    });
    let done = (has_ending && api == Api::Openai).then(|| "data: [DONE]\n\n".to_owned());
    events.chain(done).collect()
}

pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

pub fn require(holds: bool, fault: &str) -> Result<(), String> {
    holds.then_some(()).ok_or_else(|| fault.to_owned())
}

/// Splits `text` in two, so that it is streamed in fragments.
pub fn halves(text: &str) -> [&str; 2] {
    let middle = text.char_indices().nth(text.chars().count() / 2).map_or(0, |(index, _)| index);
    text.split_at(middle).into()
}
