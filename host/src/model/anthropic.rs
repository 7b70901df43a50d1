//! Anthropic's Messages.

use std::collections::BTreeMap;

use reqwest::RequestBuilder;
use serde_json::{Value, json};

use super::{
    calls::{Calls, Piece},
    loose::{append, arguments_text, items, text},
    message::{Call, Message, Object, Picture, Reply, Request, Step, Tool},
    optional::{Omitted, Part},
    progress::{Listener, Progress},
    settings::Profile,
    stream::Decoder,
    tokens::Tokens,
};

const VERSION: &str = "2023-06-01";
/// The API has no default.
const MAX_TOKENS: u32 = 8192;
/// The field of a reply's echo that holds its blocks, in their order.
const CONTENT: &str = "content";

pub fn sign(request: RequestBuilder, key: Option<&str>) -> RequestBuilder {
    let request = request.header("anthropic-version", VERSION);
    key.into_iter().fold(request, |request, key| request.header("x-api-key", key))
}

pub fn body(profile: &Profile, request: &Request, omitted: Omitted) -> Value {
    let mut turns: Vec<(&str, Vec<Value>)> = Vec::new();
    let mut say = |role, blocks: Vec<Value>| match turns.last_mut() {
        _ if blocks.is_empty() => {}
        Some((last, earlier)) if *last == role => earlier.extend(blocks),
        _ => turns.push((role, blocks)),
    };
    for message in request.messages {
        match message {
            Message::User(text) => say("user", vec![json!({ "type": "text", "text": text })]),
            Message::Picture(picture) => say("user", vec![picture_block(picture)]),
            Message::Step(step) => {
                say("assistant", reply_blocks(step, omitted));
                say("user", result_blocks(step));
            }
        }
    }
    // Nothing is cached unless marked. The first mark outlives the trimming of the history.
    let mut system = json!({ "type": "text", "text": request.system });
    if omitted.keeps(Part::CacheMarks) {
        let last = turns.last_mut().and_then(|(_, blocks)| blocks.last_mut());
        for block in last.into_iter().chain([&mut system]) {
            block["cache_control"] = json!({ "type": "ephemeral" });
        }
    }
    let messages = turns.iter().map(|(role, blocks)| match &blocks[..] {
        // llama.cpp hands a list to the chat template, and some templates print it as a list.
        [only] if only["type"] == "text" => json!({ "role": role, "content": only["text"] }),
        _ => json!({ "role": role, "content": blocks }),
    });
    let mut body = json!({
        "model": profile.name,
        "max_tokens": profile.max_tokens.unwrap_or(MAX_TOKENS),
        "system": (!request.system.is_empty()).then_some([system]),
        "messages": messages.collect::<Value>(),
    });
    if !request.tools.is_empty() {
        body["tools"] = request.tools.iter().map(tool).collect();
    }
    body
}

fn tool(tool: &Tool) -> Value {
    json!({ "name": tool.name, "description": tool.description, "input_schema": tool.schema })
}

fn reply_blocks(step: &Step, omitted: Omitted) -> Vec<Value> {
    let keeps_thinking = omitted.keeps_reasoning(Part::SignedReasoning, step);
    let tool_use = |call: &Call| {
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

fn result_blocks(step: &Step) -> Vec<Value> {
    let blocks = step.reply.calls.iter().zip(&step.results).map(|(call, result)| {
        let content = match &result.pictures[..] {
            [] => result.text.as_str().into(),
            pictures => {
                let text = json!({ "type": "text", "text": result.text });
                Value::from_iter([text].into_iter().chain(pictures.iter().map(picture_block)))
            }
        };
        json!({
            "type": "tool_result",
            "tool_use_id": call.id,
            "content": content,
            "is_error": result.is_error,
        })
    });
    blocks.collect()
}

#[derive(Default)]
pub struct Stream {
    blocks: BTreeMap<u64, Object>,
    calls: Calls,
    usage: Object,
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
            "message_start" => {
                // A gateway may begin again, and what came before is then void.
                *self = Self::default();
                self.count(&event["message"]["usage"]);
            }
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
            "message_delta" => self.stop(delta, &event["usage"]),
            "message_stop" => self.is_finished = true,
            // The whole reply, from a server that does not stream.
            "message" => {
                for (index, block) in (0..).zip(items(&event["content"])) {
                    show(block);
                    self.start(index, block);
                }
                self.stop(event, &event["usage"]);
                self.is_finished = true;
            }
            _ => {}
        }
    }

    fn is_closed(&self) -> bool {
        self.is_finished
    }

    fn finish(self) -> (Reply, Vec<String>) {
        let count = |field: &str| self.usage.get(field).and_then(Value::as_u64);
        let inputs = ["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"];
        let inputs @ [_, cached_input, cache_write] = inputs.map(|field| count(field).unwrap_or(0));
        let input = inputs.into_iter().fold(0, u64::saturating_add);
        let tokens = count("output_tokens").map(|output| Tokens {
            input,
            cached_input,
            cache_write,
            output,
        });
        let blocks = self.blocks.into_values().filter(|block| block.contains_key("type"));
        let content: Value = blocks.collect();
        let reply = Reply {
            text: items(&content).iter().map(|block| text(&block["text"])).collect(),
            calls: self.calls.finish(),
            echo: Object::from_iter([(CONTENT.into(), content)]),
            tokens,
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

    fn stop(&mut self, ending: &Value, usage: &Value) {
        self.stop_reason =
            ending["stop_reason"].as_str().map(Into::into).or(self.stop_reason.take());
        self.count(usage);
    }

    /// Counts are running totals, so a later one replaces an earlier.
    fn count(&mut self, usage: &Value) {
        let counts = usage.as_object().into_iter().flatten().filter(|(_, count)| count.is_u64());
        self.usage.extend(counts.map(|(field, count)| (field.clone(), count.clone())));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_text_is_sent_as_a_string() {
        let profile = json!({ "name": "m", "api": "anthropic", "host": "h", "history_kib": 1 });
        let request = Request { system: "s", tools: &[], messages: &[Message::User("hi".into())] };
        let body = body(&serde_json::from_value(profile).unwrap(), &request, Omitted::default());
        assert_eq!(body["messages"], json!([{ "role": "user", "content": "hi" }]));
    }

    #[test]
    fn blocks_go_back_in_order_without_blank_text() {
        let thinking = json!({ "type": "redacted_thinking", "data": "d" });
        let call = json!({ "type": "tool_use", "id": "x", "name": "a", "input": { "n": 1 } });
        let message = json!({
            "type": "message",
            "content": [thinking, { "type": "text", "text": "\n" }, call],
            "usage": { "input_tokens": 1, "cache_read_input_tokens": 20, "output_tokens": 3 },
        });
        let mut stream = Stream::default();
        stream.read(&message, &mut |_| {});
        let (reply, _) = stream.finish();
        assert_eq!(
            reply.tokens,
            Some(Tokens { input: 21, cached_input: 20, cache_write: 0, output: 3 })
        );

        let step = Step { reply, results: Vec::new(), follows_edit: true };
        assert_eq!(reply_blocks(&step, Omitted::default()), [thinking, call.clone()]);
        assert_eq!(reply_blocks(&step, Omitted::default().toggled(Part::OldReasoning)), [call]);
    }
}
