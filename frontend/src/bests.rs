//! Someone's best scores by hand, of which each mode has one.

use serde::{Deserialize, Serialize};
use snake_shared::{engine::Ruleset, wire::BestScore};

/// At most one score for each mode. Its JSON is a stored format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bests(Vec<BestScore>);

impl Bests {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn of(&self, mode: Ruleset) -> Option<&BestScore> {
        self.0.iter().find(|best| best.mode == mode)
    }

    /// Keeps `score` if it beats the best of its mode.
    pub fn record(&mut self, score: BestScore) {
        if score.score > self.of(score.mode).map_or(0, |best| best.score) {
            self.0.retain(|best| best.mode != score.mode);
            self.0.push(score);
        }
    }
}
