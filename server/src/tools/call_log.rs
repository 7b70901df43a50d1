//! The debug log's line for each call.

use std::time::Instant;

use serde_json::Value;
use snake_game::secret;
use snake_shared::{text::one_line, wire::CANCELLED};
use tracing::Level;

use super::{call::Call, logged_call::LoggedCall, result::ToolResult};
use crate::relay::Relay;

const MAX_LOGGED_CHARS: usize = 500;

/// The record of one call, from its arrival to its result.
pub struct LogEntry<'a> {
    relay: &'a Relay,
    call: &'a Call,
    began: Instant,
    is_finished: bool,
}

impl<'a> LogEntry<'a> {
    pub fn begin(relay: &'a Relay, call: &'a Call) -> Self {
        Self { relay, call, began: Instant::now(), is_finished: false }
    }

    pub fn finish(mut self, result: &ToolResult) {
        self.is_finished = true;
        self.write(&result.structured, result.structured["error"]["code"].as_str());
    }

    /// `result` is the result's `structuredContent`, or `null` if there is none.
    fn write(&self, result: &Value, refused: Option<&str>) {
        if !tracing::enabled!(Level::DEBUG) {
            return;
        }
        let Call { tool, arguments, caller, .. } = self.call;
        let arguments = LoggedCall::new(tool.spec.name, arguments.clone()).shown_arguments(result);
        let arguments = self.relay.without_secrets(arguments.to_string());
        tracing::debug!(
            tool = tool.spec.name,
            room = result["room"].as_str().map(secret::redacted),
            client = caller.shown_name(self.relay),
            transport = caller.transport.name(),
            refused,
            duration_us = u64::try_from(self.began.elapsed().as_micros()).ok(),
            arguments = %one_line(&arguments, MAX_LOGGED_CHARS).unwrap_or_default(),
            "tool called"
        );
    }
}

impl Drop for LogEntry<'_> {
    fn drop(&mut self) {
        if !self.is_finished {
            self.write(&Value::Null, Some(CANCELLED));
        }
    }
}
