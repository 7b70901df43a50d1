//! Moves as a results file keeps them: `U`, `D`, `L` or `R` for each.

use snake_shared::engine::Direction;

pub fn of(direction: Direction) -> char {
    match direction {
        Direction::Up => 'U',
        Direction::Down => 'D',
        Direction::Left => 'L',
        Direction::Right => 'R',
    }
}

pub fn directions(letters: &str) -> impl Iterator<Item = Direction> {
    let named = |letter| Direction::ALL.into_iter().find(|&direction| of(direction) == letter);
    letters.chars().filter_map(named)
}
