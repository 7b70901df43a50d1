//! Why a snake died, as the review's prover finds it.

use std::collections::BTreeMap;

use serde::Serialize;
use snake_shared::{
    engine::{Seed, Size},
    record::{self, GameResult, Record},
    wire::{Note, Step},
};
use snake_solver::review::{Review, Verdict};

use crate::contest::letters;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Death {
    #[serde(flatten)]
    pub review: Review,
    /// Of a trap, as of a puzzle: the most steps that the losing move could last, itself included.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
}

impl Death {
    /// Reviews the game that `moves` lose. `words` are by the turn that was moved from.
    pub fn of(seed: Seed, size: Size, moves: &str, words: &BTreeMap<u32, String>) -> Option<Self> {
        let (start, mut game) = (seed.classic(size), seed.classic(size));
        let step = |direction| {
            let note = words.get(&game.turn).map(|text| Note { snake: 0, text: text.clone() });
            let food = seed.play(&mut game, &[direction]).ok()?;
            Some(Step {
                moves: vec![direction],
                food,
                notes: Vec::from_iter(note),
                ..Step::default()
            })
        };
        let turns = letters::directions(moves).map(step).collect::<Option<_>>()?;
        let review = Review::of(&Record {
            format: record::FORMAT.into(),
            version: record::VERSION,
            game_id: "".into(),
            room: String::new(),
            started_at: 0,
            seed: Some(seed),
            seed_chosen: true,
            players: Vec::new(),
            result: GameResult::of(&game),
            start,
            turns,
        })?;
        let depth = review.survives.filter(|_| review.verdict == Verdict::Trapped);
        Some(Self { depth: depth.map(|steps| steps + 1), review })
    }

    /// The first turn whose words bear on it.
    pub fn first_turn_of_note(&self) -> Option<u32> {
        let Review { note_turn, last_safe_turn, lost_turn, .. } = self.review;
        note_turn.or(last_safe_turn).or(lost_turn)
    }

    pub fn label(&self) -> String {
        match (self.review.verdict, self.depth) {
            (Verdict::Blunder, _) => "blunder".into(),
            (Verdict::Trapped, Some(depth)) => format!("trapped, depth {depth}"),
            (Verdict::Trapped, None) => "trapped".into(),
            _ => "unproved".into(),
        }
    }
}
