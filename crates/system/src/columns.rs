//! Rows of text, lined up for a terminal.

use console::{Alignment, measure_text_width, pad_str};

/// Formats each row as one line. A cell is padded by its display width, so wide characters line up.
/// `is_right_aligned` is given the index of a column.
pub fn lines<Row: AsRef<[String]>>(
    rows: &[Row],
    is_right_aligned: impl Fn(usize) -> bool,
) -> Vec<String> {
    let cells_of = |column: usize| rows.iter().filter_map(move |row| row.as_ref().get(column));
    let width = |column| cells_of(column).map(|cell: &String| measure_text_width(cell)).max();
    let widths: Vec<_> = (0..).map_while(width).collect();
    let line = |row: &Row| {
        let cells = row.as_ref().iter().enumerate().map(|(column, cell)| {
            let side = if is_right_aligned(column) { Alignment::Right } else { Alignment::Left };
            pad_str(cell, widths[column], side, None)
        });
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_line_up_by_display_width() {
        let rows = [["蛇蛇", "5", "a"], ["abc", "100", ""]].map(|row| row.map(String::from));
        assert_eq!(lines(&rows, |column| column == 1), ["蛇蛇    5  a", "abc   100"]);
    }
}
