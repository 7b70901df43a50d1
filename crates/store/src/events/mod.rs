//! Races and leagues: reading them, editing them, and recording the results of their games.

mod edit;
mod read;
pub(crate) mod results;

pub use self::{edit::EventEdit, read::UnfinishedGame};

/// The SQL condition that a row of `events` has closed by the time `:now`.
const IS_CLOSED: &str = "(status = 'closed' OR coalesce(closes_at <= :now, FALSE))";
