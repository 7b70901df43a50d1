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

    /// A player's best score in each mode, by hand and with no help, on any board.
    pub fn unaided_bests(self, player_id: &PlayerId) -> Result<Vec<BestScore>, StoreError> {
        let query = format!(
            "SELECT game_id, score, rules FROM (
                 SELECT game_id, score, rules,
                     row_number() OVER (PARTITION BY rules ORDER BY score DESC, id) AS n
                 FROM {OWN_GAMES} AND is_unaided AND score > 0
             ) WHERE n = 1 ORDER BY rules"
        );
        self.all(&query, [player_id.as_str()], decode_best)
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
        for best in self.all(&query, [player_id.as_str()], decode_best)? {
            if let Some((ranking, place)) = self.place_of_game(&best.game_id)? {
                bests.push(RankedBest { ranking, place, best });
            }
        }
        Ok(bests)
    }
}

fn decode_best(row: &Row<'_>) -> rusqlite::Result<BestScore> {
    let EnumText(mode) = row.get("rules")?;
    Ok(BestScore {
        mode,
        game_id: row.get::<_, String>("game_id")?.into(),
        score: row.get("score")?,
    })
}
