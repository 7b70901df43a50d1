//! Anthropic's Messages, from the provider's side.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::{Value, json};

use super::{
    Received,
    wire::{End, Events, THOUGHT, halves, require, text},
};
use crate::support::items;

pub fn read(body: &Value) -> Result<Received, String> {
    let tools = items(&body["tools"]).iter().map(|tool| text(&tool["name"]));
    let mut seen = Received { tools: tools.collect(), ..Received::default() };
    let mut unanswered = Vec::new();
    for schema in items(&body["tools"]).iter().map(|tool| &tool["input_schema"]) {
        let has_branches = ["anyOf", "oneOf", "allOf"].iter().any(|it| schema.get(it).is_some());
        require(!has_branches, "oneOf, allOf and anyOf are not supported at the top level")?;
    }
    let messages = items(&body["messages"]);
    require(messages.len() % 2 == 1, "the user must speak last")?;
    for (position, message) in messages.iter().enumerate() {
        let is_user = position % 2 == 0;
        let role = if is_user { "user" } else { "assistant" };
        require(message["role"] == role, "the roles must alternate")?;
        if is_user {
            seen.user.extend(message["content"].as_str().map(String::from));
        }
        for block in items(&message["content"]) {
            match text(&block["type"]).as_str() {
                "thinking" => require(
                    block["thinking"] == THOUGHT && block["signature"] == sign(body, position),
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
                    seen.user.extend(is_user.then(|| text(&block["text"])));
                }
            }
        }
        require(!is_user || unanswered.is_empty(), "a call has no result")?;
    }
    Ok(seen)
}

/// A signature that binds a thinking block to the tools and to every message before `position`.
fn sign(request: &Value, position: usize) -> String {
    let mut hasher = DefaultHasher::new();
    items(&request["tools"]).iter().for_each(|tool| tool["name"].hash(&mut hasher));
    for content in items(&request["messages"])[..position].iter().map(|message| &message["content"])
    {
        content.as_str().hash(&mut hasher);
        for block in items(content) {
            (&block["text"], &block["content"], &block["id"]).hash(&mut hasher);
        }
    }
    hasher.finish().to_string()
}

pub fn write(request: &Value, text: &str, calls: &[(String, String)], end: End) -> Events {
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
        let id = format!("toolu_{index}");
        let start = json!({ "type": "tool_use", "id": id, "name": name, "input": {} });
        let piece = |half| json!({ "type": "input_json_delta", "partial_json": half });
        blocks.push((start, halves(arguments).map(piece)));
    }
    let usage = json!({ "input_tokens": 30, "cache_read_input_tokens": 70, "output_tokens": 1 });
    let mut events = vec![json!({ "type": "message_start", "message": { "usage": usage } })];
    for (index, (start, deltas)) in blocks.into_iter().enumerate() {
        events
            .push(json!({ "type": "content_block_start", "index": index, "content_block": start }));
        events.push(json!({ "type": "ping" }));
        for delta in deltas {
            events.push(json!({ "type": "content_block_delta", "index": index, "delta": delta }));
        }
        events.push(json!({ "type": "content_block_stop", "index": index }));
    }
    let reason = if calls.is_empty() { "end_turn" } else { "tool_use" };
    let delta = json!({ "stop_reason": if end == End::AtLimit { "max_tokens" } else { reason } });
    let ending = [
        json!({ "type": "message_delta", "delta": delta, "usage": { "output_tokens": 10 } }),
        json!({ "type": "message_stop" }),
    ];
    Events { content: events, ending }
}
