//! Decoding a reply from Anthropic's Messages API.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::CONTENT;
use crate::{
    JsonObject, Listener, Progress, Reply,
    apis::Decoder,
    json::{append, arguments_text, items, text},
    reply::calls::{CallAssembler, Fragment},
};

#[derive(Default)]
pub struct StreamDecoder {
    /// The content blocks so far, by their index.
    blocks: BTreeMap<u64, JsonObject>,
    calls: CallAssembler,
    stop_reason: Option<String>,
    is_closed: bool,
}

impl Decoder for StreamDecoder {
    fn read(&mut self, event: &Value, listener: &mut Listener) {
        let index = event["index"].as_u64().unwrap_or_default();
        match text(&event["type"]) {
            // A gateway may restart the reply, which voids everything before.
            "message_start" => *self = Self::default(),
            "content_block_start" => self.start_block(index, &event["content_block"], listener),
            "content_block_delta" => self.extend_block(index, &event["delta"], listener),
            "message_delta" => self.read_stop_reason(&event["delta"]),
            "message_stop" => self.is_closed = true,
            // A server that does not stream sends the whole reply at once.
            "message" => {
                for (index, block) in (0..).zip(items(&event["content"])) {
                    self.start_block(index, block, listener);
                }
                self.read_stop_reason(event);
                self.is_closed = true;
            }
            _ => {}
        }
    }

    fn is_closed(&self) -> bool {
        self.is_closed
    }

    fn finish(self: Box<Self>) -> (Reply, Vec<String>) {
        let blocks = self.blocks.into_values().filter(|block| block.contains_key("type"));
        let content: Value = blocks.collect();
        let reply = Reply {
            text: items(&content).iter().map(|block| text(&block["text"])).collect(),
            calls: self.calls.finish(),
            echo: JsonObject::from_iter([(CONTENT.into(), content)]),
            ..Reply::default()
        };
        let reasons = if self.is_closed { Vec::from_iter(self.stop_reason) } else { Vec::new() };
        (reply, reasons)
    }
}

impl StreamDecoder {
    fn start_block(&mut self, index: u64, block: &Value, listener: &mut Listener) {
        report(block, listener);
        self.blocks.insert(index, block.as_object().cloned().unwrap_or_default());
        if block["type"] == "tool_use" {
            // A streamed call starts with an empty input, which is only a placeholder.
            let input = Some(&block["input"]).filter(|&input| *input != json!({}));
            self.calls.add(Fragment {
                index: Some(index),
                id: text(&block["id"]),
                name: text(&block["name"]),
                arguments: &input.map(arguments_text).unwrap_or_default(),
                ..Fragment::default()
            });
        }
    }

    fn extend_block(&mut self, index: u64, delta: &Value, listener: &mut Listener) {
        report(delta, listener);
        let block = self.blocks.entry(index).or_default();
        for field in ["text", "thinking", "signature"] {
            if let Some(fragment) = delta[field].as_str() {
                append(block, field, fragment);
            }
        }
        // The provider's server-side tools stream their input too, in blocks of other types.
        if block.get("type").is_some_and(|kind| kind == "tool_use") {
            let arguments = text(&delta["partial_json"]);
            self.calls.add(Fragment { index: Some(index), arguments, ..Fragment::default() });
        }
    }

    fn read_stop_reason(&mut self, object: &Value) {
        if let Some(reason) = object["stop_reason"].as_str() {
            self.stop_reason = Some(reason.to_owned());
        }
    }
}

/// Passes the reasoning and the text of a block or a delta to `listener`.
fn report(content: &Value, listener: &mut Listener) {
    listener(Progress::Reasoning(text(&content["thinking"])));
    listener(Progress::Text(text(&content["text"])));
}
