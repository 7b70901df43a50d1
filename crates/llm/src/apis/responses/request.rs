//! Writing a request for the Responses API.

use serde_json::{Value, json};

use super::OUTPUT;
use crate::{
    Exchange, JsonObject, Message, Picture, Profile, Request, Tool, ToolCall,
    json::{items, text},
    negotiation::{OmittedParts, Part},
};

pub fn write(profile: &Profile, request: &Request, omitted: OmittedParts) -> Value {
    let input = request.messages.iter().flat_map(|message| match message {
        Message::User(text) => vec![json!({ "type": "message", "role": "user", "content": text })],
        Message::Picture(picture) => vec![picture_item(picture)],
        Message::Exchange(exchange) => exchange_items(exchange, omitted),
    });
    let tools = request.tools.iter().map(|tool| tool_definition(tool, omitted));
    json!({
        "model": profile.name,
        "instructions": Some(request.system).filter(|system| !system.is_empty()),
        "input": input.collect::<Value>(),
        "tools": (!request.tools.is_empty()).then(|| tools.collect::<Value>()),
        "store": omitted.keeps(Part::StoreFlag).then_some(false),
        "include": omitted.keeps(Part::SignedReasoning).then_some(["reasoning.encrypted_content"]),
    })
}

/// Asks for a summary of the reasoning, which is all of it that the provider will show.
pub fn ask_for_summary(body: &mut JsonObject) {
    if let Value::Object(reasoning) = body.entry("reasoning").or_insert(json!({})) {
        reasoning.entry("summary").or_insert("auto".into());
    }
}

fn tool_definition(tool: &Tool, omitted: OmittedParts) -> Value {
    let mut definition = json!({
        "type": "function",
        "name": tool.name,
        "description": tool.description,
        "parameters": tool.schema,
    });
    // Strict mode is the default, and makes a model fill in every optional argument.
    if omitted.keeps(Part::StrictFlag) {
        definition["strict"] = false.into();
    }
    definition
}

fn exchange_items(exchange: &Exchange, omitted: OmittedParts) -> Vec<Value> {
    let mut sent = reply_items(exchange, omitted);
    for (call, result) in exchange.reply.calls.iter().zip(&exchange.results) {
        let output = result.text_with_error_prefix();
        sent.push(json!({ "type": "function_call_output", "call_id": call.id, "output": output }));
    }
    sent.extend(exchange.pictures().map(picture_item));
    sent
}

/// The items of a reply in their original order, with its repaired calls in place of the originals.
fn reply_items(exchange: &Exchange, omitted: OmittedParts) -> Vec<Value> {
    let reply = &exchange.reply;
    let keeps_reasoning = omitted.keeps_reasoning(Part::SignedReasoning, exchange);
    let mut calls = reply.calls.iter().map(call_item);
    let to_send = |item: &Value| match text(&item["type"]) {
        "reasoning" if !keeps_reasoning || !has_content(item) => None,
        "message" if reply.text.trim().is_empty() => None,
        "function_call" => calls.next(),
        _ => Some(item.clone()),
    };
    let received = reply.echo.get(OUTPUT).map_or(&[][..], items);
    let mut sent: Vec<_> = received.iter().filter_map(to_send).collect();
    // A call that the model wrote as text has no item among those received.
    sent.extend(calls);
    // The API rejects reasoning that no item follows, and an item's id without its reasoning.
    while sent.pop_if(|item| item["type"] == "reasoning").is_some() {}
    let keeps_ids = omitted.keeps(Part::ItemIds) && sent.len() == received.len();
    for item in sent.iter_mut().filter_map(Value::as_object_mut) {
        item.retain(|field, value| {
            !value.is_null() && (keeps_ids || !matches!(field.as_str(), "id" | "status"))
        });
    }
    sent
}

/// A reasoning item without content only refers to something that the provider did not store.
fn has_content(reasoning: &Value) -> bool {
    !reasoning["encrypted_content"].is_null() || !items(&reasoning["content"]).is_empty()
}

/// Every picture is sent as a user message, because many servers accept none in a call's output.
fn picture_item(picture: &Picture) -> Value {
    let part = json!({ "type": "input_image", "image_url": picture.data_url(), "detail": "auto" });
    json!({ "type": "message", "role": "user", "content": [part] })
}

fn call_item(call: &ToolCall) -> Value {
    json!({
        "type": "function_call",
        "id": call.echo.get("id"),
        "call_id": call.id,
        "name": call.name,
        "arguments": call.valid_arguments().to_string(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Api, ToolResult, apis::decode};

    #[test]
    fn reasoning_is_echoed_as_it_came_unless_it_has_no_content() {
        let call_without_id =
            json!({ "type": "function_call", "call_id": "x", "name": "go", "arguments": "{}" });
        let mut call = call_without_id.clone();
        call["id"] = "fc".into();
        let sent = |reasoning: &Value| {
            let (reply, _) = decode(Api::Responses, [&json!({ "output": [reasoning, call] })]);
            let results = vec![ToolResult::error("no")];
            exchange_items(&Exchange { reply, results, follows_edit: false }, OmittedParts::NONE)
        };
        let result =
            json!({ "type": "function_call_output", "call_id": "x", "output": "Error: no" });

        let mut reasoning = json!({ "type": "reasoning", "id": "rs", "summary": [] });
        assert_eq!(sent(&reasoning), [call_without_id, result.clone()]);
        reasoning["encrypted_content"] = "sealed".into();
        assert_eq!(sent(&reasoning), [reasoning, call.clone(), result]);
    }
}
