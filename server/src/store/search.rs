//! Finding games by their player. That can take a pass over all games, so no room waits on it.

use rusqlite::params;
use snake_shared::wire::GameSummary;

use super::{
    fault::Fault,
    read::{Reader, summary},
};

/// Which games to find, in which order.
#[derive(Clone, Copy)]
pub enum Selection {
    /// All, newest first.
    Recent,
    /// Those that are not over, newest first.
    Live,
    /// Finished classic games that were played from their start, best first.
    Best,
}

impl Reader<'_> {
    pub fn search(
        self,
        selection: Selection,
        player: Option<&str>,
        limit: u32,
    ) -> Result<Vec<GameSummary>, Fault> {
        let (condition, order) = match selection {
            Selection::Recent => ("TRUE", "id DESC"),
            Selection::Live => ("end_reason IS NULL", "id DESC"),
            Selection::Best => (
                "rules = 'classic' AND end_reason NOTNULL AND start IS NULL",
                "score DESC, turn, id",
            ),
        };
        let query = format!(
            "SELECT * FROM games WHERE {condition} AND (?1 IS NULL OR EXISTS (
                 SELECT 1 FROM json_each(players) WHERE value ->> 'name' = ?1 COLLATE NOCASE
             )) ORDER BY {order} LIMIT ?2"
        );
        self.all(&query, params![player, limit], summary)
    }
}
