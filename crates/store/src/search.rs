//! Finding games by their player. That can take a pass over all games, so no room waits on it.

use std::cmp::Reverse;

use rusqlite::params;
use snake_shared::wire::{Ranking, Rankings};

use super::{
    fault::Fault,
    read::{Reader, game_row},
    rows::GameRow,
};

/// Which games to find, in which order.
#[derive(Clone, Copy)]
pub enum Selection {
    /// All, newest first.
    Recent,
    /// Best first: a player's classic games that were played from their start, or else the rankings'.
    Best,
}

pub struct FoundGame {
    pub row: GameRow,
    /// The seat that won a match.
    pub winner: Option<usize>,
    pub place: Option<(Ranking, u32)>,
}

impl Reader<'_> {
    pub fn search(
        self,
        selection: Selection,
        player: Option<&str>,
        limit: u32,
    ) -> Result<Vec<FoundGame>, Fault> {
        let of_player = |condition: &str, order: &str| {
            let query = format!(
                "SELECT * FROM games WHERE {condition} AND (?1 IS NULL OR EXISTS (
                     SELECT 1 FROM json_each(players) WHERE value ->> 'name' = ?1 COLLATE NOCASE
                 )) ORDER BY {order} LIMIT ?2"
            );
            self.all(&query, params![player, limit], game_row)
        };
        let rows = match selection {
            Selection::Recent => of_player("TRUE", "id DESC"),
            Selection::Best if player.is_none() => self.leaders(limit),
            Selection::Best => of_player(
                "rules = 'classic' AND end_reason NOTNULL AND start IS NULL",
                "score DESC, turn, id",
            ),
        };
        let describe = |row: GameRow| {
            Ok(FoundGame {
                winner: self.winner(&row)?,
                place: self.place_of_game(&row.game_id)?,
                row,
            })
        };
        rows?.into_iter().map(describe).collect()
    }

    /// The top of each ranking, or the autopilot's scores would leave room for nobody else's.
    fn leaders(self, limit: u32) -> Result<Vec<GameRow>, Fault> {
        let Rankings { people, clients, autopilot, .. } = self.leaderboard()?;
        let rankings = [people, clients, autopilot].into_iter();
        let mut entries = Vec::from_iter(rankings.flat_map(|it| it.into_iter().enumerate()));
        entries.sort_by_key(|(place, entry)| (*place, Reverse(entry.score)));
        entries.truncate(limit as usize);
        entries.sort_by_key(|(_, entry)| (Reverse(entry.score), entry.steps));
        entries.iter().filter_map(|(_, entry)| self.game(&entry.game_id).transpose()).collect()
    }

    /// Only its turns tell, and a match has few.
    fn winner(self, game: &GameRow) -> Result<Option<usize>, Fault> {
        if game.rules.is_classic() || game.end_reason.is_none() {
            return Ok(None);
        }
        Ok(self.export(&game.game_id)?.and_then(|record| record.result.winner))
    }
}
