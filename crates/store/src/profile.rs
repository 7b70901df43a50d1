//! The queries for one player's games, bests and ratings.

use rusqlite::Row;
use snake_shared::{
    ids::PlayerId,
    wire::{Account, BestScore, GameSummary, Profile, RankedBest},
};

use crate::{column::EnumText, error::StoreError, read::Reader};

const LISTED_GAMES: u32 = 25;
const LISTED_RATINGS: u32 = 60;
/// The rows of `games` with which the player `?1` is credited.
const OWN_GAMES: &str = "player_games JOIN games ON id = game WHERE player_id = ?1";

impl Reader<'_> {
    pub fn profile(self, account: Account) -> Result<Profile, StoreError> {
        let id = [account.player_id.as_str()];
        let latest =
            format!("SELECT games.* FROM {OWN_GAMES} ORDER BY game DESC LIMIT {LISTED_GAMES}");
        let games = self.all(&latest, id, |row| self.decode_game(row).map(GameSummary::from))?;
        let ratings = self.ratings_where("player_id = ?", id, LISTED_RATINGS)?;
        let bests = self.ranked_bests(&account.player_id)?;
        Ok(Profile { account, bests, ratings, games })
    }

    /// A player's best score by hand and with no help, on any board.
    pub fn unaided_best(self, player_id: &PlayerId) -> Result<Option<BestScore>, StoreError> {
        let query = format!(
            "SELECT game_id, score FROM {OWN_GAMES} AND is_unaided AND score > 0
             ORDER BY score DESC, id LIMIT 1"
        );
        self.optional(&query, [player_id.as_str()], decode_best)
    }

    fn ranked_bests(self, player_id: &PlayerId) -> Result<Vec<RankedBest>, StoreError> {
        let query = format!(
            "SELECT game_id, score, rules FROM (
                 SELECT game_id, score, rules, ranked_as, row_number()
                     OVER (PARTITION BY ranked_as, rules ORDER BY score DESC, turn, id) AS n
                 FROM {OWN_GAMES} AND ranked_name NOTNULL
             ) WHERE n = 1 ORDER BY rules, ranked_as DESC"
        );
        let mut bests = Vec::new();
        let decode = |row: &Row<'_>| Ok((decode_best(row)?, row.get("rules")?));
        for (best, EnumText(mode)) in self.all(&query, [player_id.as_str()], decode)? {
            if let Some((ranking, place)) = self.place_of_game(&best.game_id)? {
                bests.push(RankedBest { mode, ranking, place, best });
            }
        }
        Ok(bests)
    }
}

fn decode_best(row: &Row<'_>) -> rusqlite::Result<BestScore> {
    Ok(BestScore { game_id: row.get::<_, String>("game_id")?.into(), score: row.get("score")? })
}
