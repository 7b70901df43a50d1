//! From a player's games to its figures.

use std::collections::BTreeMap;

use serde::Serialize;
use snake_shared::engine::FOOD_SCORE;
use snake_solver::review::Verdict;

use super::attempt::{Ending, GameLog};
use crate::contest::{counts, per};

#[derive(Serialize)]
pub struct Figures {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps_per_food: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shortest_per_food: Option<f64>,
    pub endings: BTreeMap<Ending, usize>,
    pub deaths: Deaths,
}

/// How many deaths had each verdict.
#[derive(Serialize)]
pub struct Deaths {
    pub blunder: usize,
    pub trapped: usize,
    pub unproved: usize,
    /// Of the traps, shallowest first.
    pub depths: Vec<u32>,
}

impl Figures {
    pub fn of(games: &[GameLog]) -> Self {
        let total = |part: fn(&GameLog) -> u32| games.iter().map(part).map(f64::from).sum::<f64>();
        let foods = total(|game| game.score / FOOD_SCORE);
        let deaths = || games.iter().filter_map(|game| game.death.as_ref());
        let count = |verdict| deaths().filter(|death| death.review.verdict == verdict).count();
        let mut depths = Vec::from_iter(deaths().filter_map(|death| death.depth));
        depths.sort_unstable();
        Self {
            steps_per_food: per(total(|game| game.food_steps), foods),
            shortest_per_food: per(total(|game| game.shortest_steps), foods),
            endings: counts(games.iter().filter_map(|game| game.ending)),
            deaths: Deaths {
                blunder: count(Verdict::Blunder),
                trapped: count(Verdict::Trapped),
                unproved: count(Verdict::Unproved),
                depths,
            },
        }
    }
}
