//! The play from which puzzles' positions come.

use std::cmp::Reverse;

use snake_shared::engine::{Direction, Position, Rng, Seed};

use super::{
    moves::{self, Move},
    recipe::{Recipe, Solved},
};

/// A player who has begun to circle is replaced.
const MAX_TURNS: u32 = 1000;

/// A careful player, whose positions are tried against a recipe. The `careful` bot plays alike, but
/// is free to improve.
pub struct Player<'a> {
    pub recipe: &'a Recipe,
    pub seed: Seed,
    pub rng: &'a mut Rng,
}

impl Player<'_> {
    /// Plays until a position fits, or the game ends.
    ///
    /// It also tries each pocket that it passes by, since choices between tight spots arise there.
    pub fn play(&mut self, mut game: Position) -> Option<Solved> {
        while game.turn < MAX_TURNS {
            let moves = moves::of(&game);
            if let Some(solved) = self.recipe.follow(&game, &moves, self.seed) {
                return Some(solved);
            }
            let step = self.choose(&game, &moves)?;
            for other in moves.iter().filter(|it| it.direction != step) {
                if self.recipe.could_be_trap(other)
                    && let Some(solved) = self.play_in_pocket(game.clone(), other.direction)
                {
                    return Some(solved);
                }
            }
            self.seed.play(&mut game, &[step]).ok()?;
        }
        None
    }

    /// Plays from `step` on until a position fits, or the snake is dead or in the open again.
    fn play_in_pocket(&mut self, mut game: Position, mut step: Direction) -> Option<Solved> {
        while game.turn < MAX_TURNS {
            self.seed.play(&mut game, &[step]).ok()?;
            let moves = moves::of(&game);
            let solved = self.recipe.follow(&game, &moves, self.seed);
            if solved.is_some() || moves.iter().any(Move::has_ample_room) {
                return solved;
            }
            step = self.choose(&game, &moves)?;
        }
        None
    }

    /// Toward the food, among the moves with room for the body.
    fn choose(&mut self, game: &Position, moves: &[Move]) -> Option<Direction> {
        let (length, food) = (game.snakes[0].body.len(), *game.food.first()?);
        let merit = |it: &Move| {
            (it.room.min(length), Reverse(game.board.distance(it.cell, food)), self.rng.next_u64())
        };
        let merits = moves.iter().map(merit).zip(moves);
        merits.max_by_key(|&(merit, _)| merit).map(|(_, best)| best.direction)
    }
}
