//! A second implementation of the rules, built for searching.
//!
//! [`Position::step`](snake_shared::engine::Position::step) defines the rules, and property tests
//! hold [`Simulator::step`] equal to it. This one keeps sets of cells as bitboards, and allocates
//! nothing for a position. Like `Position::step`, it adds no food and no hazards.

mod bitboard;
mod grid;
mod moves;
mod simulator;
mod table;
mod territory;
#[cfg(test)]
mod tests;

pub use self::{
    bitboard::Bitboard,
    grid::{CellIndex, Grid},
    moves::{JointMove, MoveSet, Seats, sorted_directions},
    simulator::{MAX_PLIES, Node, Simulator, SnakeState, can_simulate},
    table::{Table, hash},
    territory::{Share, Territory},
};

/// The words of a bitboard for the largest board, 40×40.
pub const MAX_WORDS: usize = 25;

/// Evaluates `$body` with `$words` as a constant: a number of 64-bit words that holds one bit for
/// each cell of `$board`.
///
/// Each width is another copy of the search in the binary, so there are only three: for boards up
/// to 11×11, up to 20×20, and of any size.
macro_rules! with_words {
    ($board:expr, $words:ident => $body:expr) => {
        match $board.area().div_ceil(64) {
            ..=2 => {
                const $words: usize = 2;
                $body
            }
            3..=7 => {
                const $words: usize = 7;
                $body
            }
            _ => {
                const $words: usize = $crate::search::MAX_WORDS;
                $body
            }
        }
    };
}
pub(crate) use with_words;
