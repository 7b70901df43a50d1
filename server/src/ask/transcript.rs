//! What pages are shown of a conversation. The model's own history is kept by the chat loop.

use snake_llm::Tokens;
use snake_models::Price;
use snake_shared::{
    text::truncate,
    wire::{ChatContent, ChatEntry, ChatStatus, ChatUpdate},
};

use crate::revisions::{Cursor, Item, RevisionedList};

/// A longer text is truncated.
pub const MAX_TEXT_BYTES: usize = 16 << 10;
/// Beyond this, the oldest entries are dropped.
const MAX_BYTES: usize = 256 << 10;
/// What an entry takes besides its text. It also bounds the number of rows in a page, at 512.
const OVERHEAD_BYTES: usize = 512;

/// A conversation's latest entries, and its status.
#[derive(Default)]
pub struct Transcript {
    entries: RevisionedList<ChatEntry>,
    next_id: u64,
    pub(super) status: ChatStatus,
    /// Present if the latest game that the model has seen is a live match.
    pub(super) open_turn: Option<OpenTurn>,
}

/// The turn of a match that is waiting for its moves.
#[derive(Clone, PartialEq, Eq)]
pub struct OpenTurn {
    pub game_id: String,
    pub turn: u64,
}

impl Transcript {
    /// The status, and the next entries that have changed after `cursor`.
    pub fn read(&self, cursor: &mut Cursor) -> ChatUpdate {
        ChatUpdate {
            first: self.entries.iter().next().map_or(self.next_id, |entry| entry.id),
            entries: self.entries.read(cursor),
            status: self.status.clone(),
        }
    }

    pub fn has_changes_after(&self, cursor: Cursor) -> bool {
        self.entries.has_changes_after(cursor)
    }

    /// Puts `content` in place of the entry `id`, or else in a new one. Returns the entry's id.
    pub(super) fn put(&mut self, id: Option<u64>, mut content: ChatContent) -> u64 {
        let id = id.unwrap_or(self.next_id);
        self.next_id = self.next_id.max(id + 1);
        for text in content.texts_mut() {
            truncate(text, MAX_TEXT_BYTES);
        }
        self.entries.put(ChatEntry { id, content });
        while self.entries.bytes() > MAX_BYTES {
            self.entries.remove(0);
        }
        id
    }

    /// Drops the entries, and the counts of what they used.
    pub(super) fn clear(&mut self) {
        self.entries.clear();
        self.open_turn = None;
        let ChatStatus { shown_in, budget_left, .. } = std::mem::take(&mut self.status);
        self.status = ChatStatus { shown_in, budget_left, ..ChatStatus::default() };
    }

    /// Replaces a request's `earlier` count of tokens with its `latest`.
    pub(super) fn recount(&mut self, earlier: Tokens, latest: Tokens, price: Option<Price>) {
        let ChatStatus { input_tokens, output_tokens, cost, .. } = &mut self.status;
        *input_tokens = input_tokens.saturating_sub(earlier.input).saturating_add(latest.input);
        *output_tokens = output_tokens.saturating_sub(earlier.output).saturating_add(latest.output);
        if let Some(price) = price {
            *cost.get_or_insert(0.0) += price.cost(latest) - price.cost(earlier);
        }
    }
}

impl Item for ChatEntry {
    fn id(&self) -> u64 {
        self.id
    }

    fn bytes(&self) -> usize {
        OVERHEAD_BYTES + self.content.text_bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_conversation_keeps_its_latest_entries_and_says_where_they_begin() {
        let mut transcript = Transcript::default();
        for _ in 0..100 {
            transcript.put(None, ChatContent::Reply { text: "蛇".repeat(20_000) });
        }
        assert!(transcript.entries.bytes() <= MAX_BYTES);
        assert_eq!(transcript.read(&mut Cursor::default()).first, 85);
        transcript.clear();
        assert_eq!(transcript.read(&mut Cursor::default()).first, 100);
    }

    #[test]
    fn a_later_count_of_a_request_replaces_the_earlier_one() {
        let tokens = |input, output| Tokens { input, output, ..Tokens::default() };
        let price = Some(Price::new(1e6, 2e6));
        let mut transcript = Transcript::default();
        transcript.recount(Tokens::default(), tokens(100, 1), price);
        transcript.recount(tokens(100, 1), tokens(100, 30), price);
        let ChatStatus { input_tokens, output_tokens, cost, .. } = transcript.status;
        assert_eq!((input_tokens, output_tokens, cost), (100, 30, Some(160.0)));
    }
}
