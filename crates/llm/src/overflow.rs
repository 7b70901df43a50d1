//! Noticing a server that silently drops what does not fit its context, as Ollama does.
//!
//! The only evidence is the server's own count of the tokens that it read.

use serde_json::json;

use super::message::{Exchange, Message, Reply, Request};

/// Some servers report a small placeholder as their count, so a lower one is believed only if it
/// looks like the size of a context.
const LEAST_TRUSTED_COUNT: u64 = 1000;
const SMALLEST_CONTEXT: u64 = 256;
/// Prose averages about four bytes a token, and a board two. No tokenizer reaches this.
const MOST_BYTES_PER_TOKEN: u64 = 6;

/// The server read only part of a prompt.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error(
    "the prompt outgrew the model's context: its server read only {tokens_read} tokens and \
     dropped the rest. Give it a larger context (for Ollama, start it with \
     OLLAMA_CONTEXT_LENGTH=16384), or send less with --history-kib"
)]
pub struct ContextOverflow {
    tokens_read: u64,
}

impl ContextOverflow {
    /// Checks the provider's count of input for `reply` against what `request` held.
    pub fn detect(request: &Request, reply: &Reply) -> Option<Self> {
        let tokens_read = reply.tokens?.input;
        let is_context_size = tokens_read
            .checked_next_power_of_two()
            .is_some_and(|size| size >= SMALLEST_CONTEXT && size - tokens_read <= size / 50);
        let bytes = prompt_bytes(request);
        let is_plausible =
            (tokens_read >= LEAST_TRUSTED_COUNT || is_context_size) && tokens_read < bytes;
        let is_too_few = tokens_read < bytes / MOST_BYTES_PER_TOKEN;
        (is_plausible && (is_too_few || has_stopped_growing(request.messages, tokens_read)))
            .then_some(Self { tokens_read })
    }
}

/// The text that a server must read. Reasoning is left out, since servers may drop it by design.
fn prompt_bytes(request: &Request) -> u64 {
    let message_bytes = |message: &Message| match message {
        Message::User(text) => text.len(),
        Message::Picture(_) => 0,
        Message::Exchange(step) => step.results.iter().map(|result| result.text.len()).sum(),
    };
    // Providers rewrite tool schemas in shorter forms.
    let tools = json!(request.tools).to_string().len() / 2;
    (request.system.len() + tools + request.messages.iter().map(message_bytes).sum::<usize>())
        as u64
}

/// Whether the count has twice in a row grown by less than the results that were added.
fn has_stopped_growing(messages: &[Message], tokens_read: u64) -> bool {
    // A trim shortens the prompt, and so may a user's message, before which reasoning is dropped.
    let [.., Message::Exchange(earlier), Message::Exchange(last)] = messages else { return false };
    let read_for =
        |step: &Exchange| step.reply.tokens.filter(|_| !step.follows_edit).map(|it| it.input);
    let (Some(first), Some(second)) = (read_for(earlier), read_for(last)) else { return false };
    second < first.saturating_add(least_tokens_added(earlier))
        && tokens_read < second.saturating_add(least_tokens_added(last))
}

/// A word is at least a token. Half leaves room for a tokenizer that joins some.
fn least_tokens_added(step: &Exchange) -> u64 {
    step.results.iter().flat_map(|result| result.text.split_whitespace()).count() as u64 / 2
}
