//! An event's standings as CSV.

use snake_shared::{
    text::name_of,
    wire::{EventFormat, EventReport, Standing},
};
use snake_system::spreadsheet::{self, text_cell};

/// One row for each entrant, best first. The first three columns are the same for every format.
pub fn standings(report: &EventReport) -> Vec<u8> {
    let details: &[&str] = match report.format {
        EventFormat::Race => &["steps", "attempts"],
        EventFormat::League => &["wins", "draws", "losses"],
    };
    let header = [&["place", "name", "score"], details, &["kind", "game_id"]].concat();
    spreadsheet::to_csv(&header, report.standings.iter().map(row))
}

fn row(standing: &Standing) -> Vec<String> {
    let Standing { place, name, score, kind, steps, attempts, record, game_id, .. } = standing;
    let details = steps.iter().chain(attempts).chain(record.iter().flatten());
    let mut cells = vec![place.to_string(), text_cell(name), score.to_string()];
    cells.extend(details.map(u32::to_string));
    cells.push(name_of(kind));
    cells.push(game_id.as_ref().map(|id| text_cell(id.as_str())).unwrap_or_default());
    cells
}
