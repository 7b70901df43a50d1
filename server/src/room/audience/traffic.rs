//! A room's latest tool calls, for the traffic panel.

use std::collections::VecDeque;

use snake_shared::wire::{ServerMessage, ToolCallLog};

const MAX_CALLS: usize = 50;
const MAX_BYTES: usize = 64 * 1024;

/// A room's latest calls. Their JSON is kept compact, and indented only for someone who is looking.
#[derive(Default)]
pub struct Traffic {
    calls: VecDeque<Entry>,
}

struct Entry {
    call: ToolCallLog,
    is_new: bool,
}

impl Traffic {
    pub fn record(&mut self, call: ToolCallLog) {
        self.calls.retain(|entry| entry.call.id != call.id);
        self.calls.push_back(Entry { call, is_new: true });
        while self.calls.len() > MAX_CALLS || (self.calls.len() > 1 && self.bytes() > MAX_BYTES) {
            self.calls.pop_front();
        }
    }

    pub fn has_new(&self) -> bool {
        self.calls.back().is_some_and(|entry| entry.is_new)
    }

    pub fn take_new(&mut self) -> ServerMessage {
        let new =
            self.calls.iter_mut().filter_map(|e| std::mem::take(&mut e.is_new).then_some(&e.call));
        ServerMessage::Traffic { calls: new.map(indented).collect() }
    }

    pub fn history(&self) -> ServerMessage {
        ServerMessage::Traffic { calls: self.calls.iter().map(|e| indented(&e.call)).collect() }
    }

    /// Call this when nobody has been following, so that old calls are not sent as new.
    pub fn mark_seen(&mut self) {
        self.calls.iter_mut().for_each(|entry| entry.is_new = false);
    }

    fn bytes(&self) -> usize {
        let size =
            |call: &ToolCallLog| call.arguments.len() + call.result.as_ref().map_or(0, String::len);
        self.calls.iter().map(|entry| size(&entry.call)).sum()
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
