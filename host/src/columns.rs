//! Rows of text, lined up for a terminal.

use console::{Alignment, measure_text_width, pad_str};

/// One line for each row. Cells are padded to their column's width on screen, not in characters.
pub fn lines<const COLUMNS: usize>(
    rows: &[[String; COLUMNS]],
    is_right_aligned: impl Fn(usize) -> bool,
) -> Vec<String> {
    let widths: [usize; COLUMNS] = std::array::from_fn(|column| {
        rows.iter().map(|row| measure_text_width(&row[column])).max().unwrap_or(0)
    });
    let line = |row: &[String; COLUMNS]| {
        let cells = row.iter().enumerate().map(|(column, cell)| {
            let side = if is_right_aligned(column) { Alignment::Right } else { Alignment::Left };
            pad_str(cell, widths[column], side, None)
        });
        Vec::from_iter(cells).join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}
