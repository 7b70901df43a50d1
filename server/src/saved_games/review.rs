//! A finished game's review, with the facts that are needed to explain it.

use snake_shared::{
    engine::Position,
    record::{GameResult, Record},
};
use snake_solver::{
    history::History,
    review::{Elimination, Review},
};

/// A review, with the facts about its game that are needed to explain it.
pub struct ReviewedGame {
    pub review: Review,
    pub result: GameResult,
    /// The position on the last safe turn.
    pub position: Option<Position>,
    /// For each death of a match, the positions on its last safe turn and on the next.
    pub positions_of_deaths: Vec<Option<[Position; 2]>>,
    /// The steps taken beyond the shortest paths to the foods that were eaten. A match has none.
    pub wasted_steps: Option<u32>,
}

impl ReviewedGame {
    /// Reviews `record`, or returns `None` if the game is still running.
    pub fn of(record: &Record) -> Option<Self> {
        let review = Review::of(record)?;
        let history = History::of(record);
        let last_safe = history.as_ref().zip(review.last_safe_turn);
        let position = last_safe.and_then(|(history, turn)| history.position(turn));
        let wasted_steps =
            history.map(|history| history.meals().map(|meal| meal.wasted_steps).sum());
        let position_of = |death: &Elimination| {
            let turn = death.last_safe_turn?;
            Some([record.state_on(turn)?.position, record.state_on(turn + 1)?.position])
        };
        let positions_of_deaths = review.deaths.iter().map(position_of).collect();
        Some(Self { review, result: record.result, position, positions_of_deaths, wasted_steps })
    }
}
