//! OpenAI's Chat Completions, and the ways in which compatible servers differ from it.

use serde_json::{Value, json};

use super::{
    anthropic,
    calls::{Calls, Piece},
    loose::{append, arguments_text, items, text},
    message::{Exchange, JsonObject, Message, Picture, Reply, Request, Tool, ToolCall},
    optional::{Omitted, Part},
    progress::{Listener, Progress},
    settings::{Profile, is_in_domain},
    stream::Decoder,
};

/// DeepSeek's, Qwen's and llama.cpp's name for reasoning.
const REASONING_CONTENT: &str = "reasoning_content";
/// Ollama's and OpenRouter's.
const REASONING: &str = "reasoning";
/// OpenRouter's signed form.
const REASONING_DETAILS: &str = "reasoning_details";
/// Where Gemini puts a call's signature.
const EXTRA_CONTENT: &str = "extra_content";

pub fn body(profile: &Profile, request: &Request, omitted: Omitted, limit: Option<u32>) -> Value {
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
    // Many providers and chat templates insist that the user and the assistant take turns.
    for (index, message) in request.messages.iter().enumerate() {
        match (message, messages.last_mut()) {
            (Message::User(more), Some(Value::Object(last))) if last["role"] == "user" => {
                match last["content"].as_array_mut() {
                    Some(parts) => parts.push(json!({ "type": "text", "text": more })),
                    None => append(last, "content", &format!("\n\n{more}")),
                }
            }
            (Message::Picture(picture), _) => show(&mut messages, picture),
            (Message::User(text), last) => {
                if last.is_some_and(|last| last["role"] == "tool") {
                    messages.push(json!({ "role": "assistant", "content": "(Interrupted.)" }));
                }
                messages.push(json!({ "role": "user", "content": text }));
            }
            (Message::Exchange(step), _) => {
                messages.extend(step_messages(step, omitted));
                step.pictures().for_each(|picture| show(&mut messages, picture));
            }
        }
        if marks_cache && request.ends_cached_prefix(index) {
            mark_last_for_cache(&mut messages);
        }
    }
    // Once it reasons, DeepSeek wants the field on every reply, even those that had none.
    if messages.iter().any(|message| message.get(REASONING_CONTENT).is_some()) {
        let replies = messages.iter_mut().filter(|message| message["role"] == "assistant");
        replies.filter_map(Value::as_object_mut).for_each(|it| append(it, REASONING_CONTENT, ""));
    }
    let mut body = json!({ "model": profile.name, "messages": messages });
    if omitted.keeps(Part::UsageOption) && omitted.keeps(Part::Streaming) {
        body["stream_options"] = json!({ "include_usage": true });
    }
    if !request.tools.is_empty() {
        body["tools"] = request.tools.iter().map(tool).collect();
    }
    // OpenAI's reasoning models refuse the older name, and many other servers know only that.
    let is_openai =
        ["openai.com", "azure.com"].iter().any(|name| is_in_domain(&profile.hostname, name));
    let is_newer = is_openai == omitted.keeps(Part::TokenLimitName);
    body[if is_newer { "max_completion_tokens" } else { "max_tokens" }] = json!(limit);
    body
}

/// Only a part can carry a mark, so content that is a string becomes a list of one part.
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

/// Only the user's messages can hold a picture, so a tool's follows its result in one.
fn show(messages: &mut Vec<Value>, picture: &Picture) {
    if messages.last().is_some_and(|last| last["role"] == "tool") {
        messages.push(json!({ "role": "assistant", "content": "(Waiting for the picture.)" }));
    }
    let said = messages.pop_if(|last| last["role"] == "user").map(|mut it| it["content"].take());
    let mut parts = match said.unwrap_or_else(|| "The picture from that result:".into()) {
        Value::Array(parts) => parts,
        text => vec![json!({ "type": "text", "text": text })],
    };
    parts.push(json!({ "type": "image_url", "image_url": { "url": picture.data_url() } }));
    messages.push(json!({ "role": "user", "content": parts }));
}

fn tool(tool: &Tool) -> Value {
    let Tool { name, description, schema } = tool;
    let function = json!({ "name": name, "description": description, "parameters": schema });
    json!({ "type": "function", "function": function })
}

