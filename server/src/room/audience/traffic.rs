//! A room's latest tool calls for the traffic panel, with a cursor for each follower.

use std::collections::{BTreeMap, VecDeque};

use snake_shared::{
    text::one_line,
    wire::{ServerMessage, ToolCallLog},
};

use super::ViewerId;

const MAX_CALLS: usize = 100;
/// This is enough for `MAX_CALLS` ordinary calls. Beyond it the oldest are truncated, not dropped.
const MAX_BYTES: usize = 256 * 1024;
const TRUNCATED_CHARS: usize = 200;
const BYTES_PER_MESSAGE: usize = 64 * 1024;

/// A room's latest calls. Their JSON is kept compact, and indented only for someone who is looking.
#[derive(Default)]
pub struct Traffic {
    /// The calls, in the order in which they began.
    calls: VecDeque<Entry>,
    /// How many times a call has begun or finished.
    revision: u64,
    /// The revision up to which each follower has been sent the calls, or `None` before the first.
    followers: BTreeMap<ViewerId, Option<u64>>,
}

struct Entry {
    call: ToolCallLog,
    revision: u64,
    is_truncated: bool,
}

impl Traffic {
    /// Adds a call, or replaces the entry that was made when it began.
    pub fn record(&mut self, call: ToolCallLog) {
        self.revision += 1;
        let entry = Entry { call, revision: self.revision, is_truncated: false };
        match self.calls.binary_search_by_key(&entry.call.id, |known| known.call.id) {
            Ok(index) => self.calls[index] = entry,
            Err(index) => self.calls.insert(index, entry),
        }
        if self.calls.len() > MAX_CALLS {
            self.calls.pop_front();
        }
        while self.calls.iter().map(Entry::bytes).sum::<usize>() > MAX_BYTES
            && let Some(oldest) = self.calls.iter_mut().find(|entry| !entry.is_truncated)
        {
            oldest.truncate();
        }
    }

    pub fn set_follower(&mut self, viewer: ViewerId, follows: bool) {
        if follows {
            self.followers.entry(viewer).or_default();
        } else {
            self.followers.remove(&viewer);
        }
    }

    /// The followers who have yet to be sent something.
    pub fn waiting_followers(&self) -> impl Iterator<Item = ViewerId> {
        let waiting = self.followers.iter().filter(|(_, sent)| **sent != Some(self.revision));
        waiting.map(|(&viewer, _)| viewer)
    }

    /// The next calls for `viewer`, which then count as sent.
    pub fn next_message(&mut self, viewer: ViewerId) -> ServerMessage {
        let sent = self.followers.entry(viewer).or_default();
        let mut unsent: Vec<_> =
            self.calls.iter().filter(|entry| Some(entry.revision) > *sent).collect();
        unsent.sort_by_key(|entry| entry.revision);
        let mut bytes = 0;
        let past_limit = unsent.iter().position(|entry| {
            bytes += entry.bytes();
            bytes > BYTES_PER_MESSAGE
        });
        // A call that is over the limit by itself is still sent, in a message of its own.
        let left_over = unsent.split_off(past_limit.map_or(unsent.len(), |index| index.max(1)));
        *sent = Some(left_over.first().map_or(self.revision, |next| next.revision - 1));
        ServerMessage::Traffic { calls: unsent.iter().map(|entry| indented(&entry.call)).collect() }
    }
}

impl Entry {
    fn bytes(&self) -> usize {
        self.call.arguments.len() + self.call.result.as_ref().map_or(0, String::len)
    }

    fn truncate(&mut self) {
        for json in std::iter::once(&mut self.call.arguments).chain(&mut self.call.result) {
            if json.chars().nth(TRUNCATED_CHARS).is_some() {
                *json = one_line(json, TRUNCATED_CHARS).unwrap_or_default() + "…";
            }
        }
        self.is_truncated = true;
    }
}

fn indented(call: &ToolCallLog) -> ToolCallLog {
    let indent = |json: &String| match serde_json::from_str::<serde_json::Value>(json) {
        Ok(value) => format!("{value:#}"),
        Err(_) => json.clone(),
    };
    ToolCallLog {
        arguments: indent(&call.arguments),
        result: call.result.as_ref().map(indent),
        ..call.clone()
    }
}
