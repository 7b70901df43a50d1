//! What a model is told before it sees any position.

use snake_llm::Tool;
use snake_models::AnswerForm;

use super::{Variant, text_answer};

/// In the user's own instructions, this stands for the built-in ones.
pub(super) const RULES_PLACEHOLDER: &str = "{rules}";

pub struct Instructions {
    /// The goal and the rules.
    pub rules: String,
    /// The last line of the system prompt, for a model that has tools.
    pub how_to_call: &'static str,
    pub tools: Vec<Tool>,
    /// The model has stalled after this many complete replies in a row that make no move.
    pub max_idle_replies: u32,
}

impl Instructions {
    /// The last line always says how to answer, even after the user's own instructions, because
    /// no other answer could be scored.
    pub fn system_prompt(&self, variant: &Variant) -> String {
        let rules = match &variant.system {
            Some(file) => &file.text.replace(RULES_PLACEHOLDER, &self.rules),
            None => &self.rules,
        };
        let how_to_answer = match variant.answers {
            AnswerForm::Tools => self.how_to_call,
            AnswerForm::Text => text_answer::instruction(&self.tools),
        };
        format!("{rules}\n{how_to_answer}")
    }

    /// The tools that are sent with each request.
    pub fn offered_tools(&self, variant: &Variant) -> &[Tool] {
        match variant.answers {
            AnswerForm::Tools => &self.tools,
            AnswerForm::Text => &[],
        }
    }
}

/// The SHA-256 hash of `text`, in hexadecimal.
pub(super) fn sha256(text: &str) -> String {
    let hash = ring::digest::digest(&ring::digest::SHA256, text.as_bytes());
    hash.as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}
