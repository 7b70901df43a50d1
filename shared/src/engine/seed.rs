//! The seed, which decides everything that is left to chance in a game.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Cell, Direction, MoveError, Position, Rng, Size};

/// The numbers of the streams for terrain. Food takes a stream for each turn or meal, from 0 up.
pub(super) const WALL_STREAM: u32 = u32::MAX;
pub(super) const HAZARD_STREAM: u32 = u32::MAX - 1;

/// The number that decides a game's start, food and terrain. It fits a JavaScript number exactly.
///
/// Whoever knows it can predict the food, so the relay keeps it secret until the game is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u64")]
pub struct Seed(u64);

impl Seed {
    pub const MAX: u64 = (1 << 53) - 1;

    /// The seed made of the low 53 of `bits`.
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits & Self::MAX)
    }

    pub const fn get(self) -> u64 {
        self.0
    }

    /// The first position of a game under [`Ruleset::CLASSIC`](super::Ruleset::CLASSIC), which fits
    /// every size.
    pub fn classic(self, size: Size) -> Position {
        let mut position = Position::classic(size);
        position.rules.food_rule().place(self, &mut position);
        position
    }

    /// Plays one turn and places any new food and hazards. Returns all the food if it has changed.
    ///
    /// # Errors
    ///
    /// Fails as [`Position::step`] does.
    pub fn play(
        self,
        position: &mut Position,
        moves: &[Direction],
    ) -> Result<Option<Vec<Cell>>, MoveError> {
        let before = position.food.len();
        position.step(moves)?;
        position.rules.hazard_rule().place(self, position);
        let was_eaten = position.food.len() != before;
        let was_placed = !position.is_over() && position.rules.food_rule().place(self, position);
        Ok((was_eaten || was_placed).then(|| position.food.clone()))
    }

    /// An independent generator for each `number`. Its state is that output, counted from 0, of
    /// the generator whose state is the seed.
    pub(super) fn stream(self, number: u32) -> Rng {
        let mut parent = Rng::new(self.0);
        parent.skip(number.into());
        Rng::new(parent.next_u64())
    }
}

impl TryFrom<u64> for Seed {
    type Error = &'static str;

    fn try_from(value: u64) -> Result<Self, Self::Error> {
        (value <= Self::MAX).then_some(Self(value)).ok_or("a seed is from 0 to 9007199254740991")
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
