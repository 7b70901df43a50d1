//! The history that a model is sent.
//!
//! The history is trimmed occasionally and not at every step. Between trims it only grows, which is
//! what providers' prompt caches need.

mod size;
#[cfg(test)]
mod tests;
mod trim;

use snake_llm::{Exchange, Message, Picture, Reply, Request, Tool, ToolResult};

/// How many boards, or pictures, may accumulate before the old ones are dropped.
const MAX_BOARDS: usize = 4;

/// The messages that a model is sent with each request, kept within a budget of bytes.
pub struct Conversation {
    messages: Vec<Message>,
    budget_bytes: usize,
    /// Whether later requests will build on these messages, so that caching them pays.
    is_worth_caching: bool,
}

impl Conversation {
    pub fn new(budget_kib: u16) -> Self {
        Self {
            messages: Vec::new(),
            budget_bytes: usize::from(budget_kib) << 10,
            is_worth_caching: true,
        }
    }

    pub fn clear(&mut self) {
        self.messages.clear();
    }

    /// Clears the history for a question that stands alone. From then on, no message is marked for
    /// the provider's prompt cache.
    pub fn begin_standalone(&mut self) {
        self.clear();
        self.is_worth_caching = false;
    }

    pub fn push_user(&mut self, text: impl Into<String>) {
        self.messages.push(Message::User(text.into()));
    }

    pub fn push_picture(&mut self, picture: Picture) {
        self.messages.push(Message::Picture(picture));
    }

    /// Adds a reply unless it is empty, and returns the results of its calls for the caller to fill
    /// in. Each starts as "not run", so the history is valid wherever the turn is stopped.
    pub fn push_reply(&mut self, reply: Reply) -> &mut [ToolResult] {
        if reply.is_empty() {
            return &mut [];
        }
        let results = vec![ToolResult::error("Not run: the turn was stopped."); reply.calls.len()];
        self.messages.push(Message::Exchange(Exchange { reply, results, follows_edit: false }));
        exchanges_mut(&mut self.messages).next_back().map_or(&mut [], |last| &mut last.results)
    }

    /// Trims the history if that is due, and returns the next request.
    pub fn request<'a>(&'a mut self, system: &'a str, tools: &'a [Tool]) -> Request<'a> {
        self.trim_if_due();
        let cached_prefixes =
            if self.is_worth_caching { self.stable_prefixes() } else { [None; 2] };
        Request { system, tools, messages: &self.messages, cached_prefixes }
    }

    /// Lowers the budget to three quarters of the history's current size.
    pub(crate) fn shrink(&mut self) {
        self.budget_bytes = self.budget_bytes.min(self.bytes() * 3 / 4);
    }

    /// Records that something before the replies so far has changed, such as the list of tools.
    pub(crate) fn mark_edited(&mut self) {
        for exchange in exchanges_mut(&mut self.messages) {
            exchange.follows_edit = true;
        }
    }

    fn bytes(&self) -> usize {
        size::total_bytes(&self.messages)
    }

    fn trim_if_due(&mut self) {
        let bytes_before = self.bytes();
        if size::boards_or_pictures(&self.messages) <= MAX_BOARDS
            && bytes_before <= self.budget_bytes
        {
            return;
        }
        trim::drop_old_pictures(&mut self.messages);
        trim::drop_old_boards(&mut self.messages);
        // Halving leaves room for many steps before the next trim invalidates the prompt cache.
        if self.bytes() > self.budget_bytes * 3 / 4 {
            trim::drop_old_messages(&mut self.messages, self.budget_bytes / 2);
        }
        if self.bytes() != bytes_before {
            self.mark_edited();
        }
    }

    /// The lengths of two prefixes that the next request is likely to repeat. The first ends before
    /// the oldest board or picture, so dropping those does not change it. The second is the whole
    /// history, unless one more step is likely to cause a trim.
    fn stable_prefixes(&self) -> [Option<usize>; 2] {
        let will_be_edited =
            |message: &Message| size::boards(message) + message.pictures().len() > 0;
        let whole = self.messages.len();
        let unedited = self.messages.iter().position(will_be_edited).unwrap_or(whole);
        let next_bytes = self.bytes() + self.messages.last().map_or(0, size::bytes);
        let is_trim_next = size::boards_or_pictures(&self.messages) >= MAX_BOARDS
            || next_bytes > self.budget_bytes;
        [Some(unedited), (!is_trim_next).then_some(whole)]
    }
}

fn exchanges_mut(messages: &mut [Message]) -> impl DoubleEndedIterator<Item = &mut Exchange> {
    messages.iter_mut().filter_map(|message| match message {
        Message::Exchange(exchange) => Some(exchange),
        Message::User(_) | Message::Picture(_) => None,
    })
}
