//! Detecting a server that silently drops what does not fit its context window, as Ollama does.
//!
//! The only evidence is the server's own count of the input tokens.

use serde_json::json;

use crate::{Exchange, Message, Reply, Request};

/// Some servers report a small placeholder as their count, so a count below this is believed only
/// if it is close to a power of two, as the size of a context window is.
const MIN_TRUSTED_COUNT: u64 = 1000;
const SMALLEST_CONTEXT: u64 = 256;
/// Prose averages about four bytes a token, and a board two. No tokenizer reaches this.
const MAX_BYTES_PER_TOKEN: u64 = 6;

/// The error for a prompt of which the server read only a part.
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
    /// Checks the provider's count of input tokens for `reply` against the size of `request`.
    pub fn detect(request: &Request, reply: &Reply) -> Option<Self> {
        let tokens_read = reply.tokens?.input;
        let is_context_size = tokens_read
            .checked_next_power_of_two()
            .is_some_and(|size| size >= SMALLEST_CONTEXT && size - tokens_read <= size / 50);
        let bytes = prompt_bytes(request);
        let is_plausible =
            (tokens_read >= MIN_TRUSTED_COUNT || is_context_size) && tokens_read < bytes;
        let is_too_few = tokens_read < bytes / MAX_BYTES_PER_TOKEN;
        (is_plausible && (is_too_few || has_stopped_growing(request.messages, tokens_read)))
            .then_some(Self { tokens_read })
    }
}

/// A lower bound on the text that a server must read. It leaves out the model's own replies, whose
/// reasoning a server may drop by design.
fn prompt_bytes(request: &Request) -> u64 {
    let message_bytes = |message: &Message| match message {
        Message::User(text) => text.len(),
        Message::Picture(_) => 0,
        Message::Exchange(exchange) => {
            exchange.results.iter().map(|result| result.text.len()).sum()
        }
    };
    // Providers rewrite tool schemas in shorter forms.
    let tools = json!(request.tools).to_string().len() / 2;
    let messages: usize = request.messages.iter().map(message_bytes).sum();
    (request.system.len() + tools + messages) as u64
}

/// Whether the count has twice in a row grown by less than the tool results that were added.
fn has_stopped_growing(messages: &[Message], tokens_read: u64) -> bool {
    // A trim shortens the prompt. So may a user's message, before which servers drop reasoning.
    let [.., Message::Exchange(earlier), Message::Exchange(last)] = messages else { return false };
    if earlier.follows_edit || last.follows_edit {
        return false;
    }
    let Some((first, second)) = earlier.reply.tokens.zip(last.reply.tokens) else { return false };
    second.input < first.input.saturating_add(min_result_tokens(earlier))
        && tokens_read < second.input.saturating_add(min_result_tokens(last))
}

/// A word is usually at least one token. Counting half allows for a tokenizer that joins words.
fn min_result_tokens(exchange: &Exchange) -> u64 {
    exchange.results.iter().flat_map(|result| result.text.split_whitespace()).count() as u64 / 2
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Tokens, ToolResult};

    fn reply_after_reading(input: u64) -> Reply {
        Reply { tokens: Some(Tokens { input, ..Tokens::default() }), ..Reply::default() }
    }

    fn overflows(messages: &[Message], tokens_read: u64) -> bool {
        let reply = reply_after_reading(tokens_read);
        ContextOverflow::detect(&Request::example(messages), &reply).is_some()
    }

    #[test]
    fn a_count_far_below_the_prompts_size_is_an_overflow_unless_it_is_a_placeholder() {
        let messages = [Message::User("x".repeat(30_000))];
        let cases = [(4096, true), (510, true), (100, false), (7500, false), (40_000, false)];
        for (tokens_read, expected) in cases {
            assert_eq!(overflows(&messages, tokens_read), expected, "{tokens_read}");
        }
    }

    #[test]
    fn a_count_that_stops_growing_is_an_overflow_unless_the_history_was_trimmed() {
        let cases = [
            ([2000, 2010, 2020], false, true),
            ([2000, 2010, 2020], true, false),
            ([2000, 3000, 3010], false, false),
            ([2000, 2010, 3000], false, false),
        ];
        for ([first, second, third], follows_edit, expected) in cases {
            let messages = [first, second].map(|tokens_read| {
                let reply = reply_after_reading(tokens_read);
                let results = vec![ToolResult::error("word ".repeat(1000))];
                Message::Exchange(Exchange { reply, results, follows_edit })
            });
            assert_eq!(overflows(&messages, third), expected, "{first} {second} {third}");
        }
    }
}
