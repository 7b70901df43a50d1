//! Moves that were never played, shown one after another: an escape, or a trap.

use snake_shared::{
    engine::{Direction, Seed},
    wire::{RoomState, Step},
};

const STEP_MS: f64 = 200.0;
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
    pub fn new(from: &RoomState, seed: Seed, moves: Vec<Direction>, now: f64) -> Self {
        Self { state: from.clone(), seed, moves, played: 0, next_at: now + STEP_MS }
    }

    pub fn state(&self) -> &RoomState {
        &self.state
    }

    /// The moves still to come.
    pub fn rest(&self) -> &[Direction] {
        &self.moves[self.played..]
    }

    pub fn step_ms(&self) -> f64 {
        STEP_MS.min(WHOLE_MS / self.moves.len() as f64)
    }

    pub fn advance(&mut self, now: f64) {
        if let Some(&direction) = self.rest().first().filter(|_| now >= self.next_at) {
            let step = Step { moves: vec![direction], ..Step::default() };
            _ = self.seed.play(&mut self.state.position, &step.moves);
            self.state.record_step(&step);
            (self.played, self.next_at) = (self.played + 1, now + self.step_ms());
        }
    }
}
