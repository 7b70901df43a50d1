//! The APIs' formats, from the provider's side.

use std::hash::{DefaultHasher, Hash, Hasher};

use axum::http::HeaderMap;
use serde_json::{Value, json};

use super::{Api, KEY, Seen, responses};

pub const THOUGHT: &str = "Thinking it over.";

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

pub fn require(holds: bool, fault: &str) -> Result<(), String> {
    holds.then_some(()).ok_or_else(|| fault.to_owned())
}

/// The request, or why a provider would refuse it.
pub fn read(api: Api, headers: &HeaderMap, body: &Value) -> Result<Seen, String> {
    let header = |name| headers.get(name).and_then(|value| value.to_str().ok());
    require(body["model"] == "scripted" && body["stream"] == true, "wrong model, or no stream")?;
    let seen = match api {
        Api::Openai => {
            require(header("authorization") == Some(&format!("Bearer {KEY}")), "wrong key")?;
            read_openai(body)?
        }
        Api::Responses => {
            require(header("authorization") == Some(&format!("Bearer {KEY}")), "wrong key")?;
            responses::read(body)?
        }
        Api::Anthropic => {
            require(header("x-api-key") == Some(KEY), "wrong key")?;
            require(header("anthropic-version").is_some(), "no version")?;
            require(body["max_tokens"].is_u64(), "no max_tokens")?;
            read_anthropic(body)?
        }
    };
    for (place, name) in seen.tools.iter().enumerate() {
        let is_plain = name.bytes().all(|b| b.is_ascii_alphanumeric() || b"_-".contains(&b));
        require(is_plain && name.len() <= 64 && !seen.tools[..place].contains(name), name)?;
    }
    Ok(seen)
}

fn read_openai(body: &Value) -> Result<Seen, String> {
    let tools = items(&body["tools"]).iter().map(|tool| text(&tool["function"]["name"]));
    let mut seen = Seen { tools: tools.collect(), ..Seen::default() };
    let mut unanswered = Vec::new();
    let roles: Vec<_> = items(&body["messages"]).iter().map(|it| text(&it["role"])).collect();
    let is_out_of_turn = roles.windows(2).any(|pair| pair == ["tool", "user"]);
    require(!is_out_of_turn, "Unexpected role 'user' after role 'tool'")?;
    for message in items(&body["messages"]) {
        if message["role"] == "tool" {
            require(unanswered.pop() == Some(&message["tool_call_id"]), "a result has no call")?;
            seen.results.push(text(&message["content"]));
            continue;
        }
        require(unanswered.is_empty(), "a call has no result")?;
        seen.user.extend((message["role"] == "user").then(|| text(&message["content"])));
        for call in items(&message["tool_calls"]).iter().rev() {
            require(message["reasoning_content"] == THOUGHT, "the reasoning must be sent back")?;
            let arguments = serde_json::from_str::<Value>(&text(&call["function"]["arguments"]));
            require(arguments.is_ok(), "the arguments are not JSON")?;
            unanswered.push(&call["id"]);
        }
    }
    require(unanswered.is_empty(), "a call has no result").map(|()| seen)
}

fn read_anthropic(body: &Value) -> Result<Seen, String> {
    let tools = items(&body["tools"]).iter().map(|tool| text(&tool["name"]));
    let mut seen = Seen { tools: tools.collect(), ..Seen::default() };
    let mut unanswered = Vec::new();
    for schema in items(&body["tools"]).iter().map(|tool| &tool["input_schema"]) {
        let has_branches = ["anyOf", "oneOf", "allOf"].iter().any(|it| schema.get(it).is_some());
        require(!has_branches, "oneOf, allOf and anyOf are not supported at the top level")?;
    }
    let messages = items(&body["messages"]);
    require(messages.len() % 2 == 1, "the user must speak last")?;
    for (place, message) in messages.iter().enumerate() {
        require(message["role"] == ["user", "assistant"][place % 2], "the roles must alternate")?;
        seen.user.extend(message["content"].as_str().filter(|_| place % 2 == 0).map(String::from));
        for block in items(&message["content"]) {
            match text(&block["type"]).as_str() {
                "thinking" => require(
                    block["thinking"] == THOUGHT && block["signature"] == sign(body, place),
                    "Invalid `signature` in `thinking` block. It is bound to another conversation.",
                )?,
                "tool_use" => {
                    require(block["input"].is_object(), "the input is not an object")?;
                    unanswered.insert(0, &block["id"]);
                }
                "tool_result" => {
                    require(
                        unanswered.pop() == Some(&block["tool_use_id"]),
                        "a result has no call",
                    )?;
                    let is_text = items(&block["content"]).iter().all(|it| it["type"] == "text");
                    require(is_text || block["is_error"] != true, "an error must be only text")?;
                    let mark = if block["is_error"] == true { "Error: " } else { "" };
                    seen.results.push(format!("{mark}{}", text(&block["content"])));
                }
                "image" => require(block["source"]["media_type"] == "image/png", "no media_type")?,
                _ => {
                    require(!text(&block["text"]).is_empty(), "a text block is empty")?;
                    seen.user.extend((place % 2 == 0).then(|| text(&block["text"])));
                }
            }
        }
        require(place % 2 == 1 || unanswered.is_empty(), "a call has no result")?;
    }
    Ok(seen)
}

