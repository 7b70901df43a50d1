//! Fixed vectors. Saved games replay from their seed, so these may never change.
//!
//! The expected values come from a separate implementation, in Python.

use snake_shared::engine::{Cell, Direction, Position, Rng, Ruleset, Seed, Size};
use snake_solver::bots::BuiltInBot;

use crate::support::{cells, size, snake};

#[test]
fn the_generator_is_splitmix64() {
    let vectors = [
        (0, [16294208416658607535, 7960286522194355700, 487617019471545679]),
        (1234567, [6457827717110365317, 3203168211198807973, 9817491932198370423]),
    ];
    for (state, outputs) in vectors {
        let mut rng = Rng::new(state);
        assert_eq!(outputs.map(|_| rng.next_u64()), outputs);
    }
}

#[test]
fn the_first_food_is_pinned() {
    let vectors = [
        (0, Size::STANDARD, (2, 13)),
        (1, Size::STANDARD, (9, 7)),
        (42, Size::STANDARD, (19, 6)),
        (Seed::MAX, Size::STANDARD, (8, 18)),
        (42, size(6, 6), (5, 1)),
        (42, size(40, 7), (15, 2)),
    ];
    for (seed, size, food) in vectors {
        assert_eq!(Seed::from_bits(seed).classic(size).food, cells(&[food]), "seed {seed}");
    }
}

#[test]
fn arena_seats_are_pinned() {
    let vectors = [(0, [(9, 1), (1, 9), (1, 1), (9, 9)]), (42, [(9, 9), (1, 9), (1, 1), (9, 1)])];
    for (seed, heads) in vectors {
        let position = Ruleset::ARENA.start(Seed::from_bits(seed), Size::ARENA, 4).unwrap();
        assert_eq!(position.snakes.iter().map(|s| s.head()).collect::<Vec<_>>(), cells(&heads));
    }
}

#[test]
fn the_turns_with_extra_arena_food_are_pinned() {
    let snakes = vec![snake(&[(1, 1); 3]), snake(&[(9, 9); 3])];
    let start = Position::new(Ruleset::ARENA, Size::ARENA, snakes, cells(&[(5, 5)]));
    let brings_food = |&turn: &u32| {
        let mut position = Position { turn: turn - 1, ..start.clone() };
        Seed::from_bits(42).play(&mut position, &[Direction::Up; 2]).unwrap().is_some()
    };
    assert_eq!((1..=40).filter(brings_food).collect::<Vec<_>>(), [2, 5, 7, 8, 19, 21, 25, 32]);
}

#[test]
fn later_food_is_uniform_over_the_free_cells() {
    let mut counts = [0; 36];
    let start = Position { food: vec![Cell::new(4, 3)], ..Position::classic(size(6, 6)) };
    let eat = BuiltInBot::Greedy.choose(&start, 0, &mut Rng::new(0));
    for seed in 0..32_000 {
        let mut position = start.clone();
        Seed::from_bits(seed).play(&mut position, &[eat]).unwrap();
        counts[position.board.index(position.food[0])] += 1;
    }
    for (cell, count) in start.board.cells().zip(counts) {
        let is_body = cell.y == 3 && (1..=4).contains(&cell.x);
        // Four standard deviations either side of 1,000.
        let expected = if is_body { 0..=0 } else { 875..=1125 };
        assert!(expected.contains(&count), "{cell} got {count} foods");
    }
}

#[test]
fn a_seed_fits_a_javascript_number() {
    assert_eq!(serde_json::from_str::<Seed>("9007199254740991").unwrap().get(), Seed::MAX);
    for text in ["9007199254740992", "-1", "1.5"] {
        assert!(serde_json::from_str::<Seed>(text).is_err(), "{text}");
    }
}
