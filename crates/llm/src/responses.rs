//! OpenAI's Responses.
//!
//! The history is trimmed here, so the provider is asked to store nothing. Reasoning then comes
//! encrypted, and goes back with each request.

use serde_json::{Value, json};

use super::{
    calls::{Calls, Piece, filled_object},
    loose::{arguments_text, items, text},
    message::{Exchange, JsonObject, Message, Picture, Reply, Request, Tool, ToolCall},
    optional::{Omitted, Part},
    progress::{Listener, Progress},
    settings::Profile,
    stream::Decoder,
};

/// The field of a reply's echo that holds its items, in their order.
const OUTPUT: &str = "output";

pub fn body(profile: &Profile, request: &Request, omitted: Omitted, limit: Option<u32>) -> Value {
    let input = request.messages.iter().flat_map(|message| match message {
        Message::User(text) => vec![json!({ "type": "message", "role": "user", "content": text })],
        Message::Picture(picture) => vec![picture_item(picture)],
        Message::Exchange(step) => step_items(step, omitted),
    });
    let tool = |Tool { name, description, schema }: &Tool| {
        let mut tool = json!({ "type": "function", "name": name, "description": description, "parameters": schema });
        // Strict is the default, and makes a model fill in every optional argument.
        if omitted.keeps(Part::StrictFlag) {
            tool["strict"] = false.into();
        }
        tool
    };
    json!({
        "model": profile.name,
        "instructions": Some(request.system).filter(|system| !system.is_empty()),
        "input": input.collect::<Value>(),
        "tools": (!request.tools.is_empty()).then(|| request.tools.iter().map(tool).collect::<Value>()),
        "max_output_tokens": limit,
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

fn step_items(step: &Exchange, omitted: Omitted) -> Vec<Value> {
    let Reply { text: said, calls, echo, .. } = &step.reply;
    let keeps_reasoning = omitted.keeps_reasoning(Part::SignedReasoning, step);
    let mut unsent_calls = calls.iter().map(call_item);
    let output = echo.get(OUTPUT).map_or(&[][..], items);
    let sendable = |item: &Value| match text(&item["type"]) {
        // With no content, it only refers to something that was not stored.
        "reasoning"
            if item["encrypted_content"].is_null() && items(&item["content"]).is_empty() =>
        {
            None
        }
        "reasoning" => keeps_reasoning.then(|| item.clone()),
        "message" if said.trim().is_empty() => None,
        "function_call" => unsent_calls.next(),
        _ => Some(item.clone()),
    };
    let mut sent: Vec<_> = output.iter().filter_map(sendable).collect();
    // A call that was written as text has no item yet.
    sent.extend(unsent_calls);
    // Reasoning is refused without the item that it led to, and that item's id without it.
    while sent.pop_if(|item| item["type"] == "reasoning").is_some() {}
    let keeps_ids = omitted.keeps(Part::ItemIds) && sent.len() == output.len();
    for item in sent.iter_mut().filter_map(Value::as_object_mut) {
        item.retain(|field, value| {
            !value.is_null() && (keeps_ids || !matches!(field.as_str(), "id" | "status"))
        });
    }
    sent.extend(calls.iter().zip(&step.results).map(|(call, result)| {
        json!({ "type": "function_call_output", "call_id": call.id, "output": result.marked_text() })
    }));
    sent.extend(step.pictures().map(picture_item));
    sent
}

/// From the user, since many servers take none in a call's output.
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

#[derive(Default)]
pub struct Stream {
    streamed: Vec<StreamedItem>,
    /// The text, in case no item turns out to hold it.
    text: String,
    last_number: Option<u64>,
    /// The response, once it has ended.
    response: Value,
    reasons: Vec<String>,
}

struct StreamedItem {
    /// Its index, or its id if the server numbers none.
    key: Value,
    item: Value,
    arguments: Vec<String>,
}

impl Decoder for Stream {
    fn read(&mut self, event: &Value, listener: &mut Listener) {
        let (kind, delta) = (text(&event["type"]), text(&event["delta"]));
        let number = event["sequence_number"].as_u64();
        // Some gateways number every event 0.
        if std::mem::replace(&mut self.last_number, number) == number && number > Some(0) {
            return;
        }
        match kind.strip_prefix("response.").unwrap_or(kind) {
            "output_text.delta" | "refusal.delta" => {
                self.text.push_str(delta);
                listener(Progress::Text(delta));
            }
            "reasoning_summary_text.delta" | "reasoning_text.delta" => {
                listener(Progress::Reasoning(delta));
            }
            "output_item.added" | "output_item.done" => {
                self.item(event).item = event["item"].clone()
            }
            "function_call_arguments.delta" => self.item(event).arguments.push(delta.to_owned()),
            "function_call_arguments.done" => {
                self.item(event).arguments.push(arguments_text(&event["arguments"]));
            }
            // A gateway may begin again, and what came before is then void.
            "created" => *self = Self::default(),
            ending @ ("completed" | "incomplete" | "failed") => {
                self.end(&event["response"], ending, listener);
            }
            // The whole response, from a server that does not stream.
            "" if event["output"].is_array() => self.end(event, "completed", listener),
            _ => {}
        }
    }

    fn finish(self) -> (Reply, Vec<String>) {
        let response = &self.response;
        let streamed = self.streamed.iter().map(|it| (&it.item, &it.arguments[..]));
        let listed = items(&response["output"]).iter().map(|item| (item, &[][..]));
        // Both should tell the same, but a gateway may leave things out of either.
        let [streamed, listed] = [reply_of(streamed), reply_of(listed)];
        let mut reply = if extent(&streamed) > extent(&listed) { streamed } else { listed };
        if reply.text.is_empty() && !self.text.is_empty() {
            let content = json!([{ "type": "output_text", "text": self.text }]);
            let message = json!({ "type": "message", "role": "assistant", "content": content });
            if let Value::Array(output) = &mut reply.echo[OUTPUT] {
                output.push(message);
            }
            reply.text = self.text;
        }
        let parts = items(&reply.echo[OUTPUT]).iter().flat_map(|item| items(&item["content"]));
        let refusal = parts.map(|part| text(&part["type"])).find(|&kind| kind == "refusal");
        let reasons = self.reasons.into_iter().chain(refusal.map(str::to_owned)).collect();
        (reply, reasons)
    }
}

impl Stream {
    fn item(&mut self, event: &Value) -> &mut StreamedItem {
        let keys = [
            &event["output_index"],
            &event["item_id"],
            &event["item"]["id"],
            &event["item"]["call_id"],
        ];
        let key = keys.into_iter().find(|key| !key.is_null()).cloned().unwrap_or_default();
        let place = self.streamed.iter().rposition(|it| it.key == key).unwrap_or_else(|| {
            self.streamed.push(StreamedItem { key, item: Value::Null, arguments: Vec::new() });
            self.streamed.len() - 1
        });
        &mut self.streamed[place]
    }

    fn end(&mut self, response: &Value, event_kind: &str, listener: &mut Listener) {
        if self.text.is_empty() {
            self.text = items(&response["output"]).iter().flat_map(words_of).collect();
            listener(Progress::Text(&self.text));
        }
        let last_status = items(&response["output"]).last().map(|item| &item["status"]);
        let reasons = [&response["incomplete_details"]["reason"], &response["status"]];
        let reasons = reasons.into_iter().chain(last_status).filter_map(Value::as_str);
        self.reasons = reasons.chain([event_kind]).map(str::to_owned).collect();
        self.response = response.clone();
    }
}

/// The reply that `output` holds: items, each with the pieces that its arguments came in.
fn reply_of<'a>(output: impl Iterator<Item = (&'a Value, &'a [String])>) -> Reply {
    let (mut calls, mut kept) = (Calls::default(), Vec::new());
    for (index, (item, pieces)) in (0..).zip(output.filter(|(item, _)| item.is_object())) {
        if item["type"] == "function_call" {
            let (index, whole) = (Some(index), arguments_text(&item["arguments"]));
            let (id, name) = (text(&item["call_id"]), text(&item["name"]));
            let echo = JsonObject::from_iter([("id".into(), item["id"].clone())]);
            calls.add(Piece { index, id, name, arguments: &whole, echo });
            if filled_object(&whole).is_none() {
                for arguments in pieces {
                    calls.add(Piece { index, arguments, ..Piece::default() });
                }
            }
        }
        if item["id"].is_null() || !kept.contains(item) {
            kept.push(item.clone());
        }
    }
    let text = kept.iter().flat_map(words_of).collect();
    let echo = JsonObject::from_iter([(OUTPUT.into(), kept.into())]);
    Reply { text, calls: calls.finish(), echo, ..Reply::default() }
}

fn words_of(item: &Value) -> impl Iterator<Item = &str> {
    let parts = items(&item["content"]).iter().filter(|_| item["type"] == "message");
    parts.flat_map(|part| [text(&part["text"]), text(&part["refusal"])])
}

/// How much a reply holds: calls with arguments, then calls, then items.
fn extent(reply: &Reply) -> (usize, usize, usize) {
    let filled = reply.calls.iter().filter(|call| filled_object(&call.arguments).is_some());
    (filled.count(), reply.calls.len(), items(&reply.echo[OUTPUT]).len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ToolResult;

    const UP: &str = r#"{"to":"up"}"#;

    fn decode(events: &[&Value]) -> Reply {
        let mut stream = Stream::default();
        events.iter().for_each(|event| stream.read(event, &mut |_| {}));
        let (reply, reasons) = stream.finish();
        assert_eq!(reasons, ["completed"]);
        reply
    }

    fn call(arguments: &str) -> Value {
        json!({ "type": "function_call", "id": "fc", "call_id": "x", "name": "go", "arguments": arguments })
    }

    fn completed(output: &[&Value]) -> Value {
        json!({ "type": "response.completed", "response": { "output": output } })
    }

    #[test]
    fn a_call_is_read_once_from_whichever_events_carry_it() {
        let item = |kind, index: Option<u8>, arguments| json!({ "type": format!("response.output_item.{kind}"), "output_index": index, "item": call(arguments) });
        let delta = |number, delta| {
            let kind = "response.function_call_arguments.delta";
            json!({ "type": kind, "sequence_number": number, "item_id": "fc", "delta": delta })
        };
        let (start, end) = (delta(1, &UP[..8]), delta(2, &UP[8..]));
        let (full, bare) = (completed(&[&call(UP)]), completed(&[]));
        let streams: [&[&Value]; 6] = [
            &[&full],
            &[&json!({ "object": "response", "output": [call(UP), call(UP)] })],
            &[&item("added", None, ""), &start, &start, &end, &bare],
            &[&item("added", None, "{}"), &start, &end, &completed(&[&call("")])],
            &[&item("added", None, ""), &end, &item("done", None, UP), &bare],
            &[&item("done", Some(0), UP), &item("done", Some(1), UP), &full],
        ];
        for stream in streams {
            let calls = decode(stream).calls;
            let calls: Vec<_> =
                calls.iter().map(|it| (&*it.id, &*it.name, &*it.arguments)).collect();
            assert_eq!(calls, [("x", "go", UP)], "{stream:?}");
        }
    }

    #[test]
    fn an_ending_counts_wherever_it_is_told() {
        let mut half = call("");
        half["status"] = "incomplete".into();
        let ending = |kind| json!({ "type": format!("response.{kind}"), "response": {} });
        let cases = [
            (ending("failed"), "failed"),
            (ending("incomplete"), "incomplete"),
            (completed(&[&half]), "incomplete"),
        ];
        for (event, reason) in cases {
            let mut stream = Stream::default();
            stream.read(&event, &mut |_| {});
            assert_eq!(stream.finish().1[0], reason);
        }
    }

    #[test]
    fn reasoning_goes_back_as_it_came_unless_it_has_no_content() {
        let sent = |reasoning: &Value| {
            let reply = decode(&[&completed(&[reasoning, &call(UP)])]);
            let step =
                Exchange { reply, results: vec![ToolResult::error("no")], follows_edit: false };
            step_items(&step, Omitted::default())
        };
        let result =
            json!({ "type": "function_call_output", "call_id": "x", "output": "Error: no" });
        let mut reasoning = json!({ "type": "reasoning", "id": "rs", "summary": [] });
        let without_id =
            json!({ "type": "function_call", "call_id": "x", "name": "go", "arguments": UP });
        assert_eq!(sent(&reasoning), [without_id, result.clone()]);
        reasoning["encrypted_content"] = "sealed".into();
        assert_eq!(sent(&reasoning), [reasoning, call(UP), result]);
    }
}