fn step_messages(step: &Exchange, omitted: Omitted) -> impl Iterator<Item = Value> {
    let Reply { text, calls, echo, .. } = &step.reply;
    let echoed = |echo: &JsonObject| {
        let mut echo = echo.clone();
        echo.retain(|field, _| omitted.keeps_reasoning(part_of(field), step));
        Value::from(echo)
    };
    let tool_call = |call: &ToolCall| {
        let mut sent = echoed(&call.echo);
        sent["id"] = call.id.as_str().into();
        sent["type"] = "function".into();
        sent["function"] =
            json!({ "name": call.name, "arguments": call.valid_arguments().to_string() });
        sent
    };
    let mut reply = echoed(echo);
    reply["role"] = "assistant".into();
    if !text.trim().is_empty() || omitted.keeps(Part::EmptyContent) {
        reply["content"] = text.as_str().into();
    }
    if !calls.is_empty() {
        reply["tool_calls"] = calls.iter().map(tool_call).collect();
    }
    let results = calls.iter().zip(&step.results).map(|(call, result)| {
        json!({ "role": "tool", "tool_call_id": call.id, "content": result.marked_text() })
    });
    std::iter::once(reply).chain(results)
}

fn part_of(echoed_field: &str) -> Part {
    match echoed_field {
        REASONING => Part::ReasoningField,
        REASONING_CONTENT => Part::ReasoningContentField,
        _ => Part::SignedReasoning,
    }
}

#[derive(Default)]
pub struct Stream {
    reply: Reply,
    calls: Calls,
    details: Vec<JsonObject>,
    reasons: Vec<String>,
}

impl Decoder for Stream {
    fn read(&mut self, event: &Value, listener: &mut Listener) {
        let choice = &event["choices"][0];
        let is_streamed = choice["delta"].is_object();
        let delta = &choice[if is_streamed { "delta" } else { "message" }];
        // Some gateways end a stream with the whole message again.
        if is_streamed || (self.reply.text.is_empty() && self.reply.echo.is_empty()) {
            self.read_words(delta, listener);
        }
        let pieces = items(&delta["tool_calls"]);
        if !is_streamed && !pieces.is_empty() {
            self.calls = Calls::default();
        }
        for (place, piece) in (0..).zip(pieces) {
            // Those that come in one list are apart, numbered or not.
            let is_listed = pieces.len() > 1;
            self.read_call(piece, piece["index"].as_u64().or(is_listed.then_some(place)));
        }
        // OpenRouter passes its provider's own reason on beside the usual one.
        let reasons = ["finish_reason", "native_finish_reason"].map(|field| text(&choice[field]));
        self.reasons.extend(reasons.into_iter().filter(|it| !it.is_empty()).map(str::to_owned));
    }

    fn finish(mut self) -> (Reply, Vec<String>) {
        if !self.details.is_empty() {
            self.reply.echo.insert(REASONING_DETAILS.into(), json!(self.details));
        }
        (Reply { calls: self.calls.finish(), ..self.reply }, self.reasons)
    }
}

impl Stream {
    fn read_words(&mut self, delta: &Value, listener: &mut Listener) {
        let mut reasoning = "";
        for field in [REASONING_CONTENT, REASONING] {
            if let Some(piece) = delta[field].as_str() {
                append(&mut self.reply.echo, field, piece);
                reasoning = reasoning.max(piece);
            }
        }
        listener(Progress::Reasoning(reasoning));
        // Mistral sends content as a list of parts.
        let parts = items(&delta["content"]).iter().map(|part| &part["text"]);
        for piece in parts.chain([&delta["content"], &delta["refusal"]]).map(text) {
            self.reply.text.push_str(piece);
            listener(Progress::Text(piece));
        }
        if !text(&delta["refusal"]).is_empty() {
            self.reasons.push("refusal".into());
        }
        items(&delta[REASONING_DETAILS]).iter().for_each(|piece| self.read_detail(piece));
    }

    fn read_call(&mut self, piece: &Value, index: Option<u64>) {
        let extra = piece.get(EXTRA_CONTENT).filter(|extra| !extra.is_null());
        self.calls.add(Piece {
            index,
            id: text(&piece["id"]),
            name: text(&piece["function"]["name"]),
            arguments: &arguments_text(&piece["function"]["arguments"]),
            echo: extra.map(|extra| (EXTRA_CONTENT.into(), extra.clone())).into_iter().collect(),
        });
    }

