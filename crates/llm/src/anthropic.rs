//! Anthropic's Messages.

use std::collections::BTreeMap;

use reqwest::RequestBuilder;
use serde_json::{Value, json};

use super::{
    calls::{Calls, Piece},
    loose::{append, arguments_text, items, text},
    message::{Exchange, JsonObject, Message, Picture, Reply, Request, Tool, ToolCall},
    optional::{Omitted, Part},
    progress::{Listener, Progress},
    settings::Profile,
    stream::Decoder,
};

const VERSION: &str = "2023-06-01";
/// The field of a reply's echo that holds its blocks, in their order.
const CONTENT: &str = "content";

pub fn sign(request: RequestBuilder, key: Option<&str>) -> RequestBuilder {
    let request = request.header("anthropic-version", VERSION);
    key.into_iter().fold(request, |request, key| request.header("x-api-key", key))
}

pub fn body(profile: &Profile, request: &Request, omitted: Omitted, limit: Option<u32>) -> Value {
    let marks_cache = omitted.keeps(Part::CacheMarks);
    let mut turns: Vec<(&str, Vec<Value>)> = Vec::new();
    for (index, message) in request.messages.iter().enumerate() {
        let mut say = |role, blocks: Vec<Value>| match turns.last_mut() {
            _ if blocks.is_empty() => {}
            Some((last, earlier)) if *last == role => earlier.extend(blocks),
            _ => turns.push((role, blocks)),
        };
        match message {
            Message::User(text) => say("user", vec![json!({ "type": "text", "text": text })]),
            Message::Picture(picture) => say("user", vec![picture_block(picture)]),
            Message::Exchange(step) => {
                say("assistant", reply_blocks(step, omitted));
                say("user", result_blocks(step));
            }
        }
        if marks_cache
            && request.ends_cached_prefix(index)
            && let Some(block) = turns.last_mut().and_then(|(_, blocks)| blocks.last_mut())
            && !text(&block["type"]).ends_with("thinking")
        {
            mark_for_cache(block);
        }
    }
    let mut system = json!({ "type": "text", "text": request.system });
    if marks_cache {
        mark_for_cache(&mut system);
    }
    let messages = turns.iter().map(|(role, blocks)| match &blocks[..] {
        // llama.cpp hands a list to the chat template, and some templates print it as a list.
        [only] if only["type"] == "text" => json!({ "role": role, "content": only["text"] }),
        _ => json!({ "role": role, "content": blocks }),
    });
    let mut body = json!({
        "model": profile.name,
        "max_tokens": limit,
        "system": (!request.system.is_empty()).then_some([system]),
        "messages": messages.collect::<Value>(),
    });
    if !request.tools.is_empty() {
        body["tools"] = request.tools.iter().map(tool).collect();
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

fn tool(tool: &Tool) -> Value {
    json!({ "name": tool.name, "description": tool.description, "input_schema": tool.schema })
}

fn reply_blocks(step: &Exchange, omitted: Omitted) -> Vec<Value> {
    let keeps_thinking = omitted.keeps_reasoning(Part::SignedReasoning, step);
    let tool_use = |call: &ToolCall| {
        let input = call.valid_arguments();
        json!({ "type": "tool_use", "id": call.id, "name": call.name, "input": input })
    };
    let Reply { text: said, calls, echo, .. } = &step.reply;
    let mut calls = calls.iter().map(tool_use);
    let sendable = |block: &Value| match text(&block["type"]) {
        "thinking" | "redacted_thinking" if !keeps_thinking => None,
        // The API writes blank text but refuses to read it.
        "text" if said.is_empty() || text(&block["text"]).trim().is_empty() => None,
        "tool_use" => calls.next(),
        _ => Some(block.clone()),
    };
    let mut blocks: Vec<_> =
        echo.get(CONTENT).into_iter().flat_map(items).filter_map(sendable).collect();
    // A call that was written as text has no block yet.
    blocks.extend(calls);
    blocks
}

fn picture_block(Picture { mime_type, base64 }: &Picture) -> Value {
    let source = json!({ "type": "base64", "media_type": mime_type, "data": base64 });
    json!({ "type": "image", "source": source })
}

fn result_blocks(step: &Exchange) -> Vec<Value> {
    let blocks = step.reply.calls.iter().zip(&step.results).map(|(call, result)| {
        let content = match &result.pictures[..] {
            pictures @ [_, ..] if !result.is_error => {
                let text = json!({ "type": "text", "text": result.text });
                Value::from_iter([text].into_iter().chain(pictures.iter().map(picture_block)))
            }
            _ => result.text.as_str().into(),
        };
        json!({
            "type": "tool_result",
            "tool_use_id": call.id,
            "content": content,
            "is_error": result.is_error,
        })
    });
    // An error result may hold only text, so its pictures follow the results.
    let errors = step.results.iter().filter(|result| result.is_error);
    blocks.chain(errors.flat_map(|result| &result.pictures).map(picture_block)).collect()
}

#[derive(Default)]
pub struct Stream {
    blocks: BTreeMap<u64, JsonObject>,
    calls: Calls,
    stop_reason: Option<String>,
    is_finished: bool,
}

impl Decoder for Stream {
    fn read(&mut self, event: &Value, listener: &mut Listener) {
        let index = event["index"].as_u64().unwrap_or_default();
        let delta = &event["delta"];
        let mut show = |piece: &Value| {
            listener(Progress::Reasoning(text(&piece["thinking"])));
            listener(Progress::Text(text(&piece["text"])));
        };
        match text(&event["type"]) {
            // A gateway may begin again, and what came before is then void.
            "message_start" => *self = Self::default(),
            "content_block_start" => {
                show(&event["content_block"]);
                self.start(index, &event["content_block"]);
            }
            "content_block_delta" => {
                show(delta);
                let block = self.blocks.entry(index).or_default();
                for field in ["text", "thinking", "signature"] {
                    if let Some(piece) = delta[field].as_str() {
                        append(block, field, piece);
                    }
                }
                // The provider's own tools stream their input too.
                if block.get("type").is_some_and(|kind| kind == "tool_use") {
                    let arguments = text(&delta["partial_json"]);
                    self.calls.add(Piece { index: Some(index), arguments, ..Piece::default() });
                }
            }
            "message_delta" => self.stop(delta),
            "message_stop" => self.is_finished = true,
            // The whole reply, from a server that does not stream.
            "message" => {
                for (index, block) in (0..).zip(items(&event["content"])) {
                    show(block);
                    self.start(index, block);
                }
                self.stop(event);
                self.is_finished = true;
            }
            _ => {}
        }
    }

    fn is_closed(&self) -> bool {
        self.is_finished
    }

    fn finish(self) -> (Reply, Vec<String>) {
        let blocks = self.blocks.into_values().filter(|block| block.contains_key("type"));
        let content: Value = blocks.collect();
        let reply = Reply {
            text: items(&content).iter().map(|block| text(&block["text"])).collect(),
            calls: self.calls.finish(),
            echo: JsonObject::from_iter([(CONTENT.into(), content)]),
            ..Reply::default()
        };
        (reply, self.stop_reason.filter(|_| self.is_finished).into_iter().collect())
    }
}

impl Stream {
    fn start(&mut self, index: u64, block: &Value) {
        self.blocks.insert(index, block.as_object().cloned().unwrap_or_default());
        if block["type"] == "tool_use" {
            // A streamed call starts with an empty input, which is not yet its arguments.
            let input = Some(&block["input"]).filter(|&input| *input != json!({}));
            self.calls.add(Piece {
                index: Some(index),
                id: text(&block["id"]),
                name: text(&block["name"]),
                arguments: &input.map(arguments_text).unwrap_or_default(),
                ..Piece::default()
            });
        }
    }

    fn stop(&mut self, ending: &Value) {
        self.stop_reason =
            ending["stop_reason"].as_str().map(Into::into).or(self.stop_reason.take());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_text_is_sent_as_a_string() {
        let profile = json!({ "name": "m", "api": "anthropic", "host": "h", "history_kib": 1 });
        let request = Request {
            system: "s",
            tools: &[],
            messages: &[Message::User("hi".into())],
            cached_prefixes: [None; 2],
        };
        let body =
            body(&serde_json::from_value(profile).unwrap(), &request, Omitted::default(), None);
        assert_eq!(body["messages"], json!([{ "role": "user", "content": "hi" }]));
    }

    #[test]
    fn blocks_go_back_in_order_without_blank_text() {
        let thinking = json!({ "type": "redacted_thinking", "data": "d" });
        let call = json!({ "type": "tool_use", "id": "x", "name": "a", "input": { "n": 1 } });
        let message = json!({
            "type": "message",
            "content": [thinking, { "type": "text", "text": "\n" }, call],
        });
        let mut stream = Stream::default();
        stream.read(&message, &mut |_| {});
        let (reply, _) = stream.finish();
        let step = Exchange { reply, results: Vec::new(), follows_edit: true };
        assert_eq!(reply_blocks(&step, Omitted::default()), [thinking, call.clone()]);
        assert_eq!(reply_blocks(&step, Omitted::default().toggled(Part::OldReasoning)), [call]);
    }
}
