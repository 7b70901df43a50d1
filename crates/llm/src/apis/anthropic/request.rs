//! Writing a request for Anthropic's Messages API.

use serde_json::{Value, json};

use super::CONTENT;
use crate::{
    Exchange, JsonObject, Message, Picture, Profile, Request, Tool, ToolCall, ToolResult,
    json::{items, text},
    negotiation::{OmittedParts, Part},
};

/// The consecutive content blocks of one role. The API requires the roles to alternate.
struct Turn {
    role: &'static str,
    blocks: Vec<Value>,
}

pub fn write(profile: &Profile, request: &Request, omitted: OmittedParts) -> Value {
    let marks_cache = omitted.keeps(Part::CacheMarks);
    let mut turns = Vec::new();
    for (index, message) in request.messages.iter().enumerate() {
        match message {
            Message::User(text) => push_blocks(&mut turns, "user", vec![text_block(text)]),
            Message::Picture(picture) => {
                push_blocks(&mut turns, "user", vec![picture_block(picture)]);
            }
            Message::Exchange(exchange) => {
                push_blocks(&mut turns, "assistant", reply_blocks(exchange, omitted));
                push_blocks(&mut turns, "user", result_blocks(exchange));
            }
        }
        if marks_cache
            && request.ends_cached_prefix(index)
            && let Some(block) = turns.last_mut().and_then(|turn| turn.blocks.last_mut())
            && !text(&block["type"]).ends_with("thinking")
        {
            mark_for_cache(block);
        }
    }
    let mut system = text_block(request.system);
    if marks_cache {
        mark_for_cache(&mut system);
    }
    let messages = turns.iter().map(|Turn { role, blocks }| match &blocks[..] {
        // llama.cpp hands a list to the chat template, and some templates print it as a list.
        [only] if only["type"] == "text" => json!({ "role": role, "content": only["text"] }),
        _ => json!({ "role": role, "content": blocks }),
    });
    let mut body = json!({
        "model": profile.name,
        "system": (!request.system.is_empty()).then_some([system]),
        "messages": messages.collect::<Value>(),
    });
    if !request.tools.is_empty() {
        body["tools"] = request.tools.iter().map(tool_definition).collect();
    }
    body
}

/// Asks for the prompt up to the end of `block` to be cached. Claude caches nothing unless asked.
pub fn mark_for_cache(block: &mut Value) {
    block["cache_control"] = json!({ "type": "ephemeral" });
}

/// If the user has switched thinking on, asks for its summary, which newer models otherwise omit.
pub fn ask_for_summary(body: &mut JsonObject) {
    if let Some(Value::Object(thinking)) = body.get_mut("thinking")
        && thinking.get("type").is_some_and(|kind| kind != "disabled")
    {
        thinking.entry("display").or_insert("summarized".into());
    }
}

fn push_blocks(turns: &mut Vec<Turn>, role: &'static str, blocks: Vec<Value>) {
    if blocks.is_empty() {
        return;
    }
    match turns.last_mut() {
        Some(last) if last.role == role => last.blocks.extend(blocks),
        _ => turns.push(Turn { role, blocks }),
    }
}

fn tool_definition(tool: &Tool) -> Value {
    json!({ "name": tool.name, "description": tool.description, "input_schema": tool.schema })
}

/// The blocks of a reply in their original order, with each call in its repaired form.
fn reply_blocks(exchange: &Exchange, omitted: OmittedParts) -> Vec<Value> {
    let reply = &exchange.reply;
    let keeps_thinking = omitted.keeps_reasoning(Part::SignedReasoning, exchange);
    let mut calls = reply.calls.iter().map(call_block);
    let to_send = |block: &Value| match text(&block["type"]) {
        "thinking" | "redacted_thinking" if !keeps_thinking => None,
        // The API writes blank text blocks, but rejects them as input.
        "text" if reply.text.is_empty() || text(&block["text"]).trim().is_empty() => None,
        "tool_use" => calls.next(),
        _ => Some(block.clone()),
    };
    let received = reply.echo.get(CONTENT).map_or(&[][..], items);
    let mut blocks: Vec<_> = received.iter().filter_map(to_send).collect();
    // A call that the model wrote as text has no block among those received.
    blocks.extend(calls);
    blocks
}

fn result_blocks(exchange: &Exchange) -> Vec<Value> {
    let calls = exchange.reply.calls.iter().zip(&exchange.results);
    let results = calls.map(|(call, result)| result_block(call, result));
    // An error result may hold only text, so its pictures follow the results.
    let errors = exchange.results.iter().filter(|result| result.is_error);
    results.chain(errors.flat_map(|result| &result.pictures).map(picture_block)).collect()
}

fn result_block(call: &ToolCall, result: &ToolResult) -> Value {
    let content: Value = if result.is_error || result.pictures.is_empty() {
        result.text.as_str().into()
    } else {
        let pictures = result.pictures.iter().map(picture_block);
        [text_block(&result.text)].into_iter().chain(pictures).collect()
    };
    json!({
        "type": "tool_result",
        "tool_use_id": call.id,
        "content": content,
        "is_error": result.is_error,
    })
}

fn call_block(call: &ToolCall) -> Value {
    json!({ "type": "tool_use", "id": call.id, "name": call.name, "input": call.valid_arguments() })
}

fn text_block(text: &str) -> Value {
    json!({ "type": "text", "text": text })
}

fn picture_block(picture: &Picture) -> Value {
    let source =
        json!({ "type": "base64", "media_type": picture.mime_type, "data": picture.base64 });
    json!({ "type": "image", "source": source })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Api, apis::decode};

    #[test]
    fn plain_text_is_sent_as_a_string() {
        let messages = [Message::User("hi".into())];
        let profile = Profile::example(Api::Anthropic);
        let body = write(&profile, &Request::example(&messages), OmittedParts::NONE);
        assert_eq!(body["messages"], json!([{ "role": "user", "content": "hi" }]));
    }

    #[test]
    fn blocks_are_echoed_in_order_without_blank_text() {
        let thinking = json!({ "type": "redacted_thinking", "data": "d" });
        let call = json!({ "type": "tool_use", "id": "x", "name": "a", "input": { "n": 1 } });
        let message = json!({ "type": "message", "content": [thinking, text_block("\n"), call] });
        let (reply, _) = decode(Api::Anthropic, [&message]);
        let exchange = Exchange { reply, results: Vec::new(), follows_edit: true };
        assert_eq!(reply_blocks(&exchange, OmittedParts::NONE), [thinking, call.clone()]);
        assert_eq!(reply_blocks(&exchange, OmittedParts::NONE.toggled(Part::OldReasoning)), [call]);
    }
}
