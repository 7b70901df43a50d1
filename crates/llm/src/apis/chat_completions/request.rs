//! Writing a request for the Chat Completions API.

use serde_json::{Value, json};

use super::{REASONING, REASONING_CONTENT};
use crate::{
    Exchange, JsonObject, Message, Picture, Profile, Request, Tool, ToolCall,
    apis::anthropic,
    json::{append, text},
    negotiation::{OmittedParts, Part},
    settings::is_in_domain,
};

pub fn write(profile: &Profile, request: &Request, omitted: OmittedParts) -> Value {
    // Gateways pass cache marks on to Claude. Other models cache without them.
    let marks_cache =
        omitted.keeps(Part::CacheMarks) && profile.name.to_lowercase().contains("claude");
    let mut messages = Vec::new();
    if !request.system.is_empty() {
        messages.push(json!({ "role": "system", "content": request.system }));
        if marks_cache {
            mark_last_for_cache(&mut messages);
        }
    }
    for (index, message) in request.messages.iter().enumerate() {
        match message {
            Message::User(text) => push_user_text(&mut messages, text),
            Message::Picture(picture) => push_picture(&mut messages, picture),
            Message::Exchange(exchange) => push_exchange(&mut messages, exchange, omitted),
        }
        if marks_cache && request.ends_cached_prefix(index) {
            mark_last_for_cache(&mut messages);
        }
    }
    fill_reasoning_content(&mut messages);

    let mut body = json!({ "model": profile.name, "messages": messages });
    if omitted.keeps(Part::UsageOption) && omitted.keeps(Part::Streaming) {
        body["stream_options"] = json!({ "include_usage": true });
    }
    if !request.tools.is_empty() {
        body["tools"] = request.tools.iter().map(tool_definition).collect();
    }
    body
}

/// The field for the token limit. OpenAI's reasoning models reject `max_tokens`, and many other
/// servers know only that name. Omitting [`Part::TokenLimitName`] selects the other name.
pub fn limit_field(profile: &Profile, omitted: OmittedParts) -> &'static str {
    let is_openai =
        ["openai.com", "azure.com"].iter().any(|domain| is_in_domain(&profile.hostname, domain));
    if is_openai == omitted.keeps(Part::TokenLimitName) {
        "max_completion_tokens"
    } else {
        "max_tokens"
    }
}

/// Many providers and chat templates require the user and the assistant to alternate. Consecutive
/// user messages are therefore merged, and a stub reply separates a tool result from the user.
fn push_user_text(messages: &mut Vec<Value>, text: &str) {
    if let Some(Value::Object(last)) = messages.last_mut()
        && last["role"] == "user"
    {
        match last["content"].as_array_mut() {
            Some(parts) => parts.push(json!({ "type": "text", "text": text })),
            None => append(last, "content", &format!("\n\n{text}")),
        }
        return;
    }
    reply_after_tool_result(messages, "(Interrupted.)");
    messages.push(json!({ "role": "user", "content": text }));
}

/// Only a user message can hold a picture, so a tool's picture follows its result in one.
fn push_picture(messages: &mut Vec<Value>, picture: &Picture) {
    reply_after_tool_result(messages, "(Waiting for the picture.)");
    let content = match messages.pop_if(|last| last["role"] == "user") {
        Some(mut last) => last["content"].take(),
        None => "The picture from that result:".into(),
    };
    let mut parts = match content {
        Value::Array(parts) => parts,
        text => vec![json!({ "type": "text", "text": text })],
    };
    parts.push(json!({ "type": "image_url", "image_url": { "url": picture.data_url() } }));
    messages.push(json!({ "role": "user", "content": parts }));
}

/// Adds `stub` as the assistant's reply if the last message is a tool result.
fn reply_after_tool_result(messages: &mut Vec<Value>, stub: &str) {
    if messages.last().is_some_and(|last| last["role"] == "tool") {
        messages.push(json!({ "role": "assistant", "content": stub }));
    }
}

fn push_exchange(messages: &mut Vec<Value>, exchange: &Exchange, omitted: OmittedParts) {
    messages.push(assistant_message(exchange, omitted));
    for (call, result) in exchange.reply.calls.iter().zip(&exchange.results) {
        let content = result.text_with_error_prefix();
        messages.push(json!({ "role": "tool", "tool_call_id": call.id, "content": content }));
    }
    for picture in exchange.pictures() {
        push_picture(messages, picture);
    }
}

