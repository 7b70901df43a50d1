//! Assembling a response's events into a reply or a failure. This does no I/O.

use serde_json::Value;
use snake_system::encoding::decode_json;

use super::{finish_reason, usage::UsageCollector};
use crate::{
    Api, Listener, Permit, Reply, ToolCall,
    apis::{self, Decoder},
    failure::Failure,
};

pub const ENDED_EARLY: &str = "the answer stopped before its end";
/// Where an event may hold output from the model, as JSON pointers.
const OUTPUT_POINTERS: [&str; 7] = [
    "/choices/0/delta",
    "/choices/0/message",
    "/delta",
    "/content_block",
    "/item",
    "/content",
    "/output",
];
/// Where an event may name the model that wrote it.
const MODEL_POINTERS: [&str; 3] = ["/model", "/message/model", "/response/model"];

/// What has been read of one response.
pub struct ReplyAssembler {
    decoder: Box<dyn Decoder>,
    usage: UsageCollector,
    served_model: Option<String>,
    has_output: bool,
    /// Whether `[DONE]` has come, or the body was one JSON document.
    is_done: bool,
    /// The error that the provider reported in an event.
    reported_failure: Option<Failure>,
    /// Why the stream could not be read to its end.
    stream_failure: Option<Failure>,
}

impl ReplyAssembler {
    pub fn new(api: Api) -> Self {
        Self {
            decoder: apis::decoder(api),
            usage: UsageCollector::default(),
            served_model: None,
            has_output: false,
            is_done: false,
            reported_failure: None,
            stream_failure: None,
        }
    }

    /// Whether the reply has ended or failed. Later events can add only token counts.
    pub fn has_ended(&self) -> bool {
        self.is_done || self.reported_failure.is_some()
    }

    /// Whether more events are worth reading. Some servers send token counts after `[DONE]`.
    pub fn expects_more(&self) -> bool {
        !self.is_done || self.usage.tokens().is_none()
    }

    pub fn mark_done(&mut self) {
        self.is_done = true;
    }

    /// Records why the stream stopped. That matters only if the reply turns out to be incomplete.
    pub fn mark_broken(&mut self, failure: Failure) {
        self.stream_failure = Some(failure);
    }

    /// Reads one event, and returns whether it held output from the model.
    pub fn read_event(
        &mut self,
        json: &[u8],
        permit: &mut impl Permit,
        listener: &mut Listener,
    ) -> bool {
        let event = serde_json::from_str::<Value>(&decode_json(json));
        if let Ok(event) = &event {
            self.usage.read(event);
            if let Some(tokens) = self.usage.tokens() {
                permit.count(tokens);
            }
        }
        if self.has_ended() {
            return false;
        }
        let event = match event {
            Ok(event) => event,
            Err(error) => {
                let cause = format!("the answer is not JSON: {error}");
                self.reported_failure = Some(Failure::transient(cause));
                return false;
            }
        };
        self.reported_failure = Failure::from_event(&event);
        if self.reported_failure.is_some() {
            return false;
        }
        let mut names =
            MODEL_POINTERS.iter().filter_map(|pointer| event.pointer(pointer)?.as_str());
        if let Some(name) = names.find(|name| !name.trim().is_empty()) {
            self.served_model = Some(name.to_owned());
        }
        self.decoder.read(&event, listener);
        let has_output =
            OUTPUT_POINTERS.iter().filter_map(|pointer| event.pointer(pointer)).any(has_text);
        self.has_output |= has_output;
        has_output
    }

    /// Returns the reply if it is whole. `permit` is settled if the provider can bill no more than
    /// it has counted: it ended the reply and gave a count, or it failed before any output.
    pub fn finish(self, permit: &mut impl Permit) -> Result<Reply, Failure> {
        let tokens = self.usage.tokens();
        let is_closed = self.is_done || self.decoder.is_closed();
        let (reply, reasons) = self.decoder.finish();
        let has_failed = self.reported_failure.is_some();
        let has_ended = is_closed || !reasons.is_empty() || has_failed;
        if (has_ended && tokens.is_some()) || (has_failed && !self.has_output) {
            permit.settle();
        }
        if let Some(failure) = self.reported_failure {
            return Err(failure);
        }
        let reply = Reply { tokens, served_model: self.served_model, ..reply };
        if !reasons.is_empty() {
            return finish_reason::apply(reply, &reasons);
        }
        if !is_closed {
            return Err(self.stream_failure.unwrap_or_else(|| Failure::transient(ENDED_EARLY)));
        }
        // Some servers never give a finish reason, but a gateway also closes a broken stream in
        // this way. The reply is therefore trusted only if it looks complete.
        let is_complete =
            |call: &ToolCall| !call.arguments.is_empty() && call.parse_arguments().is_ok();
        if reply.is_empty() || !reply.calls.iter().all(is_complete) {
            return Err(Failure::transient(ENDED_EARLY));
        }
        Ok(Reply { is_unconfirmed: true, ..reply })
    }
}

