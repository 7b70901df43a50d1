//! Writes the events of one answer into the transcript, without their secrets.
//!
//! The model's rival in a duel is the person who reads the transcript. So while a turn of a match
//! is open, the model's reasoning and whatever it says beside a call are withheld, until a tool's
//! result shows that the turn has resolved.

use std::collections::BTreeMap;

use serde_json::Value;
use snake_game::{permission::Role, secret::HIDDEN};
use snake_llm::{Error, Progress, ToolCall};
use snake_mcp_client::{ChatEvent, ToolOutput, TurnError};
use snake_shared::wire::{CANCELLED, ChatContent, ModelFault};
use tokio::sync::watch;

use super::{
    budget::OverBudget,
    conversation::Question,
    transcript::{MAX_TEXT_BYTES, OpenTurn, Transcript},
};
use crate::{
    relay::Relay,
    tools::{LoggedCall, shown_tool_name, shows_a_live_match},
};

/// Beyond this many in one turn, the oldest is never shown.
const MAX_WITHHELD_ENTRIES: usize = 16;

pub struct Scribe<'a> {
    relay: &'a Relay,
    question: &'a Question,
    transcript: &'a watch::Sender<Transcript>,
    reasoning: StreamedText,
    reply: StreamedText,
    /// The call in progress, and its entry.
    call: Option<(ToolCall, u64)>,
    /// The entries that stay empty until the open turn resolves, with their contents.
    withheld: BTreeMap<u64, ChatContent>,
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
            call: None,
            withheld: BTreeMap::new(),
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
                // A reply without a call ends the answer, so it is meant to be read now.
                let last_word = self.reply.entry.filter(|_| reply.calls.is_empty());
                if let Some((id, content)) =
                    last_word.and_then(|id| self.withheld.remove_entry(&id))
                {
                    self.put(Some(id), content);
                }
            }
            ChatEvent::Progress(Progress::Retry { .. }) => self.add(ChatContent::Retrying),
            ChatEvent::CallStarted(call) => {
                self.call = Some((call.clone(), self.put(None, self.describe(call, None))));
            }
            ChatEvent::CallFinished { call, output, .. } => {
                let entry = self.call.take().map(|(_, entry)| entry);
                self.put(entry, self.describe(call, Some(output)));
                self.follow_turn(&output.structured);
            }
            ChatEvent::Note(text)
            | ChatEvent::Warning(text)
            | ChatEvent::Progress(Progress::Warning(text)) => {
                self.add(ChatContent::Note { text: text.to_owned() });
            }
        }
    }

    /// Ends an answer that has been interrupted, and with it any call in progress.
    pub fn record_stop(&self) {
        if let Some((call, entry)) = &self.call {
            let mut content = self.describe(call, None);
            if let ChatContent::Call { result, .. } = &mut content {
                *result = Some(CANCELLED.to_owned());
            }
            self.put(Some(*entry), content);
        }
        self.add(ChatContent::Stopped);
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
        let text = self.shown_text(&self.reasoning);
        self.reasoning.entry =
            self.show(self.reasoning.entry, text, |text| ChatContent::Reasoning { text });
    }

    fn show_reply(&mut self) {
        let text = self.shown_text(&self.reply);
        self.reply.entry = self.show(self.reply.entry, text, |text| ChatContent::Reply { text });
    }

    fn shown_text(&self, streamed: &StreamedText) -> String {
        self.question.model.client.redact_key_so_far(streamed.text.trim())
    }

    /// Puts `text` in its `entry`, or in a new one unless it is empty. Returns the entry's id.
    fn show(
        &mut self,
        entry: Option<u64>,
        text: String,
        content: fn(String) -> ChatContent,
    ) -> Option<u64> {
        if entry.is_none() && text.is_empty() {
            return None;
        }
        if self.transcript.borrow().open_turn.is_none() {
            return Some(self.put(entry, content(text)));
        }
        let entry = entry.unwrap_or_else(|| self.put(None, content(String::new())));
        self.withheld.insert(entry, content(text));
        if self.withheld.len() > MAX_WITHHELD_ENTRIES {
            self.withheld.pop_first();
        }
        Some(entry)
    }

    /// Notes which turn of a match is open, according to a tool's structured `result`. Once that is
    /// a later turn, or the match is over, the withheld entries are shown.
    fn follow_turn(&mut self, result: &Value) {
        let (Some(game_id), Some(turn)) = (result["game_id"].as_str(), result["turn"].as_u64())
        else {
            return;
        };
        let earlier = self.transcript.borrow().open_turn.clone();
        let is_same_game = earlier.as_ref().is_some_and(|open| open.game_id == game_id);
        let latest = shows_a_live_match(result).then(|| OpenTurn { game_id: game_id.into(), turn });
        // Looking at another game resolves nothing.
        if latest == earlier || (latest.is_none() && !is_same_game && !self.withheld.is_empty()) {
            return;
        }
        self.transcript.send_modify(|transcript| transcript.open_turn = latest);
        let withheld = std::mem::take(&mut self.withheld);
        for (id, content) in withheld.into_iter().filter(|_| is_same_game) {
            self.put(Some(id), content);
        }
    }

    /// A call is shown as the protocol view shows it, so that a model's move in a duel stays secret
    /// from its rival.
    fn describe(&self, call: &ToolCall, output: Option<&ToolOutput>) -> ChatContent {
        let arguments = call.parse_arguments();
        // The error for such a call quotes it, secrets and all.
        let is_malformed = arguments.is_err() || shown_tool_name(&call.name) != call.name;
        let logged = LoggedCall::new(&call.name, arguments.unwrap_or_default());
        let structured = output.map_or(&Value::Null, |output| &output.structured);
        let shown_result = |output: &ToolOutput| {
            if is_malformed || logged.hides_move(structured) {
                let code = structured["error"]["code"].as_str();
                let cause = code.or(is_malformed.then_some("malformed call"));
                cause.map_or(HIDDEN.to_owned(), |cause| format!("{cause}: {HIDDEN}"))
            } else {
                self.relay.without_secrets(output.result.text.clone())
            }
        };
        ChatContent::Call {
            tool: shown_tool_name(&call.name),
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
