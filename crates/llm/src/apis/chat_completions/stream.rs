//! Decoding a reply from the Chat Completions API.

use serde_json::{Value, json};

use super::{REASONING, REASONING_CONTENT};
use crate::{
    JsonObject, Listener, Progress, Reply,
    apis::Decoder,
    json::{append, arguments_text, items, text},
    reply::calls::{CallAssembler, Fragment},
};

/// The field in which OpenRouter sends signed reasoning.
const REASONING_DETAILS: &str = "reasoning_details";
/// The field in which Gemini sends a tool call's signature.
const EXTRA_CONTENT: &str = "extra_content";

#[derive(Default)]
pub struct StreamDecoder {
    /// The text and the echo so far.
    reply: Reply,
    calls: CallAssembler,
    reasoning_details: Vec<JsonObject>,
    finish_reasons: Vec<String>,
}

impl Decoder for StreamDecoder {
    fn read(&mut self, event: &Value, listener: &mut Listener) {
        let choice = &event["choices"][0];
        let is_delta = choice["delta"].is_object();
        let message = &choice[if is_delta { "delta" } else { "message" }];
        // Some gateways end a stream by repeating the whole message.
        if is_delta || (self.reply.text.is_empty() && self.reply.echo.is_empty()) {
            self.read_text_and_reasoning(message, listener);
        }
        let calls = items(&message["tool_calls"]);
        if !is_delta && !calls.is_empty() {
            self.calls = CallAssembler::default();
        }
        for (list_index, call) in (0..).zip(calls) {
            // The entries of one list are separate calls, even if they have no `index`.
            let implied_index = (calls.len() > 1).then_some(list_index);
            self.read_call(call, call["index"].as_u64().or(implied_index));
        }
        // OpenRouter passes on its provider's own finish reason beside the usual one.
        for field in ["finish_reason", "native_finish_reason"] {
            let reason = text(&choice[field]);
            if !reason.is_empty() {
                self.finish_reasons.push(reason.to_owned());
            }
        }
    }

    fn finish(self: Box<Self>) -> (Reply, Vec<String>) {
        let mut reply = Reply { calls: self.calls.finish(), ..self.reply };
        if !self.reasoning_details.is_empty() {
            reply.echo.insert(REASONING_DETAILS.into(), json!(self.reasoning_details));
        }
        (reply, self.finish_reasons)
    }
}

impl StreamDecoder {
    fn read_text_and_reasoning(&mut self, message: &Value, listener: &mut Listener) {
        // A server that sends both fields repeats one in the other, or leaves one empty.
        let mut reasoning = "";
        for field in [REASONING_CONTENT, REASONING] {
            if let Some(fragment) = message[field].as_str() {
                append(&mut self.reply.echo, field, fragment);
                reasoning = reasoning.max(fragment);
            }
        }
        listener(Progress::Reasoning(reasoning));
        // Mistral sends content as a list of parts.
        let parts = items(&message["content"]).iter().map(|part| &part["text"]);
        for fragment in parts.chain([&message["content"], &message["refusal"]]).map(text) {
            self.reply.text.push_str(fragment);
            listener(Progress::Text(fragment));
        }
        if !text(&message["refusal"]).is_empty() {
            self.finish_reasons.push("refusal".into());
        }
        for detail in items(&message[REASONING_DETAILS]).iter().filter_map(Value::as_object) {
            self.read_reasoning_detail(detail);
        }
    }

    fn read_call(&mut self, call: &Value, index: Option<u64>) {
        let mut echo = JsonObject::new();
        if !call[EXTRA_CONTENT].is_null() {
            echo.insert(EXTRA_CONTENT.into(), call[EXTRA_CONTENT].clone());
        }
        self.calls.add(Fragment {
            index,
            id: text(&call["id"]),
            name: text(&call["function"]["name"]),
            arguments: &arguments_text(&call["function"]["arguments"]),
            echo,
        });
    }

    /// Joins the fragments of one reasoning text, because its signature covers the whole text.
    /// Encrypted reasoning, which has `data`, always comes whole.
    fn read_reasoning_detail(&mut self, detail: &JsonObject) {
        let is_continued = |last: &&mut JsonObject| {
            ["type", "index"].iter().all(|&field| last.get(field) == detail.get(field))
                && !detail.contains_key("data")
        };
        let Some(last) = self.reasoning_details.last_mut().filter(is_continued) else {
            self.reasoning_details.push(detail.clone());
            return;
        };
        for (field, value) in detail.iter().filter(|(_, value)| !value.is_null()) {
            if matches!(field.as_str(), "text" | "summary" | "signature") {
                append(last, field, text(value));
            } else {
                last.insert(field.clone(), value.clone());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Api, ToolCall, apis::decode};

    fn calls_in(deltas: &[Value]) -> Vec<ToolCall> {
        let events: Vec<_> =
            deltas.iter().map(|delta| json!({ "choices": [{ "delta": delta }] })).collect();
        decode(Api::Openai, &events).0.calls
    }

    fn delta(index: Option<u8>, id: &str, name: &str, arguments: impl Into<Value>) -> Value {
        let function = json!({ "name": name, "arguments": arguments.into() });
        json!({ "tool_calls": [{ "index": index, "id": id, "function": function }] })
    }

    #[test]
    fn parallel_calls_are_told_apart_however_they_are_streamed() {
        let whole = r#"{"n":1}"#;
        let streams = [
            vec![
                delta(Some(0), "x", "a", r#"{"n""#),
                delta(Some(1), "y", "b", ""),
                delta(Some(0), "", "", ":1}"),
                delta(Some(1), "", "", "{}"),
            ],
            vec![
                delta(None, "x", "a", whole),
                delta(None, "y", "b", "{"),
                delta(None, "", "", "}"),
            ],
            vec![delta(Some(0), "x", "a", whole), delta(Some(0), "y", "b", "{}")],
            vec![delta(None, "", "a", whole), delta(None, "", "b", json!({}))],
            vec![
                delta(Some(0), "x", "a", "{"),
                delta(Some(0), "x", "a", &whole[1..]),
                delta(Some(1), "y", "b", "{}"),
            ],
        ];
        for stream in streams {
            let calls = calls_in(&stream);
            let calls: Vec<_> = calls.iter().map(|call| (&*call.name, &*call.arguments)).collect();
            assert_eq!(calls, [("a", whole), ("b", "{}")], "{stream:?}");
        }
    }

    #[test]
    fn a_whole_message_is_read_once_whether_or_not_it_was_streamed_first() {
        let mut message = delta(Some(0), "x", "a", "{}");
        message["content"] = "Hi".into();
        let streamed = json!({ "choices": [{ "delta": message }] });
        message["tool_calls"][0]["id"] = "another".into();
        let whole = json!({ "choices": [{ "message": message, "finish_reason": "length" }] });
        for events in [vec![&whole], vec![&streamed, &whole]] {
            let (reply, reasons) = decode(Api::Openai, events);
            assert_eq!(reply.text, "Hi");
            assert_eq!(reply.calls.len(), 1);
            assert_eq!(reasons, ["length"]);
        }
    }

    #[test]
    fn the_same_call_twice_in_one_list_is_two_calls() {
        let call = json!({ "function": { "name": "a", "arguments": { "n": 1 } } });
        assert_eq!(calls_in(&[json!({ "tool_calls": [call, call] })]).len(), 2);
    }
}