/// Whether `value` holds any text other than `role` and `type`, which even an empty delta has.
fn has_text(value: &Value) -> bool {
    match value {
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => items.iter().any(has_text),
        Value::Object(fields) => {
            fields.iter().any(|(name, value)| name != "role" && name != "type" && has_text(value))
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::Tokens;

    const DOWN: &str = r#"{"to":"down"}"#;

    #[derive(Default)]
    struct Bill {
        input_tokens: Option<u64>,
        is_settled: bool,
    }

    impl Permit for Bill {
        fn output_limit(&self) -> Option<u32> {
            None
        }

        fn count(&mut self, tokens: Tokens) {
            self.input_tokens = Some(tokens.input);
        }

        fn settle(&mut self) {
            self.is_settled = true;
        }
    }

    /// Assembles `events`, among which a string stands for `[DONE]`.
    fn assemble(api: Api, events: &[Value], bill: &mut Bill) -> Result<Reply, Failure> {
        let mut assembler = ReplyAssembler::new(api);
        for event in events {
            if event.is_string() {
                assembler.mark_done();
            } else {
                assembler.read_event(event.to_string().as_bytes(), bill, &mut |_| {});
            }
        }
        assembler.finish(bill)
    }

    fn done() -> Value {
        json!("[DONE]")
    }

    fn of_type(kind: &str) -> Value {
        json!({ "type": kind })
    }

    fn chat_call(index: u8, name: &str, arguments: &str) -> Value {
        let function = json!({ "name": name, "arguments": arguments });
        let delta = json!({ "tool_calls": [{ "index": index, "id": "x", "function": function }] });
        json!({ "choices": [{ "delta": delta }] })
    }

    fn chat_finish(reason: &str) -> Value {
        json!({ "choices": [{ "delta": {}, "finish_reason": reason }] })
    }

    fn tool_use(index: u8, id: &str, input: &str) -> Value {
        let input: Value = serde_json::from_str(input).unwrap();
        let block = json!({ "type": "tool_use", "id": id, "name": "go", "input": input });
        json!({ "type": "content_block_start", "index": index, "content_block": block })
    }

    fn input_delta(index: u8, json: &str) -> Value {
        json!({ "type": "content_block_delta", "index": index, "delta": { "partial_json": json } })
    }

    fn function_call(index: u8, id: &str) -> Value {
        let item =
            json!({ "type": "function_call", "call_id": id, "name": "go", "arguments": DOWN });
        json!({ "type": "response.output_item.done", "output_index": index, "item": item })
    }

    #[test]
    fn a_call_that_is_repeated_or_restarted_comes_out_once() {
        let finish = chat_finish("tool_calls");
        let block = |index| {
            [tool_use(index, "x", "{}"), input_delta(index, "{}"), input_delta(index, DOWN)]
        };
        let stop = of_type("message_stop");
        let cases = [
            (Api::Openai, vec![chat_call(0, "go", DOWN), chat_call(1, "go", DOWN), finish.clone()]),
            (Api::Openai, vec![chat_call(0, "go", "{}"), chat_call(0, "", DOWN), finish]),
            (Api::Anthropic, block(0).into_iter().chain(block(1)).chain([stop.clone()]).collect()),
            (
                Api::Anthropic,
                vec![
                    tool_use(0, "a", DOWN),
                    of_type("message_start"),
                    tool_use(0, "b", DOWN),
                    stop,
                ],
            ),
            (
                Api::Responses,
                vec![
                    function_call(0, "a"),
                    of_type("response.created"),
                    function_call(1, "b"),
                    of_type("response.completed"),
                ],
            ),
        ];
        for (api, events) in cases {
            let calls = assemble(api, &events, &mut Bill::default()).unwrap().calls;
            let calls: Vec<_> = calls.iter().map(|call| (&*call.name, &*call.arguments)).collect();
            assert_eq!(calls, [("go", DOWN)], "{events:?}");
        }
    }

    #[test]
    fn a_reply_without_a_finish_reason_is_retried_unless_it_was_closed_and_looks_complete() {
        let cases = [
            (Api::Openai, vec![chat_call(0, "go", DOWN), done()], true),
            (Api::Openai, vec![chat_call(0, "go", DOWN)], false),
            (Api::Openai, vec![chat_call(0, "go", &DOWN[..5]), done()], false),
            (Api::Openai, vec![done()], false),
            (Api::Anthropic, vec![tool_use(0, "a", DOWN), of_type("message_stop")], true),
            (Api::Anthropic, vec![tool_use(0, "a", "{}"), of_type("message_stop")], false),
            (Api::Responses, vec![function_call(0, "a")], false),
        ];
        for (api, events, is_accepted) in cases {
            match assemble(api, &events, &mut Bill::default()) {
                Ok(reply) => assert!(is_accepted && reply.is_unconfirmed, "{events:?}"),
                Err(failure) => {
                    assert!(!is_accepted && failure.retry_delay(0).is_some(), "{events:?}");
                }
            }
        }
    }

    #[test]
    fn the_permit_is_settled_only_when_the_provider_can_bill_no_more() {
        let call = || chat_call(0, "go", DOWN);
        let usage = || json!({ "usage": { "prompt_tokens": 100 } });
        let error = || json!({ "error": { "message": "Overloaded" } });
        let cases = [
            (vec![call(), chat_finish("stop"), usage()], Some(100), true),
            (vec![call(), done(), usage()], Some(100), true),
            (vec![call(), error(), usage()], Some(100), true),
            (vec![error()], None, true),
            (vec![call(), error()], None, false),
            (vec![call(), chat_finish("stop")], None, false),
            (vec![usage(), call()], Some(100), false),
        ];
        for (events, input_tokens, is_settled) in cases {
            let mut bill = Bill::default();
            let _ = assemble(Api::Openai, &events, &mut bill);
            assert_eq!(bill.input_tokens, input_tokens, "{events:?}");
            assert_eq!(bill.is_settled, is_settled, "{events:?}");
        }
    }
}
