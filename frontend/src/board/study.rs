//! What the page works out about a finished classic game.

use std::{ops::RangeInclusive, rc::Rc};

use snake_shared::{
    engine::{Position, Seed},
    record::Record,
};
use snake_solver::{
    history::{History, Meal},
    review::{Review, Verdict},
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
    /// Returns `None` for a match, and for a game that is still running.
    pub fn of(record: &Record) -> Option<Self> {
        let seed = record.seed?;
        let history = History::of(record)?;
        let review = Review::of(record)?;
        let timeline = Rc::new(Timeline {
            turns: record.start.turn..=record.result.turn,
            meals: history.meals().collect(),
            last_safe_turn: review.last_safe_turn,
            lost_turn: review.lost_turn,
        });
        Some(Self { review, timeline, seed, history })
    }

    /// The position in which a second try from `turn` starts. From the game's very end, it starts
    /// on the last safe turn.
    pub fn position_to_retry(&self, turn: u32) -> Option<Position> {
        if turn < *self.timeline.turns.end() {
            return self.history.position(turn);
        }
        self.history.position(self.review.last_safe_turn.unwrap_or(*self.history.turns().end()))
    }
}

/// Whether `review` has anything to say, which it has only of a game that was lost.
pub fn has_findings(review: &Review) -> bool {
    review.verdict != Verdict::None || review.lost_turn.is_some()
}
