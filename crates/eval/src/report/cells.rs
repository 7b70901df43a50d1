//! Names and numbers, formatted for a report.

use snake_shared::{
    engine::Seed,
    text::{format_money, one_line},
};

use crate::runner::Repeat;

/// What a cell shows in place of a missing value.
pub const DASH: &str = "–";

pub fn number_or_dash(value: Option<f64>, decimals: usize) -> String {
    value.map_or(DASH.into(), |value| format!("{value:.decimals$}"))
}

pub fn money_or_dash(amount: Option<f64>) -> String {
    amount.map_or(DASH.into(), format_money)
}

/// A player's name on one line, and short enough for a table.
pub fn display_name(name: &str) -> String {
    one_line(name, 100).unwrap_or_default()
}

/// For the noun "Seed", this is "Seeds 1 to 10" or "Seed 1".
pub fn seed_range(noun: &str, first: Seed, count: u16) -> String {
    match count {
        0 | 1 => format!("{noun} {first}"),
        _ => format!("{noun}s {first} to {}", first.get() + u64::from(count) - 1),
    }
}

/// What follows the range of seeds, such as " (3 times each)".
pub fn times_each(repeats: Repeat) -> String {
    if repeats.is_first() { String::new() } else { format!(" ({repeats} times each)") }
}

/// Labels with their counts, such as "wall 2, self 1", or a dash if there are none.
pub fn tally<'a>(counts: impl Iterator<Item = (&'a str, usize)>) -> String {
    let counts: Vec<_> = counts.map(|(label, count)| format!("{label} {count}")).collect();
    if counts.is_empty() { DASH.into() } else { counts.join(", ") }
}
