//! Short ways to write positions, and the property tests' settings.

use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use snake_shared::engine::{Cell, Direction, Ruleset, Seed, Size, Snake};

pub type Cells<'a> = &'a [(u8, u8)];

pub fn cells(pairs: Cells) -> Vec<Cell> {
    pairs.iter().map(|&(x, y)| Cell::new(x, y)).collect()
}

/// A snake, head first, heading away from its neck.
pub fn snake(body: Cells) -> Snake {
    let body = cells(body);
    let board = Ruleset::CLASSIC.board(size(40, 40));
    let heading = board.direction_between(body[1], body[0]).unwrap_or(Direction::Right);
    Snake::new(body, heading)
}

pub fn size(width: u8, height: u8) -> Size {
    Size::new(width.into(), height.into()).unwrap()
}

/// The same `cases` on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn sizes(largest_side: u8) -> impl Strategy<Value = Size> {
    (6..=largest_side, 6..=largest_side).prop_map(|(width, height)| size(width, height))
}

pub fn seeds() -> impl Strategy<Value = Seed> {
    any::<u64>().prop_map(Seed::from_bits)
}
