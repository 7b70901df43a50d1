//! Writes the events of one answer into the transcript, without their secrets.

use serde_json::Value;
use snake_game::{permission::Role, secret::HIDDEN};
use snake_llm::{Error, Progress, ToolCall};
use snake_mcp_client::{ChatEvent, ToolOutput, TurnError};
use snake_shared::wire::{ChatContent, ModelFault};
use tokio::sync::watch;

use super::{
    budget::OverBudget,
    conversation::Question,
    transcript::{MAX_TEXT_BYTES, Transcript},
};
use crate::{relay::Relay, tools::LoggedCall};

pub struct Scribe<'a> {
    relay: &'a Relay,
    question: &'a Question,
    transcript: &'a watch::Sender<Transcript>,
    reasoning: StreamedText,
    reply: StreamedText,
    /// The entry of the call in progress.
    call_entry: Option<u64>,
}

/// Text that arrives in fragments, and the entry that shows it once there is any.
#[derive(Default)]
struct StreamedText {
    text: String,
    entry: Option<u64>,
}

impl<'a> Scribe<'a> {
    pub fn new(
        relay: &'a Relay,
        question: &'a Question,
        transcript: &'a watch::Sender<Transcript>,
    ) -> Self {
        Self {
            relay,
            question,
            transcript,
            reasoning: StreamedText::default(),
            reply: StreamedText::default(),
            call_entry: None,
        }
    }

    pub fn add(&self, content: ChatContent) {
        self.put(None, content);
    }

    pub fn record(&mut self, event: ChatEvent) {
        match event {
            ChatEvent::Asking(_) => {
                self.reasoning = StreamedText::default();
                self.reply = StreamedText::default();
            }
            ChatEvent::Progress(Progress::Sending) => {
                self.reasoning.text.clear();
                self.reply.text.clear();
                self.show_reasoning();
                self.show_reply();
            }
            ChatEvent::Progress(Progress::Reasoning(fragment)) => {
                self.reasoning.append(fragment);
                self.show_reasoning();
            }
            ChatEvent::Progress(Progress::Text(fragment)) => {
                self.reply.append(fragment);
                self.show_reply();
            }
            ChatEvent::Replied(reply) => {
                self.reply.text.clone_from(&reply.text);
                self.show_reply();
            }
            ChatEvent::Progress(Progress::Retry { .. }) => self.add(ChatContent::Retrying),
            ChatEvent::CallStarted(call) => {
                self.call_entry = Some(self.put(None, self.describe(call, None)));
            }
            ChatEvent::CallFinished { call, output, .. } => {
                self.put(self.call_entry, self.describe(call, Some(output)));
            }
            ChatEvent::Note(text)
            | ChatEvent::Warning(text)
            | ChatEvent::Progress(Progress::Warning(text)) => {
                self.add(ChatContent::Note { text: text.to_owned() });
            }
        }
    }

    /// Ends the answer with the cause of `error`.
    pub fn record_failure(&self, error: &anyhow::Error) {
        let (fault, detail) = match error.downcast_ref() {
            Some(TurnError::TooManyCalls(_)) => (ModelFault::TooManyCalls, None),
            Some(TurnError::NoReply(Error::NotAdmitted(cause))) if cause.is::<OverBudget>() => {
                (ModelFault::Budget, None)
            }
            Some(TurnError::NoReply(
                Error::Declined(why) | Error::Request(why) | Error::Provider(why),
            )) => (why.fault, Some(why.cause.clone())),
            _ => (ModelFault::Other, Some(format!("{error:#}"))),
        };
        // A provider's words can describe the operator's account, and quote a part of the key.
        let is_operator = self.question.asker.role == Role::Operator;
        if !is_operator && detail.is_some() {
            tracing::warn!(model = self.question.model.label, ?fault, "a player got no answer");
        }
        self.add(ChatContent::Failed { fault, detail: detail.filter(|_| is_operator) });
    }

    fn show_reasoning(&mut self) {
        self.reasoning.entry = self.show(&self.reasoning, |text| ChatContent::Reasoning { text });
    }

    fn show_reply(&mut self) {
        self.reply.entry = self.show(&self.reply, |text| ChatContent::Reply { text });
    }

    /// Updates the entry of `streamed`, and returns its id. No entry is made for white space alone.
    fn show(&self, streamed: &StreamedText, content: fn(String) -> ChatContent) -> Option<u64> {
        let text = self.question.model.client.redact_key_so_far(streamed.text.trim());
        let has_entry = streamed.entry.is_some() || !text.is_empty();
        has_entry.then(|| self.put(streamed.entry, content(text)))
    }

    /// A call is shown as the protocol view shows it, so that a model's move in a duel stays secret
    /// from its rival.
    fn describe(&self, call: &ToolCall, output: Option<&ToolOutput>) -> ChatContent {
        let logged = LoggedCall::new(&call.name, call.parse_arguments().unwrap_or_default());
        let structured = output.map_or(&Value::Null, |output| &output.structured);
        let shown_result = |output: &ToolOutput| {
            if logged.hides_move(structured) {
                let code = structured["error"]["code"].as_str();
                code.map_or(HIDDEN.to_owned(), |code| format!("{code}: {HIDDEN}"))
            } else {
                self.relay.without_secrets(output.result.text.clone())
            }
        };
        ChatContent::Call {
            tool: call.name.clone(),
            arguments: self.relay.without_secrets(logged.shown_arguments(structured).to_string()),
            result: output.map(shown_result),
            is_error: output.is_some_and(|output| output.result.is_error),
        }
    }

    fn put(&self, id: Option<u64>, content: ChatContent) -> u64 {
        let mut entry = 0;
        self.transcript.send_modify(|transcript| entry = transcript.put(id, content));
        entry
    }
}

impl StreamedText {
    fn append(&mut self, fragment: &str) {
        if self.text.len() <= MAX_TEXT_BYTES {
            self.text.push_str(fragment);
        }
    }
}
