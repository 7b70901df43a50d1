//! Decoding a reply from the Responses API.

use serde_json::{Value, json};

use super::OUTPUT;
use crate::{
    JsonObject, Listener, Progress, Reply,
    apis::Decoder,
    json::{arguments_text, items, non_empty_object, text},
    reply::calls::{CallAssembler, Fragment},
};

#[derive(Default)]
pub struct StreamDecoder {
    streamed_items: Vec<StreamedItem>,
    /// The text deltas so far. They are used only if no item turns out to hold the text.
    text: String,
    last_sequence_number: Option<u64>,
    /// The response object of the closing event, which lists the items again.
    final_response: Value,
    finish_reasons: Vec<String>,
}

struct StreamedItem {
    /// The item's index, or its id if the server sends no indexes.
    key: Value,
    item: Value,
    argument_fragments: Vec<String>,
}

impl Decoder for StreamDecoder {
    fn read(&mut self, event: &Value, listener: &mut Listener) {
        let number = event["sequence_number"].as_u64();
        let previous_number = std::mem::replace(&mut self.last_sequence_number, number);
        // A repeated number marks a duplicate, except that some gateways number every event 0.
        if number == previous_number && number > Some(0) {
            return;
        }
        let kind = text(&event["type"]);
        let delta = text(&event["delta"]);
        match kind.strip_prefix("response.").unwrap_or(kind) {
            "output_text.delta" | "refusal.delta" => {
                self.text.push_str(delta);
                listener(Progress::Text(delta));
            }
            "reasoning_summary_text.delta" | "reasoning_text.delta" => {
                listener(Progress::Reasoning(delta));
            }
            "output_item.added" | "output_item.done" => {
                self.item_of(event).item = event["item"].clone();
            }
            "function_call_arguments.delta" => {
                self.item_of(event).argument_fragments.push(delta.to_owned());
            }
            "function_call_arguments.done" => {
                self.item_of(event).argument_fragments.push(arguments_text(&event["arguments"]));
            }
            // A gateway may restart the reply, which voids everything before.
            "created" => *self = Self::default(),
            ending @ ("completed" | "incomplete" | "failed") => {
                self.read_final_response(&event["response"], ending, listener);
            }
            // A server that does not stream sends the whole response at once.
            "" if event["output"].is_array() => {
                self.read_final_response(event, "completed", listener);
            }
            _ => {}
        }
    }

    fn finish(self: Box<Self>) -> (Reply, Vec<String>) {
        // The stream and the final list should agree, but a gateway may leave things out of either.
        let streamed = self.streamed_items.iter();
        let streamed = reply_from(streamed.map(|entry| (&entry.item, &*entry.argument_fragments)));
        let listed = items(&self.final_response["output"]).iter();
        let listed = reply_from(listed.map(|item| (item, &[][..])));
        let mut reply =
            if completeness(&streamed) > completeness(&listed) { streamed } else { listed };

        if reply.text.is_empty() && !self.text.is_empty() {
            let content = json!([{ "type": "output_text", "text": self.text }]);
            let message = json!({ "type": "message", "role": "assistant", "content": content });
            if let Value::Array(output) = &mut reply.echo[OUTPUT] {
                output.push(message);
            }
            reply.text = self.text;
        }
        let mut finish_reasons = self.finish_reasons;
        let mut parts = items(&reply.echo[OUTPUT]).iter().flat_map(|item| items(&item["content"]));
        if parts.any(|part| part["type"] == "refusal") {
            finish_reasons.push("refusal".into());
        }
        (reply, finish_reasons)
    }
}

impl StreamDecoder {
    /// The item that `event` is about, which is created if it is new.
    fn item_of(&mut self, event: &Value) -> &mut StreamedItem {
        let keys = [
            &event["output_index"],
            &event["item_id"],
            &event["item"]["id"],
            &event["item"]["call_id"],
        ];
        let key = keys.into_iter().find(|key| !key.is_null()).cloned().unwrap_or_default();
        let entries = &mut self.streamed_items;
        let index = entries.iter().rposition(|entry| entry.key == key).unwrap_or_else(|| {
            entries.push(StreamedItem { key, item: Value::Null, argument_fragments: Vec::new() });
            entries.len() - 1
        });
        &mut entries[index]
    }

    fn read_final_response(&mut self, response: &Value, ending: &str, listener: &mut Listener) {
        let output = items(&response["output"]);
        if self.text.is_empty() {
            self.text = output.iter().flat_map(texts_of).collect();
            listener(Progress::Text(&self.text));
        }
        let last_item_status = output.last().map(|item| &item["status"]);
        let reasons = [&response["incomplete_details"]["reason"], &response["status"]];
        let reasons = reasons.into_iter().chain(last_item_status).filter_map(Value::as_str);
        self.finish_reasons = reasons.chain([ending]).map(str::to_owned).collect();
        self.final_response = response.clone();
    }
}

