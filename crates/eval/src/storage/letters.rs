//! Moves as `results.json` stores them: a string with one of `U`, `D`, `L` and `R` for each.

use snake_shared::engine::Direction;

/// The moves in `letters`. Any other character is skipped.
pub fn directions(letters: &str) -> impl Iterator<Item = Direction> {
    letters.chars().filter_map(Direction::from_letter)
}