/// Binds thinking to the tools and to everything said before message `place`.
fn sign(request: &Value, place: usize) -> String {
    let mut hasher = DefaultHasher::new();
    items(&request["tools"]).iter().for_each(|tool| tool["name"].hash(&mut hasher));
    for content in items(&request["messages"])[..place].iter().map(|message| &message["content"]) {
        content.as_str().hash(&mut hasher);
        for block in items(content) {
            (&block["text"], &block["content"], &block["id"]).hash(&mut hasher);
        }
    }
    hasher.finish().to_string()
}

pub fn halves(text: &str) -> [&str; 2] {
    let middle = text.char_indices().nth(text.chars().count() / 2).map_or(0, |(place, _)| place);
    text.split_at(middle).into()
}

#[derive(Clone, Copy, PartialEq)]
pub enum End {
    Whole,
    AtLimit,
    Missing,
}

/// A reply's stream. Each reply costs 100 tokens in and 10 out.
pub fn write(
    api: Api,
    request: &Value,
    text: &str,
    calls: &[(String, String)],
    end: End,
) -> String {
    let is_whole = end != End::Missing;
    let (mut events, ending) = match api {
        Api::Openai => write_openai(text, calls, end),
        Api::Anthropic => write_anthropic(request, text, calls, end),
        Api::Responses => responses::write(request, text, calls, end),
    };
    events.extend(ending.into_iter().filter(|_| is_whole));
    let events = events.iter().map(|event| match event["type"].as_str() {
        Some(kind) => format!("event: {kind}\r\ndata: {event}\r\n\r\n"),
        None => format!(": keep-alive\n\ndata: {event}\n\n"),
    });
    let done = (is_whole && api == Api::Openai).then(|| "data: [DONE]\n\n".to_owned());
    events.chain(done).collect()
}

fn write_openai(text: &str, calls: &[(String, String)], end: End) -> (Vec<Value>, [Value; 2]) {
    let mut deltas = Vec::from(halves(THOUGHT).map(|half| json!({ "reasoning_content": half })));
    deltas.extend(halves(text).map(|half| json!({ "content": half })));
    // The pieces of parallel calls are interleaved.
    for half in 0..2 {
        for (index, (name, arguments)) in calls.iter().enumerate() {
            let mut call =
                json!({ "index": index, "function": { "arguments": halves(arguments)[half] } });
            if half == 0 {
                (call["id"], call["function"]["name"]) =
                    (json!(format!("call_{index}")), json!(name));
            }
            deltas.push(json!({ "content": null, "tool_calls": [call] }));
        }
    }
    let reason = if calls.is_empty() { "stop" } else { "tool_calls" };
    let reason = if end == End::AtLimit { "length" } else { reason };
    let ending = [
        json!({ "choices": [{ "delta": {}, "finish_reason": reason }] }),
        json!({ "choices": [], "usage": { "prompt_tokens": 100, "completion_tokens": 10 } }),
    ];
    (deltas.iter().map(|delta| json!({ "choices": [{ "delta": delta }] })).collect(), ending)
}

fn write_anthropic(
    request: &Value,
    text: &str,
    calls: &[(String, String)],
    end: End,
) -> (Vec<Value>, [Value; 2]) {
    let signature = sign(request, items(&request["messages"]).len());
    let thinking = [
        json!({ "type": "thinking_delta", "thinking": THOUGHT }),
        json!({ "type": "signature_delta", "signature": signature }),
    ];
    let words = halves(text).map(|half| json!({ "type": "text_delta", "text": half }));
    let mut blocks = vec![
        (json!({ "type": "thinking", "thinking": "" }), thinking),
        (json!({ "type": "text", "text": "" }), words),
    ];
    for (index, (name, arguments)) in calls.iter().enumerate() {
        let start = json!({ "type": "tool_use", "id": format!("toolu_{index}"), "name": name, "input": {} });
        let piece = |half| json!({ "type": "input_json_delta", "partial_json": half });
        blocks.push((start, halves(arguments).map(piece)));
    }
    let usage = json!({ "input_tokens": 30, "cache_read_input_tokens": 70, "output_tokens": 1 });
    let mut events = vec![json!({ "type": "message_start", "message": { "usage": usage } })];
    for (index, (start, deltas)) in blocks.into_iter().enumerate() {
        events
            .push(json!({ "type": "content_block_start", "index": index, "content_block": start }));
        events.push(json!({ "type": "ping" }));
        events.extend(
            deltas.map(
                |delta| json!({ "type": "content_block_delta", "index": index, "delta": delta }),
            ),
        );
        events.push(json!({ "type": "content_block_stop", "index": index }));
    }
    let reason = if calls.is_empty() { "end_turn" } else { "tool_use" };
    let delta = json!({ "stop_reason": if end == End::AtLimit { "max_tokens" } else { reason } });
    let ending = [
        json!({ "type": "message_delta", "delta": delta, "usage": { "output_tokens": 10 } }),
        json!({ "type": "message_stop" }),
    ];
    (events, ending)
}
