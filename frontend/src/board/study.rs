//! What the page knows about a finished game, once its worker has analysed it.

use std::{ops::RangeInclusive, rc::Rc};

use snake_analyst::{Analysis, Estimate};
use snake_shared::record::Record;
use snake_solver::{
    history::Meal,
    review::{Elimination, Review, Verdict},
};

#[derive(Debug)]
pub struct Study {
    pub review: Review,
    pub timeline: Rc<Timeline>,
    /// The snake of a match whose death the board marks.
    chosen: Option<usize>,
}

/// What the strip along the scrub bar shows, and the graph of a match.
#[derive(Debug, PartialEq, Eq)]
pub struct Timeline {
    pub turns: RangeInclusive<u32>,
    pub meals: Vec<Meal>,
    /// The last safe turn of each snake that has one.
    pub last_safe_turns: Vec<u32>,
    pub lost_turn: Option<u32>,
    pub estimates: Vec<Estimate>,
}

impl Study {
    /// Chooses a snake whose mistake was on `turn`, so that a link to that turn leads to it.
    pub fn new(record: &Record, analysis: Analysis, turn: u32, own_snake: Option<usize>) -> Self {
        let Analysis { review, meals, estimates } = analysis;
        let of_deaths = review.deaths.iter().filter_map(|death| death.last_safe_turn);
        let timeline = Rc::new(Timeline {
            turns: record.start.turn..=record.result.turn,
            meals,
            last_safe_turns: of_deaths.chain(review.last_safe_turn).collect(),
            lost_turn: review.lost_turn,
            estimates,
        });
        let main = review.main_death(&record.players, own_snake, Some(turn));
        let chosen = main.map(|death| death.snake);
        Self { review, timeline, chosen }
    }

    /// The death that the board marks, in a match.
    pub fn death(&self) -> Option<&Elimination> {
        self.review.death_of(self.chosen?)
    }

    pub fn choose(&mut self, snake: usize) {
        self.chosen = Some(snake);
    }

    /// The turn that the review points at.
    pub fn turn_of_mistake(&self) -> Option<u32> {
        self.death().map(Elimination::turn_to_retry).or(self.review.last_safe_turn)
    }
}

/// Whether `review` has anything to say, which it has only of a game that someone lost.
pub fn has_findings(review: &Review) -> bool {
    review.verdict != Verdict::None || review.lost_turn.is_some() || !review.deaths.is_empty()
}