fn assistant_message(exchange: &Exchange, omitted: OmittedParts) -> Value {
    let reply = &exchange.reply;
    let kept_echo = |echo: &JsonObject| {
        let mut echo = echo.clone();
        echo.retain(|field, _| omitted.keeps_reasoning(part_of(field), exchange));
        Value::from(echo)
    };
    let tool_call = |call: &ToolCall| {
        let arguments = call.valid_arguments().to_string();
        let mut sent = kept_echo(&call.echo);
        sent["id"] = call.id.as_str().into();
        sent["type"] = "function".into();
        sent["function"] = json!({ "name": call.name, "arguments": arguments });
        sent
    };
    let mut message = kept_echo(&reply.echo);
    message["role"] = "assistant".into();
    if !reply.text.trim().is_empty() || omitted.keeps(Part::EmptyContent) {
        message["content"] = reply.text.as_str().into();
    }
    if !reply.calls.is_empty() {
        message["tool_calls"] = reply.calls.iter().map(tool_call).collect();
    }
    message
}

/// The optional part to which an echoed field belongs.
fn part_of(echoed_field: &str) -> Part {
    match echoed_field {
        REASONING => Part::ReasoningField,
        REASONING_CONTENT => Part::ReasoningContentField,
        _ => Part::SignedReasoning,
    }
}

/// If any assistant message has `reasoning_content`, DeepSeek requires the field on all of them.
fn fill_reasoning_content(messages: &mut [Value]) {
    if messages.iter().any(|message| message.get(REASONING_CONTENT).is_some()) {
        let replies = messages.iter_mut().filter(|message| message["role"] == "assistant");
        for reply in replies.filter_map(Value::as_object_mut) {
            append(reply, REASONING_CONTENT, "");
        }
    }
}

/// Only a content part can carry a cache mark, so a string becomes a list of one part.
fn mark_last_for_cache(messages: &mut [Value]) {
    let Some(content) = messages.last_mut().and_then(|last| last.get_mut("content")) else {
        return;
    };
    if !text(content).trim().is_empty() {
        *content = json!([{ "type": "text", "text": content }]);
    }
    if let Some(part) = content.as_array_mut().and_then(|parts| parts.last_mut()) {
        anthropic::mark_for_cache(part);
    }
}

fn tool_definition(tool: &Tool) -> Value {
    let function =
        json!({ "name": tool.name, "description": tool.description, "parameters": tool.schema });
    json!({ "type": "function", "function": function })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Api, ToolResult, apis::decode, json::items};

    /// The exchange for a reply that was streamed as `deltas`. Each call has a result.
    fn exchange(deltas: &[Value]) -> Message {
        let events: Vec<_> =
            deltas.iter().map(|delta| json!({ "choices": [{ "delta": delta }] })).collect();
        let (reply, _) = decode(Api::Openai, &events);
        let results = vec![ToolResult::default(); reply.calls.len()];
        Message::Exchange(Exchange { reply, results, follows_edit: false })
    }

    fn sent(messages: &[Message]) -> Value {
        let profile = Profile::example(Api::Openai);
        write(&profile, &Request::example(messages), OmittedParts::NONE)["messages"].take()
    }

    fn call(arguments: &str) -> Value {
        let function = json!({ "name": "a", "arguments": arguments });
        json!({ "tool_calls": [{ "id": "x", "function": function }] })
    }

    #[test]
    fn reasoning_and_signatures_are_echoed_as_they_came() {
        let detail =
            |text, signature| json!([{ "type": "t", "text": text, "signature": signature }]);
        let signature = json!({ "google": { "thought_signature": "g" } });
        let messages = sent(&[exchange(&[
            json!({ "reasoning": "le", "reasoning_details": detail("le", None) }),
            json!({ "reasoning": "ft", "reasoning_details": detail("ft", Some("s")) }),
            call("{broken"),
            json!({ "tool_calls": [{ "extra_content": signature }] }),
        ])]);
        let reply = &messages[0];
        assert_eq!(reply["reasoning"], "left");
        assert_eq!(reply["reasoning_details"], detail("left", Some("s")));
        assert_eq!(reply["tool_calls"][0]["extra_content"], signature);
        assert_eq!(reply["tool_calls"][0]["function"]["arguments"], "{}");
    }

    #[test]
    fn once_a_model_has_reasoned_every_reply_has_the_field() {
        let messages = sent(&[
            exchange(&[json!({ "content": "a" })]),
            exchange(&[json!({ "reasoning_content": "b" })]),
        ]);
        assert_eq!([0, 1].map(|index| &messages[index][REASONING_CONTENT]), ["", "b"]);
    }

    #[test]
    fn the_user_and_the_assistant_alternate() {
        let user = || Message::User("hi".into());
        let picture =
            || Message::Picture(Picture { mime_type: "image/png".into(), base64: "AA".into() });
        let cases = [
            (vec![user(), user()], "user"),
            (vec![user(), picture(), user()], "user"),
            (vec![user(), exchange(&[call("{}")]), user()], "user assistant tool assistant user"),
            (
                vec![user(), exchange(&[call("{}")]), picture()],
                "user assistant tool assistant user",
            ),
        ];
        for (history, expected) in cases {
            let messages = sent(&history);
            let roles: Vec<_> =
                items(&messages).iter().map(|message| text(&message["role"])).collect();
            assert_eq!(roles.join(" "), expected, "{messages}");
        }
    }
}
