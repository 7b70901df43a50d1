//! Moves that were never played, shown one after another: an escape, or a trap.

use snake_shared::{
    engine::{Direction, Seed},
    wire::{RoomState, Step},
};

/// A long escape goes faster, so that it ends within about this time.
const WHOLE_MS: f64 = 8000.0;

#[derive(Debug)]
pub struct Playout {
    state: RoomState,
    seed: Seed,
    moves: Vec<Direction>,
    played: usize,
    next_at: f64,
}

impl Playout {
    /// How long a step takes, unless there are very many.
    pub const STEP_MS: f64 = 200.0;

    pub fn new(from: &RoomState, seed: Seed, moves: Vec<Direction>, now: f64) -> Self {
        Self { state: from.clone(), seed, moves, played: 0, next_at: now + Self::STEP_MS }
    }

    pub fn state(&self) -> &RoomState {
        &self.state
    }

    /// The moves still to come.
    pub fn rest(&self) -> &[Direction] {
        &self.moves[self.played..]
    }

    pub fn step_ms(&self) -> f64 {
        Self::STEP_MS.min(WHOLE_MS / self.moves.len() as f64)
    }

    pub fn advance(&mut self, now: f64) {
        if now >= self.next_at
            && let Some(&direction) = self.rest().first()
        {
            let step = Step { moves: vec![direction], ..Step::default() };
            // The solver found these moves by the same rules, so none can be refused.
            let _ = self.seed.play(&mut self.state.position, &step.moves);
            self.state.record_step(&step);
            self.played += 1;
            self.next_at = now + self.step_ms();
        }
    }
}
