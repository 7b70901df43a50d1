//! The result of a lookup.

use std::fmt::Display;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};
use snake_shared::wire::Problem;

/// What a lookup found, as text and as fields.
#[derive(Default)]
pub struct Report {
    pub(super) text: String,
    pub(super) fields: Value,
}

impl Report {
    pub fn of(report: &(impl Serialize + Display)) -> Self {
        Self { text: report.to_string(), fields: json!(report) }
    }
}

/// A lookup's `structuredContent`: the fields that every result has, and then those of its report.
#[derive(Serialize, JsonSchema)]
pub struct ReportContent<T> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) error: Option<Problem>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) ignored_arguments: Vec<String>,
    #[serde(flatten)]
    pub(super) report: T,
}
