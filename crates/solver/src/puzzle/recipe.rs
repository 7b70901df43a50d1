//! Deciding whether a position makes a good puzzle.

use std::{borrow::Cow, cmp::Ordering};

use snake_shared::engine::{Board, Cell, Direction, Position, Rng, Seed, Snake};

use super::moves::{self, Move};
use crate::{prover, work::WorkBudget};

/// The requirements for one puzzle. They are drawn at random, so that over many puzzles a heuristic
/// such as "head for the food" is wrong as often as it is right.
pub struct Recipe {
    depth: usize,
    /// How the right move's room must compare with that of the roomiest wrong move.
    room: Ordering,
    /// How the right move's distance to the food must compare with that of the nearest wrong move.
    food_distance: Ordering,
    /// Whether the right move must lead further from the tail than a wrong one, which is rare in
    /// play.
    leaves_tail: bool,
}

/// A position that fits a recipe, with the proof of each move.
pub struct Solved {
    pub position: Position,
    pub escape: Vec<Direction>,
    pub traps: Vec<Vec<Direction>>,
}

impl Recipe {
    pub fn draw(depth: u32, rng: &mut Rng) -> Self {
        let mut ordering = || rng.below(3).cmp(&1);
        let room = ordering();
        let food_distance = ordering();
        Self { depth: depth as usize, room, food_distance, leaves_tail: rng.below(2) == 0 }
    }

    /// Whether a move leads into a pocket that is large enough for the depth.
    pub fn could_be_trap(&self, step: &Move) -> bool {
        step.room >= self.depth && !step.has_ample_room()
    }

    /// Tries to make a puzzle from this snake by moving the food.
    ///
    /// A snake that is shut in on every side is also tried with its tail cut short, since it is
    /// rare in play for the tail to open just one of the pockets in time.
    pub fn try_position(&self, played: &Position, moves: &[Move], seed: Seed) -> Option<Solved> {
        let mut played = Cow::Borrowed(played);
        let mut moves = Cow::Borrowed(moves);
        while moves.len() > 1 && moves.iter().any(|it| self.could_be_trap(it)) {
            let others = |right: usize| [&moves[..right], &moves[right + 1..]].concat();
            let solve = |right| self.solve(&played, moves[right], &others(right), seed);
            if let Some(solved) = (0..moves.len()).find_map(solve) {
                return Some(solved);
            }
            if moves.iter().any(Move::has_ample_room) {
                break;
            }
            played.to_mut().snakes[0].body.pop_back();
            moves = moves::of(&played).into();
        }
        None
    }

    fn solve(&self, played: &Position, right: Move, wrong: &[Move], seed: Seed) -> Option<Solved> {
        let roomiest = wrong.iter().max_by_key(|it| it.room)?;
        if !self.could_be_trap(roomiest) || right.room.cmp(&roomiest.room) != self.room {
            return None;
        }
        let tail = *played.snakes[0].body.back()?;
        if self.leaves_tail && compare_distances(&played.board, tail, right, wrong).is_le() {
            return None;
        }
        let snake = Snake { score: 0, ..played.snakes[0].clone() };
        let mut position =
            Position::new(played.rules, played.board.size(), vec![snake], Vec::new());
        let work = &mut WorkBudget::new(usize::MAX);
        let after = |it: &Move| {
            let mut next = position.clone();
            next.step(&[it.direction]).ok().map(|()| next)
        };
        let trap = |it: &Move| {
            Some([vec![it.direction], prover::longest_trapped_walk(&after(it)?, work)?].concat())
        };
        let traps: Vec<_> = wrong.iter().map(trap).collect::<Option<_>>()?;
        if traps.iter().map(Vec::len).max()? != self.depth {
            return None;
        }
        let mut cells = position.free_cells();
        cells.retain(|&food| self.suits(&played.board, food, right, wrong));
        position.food.push(Rng::new(seed.get()).pick(&cells)?);
        let escape = prover::escape_for_any_seed(&position, work)?;
        Some(Solved { position, escape, traps })
    }

    /// Whether the food may go on this cell. No first move may eat it, so that the answer does not
    /// depend on where the next food appears.
    fn suits(&self, board: &Board, food: Cell, right: Move, wrong: &[Move]) -> bool {
        let is_eaten = wrong.iter().chain([&right]).any(|it| it.cell == food);
        !is_eaten && compare_distances(board, food, right, wrong) == self.food_distance
    }
}

/// Compares the right move's distance to `cell` with that of the nearest wrong move.
fn compare_distances(board: &Board, cell: Cell, right: Move, wrong: &[Move]) -> Ordering {
    let distance = |step: &Move| board.distance(step.cell, cell);
    Some(distance(&right)).cmp(&wrong.iter().map(distance).min())
}