/// Builds a reply from output items, each with the fragments in which its arguments were streamed.
fn reply_from<'a>(output: impl Iterator<Item = (&'a Value, &'a [String])>) -> Reply {
    let mut calls = CallAssembler::default();
    let mut distinct_items = Vec::new();
    for (index, (item, fragments)) in (0..).zip(output.filter(|(item, _)| item.is_object())) {
        if item["type"] == "function_call" {
            let index = Some(index);
            let arguments = arguments_text(&item["arguments"]);
            calls.add(Fragment {
                index,
                id: text(&item["call_id"]),
                name: text(&item["name"]),
                arguments: &arguments,
                echo: JsonObject::from_iter([("id".into(), item["id"].clone())]),
            });
            if non_empty_object(&arguments).is_none() {
                for arguments in fragments {
                    calls.add(Fragment { index, arguments, ..Fragment::default() });
                }
            }
        }
        if item["id"].is_null() || !distinct_items.contains(item) {
            distinct_items.push(item.clone());
        }
    }
    Reply {
        text: distinct_items.iter().flat_map(texts_of).collect(),
        calls: calls.finish(),
        echo: JsonObject::from_iter([(OUTPUT.into(), distinct_items.into())]),
        ..Reply::default()
    }
}

/// The text and the refusals in a message item. Other items have none.
fn texts_of(item: &Value) -> impl Iterator<Item = &str> {
    let parts = if item["type"] == "message" { items(&item["content"]) } else { &[] };
    parts.iter().flat_map(|part| [text(&part["text"]), text(&part["refusal"])])
}

/// Ranks two readings of a reply: by calls that have arguments, then by calls, then by items.
fn completeness(reply: &Reply) -> (usize, usize, usize) {
    let with_arguments =
        reply.calls.iter().filter(|call| non_empty_object(&call.arguments).is_some());
    (with_arguments.count(), reply.calls.len(), items(&reply.echo[OUTPUT]).len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Api, apis::decode};

    const UP: &str = r#"{"to":"up"}"#;

    fn call(arguments: &str) -> Value {
        json!({
            "type": "function_call", "id": "fc", "call_id": "x",
            "name": "go", "arguments": arguments,
        })
    }

    fn completed(output: &[Value]) -> Value {
        json!({ "type": "response.completed", "response": { "output": output } })
    }

    #[test]
    fn a_call_is_read_once_from_whichever_events_carry_it() {
        let item = |stage, index: Option<u8>, arguments| {
            let kind = format!("response.output_item.{stage}");
            json!({ "type": kind, "output_index": index, "item": call(arguments) })
        };
        let delta = |number, delta| {
            let kind = "response.function_call_arguments.delta";
            json!({ "type": kind, "sequence_number": number, "item_id": "fc", "delta": delta })
        };
        let start = delta(1, &UP[..8]);
        let end = delta(2, &UP[8..]);
        let full = completed(&[call(UP)]);
        let empty = completed(&[]);
        let streams: [&[&Value]; 6] = [
            &[&full],
            &[&json!({ "object": "response", "output": [call(UP), call(UP)] })],
            &[&item("added", None, ""), &start, &start, &end, &empty],
            &[&item("added", None, "{}"), &start, &end, &completed(&[call("")])],
            &[&item("added", None, ""), &end, &item("done", None, UP), &empty],
            &[&item("done", Some(0), UP), &item("done", Some(1), UP), &full],
        ];
        for stream in streams {
            let (reply, reasons) = decode(Api::Responses, stream.iter().copied());
            let calls = reply.calls.iter().map(|call| (&*call.id, &*call.name, &*call.arguments));
            assert_eq!(calls.collect::<Vec<_>>(), [("x", "go", UP)], "{stream:?}");
            assert_eq!(reasons, ["completed"]);
        }
    }

    #[test]
    fn a_finish_reason_counts_wherever_it_is_given() {
        let mut unfinished = call("");
        unfinished["status"] = "incomplete".into();
        let ending = |kind| json!({ "type": format!("response.{kind}"), "response": {} });
        let cases = [
            (ending("failed"), "failed"),
            (ending("incomplete"), "incomplete"),
            (completed(&[unfinished]), "incomplete"),
        ];
        for (event, reason) in cases {
            assert_eq!(decode(Api::Responses, [&event]).1[0], reason);
        }
    }
}
