//! A report, which is told both as text and as one HTML file that loads nothing.

mod axis;
mod bars;
mod games;
mod html;
mod plot;
mod replay;
mod section;
mod text;

use snake_shared::{engine::Seed, text::one_line};

pub use self::{
    axis::Axis,
    bars::{Bar, Bars},
    games::{Games, Played},
    plot::{Plot, Series},
    replay::Replay,
    section::{Body, Report, Section, Table},
};

/// A number, or a dash for none.
pub fn figure(value: Option<f64>, decimals: usize) -> String {
    value.map_or("–".into(), |value| format!("{value:.decimals$}"))
}

/// A player's name, fit for a table.
pub fn shown(name: &str) -> String {
    one_line(name, 100).unwrap_or_default()
}

/// "Seeds 1 to 10", or "Seed 1".
pub fn range(noun: &str, first: Seed, count: u16) -> String {
    match count {
        0 | 1 => format!("{noun} {first}"),
        _ => format!("{noun}s {first} to {}", first.get() + u64::from(count) - 1),
    }
}

/// "wall 2, self 1", or a dash for nothing.
pub fn tally<'a>(counts: impl Iterator<Item = (&'a str, usize)>) -> String {
    let counts = Vec::from_iter(counts.map(|(label, count)| format!("{label} {count}")));
    if counts.is_empty() { "–".into() } else { counts.join(", ") }
}
