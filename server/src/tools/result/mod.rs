//! A tool's result, as fields and as text.

mod listing;
mod notices;
mod prose;
mod report;
mod review;
mod structured;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use snake_shared::engine::Position;

pub use self::{
    listing::{ListedGame, ListedRating, Listing},
    report::{Report, Reported},
    review::GameReview,
    structured::{StructuredContent, View},
};
use snake_game::refusal::Refusal;

/// A result in both its forms, because some clients show the model only one.
#[derive(Debug, Serialize, Deserialize)]
pub struct ToolResult {
    pub text: String,
    pub structured: Value,
    pub is_error: bool,
    /// In base64.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub png: Option<String>,
}

impl ToolResult {
    /// A refusal that concerns no particular room.
    pub fn of_refusal(refusal: Refusal) -> Self {
        Self::new(&StructuredContent::of(&refusal.into(), None, View::Full))
    }

    pub(super) fn of_report(
        report: Result<Report, Refusal>,
        ignored_arguments: Vec<String>,
    ) -> Self {
        let error = report.as_ref().err().map(Refusal::problem);
        let Report { text: body, fields } = report.unwrap_or_default();
        let mut text = String::new();
        prose::write_refusal(&mut text, error.as_ref()).ok();
        prose::write_ignored(&mut text, &ignored_arguments).ok();
        Self {
            text: (text + &body).trim_end().to_owned(),
            is_error: error.is_some(),
            structured: json!(Reported { error, ignored_arguments, report: fields }),
            png: None,
        }
    }

    pub(super) fn new(content: &StructuredContent<'_>) -> Self {
        Self {
            text: prose::describe(content),
            structured: serde_json::to_value(content).unwrap_or_default(),
            is_error: content.error.is_some(),
            png: None,
        }
    }

    pub(super) async fn add_picture(&mut self, game: Position) {
        self.text = format!("{}\n{}", self.text, snake_render::legend(&game));
        let draw = move || BASE64_STANDARD.encode(snake_render::labelled_png(&game));
        self.png = tokio::task::spawn_blocking(draw).await.ok();
    }
}
