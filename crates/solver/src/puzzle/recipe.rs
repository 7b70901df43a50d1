//! Which position a puzzle is made of.

use std::{borrow::Cow, cmp::Ordering};

use snake_shared::engine::{Board, Cell, Direction, Position, Rng, Seed, Snake};

use super::moves::{self, Move};
use crate::prover::{self, Work};

/// What a puzzle is to be like. It is drawn so that a shortcut is as often wrong as right.
pub struct Recipe {
    depth: usize,
    /// The right move's room, against the most that a wrong one has.
    room: Ordering,
    /// Its distance to the food, against the least that a wrong one has.
    food_distance: Ordering,
    /// Whether it must be further from the tail than a wrong one, which is rare in play.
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
        let (room, food_distance) = (ordering(), ordering());
        Self { depth: depth as usize, room, food_distance, leaves_tail: rng.below(2) == 0 }
    }

    /// Whether a move leads into a pocket that is large enough for the depth.
    pub fn could_be_trap(&self, step: &Move) -> bool {
        step.room >= self.depth && !step.has_ample_room()
    }

    /// The puzzle of this snake with its food moved, if it makes one.
    ///
    /// A snake that is shut in on every side is also tried with its tail cut short, since it is
    /// rare in play for the tail to open just one of the pockets in time.
    pub fn follow(&self, game: &Position, moves: &[Move], seed: Seed) -> Option<Solved> {
        let (mut game, mut moves) = (Cow::Borrowed(game), Cow::Borrowed(moves));
        while moves.len() > 1 && moves.iter().any(|it| self.could_be_trap(it)) {
            let others = |right: usize| [&moves[..right], &moves[right + 1..]].concat();
            let solve = |right| self.solve(&game, moves[right], &others(right), seed);
            if let Some(solved) = (0..moves.len()).find_map(solve) {
                return Some(solved);
            }
            if moves.iter().any(Move::has_ample_room) {
                break;
            }
            game.to_mut().snakes[0].body.pop_back();
            moves = moves::of(&game).into();
        }
        None
    }

    fn solve(&self, game: &Position, right: Move, wrong: &[Move], seed: Seed) -> Option<Solved> {
        let roomiest = wrong.iter().max_by_key(|it| it.room)?;
        if !self.could_be_trap(roomiest) || right.room.cmp(&roomiest.room) != self.room {
            return None;
        }
        let tail = *game.snakes[0].body.back()?;
        if self.leaves_tail && compare_distances(&game.board, tail, right, wrong).is_le() {
            return None;
        }
        let snake = Snake { score: 0, ..game.snakes[0].clone() };
        let mut position = Position::new(game.rules, game.board.size(), vec![snake], Vec::new());
        let work = &mut Work::new(usize::MAX);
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
        cells.retain(|&food| self.suits(&game.board, food, right, wrong));
        position.food.push(Rng::new(seed.get()).pick(&cells)?);
        let escape = prover::escape_for_any_seed(&position, work)?;
        Some(Solved { position, escape, traps })
    }

    /// No move eats it, so that the answer does not depend on where the next food comes.
    fn suits(&self, board: &Board, food: Cell, right: Move, wrong: &[Move]) -> bool {
        let is_eaten = wrong.iter().chain([&right]).any(|it| it.cell == food);
        !is_eaten && compare_distances(board, food, right, wrong) == self.food_distance
    }
}

/// The right move's distance to `cell`, against the least that a wrong one has.
fn compare_distances(board: &Board, cell: Cell, right: Move, wrong: &[Move]) -> Ordering {
    let distance = |step: &Move| board.distance(step.cell, cell);
    Some(distance(&right)).cmp(&wrong.iter().map(distance).min())
}
