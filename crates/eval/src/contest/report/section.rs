//! What a report is made of.

use super::{bars::Bars, games::Games, plot::Plot};

pub struct Report {
    /// Such as "Snake evaluation".
    pub kind: String,
    pub title: String,
    /// The settings, in a line.
    pub description: String,
    /// What limits the figures' worth.
    pub warnings: Vec<String>,
    pub sections: Vec<Section>,
}

pub struct Section {
    pub title: String,
    pub body: Body,
    /// How to read it. The text leaves it out.
    pub note: String,
}

impl Section {
    pub fn new(title: impl Into<String>, body: Body, note: impl Into<String>) -> Self {
        Self { title: title.into(), body, note: note.into() }
    }
}

/// The text has only the tables and the facts.
pub enum Body {
    Table(Table),
    /// Labels and values.
    Facts(Vec<(String, String)>),
    Bars(Bars),
    Plot(Plot),
    Games(Games),
}

/// The first column names each row, and the others hold figures.
pub struct Table {
    /// The first has the headings.
    pub(super) rows: Vec<Vec<String>>,
    /// Whether the last column holds words instead.
    pub(super) ends_in_words: bool,
    /// Whether it scrolls on a phone, where any other's rows become lists.
    pub(super) is_grid: bool,
}

impl Table {
    pub fn new(
        headings: impl IntoIterator<Item = impl Into<String>>,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Self {
        let headings = headings.into_iter().map(Into::into).collect();
        let rows = std::iter::once(headings).chain(rows).collect();
        Self { rows, ends_in_words: false, is_grid: false }
    }

    pub fn kept_as_grid(self) -> Self {
        Self { is_grid: true, ..self }
    }

    pub fn ending_in_words(self) -> Self {
        Self { ends_in_words: true, ..self }
    }

    /// Drops the columns that have a dash in every row.
    pub fn without_empty_columns(mut self) -> Self {
        for column in (1..self.rows[0].len() - usize::from(self.ends_in_words)).rev() {
            if self.rows[1..].iter().all(|row| row[column] == "–") {
                self.rows.iter_mut().for_each(|row| drop(row.remove(column)));
            }
        }
        self
    }

    pub(super) fn is_figure(&self, column: usize) -> bool {
        column > 0 && !(self.ends_in_words && column + 1 == self.rows[0].len())
    }
}
