//! Playing games in order to find positions for puzzles.

use std::cmp::Reverse;

use snake_shared::engine::{Direction, Position, Rng, Seed};

use super::{
    moves::{self, Move},
    recipe::{Recipe, Solved},
};

/// A game is abandoned after this many turns, because the snake has probably begun to circle.
const MAX_TURNS: u32 = 1000;

/// Plays carefully, and tests each position against a recipe.
///
/// The `careful` bot plays in much the same way. It is not used here, because a change to it would
/// then change the puzzles.
pub struct Explorer<'a> {
    pub recipe: &'a Recipe,
    pub seed: Seed,
    pub rng: &'a mut Rng,
}

impl Explorer<'_> {
    /// Plays until a position fits, or the game ends.
    ///
    /// It also tries each pocket that it passes by, since choices between tight spots arise there.
    pub fn play(&mut self, mut position: Position) -> Option<Solved> {
        while position.turn < MAX_TURNS {
            let moves = moves::of(&position);
            if let Some(solved) = self.recipe.try_position(&position, &moves, self.seed) {
                return Some(solved);
            }
            let step = self.choose(&position, &moves)?;
            for other in moves.iter().filter(|it| it.direction != step) {
                if self.recipe.could_be_trap(other)
                    && let Some(solved) = self.play_in_pocket(position.clone(), other.direction)
                {
                    return Some(solved);
                }
            }
            self.seed.play(&mut position, &[step]).ok()?;
        }
        None
    }

    /// Plays from `step` on until a position fits, or the snake is dead or in the open again.
    fn play_in_pocket(&mut self, mut position: Position, mut step: Direction) -> Option<Solved> {
        while position.turn < MAX_TURNS {
            self.seed.play(&mut position, &[step]).ok()?;
            let moves = moves::of(&position);
            let solved = self.recipe.try_position(&position, &moves, self.seed);
            if solved.is_some() || moves.iter().any(Move::has_ample_room) {
                return solved;
            }
            step = self.choose(&position, &moves)?;
        }
        None
    }

    /// Chooses the move nearest to the food, among those that leave room for the body.
    fn choose(&mut self, position: &Position, moves: &[Move]) -> Option<Direction> {
        let length = position.snakes[0].body.len();
        let food = *position.food.first()?;
        let merit = |it: &Move| {
            (
                it.room.min(length),
                Reverse(position.board.distance(it.cell, food)),
                self.rng.next_u64(),
            )
        };
        let merits = moves.iter().map(merit).zip(moves);
        merits.max_by_key(|&(merit, _)| merit).map(|(_, best)| best.direction)
    }
}
