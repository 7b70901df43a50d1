//! The queries for rankings and ratings.

use rusqlite::params;
use snake_shared::{
    ids::GameId,
    wire::{Player, PlayerKind, RankedGame, Ranking, Rankings, Rating},
};

use crate::{column::EnumText, error::StoreError, read::Reader};

const RANKING_LENGTH: u32 = 20;

impl Reader<'_> {
    /// The top 20 of each ranking and of the ratings.
    pub fn rankings(self) -> Result<Rankings, StoreError> {
        Ok(Rankings {
            people: self.ranking(PlayerKind::Person)?,
            clients: self.ranking(PlayerKind::Client)?,
            autopilot: self.ranking(PlayerKind::Autopilot)?,
            arena: self.ratings(None, RANKING_LENGTH)?,
        })
    }

    /// The ratings of all players, or of those with the name `player`, best first.
    ///
    /// The order is by a conservative estimate, the rating less three times its uncertainty, so
    /// that one lucky match does not top the list.
    pub fn ratings(self, player: Option<&str>, limit: u32) -> Result<Vec<Rating>, StoreError> {
        let query = "SELECT * FROM ratings WHERE ?1 IS NULL OR name = ?1 COLLATE NOCASE
             ORDER BY rating - 3 * uncertainty DESC LIMIT ?2";
        self.all(query, params![player, limit], |row| {
            let EnumText(kind) = row.get("kind")?;
            Ok(Rating {
                player: Player { kind, name: row.get("name")? },
                rating: row.get("rating")?,
                uncertainty: row.get("uncertainty")?,
                games: row.get("games")?,
                wins: row.get("wins")?,
                draws: row.get("draws")?,
                losses: row.get("losses")?,
            })
        })
    }

    /// The ranking that a classic game is in, and its place there from 1, even below the top 20.
    pub fn place_of_game(self, game_id: &GameId) -> Result<Option<(Ranking, u32)>, StoreError> {
        let query = "SELECT ranked_as,
             1 + (SELECT count(*) FROM games WHERE ranked_as = own.ranked_as AND score > own.score)
               + (SELECT count(*) FROM games WHERE ranked_as = own.ranked_as AND score = own.score
                  AND (turn, id) < (own.turn, own.id))
             FROM games AS own WHERE game_id = ? AND ranked_name NOTNULL";
        self.optional(query, [game_id.as_str()], |row| {
            let EnumText(kind) = row.get(0)?;
            let ranking = match kind {
                PlayerKind::Person => Ranking::People,
                PlayerKind::Client => Ranking::Clients,
                PlayerKind::Autopilot | PlayerKind::Bot => Ranking::Autopilot,
            };
            Ok((ranking, row.get(1)?))
        })
    }

    /// A player's place in the ratings, from 1.
    pub fn place_of_player(self, player: &Player) -> Result<Option<(Ranking, u32)>, StoreError> {
        let query = "SELECT 1 + (SELECT count(*) FROM ratings
                 WHERE rating - 3 * uncertainty > own.rating - 3 * own.uncertainty)
             FROM ratings AS own WHERE kind = ? AND name = ?";
        self.optional(query, params![EnumText(player.kind), player.name], |row| {
            Ok((Ranking::Arena, row.get(0)?))
        })
    }

    /// The best games of one kind of player. A tie goes to fewer steps, and then to the older game.
    fn ranking(self, kind: PlayerKind) -> Result<Vec<RankedGame>, StoreError> {
        let query = "SELECT * FROM games WHERE ranked_as = ? ORDER BY score DESC, turn, id LIMIT ?";
        self.all(query, params![EnumText(kind), RANKING_LENGTH], |row| {
            Ok(RankedGame {
                game_id: row.get::<_, String>("game_id")?.into(),
                player: row.get("ranked_name")?,
                score: row.get("score")?,
                steps: row.get("turn")?,
                started_at: row.get("started_at")?,
                step_by_step: row.get("step_by_step")?,
            })
        })
    }
}
