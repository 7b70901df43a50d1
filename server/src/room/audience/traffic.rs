//! A room's latest tool calls, and how far each viewer who follows them has been told.

use std::collections::{BTreeMap, VecDeque};

use snake_shared::{
    text::one_line,
    wire::{ServerMessage, ToolCallLog},
};

const MAX_CALLS: usize = 100;
/// Enough for that many ordinary calls. Past it the oldest are cut short, and none is dropped.
const MAX_BYTES: usize = 256 * 1024;
const CUT_CHARS: usize = 200;
const BYTES_PER_MESSAGE: usize = 64 * 1024;

/// A room's latest calls. Their JSON is kept compact, and indented only for someone who is looking.
#[derive(Default)]
pub struct Traffic {
    /// In the order in which they began.
    calls: VecDeque<Entry>,
    /// How many times a call has begun or finished.
    revision: u64,
    /// The revision that each follower has been sent. One who has been sent nothing has none.
    followers: BTreeMap<u64, Option<u64>>,
}

struct Entry {
    call: ToolCallLog,
    revision: u64,
    is_cut: bool,
}

impl Traffic {
    pub fn record(&mut self, call: ToolCallLog) {
        self.revision += 1;
        let entry = Entry { call, revision: self.revision, is_cut: false };
        match self.calls.binary_search_by_key(&entry.call.id, |known| known.call.id) {
            Ok(index) => self.calls[index] = entry,
            Err(index) => self.calls.insert(index, entry),
        }
        if self.calls.len() > MAX_CALLS {
            self.calls.pop_front();
        }
        while self.calls.iter().map(Entry::bytes).sum::<usize>() > MAX_BYTES
            && let Some(oldest) = self.calls.iter_mut().find(|entry| !entry.is_cut)
        {
            oldest.cut();
        }
    }

    pub fn set_follower(&mut self, viewer: u64, follows: bool) {
        match follows {
            true => _ = self.followers.entry(viewer).or_default(),
            false => _ = self.followers.remove(&viewer),
        }
    }

    /// The followers who have yet to be sent something.
    pub fn waiting_followers(&self) -> impl Iterator<Item = u64> {
        let waiting = self.followers.iter().filter(|(_, sent)| **sent != Some(self.revision));
        waiting.map(|(&viewer, _)| viewer)
    }

    /// The next calls for `viewer`, which then count as sent.
    pub fn next_message(&mut self, viewer: u64) -> ServerMessage {
        let sent = self.followers.entry(viewer).or_default();
        let mut unsent = Vec::from_iter(self.calls.iter().filter(|it| Some(it.revision) > *sent));
        unsent.sort_by_key(|entry| entry.revision);
        let mut bytes = 0;
        let past_limit = unsent.iter().position(|entry| {
            bytes += entry.bytes();
            bytes > BYTES_PER_MESSAGE
        });
        let left_over = unsent.split_off(past_limit.map_or(unsent.len(), |index| index.max(1)));
        *sent = Some(left_over.first().map_or(self.revision, |next| next.revision - 1));
        ServerMessage::Traffic { calls: unsent.iter().map(|it| indented(&it.call)).collect() }
    }
}

impl Entry {
    fn bytes(&self) -> usize {
        self.call.arguments.len() + self.call.result.as_ref().map_or(0, String::len)
    }

    fn cut(&mut self) {
        for json in std::iter::once(&mut self.call.arguments).chain(&mut self.call.result) {
            if json.chars().nth(CUT_CHARS).is_some() {
                *json = one_line(json, CUT_CHARS).unwrap_or_default() + "…";
            }
        }
        self.is_cut = true;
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
