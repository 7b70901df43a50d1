//! Noticing a server that drops what does not fit its context and says nothing, as Ollama does.

use super::message::{Message, Reply};

/// No context is smaller, so a lower count is not that of a full one.
const SMALLEST_CONTEXT: u64 = 1000;

/// A warning, if the provider read too few tokens more than last time to have read what was added.
pub fn warning(messages: &[Message], reply: &Reply) -> Option<String> {
    // A trim shortens the prompt, and so may a user's message, before which reasoning is dropped.
    let Message::Step(last) = messages.last()? else { return None };
    let before = last.reply.tokens.filter(|_| !last.follows_edit)?.input;
    let now = reply.tokens?.input;
    let words = last.results.iter().flat_map(|result| result.text.split_whitespace()).count();
    // A word is at least a token; half leaves room for a tokenizer that joins some.
    let expected = before.saturating_add(words as u64 / 2);
    (SMALLEST_CONTEXT..expected).contains(&now).then(|| {
        format!(
            "The conversation has outgrown the model's context: its server read only {now} tokens \
             and dropped the rest. Give it more (for Ollama, start it with \
             OLLAMA_CONTEXT_LENGTH=16384), or send less with --history-kib."
        )
    })
}
