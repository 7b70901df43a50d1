//! Reviews, and the memory of the latest ones.

use std::sync::Arc;

use snake_shared::{
    engine::Position,
    ids::GameId,
    record::{GameResult, Record},
};
use snake_solver::{history::History, review::Review};

use super::recent::Recent;

/// A few megabytes at most.
const KEPT_REVIEWS: usize = 1000;

/// A review, with what is needed to tell it.
pub struct ReviewedGame {
    pub review: Review,
    pub result: GameResult,
    /// The position on the last safe turn.
    pub position: Option<Position>,
    /// Over the shortest ways to the foods that were eaten. Absent for a match.
    pub wasted_steps: Option<u32>,
}

impl ReviewedGame {
    /// `None` if the game is still running.
    pub fn of(record: &Record) -> Option<Self> {
        let (review, history) = (Review::of(record)?, History::of(record));
        let last_safe = history.as_ref().zip(review.last_safe_turn);
        Some(Self {
            position: last_safe.and_then(|(history, turn)| history.position(turn)),
            wasted_steps: history.map(|it| it.meals().map(|meal| meal.wasted_steps).sum()),
            result: record.result,
            review,
        })
    }
}

/// Reviews by their games' ids. A finished game's moves never change.
pub type ReviewCache = Recent<GameId, Arc<ReviewedGame>, KEPT_REVIEWS>;
