//! A contest's report, which is rendered both as text and as one HTML file that loads nothing.

mod axis;
mod bar_chart;
mod cells;
mod html;
mod paper;
mod plot;
mod replay;
mod replay_table;
mod table;
mod text;

pub use self::{
    axis::Axis,
    bar_chart::{Bar, BarChart},
    cells::{DASH, display_name, money_or_dash, number_or_dash, seed_range, tally, times_each},
    paper::PaperTable,
    plot::{Plot, Series},
    replay::Replay,
    replay_table::{Link, LinkGroup, ReplayCell, ReplayTable},
    table::Table,
};

pub struct Report {
    /// The line above the title, such as "Snake tournament".
    pub kind: String,
    pub title: String,
    /// The settings, in one line.
    pub description: String,
    /// A sentence about when the games were played. It appears only in the HTML.
    pub provenance: String,
    /// Caveats about the figures.
    pub warnings: Vec<String>,
    pub sections: Vec<Section>,
}

pub struct Section {
    pub title: String,
    pub content: Content,
    /// How to read the content. It may be empty, and appears only in the HTML.
    pub note: String,
}

impl Section {
    pub fn new(title: impl Into<String>, content: Content, note: impl Into<String>) -> Self {
        Self { title: title.into(), content, note: note.into() }
    }
}

/// What a section shows. The text report has only the tables and the facts.
pub enum Content {
    Table(Table),
    /// Labels with their values.
    Facts(Vec<(String, String)>),
    BarChart(BarChart),
    Plot(Plot),
    Links(Vec<LinkGroup>),
    Replays(ReplayTable),
    Paper(PaperTable),
}
