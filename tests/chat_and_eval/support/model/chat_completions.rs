//! OpenAI's Chat Completions, from the provider's side.

use serde_json::{Value, json};

use super::{
    Received,
    wire::{End, Events, THOUGHT, halves, require, text},
};
use crate::support::items;

pub fn read(body: &Value) -> Result<Received, String> {
    let tools = items(&body["tools"]).iter().map(|tool| text(&tool["function"]["name"]));
    let mut seen = Received { tools: tools.collect(), ..Received::default() };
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

pub fn write(text: &str, calls: &[(String, String)], end: End) -> Events {
    let mut deltas = Vec::from(halves(THOUGHT).map(|half| json!({ "reasoning_content": half })));
    deltas.extend(halves(text).map(|half| json!({ "content": half })));
    // The fragments of parallel calls are interleaved.
    for half in 0..2 {
        for (index, (name, arguments)) in calls.iter().enumerate() {
            let mut call =
                json!({ "index": index, "function": { "arguments": halves(arguments)[half] } });
            if half == 0 {
                call["id"] = json!(format!("call_{index}"));
                call["function"]["name"] = json!(name);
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
    let content = deltas.iter().map(|delta| json!({ "choices": [{ "delta": delta }] })).collect();
    Events { content, ending }
}
