//! OpenAI's Responses, from the provider's side.

use serde_json::{Value, json};

use super::{
    Received,
    wire::{End, Events, THOUGHT, halves, require, text},
};
use crate::support::items;

const ENCRYPTED: &str = "encrypted reasoning";

pub fn read(body: &Value) -> Result<Received, String> {
    require(body["store"] == false && body.get("messages").is_none(), "wrong fields")?;
    let tools = items(&body["tools"]);
    require(tools.iter().all(|tool| tool["strict"] == false), "every argument must be required")?;
    let mut seen = Received {
        tools: tools.iter().map(|it| text(&it["name"])).collect(),
        ..Received::default()
    };
    let mut unanswered = Vec::new();
    let mut has_reasoned = false;
    for item in items(&body["input"]) {
        match text(&item["type"]).as_str() {
            "reasoning" => {
                require(
                    item["encrypted_content"] == ENCRYPTED,
                    "nothing is stored under that name",
                )?;
                has_reasoned = true;
            }
            "function_call" => {
                require(has_reasoned, "a call came without its reasoning")?;
                let arguments = serde_json::from_str::<Value>(&text(&item["arguments"]));
                require(arguments.is_ok(), "the arguments are not JSON")?;
                unanswered.insert(0, &item["call_id"]);
            }
            "function_call_output" => {
                require(unanswered.pop() == Some(&item["call_id"]), "a result has no call")?;
                seen.results.push(text(&item["output"]));
                has_reasoned = false;
            }
            _ if item["role"] == "user" => {
                require(unanswered.is_empty(), "a call has no result")?;
                seen.user.push(text(&item["content"]));
            }
            _ => require(item["content"][0]["type"] == "output_text", "an unknown kind of input")?,
        }
    }
    require(unanswered.is_empty(), "a call has no result").map(|()| seen)
}

pub fn write(request: &Value, words: &str, calls: &[(String, String)], end: End) -> Events {
    let is_asked = items(&request["include"]).contains(&json!("reasoning.encrypted_content"));
    let summary = if request["reasoning"]["summary"].is_string() { THOUGHT } else { "" };
    let reasoning = json!({
        "type": "reasoning",
        "id": "rs_1",
        "summary": [{ "type": "summary_text", "text": summary }],
        "encrypted_content": is_asked.then_some(ENCRYPTED),
    });
    let mut output = vec![(reasoning, "summary", "reasoning_summary_text", summary)];
    if !words.is_empty() {
        let content = json!([{ "type": "output_text", "text": words }]);
        let message =
            json!({ "type": "message", "id": "msg_1", "role": "assistant", "content": content });
        output.push((message, "content", "output_text", words));
    }
    for (index, (name, arguments)) in calls.iter().enumerate() {
        let call = json!({
            "type": "function_call",
            "id": format!("fc_{index}"),
            "call_id": format!("call_{index}"),
            "name": name,
            "arguments": arguments,
        });
        output.push((call, "arguments", "function_call_arguments", arguments));
    }
    let mut events = vec![json!({ "type": "response.created", "response": { "error": null } })];
    for (index, (item, streamed_field, kind, streamed)) in output.iter().enumerate() {
        let mut event = |kind: &str, field: &str, value: Value| {
            events.push(
                json!({ "type": format!("response.{kind}"), "output_index": index, field: value }),
            );
        };
        let mut empty = item.clone();
        empty[streamed_field] = Value::Null;
        event("output_item.added", "item", empty);
        for half in halves(streamed) {
            event(&format!("{kind}.delta"), "delta", half.into());
        }
        event("output_item.done", "item", item.clone());
    }
    let status = if end == End::AtLimit { "incomplete" } else { "completed" };
    let details = (end == End::AtLimit).then(|| json!({ "reason": "max_output_tokens" }));
    let response = json!({
        "status": status,
        "incomplete_details": details,
        "output": Value::from_iter(output.into_iter().map(|(item, ..)| item)),
        "usage": { "input_tokens": 100, "output_tokens": 10, "total_tokens": 110 },
    });
    let ending = json!({ "type": format!("response.{status}"), "response": response });
    Events { content: events, ending: [json!({ "type": "keepalive" }), ending] }
}
