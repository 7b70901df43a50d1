//! One game of a report, in the form that `replay.js` plays back.

use std::collections::BTreeMap;

use serde::Serialize;
use snake_render::{Flipbook, Marks, Timeline};
use snake_shared::engine::{Direction, Position, Seed};

/// A game's pictures, and the captions that go with them.
#[derive(Serialize)]
pub struct Replay {
    title: String,
    /// A sentence about how the game ended.
    pub verdict: String,
    steps: u32,
    /// The score of a classic game. A match has none.
    score: Timeline<u32>,
    /// What the players said, by the step from which they made the move.
    pub words: BTreeMap<u32, String>,
    /// The step that decided the game, on which the replay opens.
    decisive_step: Option<u32>,
    pub flipbook: Flipbook,
}

impl Replay {
    /// Plays `turns` from `position`, which must be on turn 0. Each has a move for every snake.
    ///
    /// # Errors
    ///
    /// Fails if the rules do not allow one of the turns.
    pub fn of(
        title: String,
        mut position: Position,
        seed: Seed,
        turns: impl Iterator<Item = Vec<Direction>>,
    ) -> anyhow::Result<Self> {
        let mut flipbook = Flipbook::new(&position);
        let mut score = Timeline::default();
        let mut record_score = |position: &Position| {
            if position.rules.is_classic() {
                score.record(position.turn, position.score());
            }
        };
        record_score(&position);
        for moves in turns {
            seed.play(&mut position, &moves)?;
            flipbook.push(&position);
            record_score(&position);
        }
        Ok(Self {
            title,
            verdict: String::new(),
            steps: position.turn,
            score,
            words: BTreeMap::new(),
            decisive_step: None,
            flipbook,
        })
    }

    /// Opens the replay on `position`, with the `mistake` that was made there and the `escape`.
    pub fn mark(&mut self, position: &Position, mistake: Option<Direction>, escape: &[Direction]) {
        let marks = Marks { mistake, escape: escape.to_vec(), ..Marks::default() };
        self.flipbook.mark(position, &marks);
        self.decisive_step = Some(position.turn);
    }
}
