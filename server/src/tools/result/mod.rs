//! A tool's result, as fields and as text.

mod board;
mod notices;
mod prose;
mod structured;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::structured::{StructuredContent, View};
use crate::refusal::Refusal;

/// A result in both its forms, because some clients show the model only one.
#[derive(Debug, Serialize, Deserialize)]
pub struct ToolResult {
    pub text: String,
    pub structured: Value,
    pub is_error: bool,
}

impl ToolResult {
    /// A refusal that concerns no particular room.
    pub fn of_refusal(refusal: Refusal) -> Self {
        Self::new(&StructuredContent::of(&refusal.into(), None, View::Full))
    }

    pub(super) fn new(content: &StructuredContent<'_>) -> Self {
        Self {
            text: prose::describe(content),
            structured: serde_json::to_value(content).unwrap_or_default(),
            is_error: content.error.is_some(),
        }
    }
}
