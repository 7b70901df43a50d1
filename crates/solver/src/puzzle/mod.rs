//! Numbered puzzles: positions in which exactly one move survives.
//!
//! A number must give the same puzzle in every release, so nothing here may change its output.
//! The prover runs without a work limit, so making it faster or slower cannot change a puzzle.

mod explorer;
mod moves;
mod recipe;

use serde::{Deserialize, Serialize};
use snake_shared::engine::{Direction, Position, Rng, Seed, Size};

use self::{
    explorer::Explorer,
    recipe::{Recipe, Solved},
};

/// The highest number. It fits the integers of every language and schema.
pub const LAST_NUMBER: u32 = i32::MAX as u32;
/// Depths rise by one from each number to the next, and begin again at each multiple of this.
pub const DEPTHS: u32 = 20;
const LEAST_DEPTH: u32 = 2;
/// The side of every puzzle's board.
pub const SIDE: i64 = 10;
/// After this many games a new recipe is drawn, because some would take seconds to meet.
const GAMES_PER_RECIPE: usize = 10;

/// A position with two or three moves that do not die at once, of which all but one are lost.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Puzzle {
    pub number: u32,
    /// The position to solve, on turn 0 and with a score of 0.
    pub position: Position,
    /// The seed of a game that continues from the position.
    pub seed: Seed,
    /// The right move, followed by moves that reach a safe position.
    pub escape: Vec<Direction>,
    /// Each wrong move, followed by the moves that last longest after it.
    pub traps: Vec<Vec<Direction>>,
}

impl Puzzle {
    /// Generates the puzzle that has this number. It takes about 30 ms, and at worst under a
    /// second.
    pub fn numbered(number: u32) -> Self {
        let mut rng = Rng::new(number.into());
        let size = Size::new(SIDE, SIDE).unwrap_or(Size::STANDARD);
        loop {
            let recipe = Recipe::draw(depth_of(number), &mut rng);
            for _ in 0..GAMES_PER_RECIPE {
                let seed = Seed::from_bits(rng.next_u64());
                let solved =
                    Explorer { recipe: &recipe, seed, rng: &mut rng }.play(seed.classic(size));
                if let Some(Solved { position, escape, traps }) = solved {
                    return Self { number, position, seed, escape, traps };
                }
            }
        }
    }

    pub fn answer(&self) -> Direction {
        self.escape[0]
    }

    /// The most steps that a wrong answer can last, that move included.
    pub fn depth(&self) -> u32 {
        self.traps.iter().map(Vec::len).max().unwrap_or(0) as u32
    }
}

/// The depth that the puzzle of this number has.
pub const fn depth_of(number: u32) -> u32 {
    LEAST_DEPTH + number % DEPTHS
}
