//! The `puzzles` suite: one request a position, in which just one move survives.

mod answer;
mod figures;
mod horizon;
mod report;
mod suite;

pub use self::suite::Puzzles;
