//! Someone's best scores by hand, of which each mode has one.

use serde::{Deserialize, Serialize};
use snake_shared::{engine::Ruleset, ids::GameId, wire::BestScore};

/// At most one score for each mode. Its JSON is a stored format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bests(Vec<BestScore>);

impl Bests {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The best score in `mode` and its game, or 0 if there is none.
    pub fn of(&self, mode: Ruleset) -> (u32, Option<&GameId>) {
        let best = self.0.iter().find(|best| best.mode == mode);
        best.map_or((0, None), |best| (best.score, Some(&best.game_id)))
    }

    /// Keeps `score` if it beats the best of its mode.
    pub fn record(&mut self, score: BestScore) {
        if score.score > self.of(score.mode).0 {
            self.0.retain(|best| best.mode != score.mode);
            self.0.push(score);
        }
    }
}
