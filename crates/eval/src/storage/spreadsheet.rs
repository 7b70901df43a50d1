//! `games.csv`: one flat row for each player in each scored task.

use snake_shared::text::name_of;
use snake_system::spreadsheet::{text_cell, to_csv};

use crate::{cost::Usage, models::ModelSetup};

/// The columns that end every row. They are empty for a player that is not a model.
const MODEL_COLUMNS: [&str; 11] = [
    "requests",
    "refused",
    "input_tokens",
    "output_tokens",
    "seconds",
    "cost",
    "model",
    "served_as",
    "view",
    "answers",
    "prompt_hash",
];

pub struct Row<'a> {
    /// A cell for each of the contest's own columns.
    pub cells: Vec<String>,
    pub model: Option<&'a ModelSetup>,
    pub usage: Option<Usage>,
}

/// The file, with the contest's own `columns` first.
///
/// Python's `csv` module takes the byte order mark for part of the first column's name, so that
/// should be a column which no analysis needs.
pub fn write<'a>(columns: &[&str], rows: impl Iterator<Item = Row<'a>>) -> Vec<u8> {
    let complete = |Row { mut cells, model, usage }| {
        cells.extend(model.map(|setup| model_cells(setup, usage)).unwrap_or_default());
        cells
    };
    to_csv(&[columns, &MODEL_COLUMNS].concat(), rows.map(complete))
}

/// A number, or an empty cell.
pub fn optional_cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn model_cells(setup: &ModelSetup, usage: Option<Usage>) -> [String; MODEL_COLUMNS.len()] {
    let usage = usage.unwrap_or_default();
    [
        usage.replies.to_string(),
        usage.refused.to_string(),
        optional_cell(usage.tokens.map(|tokens| tokens.input)),
        optional_cell(usage.tokens.map(|tokens| tokens.output)),
        (usage.milliseconds as f64 / 1000.0).to_string(),
        optional_cell(usage.cost(setup.price)),
        text_cell(&setup.profile.name),
        text_cell(&setup.served_names().unwrap_or_default()),
        name_of(setup.variant.view),
        name_of(setup.variant.answers),
        text_cell(setup.prompt_hash.as_deref().unwrap_or_default()),
    ]
}
