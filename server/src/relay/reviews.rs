//! Reviews, and the memory of the latest ones.

use std::{collections::VecDeque, sync::Arc};

use parking_lot::Mutex;
use snake_shared::{
    engine::Game,
    history::History,
    record::{Outcome, Record},
    review::Review,
};

/// A few megabytes at most.
const KEPT_REVIEWS: usize = 1000;

/// A review, with what is needed to tell it.
pub struct ReviewedGame {
    pub review: Review,
    pub result: Outcome,
    /// The position on the last safe turn.
    pub position: Option<Game>,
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

/// Reviews by their games' ids, newest first. A finished game's moves never change.
#[derive(Clone, Default)]
pub struct ReviewCache(Arc<Mutex<VecDeque<Entry>>>);

type Entry = (String, Arc<ReviewedGame>);

impl ReviewCache {
    pub fn get(&self, game_id: &str) -> Option<Arc<ReviewedGame>> {
        self.0.lock().iter().find(|(id, _)| id == game_id).map(|(_, game)| Arc::clone(game))
    }

    pub fn add(&self, game_id: String, game: ReviewedGame) -> Arc<ReviewedGame> {
        let (game, mut entries) = (Arc::new(game), self.0.lock());
        entries.truncate(KEPT_REVIEWS - 1);
        entries.push_front((game_id, Arc::clone(&game)));
        game
    }
}
