//! What a player's games show besides its score.

use std::collections::BTreeMap;

use serde::Serialize;
use snake_shared::engine::FOOD_SCORE;
use snake_solver::review::Verdict;

use super::log::{Ending, GameLog};
use crate::stats::{frequencies, ratio};

#[derive(Serialize)]
pub struct GameMetrics {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps_per_food: Option<f64>,
    /// The lower bound on `steps_per_food` for the same foods.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shortest_per_food: Option<f64>,
    pub endings: BTreeMap<Ending, usize>,
    pub deaths: DeathCounts,
}

/// How many deaths had each verdict.
#[derive(Serialize)]
pub struct DeathCounts {
    pub blunder: usize,
    pub trapped: usize,
    pub unproved: usize,
    /// The depth of each trap, shallowest first.
    pub depths: Vec<u32>,
}

impl GameMetrics {
    pub fn of(games: &[GameLog]) -> Self {
        let total =
            |field: fn(&GameLog) -> u32| games.iter().map(field).map(f64::from).sum::<f64>();
        let foods = total(|game| game.score / FOOD_SCORE);
        let deaths = || games.iter().filter_map(|game| game.death.as_ref());
        let count = |verdict| deaths().filter(|death| death.review.verdict == verdict).count();
        let mut depths: Vec<u32> = deaths().filter_map(|death| death.depth).collect();
        depths.sort_unstable();
        Self {
            steps_per_food: ratio(total(|game| game.food_steps), foods),
            shortest_per_food: ratio(total(|game| game.shortest_steps), foods),
            endings: frequencies(games.iter().filter_map(|game| game.ending)),
            deaths: DeathCounts {
                blunder: count(Verdict::Blunder),
                trapped: count(Verdict::Trapped),
                unproved: count(Verdict::Unproved),
                depths,
            },
        }
    }
}
