//! `conversations.jsonl`: everything that is said to and by the models.

use std::path::Path;

use serde::Serialize;
use snake_llm::{Tokens, Tool};
use snake_shared::engine::Seed;
use snake_system::{format::Format, journal::Journal};

use super::request::Response;
use crate::{models::TestedModel, runner::Repeat};

const FORMAT: Format = Format { name: "snake-mcp-conversations", version: 1, noun: "transcript" };

pub struct Transcript(Journal);

/// The fields that tell one task's lines from those of the tasks that are interleaved with it.
#[derive(Serialize)]
#[serde(untagged)]
pub enum TaskLabel {
    Game {
        seed: Seed,
        #[serde(skip_serializing_if = "Repeat::is_first")]
        repeat: Repeat,
    },
    Puzzle {
        puzzle: Seed,
        #[serde(skip_serializing_if = "Repeat::is_first")]
        repeat: Repeat,
    },
    Match {
        seed: Seed,
        #[serde(skip_serializing_if = "Repeat::is_first")]
        repeat: Repeat,
        seat: usize,
        rival: String,
    },
}

/// One message of a conversation.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Entry<'a> {
    System {
        text: &'a str,
        tools: &'a [Tool],
    },
    User {
        text: &'a str,
    },
    Assistant {
        text: &'a str,
        reasoning: &'a str,
        calls: Vec<CallEntry<'a>>,
        is_cut_short: bool,
        tokens: Option<Tokens>,
        milliseconds: u64,
    },
    Tool {
        text: &'a str,
        is_error: bool,
    },
}

#[derive(Serialize)]
pub(super) struct CallEntry<'a> {
    name: &'a str,
    arguments: &'a str,
}

#[derive(Serialize)]
struct Line<'a> {
    #[serde(rename = "type")]
    role: &'static str,
    player: &'a str,
    turn: u32,
    #[serde(flatten)]
    label: &'a TaskLabel,
    #[serde(flatten)]
    entry: Entry<'a>,
}

impl Transcript {
    pub fn in_folder(folder: &Path) -> Self {
        Self(Journal::new(folder.join("conversations.jsonl"), &FORMAT))
    }

    /// Writes one line, with the model's API key hidden.
    pub(super) fn append(
        &self,
        model: &TestedModel,
        label: &TaskLabel,
        turn: u32,
        entry: Entry,
    ) -> anyhow::Result<()> {
        let line = Line { role: entry.role(), player: model.name(), turn, label, entry };
        self.0.append(&model.client.redact_key(&serde_json::to_string(&line)?))
    }
}

impl<'a> Entry<'a> {
    pub fn assistant(response: &'a Response) -> Self {
        let reply = &response.reply;
        let calls = reply.calls.iter();
        Self::Assistant {
            text: &reply.text,
            reasoning: &response.reasoning,
            calls: calls
                .map(|call| CallEntry { name: &call.name, arguments: &call.arguments })
                .collect(),
            is_cut_short: reply.is_truncated,
            tokens: reply.tokens,
            milliseconds: response.milliseconds,
        }
    }

    fn role(&self) -> &'static str {
        match self {
            Self::System { .. } => "system",
            Self::User { .. } => "user",
            Self::Assistant { .. } => "assistant",
            Self::Tool { .. } => "tool",
        }
    }
}
