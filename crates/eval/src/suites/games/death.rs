//! Why a snake died, as the prover of game reviews finds it.

use serde::Serialize;
use snake_shared::{
    engine::Position,
    record::{self, GameResult, Record},
    wire::{Note, Step},
};
use snake_solver::review::{Review, Verdict};

use super::log::GameLog;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DeathReview {
    #[serde(flatten)]
    pub review: Review,
    /// For a trap, the most steps that the snake could make from the losing move on, including that
    /// move. A puzzle's depth is counted in the same way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
}

impl DeathReview {
    /// Reviews a game that has ended in a death. Returns `None` if its moves do not end the game.
    pub fn of(log: &GameLog, start: Position) -> Option<Self> {
        let review = Review::of(&export(log, start)?)?;
        let depth = match review.verdict {
            Verdict::Trapped => review.survives.map(|steps| steps + 1),
            _ => None,
        };
        Some(Self { review, depth })
    }

    /// The first turn for which the model's reason bears on the death.
    pub fn first_relevant_turn(&self) -> Option<u32> {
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

/// The game in the export format, which is what the prover reads. A baseline's game was never on a
/// relay, so it is named for its seed.
fn export(log: &GameLog, start: Position) -> Option<Record> {
    let mut position = start.clone();
    let mut turns = Vec::new();
    for direction in log.directions() {
        let reason = log.reasons.get(&position.turn);
        let notes = reason.iter().map(|&text| Note { snake: 0, text: text.clone() }).collect();
        let food = log.seed.play(&mut position, &[direction]).ok()?;
        turns.push(Step { moves: vec![direction], food, notes, ..Step::default() });
    }
    Some(Record {
        event: None,
        format: record::FORMAT.into(),
        version: record::VERSION,
        game_id: log.game_id.clone().unwrap_or_else(|| format!("seed-{}", log.seed).into()),
        room: "eval".into(),
        started_at: 0,
        seed: Some(log.seed),
        seed_chosen: true,
        players: Vec::new(),
        customizations: Vec::new(),
        move_timeout_ms: None,
        log: None,
        result: GameResult::of(&position),
        start,
        turns,
    })
}
