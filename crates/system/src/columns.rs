//! Rows of text, lined up for a terminal.

use console::{Alignment, measure_text_width, pad_str};

/// One line for each row. Cells are padded to their column's width on screen, not in characters.
pub fn lines<Row: AsRef<[String]>>(
    rows: &[Row],
    is_right_aligned: impl Fn(usize) -> bool,
) -> Vec<String> {
    let cells_of = |column: usize| rows.iter().filter_map(move |row| row.as_ref().get(column));
    let width = |column| cells_of(column).map(|cell: &String| measure_text_width(cell)).max();
    let widths = Vec::from_iter((0..).map_while(width));
    let line = |row: &Row| {
        let cells = row.as_ref().iter().enumerate().map(|(column, cell)| {
            let side = if is_right_aligned(column) { Alignment::Right } else { Alignment::Left };
            pad_str(cell, widths[column], side, None)
        });
        Vec::from_iter(cells).join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}
