//! What the page works out about a finished classic game.

use std::{ops::RangeInclusive, rc::Rc};

use snake_shared::{
    engine::{Position, Seed},
    record::Record,
};
use snake_solver::{
    history::{History, Meal},
    review::Review,
};

#[derive(Debug)]
pub struct Study {
    pub review: Review,
    pub timeline: Rc<Timeline>,
    pub seed: Seed,
    history: History,
}

/// What the strip along the scrub bar shows.
#[derive(Debug, PartialEq, Eq)]
pub struct Timeline {
    pub turns: RangeInclusive<u32>,
    pub meals: Vec<Meal>,
    pub last_safe_turn: Option<u32>,
    pub lost_turn: Option<u32>,
}

impl Study {
    /// `None` for a match, and for a game that is still running.
    pub fn of(record: &Record) -> Option<Self> {
        let (seed, history, review) = (record.seed?, History::of(record)?, Review::of(record)?);
        let timeline = Rc::new(Timeline {
            turns: record.start.turn..=record.result.turn,
            meals: history.meals().collect(),
            last_safe_turn: review.last_safe_turn,
            lost_turn: review.lost_turn,
        });
        Some(Self { review, timeline, seed, history })
    }

    /// Where a second try starts from `turn`. From the very end, that is before the mistake.
    pub fn position_to_retry(&self, turn: u32) -> Option<Position> {
        let (last, end) = (*self.history.turns().end(), *self.timeline.turns.end());
        let fallback = self.review.last_safe_turn.unwrap_or(last);
        self.history.position(if turn < end { turn } else { fallback })
    }
}
