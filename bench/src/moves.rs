//! The moves that the load client plays.

use snake_shared::engine::Direction;

/// The move that makes `turn` when a new snake circles a square, which it can do indefinitely.
pub fn circling(turn: u32) -> Direction {
    const SIDE: u32 = 10;
    let sides = [Direction::Right, Direction::Down, Direction::Left, Direction::Up];
    sides[((turn - 1) / SIDE % 4) as usize]
}
