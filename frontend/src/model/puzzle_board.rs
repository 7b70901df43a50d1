//! One puzzle on the board: before its answer, and as that plays out.

use snake_shared::{engine::Direction, wire::RoomState};
use snake_solver::puzzle::Puzzle;

use super::playout::Playout;
use crate::live::running_state;

#[derive(Debug)]
pub struct PuzzleBoard {
    pub puzzle: Puzzle,
    pub counts_for_streak: bool,
    /// The move that was chosen.
    pub answer: Option<Direction>,
    /// The trap that it led to, or the escape.
    pub playout: Option<Playout>,
    /// Whether the playout is the escape.
    pub shows_escape: bool,
    start: RoomState,
}

impl PuzzleBoard {
    pub fn new(number: u32, counts_for_streak: bool) -> Self {
        let puzzle = Puzzle::numbered(number);
        let start = running_state(format!("puzzle {number}").into(), puzzle.position.clone());
        Self { puzzle, counts_for_streak, answer: None, playout: None, shows_escape: false, start }
    }

    pub fn state(&self) -> &RoomState {
        self.playout.as_ref().map_or(&self.start, Playout::state)
    }

    /// The moves that can still be chosen.
    pub fn choices(&self) -> Vec<Direction> {
        if self.answer.is_none() { self.start.position.safe_moves(0) } else { Vec::new() }
    }

    /// Once it is answered.
    pub fn is_solved(&self) -> Option<bool> {
        self.answer.map(|answer| answer == self.puzzle.answer())
    }

    /// The longest that a wrong answer lasts.
    pub fn trap(&self) -> Option<&Vec<Direction>> {
        self.puzzle.traps.iter().find(|trap| trap.first() == self.answer.as_ref())
    }

    pub fn choose(&mut self, answer: Direction, now: f64) {
        self.answer = Some(answer);
        match self.trap() {
            // At a trap's end any step is fatal, so it goes straight on.
            Some(trap) => self.play(trap.iter().chain(trap.last()).copied().collect(), now),
            None => self.play_escape(now),
        }
    }

    pub fn play_escape(&mut self, now: f64) {
        self.shows_escape = true;
        self.play(self.puzzle.escape.clone(), now);
    }

    fn play(&mut self, moves: Vec<Direction>, now: f64) {
        self.playout = Some(Playout::new(&self.start, self.puzzle.seed, moves, now));
    }
}
