//! Moves as a results file keeps them: a letter for each.

use snake_shared::engine::Direction;

pub fn directions(letters: &str) -> impl Iterator<Item = Direction> {
    letters.chars().filter_map(Direction::from_letter)
}
