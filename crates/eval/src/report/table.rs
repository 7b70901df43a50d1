//! A table whose first column names each row, and whose other columns hold numbers.

use std::iter::once;

use maud::{Markup, Render, html};
use snake_system::columns;

use super::DASH;

pub struct Table {
    pub(super) headings: Vec<String>,
    pub(super) rows: Vec<Vec<String>>,
    /// Whether the last column holds text, and so is aligned to the left.
    ends_in_text: bool,
    /// On a narrow screen a grid scrolls sideways, and any other table's rows become lists.
    is_grid: bool,
}

impl Table {
    /// Each row must have a cell for each heading.
    pub fn new(
        headings: impl IntoIterator<Item = impl Into<String>>,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Self {
        Self {
            headings: headings.into_iter().map(Into::into).collect(),
            rows: rows.into_iter().collect(),
            ends_in_text: false,
            is_grid: false,
        }
    }

    pub fn kept_as_grid(self) -> Self {
        Self { is_grid: true, ..self }
    }

    pub fn with_text_in_last_column(self) -> Self {
        Self { ends_in_text: true, ..self }
    }

    /// Drops each column of numbers that has a dash in every row.
    pub fn without_empty_columns(mut self) -> Self {
        for column in (0..self.headings.len()).rev() {
            if self.is_numeric(column) && self.rows.iter().all(|row| row[column] == DASH) {
                for row in once(&mut self.headings).chain(&mut self.rows) {
                    row.remove(column);
                }
            }
        }
        self
    }

    /// The headings and the rows, as lines of aligned text.
    pub fn lines(&self) -> Vec<String> {
        let rows: Vec<_> = once(&self.headings).chain(&self.rows).cloned().collect();
        columns::lines(&rows, |column| self.is_numeric(column))
    }

    fn is_numeric(&self, column: usize) -> bool {
        let is_last = column + 1 == self.headings.len();
        column > 0 && !(is_last && self.ends_in_text)
    }
}

impl Render for Table {
    fn render(&self) -> Markup {
        html! {
            .scroll tabindex="0" {
                table.figures.wordy[self.ends_in_text].lists[!self.is_grid] {
                    tr { @for heading in &self.headings { th scope="col" { (heading) } } }
                    @for row in &self.rows {
                        tr {
                            @for (heading, text) in self.headings.iter().zip(row) {
                                td data-label=[(!self.is_grid).then_some(heading)] { (text) }
                            }
                        }
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_align_to_the_right_and_their_empty_columns_are_dropped() {
        let rows = [["a", "5", DASH, "wall 1"], ["long", "120", DASH, DASH]];
        let rows = rows.map(|row| row.map(String::from).to_vec());
        let table = Table::new(["Player", "Score", "Cost", "Endings"], rows);
        let expected = ["Player  Score  Endings", "a           5  wall 1", "long      120  –"];
        assert_eq!(table.with_text_in_last_column().without_empty_columns().lines(), expected);
    }
}
