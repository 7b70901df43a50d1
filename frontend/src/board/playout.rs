//! Moves that were never played, shown one after another: an escape, a trap or a forced kill.

use snake_shared::{
    engine::{Direction, Seed},
    wire::{RoomState, Step},
};

/// A long line goes faster, so that it ends within about this time.
const WHOLE_MS: f64 = 8000.0;
/// A turn of a match has several snakes to follow, so it is slower than a step.
const TURN_MS: f64 = 600.0;

#[derive(Debug)]
pub struct Playout {
    state: RoomState,
    /// A line that assumes no new food has none.
    seed: Option<Seed>,
    /// One move for each snake, turn after turn.
    moves: Vec<Direction>,
    played: usize,
    next_at: f64,
}

impl Playout {
    /// How long a step takes, unless there are very many.
    pub const STEP_MS: f64 = 200.0;

    pub fn new(from: &RoomState, seed: Option<Seed>, moves: Vec<Direction>, now: f64) -> Self {
        let mut playout = Self { state: from.clone(), seed, moves, played: 0, next_at: now };
        playout.next_at += playout.usual_step_ms();
        playout
    }

    pub fn state(&self) -> &RoomState {
        &self.state
    }

    /// The moves still to come.
    pub fn rest(&self) -> &[Direction] {
        &self.moves[self.played..]
    }

    pub fn step_ms(&self) -> f64 {
        let turns = self.moves.len() / self.state.position.snakes.len();
        self.usual_step_ms().min(WHOLE_MS / turns as f64)
    }

    pub fn advance(&mut self, now: f64) {
        if now >= self.next_at
            && let Some(moves) = self.rest().get(..self.state.position.snakes.len())
        {
            let step = Step { moves: moves.to_vec(), ..Step::default() };
            let position = &mut self.state.position;
            // The solver found these moves by the same rules, so none can be refused.
            let _ = match self.seed {
                Some(seed) => seed.play(position, &step.moves).map(drop),
                None => position.step(&step.moves),
            };
            self.state.record_step(&step);
            self.played += step.moves.len();
            self.next_at = now + self.step_ms();
        }
    }

    fn usual_step_ms(&self) -> f64 {
        if self.state.is_match() { TURN_MS } else { Self::STEP_MS }
    }
}
