//! Races and leagues: reading them, editing them, and recording the results of their games.

mod edit;
mod read;
pub(crate) mod results;

pub use self::{edit::EventEdit, read::UnfinishedGame};

/// The SQL condition that a row of `events` has closed by the time `:now`.
const IS_CLOSED: &str = "(status = 'closed' OR coalesce(closes_at <= :now, FALSE))";

/// The SQL condition that a row of `attempts` or `entries` is a removed player's, in an event that
/// is still open. Such a row does not count, and is deleted at the close. An attempt cannot be
/// deleted sooner, because it keeps its game's seed secret.
const IS_BY_REMOVED_PLAYER: &str = "(event IN (SELECT name FROM events WHERE status = 'open')
    AND EXISTS (SELECT 1 FROM accounts
        WHERE player_id = player ->> 'player_id' AND key_hash IS NULL))";
