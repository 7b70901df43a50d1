//! A tool's result, as fields and as text.
//!
//! A tool that acts on a room answers with [`RoomContent`], which [`room_text`] puts into words. A
//! lookup answers with a [`Report`], made from a [`Listing`] or a [`GameReview`].

mod death_report;
mod listing;
mod notices;
mod report;
mod review;
mod room_content;
mod room_text;
mod wording;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use snake_game::refusal::Refusal;
use snake_shared::engine::Position;

pub use self::{
    death_report::Source,
    listing::Listing,
    report::{Report, ReportContent},
    review::GameReview,
    room_content::{RoomContent, View},
};

/// A result in both its forms. Each is complete, because some clients show their model only one.
#[derive(Debug, Serialize, Deserialize)]
pub struct ToolResult {
    pub text: String,
    pub structured: Value,
    pub is_error: bool,
    /// A picture of the board, in base64.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub png: Option<String>,
}

impl ToolResult {
    /// The result of a call that was refused, with no room's state.
    pub fn of_refusal(refusal: Refusal) -> Self {
        Self::of_report(Err(refusal), Vec::new())
    }

    pub(super) fn of_report(
        report: Result<Report, Refusal>,
        ignored_arguments: Vec<String>,
    ) -> Self {
        let error = report.as_ref().err().map(Refusal::problem);
        let Report { text, fields } = report.unwrap_or_default();
        let content = ReportContent { error, ignored_arguments, report: fields };
        let mut preamble = String::new();
        wording::write_refusal(&mut preamble, content.error.as_ref()).ok();
        wording::write_ignored(&mut preamble, &content.ignored_arguments).ok();
        Self::new(preamble + &text, json!(content), content.error.is_some())
    }

    pub(super) fn of_room(content: &RoomContent<'_>) -> Self {
        Self::new(room_text::describe(content), content.to_json(), content.error.is_some())
    }

    fn new(mut text: String, structured: Value, is_error: bool) -> Self {
        text.truncate(text.trim_end().len());
        Self { text, structured, is_error, png: None }
    }

    /// Adds a picture of `position`, and its legend to the text.
    pub(super) async fn add_picture(&mut self, position: Position) {
        self.text = format!("{}\n{}", self.text, snake_render::legend(&position));
        let draw = move || BASE64_STANDARD.encode(snake_render::labelled_png(&position));
        self.png = tokio::task::spawn_blocking(draw).await.ok();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_has_its_code_and_message_in_both_forms() {
        let result = ToolResult::of_refusal(Refusal::NotFound("It is gone.".into()));
        assert_eq!(result.text, "Refused (not_found): It is gone.");
        let error = json!({"code": "not_found", "message": "It is gone."});
        assert_eq!(result.structured, json!({"error": error}));
        assert!(result.is_error);
    }
}
