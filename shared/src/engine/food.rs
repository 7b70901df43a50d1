//! Where and when food appears.
//!
//! Saved games are replayed from their seed, so a rule here must never change its output.

use super::{FOOD_SCORE, Position, Seed};

/// How a ruleset places food.
#[derive(Clone, Copy)]
pub enum FoodRule {
    /// A new food appears when the last one is eaten. The draw depends on how many have been eaten
    /// and not on the turn, so players who share a seed meet nearly the same food on any route.
    OneAtATime,
    /// A new food appears when none is left, and otherwise on this percentage of turns.
    Scattered { extra_percent: usize },
    /// No food appears.
    Never,
}

impl FoodRule {
    /// Adds a food on a random free cell if one is due. Returns whether it added one.
    pub(super) fn place(self, seed: Seed, position: &mut Position) -> bool {
        let mut rng = seed.stream(match self {
            Self::OneAtATime => position.score() / FOOD_SCORE,
            Self::Scattered { .. } => position.turn,
            Self::Never => return false,
        });
        let is_due = position.food.is_empty()
            || matches!(self, Self::Scattered { extra_percent } if rng.below(100) < extra_percent);
        let cell = if is_due { rng.pick(&position.free_cells()) } else { None };
        position.food.extend(cell);
        cell.is_some()
    }

    /// The most food that there can be one turn after there was `count`.
    pub fn max_after_turn(self, count: usize) -> usize {
        match self {
            Self::OneAtATime => 1,
            Self::Scattered { .. } => count + 1,
            Self::Never => count,
        }
    }
}