    /// Joins the pieces of a text, since its signature covers the whole.
    fn read_detail(&mut self, piece: &Value) {
        let Some(piece) = piece.as_object() else { return };
        let continues = |last: &&mut JsonObject| {
            ["type", "index"].iter().all(|&field| last.get(field) == piece.get(field))
                && !piece.contains_key("data")
        };
        let Some(last) = self.details.last_mut().filter(continues) else {
            return self.details.push(piece.clone());
        };
        for (field, value) in piece.iter().filter(|(_, value)| !value.is_null()) {
            match field.as_str() {
                "text" | "summary" | "signature" => append(last, field, text(value)),
                _ => drop(last.insert(field.clone(), value.clone())),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decode(deltas: &Value) -> Reply {
        let mut stream = Stream::default();
        for delta in items(deltas) {
            stream.read(&json!({ "choices": [{ "delta": delta }] }), &mut |_| {});
        }
        stream.finish().0
    }

    fn piece(index: Option<u8>, id: &str, name: &str, arguments: impl Into<Value>) -> Value {
        let function = json!({ "name": name, "arguments": arguments.into() });
        json!({ "tool_calls": [{ "index": index, "id": id, "function": function }] })
    }

    #[test]
    fn parallel_calls_are_told_apart_however_they_are_streamed() {
        let (zero, one, whole) = (Some(0), Some(1), r#"{"n":1}"#);
        let streams = [
            json!([
                piece(zero, "x", "a", r#"{"n""#),
                piece(one, "y", "b", ""),
                piece(zero, "", "", ":1}"),
                piece(one, "", "", "{}"),
            ]),
            json!([
                piece(None, "x", "a", whole),
                piece(None, "y", "b", "{"),
                piece(None, "", "", "}")
            ]),
            json!([piece(zero, "x", "a", whole), piece(zero, "y", "b", "{}")]),
            json!([piece(None, "", "a", whole), piece(None, "", "b", json!({}))]),
            json!([
                piece(zero, "x", "a", "{"),
                piece(zero, "x", "a", &whole[1..]),
                piece(one, "y", "b", "{}")
            ]),
        ];
        for stream in streams {
            let calls = decode(&stream).calls;
            let calls: Vec<_> = calls.iter().map(|call| (&*call.name, &*call.arguments)).collect();
            assert_eq!(calls, [("a", whole), ("b", "{}")], "{stream}");
        }
    }

    #[test]
    fn reasoning_and_signatures_go_back_as_they_came() {
        let detail =
            |text, signature| json!([{ "type": "t", "text": text, "signature": signature }]);
        let signature = json!({ "google": { "thought_signature": "g" } });
        let reply = decode(&json!([
            { "reasoning": "le", "reasoning_details": detail("le", None) },
            { "reasoning": "ft", "reasoning_details": detail("ft", Some("s")) },
            piece(None, "x", "a", "{broken"),
            { "tool_calls": [{ "extra_content": signature }] },
        ]));
        let step = Exchange { reply, results: Vec::new(), follows_edit: false };
        let sent = step_messages(&step, Omitted::default()).next().unwrap();
        assert_eq!(sent["reasoning"], "left");
        assert_eq!(sent["reasoning_details"], detail("left", Some("s")));
        assert_eq!(sent["tool_calls"][0]["extra_content"], signature);
        assert_eq!(sent["tool_calls"][0]["function"]["arguments"], "{}");
    }

    #[test]
    fn a_whole_message_is_read_once_whether_or_not_it_was_streamed_first() {
        let mut message = piece(Some(0), "x", "a", "{}");
        message["content"] = "Hi".into();
        let mut whole = json!({ "message": message, "finish_reason": "length" });
        whole["message"]["tool_calls"][0]["id"] = "another".into();
        for choices in [vec![&whole], vec![&json!({ "delta": message }), &whole]] {
            let mut stream = Stream::default();
            choices.iter().for_each(|it| stream.read(&json!({ "choices": [it] }), &mut |_| {}));
            let (reply, reasons) = stream.finish();
            assert_eq!(
                (&*reply.text, reply.calls.len(), reasons),
                ("Hi", 1, vec!["length".into()])
            );
        }
    }

    #[test]
    fn the_same_call_twice_in_one_list_is_two_calls() {
        let call = json!({ "function": { "name": "a", "arguments": { "n": 1 } } });
        assert_eq!(decode(&json!([{ "tool_calls": [call, call] }])).calls.len(), 2);
    }

    #[test]
    fn once_a_model_has_reasoned_every_reply_has_the_field() {
        let step = |delta| {
            let reply = decode(&json!([delta]));
            Message::Exchange(Exchange { reply, results: Vec::new(), follows_edit: false })
        };
        let messages = [step(json!({ "content": "a" })), step(json!({ "reasoning_content": "b" }))];
        let profile = json!({ "name": "m", "api": "openai", "host": "h", "history_kib": 1 });
        let request =
            Request { system: "", tools: &[], messages: &messages, cached_prefixes: [None; 2] };
        let body =
            body(&serde_json::from_value(profile).unwrap(), &request, Omitted::default(), None);
        assert_eq!([0, 1].map(|place| &body["messages"][place][REASONING_CONTENT]), ["", "b"]);
    }
}
