//! Positions and settings for this crate's property tests.

use proptest::test_runner::{Config, RngSeed};
use snake_shared::engine::{ARENA_MAX_TURNS, Position, Rng, Ruleset, Seed, Size};

use crate::bots::BuiltInBot;

/// The same `cases` on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// A position from a game of careful bots, with more food, hazards and hunger than a game has.
pub fn position(rules: Ruleset, width: u8, height: u8, seats: usize, rng: &mut Rng) -> Position {
    let seed = Seed::from_bits(rng.next_u64());
    let height = if rules.is_match() { width } else { height };
    let size = Size::new(width.into(), height.into()).unwrap();
    let mut position = rules.start(seed, size, seats.max(rules.min_seats())).unwrap();
    for _ in 0..rng.below(60) {
        let seats = 0..position.snakes.len();
        let moves =
            Vec::from_iter(seats.map(|seat| BuiltInBot::Careful.choose(&position, seat, rng)));
        let mut next = position.clone();
        seed.play(&mut next, &moves).unwrap();
        if !next.is_over() {
            position = next;
        }
    }
    // A retry can begin with tails that are not doubled, even in a constrictor mode.
    if rules.is_match() && rng.below(4) == 0 {
        for snake in position.snakes.iter_mut().filter(|snake| snake.body.len() > 3) {
            snake.body.pop_back();
        }
    }
    for _ in 0..rng.below(position.board.area() / 4) {
        position.food.extend(rng.pick(&position.free_cells()));
    }
    if rules.is_match() && rng.below(2) == 0 {
        let cells = Vec::from_iter(position.board.cells());
        let hazards = Vec::from_iter((0..cells.len() / 2).filter_map(|_| rng.pick(&cells)));
        position.board.set_hazards(&hazards);
        position.board.set_hazard_damage(rng.below(30) as i16 - 10);
        position.turn = ARENA_MAX_TURNS - 1 - rng.below(40) as u32;
        position.is_endless = rng.below(2) == 0;
        for snake in &mut position.snakes {
            snake.health = 1 + rng.below(40) as u8;
        }
    }
    position
}
